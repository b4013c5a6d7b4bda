/* The case that loads a module beside a loop of control jobs. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/param.h>

#include "bench/control.h"
#include "bench/daemon.h"
#include "bench/module.h"
#include "bench/task.h"

enum { LOADS = 5 };

struct loader {
    lk_client *client;
    double pause_us, build_us; /* of the last load */
    _Atomic uint64_t until_ns; /* NEVER while it loads */
};

static void *load(void *context)
{
    struct loader *loader = context;
    const lk_info *about = module_load(loader->client, LIMITER);
    loader->pause_us = lk_info_real(lk_info_get(about, "pause_us"));
    loader->build_us = lk_info_real(lk_info_get(about, "build_us"));
    loader->until_ns = clock_ns();
    return NULL;
}

/* Jobs follow one another without a gap, so that one of them meets the whole pause. */
static uint64_t longest_job_ns(struct task *task, const _Atomic uint64_t *until_ns)
{
    uint64_t longest = 0, after = clock_ns();
    do {
        uint64_t before = after;
        task_run(task);
        after = clock_ns();
        longest = MAX(longest, after - before);
    } while (after < *until_ns);
    return longest;
}

static uint64_t longest_beside_a_load_ns(struct task *task, struct loader *loader)
{
    pthread_t thread;
    loader->until_ns = NEVER;
    if (pthread_create(&thread, NULL, load, loader) != 0)
        die("cannot start a thread");
    uint64_t longest = longest_job_ns(task, &loader->until_ns);
    pthread_join(thread, NULL);
    return longest;
}

void bench_pause(struct figures *figures, struct mode mode)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, mode.gpu, mode.gpu ? CONTROL_SMS : 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    struct loader loader = {.client = daemon_connect(&daemon, "socket")};
    workload_load(mode.workload, client, policy);
    struct task task = task_plan(mode.workload->problems, client, policy);
    struct spread usual = measure_turns(task_run, &task, 1, 0.2);

    uint64_t beside[LOADS], alone[LOADS], pauses[LOADS], builds[LOADS];
    for (unsigned i = 0; i < LOADS; i++) {
        uint64_t began = clock_ns();
        beside[i] = longest_beside_a_load_ns(&task, &loader);
        pauses[i] = ns_from_us(loader.pause_us);
        builds[i] = ns_from_us(loader.build_us);
        _Atomic uint64_t as_long_again = clock_ns() + (loader.until_ns - began);
        alone[i] = longest_job_ns(&task, &as_long_again);
    }
    task_check(&task, policy);
    lk_disconnect(loader.client);
    lk_disconnect(client);
    daemon_stop(&daemon);

    figures_add(figures, OURS, "lkd", "the longest job during a load", spread_of(beside, LOADS));
    figures_add(figures, ASIDE, "lkd", "the longest job in as long without one", spread_of(alone, LOADS));
    figures_add(figures, ASIDE, "lkd", "the usual job", usual);
    figures->findings[0] =
        (struct finding){"pause_us", " us of pause", .value = spread_of(pauses, LOADS).p50_us};
    figures->findings[1] =
        (struct finding){"build_us", " us to build", .value = spread_of(builds, LOADS).p50_us};
    snprintf(figures->remark, sizeof figures->remark, "the medians of %d loads", LOADS);
}
