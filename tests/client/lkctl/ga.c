/* `submit ga`: problems, operators and stops. */
#include "tests/client/lkctl/lkctl.h"

#define SPHERE "submit ga --problem sphere --genes 3 --population 16 "

static double gene(json_t *report, size_t index)
{
    json_t *value = json_array_get(json_object_get(json_object_get(report, "result"), "best_genome"), index);
    ck_assert(json_is_number(value));
    return json_number_value(value);
}

START_TEST(the_best_tour_of_a_rectangle_is_its_rim_counted_from_1)
{
    pid_t daemon = daemon_start("");
    file_write_text("r.tsp", "DIMENSION: 6\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
                             "1 0 0\n2 60 40\n3 30 0\n4 0 40\n5 60 0\n6 30 40\n");
    json_t *job = lkctl_json("submit ga - --population 16 --generations 5 -o r.tour < r.tsp");
    ck_assert_double_eq(number_in(job, "best_fitness"), 200);
    ck_assert_double_eq(number_in(job, "generations"), 5);
    struct tsp tsp = must_load_tsp("r.tsp");
    int32_t *tour = must_load_tour("r.tour", 6);
    ck_assert_int_eq(tour_length(&tsp, tour), 200);
    for (size_t i = 0; i < 6; i++)
        ck_assert_double_eq(gene(job, i), tour[i] + 1);
    free(tour);
    tsp_free(&tsp);
    struct outcome table = shell("lkctl submit ga r.tsp --population 16 --generations 5 -o r.png");
    assert_contains(table.out, "\nbest_fitness   200\nbest_genome    ");
    assert_contains(shell("head -c 4 r.png").out, "PNG");
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_best_genome_has_the_reported_fitness_and_keeps_its_bounds)
{
    pid_t daemon = daemon_start("");
    for (int single = 0; single < 2; single++) {
        json_t *job = lkctl_json(SPHERE "--generations 9 --bounds 1:2,-4:-3,5:6 --precision %s -o best.npy",
                                 single ? "single" : "double");
        struct array best = must_load_array("best.npy");
        ck_assert_uint_eq(best.length, 3);
        double sum = 0, lows[] = {1, -4, 5};
        for (size_t i = 0; i < 3; i++) {
            double x = best.values[i];
            ck_assert(x >= lows[i] && x <= lows[i] + 1);
            ck_assert_int_eq(x == (float)x, single || x == lows[i] || x == lows[i] + 1);
            ck_assert_double_eq_tol(gene(job, i), x, 1e-13);
            sum += x * x;
        }
        ck_assert_double_eq_tol(number_in(job, "best_fitness"), sum, single ? 1e-4 : 1e-12);
        array_free(&best);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_goal_and_the_genome_can_be_chosen)
{
    pid_t daemon = daemon_start("");
    json_t *job = lkctl_json(SPHERE "--genome integers --bounds 1:3 --maximize --generations 60");
    ck_assert_double_eq(number_in(job, "best_fitness"), 27);
    ck_assert_double_eq(gene(job, 2), 3);
    job = lkctl_json("submit ga --problem onemax --genes 6 --population 16 --minimise --generations 60");
    ck_assert_double_eq(number_in(job, "best_fitness"), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(each_stop_ends_the_run_and_is_named)
{
    pid_t daemon = daemon_start("");
    json_t *job = lkctl_json("submit ga --problem onemax --genes 12 --population 16 --target 12");
    ck_assert_str_eq(text_in(job, "stop"), "target");
    ck_assert_double_eq(number_in(job, "best_fitness"), 12);
    ck_assert_double_eq(number_in(job, "generations"), number_in(job, "found_in"));
    job = lkctl_json("submit ga --problem onemax --genes 2 --population 4 --stall 1100");
    ck_assert_str_eq(text_in(job, "stop"), "stall");
    ck_assert_double_eq(number_in(job, "generations"), number_in(job, "found_in") + 1100);
    ck_assert_str_eq(text_in(lkctl_json(SPHERE "--budget 20ms"), "stop"), "budget");
    job = lkctl_json(SPHERE "--generations 0 --target -1");
    ck_assert_str_eq(text_in(job, "stop"), "generations");
    ck_assert_double_eq(number_in(job, "generations"), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(operators_reach_the_daemon_and_a_typed_0_is_none)
{
    pid_t daemon = daemon_start("");
    json_t *job =
        lkctl_json(SPHERE "--generations 1 --seed -1 --tournament 5 --elites 0 --crossover uniform "
                          "--crossover-rate 0.25 --crossover-eta 0 --mutation gaussian --mutation-rate 0.5 "
                          "--mutation-eta 7 --sigma 0.125 --islands 2 --migrants 3 --migration-interval 6 "
                          "--local-search off");
    json_t *wanted =
        json_pack("{si si ss sf sf ss sf sf sf si si si ss}", "tournament", 5, "elites", 0, "crossover",
                  "uniform", "crossover_rate", 0.25, "crossover_eta", 0.0, "mutation", "gaussian",
                  "mutation_rate", 0.5, "mutation_eta", 7.0, "sigma", 0.125, "islands", 2, "migrants", 3,
                  "migration_interval", 6, "local_search", "off");
    ck_assert(json_equal(json_object_get(json_object_get(job, "result"), "operators"), wanted));
    json_decref(wanted);
    ck_assert_double_eq(number_in(job, "seed"), -1);
    job = lkctl_json(SPHERE "--generations 20 --crossover-rate 0 --mutation-rate 0");
    ck_assert_double_eq(number_in(job, "found_in"), 0);
    expect_failure(SPHERE "--crossover order", 1, "order");
    expect_failure(SPHERE "--bounds 0:1,0:1", 2, "2 pairs for 3 genes");
    daemon_stop(daemon);
}
END_TEST

START_TEST(wrong_usage_of_ga_needs_no_daemon)
{
    static const char *const cases[][2] = {
        {"submit ga", "a problem is missing"},
        {"submit ga a.tsp b.tsp", "too many arguments"},
        {"submit ga a.tsp --problem sphere", "two problems"},
        {"submit ga a.tsp --genes 3", "--genes does not apply"},
        {"submit ga @a", "give a file in place of @a"},
        {"submit ga - --start -", "only one input can be -"},
        {"submit ga --problem tsp", "give a TSPFILE"},
        {"submit ga --problem own --genes 3", "takes a program"},
        {"submit ga --problem spere --genes 3", "--problem takes onemax"},
        {"submit ga --problem sphere", "give --genes N"},
        {SPHERE "--genes 0", "--genes takes a whole number from 1"},
        {SPHERE "--population 1", "--population takes a whole number from 2"},
        {SPHERE "--generations -1", "--generations takes"},
        {SPHERE "--elites -1", "--elites takes"},
        {SPHERE "--mutation-rate 1.5", "--mutation-rate takes a number from 0 to 1"},
        {SPHERE "--sigma 0", "--sigma takes"},
        {SPHERE "--target nan", "--target takes"},
        {SPHERE "--bounds 2:1", "the lower number first"},
        {SPHERE "--bounds 1:2,", "--bounds takes"},
        {SPHERE "--minimise --maximise", "give only one"},
        {SPHERE "-o best.png", "this problem has no tour"},
        {SPHERE "--checkpoint absent/c", "absent/c: cannot write"},
        {SPHERE "--checkpoint -", "give --checkpoint a file"},
        {SPHERE "--history absent/h.csv", "absent/h.csv: cannot write"},
        {SPHERE "--history h.npy", "the history is CSV"},
        {SPHERE "--history a.csv -o ./a.csv", "which is also --history"},
        {SPHERE "--history a.csv --checkpoint link", "which is also --history"},
        {SPHERE "--history c --resume c", "which is also --resume"},
        {"submit ga a.tsp --checkpoint a.tsp", "which is also the TSPFILE"},
        {SPHERE "--detach --checkpoint c", "give --checkpoint to `lkctl wait ID`"},
        {SPHERE "--detach --history h.csv", "give --history to `lkctl wait ID`"},
        {SPHERE "--detach --repeat 2", "leave out --repeat or --detach"},
        {"latency ga a.tsp --target 1", "--target does not apply to `latency ga`"},
        {"latency ga a.tsp --checkpoint c", "--checkpoint does not apply to `latency ga`"},
    };
    shell("ln -s a.csv link");
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(cases[i][0], 2, cases[i][1]);
}
END_TEST

SUITE(lkctl_ga)
{
    suite_add(the_best_tour_of_a_rectangle_is_its_rim_counted_from_1, EACH_BACKEND);
    suite_add(the_best_genome_has_the_reported_fitness_and_keeps_its_bounds, EACH_BACKEND);
    suite_add(the_goal_and_the_genome_can_be_chosen, ONCE);
    suite_add(each_stop_ends_the_run_and_is_named, EACH_BACKEND);
    suite_add(operators_reach_the_daemon_and_a_typed_0_is_none, ONCE);
    suite_add(wrong_usage_of_ga_needs_no_daemon, ONCE);
}
