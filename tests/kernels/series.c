/* Phases that open together. Only a GPU's plans have them, so these tests tell the CPU's to. */
#include <math.h>
#include <stdlib.h>

#include "kernels/buffer/buffer.h"
#include "kernels/kinds.h"
#include "kernels/matrix/matrix.h"
#include "kernels/worker/resident.h"
#include "kernels/worker/sequencer.h"
#include "protocol/element.h"
#include "tests/kernels/host_maker.h"
#include "tests/kernels/rig.h"
#include "tests/kernels/sample.h"
#include "tests/support/runner.h"

START_TEST(a_tile_holds_its_worker_for_no_more_phases_than_fit)
{
    const struct traits gpu = {.never_descheduled = true}, cpu = {0};
    ck_assert_uint_eq(series_length(gpu, 100, 128, 2), 100);
    ck_assert_uint_eq(series_length(gpu, 100, 127, 2), 2);
    ck_assert_uint_eq(series_length(gpu, 100, 64, 9), 100);
    ck_assert_uint_eq(series_length(gpu, 100, 63, 9), 3);
    ck_assert_uint_eq(series_length(gpu, 2, 8, 9), 2);
    ck_assert_uint_eq(series_length(gpu, 100, 128, 1), 1);
    ck_assert_uint_eq(series_length(gpu, 100, 513, 9), 1);
    ck_assert_uint_eq(series_length(cpu, 100, 128, 9), 1);
}
END_TEST

/* Its header cannot be included here, since it and the rig's each have a struct report. */
extern const struct object_type solver_type;

static void pose_solver(union value *arguments, int64_t n0, int64_t n1, int64_t n2)
{
    const struct declaration *solver = &solver_type.declaration;
    for (unsigned i = 0; i < solver->argument_count; i++)
        arguments[i] = solver->arguments[i].fallback;
    argument_named(solver, arguments, "n0")->integer = n0;
    argument_named(solver, arguments, "n1")->integer = n1;
    argument_named(solver, arguments, "n2")->integer = n2;
    argument_named(solver, arguments, "shift")->real = 1;
}

/* ---- The tiles that a GPU's plan gives out ---- */

static const struct work {
    unsigned kind;
    int32_t sizes[3];
    uint32_t phases, openings;
} works[] = {
    {KIND_nbody, {1024, 10}, 12, 3},     {KIND_nbody, {1000, 2000}, 2002, 4},
    {KIND_nbody, {200, 10}, 12, 6},      {KIND_nbody, {6000, 3}, 8, 8},
    {KIND_sort, {65536, LK_U32}, 5, 2},  {KIND_sort, {30001, LK_F64}, 9, 3},
    {KIND_sort, {400000, LK_U32}, 5, 5}, {KIND_poisson, {255, 255}, 3, 1},
    {KIND_poisson, {63, 63, 63}, 3, 1},  {KIND_poisson, {1023, 1023}, 3, 1},
    {KIND_poisson, {2047, 2047}, 3, 3},  {KIND_spmv, {3000, 9000}, 2, 1},
    {KIND_spmv, {3000, 90000}, 2, 2},
};

static struct host_maker host;

static union value host_buffer(lk_element element, size_t bytes, const void *data, bool remote)
{
    struct block *block = (struct block *)host.maker.allocate(&host.maker, LK_DEVICE, bytes);
    block->remote = remote;
    if (data)
        memcpy(block->host, data, bytes);
    struct buffer *buffer = host.maker.borrow(&host.maker, sizeof *buffer);
    *buffer = (struct buffer){block, element};
    return (union value){.body = buffer};
}

static union value host_object(const struct object_type *type, const union value *arguments)
{
    union value properties[MAX_PROPERTIES];
    void *body = host.maker.borrow(&host.maker, type->body_size);
    ck_assert_msg(type->create(&host.maker, arguments, body, properties) == LK_OK, "%s", host.cause.text);
    return (union value){.body = body};
}

static union value host_matrix(int32_t rows, int32_t cols)
{
    struct sample sample = sample_make((struct shape){rows, cols, 8, 8, 1, 0}, LK_F64, 1);
    size_t entries = sample.csr.offsets[rows];
    union value arguments[MAX_ARGUMENTS] = {
        {rows},
        {cols},
        host_buffer(LK_I64, (rows + 1) * sizeof(int64_t), sample.csr.offsets, false),
        {.body = NULL},
        host_buffer(LK_I32, entries * sizeof(int32_t), sample.csr.columns, false),
        host_buffer(LK_F64, entries * sizeof(double), sample.csr.values, false)};
    sample_free(&sample);
    return host_object(&matrix_type, arguments);
}

static void pose(const struct work *work, union value *arguments)
{
    const int32_t *sizes = work->sizes;
    if (work->kind == KIND_nbody) {
        arguments[0] = host_buffer(LK_F32, sizeof(float[LK_BODY_LENGTH]) * sizes[0], NULL, false);
        arguments[1].integer = sizes[1];
    } else if (work->kind == KIND_sort) {
        arguments[0] = host_buffer(sizes[1], sizes[0] * element_size(sizes[1]), NULL, false);
    } else if (work->kind == KIND_poisson) {
        union value problem[MAX_ARGUMENTS];
        pose_solver(problem, sizes[0], sizes[1], sizes[2]);
        arguments[0] = host_object(&solver_type, problem);
        arguments[1] = host_buffer(LK_F64, sizeof(double) * sizes[0] * sizes[1] * (sizes[2] ? sizes[2] : 1),
                                   NULL, false);
    } else {
        arguments[0] = host_matrix(sizes[0], sizes[1]);
        arguments[1] = host_buffer(LK_F64, sizes[1] * sizeof(double), NULL, true);
        arguments[2] = host_buffer(LK_F64, sizes[0] * sizeof(double), NULL, true);
    }
}

enum { MOST_LISTED = 1 << 18 };

/* Lists a step's tiles in the order of their claims. Returns the number of openings. */
static uint32_t list_tiles(const struct work *work, bool in_series, struct location *list)
{
    host_maker_init(&host);
    host.maker.workers = (struct traits){true, true, in_series, MOST_ARENA_BYTES};
    union value arguments[MAX_ARGUMENTS] = {0};
    pose(work, arguments);
    struct step step = {0};
    uint64_t tiles = 0, results[SCALARS];
    ck_assert_int_eq(kinds[work->kind]->plan(&host.maker, arguments, step.params, &tiles), LK_OK);
    bool has_series = kinds[work->kind]->has_series(step.params);
    uint32_t openings = 0, count = 0;
    for (struct phase opened = {0, (uint32_t)tiles}; opened.tiles; openings++) {
        ck_assert_uint_le(count + opened.tiles, MOST_LISTED);
        for (uint32_t number = 0; number < opened.tiles; number++) {
            struct location claimed = {opened.id, number};
            list[count++] = has_series ? kind_locate(work->kind, step.params, claimed) : claimed;
        }
        opened = kind_next(work->kind, step.params, list[count - 1].phase, results);
    }
    host_maker_destroy(&host);
    return openings;
}

START_TEST(series_give_out_the_same_tiles_in_fewer_openings)
{
    static struct location apart[MOST_LISTED], together[MOST_LISTED];
    for (const struct work *work = works; work < works + sizeof works / sizeof *works; work++) {
        uint32_t phases = list_tiles(work, false, apart), openings = list_tiles(work, true, together);
        ck_assert_msg(phases == work->phases && openings == work->openings,
                      "work %td: %u phases in %u openings", work - works, phases, openings);
        ck_assert_mem_eq(apart, together, sizeof apart);
    }
}
END_TEST

/* ---- The count that a later tile waits for ---- */

enum { EACH = 4, ALL = 3 * EACH, CLAIMED = 7 };

static struct slot slot;

static void count_number(uint32_t number, uint16_t kind)
{
    ck_assert_int_eq(count_tile(&slot, (struct task){kind, .tiles = ALL}, number), PHASE_GOES_ON);
}

/* Of a sort's three phases, the first and most of the second have workers. One of those awaits its turn. */
static struct worker *claim_some(void)
{
    static struct worker worker = {
        .hand = {.step.head.kind = KIND_sort, .task.tiles = ALL, .number = EACH + 1}};
    *(struct sort_params *)worker.hand.step.params = (struct sort_params){.stretches = EACH};
    slot.claim = (uint64_t)ALL << CLAIM_BITS | CLAIMED;
    return &worker;
}

START_TEST(a_later_tile_starts_when_the_phase_before_is_counted)
{
    struct worker *worker = claim_some();
    for (uint32_t done = 0; done < EACH; done++) {
        ck_assert_uint_eq(tiles_under_way(slot.claim, slot.finished), CLAIMED - done);
        count_number((done + 2) % EACH, KIND_sort);
    }
    ck_assert(await_earlier_phases(worker, &slot));
    ck_assert_uint_eq(worker->hand.task.phase, SORT_SCATTER);
    ck_assert_uint_eq(worker->hand.task.tile, 1);
}
END_TEST

/* A skip counts the unclaimed tiles too, which must not pass for those of the phase before. */
START_TEST(a_later_tile_is_skipped_once_another_is)
{
    struct worker *worker = claim_some();
    count_number(0, KIND_sort);
    count_number(CLAIMED - 1, TASK_SKIP);
    ck_assert(!await_earlier_phases(worker, &slot));
}
END_TEST

/* ---- Running them ---- */

enum { SIDE = 127, POINTS = SIDE * SIDE, BODIES = 200 };

struct state {
    double grid[POINTS], bodies[BODIES * LK_BODY_LENGTH];
};

static struct {
    struct state *start;
    struct object *grid, *bodies;
} data;

static void open_data(void)
{
    rig_open();
    data.start = sample_vector(sizeof *data.start / sizeof(double), LK_F64, 3);
    data.grid = rig_buffer(LK_F64, POINTS, data.start->grid);
    data.bodies = rig_buffer(LK_F64, (int64_t)BODIES * LK_BODY_LENGTH, data.start->bodies);
}

static void close_data(void)
{
    rig_close();
    free(data.start);
}

/* Each phase reads what all tiles of the one before wrote, so a tile that starts early leaves a mark. */
static struct object *new_plan(bool in_series, uint32_t repeat)
{
    rig.backend->traits.never_descheduled = in_series;
    union value problem[MAX_ARGUMENTS];
    pose_solver(problem, SIDE, SIDE, 0);
    struct recipe steps[] = {
        {.form = RECIPE_LOOP, .repeat = repeat},
        {kinds[KIND_poisson],
         .arguments = {{.body = rig_object(&solver_type, problem)->body}, {.body = data.grid->body}}},
        {kinds[KIND_nbody],
         .arguments = {{.body = data.bodies->body}, {7}, {.real = 0.001}, {.real = 0.5}, {.real = 1}}},
        {.form = RECIPE_END},
    };
    struct object *plan = rig_plan(steps, 4);
    /* A job that begins with a loop starts at the empty step after these two. */
    const struct step *made = (const struct step *)plan->program.steps - 2;
    if (strcmp(test_backend(), "cpu") == 0)
        ck_assert(made[0].head.has_series == in_series && made[1].head.has_series == in_series);
    return plan;
}

static unsigned run_twice(const struct object *plan, void (*disturb)(void), struct state *end)
{
    rig_write(data.grid, data.start->grid);
    rig_write(data.bodies, data.start->bodies);
    unsigned disturbances = rig_run_twice(plan, disturb);
    rig_read(data.grid, end->grid);
    rig_read(data.bodies, end->bodies);
    return disturbances;
}

static void disturb_either_way(void)
{
    nrand48(rig.random) % 4 ? rig_change_orders() : rig_restart_workers();
}

START_TEST(series_give_the_same_bits_however_they_are_disturbed)
{
    static struct state apart, together;
    open_data();
    uint32_t repeat = strcmp(test_backend(), "cpu") == 0 ? 2 : 40;
    run_twice(new_plan(false, repeat), NULL, &apart);
    ck_assert(apart.grid[0] != data.start->grid[0] && isnormal(apart.grid[0]));
    ck_assert(apart.bodies[0] != data.start->bodies[0] && isnormal(apart.bodies[0]));
    struct object *plan = new_plan(true, repeat);
    run_twice(plan, NULL, &together);
    ck_assert_mem_eq(&apart, &together, sizeof apart);
    for (unsigned disturbances = 0; disturbances < 200;) {
        disturbances += run_twice(plan, disturb_either_way, &together);
        ck_assert_mem_eq(&apart, &together, sizeof apart);
    }
    close_data();
}
END_TEST

START_TEST(a_cancel_frees_the_workers_that_wait_in_a_series)
{
    static struct state before, after;
    open_data();
    struct object *brief = new_plan(true, 1), *endless = new_plan(true, UINT32_MAX);
    run_twice(brief, NULL, &before);
    for (int round = 0; round < 100; round++) {
        struct seat running = rig_post(endless, true);
        rig_dawdle(2000000);
        workers_post_cancel(rig.backend, running, 1);
        ck_assert(rig_await(running).cancelled);
    }
    run_twice(brief, NULL, &after);
    ck_assert_mem_eq(&before, &after, sizeof before);
    close_data();
}
END_TEST

SUITE(series)
{
    suite_add(a_tile_holds_its_worker_for_no_more_phases_than_fit, ONCE);
    suite_add(series_give_out_the_same_tiles_in_fewer_openings, ONCE);
    suite_add(a_later_tile_starts_when_the_phase_before_is_counted, ONCE);
    suite_add(a_later_tile_is_skipped_once_another_is, ONCE);
    suite_add(series_give_the_same_bits_however_they_are_disturbed, EACH_BACKEND);
    suite_add(a_cancel_frees_the_workers_that_wait_in_a_series, EACH_BACKEND);
}
