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
                          const struct neighbour *neighbour, const struct workload *workload)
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
    unsigned seen = 0;
    for (unsigned i = 0; i < workload->count; i++)
        seen += strike_logged(&lent, log, neighbour->plans[i], first_ns, last_ns);
    figures->findings[0] =
        (struct finding){"lent_share", " of the SMs seen lent", .value = (double)seen / stage->control_sms};
    /* A light neighbour may have no tile to spare. */
    if (!seen && !workload->light)
        figures->flaw = "the log shows no lent worker on the neighbour's tiles";
}

static struct spread play(struct figures *figures, enum role role, struct mode mode, struct scene scene)
{
    struct stage *stage = stage_open(mode.gpu);
    if (!scene.urgent)
        reserve(stage, scene.guard, scene.lend);
    lk_policy policy =
        scene.urgent ? lk_with_priority(stage->policy, 1) : lk_on_partition(stage->policy, CONTROL);
    struct task task = task_plan(workload_get(SPMV_SMALL)->problems, stage->client, policy);
    struct neighbour *neighbour = neighbour_start(stage, scene.load, mode.neighbour);

    struct control_job job = {"lkd", task_run, &task, lk_buffer_data(task.answer)};
    struct spread spread = control_measure(&job, neighbour ? &neighbour->tally : NULL, CONTROL_SECONDS);
    figures_add(figures, role, "lkd", scene.way, spread);
    if (scene.lend && neighbour)
        check_lending(figures, stage, lk_plan_id(task.plan), neighbour, mode.neighbour);

    neighbour_stop(neighbour);
    task_free(&task);
    if (!scene.urgent)
        must(stage->client, lk_partition_delete(stage->client, CONTROL));
    return spread;
}

/* All peers beside one neighbour run before lkd's first turn, so that the stage loads its workload once. */
static void add_peer(struct figures *figures, struct mode mode, enum peer_load load)
{
    static struct figures measured[PEER_LOADS];
    static const struct workload *measured_beside;
    if (mode.peers && measured_beside != mode.neighbour) {
        stage_close();
        for (enum peer_load each = 0; each < PEER_LOADS; each++) {
            measured[each] = (struct figures){0};
            if (mode.peer_loads >> each & 1 && (each == GREEN_BESIDE_UPLOAD || mode.neighbour->count))
                peers_control(&measured[each], each, mode.neighbour);
        }
        measured_beside = mode.neighbour;
    }
    *figures = measured[load];
    figures->rate_unit = load == GREEN_BESIDE_UPLOAD ? "GB/s" : "jobs/s";
}

/* The neighbour's rate beside a partition that has no guard and no jobs. */
static double undisturbed_rate(struct stage *stage, const struct workload *workload)
{
    reserve(stage, false, false);
    struct neighbour *neighbour = neighbour_start(stage, WORKLOAD_JOBS, workload);
    usleep((useconds_t)(scaled_ns(0.2) / 1000));
    uint64_t mark = tally_mark(&neighbour->tally);
    usleep((useconds_t)(scaled_ns(1) / 1000));
    /* A short span may end before a job has. */
    for (uint64_t end = clock_ns() + ns_from_us(PATIENCE_US);
         tally_mark(&neighbour->tally) == mark && clock_ns() < end;)
        usleep(1000);
    double rate = tally_rate(&neighbour->tally, mark);
    neighbour_stop(neighbour);
    must(stage->client, lk_partition_delete(stage->client, CONTROL));
    if (!rate)
        die("the neighbour stood still");
    return rate;
}

void bench_guarded(struct figures *figures, struct mode mode)
{
    add_peer(figures, mode, GREEN_BESIDE_WORK);
    struct spread guarded =
        play(figures, OURS, mode, (struct scene){"guarded", WORKLOAD_JOBS, .guard = true});
    play(figures, ASIDE, mode, (struct scene){"without a guard", .load = WORKLOAD_JOBS});
    struct spread alone = play(figures, ASIDE, mode, (struct scene){"alone", .load = NO_LOAD});
    double rate = undisturbed_rate(stage_open(mode.gpu), mode.neighbour);
    snprintf(figures->remark, sizeof figures->remark, "the neighbour alone does %.1f jobs/s", rate);
    figures->findings[0] =
        (struct finding){"times_alone", "x its time alone", guarded.p99_us / alone.p99_us, .at_most = 1.6};
    figures->findings[1] = (struct finding){"neighbour_share", " of the neighbour's rate kept",
                                            guarded.neighbour_rate / rate, .at_least = 0.85};
}

void bench_lent(struct figures *figures, struct mode mode)
{
    add_peer(figures, mode, GREEN_BESIDE_WORK);
    play(figures, OURS, mode,
         (struct scene){"guarded and lending", WORKLOAD_JOBS, .guard = true, .lend = true});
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
    add_peer(figures, mode, URGENT_BESIDE_WORK);
    play(figures, OURS, mode, (struct scene){"at a higher priority", WORKLOAD_JOBS, .urgent = true});
}
