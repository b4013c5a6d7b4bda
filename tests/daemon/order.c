/* The order between the queues of a partition. With one worker, the log shows it plainly. */
#include "tests/daemon/scene.h"
#include "tests/daemon/trace.h"

CLIENT_TEST(a_higher_priority_preempts_an_endless_job_which_then_goes_on, "--sms 1")
{
    lk_client *urgent = client_connect("ring");
    lk_plan *low = endless_plan(client, policy_at("shared", -1));
    lk_job preempted = start_running(client, low);
    struct blockade blockade = blockade_begin(urgent, lk_policy_default());
    run_patiently(urgent, noop_plan(urgent, policy_at("shared", 1)));
    struct trace before = trace_of(client, low);
    usleep(20000);
    ck_assert_uint_eq(workers_since(client, low, &before), 0);

    blockade_end(urgent, blockade);
    assert_runs_on(client, low, WORKER(0));
    assert_status(client, lk_poll(client, preempted, NULL), LK_PENDING);
    lk_disconnect(urgent);
}

CLIENT_TEST(no_lower_tile_comes_between_the_phases_of_an_urgent_job, "--sms 1")
{
    enum { PHASES = 2000 };
    lk_client *urgent = client_connect("ring");
    lk_plan *plan = NULL;
    assert_ok(urgent,
              lk_plan_create(urgent, policy_at("shared", 1), &(lk_step){"noop", .repeat = PHASES}, 1, &plan));
    start_running(client, endless_plan(client, lk_policy_default()));
    run_patiently(urgent, plan);

    /* A worker that is held up for long stops waiting, so this allows for one such break. */
    const lk_info *log = answer_to(client, "log");
    int64_t longest_run = 0;
    for (size_t i = 0; i < lk_info_count(log); i++) {
        const lk_info *entry = lk_info_at(log, i);
        int64_t tiles = lk_info_integer(lk_info_get(entry, "tiles"));
        if ((uint64_t)lk_info_integer(lk_info_get(entry, "plan")) == lk_plan_id(plan) && tiles > longest_run)
            longest_run = tiles;
    }
    ck_assert_int_ge(longest_run, PHASES / 2);
    lk_disconnect(urgent);
}

enum { RIVALS = RANKS + 2 };

/* Lets a job of each policy, each in a queue of its own, gather behind a blockade. True if they then run in
 * order. */
static bool run_in_order(lk_client *client, const lk_policy policies[RIVALS])
{
    static const int arrivals[RIVALS] = {4, 1, 5, 3, 0, 2};
    struct blockade blockade = blockade_begin(client, policy_at("shared", LK_MAX_PRIORITY));
    lk_plan *plans[RIVALS];
    uint64_t ids[RIVALS];
    for (int i = 0; i < RIVALS; i++) {
        plans[arrivals[i]] = noop_plan(client, policies[arrivals[i]]);
        assert_ok(client, lk_detach(plans[arrivals[i]], NULL, 0, NULL, &ids[i]));
    }
    blockade_end(client, blockade);
    for (int i = 0; i < RIVALS; i++)
        assert_ok(client, lk_detached_wait(client, ids[i], PATIENCE_US, NULL, NULL));

    bool in_order = true;
    int64_t began[RIVALS];
    for (int i = 0; i < RIVALS; i++) {
        await_that((began[i] = trace_of(client, plans[i]).began_ns) != 0);
        in_order &= i == 0 || began[i - 1] < began[i];
    }
    return in_order;
}

CLIENT_TEST(waiting_jobs_run_by_priority_whatever_their_deadlines, "--sms 1")
{
    lk_policy policies[RIVALS];
    for (int i = 0; i < RIVALS; i++)
        policies[i] = lk_with_deadline_us(policy_at("shared", 2 - i), (RIVALS - i) * PATIENCE_US);
    ck_assert(run_in_order(client, policies));
}

CLIENT_TEST(at_equal_priority_the_earliest_deadline_runs_first, "--sms 1")
{
    lk_policy policies[RIVALS];
    for (int i = 0; i < RIVALS; i++)
        policies[i] = lk_with_deadline_us(lk_policy_default(), i < RIVALS - 1 ? (i + 1) * PATIENCE_US : 0);
    /* On a machine that stalls, a queue is passed over for so long that it has its turn all the same. */
    await_that(run_in_order(client, policies));
}

CLIENT_TEST(a_job_with_a_deadline_does_not_starve_one_without, "--sms 1")
{
    lk_client *dated = client_connect("ring");
    start_running(dated, endless_plan(dated, lk_with_deadline_us(lk_policy_default(), 1)));
    assert_served(client);
    lk_disconnect(dated);
}

CLIENT_TEST(many_endless_jobs_all_have_turns_and_let_a_short_one_through, "--sms 2")
{
    enum { HOGS = 6 * RANKS };
    lk_plan *hogs[HOGS];
    for (int h = 0; h < HOGS; h++) {
        hogs[h] = endless_plan(client, lk_policy_default());
        assert_ok(client, lk_detach(hogs[h], NULL, 0, NULL, &(uint64_t){0}));
    }
    for (int h = 0; h < HOGS; h++)
        await_that(trace_of(client, hogs[h]).began_ns);
    assert_served(client);
    ck_assert_int_eq(status_integer(client, "jobs_active"), HOGS);
}

CLIENT_TEST(no_job_keeps_a_device_buffer_from_being_made, "--sms 1")
{
    enum { LENGTH = 100000 };
    for (int h = 0; h < 3 * RANKS; h++)
        detach_endless(client, policy_at("shared", LK_MAX_PRIORITY));
    submit(client, endless_plan(client, policy_at("shared", LK_MAX_PRIORITY)));
    char *contents = buffer_contents(client, buffer_new(client, LK_DEVICE, LK_U8, LENGTH, NULL));
    static const char zeros[LENGTH];
    ck_assert(memcmp(contents, zeros, LENGTH) == 0);
    free(contents);
}

CLIENT_TEST(a_full_queue_does_not_starve_a_single_job, "--sms 1")
{
    lk_client *greedy = client_connect("ring");
    lk_plan *plan = NULL, *single = noop_plan(client, lk_policy_default());
    assert_ok(greedy,
              lk_plan_create(greedy, lk_policy_default(), &(lk_step){"noop", .repeat = 200000}, 1, &plan));
    for (int job = 0; job < LK_MAX_JOBS; job++)
        submit(greedy, plan);
    await_that(trace_of(greedy, plan).began_ns);
    run_patiently(client, single);
    ck_assert_int_gt(status_integer(client, "jobs_active"), LK_MAX_JOBS / 2);
    lk_disconnect(greedy);
}

SUITE(daemon_order)
{
    suite_add(a_higher_priority_preempts_an_endless_job_which_then_goes_on, EACH_BACKEND);
    suite_add(no_lower_tile_comes_between_the_phases_of_an_urgent_job, EACH_BACKEND);
    suite_add(waiting_jobs_run_by_priority_whatever_their_deadlines, EACH_BACKEND);
    suite_add(at_equal_priority_the_earliest_deadline_runs_first, ONCE);
    suite_add(a_job_with_a_deadline_does_not_starve_one_without, ONCE);
    suite_add(many_endless_jobs_all_have_turns_and_let_a_short_one_through, EACH_BACKEND);
    suite_add(no_job_keeps_a_device_buffer_from_being_made, EACH_BACKEND);
    suite_add(a_full_queue_does_not_starve_a_single_job, ONCE);
}
