/* Submitting and collecting jobs. Everything here must hold through the ring and through the socket. */
#include <poll.h>

#include "tests/daemon/scene.h"

TRANSPORT_TEST(a_wait_ends_at_its_time_limit, "--partition side=1")
{
    static const double spins_us[] = {0, 200, LK_FOREVER};
    for (size_t i = 0; i < sizeof spins_us / sizeof *spins_us; i++) {
        lk_job job = 0;
        assert_ok(client,
                  lk_submit(endless_plan(client, lk_with_spin_us(policy_on("side"), spins_us[i])), &job));
        assert_refused(client, lk_poll(client, job, NULL), LK_PENDING, "has not finished");
        double began = seconds_now();
        assert_status(client, lk_wait(client, job, 30000, NULL), LK_PENDING);
        ck_assert_double_ge(seconds_now() - began, 0.03);
    }
}

TRANSPORT_TEST(a_run_with_a_time_limit_says_which_job_is_pending, "")
{
    lk_completion done;
    lk_plan *quick = noop_plan(client, lk_policy_default());
    assert_ok(client, lk_run_for(quick, LK_FOREVER, &done));
    ck_assert(done.job && done.status == LK_OK && done.total_us > 0);

    assert_status(client, lk_run_for(endless_plan(client, lk_policy_default()), 100, &done), LK_PENDING);
    ck_assert_int_eq(done.status, LK_PENDING);
    ck_assert_int_eq(cancel_and_collect(client, done.job).status, LK_CANCELLED);

    lk_hang_up(client);
    assert_status(client, lk_run_for(quick, 100, &done), LK_ERR_DISCONNECTED);
    ck_assert(!done.job && done.status == LK_ERR_DISCONNECTED);
}

TRANSPORT_TEST(each_job_is_collected_once_and_in_any_order, "")
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    lk_job first = 0, second = 0, third = 0;
    lk_completion done;
    assert_ok(client, lk_submit(plan, &first));
    assert_ok(client, lk_submit(plan, &second));
    assert_ok(client, lk_wait(client, second, LK_FOREVER, &done));
    ck_assert_uint_eq(done.job, second);
    ck_assert_double_gt(done.total_us, 0);
    ck_assert_double_ge(done.total_us, done.run_us);

    assert_ok(client, lk_submit(plan, &third));
    assert_refused(client, lk_poll(client, second, NULL), LK_ERR_HANDLE, "not outstanding");
    assert_ok(client, lk_poll(client, first, &done));
    ck_assert_uint_eq(done.job, first);
    lk_status status;
    while ((status = lk_poll(client, third, NULL)) == LK_PENDING)
        poll(NULL, 0, 1);
    ck_assert_int_eq(status, LK_OK);
}

TRANSPORT_TEST(any_job_is_the_one_that_finished_first, "--partition side=1")
{
    assert_status(client, lk_poll(client, LK_ANY_JOB, NULL), LK_PENDING);
    assert_refused(client, lk_wait(client, LK_ANY_JOB, LK_FOREVER, NULL), LK_ERR_HANDLE,
                   "no job is outstanding");

    assert_ok(client, lk_submit(endless_plan(client, policy_on("side")), NULL));
    lk_plan *plan = noop_plan(client, lk_policy_default());
    lk_job jobs[3];
    for (int i = 0; i < 3; i++)
        assert_ok(client, lk_submit(plan, &jobs[i]));
    for (int i = 0; i < 3; i++) {
        lk_completion done;
        assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, &done));
        ck_assert_uint_eq(done.job, jobs[i]);
    }
    assert_status(client, lk_poll(client, LK_ANY_JOB, NULL), LK_PENDING);
}

TRANSPORT_TEST(a_full_queue_refuses_jobs_until_one_is_collected, "")
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    for (int i = 0; i < LK_MAX_JOBS; i++)
        assert_ok(client, lk_submit(plan, NULL));
    assert_refused(client, lk_submit(plan, NULL), LK_ERR_FULL, "1024 jobs are outstanding");
    assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, NULL));
    assert_ok(client, lk_submit(plan, NULL));
    assert_status(client, lk_run(plan, NULL), LK_ERR_FULL);
    for (int i = 0; i < LK_MAX_JOBS; i++)
        assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, NULL));
}

TRANSPORT_TEST(jobs_queued_ahead_keep_their_order_and_inputs_over_several_laps, "")
{
    enum { JOBS = 5 * LK_MAX_JOBS + 7 };
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL);
    lk_arg fill[] = {lk_arg_buffer("y", x), lk_arg_input("value", 2)};
    lk_arg dot[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", x)};
    lk_step steps[] = {{"fill", fill, .arg_count = 2}, {"dot", dot, .arg_count = 2}};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, lk_policy_default(), steps, 2, &plan));
    assert_refused(client, lk_plan_set_input(plan, LK_MAX_INPUTS, 0), LK_ERR_ARGUMENT, "outside 0..2");

    for (int submitted = 0, collected = 0; collected < JOBS; collected++) {
        for (; submitted < JOBS && submitted - collected < LK_MAX_JOBS; submitted++) {
            lk_plan_set_input(plan, 2, submitted);
            assert_ok(client, lk_submit(plan, NULL));
        }
        lk_completion done;
        assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, &done));
        ck_assert_double_eq(done.results[0].real, (double)collected * collected);
    }
}

TRANSPORT_TEST(the_descriptor_wakes_an_event_loop_for_every_job, "")
{
    struct pollfd watched = {lk_descriptor(client), POLLIN, 0};
    assert_status(client, lk_poll(client, LK_ANY_JOB, NULL), LK_PENDING);
    ck_assert_int_eq(poll(&watched, 1, 10), 0);

    /* Jobs of many lengths end before, during and after the client's last look. */
    int sleeps = 0;
    for (uint32_t repeat = 1; repeat < 100 || sleeps < 20; repeat++) {
        lk_plan *plan = NULL;
        lk_step step = {.kind = "noop", .repeat = repeat * repeat};
        assert_ok(client, lk_plan_create(client, lk_policy_default(), &step, 1, &plan));
        assert_ok(client, lk_submit(plan, NULL));
        lk_status status;
        for (; (status = lk_poll(client, LK_ANY_JOB, NULL)) == LK_PENDING; sleeps++)
            ck_assert_int_eq(poll(&watched, 1, (int)(PATIENCE_US / 1000)), 1);
        ck_assert_int_eq(status, LK_OK);
        lk_plan_free(plan);
    }
}

TRANSPORT_TEST(a_job_that_misses_its_deadline_is_late_and_valid, "")
{
    lk_buffer *x = buffer_new(client, LK_SHARED, LK_F64, 2, (double[]){3, 4});
    lk_plan *plan = NULL;
    lk_completion done;
    assert_ok(client, lk_plan_dot(client, lk_with_deadline_us(lk_policy_default(), 0.0001), x, x, &plan));
    assert_refused(client, lk_run(plan, &done), LK_LATE, "missed its deadline");
    ck_assert_double_eq(done.results[0].real, 25);

    run_patiently(client, noop_plan(client, lk_with_deadline_us(lk_policy_default(), PATIENCE_US)));
    assert_refused(client, lk_plan_noop(client, lk_with_deadline_us(lk_policy_default(), -1), &plan),
                   LK_ERR_ARGUMENT, "deadline_us cannot be -1");
}

SUITE(client_job)
{
    suite_add(a_wait_ends_at_its_time_limit, ONCE);
    suite_add(a_run_with_a_time_limit_says_which_job_is_pending, ONCE);
    suite_add(each_job_is_collected_once_and_in_any_order, ONCE);
    suite_add(any_job_is_the_one_that_finished_first, ONCE);
    suite_add(a_full_queue_refuses_jobs_until_one_is_collected, ONCE);
    suite_add(jobs_queued_ahead_keep_their_order_and_inputs_over_several_laps, EACH_BACKEND);
    suite_add(the_descriptor_wakes_an_event_loop_for_every_job, ONCE);
    suite_add(a_job_that_misses_its_deadline_is_late_and_valid, ONCE);
}
