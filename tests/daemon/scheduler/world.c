/* The fake world's clients, and its dispatcher. */
#include "tests/daemon/scheduler/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    MOST_CLIENTS = 4 * MAX_SLOTS,
    MOST_JOBS = 1 << 16,
    CROWD = 100, /* with more busy clients than this, orders are checked only after one event in so many */
};

struct world world;
static struct fake_client clients[MOST_CLIENTS];
static struct fake_job jobs[MOST_JOBS];

void world_broken(const char *file, int line, const char *condition)
{
    ck_abort_msg("%s:%d: seed %u, at %.0f us: %s", file, line, world.seed, (double)world.now / US, condition);
    abort();
}

unsigned world_below(unsigned bound)
{
    require(bound > 0);
    return (unsigned)rand_r(&world.random) % bound;
}

static void after_event(void)
{
    if (world.busy_count <= CROWD || !world_below(CROWD))
        world_check_orders();
}

void world_begin(unsigned seed, unsigned workers, unsigned most_workers)
{
    memset(&world, 0, sizeof world);
    world.seed = world.random = seed;
    world.now = 1000 * MS;
    world.step_ns = 10 * US;
    for (unsigned worker = 0; worker < MAX_WORKERS; worker++)
        world.places[worker] = world.workers[worker].place = place_of(NO_PARTITION, 0);
    partitions_init(&world.partitions, workers, most_workers);
    struct guard_tuning tuning = {.bus_workers = WORLD_BUS_WORKERS,
                                  .lead_ns = WORLD_LEAD_NS,
                                  .home_ns = WORLD_HOME_NS,
                                  .way_ns = WORLD_WAY_NS};
    scheduler_init(&world.scheduler, tuning, world_sink());
    world_arrange();
}

/* ---- Partitions ---- */

void world_arrange(void)
{
    world.layout = world.partitions.layout;
    struct fake_client *client;
    DL_FOREACH (world.busy, client) {
        if (world.layout.terms[client->partition].serial != client->serial) {
            client->partition = SHARED_PARTITION;
            if (client->jobs->slot)
                world.slots[client->jobs->slot].serial = world.layout.terms[SHARED_PARTITION].serial;
        }
    }
    uint64_t roll = world.roll;
    scheduler_arrange(&world.scheduler, &world.layout, world.now);
    require(world.roll > roll);
    world_check_places();
    after_event();
}

unsigned world_reserve(unsigned workers, struct terms terms)
{
    char name[LK_MAX_NAME];
    int length = snprintf(name, sizeof name, "p%u", (unsigned)world.partitions.last_serial);
    unsigned partition = 0;
    struct cause cause;
    require(partitions_reserve(&world.partitions, name, (size_t)length, terms,
                               &(struct size){.workers = workers}, &partition, &cause) == LK_OK);
    world_arrange();
    return partition;
}

void world_release(unsigned partition)
{
    partitions_release(&world.partitions, partition);
    world_arrange();
}

/* ---- Jobs ---- */

struct fake_client *world_client(unsigned partition)
{
    uint64_t serial = world.layout.terms[partition].serial;
    require(serial && world.client_count < MOST_CLIENTS);
    struct fake_client *client = &clients[world.client_count++];
    *client = (struct fake_client){
        .queue = {.partition = partition, .serial = serial}, .partition = partition, .serial = serial};
    return client;
}

static void add_job(struct fake_job *job)
{
    struct fake_client *client = job->client;
    if (!client->jobs) {
        DL_APPEND(world.busy, client);
        world.busy_count++;
        client->served = world.now;
        client->passed_over_ns = 0;
    }
    DL_APPEND(client->jobs, job);
    client->unposted = client->unposted ? client->unposted : job;
}

static void remove_job(struct fake_job *job)
{
    struct fake_client *client = job->client;
    if (client->unposted == job)
        client->unposted = job->next;
    DL_DELETE(client->jobs, job);
    if (!client->jobs) {
        DL_DELETE(world.busy, client);
        world.busy_count--;
    }
}

static struct holds holds_of(struct fake_job *job)
{
    const struct fake_job *last = job->client->last;
    struct wish wish = job->wish;
    if (last && last->wish.reads == wish.reads && last->wish.writes == wish.writes)
        return last->ticket.holds;
    unsigned count = 0;
    for (unsigned i = 0; i < WORLD_OBJECTS; i++)
        if ((wish.reads | wish.writes) >> i & 1)
            job->holds[count++] = (struct hold){&world.locks[i], .writes = wish.writes >> i & 1};
    return (struct holds){job->holds, count};
}

lk_status world_offer(struct fake_client *client, struct wish wish)
{
    require(world.job_count < MOST_JOBS);
    struct fake_job *job = &jobs[world.job_count];
    uint64_t due = wish.deadline_ns ? world.now + wish.deadline_ns : NEVER;
    *job = (struct fake_job){
        .ticket = {.priority = wish.priority,
                   .traffic = wish.traffic,
                   .due = due,
                   .forecast = {wish.forecast_ns, wish.forecast_ns ? wish.forecast_ns : NEVER},
                   .refusable = wish.refusable},
        .wish = wish,
        .client = client,
        .due = due,
        .tiles_left = wish.tiles ? wish.tiles : 1};
    job->ticket.holds = holds_of(job);
    unsigned decisions = world.decisions;
    add_job(job);
    lk_status status = scheduler_submit(&world.scheduler, &client->queue, &job->ticket, world.now);
    require((status == LK_ERR_NOT_FOUND) == (world.layout.terms[client->partition].serial != client->serial));
    if (status == LK_OK) {
        world.job_count++;
        client->last = job;
    } else {
        require(world.decisions == decisions);
        require(status != LK_REFUSED || wish.refusable);
        remove_job(job);
    }
    after_event();
    return status;
}

struct fake_job *world_submit(struct fake_client *client, struct wish wish)
{
    require(world_offer(client, wish) == LK_OK);
    return client->jobs->prev;
}

static void end_job(struct fake_job *job)
{
    require(!job->ended && (job->cancelled || !job->tiles_left));
    job->ended = world.now;
    world.ended_count++;
    remove_job(job);
}

void world_cancel(struct fake_job *job)
{
    job->cancelled = true;
    /* First, since its going may let others into their slots. */
    if (!job->slot)
        end_job(job);
    bool gone = scheduler_cancel(&world.scheduler, &job->ticket, world.now);
    require(gone == !job->slot);
    require(gone || cancelled_has(world.slots[job->slot].cancelled, job->ticket.number));
    after_event();
}

/* ---- Time ---- */

static void take_reports(struct fake_client *client)
{
    struct fake_slot *slot = &world.slots[client->jobs->slot];
    while (slot->reported < slot->run && !(world.sluggish && world_below(2))) {
        struct fake_job *job = slot->jobs[++slot->reported % SLOT_DEPTH];
        require(job == client->jobs && &job->ticket == client->queue.tickets);
        end_job(job);
        scheduler_finish(&world.scheduler, &client->queue, world.now);
        after_event();
    }
    if (!client->jobs && client->again.tiles)
        world_submit(client, client->again);
}

void world_step(void)
{
    world_check_span(world.step_ns);
    world.now += world.step_ns;
    world_work();
    struct fake_client *client, *later;
    DL_FOREACH_SAFE (world.busy, client, later)
        take_reports(client);
    if (world.now >= world.scheduler.next_tick) {
        scheduler_tick(&world.scheduler, world.now);
        require(world.scheduler.next_tick > world.now);
        after_event();
    }
    if (world.roll_answered != world.roll && world_has_answered()) {
        world.roll_answered = world.roll;
        scheduler_answered(&world.scheduler, world.now);
        after_event();
    }
}

uint64_t world_workers_on(const struct fake_client *client)
{
    uint64_t before = client->tiles_run;
    world_step();
    return client->tiles_run - before;
}

void world_run(uint64_t ns)
{
    for (uint64_t end = world.now + ns; world.now < end;)
        world_step();
}

void world_await(const struct fake_job *job, uint64_t most_ns)
{
    for (uint64_t end = world.now + most_ns; !job->ended; world_step())
        require(world.now < end);
}

void world_clear(void)
{
    for (unsigned i = world.job_count; i--;) {
        jobs[i].client->again.tiles = 0;
        if (!jobs[i].ended)
            world_cancel(&jobs[i]);
    }
    for (uint64_t end = world.now + 1000 * MS; world.busy || world.roll_answered != world.roll; world_step())
        require(world.now < end);
    require(world.ended_count == world.job_count);
}
