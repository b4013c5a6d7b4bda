/* Who goes first when jobs of several queues read and write one object. The world checks that none overlap.
 */
#include "tests/daemon/scheduler/world.h"

enum { WORKERS = 6, A = 1, B = 2, TILES = 5, JOB_NS = TILES * 10000 /* on one worker */ };

static const struct wish reading = {TILES, .forecast_ns = JOB_NS, .reads = A};
static const struct wish writing = {TILES, .forecast_ns = JOB_NS, .writes = A};

static struct wish at(int priority, struct wish wish)
{
    wish.priority = priority;
    return wish;
}

/* A client with a worker to itself, so that only locks can hold it up. */
static struct fake_client *loner(void)
{
    return world_client(world_reserve(1, (struct terms){0}));
}

static struct fake_client *loop(struct wish wish)
{
    struct fake_client *client = loner();
    client->again = wish;
    world_submit(client, wish);
    return client;
}

START_TEST(readers_run_together_and_beside_a_writer_of_another_object)
{
    world_begin(1, WORKERS, WORKERS);
    world_submit(loner(), (struct wish){ENDLESS, .reads = A});
    world_submit(loner(), (struct wish){ENDLESS, .reads = A, .writes = B});
    world_await(world_submit(loner(), reading), JOB_NS);
}
END_TEST

START_TEST(one_queues_writers_and_readers_enter_its_slot_back_to_back)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *client = loner();
    for (unsigned i = 0; i < 4; i++)
        ck_assert_uint_ne(world_submit(client, i % 2 ? reading : writing)->slot, 0);
}
END_TEST

START_TEST(overlapping_readers_do_not_starve_a_writer)
{
    world_begin(1, WORKERS, WORKERS);
    for (unsigned i = 0; i < 3; i++) {
        loop(reading);
        world_step();
    }
    struct fake_client *client = loner();
    /* The readers that it found, those that passed it meanwhile, and its own run. */
    for (unsigned i = 0; i < 20; i++, world_run(i * world.step_ns))
        world_await(world_submit(client, writing), 3 * (uint64_t)JOB_NS);
}
END_TEST

START_TEST(a_backlog_starves_neither_a_reader_nor_a_writer)
{
    for (unsigned writes = 0; writes < 2; writes++) {
        world_begin(1, WORKERS, WORKERS);
        struct fake_client *hog = loner();
        for (unsigned i = 0; i < 100; i++)
            world_submit(hog, writes ? reading : writing);
        world_await(world_submit(loner(), writes ? writing : reading), POST_AHEAD_NS + 2 * JOB_NS);
    }
}
END_TEST

START_TEST(a_job_that_needs_two_objects_gets_them_from_loops_on_each)
{
    world_begin(1, WORKERS, WORKERS);
    loop(writing);
    world_step();
    loop((struct wish){TILES, .writes = B});
    struct fake_job *one = world_submit(loner(), (struct wish){TILES, .reads = A, .writes = B});
    struct fake_job *other = world_submit(loner(), (struct wish){TILES, .reads = B, .writes = A});
    world_await(other, 4 * (uint64_t)JOB_NS);
    ck_assert(one->ended);
}
END_TEST

START_TEST(a_writer_behind_an_endless_reader_holds_up_only_lower_priorities)
{
    world_begin(1, WORKERS, WORKERS);
    world_submit(loner(), (struct wish){ENDLESS, .reads = A});
    struct fake_job *writer = world_submit(loner(), writing);
    struct fake_job *lower = world_submit(loner(), at(-1, reading));
    struct fake_client *equal = loop(reading), *higher = loop(at(1, reading));
    world_run(100 * world.step_ns);
    ck_assert(equal->tiles_run == 100 && higher->tiles_run == 100 && !lower->slot);
    world_cancel(writer);
    world_await(lower, JOB_NS);
}
END_TEST

START_TEST(a_starved_job_takes_the_priority_of_one_that_waits_for_it)
{
    world_begin(1, WORKERS, WORKERS);
    struct fake_client *control = loner(), *low = loner();
    world_submit(world_client(low->partition), (struct wish){ENDLESS, .priority = 1});
    struct fake_job *writer = world_submit(low, writing);
    world_run(MS);
    ck_assert_uint_eq(low->tiles_run, 0);

    /* For as long as that waits. */
    struct fake_job *reader = world_submit(control, at(2, reading));
    world_step();
    world_cancel(reader);
    world_run(MS);
    ck_assert_uint_eq(low->tiles_run, 1);

    world_await(world_submit(control, at(2, reading)), 2 * (uint64_t)JOB_NS);
    ck_assert(writer->ended);
}
END_TEST

START_TEST(a_waiting_job_neither_pauses_the_writer_nor_recalls_its_workers)
{
    world_begin(1, 2, 2);
    struct fake_client *control = world_client(world_reserve(1, (struct terms){.guard = true, .lend = true}));
    struct fake_job *writer = world_submit(world_client(SHARED_PARTITION),
                                           (struct wish){20, .traffic = TRAFFIC_MEMORY, .writes = A});
    struct fake_job *reader = world_submit(control, reading);
    world_await(writer, 10 * world.step_ns);
    ck_assert_int_eq(world.guard, GUARD_PAUSING);
    world_await(reader, JOB_NS);
}
END_TEST

START_TEST(cancelling_a_waiting_job_lets_the_next_in_its_queue_go)
{
    world_begin(1, WORKERS, WORKERS);
    world_submit(loner(), (struct wish){ENDLESS, .writes = A});
    struct fake_job *reader = world_submit(loner(), reading);
    struct fake_job *next = world_submit(reader->client, (struct wish){0});
    world_run(MS);
    ck_assert(!next->ended);
    world_cancel(reader);
    ck_assert(reader->ended);
    world_await(next, world.step_ns);
}
END_TEST

START_TEST(a_waiting_job_moves_to_shared_when_its_partition_is_deleted)
{
    world_begin(1, WORKERS, WORKERS);
    world_submit(loner(), writing);
    struct fake_job *reader = world_submit(loner(), reading);
    world_release(reader->client->partition);
    world_await(reader, 2 * (uint64_t)JOB_NS);
}
END_TEST

SUITE(locks)
{
    suite_add(readers_run_together_and_beside_a_writer_of_another_object, ONCE);
    suite_add(one_queues_writers_and_readers_enter_its_slot_back_to_back, ONCE);
    suite_add(overlapping_readers_do_not_starve_a_writer, ONCE);
    suite_add(a_backlog_starves_neither_a_reader_nor_a_writer, ONCE);
    suite_add(a_job_that_needs_two_objects_gets_them_from_loops_on_each, ONCE);
    suite_add(a_writer_behind_an_endless_reader_holds_up_only_lower_priorities, ONCE);
    suite_add(a_starved_job_takes_the_priority_of_one_that_waits_for_it, ONCE);
    suite_add(a_waiting_job_neither_pauses_the_writer_nor_recalls_its_workers, ONCE);
    suite_add(cancelling_a_waiting_job_lets_the_next_in_its_queue_go, ONCE);
    suite_add(a_waiting_job_moves_to_shared_when_its_partition_is_deleted, ONCE);
}
