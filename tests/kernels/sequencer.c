/* The sequencer under disturbance. */
#include <math.h>
#include <stdlib.h>

#include "kernels/kinds.h"
#include "kernels/matrix/matrix.h"
#include "tests/kernels/rig.h"
#include "tests/kernels/sample.h"
#include "tests/support/runner.h"

enum { N = 20000 };

static struct {
    struct sample sample;
    struct object *a, *u, *v;
} spring;

static void open_spring(void)
{
    rig_open();
    /* With split rows, so that each step has two phases. */
    spring.sample = sample_make((struct shape){N, N, 3, 9000, 7001, 0}, LK_F64, 5);
    const lk_csr *csr = &spring.sample.csr;
    union value arguments[MAX_ARGUMENTS] = {{N},
                                            {N},
                                            {.body = rig_buffer(LK_I64, N + 1, csr->offsets)->body},
                                            {.body = NULL},
                                            {.body = rig_buffer(LK_I32, csr->offsets[N], csr->columns)->body},
                                            {.body = rig_buffer(LK_F64, csr->offsets[N], csr->values)->body}};
    spring.a = rig_object(&matrix_type, arguments);
    spring.u = rig_buffer(LK_F64, N, spring.sample.x);
    spring.v = rig_buffer(LK_F64, N, spring.sample.x);
}

static void close_spring(void)
{
    rig_close();
    sample_free(&spring.sample);
}

/* v += A u / 1000, then u -= A v / 1000, over and over: a tile that is lost, early or run twice leaves a
 * mark. */
static struct object *new_leapfrog(uint32_t repeat)
{
    union value a = {.body = spring.a->body}, u = {.body = spring.u->body}, v = {.body = spring.v->body};
    struct recipe steps[] = {
        {.form = RECIPE_LOOP, .repeat = repeat},
        {kinds[KIND_spmv], .arguments = {a, u, v, {.real = 0.001}, {.real = 1}}},
        {kinds[KIND_spmv], .arguments = {a, v, u, {.real = -0.001}, {.real = 1}}},
        {.form = RECIPE_END},
    };
    return rig_plan(steps, 4);
}

/* As rig_run_twice(), always from the same start. */
static unsigned run_twice(const struct object *plan, void (*disturb)(void), double *u)
{
    rig_write(spring.u, spring.sample.x);
    rig_write(spring.v, spring.sample.x);
    unsigned disturbances = rig_run_twice(plan, disturb);
    rig_read(spring.u, u);
    return disturbances;
}

static void check_same_bits(void (*disturb)(void))
{
    static double calm[N], disturbed[N];
    open_spring();
    struct object *plan = new_leapfrog(strcmp(test_backend(), "cpu") == 0 ? 20 : 400);
    run_twice(plan, NULL, calm);
    ck_assert(calm[0] != ((double *)spring.sample.x)[0] && isfinite(calm[0]));
    for (unsigned disturbances = 0; disturbances < 200;) {
        disturbances += run_twice(plan, disturb, disturbed);
        ck_assert_mem_eq(calm, disturbed, sizeof calm);
    }
    close_spring();
}

START_TEST(same_bits_when_orders_change_in_the_middle)
{
    check_same_bits(rig_change_orders);
}
END_TEST

START_TEST(same_bits_when_workers_restart_in_the_middle)
{
    check_same_bits(rig_restart_workers);
}
END_TEST

START_TEST(cancelled_jobs_end_once_and_leave_the_slot_sound)
{
    static double before[N], after[N];
    open_spring();
    struct object *brief = new_leapfrog(2), *endless = new_leapfrog(UINT32_MAX);
    run_twice(brief, NULL, before);
    for (int round = 0; round < 100; round++) {
        struct seat running = rig_post(endless, true), spared = rig_post(brief, false),
                    queued = rig_post(endless, false), last = rig_post(brief, false);
        rig_dawdle(300000);
        workers_post_cancel(rig.backend, running, 0x5);
        ck_assert(rig_await(running).cancelled && !rig_await(spared).cancelled &&
                  rig_await(queued).cancelled && !rig_await(last).cancelled);
    }
    run_twice(brief, NULL, after);
    ck_assert_mem_eq(before, after, sizeof before);
    close_spring();
}
END_TEST

static void call_roll(void)
{
    static uint64_t roll;
    workers_post_roll(rig.backend, ++roll);
    while (workers_first_silent(rig.backend, roll, 0, rig.backend->workers) < rig.backend->workers)
        sched_yield();
}

/* How many tiles the workers from `first` on remember. */
static uint64_t logged_tiles(unsigned first)
{
    static struct log_entry entries[MAX_WORKERS * LOG_ENTRIES];
    size_t count = 0;
    uint64_t tiles = 0;
    struct cause cause;
    ck_assert_int_eq(workers_read_log(rig.backend, rig.backend->workers, entries, &count, &cause), LK_OK);
    for (size_t i = 0; i < count; i++)
        tiles += entries[i].worker >= first ? entries[i].tiles : 0;
    return tiles;
}

START_TEST(after_a_roll_call_only_workers_within_the_pace_take_tiles)
{
    open_spring();
    struct seat endless = rig_post(new_leapfrog(UINT32_MAX), true);
    for (int round = 0; round < 30; round++) {
        unsigned pace = 1 + nrand48(rig.random) % (rig.backend->workers - 1);
        workers_post_orders(rig.backend, 0, (uint64_t[ORDERS_WORDS]){RIG_SLOT, pace});
        call_roll();
        uint64_t others = logged_tiles(pace);
        for (uint64_t all = logged_tiles(0); logged_tiles(0) < all + 200;)
            sched_yield();
        ck_assert_uint_eq(logged_tiles(pace), others);
        rig_order_all();
        while (logged_tiles(pace) == others)
            sched_yield();
    }
    workers_post_cancel(rig.backend, endless, 1);
    ck_assert(rig_await(endless).cancelled);
    close_spring();
}
END_TEST

/* Past a lap of the 16-bit tags and many of the inbox, with jobs that arrive just as the one before ends. */
START_TEST(every_job_of_a_long_stream_is_reported)
{
    rig_open();
    struct object *noop = rig_plan(&(struct recipe){.kind = kinds[KIND_noop]}, 1);
    uint64_t reported = rig.jobs, cancelled = 0;
    while (reported < 140000) {
        for (uint64_t ahead = 1 + nrand48(rig.random) % SLOT_DEPTH; rig.jobs - reported < ahead;)
            rig_post(noop, rig.jobs == reported);
        cancelled += rig_await((struct seat){RIG_SLOT, ++reported}).cancelled;
    }
    while (reported < rig.jobs)
        rig_await((struct seat){RIG_SLOT, ++reported});
    ck_assert_uint_eq(cancelled, 0);
    for (uint64_t number = 0; number < SLOT_DEPTH; number++)
        ck_assert(!rig_has_report((struct seat){RIG_SLOT, number}));
    rig_close();
}
END_TEST

SUITE(sequencer)
{
    suite_add(same_bits_when_orders_change_in_the_middle, EACH_BACKEND);
    suite_add(same_bits_when_workers_restart_in_the_middle, EACH_BACKEND);
    suite_add(cancelled_jobs_end_once_and_leave_the_slot_sound, EACH_BACKEND);
    suite_add(after_a_roll_call_only_workers_within_the_pace_take_tiles, EACH_BACKEND);
    suite_add(every_job_of_a_long_stream_is_reported, EACH_BACKEND);
}
