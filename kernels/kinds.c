#include "kernels/kinds.h"

#include "kernels/buffer/buffer.h"
#include "kernels/ga/population.h"
#include "kernels/graph/graph.h"
#include "kernels/matrix/matrix.h"
#include "kernels/poisson/solver.h"

#define KIND_DECLARE(name) extern const struct kind name##_kind;
EACH_KIND(KIND_DECLARE)
EACH_VARIANT(KIND_DECLARE)

#define KIND_ENTRY(name) &name##_kind,
const struct kind *const kinds[] = {EACH_KIND(KIND_ENTRY) EACH_VARIANT(KIND_ENTRY) NULL};

const struct object_type *const object_types[] = {&buffer_type, &matrix_type,     &graph_type,
                                                  &solver_type, &population_type, NULL};
