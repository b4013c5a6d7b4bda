/* How well u solves a Poisson problem, worked out from the differences themselves. */
#ifndef LKCTL_RESIDUAL_H
#define LKCTL_RESIDUAL_H

#include "client/lkctl/problem.h"

/* What went into a job and what came out. */
struct solution {
    const void *f; /* in the problem's precision */
    struct array u;
    struct array walls, means; /* empty for zeros */
};

/* With b for f, plus the walls' terms, less the mean. NaN if u is not finite. */
struct residual {
    double relative; /* |A u - b| / |b| */
    double backward; /* |A u - b| / (|A| |u| + |b|) */
};

/* Each is the worst among the right-hand sides. */
struct residual residual_of(const struct problem *problem, const struct solution *solution);

#endif
