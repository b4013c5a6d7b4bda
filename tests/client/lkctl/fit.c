#include "client/lkctl/search.h"
#include "tests/client/lkctl/lkctl.h"

START_TEST(the_search_finds_every_threshold_in_few_steps)
{
    for (unsigned most = 1; most <= 131; most++) {
        for (unsigned needed = 1; needed <= most + 1; needed++) {
            struct search search = {.most = most};
            unsigned steps = 0, largest = 0;
            for (unsigned size; (size = search_next(&search)); steps++) {
                largest = size > largest ? size : largest;
                search_record(&search, size, size >= needed);
            }
            ck_assert(search.enough == (needed <= most ? needed : 0) && largest <= most && steps <= 14);
        }
    }
}
END_TEST

START_TEST(a_loose_deadline_fits_on_one_sm_and_the_partition_goes)
{
    pid_t daemon = daemon_start("");
    json_t *fit = lkctl_json("latency --fit 1min --duration 10ms --guard --load spmv grid:8x8");
    ck_assert_double_eq(number_in(fit, "fit_sms"), 1);
    ck_assert_double_eq(number_in(fit, "sms"), 1);
    ck_assert_double_gt(number_in(fit, "p999_us"), 0);
    ck_assert_uint_eq(json_array_size(json_object_get(fit, "tried")), 1);
    ck_assert_ptr_nonnull(json_object_get(fit, "load"));
    assert_contains(shell("lkctl latency --fit 1min --duration 1ms").out, "met at p99.9 with 1 SM.\n");
    shell("while lkctl partition list | grep -q fit-; do sleep 0.01; done");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_deadline_that_no_size_meets_is_status_4)
{
    static const double sizes[] = {1, 2, 4, 5};
    pid_t daemon = daemon_start("--sms 7 --partition other=1");
    json_t *fit = expect_report(4, "no size up to 5 SMs meets 0.001 us",
                                "lkctl latency --json --fit 1ns --duration 5ms");
    ck_assert(json_is_null(json_object_get(fit, "fit_sms")));
    json_t *tried = json_object_get(fit, "tried");
    ck_assert_uint_eq(json_array_size(tried), COUNT(sizes));
    for (size_t i = 0; i < COUNT(sizes); i++) {
        ck_assert_double_eq(number_in(json_array_get(tried, i), "sms"), sizes[i]);
        ck_assert(json_is_false(json_object_get(json_array_get(tried, i), "met")));
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(on_the_cpu_no_size_is_above_the_daemons_sms)
{
    pid_t daemon = daemon_start("");
    double sms = number_in(lkctl_json("status"), "sms");
    json_t *tried = json_object_get(
        expect_report(4, "no size", "lkctl latency --json --fit 1ns --duration 1ms"), "tried");
    ck_assert_double_eq(number_in(json_array_get(tried, json_array_size(tried) - 1), "sms"), sms);
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_partition_has_the_flags_and_an_interrupted_size_is_not_judged)
{
    pid_t daemon = daemon_start("");
    json_t *fit =
        expect_report(4, "interrupted before any size met",
                      "lkctl latency --json --fit 1min --period 1ms --duration 1h --guard --lend & " AWAIT(
                          "partition list", "^fit-.* guard,lend +[0-9]+ +[1-9]") "kill -INT $!; wait $!");
    ck_assert(json_is_null(json_object_get(json_array_get(json_object_get(fit, "tried"), 0), "met")));
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_fit)
{
    suite_add(the_search_finds_every_threshold_in_few_steps, ONCE);
    suite_add(a_loose_deadline_fits_on_one_sm_and_the_partition_goes, EACH_BACKEND);
    suite_add(a_deadline_that_no_size_meets_is_status_4, EACH_BACKEND);
    suite_add(on_the_cpu_no_size_is_above_the_daemons_sms, ONCE);
    suite_add(the_partition_has_the_flags_and_an_interrupted_size_is_not_judged, ONCE);
}
