/* The built-in fitness of bits, integers and reals, against the formulas of the literature. */
#include <math.h>

#include "tests/kernels/ga_herd.h"

static double formula(lk_fitness fitness, const double *x, size_t genes)
{
    double sum = 0, squares = 0, cosines = 0, valley = 0, n = (double)genes;
    for (size_t i = 0; i < genes; i++) {
        sum += x[i];
        squares += x[i] * x[i];
        if (fitness == LK_FITNESS_RASTRIGIN || fitness == LK_FITNESS_ACKLEY)
            cosines += cos(2 * M_PI * x[i]);
        if (fitness == LK_FITNESS_ROSENBROCK && i + 1 < genes)
            valley += 100 * pow(x[i + 1] - x[i] * x[i], 2) + pow(1 - x[i], 2);
    }
    switch (fitness) {
    case LK_FITNESS_ONEMAX:
        return sum;
    case LK_FITNESS_SPHERE:
        return squares;
    case LK_FITNESS_RASTRIGIN:
        return 10 * n + squares - 10 * cosines;
    case LK_FITNESS_ROSENBROCK:
        return valley;
    default:
        return 20 + M_E - 20 * exp(-0.2 * sqrt(squares / n)) - exp(cosines / n);
    }
}

static void check_genome(const struct herd *herd, const double *genome, double fitness)
{
    bool is_single = herd->problem.genome == LK_GENOME_BITS || herd->problem.precision == LK_F32;
    double expected = formula(herd->problem.fitness, genome, herd->genes);
    require(fabs(fitness - expected) <= (is_single ? 2e-5 : 1e-11) * (1 + fabs(expected)),
            "%s: a fitness is %.17g, not %.17g", herd->name, fitness, expected);
}

static void check_formula(const struct herd *herd)
{
    double sign = herd->problem.goal == LK_MAXIMISE ? -1 : 1;
    for (size_t i = 0; i < herd->size; i++) {
        check_genome(herd, herd_genome(herd, i), herd->fitness[i]);
        require(sign * herd->best_fitness <= sign * herd->fitness[i], "%s: individual %zu beats the best",
                herd->name, i);
    }
    check_genome(herd, herd->best_genome, herd->best_fitness);
}

/* Founders, children and elites of each fitness with each genome. */
static void check_shape(lk_client *client, int64_t genes, int64_t size)
{
    static const lk_ga_problem genomes[] = {{.genome = LK_GENOME_BITS},
                                            {.genome = LK_GENOME_INTEGERS, .low = -7, .high = 9},
                                            {.genome = LK_GENOME_REALS, .precision = LK_F32},
                                            {.genome = LK_GENOME_REALS, .precision = LK_F64}};
    for (lk_fitness fitness = LK_FITNESS_ONEMAX; fitness <= LK_FITNESS_ACKLEY; fitness++)
        for (size_t i = 0; i < COUNT(genomes); i++) {
            lk_ga_problem problem = genomes[i];
            problem.fitness = fitness;
            problem.genes = genes;
            problem.size = size;
            problem.goal = (genes + (int64_t)i) % 2 ? LK_MAXIMISE : LK_MINIMISE;
            problem.options = (lk_ga_options){.elites = 1, .mutation_rate = 0.3, .islands = 1, .history = 4};
            struct herd *herd = herd_create(client, problem);
            for (int generations = 0; generations <= 2; generations += 2) {
                herd_advance(herd, generations);
                check_formula(herd);
            }
            herd_free(herd);
        }
}

CLIENT_TEST(each_fitness_matches_its_formula_at_awkward_sizes, "")
{
    static const int64_t shapes[][2] = {{1, 2},   {1, 1025}, {2, 513},  {3, 3},    {4, 31},
                                        {5, 511}, {127, 33}, {128, 9},  {129, 32}, {130, 2},
                                        {131, 5}, {132, 7},  {133, 35}, {16384, 2}};
    for (size_t i = 0; i < COUNT(shapes); i++)
        check_shape(client, shapes[i][0], shapes[i][1]);
}

/* A large card's tiles are full only with so many. */
CLIENT_TEST(each_fitness_matches_its_formula_in_large_populations, "")
{
    static const int64_t shapes[][2] = {{1, 65536}, {33, 60001}, {128, 16001}, {131, 16001}, {4097, 400}};
    for (size_t i = 0; i < COUNT(shapes); i++)
        check_shape(client, shapes[i][0], shapes[i][1]);
}

CLIENT_TEST(each_optimum_is_exactly_zero, "")
{
    for (lk_fitness fitness = LK_FITNESS_SPHERE; fitness <= LK_FITNESS_ACKLEY; fitness++)
        for (int single = 0; single < 2; single++) {
            struct herd *herd = herd_create(client, (lk_ga_problem){fitness, .genes = 7, .size = 2,
                                                                    .precision = single ? LK_F32 : LK_F64});
            herd_advance(herd, 0);
            for (size_t gene = 0; gene < herd->genes; gene++)
                herd->genomes[gene] = fitness == LK_FITNESS_ROSENBROCK;
            herd_put(herd);
            herd_read(herd);
            check_formula(herd);
            ck_assert_msg(herd->best_fitness == 0, "%s: %g", herd->name, herd->best_fitness);
            herd_free(herd);
        }
}

CLIENT_TEST(goal_decides_which_way_a_population_goes, "")
{
    for (int maximises = 0; maximises < 2; maximises++) {
        double optimum = maximises ? 100 : 0;
        lk_ga_problem problem = {LK_FITNESS_ONEMAX, .genes = 100, .size = 64,
                                 .goal = maximises ? LK_MAXIMISE : LK_MINIMISE};
        lk_completion done = census_run(client, (lk_ga){census_create(client, problem), .generations = 500,
                                                        .has_target = true, .target = optimum});
        ck_assert_double_eq(done.results[0].real, optimum);
        ck_assert(done.results[1].integer > 0 && done.results[2].integer == LK_STOP_TARGET);
    }
}

SUITE(ga_fitness)
{
    suite_add(each_fitness_matches_its_formula_at_awkward_sizes, EACH_BACKEND);
    suite_add(each_fitness_matches_its_formula_in_large_populations, GPU_ONLY);
    suite_add(each_optimum_is_exactly_zero, EACH_BACKEND);
    suite_add(goal_decides_which_way_a_population_goes, EACH_BACKEND);
}
