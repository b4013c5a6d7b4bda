/* The list of kinds. Their CUDA tiles are gathered in kinds.cuh, and object types in kinds.c. */
#ifndef KERNELS_KINDS_H
#define KERNELS_KINDS_H

#include "kernels/bfs/step.h"
#include "kernels/copy/step.h"
#include "kernels/diagonal/step.h"
#include "kernels/fill/step.h"
#include "kernels/ga/step.h"
#include "kernels/graph/vertex_ids.h"
#include "kernels/nbody/step.h"
#include "kernels/noop/step.h"
#include "kernels/own/step.h"
#include "kernels/poisson/step.h"
#include "kernels/sort/step.h"
#include "kernels/spmv/step.h"
#include "kernels/transpose/step.h"
#include "kernels/values/step.h"
#include "kernels/vector/step.h"

/* A step of zeros is one empty tile, which chains rely on. So noop comes first. */
// clang-format off
#define EACH_KIND(X) \
    X(noop) X(fill) X(copy) X(dot) X(spmv) X(set_values) X(permute) X(entries) X(diagonal) X(bfs) X(vertex_ids) \
    X(poisson) X(ga) X(sort) X(transpose) X(nbody) X(own)
// clang-format on

/* Those that open series. */
#define EACH_SERIAL_KIND(X) X(spmv) X(poisson) X(sort) X(nbody)

/* Those that run as one of the above. */
#define EACH_VARIANT(X) X(axpy) X(ga_ask) X(ga_tell) X(ga_put) X(ga_read)

#define KIND_NUMBER(name) KIND_##name,
enum { EACH_KIND(KIND_NUMBER) };

/* Which phase follows the one just finished. At the step's end a kind sets its results. */
PORTABLE struct phase kind_next(unsigned kind, const void *params, uint32_t finished, uint64_t *results)
{
#define KIND_NEXT(name) \
    case KIND_##name:   \
        return name##_next(params, finished, results);
    switch (kind) {
        EACH_KIND(KIND_NEXT) /* NOLINT(bugprone-branch-clone): kinds may share it */
    }
    return phase_of(0, 0);
}

/* Which tile a claim is for. It is given as the phase that was opened, and the claim's number. */
PORTABLE struct location kind_locate(unsigned kind, const void *params, struct location claimed)
{
#define KIND_LOCATE(name) \
    case KIND_##name:     \
        return name##_locate((const struct name##_params *)params, claimed);
    switch (kind) {
        EACH_SERIAL_KIND(KIND_LOCATE)
    }
    return claimed;
}

#endif
