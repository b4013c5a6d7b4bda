/* Which jobs are refused because they cannot meet their deadlines, and the history that this rests on. */
#include "tests/daemon/scheduler/world.h"

enum { WORKERS = 2 };

/* A job that is known to take so long, and does. */
static struct wish taking(uint64_t ns, int priority, uint64_t deadline_ns)
{
    return (struct wish){.tiles = WORKERS * ns / world.step_ns,
                         .forecast_ns = ns,
                         .priority = priority,
                         .deadline_ns = deadline_ns};
}

static struct fake_job *submit(struct wish wish)
{
    return world_submit(world_client(SHARED_PARTITION), wish);
}

/* A job of 100 us is refused with any less time than `needed_ns`. With that it is taken, and makes it. */
static void check_needs(struct fake_client *client, uint64_t needed_ns)
{
    struct wish wish = taking(100 * US, 0, needed_ns - 1);
    wish.refusable = true;
    ck_assert_int_eq(world_offer(client, wish), LK_REFUSED);
    wish.deadline_ns = needed_ns;
    ck_assert_int_eq(world_offer(client, wish), LK_OK);
    world_await(client->jobs->prev, needed_ns);
}

START_TEST(a_job_alone_needs_its_own_run)
{
    world_begin(1, WORKERS, WORKERS);
    check_needs(world_client(SHARED_PARTITION), 100 * US);
}
END_TEST

START_TEST(a_job_without_a_history_or_that_may_run_late_is_taken)
{
    world_begin(1, WORKERS, WORKERS);
    submit((struct wish){.tiles = 100, .deadline_ns = 1, .refusable = true});
    submit(taking(MS, 0, 1));
}
END_TEST

START_TEST(what_is_left_of_its_own_queue_counts)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *client = world_client(SHARED_PARTITION);
    for (unsigned i = 0; i < 3; i++)
        world_submit(client, taking(300 * US, 0, 0));
    world_run(400 * US);
    check_needs(client, (500 + 100) * US);
}
END_TEST

START_TEST(higher_priorities_and_earlier_deadlines_count)
{
    world_begin(1, WORKERS, WORKERS);
    world_submit(submit(taking(200 * US, 1, 0))->client, taking(200 * US, 1, 0));
    submit(taking(300 * US, 0, 700 * US));
    check_needs(world_client(SHARED_PARTITION), (400 + 300 + 100) * US);
}
END_TEST

START_TEST(jobs_that_it_goes_ahead_of_do_not_count)
{
    world_begin(1, WORKERS + 1, WORKERS + 1);
    world_submit(world_client(world_reserve(1, (struct terms){0})), taking(MS, 1, 1));
    submit(taking(MS, -1, 1));
    submit(taking(MS, 0, 0));
    submit(taking(MS, 0, 5 * MS));
    check_needs(world_client(SHARED_PARTITION), 100 * US);
}
END_TEST

START_TEST(time_that_a_job_has_waited_is_not_taken_for_its_run)
{
    for (unsigned ended = 1; ended < 8; ended++) {
        world_begin(1, WORKERS, WORKERS);
        for (unsigned i = 0; i < 8; i++)
            submit(taking(100 * US, 0, 1 + i));
        world_run(ended * 100 * US);
        check_needs(world_client(SHARED_PARTITION), (8 - ended + 1) * 100 * US);
    }
}
END_TEST

START_TEST(a_job_that_overruns_is_expected_to_go_on)
{
    world_begin(1, WORKERS, WORKERS);
    submit((struct wish){.tiles = ENDLESS, .forecast_ns = 100 * US, .priority = 1});
    world_run(5 * MS);
    struct wish wish = {.deadline_ns = MS, .refusable = true};
    ck_assert_int_eq(world_offer(world_client(SHARED_PARTITION), wish), LK_REFUSED);
}
END_TEST

START_TEST(cancelled_jobs_do_not_count)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *client = world_client(SHARED_PARTITION);
    struct wish stale = {.tiles = ENDLESS, .forecast_ns = POST_AHEAD_NS};
    struct fake_job *running = world_submit(client, stale), *posted = world_submit(client, stale);
    struct fake_job *queued = world_submit(client, stale);
    world_run(5 * MS);
    world_cancel(queued);
    world_cancel(posted);
    world_cancel(running);
    struct wish fresh = taking(100 * US, 0, 100 * US + 2 * world.step_ns);
    fresh.refusable = true;
    world_await(world_submit(client, fresh), fresh.deadline_ns);
    check_needs(client, 100 * US);
}
END_TEST

/* ---- Histories ---- */

START_TEST(one_slow_run_does_not_raise_the_least_forecast)
{
    struct history history = {0};
    ck_assert(history_forecast(&history).least_ns == 0 && history_forecast(&history).most_ns == NEVER);
    history_ran(&history, 10 * US);
    history_ran(&history, 50 * MS);
    ck_assert_uint_eq(history_forecast(&history).least_ns, 10 * US);
    ck_assert_uint_eq(history_forecast(&history).most_ns, 50 * MS);
}
END_TEST

START_TEST(a_forecast_follows_the_last_few_runs)
{
    struct history history = {0};
    history_ran(&history, US);
    history_ran(&history, 50 * MS);
    for (unsigned i = 0; i < HISTORY_RUNS; i++)
        history_ran(&history, MS);
    ck_assert(history_forecast(&history).least_ns == MS && history_forecast(&history).most_ns == MS);
}
END_TEST

/* Offers a job with a deadline of 100 us every millisecond, and returns how long it takes to get one in. */
static uint64_t refusals_last_ns(uint64_t only_run_ns)
{
    world_begin(1, WORKERS, WORKERS);
    world.step_ns = MS;
    struct fake_client *client = world_client(SHARED_PARTITION);
    struct history history = {0};
    history_ran(&history, only_run_ns);
    for (uint64_t began = world.now;; world_step()) {
        require(world.now - began < 10000 * MS);
        struct wish wish = {
            .deadline_ns = 100 * US, .forecast_ns = history_forecast(&history).least_ns, .refusable = true};
        if (world_offer(client, wish) == LK_OK)
            return world.now - began;
        history_refused(&history, world.now);
    }
}

START_TEST(refusals_after_a_slow_first_run_end)
{
    ck_assert_uint_eq(refusals_last_ns(200 * US), FORGET_NS + MS);
    ck_assert_uint_eq(refusals_last_ns(FORGET_NS), (uint64_t)FORGET_RUNS * FORGET_NS + MS);
}
END_TEST

START_TEST(refusals_between_runs_leave_the_history_alone)
{
    struct history history = {0};
    for (uint64_t now = 0; now < (uint64_t)FORGET_NS * 10 * FORGET_REFUSALS; now += FORGET_NS) {
        if (now / FORGET_NS % (FORGET_REFUSALS - 1) == 0)
            history_ran(&history, MS);
        history_refused(&history, now);
        ck_assert_uint_eq(history_forecast(&history).least_ns, MS);
    }
}
END_TEST

SUITE(admission)
{
    suite_add(a_job_alone_needs_its_own_run, ONCE);
    suite_add(a_job_without_a_history_or_that_may_run_late_is_taken, ONCE);
    suite_add(what_is_left_of_its_own_queue_counts, ONCE);
    suite_add(higher_priorities_and_earlier_deadlines_count, ONCE);
    suite_add(jobs_that_it_goes_ahead_of_do_not_count, ONCE);
    suite_add(time_that_a_job_has_waited_is_not_taken_for_its_run, ONCE);
    suite_add(a_job_that_overruns_is_expected_to_go_on, ONCE);
    suite_add(cancelled_jobs_do_not_count, ONCE);
    suite_add(one_slow_run_does_not_raise_the_least_forecast, ONCE);
    suite_add(a_forecast_follows_the_last_few_runs, ONCE);
    suite_add(refusals_after_a_slow_first_run_end, ONCE);
    suite_add(refusals_between_runs_leave_the_history_alone, ONCE);
}
