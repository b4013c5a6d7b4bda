/* lkbench's options and its report. What it measures is no test's business. */
#include "tests/bench/lines.h"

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
    suite_add(bad_options_say_what_would_do, ONCE);
    suite_add(unknown_case_lists_the_known_ones, ONCE);
}
