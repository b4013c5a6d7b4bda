/* Who counts as the best: elites, migrants, the best so far and statistics, also among NaN and infinities. */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/ga_herd.h"

enum landscape {
    SCATTERED,
    TIED,     /* with a third of them NaN */
    COMBED,   /* the best are 1024 apart */
    FALLING,  /* the best are the last, or the first */
    EXTREME,  /* infinities, both zeros, and the largest and smallest numbers */
    DESERTED, /* fewer have a fitness than there are elites */
    UNKNOWN,
    LANDSCAPES
};

static double fitness_in(enum landscape landscape, size_t i, double random)
{
    static const double extremes[] = {INFINITY, -INFINITY, NAN, -NAN, 0.0, -0.0, 1.7e308, -1.7e308, 5e-324};
    switch (landscape) {
    case SCATTERED:
        return random - 0.5;
    case TIED:
        return random < 0.33 ? NAN : floor(random * 9);
    case COMBED:
        return i % 1024 == 1 ? (random - 0.5) * 1e6 : random;
    case FALLING:
        return -(double)i;
    case EXTREME:
        return i < 4 * COUNT(extremes) ? extremes[(size_t)(random * 1e6) % COUNT(extremes)] : random - 0.5;
    case DESERTED:
        return i == 1 ? INFINITY : i == 3 ? -INFINITY : NAN;
    default:
        return NAN;
    }
}

static bool are_equal(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* The lowest first, and NaN last. */
static int compare_costs(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

static size_t island_start(const struct herd *herd, size_t island)
{
    size_t islands = (size_t)herd->problem.options.islands;
    return (island * herd->size + islands - 1) / islands;
}

/* The genes of all parents are numbered through, so each tells whose it was. */
static size_t parent_of(const struct herd *herd, size_t child, size_t gene, size_t island)
{
    size_t number = (size_t)herd_genome(herd, child)[gene], parent = number / herd->genes;
    require(number % herd->genes == gene && parent >= island_start(herd, island) &&
                parent < island_start(herd, island + 1),
            "%s: gene %zu of child %zu is gene %zu of %zu, and not from island %zu", herd->name, gene, child,
            number % herd->genes, parent, island);
    return parent;
}

/* The children from `first` on are whole copies of the island's `count` best, the best first. */
static void check_copies(const struct herd *herd, const double *costs, size_t island, size_t first,
                         size_t count)
{
    if (!count)
        return;
    size_t start = island_start(herd, island), size = island_start(herd, island + 1) - start;
    double *ranked = malloc(size * sizeof *ranked);
    ck_assert_ptr_nonnull(ranked);
    qsort(memcpy(ranked, &costs[start], size * sizeof *ranked), size, sizeof *ranked, compare_costs);
    for (size_t place = 0; place < count; place++) {
        size_t parent = parent_of(herd, first + place, 0, island);
        require(are_equal(costs[parent], ranked[place]), "%s: place %zu of island %zu goes to %g, not %g",
                herd->name, place, island, costs[parent], ranked[place]);
        for (size_t gene = 1; gene < herd->genes; gene++)
            require(parent_of(herd, first + place, gene, island) == parent, "%s: a copy is mixed",
                    herd->name);
        for (size_t earlier = 0; earlier < place; earlier++)
            require(parent_of(herd, first + earlier, 0, island) != parent, "%s: %zu is copied twice",
                    herd->name, parent);
    }
    free(ranked);
}

/* An island has its elites first, then the migrants from the one before it, and then its own children. */
static void check_islands(const struct herd *herd, const double *costs, int64_t generation)
{
    const lk_ga_options *options = &herd->problem.options;
    size_t islands = (size_t)options->islands,
           elites = options->elites == LK_NONE ? 0 : (size_t)options->elites;
    bool migrates =
        islands > 1 && options->migrants != LK_NONE && generation % options->migration_interval == 0;
    size_t migrants = migrates ? (size_t)options->migrants : 0;
    for (size_t island = 0; island < islands; island++) {
        size_t first = island_start(herd, island), end = island_start(herd, island + 1);
        check_copies(herd, costs, island, first, elites);
        check_copies(herd, costs, (island + islands - 1) % islands, first + elites, migrants);
        for (size_t child = first + elites + migrants; child < end; child++)
            for (size_t gene = 0; gene < herd->genes; gene++)
                parent_of(herd, child, gene, island);
    }
}

/* One generation in each landscape. */
static void check_successions(lk_client *client, lk_ga_problem problem)
{
    problem.high = 1e9;
    problem.options.crossover = LK_CROSSOVER_UNIFORM;
    problem.options.mutation_rate = LK_NONE;
    struct herd *herd = herd_create(client, problem);
    double *costs = calloc(herd->size, sizeof *costs);
    ck_assert_ptr_nonnull(costs);
    unsigned short seed[3] = {0};
    herd_ask(herd);
    for (enum landscape landscape = 0; landscape < LANDSCAPES; landscape++) {
        herd_tell(herd);
        for (size_t i = 0; i < herd->size * herd->genes; i++)
            herd->genomes[i] = (double)i;
        for (size_t i = 0; i < herd->size; i++) {
            herd->fitness[i] = fitness_in(landscape, i, erand48(seed));
            costs[i] = problem.goal == LK_MAXIMISE ? -herd->fitness[i] : herd->fitness[i];
        }
        herd_put(herd);
        herd_ask(herd);
        check_islands(herd, costs, (int64_t)landscape + 1);
    }
    free(costs);
    herd_free(herd);
}

CLIENT_TEST(elites_are_exactly_the_best, "")
{
    static const struct {
        int64_t size, genes, elites;
    } cases[] = {{2, 1, 1},     {33, 3, 32},  {64, 2, 5},    {65, 2, 32},    {2047, 1, 32},  {2048, 2, 7},
                 {2049, 1, 32}, {3073, 2, 1}, {5000, 1, 31}, {65536, 1, 32}, {35, 1031, 32}, {3, 16384, 2}};
    for (size_t i = 0; i < COUNT(cases); i++)
        check_successions(client, (lk_ga_problem){.genes = cases[i].genes,
                                                  .size = cases[i].size,
                                                  .precision = i / 2 % 2 ? LK_F32 : LK_F64,
                                                  .goal = i % 2 ? LK_MAXIMISE : LK_MINIMISE,
                                                  .options = {.elites = cases[i].elites, .islands = 1}});
}

CLIENT_TEST(islands_mix_only_by_their_best_migrating_on_the_interval, "")
{
    static const struct {
        int64_t size, genes, islands, elites, migrants, interval;
    } cases[] = {
        {4, 2, 2, LK_NONE, 1, 1},  {103, 5, 7, 2, 3, 3},     {103, 5, 7, 4, 1, 2},
        {50, 3, 3, 1, LK_NONE, 1}, {20, 3, 1, 1, 5, 1},      {4097, 2, 2, 3, 32, 2},
        {4001, 2, 1024, 1, 1, 2},  {197, 300, 3, 32, 32, 3}, {70001, 1, 3, LK_NONE, 2, 4},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_successions(client, (lk_ga_problem){.genes = cases[i].genes,
                                                  .size = cases[i].size,
                                                  .goal = i % 2 ? LK_MAXIMISE : LK_MINIMISE,
                                                  .options = {.islands = cases[i].islands,
                                                              .elites = cases[i].elites,
                                                              .migrants = cases[i].migrants,
                                                              .migration_interval = cases[i].interval}});
}

CLIENT_TEST(largest_population_keeps_its_elites_and_migrants, "")
{
    static const int64_t islands[] = {16, 17, 1024};
    for (size_t i = 0; i < COUNT(islands); i++)
        check_successions(
            client,
            (lk_ga_problem){
                .genes = 2,
                .size = 1 << 20,
                .options = {.islands = islands[i], .elites = 32, .migrants = 32, .migration_interval = 2}});
}

CLIENT_TEST(elites_are_not_mutated, "")
{
    struct herd *herd = herd_create(
        client,
        (lk_ga_problem){
            .genome = LK_GENOME_BITS,
            .genes = 1,
            .size = 9,
            .options = {.elites = 3, .islands = 1, .mutation = LK_MUTATION_FLIP, .mutation_rate = 1}});
    herd_breed(herd);
    for (size_t i = 0; i < herd->size; i++)
        ck_assert_double_eq(herd->genomes[i], i >= 3);
    herd_free(herd);
}

CLIENT_TEST(nan_loses_tournaments_even_to_the_worst_infinity, "")
{
    for (lk_goal goal = LK_MINIMISE; goal <= LK_MAXIMISE; goal++) {
        struct herd *herd = herd_create(
            client, (lk_ga_problem){.genes = 1,
                                    .size = 100,
                                    .goal = goal,
                                    .high = 1,
                                    .options = {.tournament = 16, .islands = 1, .mutation_rate = LK_NONE}});
        for (size_t i = 0; i < herd->size; i++) {
            herd->genomes[i] = i % 3 != 0;
            herd->fitness[i] = i % 3 ? (goal == LK_MINIMISE ? INFINITY : -INFINITY) : i % 2 ? NAN : -NAN;
        }
        herd_breed(herd);
        for (size_t i = 0; i < herd->size; i++)
            ck_assert_double_eq(herd->genomes[i], 1);
        herd_read(herd);
        ck_assert(herd->best_fitness == herd->fitness[1] && isinf(herd->best_fitness));
        ck_assert(herd->best_genome[0] == 1 && herd->history[0].worst == herd->best_fitness);
        herd_free(herd);
    }
}

CLIENT_TEST(best_so_far_outlives_its_generation_and_only_a_better_one_replaces_it, "")
{
    /* In each generation one individual has a fitness. They lie far apart, where different tiles look. */
    static const struct {
        size_t individual;
        double fitness;
        int64_t best_generation;
    } turns[] = {{0, NAN, -1}, {39999, 5, 1}, {39998, 6, 1},  {0, NAN, 1},
                 {7, 5, 1},    {16384, 4, 5}, {16383, -1, 6}, {16384, 0, 6}};
    struct herd *herd = herd_create(
        client,
        (lk_ga_problem){
            .genes = 1, .size = 40000, .high = 1, .options = {.elites = LK_NONE, .mutation_rate = 1}});
    double genomes[COUNT(turns)];
    for (size_t t = 0; t < COUNT(turns); t++) {
        herd_ask(herd);
        for (size_t i = 0; i < herd->size; i++)
            herd->fitness[i] = i == turns[t].individual ? turns[t].fitness : NAN;
        genomes[t] = herd->genomes[turns[t].individual];
        herd_tell(herd);
        herd_read(herd);
        int64_t best = turns[t].best_generation;
        ck_assert_int_eq(herd->best_generation, best);
        ck_assert(best < 0
                      ? isnan(herd->best_fitness)
                      : herd->best_fitness == turns[best].fitness && herd->best_genome[0] == genomes[best]);
        const lk_ga_statistics *row = &herd->history[t];
        ck_assert(are_equal(row->best, turns[t].fitness) && are_equal(row->worst, turns[t].fitness));
        ck_assert(are_equal(row->mean, turns[t].fitness) && are_equal(row->variance, 0 * turns[t].fitness));
    }
    herd_free(herd);
}

static void check_statistics(const struct herd *herd)
{
    double least = INFINITY, most = -INFINITY;
    long double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < herd->size; i++)
        if (!isnan(herd->fitness[i])) {
            least = fmin(least, herd->fitness[i]);
            most = fmax(most, herd->fitness[i]);
            sum += herd->fitness[i];
            count++;
        }
    for (size_t i = 0; i < herd->size; i++)
        if (!isnan(herd->fitness[i]))
            squares += (herd->fitness[i] - sum / count) * (herd->fitness[i] - sum / count);
    double mean = (double)(sum / count), variance = (double)(squares / count);
    const lk_ga_statistics *row = &herd->history[herd->history_count - 1];
    bool maximises = herd->problem.goal == LK_MAXIMISE;
    ck_assert_int_eq(row->generation, herd->generation);
    ck_assert(row->best == (maximises ? most : least) && row->worst == (maximises ? least : most));
    ck_assert_msg(fabs(row->mean - mean) <= 1e-12 * fmax(most, -least) &&
                      fabs(row->variance - variance) <= 1e-6 * variance,
                  "%s: generation %lld has the mean %.17g and the variance %.17g, not %.17g and %.17g",
                  herd->name, (long long)row->generation, row->mean, row->variance, mean, variance);
}

CLIENT_TEST(statistics_match_two_passes_on_the_host, "")
{
    static const int64_t sizes[] = {2, 129, 4096, 4097, 16384, 16385, 50001};
    for (size_t s = 0; s < COUNT(sizes); s++) {
        struct herd *herd = herd_create(
            client, (lk_ga_problem){
                        .genes = 1, .size = sizes[s], .goal = s % 2 ? LK_MAXIMISE : LK_MINIMISE, .high = 1});
        unsigned short seed[3] = {0};
        for (int generation = 0; generation < 5; generation++) {
            herd_ask(herd);
            for (size_t i = 0; i < herd->size; i++) {
                double random = erand48(seed);
                /* In the last two, a plain sum of squares would lose the variance to cancellation. */
                const double ways[] = {random - 0.5, (double)i * random,
                                       i > 16383 && i < 32768 ? NAN : random, 1e9 + random,
                                       i % 4 == 0 ? NAN : 1e9 + random};
                herd->fitness[i] = ways[generation];
            }
            herd_tell(herd);
            herd_read(herd);
            check_statistics(herd);
        }
        herd_free(herd);
    }
}

CLIENT_TEST(job_of_many_generations_records_the_statistics_of_each, "")
{
    const lk_ga_problem problem = {LK_FITNESS_SPHERE, .genes = 2, .size = 20000, .options.history = 6};
    struct herd *stepped = herd_create(client, problem), *whole = herd_create(client, problem);
    for (int generation = 0; generation < 6; generation++) {
        herd_advance(stepped, generation > 0);
        check_statistics(stepped);
    }
    herd_advance(whole, 5);
    ck_assert_uint_eq(whole->history_count, 6);
    herd_assert_same(whole, stepped);
    herd_free(stepped);
    herd_free(whole);
}

SUITE(ga_ranking)
{
    suite_add(elites_are_exactly_the_best, EACH_BACKEND);
    suite_add(islands_mix_only_by_their_best_migrating_on_the_interval, EACH_BACKEND);
    suite_add(largest_population_keeps_its_elites_and_migrants, GPU_ONLY);
    suite_add(elites_are_not_mutated, EACH_BACKEND);
    suite_add(nan_loses_tournaments_even_to_the_worst_infinity, EACH_BACKEND);
    suite_add(best_so_far_outlives_its_generation_and_only_a_better_one_replaces_it, EACH_BACKEND);
    suite_add(statistics_match_two_passes_on_the_host, EACH_BACKEND);
    suite_add(job_of_many_generations_records_the_statistics_of_each, EACH_BACKEND);
}
