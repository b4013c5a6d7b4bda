#include "tests/daemon/scene.h"

#include <unistd.h>

#include "protocol/clock.h"

const char *const transports[TRANSPORTS] = {"ring", "socket"};

double seconds_now(void)
{
    return (double)clock_ns() / 1e9;
}

lk_policy policy_on(const char *partition)
{
    return lk_on_partition(lk_policy_default(), partition);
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

static bool is_logged(lk_client *client, const lk_plan *plan)
{
    const lk_info *log = NULL;
    assert_ok(client, lk_query(client, "log", &log));
    for (size_t i = 0; i < lk_info_count(log); i++)
        if ((uint64_t)lk_info_integer(lk_info_get(lk_info_at(log, i), "plan")) == lk_plan_id(plan))
            return true;
    return false;
}

lk_job start_running(lk_client *client, lk_plan *plan)
{
    lk_job job = 0;
    assert_ok(client, lk_submit(plan, &job));
    for (double began = seconds_now(); !is_logged(client, plan); usleep(500))
        ck_assert_msg(seconds_now() - began < PATIENCE_US / 1e6, "the job does not start");
    return job;
}

lk_completion run_patiently(lk_client *client, lk_plan *plan)
{
    lk_job job = 0;
    lk_completion completion;
    assert_ok(client, lk_submit(plan, &job));
    assert_ok(client, lk_wait(client, job, PATIENCE_US, &completion));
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

struct wire *open_waiter(lk_client *observer, uint64_t id)
{
    struct wire *wire = wire_open();
    long plan = wire_handle(wire, "plan", "[[{'kind': 'noop', 'repeat': %u}]]", UINT32_MAX);
    int64_t before = status_integer(observer, "jobs_active");
    wire_ask(wire, "run", "[%ld]", plan);
    wire_ask(wire, "wait", "[%ld]", (long)id);
    await_status(observer, "jobs_active", before + 1);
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
