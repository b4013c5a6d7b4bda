/* lkbench's cases that run beside a neighbour. */
#include "tests/bench/lines.h"

START_TEST(case_with_a_neighbour_shows_both_percentiles_and_its_rate)
{
    struct outcome run = shell("CUDA_VISIBLE_DEVICES= lkbench --seconds 0.5 preempt/urgent");
    ck_assert_msg(run.status == 0, "%.2000s", run.err);
    assert_contains(run.out, "preempt/urgent-p99 on CPU beside spmv/stencil (grid:512x512): ");
    assert_contains(run.out, "p50");
    assert_contains(run.out, "jobs/s");
}
END_TEST

START_TEST(recall_has_a_looser_goal_beside_a_large_solve)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "--neighbour spmv/stencil --neighbour poisson/4095x4095 "
                                                "--neighbour poisson/255x255x255 preempt/recall"));
    ck_assert_double_eq(line_number(lines, 0, "ours_us_goal"), 20);
    ck_assert_double_eq(line_number(lines, 1, "ours_us_goal"), 40);
    ck_assert_double_eq(line_number(lines, 2, "ours_us_goal"), 40);
    json_decref(lines);
}
END_TEST

static void assert_looser_recall_beside(const char *name)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "--neighbour %s preempt/recall", name));
    ck_assert_pstr_eq(line_text(lines, 0, "neighbour"), name);
    ck_assert_double_eq(line_number(lines, 0, "ours_us_goal"), 40);
    json_decref(lines);
}

START_TEST(recall_has_a_looser_goal_beside_any_population)
{
    static const char *const names[] = {"ga/small",   "ga/large",      "ga/island",    "ga/genomes",
                                        "ga/mutants", "ga/tours-1000", "ga/tours-8192"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_looser_recall_beside(names[i]);
}
END_TEST

START_TEST(recall_has_a_looser_goal_beside_arrays_and_bodies)
{
    static const char *const names[] = {"sort/small",      "sort/large",  "saxpy/large",
                                        "transpose/large", "nbody/small", "nbody/large"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_looser_recall_beside(names[i]);
}
END_TEST

START_TEST(only_cases_with_a_neighbour_run_once_for_each)
{
    json_t *lines = lines_of(
        shell(QUICK_ON_CPU "--neighbour bfs/small --neighbour spmv/dense spmv/small preempt/urgent"));
    ck_assert_uint_eq(json_array_size(lines), 3);
    ck_assert_pstr_eq(line_text(lines, 0, "neighbour"), NULL);
    ck_assert_pstr_eq(line_text(lines, 1, "neighbour"), "spmv/dense");
    ck_assert_pstr_eq(line_text(lines, 2, "neighbour"), "bfs/small");
    json_decref(lines);
}
END_TEST

SUITE(lkbench_neighbours)
{
    suite_add(case_with_a_neighbour_shows_both_percentiles_and_its_rate, ONCE);
    suite_add(recall_has_a_looser_goal_beside_a_large_solve, ONCE);
    suite_add(recall_has_a_looser_goal_beside_any_population, ONCE);
    suite_add(recall_has_a_looser_goal_beside_arrays_and_bodies, ONCE);
    suite_add(only_cases_with_a_neighbour_run_once_for_each, ONCE);
}
