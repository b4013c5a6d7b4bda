/* The fake world's board, which takes the scheduler's decisions, and the workers that follow them. */
#include "tests/daemon/scheduler/world.h"

#include "daemon/container.h"

enum { SLUGGISH_ONE_IN = 16, SLUGGISH_STEPS = 24 };

static bool lists(const uint64_t *orders, unsigned slot)
{
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
        if (at_rank(orders[ORDERS_SLOTS], rank) == slot)
            return true;
    return false;
}

struct fake_client *world_listed(unsigned partition, unsigned rank)
{
    const struct fake_slot *slot = &world.slots[at_rank(world.orders[partition][ORDERS_SLOTS], rank)];
    return slot->reported < slot->posted ? slot->jobs[slot->posted % SLOT_DEPTH]->client : NULL;
}

struct fake_client *world_front(unsigned partition)
{
    struct fake_client *client = NULL;
    for (unsigned rank = 0; rank < ORDER_SLOTS && !client; rank++)
        client = world_listed(partition, rank);
    return client;
}

/* ---- The board ---- */

static void hand_over(unsigned index, uint64_t serial)
{
    struct fake_slot *slot = &world.slots[index];
    require(world.roll_answered >= slot->free_after);
    for (unsigned worker = 0; worker < world.layout.workers; worker++)
        require(!lists(world.workers[worker].orders, index));
    world.slots_handed_over += slot->serial != 0;
    slot->serial = serial;
}

static void on_post(void *context, struct ticket *ticket, unsigned index, bool idle)
{
    (void)context;
    require(index > 0 && index < MAX_SLOTS);
    struct fake_job *job = container_of(ticket, struct fake_job, ticket);
    struct fake_client *client = job->client;
    struct fake_slot *slot = &world.slots[index];
    require(job == client->unposted);
    world_check_post(job);
    world.posted_after_waiting += job->has_waited;
    require(ticket->number == slot->posted + 1 && ticket->number - slot->reported <= SLOT_DEPTH);
    require(idle == (slot->reported == slot->posted) && idle == (job == client->jobs));
    if (!idle) {
        /* It may start under the orders that were given for the one before. */
        require(slot->jobs[slot->posted % SLOT_DEPTH] == job->prev);
        require(job->wish.priority == job->prev->wish.priority &&
                job->wish.traffic == job->prev->wish.traffic);
    }
    if (slot->serial != world.layout.terms[client->partition].serial)
        hand_over(index, world.layout.terms[client->partition].serial);
    job->slot = index;
    client->unposted = job->next;
    slot->jobs[++slot->posted % SLOT_DEPTH] = job;
    world.decisions++;
}

static void on_cancel(void *context, unsigned index, uint64_t first, uint8_t jobs)
{
    (void)context;
    struct fake_slot *slot = &world.slots[index];
    slot->cancelled = cancelled_of(first, jobs);
    for (uint64_t job = slot->reported + 1; job <= slot->reported + SLOT_DEPTH; job++)
        require(cancelled_has(slot->cancelled, job) ==
                (job <= slot->posted && slot->jobs[job % SLOT_DEPTH]->cancelled));
    world.decisions++;
}

static void on_orders(void *context, unsigned partition, const uint64_t orders[ORDERS_WORDS])
{
    (void)context;
    require(partition < MAX_PARTITIONS);
    uint64_t *old = world.orders[partition];
    require(memcmp(old, orders, sizeof world.orders[0]) != 0);
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
        require(at_rank(orders[ORDERS_SLOTS], rank) < MAX_SLOTS);
        unsigned slot = at_rank(old[ORDERS_SLOTS], rank);
        if (!lists(orders, slot))
            world.slots[slot].free_after = world.roll + 1;
    }
    memcpy(old, orders, sizeof world.orders[0]);
    world.orders_given[partition]++;
    world.decisions++;
}

static void on_places(void *context, unsigned first_worker, unsigned workers, uint32_t first_place)
{
    (void)context;
    require(workers > 0 && first_worker + workers <= world.layout.workers);
    for (unsigned i = 0; i < workers; i++)
        world.places[first_worker + i] = first_place + place_of(0, i);
    world.decisions++;
}

static void on_roll(void *context, uint64_t roll)
{
    (void)context;
    require(roll == world.roll + 1);
    world.roll = roll;
    world.decisions++;
}

static void on_guard(void *context, enum guard_state state)
{
    (void)context;
    world.guard = state;
    world.decisions++;
}

struct scheduler_sink world_sink(void)
{
    return (struct scheduler_sink){NULL, on_post, on_cancel, on_orders, on_places, on_roll, on_guard};
}

/* ---- The workers ---- */

static void look(struct fake_worker *worker, uint32_t place)
{
    unsigned partition = place_partition(place);
    worker->place = place;
    worker->roll = world.roll;
    memcpy(worker->orders, world.orders[partition], sizeof worker->orders);
    worker->terms = partition == NO_PARTITION ? (struct terms){0} : world.layout.terms[partition];
    if (world.sluggish && !world_below(SLUGGISH_ONE_IN))
        worker->next_look = world.now + world_below(SLUGGISH_STEPS) * world.step_ns;
}

/* A worker serves its own partition, or `shared` if its own lends or has been deleted since it looked. */
static bool may_serve(const struct fake_worker *worker, unsigned partition)
{
    return worker->terms.serial == world.layout.terms[partition].serial ||
           (partition == SHARED_PARTITION &&
            (worker->terms.lend ||
             worker->terms.serial != world.layout.terms[place_partition(worker->place)].serial));
}

static void run_tile(const struct fake_worker *worker, struct fake_slot *slot)
{
    struct fake_job *job = slot->jobs[(slot->run + 1) % SLOT_DEPTH];
    struct fake_client *client = job->client;
    require(may_serve(worker, client->partition));
    if (cancelled_has(slot->cancelled, slot->run + 1)) {
        slot->run++;
        return;
    }
    slot->run += --job->tiles_left == 0;
    client->tiles_run++;
    if (world.now - client->served > client->longest_wait_ns)
        client->longest_wait_ns = world.now - client->served;
    client->served = world.now;
}

void world_work(void)
{
    for (unsigned index = 0; index < world.layout.workers; index++) {
        struct fake_worker *worker = &world.workers[index];
        if (world.now >= worker->next_look)
            look(worker, world.places[index]);
        for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
            struct fake_slot *slot = &world.slots[at_rank(worker->orders[ORDERS_SLOTS], rank)];
            if (slot->run < slot->posted &&
                place_keeps_pace(worker->place, worker->orders[ORDERS_PACES], rank)) {
                run_tile(worker, slot);
                break;
            }
        }
    }
}

bool world_has_answered(void)
{
    for (unsigned index = 0; index < world.layout.workers; index++)
        if (world.workers[index].roll != world.roll)
            return false;
    return true;
}
