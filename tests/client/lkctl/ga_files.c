/* `submit ga`: --checkpoint, --resume, --history and --start. */
#include "tests/client/lkctl/lkctl.h"
#include "tests/support/client.h"

#define SPHERE "submit ga --problem sphere --genes 3 --population 8 "

START_TEST(a_resumed_run_equals_an_unbroken_one)
{
    static const char *const cases[][2] = {
        {"--problem rastrigin --genes 5 --population 16 --seed 7 --islands 2 --migration-interval 3", ""},
        {"--problem ackley --genes 2 --population 8 --precision single --bounds -0.1:0.3 --elites 0 "
         "--maximise",
         NULL},
        {"--problem sphere --genes 2 --population 8 --genome integers --bounds 0.5:70.5", NULL},
        {"cities:20 --population 8 --local-search off", "cities:20"},
    };
    pid_t daemon = daemon_start("--partition one=1");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *first = cases[i][0], *again = cases[i][1] ? cases[i][1] : first;
        json_t *whole = result_of(
            lkctl_json("submit ga %s --generations 12 --checkpoint whole --history whole.csv", first));
        lkctl_json("submit ga %s --generations 5 --checkpoint parts", first);
        expect_result(lkctl_json("submit ga %s --generations 7 --resume parts --checkpoint parts --history "
                                 "parts.csv --partition one",
                                 again),
                      whole);
        ck_assert_int_eq(shell("cmp whole parts && cmp whole.csv parts.csv").status, 0);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_checkpoint_of_something_else_is_refused_and_left_alone)
{
    static const char *const cases[][2] = {
        {"--problem ackley", "c was made with --problem sphere"},
        {"--population 9", "c was made with --population 8"},
        {"--seed 1", "c was made with --seed 0"},
        {"--mutation-rate 0", "c was made with --mutation-rate 0.5"},
        {"--maximise", "c was made to minimise"},
        {"--precision single", "c was made with --precision double"},
        {"--bounds 0:1", "leave out --bounds"},
        {"cities:3", "takes no distances"},
        {"--resume cut", "cut: "},
        {"--resume absent", "absent: "},
    };
    pid_t daemon = daemon_start("");
    lkctl_json(SPHERE "--generations 1 --mutation-rate 0.5 --checkpoint c");
    shell("cp c before; head -c 200 c > cut");
    for (size_t i = 0; i < COUNT(cases); i++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "submit ga --resume c --checkpoint c %s", cases[i][0]);
        expect_failure(arguments, 2, cases[i][1]);
    }
    ck_assert_int_eq(shell("cmp c before").status, 0);
    daemon_stop(daemon);
}
END_TEST

/* Of SPHERE's population, which here keeps the statistics of only a few generations. */
static void save_forgetful(const char *path, int history)
{
    lk_client *client = client_connect("ring");
    lk_ga_problem problem = {LK_FITNESS_SPHERE, .genes = 3, .size = 8, .options.history = history};
    lk_population *population = NULL;
    assert_ok(client, lk_population_create(client, &problem, &population));
    assert_ok(client, lk_population_save(population, lk_policy_default(), path));
    lk_disconnect(client);
}

START_TEST(the_history_has_every_generation_though_the_population_keeps_fewer)
{
    enum { LAST = 50, COLUMNS = 5 };
    pid_t daemon = daemon_start("");
    save_forgetful("c", 8);
    json_t *whole = result_of(lkctl_json(SPHERE "--generations %d", LAST));
    json_t *job = lkctl_json("submit ga --resume c --checkpoint c --generations %d --history h.csv", LAST);
    expect_result(job, whole);
    ck_assert_str_eq(shell("head -n 1 h.csv").out, "generation,best,mean,variance,worst\n");
    struct grid table = must_load_grid("h.csv");
    ck_assert_uint_eq(table.array.length, (LAST + 1) * COLUMNS);
    const double *row = table.array.values;
    ck_assert(row[1] < row[2] && row[2] < row[4]);
    for (int generation = 0; generation < LAST; generation++, row += COLUMNS)
        ck_assert(row[0] == generation && row[COLUMNS + 1] <= row[1]);
    ck_assert_double_eq_tol(row[1], number_in(job, "best_fitness"), 1e-14 * row[1] + 1e-300);
    array_free(&table.array);
    expect_report(0, "h.csv lacks 43 early generations",
                  "lkctl submit ga --resume c --generations 1 --history h.csv --json");
    daemon_stop(daemon);
}
END_TEST

/* The limit on a file's size leaves room for the checkpoint, but not for many rows. */
START_TEST(a_checkpoint_that_keeps_no_history_gives_none)
{
    pid_t daemon = daemon_start("");
    save_forgetful("c", LK_NONE);
    expect_failure("submit ga --resume c --generations 4 --history h.csv", 2, "c keeps no history");
    daemon_stop(daemon);
}
END_TEST

START_TEST(an_error_during_the_run_costs_no_other_file)
{
    pid_t daemon = daemon_start("");
    save_forgetful("c", 8);
    json_t *job = expect_report(2, "h.csv: cannot keep its rows",
                                "trap '' XFSZ; ulimit -f 16; lkctl submit ga --resume c --json "
                                "--checkpoint c -o best.npy --history h.csv");
    ck_assert_str_eq(text_in(job, "status"), "failed");
    double generations = number_in(job, "generations");
    ck_assert_double_gt(generations, 0);
    ck_assert_double_eq(number_in(lkctl_json("submit ga --resume c --generations 0"), "generations"),
                        generations);
    ck_assert_int_eq(shell("test -s best.npy && ! test -e h.csv").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(individuals_of_the_users_own_take_part_from_generation_0)
{
    pid_t daemon = daemon_start("");
    file_write_text("two.csv", "4,4,4\n0,0.03125,0\n");
    lkctl_json(SPHERE "--generations 0 --start two.csv --precision single -o best.txt");
    expect_array("best.txt", (double[]){0, 0.03125, 0}, 3);
    shell("yes 1 | head -n 40 | lkctl load ones - --as array");
    json_t *job =
        lkctl_json("submit ga --problem onemax --genes 40 --population 4 --generations 0 --start @ones");
    ck_assert_double_eq(number_in(job, "best_fitness"), 40);
    double length =
        number_in(lkctl_json("submit ga cities:30 --population 4 --generations 1 -o t.tour"), "best_fitness");
    job = lkctl_json("submit ga cities:30 --population 4 --generations 0 --local-search off --start t.tour");
    ck_assert_double_eq(number_in(job, "best_fitness"), length);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_start_on_a_bound_is_accepted_in_single_precision)
{
    pid_t daemon = daemon_start("");
    file_write_text("s.txt", "2.048 -2.048 0.1\n");
    lkctl_json(SPHERE "--problem rosenbrock --precision single --generations 0 --start s.txt");
    lkctl_json(SPHERE "--precision single --bounds 0:2.048,-2.048:0,0:0.1 --maximise --generations 0 "
                      "--start s.txt -o best.npy");
    expect_array("best.npy", (double[]){nextafterf(2.048F, 0), nextafterf(-2.048F, 0), nextafterf(0.1F, 0)},
                 3);
    expect_failure(SPHERE "--precision single --bounds -3:2.047999 --start s.txt", 2, "outside its bounds");
    daemon_stop(daemon);
}
END_TEST

START_TEST(an_infinite_fitness_has_the_variance_nan)
{
    pid_t daemon = daemon_start("");
    lkctl_json(SPHERE "--bounds 1e300:1e301 --generations 0 --history h.csv");
    ck_assert_str_eq(shell("tail -n 1 h.csv | cut -d , -f 2,4").out, "inf,nan\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(bad_individuals_are_refused_with_their_fault)
{
    static const struct refusal cases[] = {
        {"1 2\n1 2\n1 2\n", "s.txt: a row has 2 values, but a genome has 3 genes"},
        {"1\n2\n3\n4\n", "s.txt: 4 values"},
        {"1 1 1\n1 1 1\n1 1 1\n", "3 individuals do not fit a population of 2"},
        {"1 1 1\n1 1 1.5\n", "s.txt: genome 1: gene 2 is 1.5, not a whole number"},
        {"1 9 1\n", "s.txt: genome 0: gene 1 is 9, outside its bounds 0..5"},
        {"1 1j 1\n", "complex"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("s.txt", cases[i].content);
        expect_failure(SPHERE "--population 2 --genome integers --bounds 0:5 --start s.txt", 2,
                       cases[i].message);
    }
    file_write_text("s.txt", "1 257 1\n");
    expect_failure("submit ga --problem onemax --genes 3 --start s.txt", 2, "gene 1 is 257, not 0 or 1");
    expect_failure("submit ga cities:3 --start s.txt", 2, "city 257 is outside 1..3");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_ga_files)
{
    suite_add(a_resumed_run_equals_an_unbroken_one, EACH_BACKEND);
    suite_add(a_checkpoint_of_something_else_is_refused_and_left_alone, ONCE);
    suite_add(the_history_has_every_generation_though_the_population_keeps_fewer, EACH_BACKEND);
    suite_add(a_checkpoint_that_keeps_no_history_gives_none, ONCE);
    suite_add(an_error_during_the_run_costs_no_other_file, ONCE);
    suite_add(individuals_of_the_users_own_take_part_from_generation_0, EACH_BACKEND);
    suite_add(a_start_on_a_bound_is_accepted_in_single_precision, ONCE);
    suite_add(an_infinite_fitness_has_the_variance_nan, ONCE);
    suite_add(bad_individuals_are_refused_with_their_fault, ONCE);
}
