/*
 * Grids with no side over 64 are solved a plane at a time by matrix products, in double precision.
 *
 * If an axis has the same wall at both ends, half of its modes are even about its middle and half are odd.
 * Loading therefore makes the sums and the gaps of mirror images, and each half has a matrix a quarter of
 * the size. In the arena the halves are PLANE_HALF apart, padded with zeros. In the grid, modes lie without
 * a gap, the even ones first.
 */
#ifndef KERNELS_POISSON_PLANE_H
#define KERNELS_POISSON_PLANE_H

#include "kernels/worker/portable.h"

/* The pitches put what half a warp gives the tensor cores in different banks. */
enum {
    PLANE_HALF = 32,
    PLANE_SIDE = 2 * PLANE_HALF,
    PLANE_PITCH = PLANE_SIDE + 4,
    MODE_PITCH = PLANE_HALF + 4
};

/* A row has a mode at the first half of the points. */
struct plane_modes {
    double of[PLANE_SIDE][MODE_PITCH];
};

/* One over the eigenvalue of each mode of a plane; 0 for the constant mode of a singular problem. */
struct plane_gains {
    double of[PLANE_SIDE][PLANE_SIDE];
};

/* Products go from one plane of values to the other and back. The modes stay from tile to tile. */
struct plane_arena {
    double values[2][PLANE_SIDE * PLANE_PITCH];
    struct plane_modes modes[3];
};

enum { PLANE_CORNER = PLANE_SIDE }; /* a spare place in values[0], for the constant mode before its gain */

/* Transforms all lines of the plane along one of its axes. */
struct product {
    uint8_t modes, length; /* which of the arena's; that of a half, at most */
    uint8_t from;
    bool along_rows; /* so its lines are rows */
    bool inverse, with_gains;
};

#endif
