/* Cancelling jobs, wherever they are. */
#include "tests/daemon/scene.h"
#include "tests/daemon/trace.h"

/* Its result is LENGTH times the square of input 0. */
enum { LENGTH = 40000 };
static lk_plan *square_plan(lk_client *client, lk_policy policy)
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL);
    lk_step steps[] = {{STEP("fill", lk_arg_buffer("y", x), lk_arg_input("value", 0))},
                       {STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", x))}};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, steps, 2, &plan));
    return plan;
}

static lk_job submit_square(lk_client *client, lk_plan *plan, int value)
{
    assert_ok(client, lk_plan_set_input(plan, 0, value));
    return submit(client, plan);
}

static void collect_square(lk_client *client, lk_job job, int value)
{
    lk_completion done;
    assert_ok(client, lk_wait(client, job, PATIENCE_US, &done));
    ck_assert_double_eq(done.results[0].real, (double)LENGTH * value * value);
}

TRANSPORT_TEST(a_queued_job_ends_at_once_and_its_neighbours_are_unharmed, "--sms 2")
{
    enum { JOBS = 12 };
    lk_plan *plan = square_plan(client, lk_policy_default());
    lk_job blocker = start_running(client, endless_plan(client, lk_policy_default())), jobs[JOBS];
    for (int i = 0; i < JOBS; i++)
        jobs[i] = submit_square(client, plan, i);
    for (int i = 0; i < JOBS; i++)
        if (i % 3 != 1)
            ck_assert_double_eq(cancel_and_collect(client, jobs[i]).run_us, 0);
    assert_status(client, lk_poll(client, LK_ANY_JOB, NULL), LK_PENDING);

    cancel_and_collect(client, blocker);
    for (int i = 1; i < JOBS; i += 3)
        collect_square(client, jobs[i], i);
}

TRANSPORT_TEST(a_running_job_stops_on_every_worker_and_its_plan_can_run_again, "--sms 3")
{
    lk_plan *plan = wide_endless_plan(client, lk_policy_default());
    lk_plan *next = square_plan(client, lk_policy_default());
    for (int round = 1; round <= 2; round++) {
        lk_job job = submit(client, plan), follower = submit_square(client, next, round);
        assert_runs_on(client, plan, WORKER(3) - 1);
        ck_assert_double_gt(cancel_and_collect(client, job).run_us, 0);
        collect_square(client, follower, round);
    }
}

/* Short jobs of a known length follow each other into the slot, so a cancel may find its job anywhere. */
TRANSPORT_TEST(cancelling_among_short_jobs_touches_only_those_that_were_named, "--sms 2")
{
    enum { ROUNDS = 20, JOBS = 24 };
    lk_plan *plan = square_plan(client, lk_policy_default());
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        lk_job jobs[JOBS];
        bool named[JOBS];
        for (int i = 0; i < JOBS; i++)
            jobs[i] = submit_square(client, plan, i);
        for (int i = 0; i < JOBS; i++)
            if ((named[i] = rand_r(&seed) % 3 == 0))
                assert_ok(client, lk_cancel(client, jobs[i]));
        for (int i = 0; i < JOBS; i++) {
            lk_completion done;
            lk_status status = lk_wait(client, jobs[i], PATIENCE_US, &done);
            ck_assert(status == LK_OK || (named[i] && status == LK_CANCELLED));
            ck_assert(status != LK_OK || done.results[0].real == (double)LENGTH * i * i);
        }
    }
}

TRANSPORT_TEST(cancelling_all_ends_the_clients_jobs_on_every_partition_and_no_others,
               "--sms 2 --partition side=1")
{
    lk_client *other = client_connect("ring");
    lk_plan *foreign = endless_plan(other, lk_policy_default());
    start_running(other, foreign);
    uint64_t detached = detach_endless(client, policy_on("side"));
    lk_plan *plans[] = {endless_plan(client, policy_on("shared")), endless_plan(client, policy_on("side"))};
    for (int job = 0; job < LK_MAX_JOBS; job++)
        submit(client, plans[job % 2]);
    assert_ok(client, lk_cancel(client, LK_ANY_JOB));
    for (int job = 0; job < LK_MAX_JOBS; job++)
        assert_status(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, NULL), LK_CANCELLED);

    assert_status(other, lk_poll(other, LK_ANY_JOB, NULL), LK_PENDING);
    assert_status(client, lk_detached_wait(client, detached, 0, NULL, NULL), LK_PENDING);
    assert_served(client);
    assert_ok(client, lk_detached_free(client, detached));
    lk_disconnect(other);
}

TRANSPORT_TEST(another_client_cancels_a_job_by_its_id, "--sms 1")
{
    lk_client *other = client_connect("socket");
    lk_plan *plan = endless_plan(client, lk_policy_default());
    lk_job jobs[] = {start_running(client, plan), submit(client, plan)};
    await_status(client, "jobs_active", 2);
    for (int i = 1; i >= 0; i--) {
        uint64_t id = (uint64_t)integer_at(lk_info_at(answer_to(other, "jobs"), (size_t)i), "id");
        assert_ok(other, lk_cancel_id(other, id));
        assert_status(client, lk_wait(client, jobs[i], PATIENCE_US, NULL), LK_CANCELLED);
        assert_refused(other, lk_cancel_id(other, id), LK_ERR_NOT_FOUND, "it may have ended");
        ck_assert_int_eq(status_integer(other, "jobs_active"), i);
    }
    lk_disconnect(other);
}

CLIENT_TEST(a_job_that_higher_priorities_starve_can_be_cancelled, "--sms 1")
{
    lk_client *other = client_connect("socket");
    lk_job preempted = start_running(client, endless_plan(client, lk_policy_default()));
    blockade_begin(client, policy_at("shared", LK_MAX_PRIORITY));
    lk_job never_begun = submit(other, noop_plan(other, lk_policy_default()));
    cancel_and_collect(other, never_begun);
    cancel_and_collect(client, preempted);
    lk_disconnect(other);
}

TRANSPORT_TEST(a_job_that_has_got_to_its_end_keeps_its_result, "")
{
    lk_plan *plan = square_plan(client, lk_policy_default());
    lk_job job = submit_square(client, plan, 3);
    run_patiently(client, plan);
    assert_ok(client, lk_cancel(client, job));
    assert_ok(client, lk_cancel(client, LK_ANY_JOB));
    collect_square(client, job, 3);
    assert_refused(client, lk_cancel(client, job), LK_ERR_HANDLE, "not outstanding");
}

SUITE(daemon_cancel)
{
    suite_add(a_queued_job_ends_at_once_and_its_neighbours_are_unharmed, ONCE);
    suite_add(a_running_job_stops_on_every_worker_and_its_plan_can_run_again, EACH_BACKEND);
    suite_add(cancelling_among_short_jobs_touches_only_those_that_were_named, EACH_BACKEND);
    suite_add(cancelling_all_ends_the_clients_jobs_on_every_partition_and_no_others, ONCE);
    suite_add(another_client_cancels_a_job_by_its_id, ONCE);
    suite_add(a_job_that_higher_priorities_starve_can_be_cancelled, EACH_BACKEND);
    suite_add(a_job_that_has_got_to_its_end_keeps_its_result, ONCE);
}
