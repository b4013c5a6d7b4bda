/* Problems whose answers are published, and what the default settings make of them. */
#include <stdio.h>

#include "tests/kernels/ga_herd.h"

#undef COUNT /* which the next header has too */
#include "tests/client/formats/expect.h"

/* NULL stands for the cities in their own order. */
static void check_length(lk_client *client, const struct tsp *tsp, const int32_t *tour, double length)
{
    struct herd *herd = herd_create(client, (lk_ga_problem){LK_FITNESS_TSP, .genes = tsp->cities, .size = 2,
                                                            .distances = tsp->distances});
    herd_advance(herd, 0);
    for (size_t i = 0; i < 2 * herd->genes; i++)
        herd->genomes[i] = tour ? tour[i % herd->genes] : (double)(i % herd->genes);
    herd_put(herd);
    herd_read(herd);
    ck_assert_double_eq(herd->fitness[0], length);
    ck_assert_double_eq(herd->fitness[1], length);
    herd_free(herd);
}

static void check_row(char *const *cells)
{
    enum { OPTIMUM = 3, IDENTITY };
    lk_client *client = client_connect("ring");
    struct tsp tsp = must_load_tsp(test_data(cells[0]));
    check_length(client, &tsp, NULL, strtod(cells[IDENTITY], NULL));
    char path[100];
    snprintf(path, sizeof path, "%.*s.opt.tour", (int)strcspn(cells[0], "."), cells[0]);
    if (access(test_data(path), F_OK) == 0) {
        int32_t *tour = must_load_tour(test_data(path), tsp.cities);
        check_length(client, &tsp, tour, strtod(cells[OPTIMUM], NULL));
        free(tour);
    }
    tsp_free(&tsp);
    lk_disconnect(client);
}

START_TEST(tours_that_are_put_in_have_their_published_lengths)
{
    pid_t daemon = daemon_start("");
    ck_assert_int_gt(for_each_row("tsp.tsv", check_row), 0);
    daemon_stop(daemon);
}
END_TEST

/* In how many of the seeds from 0 the run reaches its target. */
static int successes(lk_client *client, lk_ga_problem problem, lk_ga ga, int seeds)
{
    int count = 0;
    ga.has_target = true;
    for (problem.options.seed = 0; problem.options.seed < seeds; problem.options.seed++) {
        ga.population = census_create(client, problem);
        count += census_run(client, ga).results[0].real <= ga.target;
        lk_population_free(ga.population);
    }
    return count;
}

static int tour_successes(lk_client *client, const char *path, double target, int seeds)
{
    struct tsp tsp = must_load_tsp(test_data(path));
    int count = successes(
        client, (lk_ga_problem){LK_FITNESS_TSP, .genes = tsp.cities, .size = 256, .distances = tsp.distances},
        (lk_ga){.generations = 200, .target = target}, seeds);
    tsp_free(&tsp);
    return count;
}

CLIENT_TEST(small_problems_reach_their_optima_and_no_less, "")
{
    static const struct {
        const char *path;
        double optimum;
    } cases[] = {{"small/negative-geo.tsp", 7743},
                 {"small/wrapped-triangle.tsp", 236},
                 {"tsp/br17.atsp", 39},
                 {"tsp/ulysses16.tsp", 6859},
                 {"tsp/bays29.tsp", 2020}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct tsp tsp = must_load_tsp(test_data(cases[i].path));
        struct herd *herd = herd_create(client, (lk_ga_problem){LK_FITNESS_TSP, .genes = tsp.cities,
                                                                .size = 64, .distances = tsp.distances});
        herd_advance(herd, 20);
        ck_assert_double_eq(herd->best_fitness, cases[i].optimum);
        herd_free(herd);
        tsp_free(&tsp);
    }
}

CLIENT_TEST(berlin52_reaches_its_optimum_in_18_of_20_seeds, "")
{
    ck_assert_int_ge(tour_successes(client, "tsp/berlin52.tsp", 7542, 20), 18);
}

CLIENT_TEST(pcb442_and_gr666_come_within_2_percent_in_18_of_20_seeds, "")
{
    ck_assert_int_ge(tour_successes(client, "tsp/pcb442.tsp", 1.02 * 50778, 20), 18);
    ck_assert_int_ge(tour_successes(client, "tsp/gr666.tsp", 1.02 * 294358, 20), 18);
}

static int rastrigin_successes(lk_client *client, lk_element precision, int seeds)
{
    return successes(client,
                     (lk_ga_problem){LK_FITNESS_RASTRIGIN, .genes = 32, .size = 1024, .precision = precision},
                     (lk_ga){.generations = 2000, .target = 0.01}, seeds);
}

/* Twenty seeds would take the CPU too long. */
CLIENT_TEST(rastrigin_falls_below_a_hundredth_in_2_of_3_seeds, "")
{
    ck_assert_int_ge(rastrigin_successes(client, LK_F32, 3), 2);
}

CLIENT_TEST(rastrigin_falls_below_a_hundredth_in_18_of_20_seeds, "")
{
    ck_assert_int_ge(rastrigin_successes(client, LK_F32, 20), 18);
    ck_assert_int_ge(rastrigin_successes(client, LK_F64, 20), 18);
}

SUITE(ga_known)
{
    suite_add(tours_that_are_put_in_have_their_published_lengths, EACH_BACKEND | NEEDS_DATA);
    suite_add(small_problems_reach_their_optima_and_no_less, EACH_BACKEND | NEEDS_DATA);
    suite_add(berlin52_reaches_its_optimum_in_18_of_20_seeds, EACH_BACKEND | NEEDS_DATA);
    suite_add(pcb442_and_gr666_come_within_2_percent_in_18_of_20_seeds, GPU_ONLY | NEEDS_DATA);
    suite_add(rastrigin_falls_below_a_hundredth_in_2_of_3_seeds, ONCE);
    suite_add(rastrigin_falls_below_a_hundredth_in_18_of_20_seeds, GPU_ONLY);
}
