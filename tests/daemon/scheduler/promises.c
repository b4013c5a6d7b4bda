/* What must hold in the fake world, whatever has happened in it. */
#include "tests/daemon/scheduler/world.h"

#include <utlist.h>

/* Each worker has one place, and a partition's are numbered without gaps, or paces would be off. */
void world_check_places(void)
{
    unsigned counts[NO_PARTITION + 1] = {0};
    for (unsigned worker = 0; worker < world.layout.workers; worker++) {
        unsigned partition = world.layout.partition_of[worker];
        require(world.places[worker] == place_of(partition, counts[partition]++));
    }
    bool guarded = false, may_idle = true;
    for (unsigned partition = 0; partition < MAX_PARTITIONS; partition++) {
        const struct terms *terms = &world.layout.terms[partition];
        require(counts[partition] == terms->workers);
        require(terms->serial || !world.orders[partition][ORDERS_SLOTS]);
        guarded |= terms->guard;
        may_idle &= !terms->serial || terms->may_idle;
    }
    require(counts[SHARED_PARTITION] >= 1);
    require(guarded == (world.guard != GUARD_NONE));
    require(may_idle == world.scheduler.may_idle);
}

/* ---- Objects ---- */

static bool is_waiting(const struct fake_client *client)
{
    return !client->jobs->slot;
}

static bool clash(const struct fake_job *a, const struct fake_job *b)
{
    return a->client != b->client &&
           (a->wish.writes & (b->wish.reads | b->wish.writes) || a->wish.reads & b->wish.writes);
}

static bool holds_up(const struct fake_client *client, const struct fake_job *job)
{
    for (const struct fake_job *posted = client->jobs; posted != client->unposted; posted = posted->next)
        if (clash(posted, job))
            return true;
    return false;
}

/* Workers may begin a job as soon as it is in its slot. */
void world_check_post(const struct fake_job *job)
{
    const struct fake_client *other;
    DL_FOREACH (job->wish.reads | job->wish.writes ? world.busy : NULL, other) {
        require(!holds_up(other, job));
        require(!is_waiting(other) || !clash(other->jobs, job) ||
                other->jobs->wish.priority <= job->wish.priority);
    }
}

/* A job waits only for one that is in a slot, for one that waits and is as urgent, or for want of slots. */
static void check_wait(struct fake_job *job)
{
    bool has_reason = world.scheduler.slots.free_count <= ORDER_SLOTS * MAX_PARTITIONS;
    for (const struct fake_client *other = world.busy; other && !has_reason; other = other->next)
        has_reason = is_waiting(other)
                         ? clash(other->jobs, job) && other->jobs->wish.priority >= job->wish.priority
                         : holds_up(other, job);
    require(has_reason);
    job->has_waited = true;
}

/* ---- Orders ---- */

static int priority_of(const struct fake_client *client)
{
    int priority = client->jobs->cancelled ? CANCELLED_PRIORITY : client->jobs->wish.priority;
    const struct fake_client *other;
    DL_FOREACH (world.scheduler.locks.waiting ? world.busy : NULL, other)
        if (is_waiting(other) && other->jobs->wish.priority > priority && holds_up(client, other->jobs))
            priority = other->jobs->wish.priority;
    return priority;
}

static bool is_more_urgent(const struct fake_client *a, const struct fake_client *b)
{
    return priority_of(a) != priority_of(b) ? priority_of(a) > priority_of(b) : a->jobs->due < b->jobs->due;
}

static bool is_held_back(const struct fake_client *client)
{
    return client->jobs->wish.traffic != TRAFFIC_LIGHT && world.guard != GUARD_NONE &&
           !world.layout.terms[client->partition].guard;
}

static bool may_be_paced(const struct fake_client *client)
{
    return !client->jobs->cancelled &&
           (is_held_back(client) || client->jobs->wish.priority == SET_UP_PRIORITY);
}

/*
 * Nobody is more urgent than one ranked before it. But the first may be having a turn that it waited for, and
 * the last may have passed paced queues to give idle workers something to do.
 */
static void check_ranking(struct fake_client *const *ranked, unsigned count, unsigned owner, unsigned room)
{
    unsigned busy = 0;
    const struct fake_client *client;
    DL_FOREACH (world.busy, client) {
        if (client->partition != owner || is_waiting(client))
            continue;
        busy++;
        for (unsigned i = 0; i < count && ranked[i] != client; i++)
            require(!is_more_urgent(client, ranked[i]) ||
                    (i > 0 && i == count - 1 && may_be_paced(client) && may_be_paced(ranked[0])) ||
                    (i == 0 && ranked[0]->passed_over_ns >= PASS_OVER_NS &&
                     priority_of(client) == priority_of(ranked[0])));
    }
    require(count >= (busy < room ? busy : room));
}

static void check_pace(const struct fake_client *client, unsigned pace, unsigned workers)
{
    if (!may_be_paced(client))
        require(pace >= workers);
    else
        require((pace == 0) == (is_held_back(client) && world.guard == GUARD_PAUSING));
}

static void check_partition(unsigned partition)
{
    const struct terms *terms = &world.layout.terms[partition];
    const uint64_t *orders = world.orders[partition];
    struct fake_client *own[ORDER_SLOTS], *borrowed[ORDER_SLOTS];
    unsigned own_count = 0, borrowed_count = 0;
    bool all_have_work = false;
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
        unsigned slot = at_rank(orders[ORDERS_SLOTS], rank);
        if (!slot)
            continue;
        for (unsigned before = 0; before < rank; before++)
            require(at_rank(orders[ORDERS_SLOTS], before) != slot);
        bool is_own = world.slots[slot].serial == terms->serial;
        require(is_own
                    ? !borrowed_count
                    : terms->lend && world.slots[slot].serial == world.layout.terms[SHARED_PARTITION].serial);
        struct fake_client *client = world_listed(partition, rank);
        if (!client)
            continue;
        if (is_own || !world.scheduler.partitions[partition].stays_home)
            check_pace(client, at_rank(orders[ORDERS_PACES], rank), terms->workers);
        else
            require(!at_rank(orders[ORDERS_PACES], rank));
        all_have_work |= is_own && at_rank(orders[ORDERS_PACES], rank) >= terms->workers;
        if (is_own)
            own[own_count++] = client;
        else
            borrowed[borrowed_count++] = client;
    }
    const struct fake_client *client;
    DL_FOREACH (world.busy, client)
        require(all_have_work || client->partition != partition || is_waiting(client) ||
                may_be_paced(client));
    check_ranking(own, own_count, partition, ORDER_SLOTS);
    if (terms->lend && own_count <= ORDER_SLOTS / 2)
        check_ranking(borrowed, borrowed_count, SHARED_PARTITION, 1);
}

void world_check_orders(void)
{
    const struct fake_client *client;
    const struct held_slot *slot = world.scheduler.slots.busy;
    /* Only those that do not wait have a slot. */
    DL_FOREACH (world.busy, client) {
        if (is_waiting(client)) {
            check_wait(client->jobs);
        } else {
            require(slot);
            slot = slot->next;
        }
    }
    require(!slot);
    uint64_t active = 0;
    for (unsigned partition = 0, workers = 0; partition < MAX_PARTITIONS && workers < world.layout.workers;
         partition++) {
        if (!world.layout.terms[partition].serial)
            continue;
        check_partition(partition);
        workers += world.layout.terms[partition].workers;
        active += world.scheduler.partitions[partition].counts.active;
    }
    require(active == world.job_count - world.ended_count && world.scheduler.counts.active == active);
    require(world.scheduler.counts.done == world.ended_count);
}

/* ---- Time ---- */

/* A tick just before the one that was asked for finds nothing to change. */
static void check_next_tick(uint64_t ns)
{
    uint64_t next_tick = world.scheduler.next_tick;
    unsigned decisions = world.decisions;
    if (next_tick <= world.now)
        return;
    scheduler_tick(&world.scheduler, ns_least(next_tick - 1, world.now + ns));
    require(world.decisions == decisions);
    world.scheduler.next_tick = next_tick;
}

void world_check_span(uint64_t ns)
{
    /* Not always, since these ticks could make up for an event that forgets to read the clock. */
    if (!world_below(4))
        check_next_tick(ns);

    world.excess_ns =
        world.guard == GUARD_PAUSING ? world.excess_ns + ns : world.excess_ns - ns_least(ns, world.excess_ns);
    require(world.excess_ns <= MOST_CREDIT_NS + ns);

    struct fake_client *client;
    DL_FOREACH (world.busy, client) {
        if (is_waiting(client))
            continue;
        const struct fake_client *front = world_front(client->partition);
        require(front);
        if (front != client && front->jobs->due != NEVER && priority_of(front) == priority_of(client))
            client->passed_over_ns += ns;
    }
}
