/* Running out of slots, and getting them back. */
#include "tests/daemon/scheduler/world.h"

enum { WORKERS = 8 };

/* Adds queues to the partition until it has no slot for another, and counts them. */
static unsigned fill(unsigned partition)
{
    for (unsigned queues = 0;; queues++) {
        lk_status status = world_offer(world_client(partition), (struct wish){.tiles = ENDLESS});
        if (status != LK_OK) {
            ck_assert_int_eq(status, LK_ERR_FULL);
            return queues;
        }
    }
}

static void add_queues(unsigned partition, unsigned queues)
{
    for (; queues; queues--)
        world_submit(world_client(partition), (struct wish){.tiles = ENDLESS});
}

START_TEST(running_out_refuses_new_queues_but_not_more_jobs)
{
    world_begin(1, WORKERS, WORKERS);
    ck_assert_uint_gt(fill(SHARED_PARTITION), MAX_SLOTS * 3 / 4);
    ck_assert_int_eq(world_offer(world.busy->prev, (struct wish){0}), LK_OK);
    struct fake_job *job = world.busy->jobs;
    world_cancel(job);
    world_await(job, world.step_ns);
    ck_assert_uint_eq(fill(SHARED_PARTITION), 1);
}
END_TEST

START_TEST(every_partition_has_its_slots_however_many_another_took)
{
    world_begin(1, MAX_PARTITIONS, MAX_PARTITIONS);
    fill(world_reserve(1, (struct terms){0}));
    ck_assert_uint_ge(fill(SHARED_PARTITION), ORDER_SLOTS);
    for (unsigned partitions = 2; partitions < MAX_PARTITIONS; partitions++)
        require(fill(world_reserve(1, (struct terms){0})) >= ORDER_SLOTS);
}
END_TEST

START_TEST(jobs_left_by_deleted_partitions_cannot_take_anothers_slots)
{
    world_begin(1, WORKERS, WORKERS);
    unsigned quiet = world_reserve(1, (struct terms){0});
    fill(SHARED_PARTITION);
    for (unsigned queues = 1; queues;) {
        unsigned passing = world_reserve(1, (struct terms){0});
        queues = fill(passing);
        world_release(passing);
    }
    ck_assert_uint_ge(fill(quiet), ORDER_SLOTS);
}
END_TEST

START_TEST(slots_come_back_only_once_every_worker_has_answered)
{
    enum { CROWD = 300 };
    world_begin(1, WORKERS, WORKERS);
    unsigned first = world_reserve(2, (struct terms){0}), second = world_reserve(2, (struct terms){0});
    add_queues(first, CROWD);
    world_step();
    struct fake_worker *silent = &world.workers[0];
    ck_assert_uint_eq(place_partition(silent->place), first);
    silent->next_look = NEVER;
    for (struct fake_client *client = world.busy; client; client = client->next)
        world_cancel(client->jobs);
    world_release(first);
    world_run(CROWD * world.step_ns);
    ck_assert_ptr_null(world.busy);

    fill(second);
    ck_assert_uint_eq(world.slots_handed_over, 0);
    silent->next_look = 0;
    world_run(2 * world.step_ns);
    ck_assert_uint_gt(fill(second), CROWD * 3 / 4);
}
END_TEST

START_TEST(crowds_that_come_and_go_never_use_the_slots_up)
{
    enum { CROWD = 90 };
    world_begin(1, WORKERS, WORKERS);
    world.sluggish = true;
    world_reserve(2, (struct terms){.lend = true});
    world_reserve(2, (struct terms){0});
    while (world.client_count < 2 * MAX_SLOTS) {
        unsigned partition = world_below(3);
        for (unsigned i = 0; i < CROWD; i++)
            world_submit(world_client(partition), (struct wish){0});
        for (uint64_t end = world.now + 100 * MS; world.busy; world_step())
            require(world.now < end);
    }
    ck_assert_uint_gt(world.slots_handed_over, MAX_SLOTS / 2);
}
END_TEST

START_TEST(a_job_that_has_waited_for_a_lock_gets_the_next_slot)
{
    world_begin(1, WORKERS, WORKERS);
    unsigned other = world_reserve(1, (struct terms){0});
    struct fake_job *writer = world_submit(world_client(other), (struct wish){ENDLESS, .writes = 1});
    struct fake_job *reader = world_submit(world_client(SHARED_PARTITION), (struct wish){.reads = 1});
    fill(SHARED_PARTITION);
    world_cancel(writer);
    world_await(writer, world.step_ns);
    ck_assert_uint_eq(reader->slot, 0);
    struct fake_job *last = world.busy->prev->jobs;
    world_cancel(last);
    world_await(last, world.step_ns);
    ck_assert_uint_ne(reader->slot, 0);
}
END_TEST

SUITE(slots)
{
    suite_add(running_out_refuses_new_queues_but_not_more_jobs, ONCE);
    suite_add(every_partition_has_its_slots_however_many_another_took, ONCE);
    suite_add(jobs_left_by_deleted_partitions_cannot_take_anothers_slots, ONCE);
    suite_add(slots_come_back_only_once_every_worker_has_answered, ONCE);
    suite_add(crowds_that_come_and_go_never_use_the_slots_up, ONCE);
    suite_add(a_job_that_has_waited_for_a_lock_gets_the_next_slot, ONCE);
}
