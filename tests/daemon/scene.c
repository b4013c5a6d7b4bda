#include "tests/daemon/scene.h"

#include <sys/ioctl.h>

#include "protocol/clock.h"
#include "tests/daemon/trace.h"

const char *const transports[TRANSPORTS] = {"ring", "socket"};

double seconds_now(void)
{
    return (double)clock_ns() / 1e9;
}

void with_clients(const char *options, int transport_count, void (*check)(lk_client *client))
{
    pid_t daemon = daemon_start(options);
    for (int t = 0; t < transport_count && t < TRANSPORTS; t++) {
        lk_client *client = client_connect(transports[t]);
        check(client);
        lk_disconnect(client);
    }
    daemon_stop(daemon);
}

lk_policy policy_on(const char *partition)
{
    return lk_on_partition(lk_policy_default(), partition);
}

lk_policy policy_at(const char *partition, int priority)
{
    return lk_with_priority(policy_on(partition), priority);
}

lk_plan *noop_plan(lk_client *client, lk_policy policy)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_noop(client, policy, &plan));
    return plan;
}

lk_plan *endless_plan(lk_client *client, lk_policy policy)
{
    lk_step steps[16];
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        steps[i] = (lk_step){.kind = "noop", .repeat = UINT32_MAX};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, steps, sizeof steps / sizeof *steps, &plan));
    return plan;
}

lk_plan *wide_endless_plan(lk_client *client, lk_policy policy)
{
    lk_buffer *y = buffer_new(client, LK_DEVICE, LK_U8, 2 << 20, NULL);
    lk_step step = {STEP("fill", lk_arg_buffer("y", y)), .repeat = UINT32_MAX};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, &step, 1, &plan));
    lk_buffer_free(y);
    return plan;
}

lk_job submit(lk_client *client, lk_plan *plan)
{
    lk_job job = 0;
    assert_ok(client, lk_submit(plan, &job));
    return job;
}

lk_job start_running(lk_client *client, lk_plan *plan)
{
    lk_job job = submit(client, plan);
    await_that(trace_of(client, plan).began_ns);
    return job;
}

lk_completion run_patiently(lk_client *client, lk_plan *plan)
{
    lk_completion completion;
    assert_ok(client, lk_wait(client, submit(client, plan), PATIENCE_US, &completion));
    return completion;
}

lk_completion cancel_and_collect(lk_client *client, lk_job job)
{
    lk_completion completion;
    assert_ok(client, lk_cancel(client, job));
    assert_status(client, lk_wait(client, job, PATIENCE_US, &completion), LK_CANCELLED);
    return completion;
}

void ask_for_tall_matrix(struct wire *wire, long rows)
{
    long offsets = wire_handle(wire, "create",
                               "['buffer', {'place': 'shared', 'element': 'i32', 'length': %ld}]", rows + 1);
    long none = wire_handle(wire, "create", "['buffer', {'place': 'shared', 'length': 0}]");
    wire_ask(wire, "create",
             "['matrix', {'rows': %ld, 'cols': 1, 'offsets': %ld, 'columns': %ld, 'values': %ld}]", rows,
             offsets, none, none);
}

uint64_t detach_endless(lk_client *client, lk_policy policy)
{
    lk_plan *plan = endless_plan(client, policy);
    uint64_t id = 0;
    assert_ok(client, lk_detach(plan, NULL, 0, NULL, &id));
    lk_plan_free(plan);
    return id;
}

struct blockade blockade_begin(lk_client *client, lk_policy policy)
{
    struct blockade blockade;
    for (int rank = 0; rank < RANKS; rank++)
        blockade.ids[rank] = detach_endless(client, policy);
    /* This answer comes after the dispatcher has seen them all. */
    answer_to(client, "jobs");
    return blockade;
}

void blockade_end(lk_client *client, struct blockade blockade)
{
    for (int rank = 0; rank < RANKS; rank++)
        assert_ok(client, lk_detached_free(client, blockade.ids[rank]));
}

struct wire *open_waiter(lk_client *observer, uint64_t id)
{
    struct wire *wire = wire_open();
    long plan = wire_handle(wire, "plan", "[[{'kind': 'noop', 'repeat': %u}]]", UINT32_MAX);
    int64_t before = status_integer(observer, "jobs_active");
    wire_ask(wire, "run", "[%ld]", plan);
    await_status(observer, "jobs_active", before + 1);
    /* Nothing shows a wait. But lkd takes a lone request in the turn in which it reads it. */
    wire_ask(wire, "wait", "[%ld]", (long)id);
    int unread = 0;
    await_that(ioctl(wire->stream.fd, TIOCOUTQ, &unread) != 0 || unread == 0);
    return wire;
}

void assert_served(lk_client *client)
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    run_patiently(client, plan);
    lk_plan_free(plan);
}

void await_empty(lk_client *client)
{
    await_status(client, "connections", 1);
    static const char *const counts[] = {"jobs_active", "plans", "objects", "device_bytes", "shared_bytes"};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        await_status(client, counts[i], 0);
}
