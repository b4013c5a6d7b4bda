#include <assert.h>
#include <inttypes.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/poisson/place.h"
#include "kernels/poisson/tile.h"

static_assert(sizeof(struct poisson_params) <= STEP_PARAMS, "the params lie in the step");

static_assert(STAGES_BYTES + sizeof(struct plane_arena) <= MOST_ARENA_BYTES, "some card can solve in planes");

enum { SOLVER, F, LDF, BOUNDARY_VALUES, MEANS, SCRATCH, TIMES };

static const struct field fields[] = {
    [SOLVER] = {"solver", "the problem", FIELD_OBJECT, .object = "solver"},
    [F] = {"f", "the right-hand sides, row-major, which become the solutions", FIELD_BUFFER,
           .access = ACCESS_READ | ACCESS_WRITE},
    [LDF] = {"ldf", "elements from one row to the next; 0 for the length of a row", FIELD_INTEGER,
             .optional = true, .max = INT32_MAX},
    [BOUNDARY_VALUES] = {"boundary_values", "values or slopes, wall after wall: one set, or one for each f",
                         FIELD_BUFFER, .optional = true, .access = ACCESS_READ},
    [MEANS] = {"means", "f64: the mean that was taken out of each f", FIELD_BUFFER, .optional = true,
               .access = ACCESS_WRITE},
    [SCRATCH] = {"scratch", "on the device, with the solver's scratch_bytes", FIELD_BUFFER, .optional = true,
                 .access = ACCESS_WRITE},
    [TIMES] = {"times", "i64: what each phase does, its tiles, and when it began", FIELD_BUFFER,
               .optional = true, .access = ACCESS_WRITE},
};

static const struct field results[] = {
    {"mean", "what was taken out of the first f; 0 unless the problem is singular", .type = FIELD_REAL}};

static lk_status expect_at_least(const struct buffer *buffer, const char *name, lk_element element,
                                 uint64_t needed, const char *because, struct cause *cause)
{
    uint64_t length = 0;
    if (buffer_count(buffer, name, element, &length, cause) != LK_OK)
        return cause->status;
    if (length < needed)
        return fail(cause, LK_ERR_ARGUMENT, "%s has %" PRIu64 " elements, but it needs %" PRIu64 ", %s", name,
                    length, needed, because);
    return LK_OK;
}

static lk_status take_f(const union value *arguments, struct operands *operands, struct cause *cause)
{
    const struct solver *solver = arguments[SOLVER].body;
    const struct buffer *f = arguments[F].body;
    uint32_t row = solver->axes[AXES - 1].length;
    operands->f = f->block->address;
    operands->ldf = arguments[LDF].integer ? (uint32_t)arguments[LDF].integer : row;
    if (operands->ldf < row)
        return fail(cause, LK_ERR_ARGUMENT, "ldf is %" PRIu32 ", less than the %" PRIu32 " points of a row",
                    operands->ldf, row);
    uint64_t reach = (solver_points(solver) * solver->count / row - 1) * operands->ldf + row;
    if (reach > INT32_MAX)
        return fail(cause, LK_ERR_LIMIT, "with its padding f has %" PRIu64 " elements, and may have %d",
                    reach, INT32_MAX);
    return expect_at_least(f, "f", solver->precision, reach, "to the end of its last row", cause);
}

static lk_status take_walls(const union value *arguments, struct operands *operands, struct cause *cause)
{
    const struct solver *solver = arguments[SOLVER].body;
    const struct buffer *values = arguments[BOUNDARY_VALUES].body;
    uint64_t length = 0, set = solver->wall_values;
    if (!values)
        return LK_OK;
    if (buffer_count(values, "boundary_values", solver->precision, &length, cause) != LK_OK)
        return cause->status;
    if (length != set && length != set * solver->count)
        return fail(cause, LK_ERR_ARGUMENT,
                    "boundary_values has %" PRIu64 " elements, but it needs %" PRIu64
                    ", one for each point beside each wall, or as many for each right-hand side",
                    length, set);
    if (set * solver->count > INT32_MAX)
        return fail(cause, LK_ERR_LIMIT, "the walls have %" PRIu64 " values in all, and may have %d",
                    set * solver->count, INT32_MAX);
    operands->wall_values = values->block->address;
    operands->walls_differ = length != set;
    return LK_OK;
}

static lk_status take_reports(const union value *arguments, struct operands *operands, struct cause *cause)
{
    const struct solver *solver = arguments[SOLVER].body;
    const struct buffer *means = arguments[MEANS].body, *times = arguments[TIMES].body;
    if ((means &&
         buffer_expect(means, "means", LK_F64, solver->count, "one for each right-hand side", cause)) ||
        (times && expect_at_least(times, "times", LK_I64, solver->most_stages * TIME_WORDS,
                                  "the solver's times_length", cause)))
        return cause->status;
    operands->means = means ? means->block->address : NULL;
    operands->timed = times;
    return LK_OK;
}

static lk_status take_memory(struct maker *maker, const union value *arguments, struct operands *operands)
{
    const struct solver *solver = arguments[SOLVER].body;
    const struct buffer *f = arguments[F].body, *scratch = arguments[SCRATCH].body;
    if (scratch && scratch->block->place != LK_DEVICE)
        return fail(maker->cause, LK_ERR_ARGUMENT, "scratch is a shared buffer, and must be on the device");
    if (scratch && scratch->block->bytes < solver->scratch_bytes)
        return fail(maker->cause, LK_ERR_ARGUMENT, "scratch has %zu bytes, but it needs %zu",
                    scratch->block->bytes, solver->scratch_bytes);
    operands->scratch = scratch ? scratch->block->address : maker_scratch(maker, solver->scratch_bytes);
    /* A solve goes over its grid many times, which the bus is too slow for. */
    size_t grid_bytes = solver_points(solver) * solver->count * solver->real_size;
    if (!operands->scratch || (f->block->remote && !(operands->staging = maker_scratch(maker, grid_bytes))) ||
        (solver->singular && !(operands->first_mean = maker_scratch(maker, sizeof(double)))))
        return maker->cause->status;
    return LK_OK;
}

static bool is_remote(const struct buffer *buffer)
{
    return buffer && buffer->block->remote;
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct solver *solver = arguments[SOLVER].body;
    const struct buffer *times = arguments[TIMES].body;
    struct operands operands = {0};
    if (take_f(arguments, &operands, maker->cause) || take_walls(arguments, &operands, maker->cause) ||
        take_reports(arguments, &operands, maker->cause) || take_memory(maker, arguments, &operands))
        return maker->cause->status;

    struct poisson_params *poisson = params;
    poisson->times = times ? times->block->address : NULL;
    if (!program_place(maker, solver, &operands, poisson, tiles))
        return maker->cause->status;
    if (is_remote(arguments[MEANS].body) || is_remote(times))
        poisson->inner_phases = 0;
    return LK_OK;
}

/* Its stages, and a table of factors, which is made only for a grid of moderate size and is at most a few
 * times that. */
static uint64_t effort(const union value *arguments)
{
    enum { MOST_FACTOR_BYTES = 32 << 20 };
    const struct solver *solver = arguments[SOLVER].body;
    return solver->most_stages * sizeof(struct stage) +
           MIN(solver_points(solver) * solver->count * solver->real_size, MOST_FACTOR_BYTES);
}

static uint8_t inner_phases(const void *params)
{
    return ((const struct poisson_params *)params)->inner_phases;
}

static bool has_series(const void *params)
{
    return ((const struct poisson_params *)params)->series_first;
}

const struct kind poisson_kind = {
    .declaration = {"poisson", "solves (-Laplacian + c) u = f in place", DECLARE_ARGUMENTS(fields),
                    DECLARE_RESULTS(results)},
    .next_only_reads = true,
    .plan = plan,
    .effort = effort,
    .inner_phases = inner_phases,
    .has_series = has_series,
    .tile = poisson_tile,
};
