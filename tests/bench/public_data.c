/* lkbench's cases that read the public data, on small files that stand in for it. */
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/bench/lines.h"

/* Every tour of three cities has the same length, here twice the first distance. */
static json_t *quality_on_three_cities(int distance)
{
    char text[256];
    snprintf(text, sizeof text,
             "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
             "EDGE_WEIGHT_SECTION\n%d %d 0\nEOF\n",
             distance, distance);
    file_write_text("tsp/pcb442.tsp", text);
    return lines_of(shell("LK_TEST_DATA=. " QUICK_ON_CPU "ga/pcb442"));
}

START_TEST(seed_counts_only_within_two_percent_of_the_optimum)
{
    ck_assert_int_eq(mkdir("tsp", 0700), 0);
    /* 50,778 and 2% make 51,793.56. */
    json_t *near = quality_on_three_cities(25896), *far = quality_on_three_cities(25897);
    ck_assert_double_gt(line_number(near, 0, "good_seeds"), 0);
    ck_assert_double_eq(line_number(near, 0, "good_seeds_goal"), 18);
    ck_assert_double_eq(line_number(far, 0, "good_seeds"), 0);
    ck_assert_double_eq_tol(line_number(far, 0, "worst_percent"), 2.00087, 1e-4);
    json_decref(near);
    json_decref(far);
}
END_TEST

START_TEST(absent_tours_are_skipped_with_a_message)
{
    struct outcome run = shell("LK_TEST_DATA=nowhere " QUICK_ON_CPU "ga/pcb442 ga/gr666");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "skipping ga/pcb442: nowhere/tsp/pcb442.tsp does not exist");
    assert_contains(run.err, "skipping ga/gr666: nowhere/tsp/gr666.tsp does not exist");
}
END_TEST

START_TEST(real_case_is_the_geometric_mean_of_the_matrices_with_entries)
{
    ck_assert_int_eq(mkdir("matrices", 0700), 0);
    file_write_text("matrices/a.mtx",
                    "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 5\n2 1 -2\n");
    file_write_text("matrices/b.mtx",
                    "%%MatrixMarket matrix coordinate complex general\n2 2 2\n1 2 1 2\n2 2 3 -4\n");
    file_write_text("matrices/c.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 0\n");
    file_write_text("matrices/README", "no matrix\n");
    json_t *lines = lines_of(shell("LK_TEST_DATA=. " QUICK_ON_CPU "spmv/real"));
    const json_t *all = json_object_get(json_array_get(lines, 0), "all");
    ck_assert_uint_eq(json_array_size(all), 3);
    ck_assert_pstr_eq(line_text(all, 1, "way"), "on the CPU: a.mtx");
    ck_assert_pstr_eq(line_text(all, 2, "way"), "on the CPU: b.mtx");
    double mean = sqrt(line_number(all, 1, "us") * line_number(all, 2, "us"));
    ck_assert_double_eq_tol(line_number(lines, 0, "ours_us"), mean, 1e-4 * mean);
    json_decref(lines);
}
END_TEST

START_TEST(absent_matrices_are_skipped_with_a_message)
{
    struct outcome run =
        shell("LK_TEST_DATA=nowhere " QUICK_ON_CPU "--neighbour spmv/real spmv/real preempt/urgent");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "skipping spmv/real: nowhere/matrices");
    assert_contains(run.err, "skipping preempt/urgent-p99: nowhere/matrices");
}
END_TEST

SUITE(lkbench_public_data)
{
    suite_add(seed_counts_only_within_two_percent_of_the_optimum, ONCE);
    suite_add(absent_tours_are_skipped_with_a_message, ONCE);
    suite_add(real_case_is_the_geometric_mean_of_the_matrices_with_entries, ONCE);
    suite_add(absent_matrices_are_skipped_with_a_message, ONCE);
}
