/* Whose job runs first within a partition, and that everyone's runs in the end. */
#include "tests/daemon/scheduler/world.h"

enum { WORKERS = 2, MANY = 6 * ORDER_SLOTS };

static struct fake_job *submit(struct wish wish)
{
    return world_submit(world_client(SHARED_PARTITION), wish);
}

/* The longest that another's turn can take, since a tick may be a step late. */
static uint64_t turn_ns(void)
{
    return TURN_NS + world.step_ns;
}

static uint64_t longest_wait_ns(const struct fake_client *client)
{
    uint64_t waiting_ns = client->jobs ? world.now - client->served : 0;
    return waiting_ns > client->longest_wait_ns ? waiting_ns : client->longest_wait_ns;
}

START_TEST(a_higher_priority_preempts_at_once_and_the_other_resumes)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_job *low = submit((struct wish){.tiles = 100, .deadline_ns = MS});
    world_run(100 * US);
    uint64_t tiles_before = low->client->tiles_run;
    struct fake_job *high = submit((struct wish){.tiles = ENDLESS, .priority = 1});
    world_run(2 * PASS_OVER_NS);
    ck_assert_uint_eq(low->client->tiles_run, tiles_before);
    world_cancel(high);
    world_await(low, MS);
    ck_assert_uint_eq(low->client->tiles_run, 100);
}
END_TEST

START_TEST(deadlines_are_served_earliest_first)
{
    world_begin(1, WORKERS, WORKERS);
    submit((struct wish){.tiles = ENDLESS});
    struct fake_job *by_deadline[MANY];
    for (unsigned i = 0; i < MANY; i++) {
        unsigned rank = i * 7 % MANY;
        by_deadline[rank] = submit((struct wish){.tiles = 10 * WORKERS, .deadline_ns = (5 + rank) * MS});
    }
    uint64_t began = world.now;
    world_await(by_deadline[MANY - 1], PASS_OVER_NS);
    for (unsigned rank = 0; rank < MANY; rank++)
        ck_assert_uint_eq(by_deadline[rank]->ended, began + (rank + 1) * 10 * world.step_ns);
}
END_TEST

START_TEST(a_periodic_deadline_job_never_waits_for_a_turn)
{
    world_begin(1, WORKERS, WORKERS);
    for (unsigned i = 0; i < 3; i++)
        submit((struct wish){.tiles = ENDLESS});
    struct fake_client *control = world_client(SHARED_PARTITION);
    for (uint64_t end = world.now + 5 * PASS_OVER_NS; world.now < end; world_run(2 * world.step_ns))
        world_await(world_submit(control, (struct wish){.tiles = 8 * WORKERS, .deadline_ns = MS}),
                    8 * world.step_ns);
}
END_TEST

START_TEST(many_endless_jobs_share_the_workers_evenly)
{
    enum { ROUNDS = 10 };
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *clients[MANY];
    for (unsigned i = 0; i < MANY; i++)
        clients[i] = submit((struct wish){.tiles = ENDLESS})->client;
    world_run(ROUNDS * MANY * TURN_NS);
    for (unsigned i = 0; i < MANY; i++) {
        ck_assert_uint_le(longest_wait_ns(clients[i]), (MANY - 1) * turn_ns());
        ck_assert_uint_ge(clients[i]->tiles_run, (ROUNDS - 1) * WORKERS * (TURN_NS / world.step_ns));
    }
}
END_TEST

START_TEST(a_queue_of_short_jobs_has_whole_turns_like_a_long_job)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *endless = submit((struct wish){.tiles = ENDLESS})->client;
    struct fake_client *brisk = world_client(SHARED_PARTITION);
    for (unsigned i = 0; i < 1000; i++)
        world_submit(brisk, (struct wish){.tiles = WORKERS});
    world_run(20 * TURN_NS);
    ck_assert_uint_le(ns_apart(endless->tiles_run, brisk->tiles_run), WORKERS * turn_ns() / world.step_ns);
}
END_TEST

START_TEST(a_job_that_has_had_a_turn_alone_gives_way_as_soon_as_it_can)
{
    world_begin(1, WORKERS, WORKERS);
    submit((struct wish){.tiles = ENDLESS});
    world_run(turn_ns());
    world_await(submit((struct wish){0}), world.step_ns);

    world_run(turn_ns());
    struct fake_job *urgent = submit((struct wish){.tiles = WORKERS, .priority = 1});
    struct fake_job *waiting = submit((struct wish){0});
    world_await(urgent, world.step_ns);
    world_await(waiting, world.step_ns);
}
END_TEST

START_TEST(ten_thousand_queued_jobs_hold_a_single_one_up_for_a_turn_at_most)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *greedy = world_client(SHARED_PARTITION), *modest = world_client(SHARED_PARTITION);
    for (unsigned i = 0; i < 10000; i++)
        world_submit(greedy, (struct wish){.tiles = WORKERS, .forecast_ns = world.step_ns});
    while (greedy->jobs) {
        world_await(world_submit(modest, (struct wish){0}), turn_ns() + world.step_ns);
        world_run(world_below(2 * TURN_NS));
    }
    ck_assert_uint_eq(greedy->tiles_run, 10000 * WORKERS);
}
END_TEST

START_TEST(nobody_starves_in_any_mix_at_equal_priority)
{
    for (unsigned seed = 1; seed <= 20; seed++) {
        world_begin(seed, WORKERS, WORKERS);
        world.step_ns = TURN_NS / 7;
        struct fake_client *clients[MANY];
        unsigned count = 2 + world_below(MANY - 1);
        for (unsigned i = 0; i < count; i++) {
            clients[i] = world_client(SHARED_PARTITION);
            clients[i]->again.tiles = world_below(4) ? 1 + world_below(40) : ENDLESS;
            for (unsigned jobs = 1 + world_below(2) * 50; jobs; jobs--)
                world_submit(clients[i], clients[i]->again);
        }
        world_run(5 * MANY * TURN_NS);
        for (unsigned i = 0; i < count; i++)
            require(longest_wait_ns(clients[i]) <= (count - 1) * turn_ns() + world.step_ns);
    }
}
END_TEST

/* Adds clients without deadlines to those with, and sees that each has its turns, but little else. */
static void run_beside_deadlines(unsigned dated)
{
    enum { PLAIN = ORDER_SLOTS + 1 };
    struct fake_client *plain[PLAIN];
    for (unsigned i = 0; i < PLAIN; i++)
        plain[i] = submit((struct wish){.tiles = ENDLESS})->client;
    uint64_t round_ns = (PLAIN + dated) * (PASS_OVER_NS + world.step_ns + turn_ns()), tiles = 0;
    world_run(3 * round_ns);
    for (unsigned i = 0; i < PLAIN; i++) {
        ck_assert_uint_le(longest_wait_ns(plain[i]), round_ns);
        tiles += plain[i]->tiles_run;
    }
    ck_assert_uint_le(tiles * world.step_ns / WORKERS, 3 * round_ns * turn_ns() / PASS_OVER_NS);
}

START_TEST(a_stream_of_deadline_jobs_starves_nobody)
{
    world_begin(1, WORKERS, WORKERS);
    world.step_ns = TURN_NS / 5;
    for (unsigned i = 0; i < 2; i++) {
        struct wish wish = {.tiles = 3 * WORKERS, .deadline_ns = MS};
        submit(wish)->client->again = wish;
    }
    run_beside_deadlines(2);
}
END_TEST

START_TEST(a_late_endless_job_starves_nobody)
{
    world_begin(1, WORKERS, WORKERS);
    world.step_ns = TURN_NS / 5;
    submit((struct wish){.tiles = ENDLESS, .deadline_ns = 1});
    struct fake_client *later = submit((struct wish){.tiles = ENDLESS, .deadline_ns = MS})->client;
    run_beside_deadlines(2);
    ck_assert_uint_gt(later->tiles_run, 0);
}
END_TEST

START_TEST(an_urgent_client_does_not_upset_the_turns_below_it)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *first = submit((struct wish){.tiles = ENDLESS})->client;
    struct fake_client *second = submit((struct wish){.tiles = ENDLESS})->client;
    struct fake_client *urgent = world_client(SHARED_PARTITION);
    for (unsigned period = 0; period < 200; period++) {
        world_submit(urgent, (struct wish){.tiles = 2 * WORKERS, .priority = 1});
        world_run(TURN_NS / 2);
    }
    ck_assert_uint_le(ns_apart(first->tiles_run, second->tiles_run), WORKERS * turn_ns() / world.step_ns);
}
END_TEST

START_TEST(a_cancelled_job_ends_at_once_behind_any_others)
{
    world_begin(1, WORKERS, WORKERS);
    for (unsigned i = 0; i < MANY; i++)
        submit((struct wish){.tiles = ENDLESS, .priority = LK_MAX_PRIORITY});
    struct fake_job *job = submit((struct wish){.tiles = ENDLESS, .priority = -LK_MAX_PRIORITY});
    world_cancel(job);
    world_await(job, world.step_ns);
}
END_TEST

SUITE(rota)
{
    suite_add(a_higher_priority_preempts_at_once_and_the_other_resumes, ONCE);
    suite_add(deadlines_are_served_earliest_first, ONCE);
    suite_add(a_periodic_deadline_job_never_waits_for_a_turn, ONCE);
    suite_add(many_endless_jobs_share_the_workers_evenly, ONCE);
    suite_add(a_queue_of_short_jobs_has_whole_turns_like_a_long_job, ONCE);
    suite_add(a_job_that_has_had_a_turn_alone_gives_way_as_soon_as_it_can, ONCE);
    suite_add(ten_thousand_queued_jobs_hold_a_single_one_up_for_a_turn_at_most, ONCE);
    suite_add(nobody_starves_in_any_mix_at_equal_priority, ONCE);
    suite_add(a_stream_of_deadline_jobs_starves_nobody, ONCE);
    suite_add(a_late_endless_job_starves_nobody, ONCE);
    suite_add(an_urgent_client_does_not_upset_the_turns_below_it, ONCE);
    suite_add(a_cancelled_job_ends_at_once_behind_any_others, ONCE);
}
