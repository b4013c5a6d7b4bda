#ifndef KERNELS_POISSON_PLANE_TABLES_H
#define KERNELS_POISSON_PLANE_TABLES_H

#include "kernels/poisson/solver.h"

/* Whether to solve in planes. By default that takes tensor cores. */
bool planes_suit(const struct solver *solver, enum transform_way wanted);

/* False if it has set the maker's cause. */
bool planes_make_tables(struct maker *maker, struct solver *solver);

#endif
