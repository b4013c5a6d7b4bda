/* Whom a guard holds back, when, and for how long. */
#include "tests/daemon/scheduler/world.h"

enum { WORKERS = 12, GUARDED = 2, PERIOD_NS = 100000, JOB_STEPS = 5, WARM_UP_PERIODS = 20 };

static unsigned guarded;
static struct fake_client *control;

static void begin(unsigned seed, bool lend)
{
    world_begin(seed, WORKERS, WORKERS);
    world.step_ns = 2 * US;
    guarded = world_reserve(GUARDED, (struct terms){.guard = true, .lend = lend});
    control = world_client(guarded);
}

static struct fake_client *keep_busy(unsigned partition, enum traffic traffic)
{
    return world_submit(world_client(partition), (struct wish){.tiles = ENDLESS, .traffic = traffic})->client;
}

/* Submits the control job, and returns for how much of the next `ns` the guard paused. */
static uint64_t run_period(uint64_t ns)
{
    world_submit(control, (struct wish){.tiles = JOB_STEPS * GUARDED});
    uint64_t paused_ns = 0;
    for (uint64_t end = world.now + ns; world.now < end; world_step())
        paused_ns += world.guard == GUARD_PAUSING ? world.step_ns : 0;
    return paused_ns;
}

static void warm_up(void)
{
    for (unsigned period = 0; period < WARM_UP_PERIODS; period++)
        run_period(PERIOD_NS);
}

START_TEST(heavy_neighbours_pause_for_a_guarded_job_and_the_bus_is_paced_between)
{
    static const unsigned paces[] = {[TRAFFIC_MEMORY] = WORKERS - GUARDED, [TRAFFIC_BUS] = WORLD_BUS_WORKERS};
    for (enum traffic traffic = TRAFFIC_MEMORY; traffic <= TRAFFIC_BUS; traffic++) {
        begin(1, false);
        struct fake_client *neighbour = keep_busy(SHARED_PARTITION, traffic);
        ck_assert_uint_eq(world_workers_on(neighbour), paces[traffic]);
        struct fake_job *job = world_submit(control, (struct wish){.tiles = JOB_STEPS * GUARDED});
        while (!job->ended)
            ck_assert_uint_eq(world_workers_on(neighbour), 0);
        world_run(PERIOD_NS);
        ck_assert_uint_eq(world_workers_on(neighbour), paces[traffic]);
        world_release(guarded);
        ck_assert_uint_eq(world_workers_on(neighbour), WORKERS);
    }
}
END_TEST

START_TEST(the_pause_lifts_when_the_job_should_have_ended_and_returns_if_it_has_not)
{
    begin(1, false);
    world_submit(control, (struct wish){.tiles = ENDLESS, .forecast_ns = 20 * US});
    for (uint64_t ns = 0; ns < 50 * US; ns += world.step_ns, world_step())
        ck_assert((world.guard == GUARD_PACING) == (ns >= 20 * US && ns < 20 * US + WORLD_WAY_NS));
}
END_TEST

START_TEST(a_second_job_brings_a_lifted_pause_back_at_once)
{
    begin(1, false);
    world_submit(control, (struct wish){.tiles = ENDLESS, .forecast_ns = POST_AHEAD_NS + world.step_ns});
    world_run(POST_AHEAD_NS + world.step_ns);
    struct fake_job *second = world_submit(control, (struct wish){0});
    ck_assert_int_eq(world.guard, GUARD_PAUSING);
    world_cancel(second);
    ck_assert_int_eq(world.guard, GUARD_PACING);
}
END_TEST

START_TEST(a_pause_spares_light_jobs_cancelled_jobs_and_guarded_partitions)
{
    begin(1, false);
    struct fake_client *peer = keep_busy(world_reserve(5, (struct terms){.guard = true}), TRAFFIC_MEMORY);
    struct fake_client *heavy = keep_busy(SHARED_PARTITION, TRAFFIC_MEMORY);
    struct fake_client *light = keep_busy(SHARED_PARTITION, TRAFFIC_LIGHT);
    keep_busy(guarded, TRAFFIC_BUS);
    ck_assert_uint_eq(world_workers_on(heavy), 0);
    ck_assert_uint_eq(world_workers_on(peer), 5);
    ck_assert_uint_eq(world_workers_on(light), WORKERS - GUARDED - 5);
    world_cancel(heavy->jobs);
    world_await(heavy->jobs, world.step_ns);
    ck_assert_int_eq(world.guard, GUARD_PAUSING);
}
END_TEST

START_TEST(neighbours_have_half_of_the_time_whatever_the_guarded_load)
{
    for (unsigned seed = 0; seed < 24; seed++) {
        begin(seed, seed % 2);
        struct fake_client *neighbour = keep_busy(SHARED_PARTITION, TRAFFIC_MEMORY);
        struct fake_client *second = world_client(world_reserve(1, (struct terms){.guard = true}));
        unsigned period = 2 + world_below(seed % 3 ? 60 : 600), steps = 10 * MS / world.step_ns, served = 0;
        struct wish wish = {.tiles = seed ? GUARDED * (period - world_below(period / 2)) : ENDLESS};
        for (unsigned step = 0; step < steps; step++) {
            if (step % period == 0)
                world_submit(control, wish);
            if (seed % 4 == 3 && !world_below(period))
                world_submit(second, (struct wish){.tiles = 10});
            served += world_workers_on(neighbour) > 0;
        }
        require(2 * served * world.step_ns + MOST_CREDIT_NS + world.step_ns >= steps * world.step_ns);
        require(neighbour->longest_wait_ns <= MOST_CREDIT_NS + 2 * world.step_ns);
    }
}
END_TEST

START_TEST(pauses_at_a_round_period_do_not_always_fall_on_one_neighbours_turn)
{
    enum { MOST_QUEUES = 8 };
    for (unsigned queues = 2; queues <= MOST_QUEUES; queues *= 2) {
        begin(1, false);
        struct fake_client *neighbours[MOST_QUEUES];
        for (unsigned i = 0; i < queues; i++)
            neighbours[i] = keep_busy(SHARED_PARTITION, TRAFFIC_MEMORY);
        uint64_t period_ns = queues * 250 * US;
        for (unsigned period = 0; period < 20; period++) {
            world_submit(control, (struct wish){.tiles = GUARDED * 250 * US / world.step_ns});
            world_run(period_ns);
        }
        for (unsigned i = 0; i < queues; i++)
            ck_assert_uint_gt(neighbours[i]->tiles_run, neighbours[queues - 1 - i]->tiles_run / 4);
    }
}
END_TEST

START_TEST(the_pause_begins_ahead_of_a_periodic_job_and_no_sooner_than_needed)
{
    begin(1, false);
    warm_up();
    for (unsigned period = 0; period < 50; period++) {
        ck_assert_int_eq(world.guard, GUARD_PAUSING);
        uint64_t ahead_ns = run_period(PERIOD_NS) - JOB_STEPS * world.step_ns;
        ck_assert_uint_le(ns_apart(ahead_ns, WORLD_LEAD_NS), STEADY_NS);
    }
}
END_TEST

START_TEST(one_late_job_does_not_lose_the_beat)
{
    enum { LATE_NS = 30000 };
    begin(1, false);
    warm_up();
    run_period(PERIOD_NS + LATE_NS);
    run_period(PERIOD_NS - LATE_NS);
    for (unsigned period = 0; period < 10; period++) {
        ck_assert_int_eq(world.guard, GUARD_PAUSING);
        run_period(PERIOD_NS);
    }
}
END_TEST

START_TEST(pauses_end_when_a_periodic_job_stops_coming)
{
    begin(1, false);
    warm_up();
    world_run((MOST_STRAYS + 1) * PERIOD_NS);
    ck_assert_int_eq(world.guard, GUARD_PACING);
    ck_assert_uint_eq(world.scheduler.next_tick, NEVER);
}
END_TEST

START_TEST(no_pause_begins_ahead_of_aperiodic_jobs)
{
    /* No gap is within a tenth of one of the few before it. */
    static const unsigned gaps_us[] = {100, 370, 190, 610, 270, 140, 480, 820};
    begin(1, false);
    for (unsigned job = 0; job < 40; job++)
        ck_assert_uint_eq(run_period(gaps_us[job % 8] * US), JOB_STEPS * world.step_ns);
}
END_TEST

SUITE(guard)
{
    suite_add(heavy_neighbours_pause_for_a_guarded_job_and_the_bus_is_paced_between, ONCE);
    suite_add(the_pause_lifts_when_the_job_should_have_ended_and_returns_if_it_has_not, ONCE);
    suite_add(a_second_job_brings_a_lifted_pause_back_at_once, ONCE);
    suite_add(a_pause_spares_light_jobs_cancelled_jobs_and_guarded_partitions, ONCE);
    suite_add(neighbours_have_half_of_the_time_whatever_the_guarded_load, ONCE);
    suite_add(pauses_at_a_round_period_do_not_always_fall_on_one_neighbours_turn, ONCE);
    suite_add(the_pause_begins_ahead_of_a_periodic_job_and_no_sooner_than_needed, ONCE);
    suite_add(one_late_job_does_not_lose_the_beat, ONCE);
    suite_add(pauses_end_when_a_periodic_job_stops_coming, ONCE);
    suite_add(no_pause_begins_ahead_of_aperiodic_jobs, ONCE);
}
