/* Faults that faulty.c injects, and what clients, the log and the exit status make of them. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "tests/daemon/service/service.h"

static lk_client *client_called(char *program, const char *transport)
{
    program_invocation_short_name = program;
    return client_connect(transport);
}

static void assert_faulted(lk_client *client, lk_job job, const char *words)
{
    assert_refused(client, lk_wait(client, job, PATIENCE_US, NULL), LK_ERR_FAULT, words);
    ck_assert(lk_is_restart(lk_drop(client, "any")));
    lk_disconnect(client);
}

static void assert_logged(const char *blame, const char *program)
{
    char words[160];
    snprintf(words, sizeof words, "%s, for \"%s\" (pid %d, user %u)", blame, program, (int)getpid(),
             (unsigned)geteuid());
    ck_assert_msg(log_count(words) == 1, "%s is not in %s", words, shell("cat lkd.log").out);
}

START_TEST(a_device_fault_fails_every_job_in_flight_and_names_their_clients)
{
    pid_t daemon = daemon_start_as("lkd-faulty", "--sms 3 --partition control=1");
    lk_client *ring = client_called("robot", "ring"), *socket = client_called("batch", "socket");
    lk_client *idle = client_called("idle", "ring");
    assert_served(idle);
    ck_assert(!lk_is_restart(lk_drop(idle, "any")));
    lk_plan *plan = endless_plan(ring, policy_on("control"));
    lk_job running = start_running(ring, plan), queued = submit(ring, plan);
    lk_job other = start_running(socket, wide_endless_plan(socket, policy_on("shared")));
    struct wire *wire = open_waiter(idle, detach_endless(socket, lk_policy_default()));

    file_write_text("fault", "");
    ck_assert_int_eq(child_wait(daemon), 1);
    assert_status(ring, lk_wait(ring, queued, PATIENCE_US, NULL), LK_ERR_FAULT);
    assert_faulted(ring, running, "an injected illegal address");
    assert_faulted(socket, other, "lkd exits after a fault");
    wire_expect_error(wire, LK_ERR_FAULT, "illegal address");
    wire_expect_error(wire, LK_ERR_FAULT, "illegal address");
    wire_expect_closing(wire, LK_ERR_FAULT, "illegal address");
    assert_logged("in flight: noop on \"control\"", "robot");
    assert_logged("in flight: fill on \"shared\"", "batch");
    ck_assert_int_eq(log_count("\"idle\""), 0);
    ck_assert_int_ne(access("test.sock", F_OK), 0);
    wire_close(wire);
    lk_disconnect(idle);
}
END_TEST

START_TEST(a_request_that_is_the_first_to_meet_a_fault_fails_as_one)
{
    pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2");
    lk_client *client = client_connect("ring");
    file_write_text("poison", "");
    assert_refused(client, lk_buffer_create(client, LK_DEVICE, 1, &(lk_buffer *){NULL}), LK_ERR_FAULT,
                   "illegal address");
    ck_assert_int_eq(child_wait(daemon), 1);
    lk_disconnect(client);
}
END_TEST

static lk_plan *hanging_plan(lk_client *client, lk_policy policy)
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 8, NULL);
    /* Of two tiles, so that the log shows the job before it hangs. */
    lk_buffer *wide = buffer_new(client, LK_DEVICE, LK_F64, 20000, NULL);
    lk_step steps[] = {{STEP("fill", lk_arg_buffer("y", wide))},
                       {STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", x))},
                       {STEP("fill", lk_arg_buffer("y", x))}};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, steps, 3, &plan));
    file_write_text("hang", "");
    return plan;
}

START_TEST(a_tile_that_never_ends_is_a_fault_and_only_its_client_is_blamed)
{
    pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2 --partition control=1 --tile-limit 1s");
    lk_client *culprit = client_called("culprit", "ring"), *victim = client_called("victim", "socket");
    lk_client *neighbour = client_called("neighbour", "ring");
    lk_job beside = start_running(neighbour, endless_plan(neighbour, policy_on("shared")));
    lk_plan *behind = noop_plan(victim, policy_at("control", -1));
    lk_job stuck = start_running(culprit, hanging_plan(culprit, policy_on("control")));
    lk_job waiting = submit(victim, behind);

    assert_faulted(culprit, stuck, "a tile on worker 0 has not ended in 1 s");
    ck_assert_int_eq(child_wait(daemon), 1);
    assert_faulted(victim, waiting, "fault");
    assert_faulted(neighbour, beside, "fault");
    assert_logged("stuck: fill+dot on \"control\"", "culprit");
    ck_assert_int_eq(log_count("victim") + log_count("neighbour"), 0);
}
END_TEST

START_TEST(silent_workers_and_a_stuck_dispatcher_are_faults_too)
{
    static const char *const cases[][2] = {{"deaf", "has not ended in 0.5 s"},
                                           {"stall", "dispatcher has been stuck"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2 --tile-limit 500ms");
        lk_client *client = client_called("loop", "ring");
        lk_job job = start_running(client, endless_plan(client, lk_policy_default()));
        file_write_text(cases[i][0], "");
        assert_faulted(client, job, cases[i][1]);
        ck_assert_int_eq(child_wait(daemon), 1);
        assert_logged("noop on \"shared\"", "loop");
        unlink(cases[i][0]);
    }
}
END_TEST

START_TEST(a_long_job_or_a_daemon_that_is_suspended_during_a_probe_is_no_fault)
{
    pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2 --tile-limit 2s");
    lk_client *client = client_connect("ring");
    lk_job job = start_running(client, wide_endless_plan(client, lk_policy_default()));
    assert_status(client, lk_wait(client, job, 2.5e6, NULL), LK_PENDING);
    file_write_text("stall", "");
    await_that(access("waiting", F_OK) == 0);
    kill(daemon, SIGSTOP);
    usleep(2500000);
    kill(daemon, SIGCONT);
    usleep(150000);
    unlink("stall");
    assert_status(client, lk_wait(client, job, 0.3e6, NULL), LK_PENDING);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_flood_of_searches_is_no_fault_and_each_gets_its_turn)
{
    enum { WIRES = 100 };
    pid_t daemon = daemon_start("--sms 1 --tile-limit 2s");
    lk_client *clients[8], *other = client_connect("socket");
    for (size_t i = 0; i < sizeof clients / sizeof *clients; i++) {
        lk_plan *plan = endless_plan(clients[i] = client_connect("ring"), lk_policy_default());
        for (int job = 0; job < LK_MAX_JOBS; job++)
            submit(clients[i], plan);
    }
    await_status(other, "jobs_active", 8 * LK_MAX_JOBS);
    struct wire *wires[WIRES];
    for (int i = 0; i < WIRES; i++)
        wires[i] = wire_open();
    for (int i = 0; i < WIRES; i++)
        wire_ask(wires[i], "cancel", "[{'id': 1000000}]");
    /* Some leave while they wait for their turn. */
    for (int i = 0; i < WIRES; i += 2)
        wire_close(wires[i]);
    for (int i = 1; i < WIRES; i += 2) {
        wire_expect_error(wires[i], LK_ERR_NOT_FOUND, "no job 1000000");
        wire_close(wires[i]);
    }
    for (size_t i = 0; i < sizeof clients / sizeof *clients; i++)
        lk_disconnect(clients[i]);
    lk_disconnect(other);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_stop_does_not_wait_for_a_tile_that_never_ends)
{
    pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2 --partition control=1 --tile-limit never");
    lk_client *client = client_connect("ring");
    /* On worker 0, which is joined last. ThreadSanitizer reports a worker that ends behind the stuck one. */
    lk_job job = start_running(client, hanging_plan(client, policy_on("control")));
    daemon_stop(daemon);
    assert_status(client, lk_wait(client, job, PATIENCE_US, NULL), LK_ERR_DISCONNECTED);
    lk_disconnect(client);
}
END_TEST

START_TEST(the_example_loses_no_tick_to_a_fault_a_stop_or_a_kill)
{
    pid_t example = 0;
    for (int life = 0; life < 3; life++) {
        pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2");
        if (!example)
            example = shell_start("exec reconnect 200 >sum", "example.log");
        lk_client *observer = client_connect("socket");
        await_that(status_integer(observer, "jobs_done") > 2);
        lk_disconnect(observer);
        if (life == 0)
            file_write_text("fault", "");
        else
            kill(daemon, life == 1 ? SIGTERM : SIGKILL);
        child_wait(daemon);
        unlink("fault");
    }
    pid_t daemon = daemon_start("--sms 2");
    ck_assert_int_eq(child_wait(example), 0);
    /* n (n + 1) (2n + 1) / 6 */
    ck_assert_str_eq(shell("cat sum").out, "the squares up to 200 add up to 2686700; restarts: 3\n");
    daemon_stop(daemon);
}
END_TEST

SUITE(service_faults)
{
    suite_add(a_device_fault_fails_every_job_in_flight_and_names_their_clients, EACH_BACKEND);
    suite_add(a_tile_that_never_ends_is_a_fault_and_only_its_client_is_blamed, ONCE);
    suite_add(silent_workers_and_a_stuck_dispatcher_are_faults_too, EACH_BACKEND);
    suite_add(a_long_job_or_a_daemon_that_is_suspended_during_a_probe_is_no_fault, EACH_BACKEND);
    suite_add(a_flood_of_searches_is_no_fault_and_each_gets_its_turn, ONCE);
    suite_add(a_request_that_is_the_first_to_meet_a_fault_fails_as_one, EACH_BACKEND);
    suite_add(a_stop_does_not_wait_for_a_tile_that_never_ends, ONCE);
    suite_add(the_example_loses_no_tick_to_a_fault_a_stop_or_a_kill, ONCE);
}
