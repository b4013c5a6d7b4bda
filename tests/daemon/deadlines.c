/* Jobs that are late, refused, stopped at their time limit, or turned away for lack of room. */
#include "tests/daemon/scene.h"

enum { BRIEF_US = 20000 };

TRANSPORT_TEST(a_job_that_waits_past_its_deadline_is_late_and_says_where_the_time_went, "--sms 1")
{
    lk_plan *plan = noop_plan(client, lk_with_deadline_us(lk_policy_default(), BRIEF_US));
    lk_job blocker = start_running(client, endless_plan(client, lk_policy_default())),
           job = submit(client, plan);
    /* Over the socket, a job's time counts from when lkd has read it. */
    await_status(client, "jobs_active", 2);
    usleep(BRIEF_US);
    cancel_and_collect(client, blocker);
    lk_completion done;
    assert_status(client, lk_wait(client, job, PATIENCE_US, &done), LK_LATE);
    ck_assert_double_ge(done.queue_us, BRIEF_US);
    ck_assert_double_ge(done.total_us + 1, done.queue_us + done.run_us);
}

TRANSPORT_TEST(a_job_behind_too_much_work_is_refused_and_its_output_untouched, "--sms 1")
{
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F64, 1, (double[]){7});
    const double *value = lk_buffer_data(y);
    lk_plan *plan = NULL;
    lk_policy policy = lk_refusing_late(lk_with_deadline_us(lk_policy_default(), BRIEF_US));
    assert_ok(client, lk_plan_fill(client, policy, y, 1, &plan));
    lk_job blocker = start_running(client, endless_plan(client, lk_policy_default()));
    /* A job that has overrun is taken to need as long again. */
    usleep(2 * BRIEF_US);
    lk_completion done;
    assert_refused(client, lk_wait(client, submit(client, plan), PATIENCE_US, &done), LK_REFUSED,
                   "could not have met its deadline");
    ck_assert_double_eq(done.run_us, 0);
    cancel_and_collect(client, blocker);
    assert_served(client);
    ck_assert_double_eq(*value, 7);

    await_that(lk_run(plan, NULL) == LK_OK);
    ck_assert_double_eq(*value, 1);
}

static lk_status run_by(struct wire *wire, long plan, double deadline_us, double *run_us)
{
    const msgpack_object *done = wire_call(wire, "run", "[%ld, {'deadline_us': %f}]", plan, deadline_us);
    ck_assert(value_real(value_get(done, "run_us"), run_us));
    return (lk_status)wire_integer(done, "status");
}

START_TEST(a_plan_that_ran_slowly_is_refused_but_not_for_ever)
{
    pid_t daemon = daemon_start("--sms 1");
    struct wire *wire = wire_open();
    long plan = wire_handle(wire, "plan", "[[{'kind': 'noop', 'repeat': 20000}], {'if_late': 'refuse'}]");
    double slow_us = 0, run_us = 0;
    ck_assert_int_eq(run_by(wire, plan, 0, &slow_us), LK_OK);
    ck_assert_int_eq(run_by(wire, plan, slow_us / 2, &run_us), LK_REFUSED);
    await_that(run_by(wire, plan, slow_us / 2, &run_us) != LK_REFUSED);
    ck_assert_double_gt(run_us, 0);
    ck_assert_int_eq(run_by(wire, plan, PATIENCE_US, &run_us), LK_OK);
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

TRANSPORT_TEST(a_time_limit_stops_each_job_and_counts_from_its_start, "--sms 2")
{
    lk_policy limited = lk_with_time_limit_us(lk_policy_default(), BRIEF_US);
    lk_plan *plan = wide_endless_plan(client, limited);
    lk_job jobs[] = {submit(client, plan), submit(client, plan)};
    lk_job next = submit(client, noop_plan(client, lk_with_time_limit_us(limited, PATIENCE_US)));
    for (int i = 0; i < 2; i++) {
        lk_completion done;
        assert_refused(client, lk_wait(client, jobs[i], PATIENCE_US, &done), LK_TIMED_OUT, "time limit");
        ck_assert_double_ge(done.run_us, 0.9 * BRIEF_US);
    }
    assert_ok(client, lk_wait(client, next, PATIENCE_US, NULL));
}

CLIENT_TEST(a_time_limit_also_stops_a_job_that_has_been_preempted, "--sms 1")
{
    lk_plan *plan = endless_plan(client, lk_with_time_limit_us(lk_policy_default(), 5 * BRIEF_US));
    lk_job job = start_running(client, plan);
    blockade_begin(client, policy_at("shared", 1));
    assert_status(client, lk_wait(client, job, PATIENCE_US, NULL), LK_TIMED_OUT);
}

CLIENT_TEST(too_many_busy_queues_turn_a_job_away_but_not_from_a_quiet_partition,
            "--sms 5 --partition p1=1 --partition p2=1 --partition p3=1 --partition quiet=1")
{
    enum { CLIENTS = 700, PARTITIONS = 4, DETACHED = 1000 };
    static const char *const names[PARTITIONS] = {"shared", "p1", "p2", "p3"};
    static struct wire *wires[CLIENTS];
    static long plans[CLIENTS][PARTITIONS];
    lk_plan *latecomer = noop_plan(client, policy_at("p1", 1)),
            *quiet = noop_plan(client, policy_on("quiet"));
    for (int c = 0; c < CLIENTS; c++) {
        wires[c] = wire_open();
        for (int p = 0; p < PARTITIONS; p++)
            wire_ask(wires[c], "plan", "[[{'kind': 'noop', 'repeat': %u}], {'partition': '%s'}]", UINT32_MAX,
                     names[p]);
    }
    for (int c = 0; c < CLIENTS; c++)
        for (int p = 0; p < PARTITIONS; p++)
            plans[c][p] = wire_integer(wire_result(wires[c]), "handle");
    for (int c = 0; c < CLIENTS; c++)
        for (int p = 0; p < PARTITIONS; p++)
            wire_ask(wires[c], "run", "[%ld]", plans[c][p]);
    await_status(client, "jobs_active", CLIENTS * PARTITIONS);
    for (int d = 0; d < DETACHED; d++)
        detach_endless(client, lk_policy_default());
    /* This answer comes after the dispatcher has seen them all. */
    answer_to(client, "jobs");

    assert_refused(client, lk_run(latecomer, NULL), LK_ERR_FULL, "too many queues");
    run_patiently(client, quiet);
    for (int c = 0; c < CLIENTS; c++)
        wire_close(wires[c]);
    await_status(client, "connections", 1);
    run_patiently(client, latecomer);
}

SUITE(daemon_deadlines)
{
    suite_add(a_job_that_waits_past_its_deadline_is_late_and_says_where_the_time_went, ONCE);
    suite_add(a_job_behind_too_much_work_is_refused_and_its_output_untouched, ONCE);
    suite_add(a_plan_that_ran_slowly_is_refused_but_not_for_ever, ONCE);
    suite_add(a_time_limit_stops_each_job_and_counts_from_its_start, EACH_BACKEND);
    suite_add(a_time_limit_also_stops_a_job_that_has_been_preempted, EACH_BACKEND);
    suite_add(too_many_busy_queues_turn_a_job_away_but_not_from_a_quiet_partition, ONCE);
}
