/*
 * The eigenvectors of an axis. With any walls, mode k at point j is
 *
 *     scale * cos(2 pi (rate (2k + mode_offset)(2j + point_offset) - lag * steps) / (8 * steps)),
 *
 * so every angle is a whole number of the 8 * steps parts of a turn, and is reduced without rounding.
 */
#ifndef KERNELS_POISSON_BASIS_H
#define KERNELS_POISSON_BASIS_H

#include <assert.h>
#include <complex.h>
#include <math.h>

#include "kernels/poisson/axis.h"

struct basis {
    int64_t steps; /* from wall to wall */
    int64_t rate, mode_offset, point_offset, lag;
};

static inline struct basis basis_of(const struct axis *axis)
{
    int64_t length = axis->length, low = axis->walls[0] == WALL_CELL, high = axis->walls[1] == WALL_CELL;
    if (axis->walls[0] == WALL_NODE)
        return (struct basis){length + 1, 1, 2, 2, 2};
    if (axis->walls[0] == WALL_PERIODIC)
        return (struct basis){length, 2, 0, 0, 1};
    return (struct basis){length, 1, low + high, 1, 2 * low};
}

/* exp(-2 pi i parts / whole) */
static inline double complex turn(int64_t parts, int64_t whole)
{
    assert(whole > 0);
    long double angle = -2 * M_PIl * (long double)(parts % whole) / (long double)whole;
    return (double)cosl(angle) + (double)sinl(angle) * I;
}

static inline double complex basis_turn(const struct basis *basis, int64_t parts)
{
    return turn(parts, 8 * basis->steps);
}

/* What a mode advances by from point to point, in 4 * steps parts of a turn. */
static inline int64_t basis_frequency(const struct basis *basis, int64_t mode)
{
    return basis->rate * (2 * mode + basis->mode_offset);
}

/* Makes the mode a unit vector. One that is constant or alternates has squares of 1, rather than 1/2. */
static inline double basis_scale(const struct basis *basis, int64_t mode)
{
    bool is_flat = basis->point_offset == 1 && basis_frequency(basis, mode) % (2 * basis->steps) == 0;
    return sqrt((is_flat ? 1.0 : 2.0) / (double)basis->steps);
}

/* The mode at a point is the real part of this. */
static inline double complex basis_wave(const struct basis *basis, int64_t mode, int64_t point)
{
    int64_t parts =
        basis_frequency(basis, mode) * (2 * point + basis->point_offset) - basis->lag * basis->steps;
    return basis_scale(basis, mode) * basis_turn(basis, parts);
}

/* At a spacing of 1. */
static inline double basis_eigenvalue(const struct basis *basis, int64_t mode)
{
    double sine = cimag(basis_turn(basis, basis_frequency(basis, mode)));
    return 4 * sine * sine;
}

#endif
