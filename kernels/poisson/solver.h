/* The object type "solver": a Poisson problem with its options and tables, but without its data. */
#ifndef KERNELS_POISSON_SOLVER_H
#define KERNELS_POISSON_SOLVER_H

#include "kernels/poisson/axis.h"

enum method { METHOD_AUTO, METHOD_TRANSFORM, METHOD_BCR2, METHOD_BCR4 };

/* In two dimensions the first axis is a single periodic point, which adds nothing to the operator. */
struct solver {
    struct axis axes[AXES];
    unsigned first_axis, solved_axis; /* the user's first; that of the tridiagonal solves */
    uint32_t count;
    lk_element precision;
    size_t real_size;
    double shift;
    bool singular;
    enum method method;
    bool in_planes; /* see plane.h */
    uint32_t tile;  /* the option's, or less where points are dear */
    struct traits workers;
    uint32_t work_bytes; /* of the arena */
    const struct plane_modes *plane_modes;
    const struct plane_gains *plane_gains;
    uint64_t wall_values; /* for one right-hand side */
    size_t scratch_bytes, most_stages;
};

extern const struct object_type solver_type;

/* Of one right-hand side. */
static inline uint64_t solver_points(const struct solver *solver)
{
    return (uint64_t)solver->axes[0].length * solver->axes[1].length * solver->axes[2].length;
}

static inline uint64_t solver_wall_points(const struct solver *solver, unsigned axis)
{
    return axis < solver->first_axis ? 0 : solver_points(solver) / solver->axes[axis].length;
}

/* Radix 4 on three rows has three terms, and with two such axes scratch would pass twice the grid. */
static inline uint32_t solver_radix(const struct solver *solver, unsigned axis)
{
    return solver->method == METHOD_BCR2 || (solver->axes[axis].length == 3 && !solver->first_axis) ? 2 : 4;
}

#endif
