/*
 * Each operator does what its name says, to parents that the test has chosen. A fair sample passes each
 * statistical bound in all but about one seed in 10^5.
 */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/ga_herd.h"

enum { SIZE = 4096 };

static void assert_share(const struct herd *herd, size_t count, size_t trials, double chance)
{
    double expected = (double)trials * chance;
    require(fabs((double)count - expected) <= 4.5 * sqrt(expected * (1 - chance)),
            "%s: %zu of %zu, where %g are expected", herd->name, count, trials, expected);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The test of Kolmogorov and Smirnov. It sorts the sample. */
static void assert_follows(const struct herd *herd, double *sample, size_t count,
                           double (*share_below)(double value, double parameter), double parameter)
{
    ck_assert_uint_ge(count, SIZE);
    qsort(sample, count, sizeof *sample, compare_doubles);
    for (size_t i = 0; i < count; i++) {
        double share = (double)i / (double)count, expected = share_below(sample[i], parameter);
        require(fabs(share - expected) < 2.5 / sqrt((double)count),
                "%s, with %g: a share of %g lies below %g, not %g", herd->name, parameter, share, sample[i],
                expected);
    }
}

/* Every child is bred. Unless the options say otherwise, its parents are any, and it is a copy of one. */
static struct herd *plain_herd(lk_client *client, lk_ga_problem problem)
{
    lk_ga_options *options = &problem.options;
    problem.size = SIZE;
    options->elites = LK_NONE;
    options->islands = 1;
    options->tournament = options->tournament ? options->tournament : 1;
    options->crossover_rate = options->crossover_rate ? options->crossover_rate : LK_NONE;
    options->mutation_rate = options->mutation_rate ? options->mutation_rate : LK_NONE;
    return herd_create(client, problem);
}

/* ---- Selection, and crossovers that copy genes ---- */

/* An odd multiplier shuffles the individuals. */
static double rank_of(double individual)
{
    return fmod(individual * 1237, SIZE);
}

/* Each gene of a child is the number of the parent that it came from. */
static struct herd *traced_children(lk_client *client, int64_t genes, lk_goal goal, lk_ga_options options)
{
    struct herd *herd =
        plain_herd(client, (lk_ga_problem){.genes = genes, .goal = goal, .high = SIZE, .options = options});
    for (size_t i = 0; i < SIZE; i++) {
        herd->fitness[i] = (rank_of((double)i) - 1000) * (goal == LK_MAXIMISE ? -1 : 1);
        for (size_t gene = 0; gene < herd->genes; gene++)
            herd_genome(herd, i)[gene] = (double)i;
    }
    herd_breed(herd);
    return herd;
}

static double best_of_several(double share, double entrants)
{
    return 1 - pow(1 - share, entrants);
}

CLIENT_TEST(each_parent_is_the_best_of_a_tournament_of_its_own, "")
{
    static const int64_t entrants[] = {1, 2, 3, 4, 5, 8, 16};
    static double ranks[2 * SIZE];
    for (size_t t = 0; t < COUNT(entrants); t++) {
        struct herd *herd = traced_children(client, 2, t % 2 ? LK_MAXIMISE : LK_MINIMISE,
                                            (lk_ga_options){.tournament = entrants[t],
                                                            .crossover = LK_CROSSOVER_ONE_POINT,
                                                            .crossover_rate = 1});
        size_t better_mothers = 0;
        for (size_t i = 0; i < COUNT(ranks); i++)
            ranks[i] = rank_of(herd->genomes[i]) / SIZE;
        for (size_t i = 0; i < SIZE; i++)
            better_mothers += ranks[2 * i] < ranks[2 * i + 1];
        assert_share(herd, better_mothers, SIZE, 0.5);
        assert_follows(herd, ranks, COUNT(ranks), best_of_several, (double)entrants[t]);
        herd_free(herd);
    }
}

enum { TRACED = 7, PATTERNS = 1 << (TRACED - 1) };

/* Counts the children by where they change parents: bit g is a change between the genes g and g + 1. */
static void check_cuts(lk_client *client, lk_crossover crossover, double rate, double (*chance_of)(int cuts))
{
    struct herd *herd = traced_children(client, TRACED, LK_MINIMISE,
                                        (lk_ga_options){.crossover = crossover, .crossover_rate = rate});
    size_t counts[PATTERNS] = {0};
    for (size_t i = 0; i < SIZE; i++) {
        const double *child = herd_genome(herd, i);
        double other = child[0];
        unsigned pattern = 0;
        for (size_t gene = 1; gene < TRACED; gene++) {
            other = other == child[0] ? child[gene] : other;
            require(child[gene] == child[0] || child[gene] == other, "%s: three parents", herd->name);
            pattern |= (unsigned)(child[gene] != child[gene - 1]) << (gene - 1);
        }
        counts[pattern]++;
    }
    /* One child in SIZE has the same parent twice. */
    double crossed = rate * (1 - 1.0 / SIZE);
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++)
        assert_share(herd, counts[pattern], SIZE,
                     crossed * chance_of(__builtin_popcount(pattern)) + (pattern ? 0 : 1 - crossed));
    herd_free(herd);
}

static double one_point_chance(int cuts)
{
    return cuts == 1 ? 1.0 / (TRACED - 1) : 0;
}

/* Any two of the gaps and the ends. A cut at one end looks like a cut at the other. */
static double two_point_chance(int cuts)
{
    return (cuts == 1 ? 2 : cuts <= 2) / ((TRACED + 1) * TRACED / 2.0);
}

static double uniform_chance(int cuts)
{
    (void)cuts;
    return 1.0 / PATTERNS;
}

CLIENT_TEST(crossovers_cut_evenly_as_often_as_their_names_say_and_at_their_rate, "")
{
    check_cuts(client, LK_CROSSOVER_ONE_POINT, 0.3, one_point_chance);
    check_cuts(client, LK_CROSSOVER_TWO_POINT, 1, two_point_chance);
    check_cuts(client, LK_CROSSOVER_UNIFORM, 0.8, uniform_chance);
}

/* ---- Operators that make new numbers ---- */

/* Deb and Agrawal's children of the parents -1 and 1. */
static double simulated_binary(double value, double eta)
{
    double spread = fabs(value),
           nearer = spread <= 1 ? pow(spread, eta + 1) / 2 : 1 - pow(spread, -eta - 1) / 2;
    return 0.5 + copysign(nearer / 2, value);
}

CLIENT_TEST(sbx_spreads_half_the_genes_as_deb_and_agrawal_say, "")
{
    enum { GENES = 18 };
    for (int single = 0; single < 2; single++) {
        double eta = single ? 2 : 9;
        struct herd *herd = plain_herd(client, (lk_ga_problem){.genes = GENES,
                                                               .precision = single ? LK_F32 : LK_F64,
                                                               .low = -1000,
                                                               .high = 1000,
                                                               .options = {.crossover = LK_CROSSOVER_SBX,
                                                                           .crossover_rate = 1,
                                                                           .crossover_eta = eta}});
        for (size_t i = 0; i < SIZE * GENES; i++)
            herd->genomes[i] = i / GENES % 2 ? 1 : -1;
        herd_breed(herd);
        size_t moved = 0, mixed = 0;
        for (size_t i = 0; i < SIZE; i++) {
            size_t before = moved;
            for (size_t gene = 0; gene < GENES; gene++)
                if (fabs(herd_genome(herd, i)[gene]) != 1)
                    herd->genomes[moved++] = herd_genome(herd, i)[gene];
            mixed += moved > before;
        }
        assert_share(herd, mixed, SIZE, 0.5);
        assert_share(herd, moved, mixed * GENES, 0.5);
        assert_follows(herd, herd->genomes, moved, simulated_binary, eta);
        herd_free(herd);
    }
}

static double gaussian(double step, double sigma)
{
    return erfc(-step / sigma / M_SQRT2) / 2;
}

static double polynomial(double step, double eta)
{
    return 0.5 + copysign(0.5 - pow(1 - fabs(step), eta + 1) / 2, step);
}

static double even(double step, double width)
{
    return 0.5 + step / width;
}

/* Each gene starts in the middle of a range of its own, and its step is taken as a share of that. */
static void check_steps(lk_client *client, lk_ga_options options, double (*share_below)(double, double),
                        double parameter)
{
    static const double bounds[][2] = {{-1, 1}, {0, 8}, {-300, -100}, {2, 2.5}, {-64, 0}, {0, 1e6}};
    enum { GENES = COUNT(bounds) };
    for (int single = 0; single < 2; single++) {
        options.seed = single;
        struct herd *herd = plain_herd(client, (lk_ga_problem){.genes = GENES,
                                                               .precision = single ? LK_F32 : LK_F64,
                                                               .bounds = *bounds,
                                                               .options = options});
        for (size_t i = 0; i < SIZE * GENES; i++)
            herd->genomes[i] = (bounds[i % GENES][0] + bounds[i % GENES][1]) / 2;
        herd_breed(herd);
        size_t moved = 0;
        for (size_t i = 0; i < SIZE * GENES; i++) {
            const double *range = bounds[i % GENES];
            double step = (herd->genomes[i] - range[0]) / (range[1] - range[0]) - 0.5;
            if (step != 0)
                herd->genomes[moved++] = step;
        }
        assert_share(herd, moved, SIZE * GENES, options.mutation_rate);
        assert_follows(herd, herd->genomes, moved, share_below, parameter);
        herd_free(herd);
    }
}

CLIENT_TEST(mutations_of_reals_have_their_rates_and_distributions, "")
{
    check_steps(client,
                (lk_ga_options){.mutation = LK_MUTATION_GAUSSIAN, .mutation_rate = 0.6, .sigma = 0.07},
                gaussian, 0.07);
    check_steps(client,
                (lk_ga_options){.mutation = LK_MUTATION_POLYNOMIAL, .mutation_rate = 0.9, .mutation_eta = 8},
                polynomial, 8);
    check_steps(client, (lk_ga_options){.mutation = LK_MUTATION_RESET, .mutation_rate = 0.25}, even, 1);
}

/* Such children are bred in several tiles each. */
CLIENT_TEST(a_rate_of_1_flips_every_bit_of_a_long_genome_once, "")
{
    static const int64_t lengths[] = {5101, 9001, 16384};
    lk_ga_options options = {.elites = LK_NONE, .crossover_rate = LK_NONE, .mutation_rate = 1};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        struct herd *herd = herd_create(
            client, (lk_ga_problem){LK_FITNESS_ONEMAX, .genes = lengths[i], .size = 3, .options = options});
        for (size_t at = 0; at < herd->size * herd->genes; at++)
            herd->genomes[at] = at % herd->genes % 3 == 0;
        herd_put(herd);
        herd_advance(herd, 1);
        for (size_t at = 0; at < herd->size * herd->genes; at++)
            require(herd->genomes[at] == (at % herd->genes % 3 != 0), "%s: gene %zu", herd->name, at);
        for (size_t child = 0; child < herd->size; child++)
            ck_assert_int_eq((int64_t)herd->fitness[child], 2 * lengths[i] / 3);
        herd_free(herd);
    }
}

CLIENT_TEST(mutations_of_bits_and_integers_reach_each_value_with_its_chance, "")
{
    enum { GENES = 5, VALUES = 5 };
    static const struct {
        lk_genome genome;
        lk_mutation mutation;
        double parent, chances[VALUES];
    } cases[] = {
        {LK_GENOME_BITS, LK_MUTATION_FLIP, 0, {0.6, 0.4}},
        {LK_GENOME_BITS, LK_MUTATION_FLIP, 1, {0.4, 0.6}},
        {LK_GENOME_BITS, LK_MUTATION_RESET, 1, {0.2, 0.8}},
        {LK_GENOME_INTEGERS, LK_MUTATION_RESET, 1, {0.08, 0.68, 0.08, 0.08, 0.08}},
        /* Steps that are far below 1 still move an integer. */
        {LK_GENOME_INTEGERS, LK_MUTATION_GAUSSIAN, 2, {0, 0.2, 0.6, 0.2}},
        {LK_GENOME_INTEGERS, LK_MUTATION_POLYNOMIAL, 3, {0, 0, 0.2, 0.6, 0.2}},
    };
    for (size_t c = 0; c < COUNT(cases); c++) {
        struct herd *herd =
            plain_herd(client, (lk_ga_problem){.genome = cases[c].genome,
                                               .genes = GENES,
                                               .high = cases[c].genome == LK_GENOME_BITS ? 0 : VALUES - 1,
                                               .options = {.mutation = cases[c].mutation,
                                                           .mutation_rate = 0.4,
                                                           .mutation_eta = 500,
                                                           .sigma = 0.01}});
        for (size_t i = 0; i < SIZE * GENES; i++)
            herd->genomes[i] = cases[c].parent;
        herd_breed(herd);
        herd_assert_valid(herd);
        size_t counts[GENES][VALUES] = {0};
        for (size_t i = 0; i < SIZE * GENES; i++)
            counts[i % GENES][(size_t)herd->genomes[i]]++;
        for (size_t gene = 0; gene < GENES; gene++)
            for (size_t value = 0; value < VALUES; value++)
                assert_share(herd, counts[gene][value], SIZE, cases[c].chances[value]);
        herd_free(herd);
    }
}

/* ---- Permutations ---- */

enum { ORDER = 7, MOST_OUTCOMES = 128 };

struct order {
    double genes[ORDER];
};

static const struct order parents[2] = {{{3, 0, 6, 2, 5, 1, 4}}, {{5, 2, 3, 4, 0, 6, 1}}};

/* The children that an operator can have. */
struct outcomes {
    struct order children[MOST_OUTCOMES];
    double chances[MOST_OUTCOMES];
    size_t count;
};

static size_t find_outcome(const struct outcomes *outcomes, const void *child)
{
    size_t i = 0;
    while (i < outcomes->count &&
           memcmp((const void *)&outcomes->children[i], child, sizeof(struct order)) != 0)
        i++;
    return i;
}

static void add_outcome(struct outcomes *outcomes, struct order child, double chance)
{
    size_t i = find_outcome(outcomes, &child);
    outcomes->count += i == outcomes->count;
    outcomes->children[i] = child;
    outcomes->chances[i] += chance;
}

/* The individuals are the first `kinds` of the parents in turn. */
static void check_outcomes(lk_client *client, lk_ga_options options, size_t kinds,
                           const struct outcomes *outcomes)
{
    struct herd *herd = plain_herd(
        client, (lk_ga_problem){.genome = LK_GENOME_PERMUTATION, .genes = ORDER, .options = options});
    for (size_t i = 0; i < SIZE; i++)
        memcpy(herd_genome(herd, i), &parents[i % kinds], sizeof *parents);
    herd_breed(herd);
    size_t counts[MOST_OUTCOMES + 1] = {0};
    for (size_t i = 0; i < SIZE; i++)
        counts[find_outcome(outcomes, herd_genome(herd, i))]++;
    ck_assert_msg(!counts[outcomes->count], "%s: %zu children cannot be", herd->name,
                  counts[outcomes->count]);
    for (size_t i = 0; i < outcomes->count; i++)
        assert_share(herd, counts[i], SIZE, outcomes->chances[i]);
    herd_free(herd);
}

/* Davis's: the mother's genes stay between the cuts, and the father's others follow from the second cut. */
static struct order order_crossover(struct order mother, struct order father, int from, int to)
{
    bool is_kept[ORDER] = {0};
    for (int i = from; i < to; i++)
        is_kept[(int)mother.genes[i]] = true;
    for (int i = to, place = to; i < to + ORDER; i++)
        if (!is_kept[(int)father.genes[i % ORDER]])
            mother.genes[place++ % ORDER] = father.genes[i % ORDER];
    return mother;
}

CLIENT_TEST(order_crossover_has_the_children_of_the_textbook, "")
{
    const double rate = 0.9, cuts = (ORDER + 1) * ORDER / 2.0;
    struct outcomes outcomes = {0};
    for (int pair = 0; pair < 4; pair++) {
        add_outcome(&outcomes, parents[pair / 2], (1 - rate) / 4);
        for (int from = 0; from < ORDER; from++)
            for (int to = from + 1; to <= ORDER; to++)
                add_outcome(&outcomes, order_crossover(parents[pair / 2], parents[pair % 2], from, to),
                            rate / 4 / cuts);
    }
    check_outcomes(client, (lk_ga_options){.crossover = LK_CROSSOVER_ORDER, .crossover_rate = rate}, 2,
                   &outcomes);
}

CLIENT_TEST(swap_exchanges_any_two_genes_and_inversion_reverses_any_stretch, "")
{
    const double rate = 0.7, pairs = ORDER * (ORDER - 1) / 2.0;
    for (lk_mutation mutation = LK_MUTATION_SWAP; mutation <= LK_MUTATION_INVERSION; mutation++) {
        struct outcomes outcomes = {0};
        add_outcome(&outcomes, parents[0], 1 - rate);
        for (int low = 0; low < ORDER; low++)
            for (int high = low + 1; high < ORDER; high++) {
                struct order child = parents[0];
                for (int i = low; i <= high; i += mutation == LK_MUTATION_SWAP ? high - low : 1)
                    child.genes[i] = parents[0].genes[low + high - i];
                add_outcome(&outcomes, child, rate / pairs);
            }
        check_outcomes(client, (lk_ga_options){.mutation = mutation, .mutation_rate = rate}, 1, &outcomes);
    }
}

SUITE(ga_operators)
{
    suite_add(each_parent_is_the_best_of_a_tournament_of_its_own, EACH_BACKEND);
    suite_add(crossovers_cut_evenly_as_often_as_their_names_say_and_at_their_rate, EACH_BACKEND);
    suite_add(sbx_spreads_half_the_genes_as_deb_and_agrawal_say, EACH_BACKEND);
    suite_add(mutations_of_reals_have_their_rates_and_distributions, EACH_BACKEND);
    suite_add(a_rate_of_1_flips_every_bit_of_a_long_genome_once, EACH_BACKEND);
    suite_add(mutations_of_bits_and_integers_reach_each_value_with_its_chance, EACH_BACKEND);
    suite_add(order_crossover_has_the_children_of_the_textbook, EACH_BACKEND);
    suite_add(swap_exchanges_any_two_genes_and_inversion_reverses_any_stretch, EACH_BACKEND);
}
