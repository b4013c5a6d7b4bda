/* Writing the stages that solve a solver's problem on a plan's buffers. */
#ifndef KERNELS_POISSON_PROGRAM_H
#define KERNELS_POISSON_PROGRAM_H

#include "kernels/poisson/solver.h"

/* As workers see them. Those after `scratch` are NULL where they are not wanted. */
struct operands {
    void *f;
    uint32_t ldf;
    void *scratch;
    void *staging; /* a grid to work on in place of f */
    const void *wall_values;
    bool walls_differ; /* between right-hand sides */
    double *first_mean, *means;
    bool timed;
};

/* What any plan of the solver needs at most. */
void program_measure(const struct solver *solver, size_t *scratch_bytes, size_t *stages);

/* Returns the id of the last phase that writes f. */
uint32_t program_write(const struct solver *solver, const struct operands *operands, struct stage *stages);

#endif
