/* The workers leave when there is nothing to do, and come back for the next job. */
#include "tests/daemon/scene.h"

/* Many times the idle time that the tests give. */
static void assert_stays_resident(lk_client *client)
{
    int64_t launches = status_integer(client, "launches");
    usleep(50000);
    ck_assert(status_integer(client, "resident"));
    ck_assert_int_eq(status_integer(client, "launches"), launches);
}

TRANSPORT_TEST(idle_workers_leave_and_the_next_job_finds_its_data_as_it_was, "--idle 5ms --relaunch never")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 2, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_dot(client, lk_policy_default(), x, x, &plan));
    for (int round = 1; round <= 3; round++) {
        await_status(client, "resident", false);
        int64_t launches = status_integer(client, "launches");
        assert_ok(client, lk_buffer_write(x, 0, (double[]){round, 1}, 2 * sizeof(double)));
        answer_to(client, "log");
        answer_to(client, "jobs");
        ck_assert_int_eq(status_integer(client, "launches"), launches);

        ck_assert_double_eq(run_patiently(client, plan).results[0].real, round * round + 1);
        ck_assert_int_eq(status_integer(client, "launches"), launches + 1);
    }
}

CLIENT_TEST(no_job_is_lost_at_the_moment_of_leaving, "--sms 2 --idle 300us")
{
    lk_plan *plan = noop_plan(client, lk_policy_default());
    for (int job = 0; job < 200 || status_integer(client, "launches") < 20; job++) {
        run_patiently(client, plan);
        usleep(job * 3 % 1000);
    }
}

CLIENT_TEST(workers_stay_for_a_job_or_a_reservation_unless_that_may_idle, "--sms 3 --idle 5ms")
{
    lk_job job = start_running(client, endless_plan(client, lk_policy_default()));
    assert_stays_resident(client);
    cancel_and_collect(client, job);
    await_status(client, "resident", false);

    assert_ok(client, lk_partition_create(client, "easy", &(lk_partition){.sms = 1, .may_idle = true}));
    await_status(client, "resident", false);
    assert_ok(client, lk_partition_create(client, "strict", &(lk_partition){.sms = 1}));
    assert_stays_resident(client);
    assert_ok(client, lk_partition_delete(client, "strict"));
    await_status(client, "resident", false);
    run_patiently(client, noop_plan(client, policy_on("easy")));
}

CLIENT_TEST(the_cpu_back_end_adds_workers_while_they_are_away, "--idle 1ms")
{
    unsigned beyond = (unsigned)status_integer(client, "sms") % 250 + 1;
    await_status(client, "resident", false);
    assert_ok(client, lk_partition_create(client, "new", &(lk_partition){1, &beyond, .may_idle = true}));
    await_status(client, "resident", false);
    run_patiently(client, noop_plan(client, policy_on("new")));
}

CLIENT_TEST(relaunching_goes_on_without_jobs_while_sms_are_reserved, "--sms 2 --partition a=1 --relaunch 2ms")
{
    await_that(status_integer(client, "launches") > 3);
    run_patiently(client, noop_plan(client, policy_on("a")));
}

SUITE(daemon_idle)
{
    suite_add(idle_workers_leave_and_the_next_job_finds_its_data_as_it_was, EACH_BACKEND);
    suite_add(no_job_is_lost_at_the_moment_of_leaving, EACH_BACKEND);
    suite_add(workers_stay_for_a_job_or_a_reservation_unless_that_may_idle, ONCE);
    suite_add(the_cpu_back_end_adds_workers_while_they_are_away, ONCE);
    suite_add(relaunching_goes_on_without_jobs_while_sms_are_reserved, ONCE);
}
