/* The cases that time the control job beside a neighbour. */
#include <stdio.h>
#include <unistd.h>

#include "bench/control.h"
#include "bench/neighbour.h"
#include "bench/peers.h"

struct scene {
    const char *way;
    enum load load;
    bool guard, lend;
    bool urgent; /* on `shared` at a higher priority, with no partition */
};

static void reserve(const struct stage *stage, bool guard, bool lend)
{
    lk_partition partition = {.sms = stage->control_sms, .guard = guard, .lend = lend};
    must(stage->client, lk_partition_create(stage->client, CONTROL, &partition));
}

/* Only tiles between two control jobs count: after the last one, lending is no feat. */
static void check_lending(struct figures *figures, const struct stage *stage, uint64_t control,
                          uint64_t neighbour)
{
    struct worker_set lent = stage_workers(stage, CONTROL);
    const lk_info *log = stage_query(stage, "log");
    int64_t first_ns = INT64_MAX, last_ns = 0;
    for (size_t i = 0; i < lk_info_count(log); i++) {
        if ((uint64_t)integer_at(lk_info_at(log, i), "plan") != control)
            continue;
        int64_t began_ns = integer_at(lk_info_at(log, i), "began_ns");
        first_ns = began_ns < first_ns ? began_ns : first_ns;
        last_ns = began_ns > last_ns ? began_ns : last_ns;
    }
    unsigned seen = strike_logged(&lent, log, neighbour, first_ns, last_ns);
    figures->findings[0] =
        (struct finding){"lent_share", " of the SMs seen lent", .value = (double)seen / stage->control_sms};
    if (!seen)
        figures->flaw = "the log shows no lent worker on the neighbour's tiles";
}

static struct spread play(struct figures *figures, enum role role, struct mode mode, struct scene scene)
{
    struct stage *stage = stage_open(mode.gpu);
    if (!scene.urgent)
        reserve(stage, scene.guard, scene.lend);
    lk_policy policy =
        scene.urgent ? lk_with_priority(stage->policy, 1) : lk_on_partition(stage->policy, CONTROL);
    struct runner runner = {.client = stage->client};
    must(stage->client, lk_plan_spmv(stage->client, policy, &stage->small, &runner.plan));
    struct neighbour *neighbour = neighbour_start(stage, scene.load);

    struct control_job job = {"lkd", stage_run, &runner, lk_buffer_data(stage->small.y)};
    struct spread spread = control_measure(&job, neighbour ? &neighbour->tally : NULL, CONTROL_SECONDS);
    figures_add(figures, role, "lkd", scene.way, spread);
    if (scene.lend && neighbour)
        check_lending(figures, stage, lk_plan_id(runner.plan), neighbour->plan);

    neighbour_stop(neighbour);
    lk_plan_free(runner.plan);
    if (!scene.urgent)
        must(stage->client, lk_partition_delete(stage->client, CONTROL));
    return spread;
}

/* Comes before lkd's turn, so that the next case may find the stage still open. */
static void add_peer(struct figures *figures, struct mode mode, enum peer_load load)
{
    static struct figures measured[PEER_LOADS];
    static bool tried[PEER_LOADS];
    if (mode.peers && !tried[load]) {
        stage_close();
        peers_control(&measured[load], load);
        tried[load] = true;
    }
    *figures = measured[load];
    figures->rate_unit = load == GREEN_BESIDE_UPLOAD ? "GB/s" : "jobs/s";
}

/* The neighbour's rate beside a partition that has no guard and no jobs. */
static double undisturbed_rate(struct stage *stage)
{
    reserve(stage, false, false);
    struct neighbour *neighbour = neighbour_start(stage, STENCIL_JOBS);
    usleep(200000);
    uint64_t mark = tally_mark(&neighbour->tally);
    sleep(1);
    double rate = tally_rate(&neighbour->tally, mark);
    neighbour_stop(neighbour);
    must(stage->client, lk_partition_delete(stage->client, CONTROL));
    if (!rate)
        die("the neighbour stood still");
    return rate;
}

void bench_guarded(struct figures *figures, struct mode mode)
{
    add_peer(figures, mode, GREEN_BESIDE_STENCIL);
    struct spread guarded = play(figures, OURS, mode, (struct scene){"guarded", STENCIL_JOBS, .guard = true});
    play(figures, ASIDE, mode, (struct scene){"without a guard", .load = STENCIL_JOBS});
    struct spread alone = play(figures, ASIDE, mode, (struct scene){"alone", .load = NO_LOAD});
    double rate = undisturbed_rate(stage_open(mode.gpu));
    snprintf(figures->remark, sizeof figures->remark, "the neighbour alone does %.1f jobs/s", rate);
    figures->findings[0] =
        (struct finding){"times_alone", "x its time alone", guarded.p99_us / alone.p99_us, .at_most = 1.6};
    figures->findings[1] = (struct finding){"neighbour_share", " of the neighbour's rate kept",
                                            guarded.neighbour_rate / rate, .at_least = 0.85};
}

void bench_lent(struct figures *figures, struct mode mode)
{
    add_peer(figures, mode, GREEN_BESIDE_STENCIL);
    play(figures, OURS, mode,
         (struct scene){"guarded and lending", STENCIL_JOBS, .guard = true, .lend = true});
}

void bench_upload(struct figures *figures, struct mode mode)
{
    add_peer(figures, mode, GREEN_BESIDE_UPLOAD);
    play(figures, OURS, mode, (struct scene){"guarded, beside copy jobs", COPY_JOBS, .guard = true});
    play(figures, ASIDE, mode,
         (struct scene){"guarded, beside lk_buffer_write", BUFFER_WRITES, .guard = true});
    play(figures, ASIDE, mode, (struct scene){"without a guard, beside copy jobs", .load = COPY_JOBS});
}

void bench_urgent(struct figures *figures, struct mode mode)
{
    add_peer(figures, mode, URGENT_BESIDE_STENCIL);
    play(figures, OURS, mode, (struct scene){"at a higher priority", STENCIL_JOBS, .urgent = true});
}
