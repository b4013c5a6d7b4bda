/*
 * Where rows reach all over an x that is larger than the L2 cache, most gathers miss it. Such a matrix is cut
 * into panels of columns, and laid out as if they were stacked one above the other. Tiles run in their order,
 * so they need one panel's part of x at a time. A product then ends by adding up the panels' sums.
 */
#ifndef KERNELS_MATRIX_PANEL_H
#define KERNELS_MATRIX_PANEL_H

#include "kernels/pattern/pattern.h"

/* Where it pays, replaces the pattern by one with `*panels` times its rows. Else `*panels` is 1. */
lk_status panels_stack(struct maker *maker, struct pattern *pattern, size_t value_size, uint32_t *panels);

/* Puts the rows together again, with their entries in the order that they had. */
lk_status panels_join(struct maker *maker, struct pattern *pattern, uint32_t panels);

#endif
