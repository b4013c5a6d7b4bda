/* The sort cases, which also find how much memory lkd takes for the plan. */
#include "bench/daemon.h"
#include "bench/task.h"

static int64_t allocated_bytes(lk_client *client)
{
    const lk_info *status = NULL;
    must(client, lk_query(client, "status", &status));
    return integer_at(status, "device_bytes") + integer_at(status, "shared_bytes");
}

void bench_sort(struct figures *figures, struct mode mode)
{
    const struct problem *problem = mode.workload->problems;
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, mode.gpu, 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    /* problem_load() would make a plan, whose freeing could fall between the two readings. */
    problem_upload(problem, client);
    int64_t before = allocated_bytes(client);
    struct task task = task_plan(problem, client, policy);
    double share = (double)(allocated_bytes(client) - before) / (double)lk_buffer_size(task.answer);
    figures->findings[0] = (struct finding){"scratch_share", "x the keys as scratch", share, .at_most = 1.2};
    figures_add(figures, OURS, "lkd", backend_words(mode.gpu), measure(task_run, &task));
    task_check(&task, policy);
    task_free(&task);
    lk_disconnect(client);
    daemon_stop(&daemon);
    time_others(figures, mode, 0);
}
