#include "client/lkctl/tally.h"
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

START_TEST(jobs_behind_a_stall_do_not_hide_smaller_stalls)
{
    static struct tally tally;
    for (int64_t i = 0; i < 1000; i++) {
        struct sample sample = {.number = i, .parts_ns[PART_RUN] = 10};
        if (i == 100)
            sample.parts_ns[PART_QUEUE] = 9000;
        if (i > 100 && i <= 150)
            sample.parts_ns[PART_BEHIND] = 9000 - i;
        if (i == 900)
            sample.parts_ns[PART_NOTICE] = 200;
        tally_add(&tally, &sample, 100);
    }
    ck_assert_int_eq(tally.worst_count, WORST_KEPT);
    ck_assert_int_eq(tally.worst[0].number, 100);
    ck_assert_int_eq(tally.worst[1].number, 900);
    ck_assert_int_eq(tally.missed, 52);
    ck_assert_int_eq(tally.missed_in[PART_QUEUE], 1);
    ck_assert_int_eq(tally.missed_in[PART_BEHIND], 50);
    ck_assert_int_eq(tally.missed_in[PART_NOTICE], 1);
}
END_TEST

START_TEST(a_refusal_is_a_miss_and_does_not_flatter_the_percentiles)
{
    static struct tally tally;
    tally_add(&tally, &(struct sample){.parts_ns[PART_REST] = 1000, .status = LK_REFUSED}, 0);
    ck_assert(isnan(histogram_us(&tally.times, 500)));
    tally_add(&tally, &(struct sample){.parts_ns[PART_RUN] = 7000}, 0);
    ck_assert_int_eq(tally.jobs, 2);
    ck_assert_int_eq(tally.missed, 1);
    ck_assert_int_eq(tally.refused, 1);
    ck_assert_double_eq(histogram_us(&tally.times, 500), 7);
}
END_TEST

SUITE(lkctl_tally)
{
    suite_add(percentiles_are_within_a_fifth_of_a_percent, ONCE);
    suite_add(jobs_behind_a_stall_do_not_hide_smaller_stalls, ONCE);
    suite_add(a_refusal_is_a_miss_and_does_not_flatter_the_percentiles, ONCE);
}
