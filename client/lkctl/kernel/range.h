/* A kernel's range, and the shapes of the buffers that have an element for each of its points. */
#ifndef LKCTL_KERNEL_RANGE_H
#define LKCTL_KERNEL_RANGE_H

#include "client/lkctl/kernel/call.h"

/* Refuses a --range or --tile that does not have the kernel's axes. */
enum exit_status range_check_options(const struct options *options, const struct call *call);

/* Takes --range, or else the inputs' shape. Checks the inputs against it, and gives the outputs a shape. */
enum exit_status range_settle(const struct options *options, struct call *call, struct range *range);

#endif
