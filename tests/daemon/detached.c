/* Jobs that outlive their clients. */
#include <sys/socket.h>

#include "tests/daemon/scene.h"

CLIENT_TEST(a_detached_job_outlives_its_client_with_its_outputs_and_note, "--sms 3 --partition side=1")
{
    struct blockade blockade = blockade_begin(client, policy_at("side", 1));
    uint64_t id = 0;
    lk_client *starter = client_connect("ring");
    lk_buffer *y = buffer_new(starter, LK_DEVICE, LK_F64, 2, NULL);
    lk_step steps[] = {{STEP("fill", lk_arg_buffer("y", y), lk_arg_input("value", 1))},
                       {STEP("dot", lk_arg_buffer("x", y), lk_arg_buffer("y", y))}};
    lk_plan *plan = NULL;
    assert_ok(starter, lk_plan_create(starter, policy_on("side"), steps, 2, &plan));
    lk_plan_set_input(plan, 1, 3);
    assert_ok(starter, lk_detach(plan, (lk_arg[]){lk_arg_buffer("filled", y)}, 1, "for later", &id));
    lk_disconnect(starter);
    await_status(client, "connections", 1);
    assert_status(client, lk_detached_wait(client, id, 0, NULL, NULL), LK_PENDING);

    blockade_end(client, blockade);
    for (int again = 0; again < 2; again++) {
        lk_completion done;
        const lk_info *about = NULL;
        assert_ok(client, lk_detached_wait(client, id, LK_FOREVER, &done, &about));
        ck_assert_double_eq(done.results[0].real, 18);
        ck_assert_str_eq(text_at(about, "kind"), "dot");
        ck_assert_str_eq(text_at(about, "partition"), "side");
        ck_assert_str_eq(text_at(about, "note"), "for later");
        ck_assert_int_eq(integer_at(about, "sms"), 1);
    }
    assert_refused(client, lk_detached_buffer(client, id, "y", &y), LK_ERR_NOT_FOUND, "no output \"y\"");
    assert_ok(client, lk_detached_buffer(client, id, "filled", &y));
    assert_ok(client, lk_detached_free(client, id));
    assert_refused(client, lk_detached_wait(client, id, 0, NULL, NULL), LK_ERR_NOT_FOUND, "no detached job");
    await_status(client, "plans", 0);

    double values[2];
    assert_ok(client, lk_buffer_read(y, 0, values, sizeof values));
    ck_assert(values[0] == 3 && values[1] == 3);
    lk_buffer_free(y);
    await_empty(client);
}

CLIENT_TEST(a_timed_wait_lasts_its_time_and_leaves_the_job_running, "--sms 1")
{
    uint64_t id = detach_endless(client, lk_policy_default());
    static const double times_us[] = {0, 1, 20000};
    for (size_t i = 0; i < sizeof times_us / sizeof *times_us; i++) {
        double began = seconds_now();
        const lk_info *about = NULL;
        assert_refused(client, lk_detached_wait(client, id, times_us[i], NULL, &about), LK_PENDING,
                       "not finished");
        ck_assert_double_ge(seconds_now() - began, times_us[i] / 1e6);
        ck_assert_str_eq(text_at(about, "kind"), "noop");
    }
    assert_ok(client, lk_cancel_id(client, id));
    assert_status(client, lk_detached_wait(client, id, PATIENCE_US, NULL, NULL), LK_CANCELLED);
    assert_refused(client, lk_cancel_id(client, id), LK_ERR_NOT_FOUND, "has ended already");
}

CLIENT_TEST(a_plan_is_never_in_two_queues_at_once, "--sms 2")
{
    lk_plan *plan = endless_plan(client, lk_policy_default());
    lk_job job = submit(client, plan);
    uint64_t id = 0;
    assert_refused(client, lk_detach(plan, NULL, 0, NULL, &id), LK_ERR_ARGUMENT, "jobs that have not ended");
    cancel_and_collect(client, job);

    assert_ok(client, lk_detach(plan, NULL, 0, NULL, &id));
    assert_refused(client, lk_run(plan, NULL), LK_ERR_HANDLE, "went to a detached job");
    assert_status(client, lk_detach(plan, NULL, 0, NULL, &(uint64_t){0}), LK_ERR_HANDLE);
    lk_plan_free(plan);
    assert_ok(client, lk_detached_free(client, id));
    await_empty(client);
}

CLIENT_TEST(forgetting_a_running_job_cancels_it_and_answers_those_who_wait, "--sms 1")
{
    uint64_t id = detach_endless(client, lk_policy_default());
    struct wire *wires[] = {open_waiter(client, id), open_waiter(client, id)};
    assert_ok(client, lk_detached_free(client, id));
    assert_refused(client, lk_detached_free(client, id), LK_ERR_NOT_FOUND, "no detached job");
    for (size_t i = 0; i < sizeof wires / sizeof *wires; i++) {
        ck_assert_int_eq(wire_integer(wire_result(wires[i]), "status"), LK_CANCELLED);
        wire_close(wires[i]);
    }
    await_empty(client);
}

CLIENT_TEST(a_waiter_that_has_sent_its_last_request_is_answered_or_seen_to_go, "--sms 1")
{
    uint64_t id = detach_endless(client, lk_policy_default());
    struct wire *patient = open_waiter(client, id), *leaving = open_waiter(client, id);
    ck_assert_int_eq(shutdown(patient->stream.fd, SHUT_WR), 0);
    ck_assert_int_eq(shutdown(leaving->stream.fd, SHUT_WR), 0);
    assert_served(client);
    wire_close(leaving);
    await_status(client, "connections", 2);

    assert_ok(client, lk_cancel_id(client, id));
    ck_assert_int_eq(wire_integer(wire_result(patient), "status"), LK_CANCELLED);
    wire_close(patient);
}

START_TEST(a_nil_timeout_or_id_is_the_same_as_none)
{
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    long plan = wire_handle(wire, "plan", "[[{'kind': 'noop'}], null]");
    long id = wire_integer(wire_call(wire, "detach", "[%ld, null]", plan), "id");
    ck_assert_int_eq(wire_integer(wire_call(wire, "wait", "[%ld, null]", id), "status"), LK_OK);
    wire_call(wire, "keep", "[%ld, 'kept']", wire_handle(wire, "create", "['buffer', {'length': 8}]"));
    wire_handle(wire, "open", "['kept', null]");
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

CLIENT_TEST(a_detached_job_keeps_its_plans_time_limit_and_outlives_its_partition, "--sms 2")
{
    lk_client *starter = client_connect("ring");
    assert_ok(starter, lk_partition_create(starter, "passing", &(lk_partition){.sms = 1}));
    struct blockade blockade = blockade_begin(starter, policy_at("passing", 1));
    uint64_t id = detach_endless(starter, lk_with_time_limit_us(policy_on("passing"), 1000));
    lk_disconnect(starter);
    await_status(client, "free_sms", 1);
    blockade_end(client, blockade);
    assert_status(client, lk_detached_wait(client, id, PATIENCE_US, NULL, NULL), LK_TIMED_OUT);
}

CLIENT_TEST(detached_jobs_their_notes_and_their_outputs_have_limits, "--sms 1")
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_U8, 1, NULL);
    uint64_t id = 0;
    static char note[MAX_NOTE + 2], names[MAX_ARGUMENTS + 1][16];
    lk_arg outputs[MAX_ARGUMENTS + 1];
    for (int i = 0; i <= MAX_ARGUMENTS; i++) {
        snprintf(names[i], sizeof names[i], "y%d", i);
        outputs[i] = lk_arg_buffer(names[i], y);
    }
    memset(note, 'n', MAX_NOTE + 1);
    assert_refused(client, lk_detach(plan, NULL, 0, note, &id), LK_ERR_ARGUMENT, "at most 4096 bytes");
    assert_refused(client, lk_detach(plan, outputs, MAX_ARGUMENTS + 1, NULL, &id), LK_ERR_LIMIT,
                   "at most 32 outputs");
    assert_refused(client, lk_detach(plan, (lk_arg[]){outputs[0], outputs[0]}, 2, NULL, &id), LK_ERR_ARGUMENT,
                   "y0 is given twice");

    const lk_info *about = NULL;
    assert_ok(client, lk_detach(plan, outputs, MAX_ARGUMENTS, note + 1, &id));
    assert_ok(client, lk_detached_wait(client, id, PATIENCE_US, NULL, &about));
    ck_assert_uint_eq(strlen(text_at(about, "note")), MAX_NOTE);
    for (int kept = 1; kept < MAX_DETACHED; kept++)
        assert_ok(client, lk_detach(noop_plan(client, lk_policy_default()), NULL, 0, NULL, &(uint64_t){0}));
    plan = noop_plan(client, lk_policy_default());
    assert_refused(client, lk_detach(plan, NULL, 0, NULL, &(uint64_t){0}), LK_ERR_FULL,
                   "at most 1024 detached jobs");
    assert_ok(client, lk_detached_free(client, id));
    assert_ok(client, lk_detach(plan, NULL, 0, NULL, &id));
    ck_assert_uint_eq(lk_info_count(answer_to(client, "jobs")), MAX_DETACHED);
}

SUITE(daemon_detached)
{
    suite_add(a_detached_job_outlives_its_client_with_its_outputs_and_note, EACH_BACKEND);
    suite_add(a_plan_is_never_in_two_queues_at_once, ONCE);
    suite_add(a_timed_wait_lasts_its_time_and_leaves_the_job_running, ONCE);
    suite_add(forgetting_a_running_job_cancels_it_and_answers_those_who_wait, ONCE);
    suite_add(a_waiter_that_has_sent_its_last_request_is_answered_or_seen_to_go, ONCE);
    suite_add(a_nil_timeout_or_id_is_the_same_as_none, ONCE);
    suite_add(a_detached_job_keeps_its_plans_time_limit_and_outlives_its_partition, ONCE);
    suite_add(detached_jobs_their_notes_and_their_outputs_have_limits, ONCE);
}
