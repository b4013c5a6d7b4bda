/* What a partition's workers are told: lending, deleted partitions, and when they need be told nothing. */
#include "tests/daemon/scheduler/world.h"

enum { WORKERS = 16, RESERVED = 6 };

static struct fake_client *keep_busy(unsigned partition, struct wish wish)
{
    wish.tiles = ENDLESS;
    return world_submit(world_client(partition), wish)->client;
}

START_TEST(idle_workers_are_lent_only_by_a_partition_that_opts_in)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *borrower = keep_busy(SHARED_PARTITION, (struct wish){0});
    world_reserve(RESERVED, (struct terms){0});
    ck_assert_uint_eq(world_workers_on(borrower), WORKERS - RESERVED);
    world_reserve(RESERVED, (struct terms){.lend = true});
    ck_assert_uint_eq(world_workers_on(borrower), WORKERS - RESERVED);
}
END_TEST

START_TEST(a_reserved_partition_never_borrows)
{
    world_begin(1, WORKERS, WORKERS);
    world_reserve(RESERVED, (struct terms){.lend = true});
    struct fake_client *plain = keep_busy(world_reserve(2, (struct terms){0}), (struct wish){0});
    struct fake_client *lender = keep_busy(world_reserve(3, (struct terms){.lend = true}), (struct wish){0});
    ck_assert_uint_eq(world_workers_on(plain), 2);
    ck_assert_uint_eq(world_workers_on(lender), 3);
}
END_TEST

START_TEST(a_lenders_least_job_comes_before_the_most_urgent_borrowed_one)
{
    world_begin(1, WORKERS, WORKERS);
    unsigned lender = world_reserve(RESERVED, (struct terms){.lend = true});
    struct fake_client *borrower =
        keep_busy(SHARED_PARTITION, (struct wish){.priority = LK_MAX_PRIORITY, .deadline_ns = 1});
    ck_assert_uint_eq(world_workers_on(borrower), WORKERS);
    ck_assert_uint_eq(world_workers_on(keep_busy(lender, (struct wish){.priority = -LK_MAX_PRIORITY})),
                      RESERVED);
}
END_TEST

START_TEST(paced_queues_do_not_keep_idle_workers_from_another)
{
    static const struct wish paced[] = {{.priority = SET_UP_PRIORITY},
                                        {.priority = 1, .traffic = TRAFFIC_BUS}};
    for (size_t i = 0; i < sizeof paced / sizeof *paced; i++) {
        world_begin(1, WORKERS + 1, WORKERS + 1);
        world_reserve(1, (struct terms){.guard = true});
        for (unsigned queue = 0; queue < 2 * ORDER_SLOTS; queue++)
            keep_busy(SHARED_PARTITION, paced[i]);
        /* Either pace is two workers. */
        ck_assert_uint_eq(world_workers_on(keep_busy(SHARED_PARTITION, (struct wish){0})), WORKERS - 2);
    }
}
END_TEST

START_TEST(a_lender_with_many_queues_keeps_all_ranks_for_them)
{
    world_begin(1, WORKERS, WORKERS);
    unsigned lender = world_reserve(RESERVED, (struct terms){.lend = true});
    keep_busy(SHARED_PARTITION, (struct wish){0});
    struct fake_client *own[ORDER_SLOTS];
    for (int rank = 0; rank < ORDER_SLOTS; rank++)
        own[rank] = keep_busy(lender, (struct wish){.priority = -rank});
    for (int rank = 0; rank < ORDER_SLOTS; rank++)
        ck_assert_ptr_eq(world_listed(lender, rank), own[rank]);
}
END_TEST

/* Clients take turns to run a job alone. After the first round, that takes no orders. */
static void run_without_orders(unsigned partition)
{
    enum { CLIENTS = 2, ROUNDS = 20 };
    struct fake_client *clients[CLIENTS];
    /* Jobs at the same time leave each with a slot of its own. */
    for (unsigned i = 0; i < CLIENTS; i++)
        clients[i] = world_submit(world_client(partition), (struct wish){0})->client;
    world_run(2 * world.step_ns);
    unsigned given = 0;
    for (unsigned job = 0; job < ROUNDS * CLIENTS; job++) {
        given = job > CLIENTS ? given : world.orders_given[partition];
        world_await(world_submit(clients[job % CLIENTS], (struct wish){.tiles = RESERVED}), world.step_ns);
        world_run(world_below(TURN_NS));
    }
    ck_assert_uint_eq(world.orders_given[partition], given);
}

START_TEST(a_job_for_an_idle_partition_needs_no_new_orders)
{
    world_begin(1, WORKERS, WORKERS);
    run_without_orders(SHARED_PARTITION);
    keep_busy(SHARED_PARTITION, (struct wish){.traffic = TRAFFIC_MEMORY});
    run_without_orders(world_reserve(RESERVED, (struct terms){.guard = true}));
}
END_TEST

START_TEST(a_periodic_job_finds_lent_workers_at_home_and_needs_no_new_orders)
{
    enum { PERIOD_STEPS = 20, WARM_UP_PERIODS = 10 };
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *borrower = keep_busy(SHARED_PARTITION, (struct wish){0});
    unsigned lender = world_reserve(RESERVED, (struct terms){.lend = true});
    struct fake_client *control = world_client(lender);
    for (unsigned period = 0; period < 2 * WARM_UP_PERIODS; period++) {
        unsigned given = world.orders_given[lender];
        world_submit(control, (struct wish){.tiles = RESERVED});
        ck_assert(period < WARM_UP_PERIODS || world.orders_given[lender] == given);
        for (unsigned step = 0; step < PERIOD_STEPS; step++) {
            bool home = !step || (PERIOD_STEPS - step) * world.step_ns <= WORLD_HOME_NS;
            uint64_t workers = world_workers_on(borrower);
            require(period < WARM_UP_PERIODS || workers == (home ? WORKERS - RESERVED : WORKERS));
        }
    }
    world_run(PERIOD_STEPS * world.step_ns);
    ck_assert_uint_eq(world_workers_on(borrower), WORKERS);
}
END_TEST

START_TEST(a_deleted_partitions_jobs_go_on_in_shared)
{
    world_begin(1, WORKERS, WORKERS);
    unsigned partition = world_reserve(RESERVED, (struct terms){0});
    struct fake_client *client = world_client(partition), *idle = world_client(partition);
    world_submit(client, (struct wish){.tiles = 100});
    struct fake_job *last = world_submit(client, (struct wish){.tiles = 100});
    world_step();
    world_release(partition);
    ck_assert_uint_eq(world_workers_on(client), WORKERS);
    ck_assert_uint_eq(world_reserve(RESERVED, (struct terms){0}), partition);
    ck_assert_int_eq(world_offer(client, (struct wish){0}), LK_ERR_NOT_FOUND);
    ck_assert_int_eq(world_offer(idle, (struct wish){0}), LK_ERR_NOT_FOUND);
    world_await(last, MS);
    ck_assert_uint_eq(client->tiles_run, 200);
}
END_TEST

START_TEST(setting_an_object_up_goes_first_but_leaves_most_workers_to_jobs)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *job = keep_busy(SHARED_PARTITION, (struct wish){.priority = LK_MAX_PRIORITY});
    ck_assert_uint_gt(
        world_workers_on(keep_busy(SHARED_PARTITION, (struct wish){.priority = SET_UP_PRIORITY})), 0);
    ck_assert_uint_gt(world_workers_on(job), WORKERS / 2);
}
END_TEST

START_TEST(only_jobs_behind_short_ones_are_posted_ahead)
{
    static const struct {
        uint64_t forecast_ns;
        unsigned posted;
    } cases[] = {{0, 1}, {POST_AHEAD_NS + 1, 1}, {POST_AHEAD_NS / 2, 3}, {1, SLOT_DEPTH}};
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        world_begin(1, WORKERS, WORKERS);
        struct fake_client *client = world_client(SHARED_PARTITION);
        for (unsigned job = 0; job < 2 * SLOT_DEPTH; job++)
            world_submit(client, (struct wish){.forecast_ns = cases[i].forecast_ns});
        ck_assert_uint_eq(world.slots[client->jobs->slot].posted, cases[i].posted);
    }
}
END_TEST

START_TEST(no_job_is_posted_ahead_while_a_higher_priority_runs)
{
    world_begin(1, WORKERS, WORKERS);
    keep_busy(SHARED_PARTITION, (struct wish){.priority = 1});
    struct wish wish = {.forecast_ns = 1};
    struct fake_job *behind = world_submit(world_submit(world_client(SHARED_PARTITION), wish)->client, wish);
    world_cancel(behind);
    ck_assert(behind->ended);
}
END_TEST

SUITE(orders)
{
    suite_add(idle_workers_are_lent_only_by_a_partition_that_opts_in, ONCE);
    suite_add(a_reserved_partition_never_borrows, ONCE);
    suite_add(paced_queues_do_not_keep_idle_workers_from_another, ONCE);
    suite_add(a_lender_with_many_queues_keeps_all_ranks_for_them, ONCE);
    suite_add(a_lenders_least_job_comes_before_the_most_urgent_borrowed_one, ONCE);
    suite_add(a_job_for_an_idle_partition_needs_no_new_orders, ONCE);
    suite_add(a_periodic_job_finds_lent_workers_at_home_and_needs_no_new_orders, ONCE);
    suite_add(a_deleted_partitions_jobs_go_on_in_shared, ONCE);
    suite_add(setting_an_object_up_goes_first_but_leaves_most_workers_to_jobs, ONCE);
    suite_add(only_jobs_behind_short_ones_are_posted_ahead, ONCE);
    suite_add(no_job_is_posted_ahead_while_a_higher_priority_runs, ONCE);
}
