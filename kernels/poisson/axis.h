/* One axis of a solver: its operator, and the tables that the solver's method needs for it. */
#ifndef KERNELS_POISSON_AXIS_H
#define KERNELS_POISSON_AXIS_H

#include "kernels/poisson/stage.h"
#include "kernels/worker/kind.h"

enum wall { WALL_NODE, WALL_CELL, WALL_NEUMANN, WALL_PERIODIC }; /* the first two are Dirichlet's */

/* The link from an end to its wall, where one between two points is 1. */
static inline double wall_ground(enum wall wall)
{
    return wall == WALL_NODE ? 1 : wall == WALL_CELL ? 2 : 0;
}

enum transform_way { WAY_AUTO, WAY_FFT, WAY_DENSE };

enum { MOST_DENSE = 512, MOST_DENSE_UNASKED = 180 };

/* What a dense product would run on. */
enum multiplier { BY_CPU, BY_GPU_THREADS, BY_TENSOR_CORES };

/* Where a port's tables lie in the axis's. */
struct port_tables {
    uint32_t weights_at, places_at;
};

struct axis {
    uint32_t length;
    enum wall walls[2];
    double spacing;
    const struct block *spectrum; /* the eigenvalue of each mode; for BCR, of each step's terms in turn */
    const double *sines;          /* for BCR, likewise */

    /* Its transform. */
    enum transform_way way;
    uint32_t size, fold; /* as in struct transform */
    bool convolves;      /* by Bluestein's algorithm, since the length has a large prime factor */
    uint32_t pass_count, radices[MOST_PASSES], roots_at[MOST_PASSES];
    const char *tables;
    uint32_t kernel_at;
    struct port_tables points, modes;
    double gain; /* of going there and back */
};

/* Chooses the way, unless one is `wanted`, and the FFT's size and passes. The length is below 2^17. */
void axis_design(struct axis *axis, enum transform_way wanted, enum multiplier multiplier);

/* The complex columns that a line takes in an FFT's work area. */
uint32_t axis_columns(const struct axis *axis);

/* Whether a work area of so many reals has room for a line's FFT. */
bool axis_is_near(const struct axis *axis, size_t work_reals);

/* About the time for a point of a designed transform, in passes. */
double axis_cost(const struct axis *axis, size_t work_reals, enum multiplier multiplier);

/* Sets the passes, the width and the size. */
void axis_lay_passes(const struct axis *axis, uint32_t width, struct transform *transform);

/* Of the move that splits with this pass. */
uint32_t axis_pass_items(const struct axis *axis, uint32_t pass, uint32_t width);
uint8_t axis_pass_tag(const struct axis *axis, uint32_t pass);

/* The radix of BCR's step on rows that are so far apart. Only the last may be less than `radix`. */
uint32_t axis_step_radix(const struct axis *axis, uint32_t radix, uint32_t apart);

/* In tables.c. Each fills in its part of the axis, and is false if it has set the maker's cause. */
bool axis_make_transform(struct maker *maker, struct axis *axis, size_t real_size);
bool axis_make_terms(struct maker *maker, struct axis *axis, uint32_t radix);

#endif
