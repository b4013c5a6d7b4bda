/* The permutation that --order gives. */
#ifndef LKCTL_ORDER_H
#define LKCTL_ORDER_H

#include "client/lkctl/vector.h"

/* Refuses values that are not each of 0..rows-1 once. The caller frees *order, whatever the outcome. */
enum exit_status order_take(const struct session *session, struct operand *operand, size_t rows,
                            int32_t **order);

#endif
