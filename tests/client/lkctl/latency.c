#include <sched.h>

#include "tests/client/lkctl/lkctl.h"

START_TEST(latency_runs_back_to_back_or_once_a_period)
{
    pid_t daemon = daemon_start("--partition control=1");
    json_t *run = lkctl_json("latency --duration 50ms");
    ck_assert_str_eq(text_in(run, "kind"), "noop");
    ck_assert_double_ge(number_in(run, "jobs"), 1);
    ck_assert_double_eq(number_in(run, "missed"), 0);
    ck_assert_double_gt(number_in(run, "p50_us"), 0);
    ck_assert_double_le(number_in(run, "p50_us"), number_in(run, "p99_us"));
    ck_assert_double_le(number_in(run, "p99_us"), number_in(run, "p999_us"));
    ck_assert_double_le(number_in(run, "p999_us"), number_in(run, "max_us"));

    run =
        lkctl_json("latency --period 5ms --duration 100ms --deadline 1min --partition control spmv grid:8x8");
    ck_assert_str_eq(text_in(run, "partition"), "control");
    ck_assert_double_eq(number_in(run, "jobs") + number_in(run, "skipped"), 20);
    ck_assert_double_eq(number_in(run, "missed"), 0);

    struct outcome late = shell("lkctl latency --duration 10ms --deadline 1ns --json");
    ck_assert_int_eq(late.status, 4);
    run = parse_report(late.out);
    ck_assert_double_eq(number_in(run, "missed"), number_in(run, "jobs"));
    daemon_stop(daemon);
}
END_TEST

START_TEST(latency_takes_each_kind)
{
    static const char *const jobs[][2] = {{"spmv", "dense:8x4 --transpose --beta 1i --y random:4"},
                                          {"permute", "grid:2x2 --order order.txt"},
                                          {"bfs", "grid:8x8 --source 1,2 --max-depth 3"}};
    pid_t daemon = daemon_start("");
    file_write_text("order.txt", "1 2 3 0\n");
    for (size_t i = 0; i < COUNT(jobs); i++) {
        json_t *run = lkctl_json("latency --duration 20ms %s %s", jobs[i][0], jobs[i][1]);
        ck_assert_str_eq(text_in(run, "kind"), jobs[i][0]);
        ck_assert_double_ge(number_in(run, "jobs"), 1);
        ck_assert_double_eq(number_in(run, "missed"), 0);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(overdue_jobs_count_from_their_release_and_the_run_still_ends)
{
    pid_t daemon = daemon_start("");
    json_t *run = lkctl_json("latency --period 1ns --duration 100ms");
    ck_assert_double_eq(number_in(run, "jobs") + number_in(run, "skipped"), 1e8);
    ck_assert_double_gt(number_in(run, "skipped"), 0);
    ck_assert_double_eq(number_in(run, "missed"), number_in(run, "jobs"));
    /* The last job was due within the first 100 ms, and ended a second after them. */
    ck_assert_double_gt(number_in(run, "max_us"), 0.9e6);
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_histogram_and_the_worst_jobs_account_for_the_time)
{
    static const char *const parts[] = {"behind_us", "release_us", "queue_us",
                                        "run_us",    "rest_us",    "notice_us"};
    pid_t daemon = daemon_start("");
    json_t *run = lkctl_json("latency --period 2ms --duration 60ms spmv grid:8x8"), *item = NULL;
    size_t i = 0;
    double jobs = 0, edge = 0;
    json_array_foreach (json_object_get(run, "histogram"), i, item) {
        ck_assert_double_lt(edge, number_in(run, "max_us") * 1.005);
        edge = number_in(item, "below_us");
        jobs += number_in(item, "jobs");
    }
    ck_assert_double_gt(edge, number_in(run, "max_us"));
    ck_assert_double_eq(jobs, number_in(run, "jobs"));

    ck_assert_double_eq((double)json_array_size(json_object_get(run, "worst")), fmin(jobs, 10));
    json_array_foreach (json_object_get(run, "worst"), i, item) {
        double sum = 0;
        for (size_t part = 0; part < COUNT(parts); part++)
            sum += number_in(item, parts[part]);
        ck_assert_double_eq_tol(sum, number_in(item, "latency_us"), 1e-4);
        ck_assert_double_le(number_in(item, "latency_us"), number_in(run, "max_us"));
        ck_assert_double_ge(number_in(item, "release_us"), 0);
        ck_assert_double_ge(number_in(item, "notice_us"), 0);
        ck_assert_double_eq_tol(number_in(item, "at_s"), number_in(item, "job") * 0.002, 1e-9);
    }

    const char *text = shell("lkctl latency --duration 10ms --deadline 1ns | tr -s ' '").out;
    assert_contains(text, " below_us jobs\n");
    assert_contains(text, "#\n");
    assert_contains(text,
                    "\njob at_s time latency_us behind_us release_us queue_us run_us rest_us notice_us\n");
    assert_contains(text, "\nMisses by their longest part: behind=0 ");
    daemon_stop(daemon);
}
END_TEST

/* Ten jobs are done, so some of them have been counted. */
#define AWAIT_JOBS AWAIT("status", "^jobs_done +[0-9]{2}")

START_TEST(ctrl_c_reports_what_was_measured)
{
    pid_t daemon = daemon_start("");
    json_t *run = expect_report(
        0, "", "lkctl latency --json --period 1ms --duration 1h & " AWAIT_JOBS "kill -INT $!; wait $!");
    ck_assert(json_is_true(json_object_get(run, "interrupted")));
    ck_assert_double_ge(number_in(run, "jobs"), 8);
    ck_assert_double_le(number_in(run, "jobs") + number_in(run, "skipped"),
                        number_in(run, "elapsed_s") * 1000 + 2);
    daemon_stop(daemon);
}
END_TEST

START_TEST(ctrl_c_ends_the_wait_for_a_job_that_is_starved)
{
    pid_t daemon = daemon_start("--sms 1");
    ck_assert_int_eq(shell("lkctl submit noop --detach --repeat 4000000000 --priority 9").status, 0);
    json_t *run = expect_report(
        0, "", "lkctl latency --json --duration 1h & " AWAIT("jobs", " no$") "kill -INT $!; wait $!");
    ck_assert(json_is_true(json_object_get(run, "interrupted")));
    daemon_stop(daemon);
}
END_TEST

START_TEST(what_was_measured_outlives_the_daemon)
{
    pid_t daemon = daemon_start("");
    struct outcome outcome =
        shell("lkctl latency --json --period 1ms --duration 1h & " AWAIT_JOBS "kill %d; wait $!", daemon);
    ck_assert_int_eq(child_wait(daemon), 0);
    ck_assert_msg(outcome.status == 3, "ended with %d: %s", outcome.status, outcome.err);
    ck_assert_double_ge(number_in(parse_report(outcome.out), "jobs"), 8);
}
END_TEST

START_TEST(refused_jobs_are_misses)
{
    pid_t daemon = daemon_start("");
    json_t *run =
        expect_report(4, "missed the deadline",
                      "lkctl latency --json --period 1ms --duration 50ms --deadline 1ns --refuse-late");
    ck_assert_double_eq(number_in(run, "missed"), number_in(run, "jobs"));
    ck_assert_double_gt(number_in(run, "refused"), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(jobs_that_time_out_are_counted_and_make_status_1)
{
    pid_t daemon = daemon_start("");
    struct outcome outcome = shell("lkctl latency --json --duration 50ms --time-limit 1us spmv grid:400x400");
    json_t *run = parse_report(outcome.out);
    /* A job may get to its end before the dispatcher gets a core. */
    ck_assert_int_eq(outcome.status, number_in(run, "timed_out") > 0);
    ck_assert_double_eq(number_in(run, "missed"), number_in(run, "timed_out"));
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_load_works_on_shared_and_ends_with_lkctl)
{
    pid_t daemon = daemon_start("--partition control=1");
    json_t *run =
        expect_report(0, "", "LK_PARTITION=control lkctl latency --json --load --period 1ms --duration 50ms");
    ck_assert_str_eq(text_in(run, "partition"), "control");
    ck_assert_double_ge(number_in(json_object_get(run, "load"), "spmv_jobs"), 0);
    ck_assert_double_ge(number_in(json_object_get(run, "load"), "upload_bytes"), 0);
    ck_assert_double_ge(number_in(named(lkctl_json("partition list"), "partitions", "shared"), "jobs_done"),
                        1);
    shell(AWAIT("status", "^connections +1$") AWAIT("status", "^jobs_active +0$"));
    daemon_stop(daemon);
}
END_TEST

START_TEST(core_pins_the_measuring_thread)
{
    pid_t daemon = daemon_start("");
    int core = sched_getcpu();
    struct outcome outcome =
        shell("lkctl latency --core %d --period 1ms --duration 1h > /dev/null & " AWAIT_JOBS
              "taskset -cp $!; kill $!; wait $!",
              core);
    char words[32];
    snprintf(words, sizeof words, "list: %d\n", core);
    assert_contains(outcome.out, words);
    expect_failure("latency --core 1023", 2, "cannot run on core 1023");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_latency)
{
    suite_add(latency_runs_back_to_back_or_once_a_period, EACH_BACKEND);
    suite_add(latency_takes_each_kind, EACH_BACKEND);
    suite_add(overdue_jobs_count_from_their_release_and_the_run_still_ends, ONCE);
    suite_add(the_histogram_and_the_worst_jobs_account_for_the_time, EACH_BACKEND);
    suite_add(ctrl_c_reports_what_was_measured, ONCE);
    suite_add(ctrl_c_ends_the_wait_for_a_job_that_is_starved, ONCE);
    suite_add(what_was_measured_outlives_the_daemon, ONCE);
    suite_add(refused_jobs_are_misses, ONCE);
    suite_add(jobs_that_time_out_are_counted_and_make_status_1, ONCE);
    suite_add(the_load_works_on_shared_and_ends_with_lkctl, EACH_BACKEND);
    suite_add(core_pins_the_measuring_thread, ONCE);
}
