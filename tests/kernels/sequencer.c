/* The sequencer under disturbance. These tests stand where the dispatcher does, and drive a back end. */
#include <math.h>
#include <stdlib.h>

#include "daemon/objects/maker.h"
#include "kernels/buffer/buffer.h"
#include "kernels/kinds.h"
#include "kernels/matrix/matrix.h"
#include "tests/kernels/sample.h"
#include "tests/support/runner.h"

enum { SLOT = 5, N = 20000 };

static struct {
    struct backend *backend;
    struct memory memory;
    struct object *made; /* all of them, as a list of the dead */
    uint64_t jobs;
    struct sample sample;
    struct object *a, *u, *v;
    unsigned short random[3];
} rig;

static struct cause cause;

static void must(lk_status status)
{
    if (status != LK_OK)
        ck_abort_msg("%s", cause.text);
}

static struct seat post(const struct object *plan, bool idle)
{
    struct seat seat = {SLOT, ++rig.jobs};
    workers_post_job(rig.backend, seat, idle, &plan->program, (double[LK_MAX_INPUTS]){0});
    return seat;
}

static struct report await(struct seat seat)
{
    struct report report;
    while (!workers_take_report(rig.backend, seat, &report))
        sched_yield();
    return report;
}

static struct object *new_object(const struct object_type *type)
{
    static uint64_t id;
    struct object *object = object_new(memory_account(&rig.memory, 0), type, ++id);
    object->next_dead = rig.made;
    return rig.made = object;
}

static const struct block *block_of(const struct object *buffer)
{
    return ((const struct buffer *)buffer->body)->block;
}

static struct object *new_buffer(lk_element element, int64_t length, const void *data)
{
    struct object *buffer = new_object(&buffer_type);
    must(make_object(buffer, (union value[]){{LK_DEVICE}, {element}, {length}}, &cause));
    await(post(buffer, true));
    must(block_write(&rig.memory, block_of(buffer), 0, data, block_of(buffer)->bytes, &cause));
    return buffer;
}

static void order_all(void)
{
    workers_post_orders(rig.backend, 0, (uint64_t[ORDERS_WORDS]){SLOT, MAX_WORKERS});
    workers_post_places(rig.backend, 0, rig.backend->workers, place_of(0, 0));
}

static void rig_open(void)
{
    struct backend_request request = {.workers = strcmp(test_backend(), "cpu") == 0 ? 4 : 0};
    must(backend_open(test_backend(), &request, &rig.backend, &cause));
    memory_init(&rig.memory, rig.backend);
    must(rig.backend->ops->start(rig.backend, &cause));
    order_all();

    /* With split rows, so that each step has two phases. */
    rig.sample = sample_make((struct shape){N, N, 3, 9000, 7001, 0}, LK_F64, 5);
    const lk_csr *csr = &rig.sample.csr;
    union value arguments[MAX_ARGUMENTS] = {{N},
                                            {N},
                                            {.body = new_buffer(LK_I64, N + 1, csr->offsets)->body},
                                            {.body = NULL},
                                            {.body = new_buffer(LK_I32, csr->offsets[N], csr->columns)->body},
                                            {.body = new_buffer(LK_F64, csr->offsets[N], csr->values)->body}};
    must(make_object(rig.a = new_object(&matrix_type), arguments, &cause));
    rig.u = new_buffer(LK_F64, N, rig.sample.x);
    rig.v = new_buffer(LK_F64, N, rig.sample.x);
}

static void rig_close(void)
{
    struct object *dead = NULL;
    for (struct object *later; rig.made; rig.made = later) {
        later = rig.made->next_dead;
        object_unref(rig.made, &dead);
    }
    objects_destroy(dead);
    memory_destroy(&rig.memory);
    backend_close(rig.backend);
    sample_free(&rig.sample);
}

/* v += A u / 1000, then u -= A v / 1000, over and over: a tile that is lost, early or run twice leaves a
 * mark. */
static struct object *new_leapfrog(uint32_t repeat)
{
    union value a = {.body = rig.a->body}, u = {.body = rig.u->body}, v = {.body = rig.v->body};
    struct recipe steps[] = {
        {.form = RECIPE_LOOP, .repeat = repeat},
        {kinds[KIND_spmv], .arguments = {a, u, v, {.real = 0.001}, {.real = 1}}},
        {kinds[KIND_spmv], .arguments = {a, v, u, {.real = -0.001}, {.real = 1}}},
        {.form = RECIPE_END},
    };
    struct object *plan = new_object(NULL);
    must(make_plan(plan, NULL, steps, 4, &cause));
    return plan;
}

/* Runs the plan twice from the same start, the second job queued behind the first. Returns how often it
 * called `disturb` meanwhile. */
static unsigned run_twice(const struct object *plan, void (*disturb)(void), double *u)
{
    must(block_write(&rig.memory, block_of(rig.u), 0, rig.sample.x, N * sizeof *u, &cause));
    must(block_write(&rig.memory, block_of(rig.v), 0, rig.sample.x, N * sizeof *u, &cause));
    struct seat first = post(plan, true), second = post(plan, false);
    unsigned disturbances = 0;
    for (; disturb && !workers_have_report(rig.backend, second); disturbances++) {
        disturb();
        for (uint64_t until = clock_ns() + nrand48(rig.random) % 100000; clock_ns() < until;)
            sched_yield();
    }
    order_all();
    ck_assert(!await(first).cancelled && !await(second).cancelled);
    must(block_read(&rig.memory, block_of(rig.u), 0, u, N * sizeof *u, &cause));
    return disturbances;
}

/* Leaves the job to a random range of workers, which have it at a random rank and pace among empty slots. */
static void change_orders(void)
{
    unsigned all = rig.backend->workers, first = nrand48(rig.random) % all;
    unsigned shift = 16 * (nrand48(rig.random) % ORDER_SLOTS), partition = nrand48(rig.random) % 3;
    uint64_t orders[ORDERS_WORDS] = {(uint64_t)SLOT << shift, (uint64_t)(nrand48(rig.random) % (all + 1))
                                                                  << shift};
    workers_post_places(rig.backend, 0, all, place_of(NO_PARTITION, 0));
    workers_post_orders(rig.backend, partition, orders);
    workers_post_places(rig.backend, first, nrand48(rig.random) % (all - first + 1), place_of(partition, 0));
}

static void restart_workers(void)
{
    rig.backend->ops->stop(rig.backend);
    change_orders();
    must(rig.backend->ops->start(rig.backend, &cause));
}

static void check_same_bits(void (*disturb)(void))
{
    static double calm[N], disturbed[N];
    rig_open();
    struct object *plan = new_leapfrog(strcmp(test_backend(), "cpu") == 0 ? 20 : 400);
    run_twice(plan, NULL, calm);
    ck_assert(calm[0] != ((double *)rig.sample.x)[0] && isfinite(calm[0]));
    for (unsigned disturbances = 0; disturbances < 200;) {
        disturbances += run_twice(plan, disturb, disturbed);
        ck_assert_mem_eq(calm, disturbed, sizeof calm);
    }
    rig_close();
}

START_TEST(same_bits_when_orders_change_in_the_middle)
{
    check_same_bits(change_orders);
}
END_TEST

START_TEST(same_bits_when_workers_restart_in_the_middle)
{
    check_same_bits(restart_workers);
}
END_TEST

START_TEST(cancelled_jobs_end_once_and_leave_the_slot_sound)
{
    static double before[N], after[N];
    rig_open();
    struct object *brief = new_leapfrog(2), *endless = new_leapfrog(UINT32_MAX);
    run_twice(brief, NULL, before);
    for (int round = 0; round < 100; round++) {
        struct seat running = post(endless, true), spared = post(brief, false), queued = post(endless, false),
                    last = post(brief, false);
        for (uint64_t until = clock_ns() + nrand48(rig.random) % 300000; clock_ns() < until;)
            sched_yield();
        workers_post_cancel(rig.backend, running, 0x5);
        ck_assert(await(running).cancelled && !await(spared).cancelled && await(queued).cancelled &&
                  !await(last).cancelled);
    }
    run_twice(brief, NULL, after);
    ck_assert_mem_eq(before, after, sizeof before);
    rig_close();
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
    must(workers_read_log(rig.backend, rig.backend->workers, entries, &count, &cause));
    for (size_t i = 0; i < count; i++)
        tiles += entries[i].worker >= first ? entries[i].tiles : 0;
    return tiles;
}

START_TEST(after_a_roll_call_only_workers_within_the_pace_take_tiles)
{
    rig_open();
    struct seat endless = post(new_leapfrog(UINT32_MAX), true);
    for (int round = 0; round < 30; round++) {
        unsigned pace = 1 + nrand48(rig.random) % (rig.backend->workers - 1);
        workers_post_orders(rig.backend, 0, (uint64_t[ORDERS_WORDS]){SLOT, pace});
        call_roll();
        uint64_t others = logged_tiles(pace);
        for (uint64_t all = logged_tiles(0); logged_tiles(0) < all + 200;)
            sched_yield();
        ck_assert_uint_eq(logged_tiles(pace), others);
        order_all();
        while (logged_tiles(pace) == others)
            sched_yield();
    }
    workers_post_cancel(rig.backend, endless, 1);
    ck_assert(await(endless).cancelled);
    rig_close();
}
END_TEST

/* Past a lap of the 16-bit tags and many of the inbox, with jobs that arrive just as the one before ends. */
START_TEST(every_job_of_a_long_stream_is_reported)
{
    rig_open();
    struct object *noop = new_object(NULL);
    must(make_plan(noop, NULL, &(struct recipe){.kind = kinds[KIND_noop]}, 1, &cause));
    uint64_t reported = rig.jobs, cancelled = 0;
    while (reported < 140000) {
        for (uint64_t ahead = 1 + nrand48(rig.random) % SLOT_DEPTH; rig.jobs - reported < ahead;)
            post(noop, rig.jobs == reported);
        cancelled += await((struct seat){SLOT, ++reported}).cancelled;
    }
    while (reported < rig.jobs)
        await((struct seat){SLOT, ++reported});
    ck_assert_uint_eq(cancelled, 0);
    for (uint64_t number = 0; number < SLOT_DEPTH; number++)
        ck_assert(!workers_have_report(rig.backend, (struct seat){SLOT, number}));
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
