#include "client/lkctl/histogram.h"
#include "tests/client/lkctl/lkctl.h"

START_TEST(percentiles_are_within_a_fifth_of_a_percent)
{
    static struct histogram histogram;
    histogram_add(&histogram, 1000003);
    ck_assert_double_eq(histogram_us(&histogram, 500), 1000.003);
    for (int64_t us = 999; us > 0; us--)
        histogram_add(&histogram, us * 1000);
    for (int per_mille = 1; per_mille < 1000; per_mille++)
        ck_assert_double_eq_tol(histogram_us(&histogram, per_mille), per_mille, per_mille * 0.002);
    ck_assert_double_eq(histogram_us(&histogram, 1000), 1000.003);
    histogram_add(&histogram, INT64_MAX);
    ck_assert_double_eq(histogram_us(&histogram, 1000), (double)INT64_MAX / 1e3);
}
END_TEST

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

SUITE(lkctl_latency)
{
    suite_add(percentiles_are_within_a_fifth_of_a_percent, ONCE);
    suite_add(latency_runs_back_to_back_or_once_a_period, EACH_BACKEND);
    suite_add(overdue_jobs_count_from_their_release_and_the_run_still_ends, ONCE);
}
