/* lkbench's interface. What it measures is no test's business. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/process.h"
#include "tests/support/runner.h"

#define QUICK_ON_CPU "CUDA_VISIBLE_DEVICES= lkbench --json --seconds 0.02 "

/* The lines of a run that succeeded, as an array. */
static json_t *lines_of(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%.2000s", run.err);
    json_t *lines = json_array();
    for (const char *line = run.out, *end; (end = strchr(line, '\n')); line = end + 1)
        ck_assert_int_eq(json_array_append_new(lines, json_loadb(line, (size_t)(end - line), 0, NULL)), 0);
    return lines;
}

static const char *text_at(const json_t *array, size_t index, const char *key)
{
    return json_string_value(json_object_get(json_array_get(array, index), key));
}

static double number_at(const json_t *array, size_t index, const char *key)
{
    return json_number_value(json_object_get(json_array_get(array, index), key));
}

START_TEST(case_gives_one_line_of_json_with_a_peer_only_on_a_gpu)
{
    bool gpu = strcmp(test_backend(), "cuda") == 0;
    struct outcome run = shell("%s lkbench --json --seconds 0.1 spmv/sm", gpu ? "" : "CUDA_VISIBLE_DEVICES=");
    ck_assert_msg(run.status == 0, "%.2000s", run.err);
    json_t *line = json_loads(run.out, 0, NULL), *peer = NULL, *peer_us = NULL;
    const char *name = NULL, *device = NULL;
    double ours_us = 0;
    ck_assert_int_eq(json_unpack(line, "{ss ss sF so so}", "case", &name, "device", &device, "ours_us",
                                 &ours_us, "peer", &peer, "peer_us", &peer_us),
                     0);
    ck_assert_str_eq(name, "spmv/small");
    ck_assert_double_gt(ours_us, 0);
    ck_assert_int_eq(strcmp(device, "CPU") != 0, gpu);
    ck_assert_pstr_eq(json_string_value(peer), gpu ? "cuSPARSE" : NULL);
    ck_assert_int_eq(json_number_value(peer_us) > 0, gpu);
    json_decref(line);
}
END_TEST

START_TEST(resize_without_peers_is_shown_against_its_own_goal)
{
    struct outcome run =
        shell("CUDA_VISIBLE_DEVICES= lkbench --json --no-peers --seconds 0.1 partition/resize");
    ck_assert_msg(run.status == 0, "%.2000s", run.err);
    json_t *line = json_loads(run.out, 0, NULL);
    double ours_us = 0, goal_us = 0;
    int met = 0;
    ck_assert_int_eq(json_unpack(line, "{sF sF sb sn}", "ours_us", &ours_us, "ours_us_goal", &goal_us,
                                 "ours_us_met", &met, "peer"),
                     0);
    ck_assert_double_eq(goal_us, 80);
    ck_assert_int_eq(met, ours_us <= goal_us);
    json_decref(line);
}
END_TEST

START_TEST(case_with_a_neighbour_shows_both_percentiles_and_its_rate)
{
    struct outcome run = shell("CUDA_VISIBLE_DEVICES= lkbench --seconds 0.5 preempt/urgent");
    ck_assert_msg(run.status == 0, "%.2000s", run.err);
    assert_contains(run.out, "preempt/urgent-p99 on CPU beside spmv/stencil (grid:512x512): ");
    assert_contains(run.out, "p50");
    assert_contains(run.out, "jobs/s");
}
END_TEST

static void assert_cases_and_inputs(const json_t *lines, const char *const expected[][2], size_t count)
{
    ck_assert_uint_eq(json_array_size(lines), count);
    for (size_t i = 0; i < count; i++) {
        ck_assert_pstr_eq(text_at(lines, i, "case"), expected[i][0]);
        ck_assert_pstr_eq(text_at(lines, i, "input"), expected[i][1]);
        ck_assert_double_gt(number_at(lines, i, "ours_us"), 0);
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
    double levels = number_at(lines, 0, "ours_us") / number_at(lines, 0, "level_us");
    ck_assert_double_gt(levels, 240);
    ck_assert_double_lt(levels, 380);
    ck_assert_double_eq(number_at(lines, 0, "level_us_goal"), 4);
    json_decref(lines);
}
END_TEST

START_TEST(dense_product_and_search_have_their_own_peers)
{
    json_t *lines = lines_of(shell("lkbench --json --no-cpu --seconds 0.02 spmv/dense bfs/small"));
    ck_assert_pstr_eq(text_at(lines, 0, "peer"), "cuBLAS");
    ck_assert_pstr_eq(text_at(lines, 1, "peer"), "launch per level");
    json_decref(lines);
}
END_TEST

/* The time of one of a line's ways, or 0 if it has none of that name. */
static double way_us(const json_t *lines, size_t index, const char *way)
{
    const json_t *all = json_object_get(json_array_get(lines, index), "all");
    for (size_t i = 0; i < json_array_size(all); i++)
        if (strcmp(text_at(all, i, "way"), way) == 0)
            return number_at(all, i, "us");
    return 0;
}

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
        ck_assert_pstr_eq(text_at(lines, i, "case"), expected[i].name);
        ck_assert_pstr_eq(text_at(lines, i, "input"), expected[i].input);
        ck_assert_double_eq(number_at(lines, i, "ours_us_goal"), expected[i].goal_us);
        ck_assert_double_eq(number_at(lines, i, "ours_us"), way_us(lines, i, "on the CPU"));
        ck_assert_double_gt(way_us(lines, i, "dense"), 0);
        ck_assert_int_eq(way_us(lines, i, "bcr2") > 0, expected[i].bcr);
        ck_assert_double_eq(number_at(lines, i, "radix4_speedup_goal"), expected[i].bcr);
        ck_assert_double_eq(number_at(lines, i, "scratch_share_goal"), 2);
        ck_assert_double_le(number_at(lines, i, "scratch_share"), 2);
    }
    double ratio = way_us(lines, 0, "bcr2") / way_us(lines, 0, "bcr4");
    ck_assert_double_eq_tol(number_at(lines, 0, "radix4_speedup"), ratio, 1e-4 * ratio);
    json_decref(lines);
}
END_TEST

/* A way that cannot be set up, or that gives a wrong answer, is skipped. None may be. */
static struct outcome run_with_every_way(const char *cases)
{
    struct outcome run = shell("lkbench --no-cpu --seconds 0.02 %s", cases);
    ck_assert_msg(run.status == 0 && !strstr(run.err, "skipping"), "%.2000s", run.err);
    return run;
}

START_TEST(poisson_solve_has_both_peers_and_all_their_ways_are_right)
{
    struct outcome run = run_with_every_way("poisson/63x63 poisson/1000");
    assert_contains(run.out, "cuFFT half-length, in a graph");
    assert_contains(run.out, "cuBLAS padded, in a graph");
}
END_TEST

START_TEST(recall_has_a_looser_goal_beside_a_large_solve)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "--neighbour spmv/stencil --neighbour poisson/4095x4095 "
                                                "--neighbour poisson/255x255x255 preempt/recall"));
    ck_assert_double_eq(number_at(lines, 0, "ours_us_goal"), 20);
    ck_assert_double_eq(number_at(lines, 1, "ours_us_goal"), 40);
    ck_assert_double_eq(number_at(lines, 2, "ours_us_goal"), 40);
    json_decref(lines);
}
END_TEST

START_TEST(generation_is_shown_against_its_goal)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "ga/small ga/large"));
    ck_assert_pstr_eq(text_at(lines, 0, "input"), "1024 of 32 genes");
    ck_assert_double_gt(number_at(lines, 0, "ours_us"), 0);
    ck_assert_double_eq(number_at(lines, 0, "ours_us_goal"), 7);
    ck_assert_double_eq(number_at(lines, 1, "ours_us_goal"), 40);
    json_decref(lines);
}
END_TEST

START_TEST(all_ways_of_the_genetic_peer_evolve_as_lkd_does)
{
    struct outcome run = run_with_every_way("ga/small ga/large");
    assert_contains(run.out, "CUDA graph ranking on a branch");
    assert_contains(run.out, "CUDA graph fused into one kernel");
}
END_TEST

static void assert_looser_recall_beside(const char *name)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "--neighbour %s preempt/recall", name));
    ck_assert_pstr_eq(text_at(lines, 0, "neighbour"), name);
    ck_assert_double_eq(number_at(lines, 0, "ours_us_goal"), 40);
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

START_TEST(kernel_chain_and_gradients_are_checked_and_timed_on_their_own_inputs)
{
    static const char *const expected[][2] = {{"kernel/small", "4096 points"},
                                              {"chain/ten", "1024 points"},
                                              {"cg/small", "grid:128x128"},
                                              {"cg/large", "grid:256x256"}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "kernel/ chain/ cg/"));
    assert_cases_and_inputs(lines, expected, sizeof expected / sizeof *expected);
    ck_assert_double_eq(number_at(lines, 0, "ours_us"), way_us(lines, 0, "on the CPU"));
    ck_assert_double_gt(way_us(lines, 0, "on the CPU: device buffers"), 0);
    assert_contains(text_at(lines, 2, "remark"), "for an iteration, in jobs of 200 ");
    json_decref(lines);
}
END_TEST

START_TEST(all_ways_of_the_peers_of_kernels_and_gradients_are_right)
{
    struct outcome run = run_with_every_way("kernel/ chain/ cg/small");
    assert_contains(run.out, "launch blocks of 256, on pinned vectors, in a graph");
    assert_contains(run.out, "overlapping all, in a graph");
    assert_contains(run.out, "ALG2, geam, x on a branch, in a graph");
    assert_contains(run.out, "with fused kernels for cuBLAS, in a graph");
}
END_TEST

START_TEST(sort_is_shown_with_the_scratch_that_its_plan_takes)
{
    static const char *const expected[][2] = {{"sort/small", "65536 keys"}, {"sort/large", "524288 keys"}};
    json_t *lines = lines_of(shell(QUICK_ON_CPU "sort/"));
    assert_cases_and_inputs(lines, expected, sizeof expected / sizeof *expected);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        ck_assert_double_eq(number_at(lines, i, "scratch_share_goal"), 1.2);
        ck_assert_double_gt(number_at(lines, i, "scratch_share"), 0);
        ck_assert_double_le(number_at(lines, i, "scratch_share"), 1.2);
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
    ck_assert_pstr_eq(text_at(lines, 2, "remark"), "for a step, in jobs of 100");
    json_decref(lines);
}
END_TEST

START_TEST(all_ways_of_the_peers_of_arrays_and_bodies_are_right)
{
    struct outcome run = run_with_every_way("sort/small saxpy/ transpose/ nbody/small");
    assert_contains(run.out, "CUB DeviceRadixSort, in a graph");
    assert_contains(run.out, "cuBLAS saxpy, in a graph");
    assert_contains(run.out, "cuBLAS geam of A, in a graph");
    assert_contains(run.out, "launch per step one thread a body, blocks of ");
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
            us[stage] = way_us(lines, 0, way);
            ck_assert_double_gt(us[stage], 0);
        }
        worst = fmax(worst, fmax(us[1], us[2]) / us[0]);
    }
    ck_assert_double_eq_tol(1 + number_at(lines, 0, "slowdown_percent") / 100, worst, 1e-4 * worst);
    ck_assert_double_eq(number_at(lines, 0, "slowdown_percent_goal"), 3);
    json_decref(lines);
}
END_TEST

START_TEST(pause_is_shown_beside_the_daemons_own_times)
{
    json_t *lines = lines_of(shell(QUICK_ON_CPU "module/pause"));
    ck_assert_double_gt(number_at(lines, 0, "ours_us"), 0);
    ck_assert_double_eq(number_at(lines, 0, "ours_us"), way_us(lines, 0, "the longest job during a load"));
    /* Threads need not pause, but no compiler starts in a millisecond. */
    ck_assert_double_gt(number_at(lines, 0, "build_us"), 1000);
    ck_assert_double_lt(number_at(lines, 0, "pause_us"), number_at(lines, 0, "build_us"));
    json_decref(lines);
}
END_TEST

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
    ck_assert_double_gt(number_at(near, 0, "good_seeds"), 0);
    ck_assert_double_eq(number_at(near, 0, "good_seeds_goal"), 18);
    ck_assert_double_eq(number_at(far, 0, "good_seeds"), 0);
    ck_assert_double_eq_tol(number_at(far, 0, "worst_percent"), 2.00087, 1e-4);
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
    ck_assert_pstr_eq(text_at(all, 1, "way"), "on the CPU: a.mtx");
    ck_assert_pstr_eq(text_at(all, 2, "way"), "on the CPU: b.mtx");
    double mean = sqrt(number_at(all, 1, "us") * number_at(all, 2, "us"));
    ck_assert_double_eq_tol(number_at(lines, 0, "ours_us"), mean, 1e-4 * mean);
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

START_TEST(only_cases_with_a_neighbour_run_once_for_each)
{
    json_t *lines = lines_of(
        shell(QUICK_ON_CPU "--neighbour bfs/small --neighbour spmv/dense spmv/small preempt/urgent"));
    ck_assert_uint_eq(json_array_size(lines), 3);
    ck_assert_pstr_eq(text_at(lines, 0, "neighbour"), NULL);
    ck_assert_pstr_eq(text_at(lines, 1, "neighbour"), "spmv/dense");
    ck_assert_pstr_eq(text_at(lines, 2, "neighbour"), "bfs/small");
    json_decref(lines);
}
END_TEST

START_TEST(bad_options_say_what_would_do)
{
    struct outcome run = shell("lkbench --neighbour spmv/small");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "there are: all spmv/stencil");
    static const char *const spans[] = {"0", "-1", "nan", "1s", "1e9", "''"};
    for (size_t i = 0; i < sizeof spans / sizeof *spans; i++) {
        run = shell("lkbench --seconds %s", spans[i]);
        ck_assert_int_eq(run.status, 2);
        assert_contains(run.err, "--seconds takes a number above 0");
    }
}
END_TEST

START_TEST(unknown_case_lists_the_known_ones)
{
    struct outcome run = shell("lkbench spmv/none");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "roundtrip/empty-p99");
}
END_TEST

SUITE(lkbench)
{
    suite_add(case_gives_one_line_of_json_with_a_peer_only_on_a_gpu, EACH_BACKEND);
    suite_add(resize_without_peers_is_shown_against_its_own_goal, ONCE);
    suite_add(case_with_a_neighbour_shows_both_percentiles_and_its_rate, ONCE);
    suite_add(each_generated_workload_is_checked_and_timed_on_its_own_input, ONCE);
    suite_add(road_is_searched_from_its_centre, ONCE);
    suite_add(dense_product_and_search_have_their_own_peers, GPU_ONLY);
    suite_add(each_poisson_case_has_its_goals_and_the_methods_that_can_do_its_size, ONCE);
    suite_add(poisson_solve_has_both_peers_and_all_their_ways_are_right, GPU_ONLY);
    suite_add(recall_has_a_looser_goal_beside_a_large_solve, ONCE);
    suite_add(generation_is_shown_against_its_goal, ONCE);
    suite_add(all_ways_of_the_genetic_peer_evolve_as_lkd_does, GPU_ONLY);
    suite_add(recall_has_a_looser_goal_beside_any_population, ONCE);
    suite_add(kernel_chain_and_gradients_are_checked_and_timed_on_their_own_inputs, ONCE);
    suite_add(all_ways_of_the_peers_of_kernels_and_gradients_are_right, GPU_ONLY);
    suite_add(sort_is_shown_with_the_scratch_that_its_plan_takes, ONCE);
    suite_add(saxpy_transpose_and_bodies_are_checked_and_timed_on_their_own_inputs, ONCE);
    suite_add(all_ways_of_the_peers_of_arrays_and_bodies_are_right, GPU_ONLY);
    suite_add(recall_has_a_looser_goal_beside_arrays_and_bodies, ONCE);
    suite_add(slowdown_is_the_worst_of_any_kind_after_either_load, ONCE);
    suite_add(pause_is_shown_beside_the_daemons_own_times, ONCE);
    suite_add(seed_counts_only_within_two_percent_of_the_optimum, ONCE);
    suite_add(absent_tours_are_skipped_with_a_message, ONCE);
    suite_add(real_case_is_the_geometric_mean_of_the_matrices_with_entries, ONCE);
    suite_add(absent_matrices_are_skipped_with_a_message, ONCE);
    suite_add(only_cases_with_a_neighbour_run_once_for_each, ONCE);
    suite_add(bad_options_say_what_would_do, ONCE);
    suite_add(unknown_case_lists_the_known_ones, ONCE);
}
