/* A client that has closed its descriptors, but is not freed yet. */
#include <fcntl.h>
#include <sys/socket.h>

#include "tests/daemon/scene.h"

#define assert_closed(client, call) assert_refused(client, call, LK_ERR_DISCONNECTED, "this client is closed")

TRANSPORT_TEST(the_daemon_sees_the_client_leave_but_its_shared_memory_stays, "")
{
    lk_client *observer = client_connect("socket");
    lk_buffer *buffer = buffer_new(client, LK_SHARED, LK_U8, 5, "kept");
    start_running(client, endless_plan(client, lk_policy_default()));
    lk_hang_up(client);
    await_empty(observer);
    lk_disconnect(observer);

    ck_assert_str_eq(lk_buffer_data(buffer), "kept");
    char text[5];
    assert_ok(client, lk_buffer_write(buffer, 0, "w", 1));
    assert_ok(client, lk_buffer_read(buffer, 0, text, sizeof text));
    ck_assert_str_eq(text, "wept");
}

TRANSPORT_TEST(every_sort_of_call_then_fails_as_disconnected, "")
{
    lk_policy policy = lk_policy_default();
    lk_buffer *buffer = buffer_new(client, LK_EXPORTABLE, LK_F64, 1, NULL);
    lk_plan *plan = noop_plan(client, policy);
    lk_hang_up(client);

    double number = 0;
    assert_closed(client, lk_run(plan, NULL));
    assert_closed(client, lk_submit(plan, NULL));
    assert_closed(client, lk_poll(client, LK_ANY_JOB, NULL));
    assert_closed(client, lk_cancel(client, LK_ANY_JOB));
    assert_closed(client, lk_detach(plan, NULL, 0, NULL, &(uint64_t){0}));
    assert_closed(client, lk_detached_wait(client, 1, LK_FOREVER, NULL, NULL));
    assert_closed(client, lk_plan_noop(client, policy, &(lk_plan *){NULL}));
    assert_closed(client, lk_buffer_create(client, LK_SHARED, 1, &(lk_buffer *){NULL}));
    assert_closed(client, lk_buffer_write(buffer, 0, &number, sizeof number));
    assert_closed(client, lk_buffer_read(buffer, 0, &number, sizeof number));
    assert_closed(client, lk_buffer_export(buffer, &(lk_export){0}));
    assert_closed(client, lk_buffer_keep(buffer, "name"));
    assert_closed(client, lk_dot_once(client, policy, 1, &number, &number, &number));
    assert_closed(client, lk_partition_create(client, "a", &(lk_partition){.sms = 1}));
    assert_closed(client, lk_module_unload(client, "name"));
    assert_closed(client, lk_query(client, "status", &(const lk_info *){NULL}));
    ck_assert_int_eq(lk_descriptor(client), -1);
    lk_plan_free(plan);
    lk_buffer_free(buffer);
}

TRANSPORT_TEST(outstanding_jobs_fail_but_one_whose_end_was_heard_is_still_collected, "")
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    lk_job ended = submit(client, plan);
    run_patiently(client, plan);
    lk_job running = start_running(client, endless_plan(client, lk_policy_default()));
    lk_job queued = submit(client, plan);
    lk_hang_up(client);

    assert_closed(client, lk_wait(client, running, LK_FOREVER, NULL));
    assert_closed(client, lk_poll(client, queued, NULL));
    assert_ok(client, lk_poll(client, ended, NULL));
    assert_closed(client, lk_wait(client, LK_ANY_JOB, LK_FOREVER, NULL));
}

START_TEST(descriptors_that_take_the_clients_numbers_are_left_alone)
{
    pid_t daemon = daemon_start("");
    lk_hang_up(NULL);
    for (int t = 0; t < TRANSPORTS; t++) {
        lk_client *client = client_connect(transports[t]);
        lk_plan *plan = noop_plan(client, lk_policy_default());
        int watched = lk_descriptor(client), pairs[2][2];
        lk_hang_up(client);
        ck_assert_int_eq(fcntl(watched, F_GETFD), -1);
        for (int i = 0; i < 2; i++)
            ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pairs[i]), 0);

        assert_closed(client, lk_run(plan, NULL));
        lk_plan_free(plan);
        lk_hang_up(client);
        lk_disconnect(client);
        /* Neither a byte nor the end has come. */
        for (int i = 0; i < 4; i++)
            ck_assert_int_eq(read(pairs[i / 2][i % 2], &(char){0}, 1), -1);
        for (int i = 0; i < 4; i++)
            ck_assert_int_eq(close(pairs[i / 2][i % 2]), 0);
    }
    daemon_stop(daemon);
}
END_TEST

TRANSPORT_TEST(a_forked_child_hangs_up_without_harm_to_its_parent, "")
{
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_U8, 1, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_fill(client, lk_policy_default(), y, 7, &plan));
    lk_job job = start_running(client, endless_plan(client, lk_policy_default()));
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        lk_hang_up(client);
        bool fails =
            lk_run(plan, NULL) == LK_ERR_DISCONNECTED && lk_cancel(client, job) == LK_ERR_DISCONNECTED;
        lk_plan_free(plan);
        lk_buffer_free(y);
        lk_disconnect(client);
        _exit(!fails);
    }
    ck_assert_int_eq(child_wait(child), 0);
    assert_status(client, lk_poll(client, job, NULL), LK_PENDING);
    cancel_and_collect(client, job);
    run_patiently(client, plan);
    ck_assert_int_eq(*(const char *)lk_buffer_data(y), 7);
}

SUITE(client_hang_up)
{
    suite_add(the_daemon_sees_the_client_leave_but_its_shared_memory_stays, EACH_BACKEND);
    suite_add(every_sort_of_call_then_fails_as_disconnected, EACH_BACKEND);
    suite_add(outstanding_jobs_fail_but_one_whose_end_was_heard_is_still_collected, EACH_BACKEND);
    suite_add(descriptors_that_take_the_clients_numbers_are_left_alone, ONCE);
    suite_add(a_forked_child_hangs_up_without_harm_to_its_parent, EACH_BACKEND);
}
