/* One end is killed under the other. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tests/daemon/scene.h"

/* Sockets and shared memory: what the daemon opens for clients. A GPU's driver opens others as it pleases. */
static int client_descriptors(pid_t daemon)
{
    return descriptors_of(daemon, "socket:") + descriptors_of(daemon, "memfd:lkd");
}

static void work_for_ever(const char *transport, int ready)
{
    enum { LENGTH = 1 << 18 };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lk_client *client = client_connect(transport);
    lk_arg args[] = {lk_arg_buffer("x", buffer_new(client, LK_SHARED, LK_F64, LENGTH, NULL)),
                     lk_arg_buffer("y", buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL))};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, lk_policy_default(),
                                     &(lk_step){"copy", args, 2, .repeat = UINT32_MAX}, 1, &plan));
    lk_job job = start_running(client, plan);
    for (int queued = 0; queued < 20; queued++)
        assert_ok(client, lk_submit(plan, NULL));
    if (write(ready, "", 1) == 1)
        lk_wait(client, job, LK_FOREVER, NULL);
    _exit(1);
}

START_TEST(a_client_killed_in_a_job_leaves_nothing_behind)
{
    pid_t daemon = daemon_start("");
    lk_client *observer = client_connect("socket");
    int before = client_descriptors(daemon);
    for (int t = 0; t < TRANSPORTS; t++) {
        int ready[2];
        ck_assert_int_eq(pipe(ready), 0);
        pid_t victim = fork();
        ck_assert_int_ge(victim, 0);
        if (victim == 0)
            work_for_ever(transports[t], ready[1]);
        close(ready[1]);
        ck_assert_int_eq(read(ready[0], &(char){0}, 1), 1);
        close(ready[0]);
        await_status(observer, "jobs_active", 21);
        ck_assert_int_eq(status_integer(observer, "objects"), 2);
        ck_assert_int_gt(client_descriptors(daemon), before);

        kill(victim, SIGKILL);
        ck_assert_int_eq(child_wait(victim), 128 + SIGKILL);
        await_empty(observer);
        ck_assert_int_eq(client_descriptors(daemon), before);
        assert_served(observer);
    }
    lk_disconnect(observer);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_client_that_goes_while_its_request_waits_loses_its_jobs)
{
    pid_t daemon = daemon_start("--sms 1");
    lk_client *observer = client_connect("socket");
    uint64_t id = detach_endless(observer, lk_policy_default());
    wire_close(open_waiter(observer, id));
    await_status(observer, "connections", 1);
    await_status(observer, "jobs_active", 1);
    assert_status(observer, lk_detached_wait(observer, id, 0, NULL, NULL), LK_PENDING);
    assert_ok(observer, lk_detached_free(observer, id));
    await_empty(observer);
    lk_disconnect(observer);
    daemon_stop(daemon);
}
END_TEST

/* Kills the daemon once the caller has had time to settle into its wait, and sends the time of that. */
static pid_t kill_soon(pid_t daemon, int when)
{
    pid_t killer = fork();
    ck_assert_int_ge(killer, 0);
    if (killer > 0)
        return killer;
    usleep(50000);
    double now = seconds_now();
    kill(daemon, SIGKILL);
    _exit(write(when, &now, sizeof now) != sizeof now);
}

enum way { SPINNING, SLEEPING, POLLING, EVENT_LOOP, WAYS };

static lk_status wait_in_way(lk_client *client, enum way way)
{
    struct pollfd watched = {way == EVENT_LOOP ? lk_descriptor(client) : -1, POLLIN, 0};
    lk_status status;
    while ((status = lk_wait(client, LK_ANY_JOB, way <= SLEEPING ? LK_FOREVER : 0, NULL)) == LK_PENDING)
        poll(&watched, 1, way == EVENT_LOOP ? -1 : 1);
    return status;
}

START_TEST(a_killed_daemon_fails_a_waiting_client_within_a_second)
{
    for (int round = 0; round < TRANSPORTS * WAYS; round++) {
        enum way way = round / TRANSPORTS;
        pid_t daemon = daemon_start("--sms 1");
        lk_client *client = client_connect(transports[round % TRANSPORTS]);
        lk_plan *plan =
            endless_plan(client, lk_with_spin_us(lk_policy_default(), way == SPINNING ? LK_FOREVER : 0));
        start_running(client, plan);

        int when[2];
        ck_assert_int_eq(pipe(when), 0);
        pid_t killer = kill_soon(daemon, when[1]);
        assert_refused(client, wait_in_way(client, way), LK_ERR_DISCONNECTED, "lost the daemon");
        double noticed = seconds_now(), killed = 0;
        ck_assert_int_eq(read(when[0], &killed, sizeof killed), sizeof killed);
        ck_assert_double_lt(noticed - killed, 1);

        assert_refused(client, lk_run(plan, NULL), LK_ERR_DISCONNECTED, "lost the daemon");
        assert_refused(client, lk_drop(client, "any"), LK_ERR_DISCONNECTED, "lost the daemon");
        lk_plan_free(plan);
        lk_disconnect(client);
        close(when[0]);
        close(when[1]);
        ck_assert_int_eq(child_wait(killer), 0);
        ck_assert_int_eq(child_wait(daemon), 128 + SIGKILL);
    }
}
END_TEST

SUITE(daemon_deaths)
{
    suite_add(a_client_killed_in_a_job_leaves_nothing_behind, EACH_BACKEND);
    suite_add(a_client_that_goes_while_its_request_waits_loses_its_jobs, ONCE);
    suite_add(a_killed_daemon_fails_a_waiting_client_within_a_second, ONCE);
}
