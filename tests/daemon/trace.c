#include "tests/daemon/trace.h"

#include "tests/daemon/scene.h"

struct trace trace_of(lk_client *client, const lk_plan *plan)
{
    struct trace trace = {0};
    const lk_info *log = answer_to(client, "log");
    for (size_t i = 0; i < lk_info_count(log); i++) {
        const lk_info *entry = lk_info_at(log, i);
        if ((uint64_t)integer_at(entry, "plan") != lk_plan_id(plan))
            continue;
        int64_t worker = integer_at(entry, "worker"), began = integer_at(entry, "began_ns");
        int64_t *last = &trace.ended_ns[worker < TRACED_WORKERS ? worker : TRACED_WORKERS - 1];
        if (integer_at(entry, "ended_ns") > *last)
            *last = integer_at(entry, "ended_ns");
        if (!trace.began_ns || began < trace.began_ns)
            trace.began_ns = began;
    }
    return trace;
}

uint32_t workers_since(lk_client *client, const lk_plan *plan, const struct trace *before)
{
    struct trace now = trace_of(client, plan);
    uint32_t workers = 0;
    for (unsigned worker = 0; worker < TRACED_WORKERS; worker++)
        if (now.ended_ns[worker] > (before ? before->ended_ns[worker] : 0))
            workers |= WORKER(worker);
    return workers;
}

void assert_runs_on(lk_client *client, const lk_plan *plan, uint32_t workers)
{
    /* Several times, to give a worker that should keep away the chance not to. */
    for (int round = 0; round < 3; round++) {
        struct trace before = trace_of(client, plan);
        uint32_t seen = 0;
        await_that(((seen |= workers_since(client, plan, &before)) & workers) == workers);
        ck_assert_msg(seen == workers, "the job runs on the workers %#x, not %#x", seen, workers);
    }
}
