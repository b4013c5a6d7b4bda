/* The scheduler against a model of the workers, with a fake clock. The model checks every decision. */
#include "daemon/scheduler/scheduler.h"

#include <limits.h>
#include <stdlib.h>

#include "tests/support/runner.h"

enum { PARTITIONS = 3, QUEUES_EACH = 2 * ORDER_SLOTS, QUEUES = PARTITIONS * QUEUES_EACH, SEEDS = 20 };
enum { BACKLOG = 3 * SLOT_DEPTH, STEP_NS = TURN_NS / 5, ENDLESS = INT_MAX };

/* Check logs each assertion that holds, which is too slow for millions of them. */
#define require(condition) ((condition) ? (void)0 : broken(#condition))

struct fake_job {
    struct ticket ticket; /* first, so that a ticket is its job */
    struct fake_client *client;
    unsigned number;
    int tiles; /* that are left */
};

/* Jobs are numbered from 0 in the order of submission. */
struct fake_client {
    struct queue queue;
    unsigned submitted, posted, ended;
    struct fake_job jobs[BACKLOG];
};

struct fake_slot {
    uint64_t posted, run, taken, cancelled;
    struct fake_job *jobs[SLOT_DEPTH];
    const struct partition *partition; /* whose orders name it */
};

static struct {
    unsigned first_seed, seed;
    uint64_t now;
    struct partitions partitions;
    struct scheduler scheduler;
    struct fake_client clients[QUEUES];
    struct fake_slot slots[MAX_SLOTS];
    uint64_t orders[PARTITIONS];
} world;

static void broken(const char *condition)
{
    ck_abort_msg("seed %u, step %d: %s", world.first_seed, (int)(world.now / STEP_NS), condition);
}

static unsigned below(unsigned bound)
{
    return (unsigned)rand_r(&world.seed) % bound;
}

static void on_post(void *context, struct ticket *ticket, unsigned index, uint64_t number, bool idle)
{
    (void)context;
    struct fake_job *job = (struct fake_job *)ticket;
    struct fake_slot *slot = &world.slots[index];
    require(slot->partition == &world.partitions.list[job->client->queue.partition]);
    require(number == slot->posted + 1 && number - slot->taken <= SLOT_DEPTH);
    require(idle == (slot->taken == slot->posted));
    require(job->number == job->client->posted);
    /* The slot holds all of this client's running jobs and nobody else's, which keeps them in order. */
    require(slot->posted - slot->taken == job->client->posted - job->client->ended);
    require(idle || slot->jobs[slot->posted % SLOT_DEPTH]->client == job->client);
    job->client->posted++;
    slot->jobs[++slot->posted % SLOT_DEPTH] = job;
}

static void on_cancel(void *context, unsigned index, uint64_t through)
{
    (void)context;
    require(through == world.slots[index].posted);
    world.slots[index].cancelled = through;
}

static void on_orders(void *context, unsigned first_worker, unsigned workers, uint64_t orders)
{
    (void)context;
    unsigned p = 0;
    while (p < PARTITIONS - 1 && world.partitions.list[p].first_worker != first_worker)
        p++;
    const struct partition *partition = &world.partitions.list[p];
    require(first_worker == partition->first_worker && workers == partition->workers);
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
        unsigned index = orders_slot(orders, rank);
        require(index > 0 && index < MAX_SLOTS);
        /* The first orders deal the slots out, and later ones only rank them anew. */
        require(world.slots[index].partition == (world.orders[p] ? partition : NULL));
        world.slots[index].partition = partition;
        for (unsigned before = 0; before < rank; before++)
            require(orders_slot(orders, before) != index);
    }
    world.orders[p] = orders;
}

static void begin(unsigned seed)
{
    memset(&world, 0, sizeof world);
    world.first_seed = world.seed = seed;
    struct cause cause;
    partitions_init(&world.partitions);
    require(partitions_reserve(&world.partitions, "a", 1, 2, &cause) == LK_OK);
    require(partitions_reserve(&world.partitions, "b", 1, 5, &cause) == LK_OK);
    require(partitions_settle(&world.partitions, 10, &cause) == LK_OK);
    for (unsigned c = 0; c < QUEUES; c++)
        world.clients[c].queue.partition = c / QUEUES_EACH;
    scheduler_init(&world.scheduler, &world.partitions,
                   (struct scheduler_sink){NULL, on_post, on_cancel, on_orders});
}

static void submit(struct fake_client *client, int tiles)
{
    if (client->submitted - client->ended == BACKLOG)
        return;
    struct fake_job *job = &client->jobs[client->submitted % BACKLOG];
    *job = (struct fake_job){.client = client, .number = client->submitted++, .tiles = tiles};
    scheduler_submit(&world.scheduler, &client->queue, &job->ticket, world.now);
}

static void cancel(struct fake_client *client)
{
    unsigned number = client->posted;
    for (struct ticket *ticket = scheduler_cancel(&world.scheduler, &client->queue); ticket;
         ticket = ticket->next)
        require(ticket == &client->jobs[number++ % BACKLOG].ticket);
    require(number == client->submitted);
    client->submitted = client->posted;
}

/* One tile from the first slot in the orders that has any. */
static void work(uint64_t orders)
{
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
        struct fake_slot *slot = &world.slots[orders_slot(orders, rank)];
        if (slot->run == slot->posted)
            continue;
        if (slot->cancelled > slot->run || --slot->jobs[(slot->run + 1) % SLOT_DEPTH]->tiles == 0)
            slot->run++;
        return;
    }
}

static void take_report(struct held_slot *held)
{
    struct fake_slot *slot = &world.slots[held->index];
    struct fake_job *job = slot->jobs[++slot->taken % SLOT_DEPTH];
    require(job->number == job->client->ended);
    job->client->ended++;
    require(scheduler_finish(&world.scheduler, held, world.now) == &job->ticket);
}

static void step(void)
{
    world.now += STEP_NS;
    if (world.now >= world.scheduler.next_turn)
        scheduler_tick(&world.scheduler, world.now);
    for (unsigned p = 0; p < PARTITIONS; p++)
        work(world.orders[p]);
    for (struct held_slot *held = world.scheduler.held, *later; held; held = later) {
        later = held->next;
        /* Reports may be late. */
        if (world.slots[held->index].taken < world.slots[held->index].run && below(3))
            take_report(held);
    }
}

/* Afterwards nothing is left, and the scheduler wants no more ticks. */
static void drain(void)
{
    for (int steps = 0; world.scheduler.held; steps++) {
        require(steps < 100000);
        step();
    }
    for (unsigned c = 0; c < QUEUES; c++)
        require(world.clients[c].ended == world.clients[c].submitted);
    scheduler_tick(&world.scheduler, world.now + TURN_NS);
    require(world.scheduler.next_turn == NEVER);
}

START_TEST(each_job_ends_once_and_in_its_queues_order)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        begin(seed);
        unsigned active = 1 + below(QUEUES), rarity = 1 + below(30);
        for (int steps = 0; steps < 5000; steps++) {
            struct fake_client *client = &world.clients[below(active)];
            for (unsigned burst = below(rarity) ? 0 : below(BACKLOG); burst; burst--)
                submit(client, 1 + (int)below(6));
            step();
        }
        drain();
    }
}
END_TEST

START_TEST(cancelling_ends_a_queues_jobs_wherever_they_are_and_spares_the_others)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        begin(seed);
        for (int steps = 0; steps < 5000; steps++) {
            unsigned c = below(QUEUES);
            if (c % 2 && below(4) == 0)
                cancel(&world.clients[c]);
            else
                submit(&world.clients[c], c % 2 && below(4) == 0 ? ENDLESS : 1 + (int)below(6));
            step();
        }
        for (unsigned c = 1; c < QUEUES; c += 2)
            cancel(&world.clients[c]);
        drain();
        for (unsigned c = 0; c < QUEUES; c += 2)
            for (unsigned j = 0; j < BACKLOG; j++)
                require(world.clients[c].jobs[j].tiles == 0);
    }
}
END_TEST

START_TEST(nobody_starves_beside_endless_jobs_and_queues_that_never_run_dry)
{
    /* Every other queue may go first, with a slot full of jobs that get one turn in ORDER_SLOTS. */
    enum { TILES = 4, WINDOW = 2 * QUEUES_EACH * SLOT_DEPTH * TILES * ORDER_SLOTS };
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        begin(seed);
        unsigned hogs = seed % ORDER_SLOTS, active = hogs + 1 + below(QUEUES_EACH - hogs);
        for (unsigned c = 0; c < hogs; c++)
            submit(&world.clients[c], ENDLESS);
        for (int window = 0; window < 4; window++) {
            int64_t progress[QUEUES_EACH];
            for (unsigned c = 0; c < active; c++)
                progress[c] = c < hogs ? world.clients[c].jobs[0].tiles : (int64_t)world.clients[c].ended;
            for (int steps = 0; steps < WINDOW; steps++) {
                for (unsigned c = hogs; c < active; c++)
                    submit(&world.clients[c], 1 + (int)below(TILES));
                step();
            }
            for (unsigned c = 0; c < active; c++)
                require(c < hogs ? world.clients[c].jobs[0].tiles < progress[c]
                                 : world.clients[c].ended > progress[c]);
        }
    }
}
END_TEST

SUITE(daemon_scheduler)
{
    suite_add(each_job_ends_once_and_in_its_queues_order, ONCE);
    suite_add(cancelling_ends_a_queues_jobs_wherever_they_are_and_spares_the_others, ONCE);
    suite_add(nobody_starves_beside_endless_jobs_and_queues_that_never_run_dry, ONCE);
}
