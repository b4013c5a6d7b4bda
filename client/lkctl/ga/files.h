/* Checks that the files of a run can be written, before the work whose results they would hold. */
#ifndef LKCTL_GA_FILES_H
#define LKCTL_GA_FILES_H

#include "client/lkctl/options.h"

/* `problem` is the TSPFILE, or NULL if there is none on the command line. */
enum exit_status files_check(const struct options *options, bool of_tours, const char *problem);

#endif
