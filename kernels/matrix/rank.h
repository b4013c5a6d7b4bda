/*
 * In a power-law matrix a few columns hold much of the entries. Numbered side by side, their elements of x
 * share cache lines, and the first of them stay in a GPU worker's arena. A product then begins by putting x
 * in that order.
 */
#ifndef KERNELS_MATRIX_RANK_H
#define KERNELS_MATRIX_RANK_H

#include "kernels/pattern/pattern.h"

enum { UNUSED_COLUMN = -1 };

/* Where it pays, renumbers the pattern's columns, and places their ranks on the device. */
lk_status rank_columns(struct maker *maker, struct pattern *pattern, const struct block **ranks);

/* Gives the columns their own numbers again. */
lk_status unrank_columns(struct maker *maker, struct pattern *pattern, const struct block *ranks);

#endif
