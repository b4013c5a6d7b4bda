/* What the parts of a program are written with. Addresses are numbers here, since a dry run has none. */
#ifndef KERNELS_POISSON_WRITER_H
#define KERNELS_POISSON_WRITER_H

#include "kernels/poisson/solver.h"

/* Right-hand sides of three axes. The last axis is contiguous. */
struct array {
    uintptr_t data;
    uint32_t count, stride;
    uint32_t sides[AXES], strides[AXES];
};

struct writer {
    const struct solver *solver;
    struct stage *stages; /* NULL in a dry run */
    uint32_t count, phases;
    uint32_t head, head_tiles, slab; /* of the last phase */
    bool shares_phase;               /* the stages that follow have the same tiles, whatever their slabs */
    uintptr_t scratch;
    size_t scratch_used, scratch_most; /* used as a stack */
};

/* Without padding. */
struct array array_of(uintptr_t data, uint32_t count, const uint32_t *sides);
uint32_t array_points(const struct array *array);
struct lines array_lines(const struct array *array, unsigned axis);

/* Whether neighbours in memory belong to different lines of this axis. */
bool array_is_across(const struct array *array, unsigned axis);

/*
 * If a tile can hold whole rows, planes or grids, and those hold whole lines of this axis: the points of such
 * a tile. Else 0. Stages that cut the grid into the same slabs share a phase.
 */
uint32_t writer_slab(const struct writer *writer, const struct array *array, unsigned axis);

/* `stage` has its operation and tiles. */
void writer_add(struct writer *writer, struct stage stage, enum purpose purpose, uint32_t slab);

/* Give it back by restoring `scratch_used`. */
uintptr_t writer_scratch(struct writer *writer, size_t bytes);

struct deal deal_of(uint32_t lines, uint32_t each, bool across);

/* ---- The parts, a file each ---- */

/* `to` is the same array, or for the last axis one with other strides. */
void write_transform(struct writer *writer, const struct array *array, const struct array *to, unsigned along,
                     bool inverse);

/* The spectra are those of all axes, though the solved one's is not used. The result is divided by `gain`. */
void write_tridiagonal(struct writer *writer, const struct array *array, const struct spectrum *spectra,
                       double gain);

void write_planes(struct writer *writer, const struct array *grid, struct report report);

/* All of BCR. */
void write_reduction(struct writer *writer, const struct array *array, const struct spectrum *spectra);

#endif
