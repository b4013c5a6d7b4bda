/* The cases without real work: one empty job, a stream of them, and none at all. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "bench/control.h"
#include "bench/daemon.h"
#include "bench/peers.h"

enum { STREAM_JOBS = 10000, JOBS_AHEAD = 256, IDLE_SECONDS = 3 };

static struct spread time_noop(const struct daemon *daemon, const char *transport, lk_policy policy)
{
    struct runner runner = {.client = daemon_connect(daemon, transport)};
    must(runner.client, lk_plan_noop(runner.client, policy, &runner.plan));
    struct spread spread = measure(runner_run, &runner);
    lk_disconnect(runner.client);
    return spread;
}

static void roundtrips(struct figures *figures, bool gpu, enum role role)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, gpu, gpu ? CONTROL_SMS : 0);
    figures_add(figures, role, "lkd", gpu ? "on 8 SMs" : "on the CPU", time_noop(&daemon, "ring", policy));
    if (gpu)
        figures_add(figures, ASIDE, "lkd", "on all other SMs",
                    time_noop(&daemon, "ring", lk_on_partition(policy, "shared")));
    if (role == OURS)
        figures_add(figures, ASIDE, "lkd", "through the socket", time_noop(&daemon, "socket", policy));
    daemon_stop(&daemon);
}

void bench_roundtrip(struct figures *figures, struct mode mode)
{
    roundtrips(figures, mode.gpu, OURS);
    if (mode.cpu_aside)
        roundtrips(figures, false, CPU_ASIDE);
    if (mode.peers)
        peers_launch(figures);
}

static void run_stream(void *context)
{
    const struct runner *stream = context;
    for (unsigned i = 0; i < STREAM_JOBS + JOBS_AHEAD; i++) {
        if (i >= JOBS_AHEAD)
            must(stream->client, lk_wait(stream->client, LK_ANY_JOB, LK_FOREVER, NULL));
        if (i < STREAM_JOBS)
            must(stream->client, lk_submit(stream->plan, NULL));
    }
}

static void throughput(struct figures *figures, bool gpu, enum role role)
{
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, gpu, gpu ? CONTROL_SMS : 0);
    struct runner stream = {.client = daemon_connect(&daemon, "ring")};
    must(stream.client, lk_plan_noop(stream.client, policy, &stream.plan));
    struct spread each = spread_over(measure(run_stream, &stream), STREAM_JOBS);
    figures_add(figures, role, "lkd", gpu ? "on 8 SMs" : "on the CPU", each);
    if (role == OURS)
        snprintf(figures->remark, sizeof figures->remark, "%.0f jobs a second", 1e6 / each.p50_us);
    lk_disconnect(stream.client);
    daemon_stop(&daemon);
}

void bench_throughput(struct figures *figures, struct mode mode)
{
    throughput(figures, mode.gpu, OURS);
    if (mode.cpu_aside)
        throughput(figures, false, CPU_ASIDE);
}

static double processor_us(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        die("cannot read lkd's processor time");
    return (double)used.tv_sec * 1e6 + (double)used.tv_nsec / 1e3;
}

static double resident_mib(pid_t pid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/statm", (int)pid);
    FILE *file = fopen(path, "re");
    double pages = 0;
    if (!file || fscanf(file, "%*s %lf", &pages) != 1)
        die("cannot read %s", path);
    fclose(file);
    return pages * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

/* The time is processor time in each second, with a client connected that has had a job. */
void bench_idle(struct figures *figures, struct mode mode)
{
    (void)mode;
    struct daemon daemon;
    lk_policy policy = daemon_start(&daemon, false, 0);
    lk_client *client = daemon_connect(&daemon, "ring");
    lk_plan *plan = NULL;
    must(client, lk_plan_noop(client, policy, &plan));
    must(client, lk_run(plan, NULL));
    double before = processor_us(daemon.pid);
    sleep(IDLE_SECONDS);
    double us = (processor_us(daemon.pid) - before) / IDLE_SECONDS;
    figures_add(figures, OURS, "lkd", "on the CPU", (struct spread){.p50_us = us, .p99_us = us});
    snprintf(figures->remark, sizeof figures->remark, "%.3f%% of a core, %.1f MiB", us / 1e4,
             resident_mib(daemon.pid));
    lk_disconnect(client);
    daemon_stop(&daemon);
}
