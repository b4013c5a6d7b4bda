/* The cases that grow a partition and shrink it again, over and over. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/neighbour.h"
#include "bench/peers.h"

enum {
    WARM_ROUNDS = 20,
    ROUNDS = 2000,
    MOST_SECONDS = 3, /* for all rounds, where cores are short */
    /* The pause before a round is random, so that requests meet the neighbour's tiles at any point. */
    LEAST_PAUSE_NS = 200000,
    PAUSE_RANGE_NS = 400000,
};

struct swing {
    const struct stage *stage;
    unsigned from, to;
};

static void resize(const struct stage *stage, unsigned sms)
{
    must(stage->client, lk_partition_resize(stage->client, CONTROL, sms, NULL));
}

/* `grow` gives a sample, or NEVER for a round that does not count. */
static struct spread measure_swings(const struct swing *swing, uint64_t (*grow)(const struct swing *swing))
{
    uint64_t samples[ROUNDS], end = clock_ns() + scaled_ns(MOST_SECONDS);
    unsigned short seed[3] = {4, 5, 6};
    size_t count = 0;
    for (unsigned round = 0; count < ROUNDS && (round < 2 * WARM_ROUNDS || clock_ns() < end); round++) {
        spin_until(clock_ns() + LEAST_PAUSE_NS + (uint64_t)nrand48(seed) % PAUSE_RANGE_NS);
        uint64_t ns = grow(swing);
        resize(swing->stage, swing->from);
        if (round >= WARM_ROUNDS && ns != NEVER)
            samples[count++] = ns;
    }
    if (!count)
        die("lkd never gave a settle_us while the neighbour had work");
    return spread_of(samples, count);
}

static bool neighbour_has_work(const struct stage *stage)
{
    return integer_at(stage_partition(stage, "shared"), "jobs_active") > 0;
}

static uint64_t time_recall(const struct swing *swing)
{
    bool had_work = neighbour_has_work(swing->stage);
    resize(swing->stage, swing->to);
    double us = lk_info_real(lk_info_get(stage_partition(swing->stage, CONTROL), "settle_us"));
    return us > 0 && had_work && neighbour_has_work(swing->stage) ? ns_from_us(us) : NEVER;
}

void bench_recall(struct figures *figures, struct mode mode)
{
    struct stage *stage = stage_open(mode.gpu);
    /* All but the one that `shared` keeps. A host with few cores gets further threads. */
    unsigned most = (unsigned)integer_at(stage_partition(stage, "shared"), "sms") - 1;
    struct swing swing = {stage, 1, most > 2 ? most : 2};
    must(stage->client, lk_partition_create(stage->client, CONTROL, &(lk_partition){.sms = swing.from}));
    struct neighbour *neighbour = neighbour_start(stage, WORKLOAD_JOBS, mode.neighbour);
    char way[32];
    snprintf(way, sizeof way, "from 1 SM to %u", swing.to);
    figures_add(figures, OURS, "lkd", way, measure_swings(&swing, time_recall));
    figures->goal_us = mode.neighbour->recall_goal_us;
    neighbour_stop(neighbour);
    must(stage->client, lk_partition_delete(stage->client, CONTROL));
}

static uint64_t time_request(const struct swing *swing)
{
    uint64_t began = clock_ns();
    resize(swing->stage, swing->to);
    return clock_ns() - began;
}

/* One job is enough on a GPU. Threads that wait for a core may miss it, and the next few. */
static bool all_workers_work(const struct swing *swing, const struct problem *problem)
{
    const struct stage *stage = swing->stage;
    struct task task = task_plan(problem, stage->client, lk_on_partition(stage->policy, CONTROL));
    resize(stage, swing->to);
    struct worker_set unseen = stage_workers(stage, CONTROL);
    uint64_t end = clock_ns() + ns_from_us(PATIENCE_US);
    unsigned seen = 0;
    do {
        task_run(&task);
        seen += strike_logged(&unseen, stage_query(stage, "log"), lk_plan_id(task.plan), 0, INT64_MAX);
    } while (seen < swing->to && !stage->gpu && clock_ns() < end);
    task_free(&task);
    resize(stage, swing->from);
    return seen == swing->to;
}

void bench_resize(struct figures *figures, struct mode mode)
{
    struct stage *stage = stage_open(mode.gpu);
    struct swing swing = {stage, stage->control_sms, 2 * stage->control_sms};
    must(stage->client, lk_partition_create(stage->client, CONTROL, &(lk_partition){.sms = swing.from}));
    struct neighbour *neighbour = neighbour_start(stage, WORKLOAD_JOBS, mode.workload);
    figures_add(figures, OURS, "lkd", "beside the neighbour", measure_swings(&swing, time_request));
    /* First, since the check's job writes the same y. */
    neighbour_stop(neighbour);
    if (!all_workers_work(&swing, mode.workload->problems))
        figures->flaw = "the log shows that a job did not reach all workers of the grown partition";
    figures_add(figures, ASIDE, "lkd", "alone", measure_swings(&swing, time_request));
    must(stage->client, lk_partition_delete(stage->client, CONTROL));
    if (mode.peers) {
        stage_close();
        peers_green_context(figures, swing.to);
    }
}
