/* Each of lkbench's cases runs on the CPU, on its own input and with its own goals. */
#include <math.h>
#include <stdio.h>

#include "tests/bench/lines.h"

static void assert_cases_and_inputs(const json_t *lines, const char *const expected[][2], size_t count)
{
    ck_assert_uint_eq(json_array_size(lines), count);
    for (size_t i = 0; i < count; i++) {
        ck_assert_pstr_eq(line_text(lines, i, "case"), expected[i][0]);
        ck_assert_pstr_eq(line_text(lines, i, "input"), expected[i][1]);
        ck_assert_double_gt(line_number(lines, i, "ours_us"), 0);
    }
}

START_TEST(each_generated_workload_is_checked_and_timed_on_its_own_input)
{
    static const char *const expected[][2] = {
        {"spmv/stencil", "grid:512x512"},  {"spmv/fem", "fem:18x18x18"}, {"spmv/random", "random:80000"},
        {"spmv/powerlaw", "kronecker:15"}, {"spmv/coo", "kronecker:15"}, {"spmv/dense", "dense:1024x2048"},
        {"bfs/road", "road:256x256"},      {"bfs/small", "road:64x64"},  {"bfs/kronecker", "kronecker:15"}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "bfs/ spmv/st spmv/f spmv/ra spmv/p spmv/c spmv/d"));
    assert_cases_and_inputs(lines, expected, sizeof expected / sizeof *expected);
    json_decref(lines);
}
END_TEST

START_TEST(road_is_searched_from_its_centre)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "bfs/road"));
    /* A corner of 256 x 256 is 256 steps from the centre, and 510 from the opposite one. */
    double levels = line_number(lines, 0, "ours_us") / line_number(lines, 0, "level_us");
    ck_assert_double_gt(levels, 240);
    ck_assert_double_lt(levels, 380);
    ck_assert_double_eq(line_number(lines, 0, "level_us_goal"), 4);
    json_decref(lines);
}
END_TEST

START_TEST(each_poisson_case_has_its_goals_and_the_methods_that_can_do_its_size)
{
    static const struct {
        const char *name, *input;
        double goal_us;
        bool bcr;
    } expected[] = {{"poisson/63x63", "63x63", 0, true},       {"poisson/255x255", "255x255", 0, true},
                    {"poisson/1023x1023", "127x127", 0, true}, {"poisson/4095x4095", "255x255", 600, true},
                    {"poisson/63x63x63", "15x15x15", 0, true}, {"poisson/255x255x255", "31x31x31", 700, true},
                    {"poisson/1000x1000", "142x142", 0, false}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "poisson/"));
    ck_assert_uint_eq(json_array_size(lines), sizeof expected / sizeof *expected);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        ck_assert_pstr_eq(line_text(lines, i, "case"), expected[i].name);
        ck_assert_pstr_eq(line_text(lines, i, "input"), expected[i].input);
        ck_assert_double_eq(line_number(lines, i, "ours_us_goal"), expected[i].goal_us);
        ck_assert_double_eq(line_number(lines, i, "ours_us"), line_way_us(lines, i, "on the CPU"));
        ck_assert_double_gt(line_way_us(lines, i, "dense"), 0);
        ck_assert_int_eq(line_way_us(lines, i, "bcr2") > 0, expected[i].bcr);
        ck_assert_double_eq(line_number(lines, i, "radix4_speedup_goal"), expected[i].bcr);
        ck_assert_double_eq(line_number(lines, i, "scratch_share_goal"), 2);
        ck_assert_double_le(line_number(lines, i, "scratch_share"), 2);
    }
    double ratio = line_way_us(lines, 0, "bcr2") / line_way_us(lines, 0, "bcr4");
    ck_assert_double_eq_tol(line_number(lines, 0, "radix4_speedup"), ratio, 1e-4 * ratio);
    json_decref(lines);
}
END_TEST

START_TEST(generation_is_shown_against_its_goal)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "ga/small ga/large"));
    ck_assert_pstr_eq(line_text(lines, 0, "input"), "1024 of 32 genes");
    ck_assert_double_gt(line_number(lines, 0, "ours_us"), 0);
    ck_assert_double_eq(line_number(lines, 0, "ours_us_goal"), 7);
    ck_assert_double_eq(line_number(lines, 1, "ours_us_goal"), 40);
    json_decref(lines);
}
END_TEST

START_TEST(kernel_chain_and_gradients_are_checked_and_timed_on_their_own_inputs)
{
    static const char *const expected[][2] = {{"kernel/small", "4096 points"},
                                              {"chain/ten", "1024 points"},
                                              {"cg/small", "grid:128x128"},
                                              {"cg/large", "grid:256x256"}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "kernel/ chain/ cg/"));
    assert_cases_and_inputs(lines, expected, sizeof expected / sizeof *expected);
    ck_assert_double_eq(line_number(lines, 0, "ours_us"), line_way_us(lines, 0, "on the CPU"));
    ck_assert_double_gt(line_way_us(lines, 0, "on the CPU: device buffers"), 0);
    assert_contains(line_text(lines, 2, "remark"), "for an iteration, in jobs of 200 ");
    json_decref(lines);
}
END_TEST

START_TEST(sort_is_shown_with_the_scratch_that_its_plan_takes)
{
    static const char *const expected[][2] = {{"sort/small", "65536 keys"}, {"sort/large", "524288 keys"}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "sort/"));
    assert_cases_and_inputs(lines, expected, sizeof expected / sizeof *expected);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        ck_assert_double_eq(line_number(lines, i, "scratch_share_goal"), 1.2);
        ck_assert_double_gt(line_number(lines, i, "scratch_share"), 0);
        ck_assert_double_le(line_number(lines, i, "scratch_share"), 1.2);
    }
    json_decref(lines);
}
END_TEST

START_TEST(saxpy_transpose_and_bodies_are_checked_and_timed_on_their_own_inputs)
{
    static const char *const expected[][2] = {{"saxpy/large", "4194304 numbers"},
                                              {"transpose/large", "1024x1024"},
                                              {"nbody/small", "1024 bodies"},
                                              {"nbody/large", "2048 bodies"}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "saxpy/ transpose/ nbody/"));
    assert_cases_and_inputs(lines, expected, sizeof expected / sizeof *expected);
    ck_assert_pstr_eq(line_text(lines, 2, "remark"), "for a step, in jobs of 100");
    json_decref(lines);
}
END_TEST

START_TEST(slowdown_is_the_worst_of_any_kind_after_either_load)
{
    static const char *const kinds[] = {"the empty job",   "spmv/small",        "spmv/stencil", "bfs/small",
                                        "poisson/255x255", "poisson/1023x1023", "ga/small",     "cg/small"};
    static const char *const stages[] = {"before loading", "with one module", "with both modules"};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "module/slowdown"));
    double worst = 0;
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        double us[3];
        for (size_t stage = 0; stage < 3; stage++) {
            char way[64];
            snprintf(way, sizeof way, "%s, %s", kinds[kind], stages[stage]);
            us[stage] = line_way_us(lines, 0, way);
            ck_assert_double_gt(us[stage], 0);
        }
        worst = fmax(worst, fmax(us[1], us[2]) / us[0]);
    }
    ck_assert_double_eq_tol(1 + line_number(lines, 0, "slowdown_percent") / 100, worst, 1e-4 * worst);
    ck_assert_double_eq(line_number(lines, 0, "slowdown_percent_goal"), 3);
    json_decref(lines);
}
END_TEST

START_TEST(pause_is_shown_beside_the_daemons_own_times)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "module/pause"));
    ck_assert_double_gt(line_number(lines, 0, "ours_us"), 0);
    ck_assert_double_eq(line_number(lines, 0, "ours_us"),
                        line_way_us(lines, 0, "the longest job during a load"));
    /* Threads need not pause, but no compiler starts in a millisecond. */
    ck_assert_double_gt(line_number(lines, 0, "build_us"), 1000);
    ck_assert_double_lt(line_number(lines, 0, "pause_us"), line_number(lines, 0, "build_us"));
    json_decref(lines);
}
END_TEST

SUITE(lkbench_cases)
{
    suite_add(each_generated_workload_is_checked_and_timed_on_its_own_input, ONCE);
    suite_add(road_is_searched_from_its_centre, ONCE);
    suite_add(each_poisson_case_has_its_goals_and_the_methods_that_can_do_its_size, ONCE);
    suite_add(generation_is_shown_against_its_goal, ONCE);
    suite_add(kernel_chain_and_gradients_are_checked_and_timed_on_their_own_inputs, ONCE);
    suite_add(sort_is_shown_with_the_scratch_that_its_plan_takes, ONCE);
    suite_add(saxpy_transpose_and_bodies_are_checked_and_timed_on_their_own_inputs, ONCE);
    suite_add(slowdown_is_the_worst_of_any_kind_after_either_load, ONCE);
    suite_add(pause_is_shown_beside_the_daemons_own_times, ONCE);
}
