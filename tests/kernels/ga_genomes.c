/* Where founders come from, and that no operator makes a genome that is none. */
#include <math.h>

#include "tests/kernels/ga_herd.h"

/* The first two words of Philox4x32-10, from Salmon, Moraes, Dror and Shaw (2011). */
static uint64_t philox(uint64_t key, uint32_t first, uint32_t second)
{
    uint32_t x[4] = {first, second}, low = (uint32_t)key, high = (uint32_t)(key >> 32);
    for (int round = 0; round < 10; round++, low += 0x9e3779b9, high += 0xbb67ae85) {
        uint64_t a = UINT64_C(0xd2511f53) * x[0], b = UINT64_C(0xcd9e8d57) * x[2];
        x[0] = (uint32_t)(b >> 32) ^ x[1] ^ low;
        x[1] = (uint32_t)b;
        x[2] = (uint32_t)(a >> 32) ^ x[3] ^ high;
        x[3] = (uint32_t)a;
    }
    return (uint64_t)x[0] << 32 | x[1];
}

CLIENT_TEST(founders_come_from_philox_by_seed_individual_and_gene, "")
{
    /* Random123's known answer for a counter and a key of zeros. */
    ck_assert_uint_eq(philox(0, 0, 0), UINT64_C(0x6627e8d5e169c58d));
    static const int64_t seeds[] = {0, -1, INT64_C(0x123456789abcdef)};
    for (size_t s = 0; s < COUNT(seeds); s++) {
        struct herd *herd =
            herd_create(client, (lk_ga_problem){.genes = 5, .size = 6, .high = 1, .options.seed = seeds[s]});
        herd_ask(herd);
        for (uint32_t i = 0; i < 30; i++)
            ck_assert_double_eq(herd->genomes[i],
                                ldexp((double)(philox((uint64_t)seeds[s], i % 5, i / 5) >> 11), -53));
        herd_free(herd);
    }
}

/* All are equally fit, so the genes wander as far as the operators take them. */
static void check_wandering(lk_client *client, lk_ga_problem problem, int generations)
{
    problem.options.elites = 1;
    problem.options.islands = 1;
    problem.options.history = 1;
    struct herd *herd = herd_create(client, problem);
    for (int generation = 0; generation <= generations; generation++) {
        herd_ask(herd);
        herd_assert_valid(herd);
        herd_tell(herd);
    }
    herd_free(herd);
}

/* With the widest steps that there are. */
static void check_operators(lk_client *client, lk_ga_problem problem, lk_crossover last_crossover,
                            lk_mutation first_mutation, lk_mutation last_mutation)
{
    problem.size = 100;
    for (lk_crossover crossover = LK_CROSSOVER_ONE_POINT; crossover <= last_crossover; crossover++)
        for (lk_mutation mutation = first_mutation; mutation <= last_mutation; mutation++) {
            problem.options = (lk_ga_options){.crossover = crossover,
                                              .mutation = mutation,
                                              .crossover_rate = 0.9,
                                              .mutation_rate = 0.5,
                                              .crossover_eta = LK_NONE,
                                              .mutation_eta = LK_NONE,
                                              .sigma = 1};
            check_wandering(client, problem, 4);
        }
}

CLIENT_TEST(every_pair_of_operators_keeps_each_gene_in_its_bounds, "")
{
    static const double integers[][2] = {{INT32_MIN, INT32_MAX},
                                         {3, 3},
                                         {0, 1},
                                         {INT32_MAX - 1, INT32_MAX},
                                         {-9, -2},
                                         {INT32_MIN, INT32_MIN},
                                         {0.5, 2.5},
                                         {-1, 1},
                                         {100, 100000}};
    /* No f32 is 0.1, 0.7 or -0.3, and the nearest ones lie outside. */
    static const double singles[][2] = {{-1e38, 1e38}, {3, 3},         {-0.1, 0.1}, {0.7, 0.70000011},
                                        {-0.3, -0.2},  {1e-44, 1e-42}, {1e37, 1e38}};
    static const double doubles[][2] = {{-1e307, 1e307},  {0.1, 0.1},     {-5, -4},
                                        {1, 1 + 0x1p-52}, {0, 0x1p-1070}, {1e306, 1e307}};
    const lk_ga_problem problems[] = {
        {.genome = LK_GENOME_INTEGERS, .genes = COUNT(integers), .bounds = *integers},
        {.precision = LK_F32, .genes = COUNT(singles), .bounds = *singles},
        {.precision = LK_F64, .genes = COUNT(doubles), .bounds = *doubles},
        {.genes = 1, .low = 2, .high = 3},
    };
    for (size_t i = 0; i < COUNT(problems); i++)
        check_operators(client, problems[i], LK_CROSSOVER_SBX, LK_MUTATION_RESET, LK_MUTATION_POLYNOMIAL);
    check_operators(client, (lk_ga_problem){.genome = LK_GENOME_BITS, .genes = 9}, LK_CROSSOVER_UNIFORM,
                    LK_MUTATION_FLIP, LK_MUTATION_RESET);
}

CLIENT_TEST(every_child_of_permutations_is_a_permutation, "")
{
    static const int64_t lengths[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 31, 32, 33, 255, 256, 257, 2731, 8191, 8192};
    for (size_t i = 0; i < COUNT(lengths); i++)
        for (lk_mutation mutation = LK_MUTATION_SWAP; mutation <= LK_MUTATION_INVERSION; mutation++) {
            lk_ga_problem problem = {
                .genome = LK_GENOME_PERMUTATION,
                .genes = lengths[i],
                .size = lengths[i] < 1000 ? 67 : 7,
                .options = {
                    .tournament = 1, .mutation = mutation, .crossover_rate = 0.8, .mutation_rate = 0.7}};
            check_wandering(client, problem, 3);
        }
}

/* A large card's tiles are full only with so many. */
CLIENT_TEST(every_child_is_a_permutation_in_large_populations, "")
{
    static const int64_t lengths[] = {5, 257, 511, 512, 513, 1025};
    for (size_t i = 0; i < COUNT(lengths); i++)
        check_wandering(
            client, (lk_ga_problem){.genome = LK_GENOME_PERMUTATION, .genes = lengths[i], .size = 4099}, 3);
}

SUITE(ga_genomes)
{
    suite_add(founders_come_from_philox_by_seed_individual_and_gene, EACH_BACKEND);
    suite_add(every_pair_of_operators_keeps_each_gene_in_its_bounds, EACH_BACKEND);
    suite_add(every_child_of_permutations_is_a_permutation, EACH_BACKEND);
    suite_add(every_child_is_a_permutation_in_large_populations, GPU_ONLY);
}
