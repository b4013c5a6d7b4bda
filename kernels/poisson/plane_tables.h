#ifndef KERNELS_POISSON_PLANE_TABLES_H
#define KERNELS_POISSON_PLANE_TABLES_H

#include "kernels/poisson/solver.h"

/* False if it has set the maker's cause. */
bool planes_make_tables(struct maker *maker, struct solver *solver);

#endif
