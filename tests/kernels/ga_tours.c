/* The lengths of tours, and their local search. */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/ga_herd.h"

static void check_lengths(const struct herd *herd)
{
    herd_assert_valid(herd);
    for (size_t i = 0; i < herd->size; i++) {
        double length = (double)herd_tour_length(herd, herd_genome(herd, i));
        require(herd->fitness[i] == length, "%s: tour %zu of generation %lld is %.0f long, not %.0f",
                herd->name, i, (long long)herd->generation, length, herd->fitness[i]);
    }
    ck_assert_double_eq(herd->best_fitness, (double)herd_tour_length(herd, herd->best_genome));
}

static struct herd *tours_create(lk_client *client, int64_t cities, int64_t size, const int32_t *distances,
                                 lk_local_search search)
{
    return herd_create(
        client, (lk_ga_problem){LK_FITNESS_TSP, .genes = cities, .size = size, .distances = distances,
                                .options = {.tournament = 2,
                                            .elites = 1,
                                            .islands = 1,
                                            .mutation = cities % 2 ? LK_MUTATION_SWAP : LK_MUTATION_INVERSION,
                                            .mutation_rate = 0.5,
                                            .local_search = search,
                                            .history = 4}});
}

/* With the same seed, local search starts from generation 1, elite and all, which the other population keeps.
 */
static void check_tours(lk_client *client, int64_t cities, int64_t size, const int64_t range[2],
                        bool is_symmetric)
{
    int32_t *distances = random_distances((size_t)cities, range[0], range[1], is_symmetric);
    struct herd *plain = tours_create(client, cities, size, distances, LK_LOCAL_SEARCH_OFF);
    struct herd *searched = tours_create(client, cities, size, distances, LK_LOCAL_SEARCH_ON);
    for (int generations = 1; generations <= 2; generations++) {
        herd_advance(plain, generations);
        check_lengths(plain);
        herd_advance(searched, generations);
        check_lengths(searched);
        for (size_t i = 0; i < plain->size && generations == 1; i++)
            require(searched->fitness[i] <= plain->fitness[i] - (cities > 30),
                    "%s: local search makes %.0f into %.0f", plain->name, plain->fitness[i],
                    searched->fitness[i]);
    }
    herd_free(plain);
    herd_free(searched);
    free(distances);
}

static const int64_t ranges[][2] = {
    {1, 1000}, {0, 2}, {-50, 50}, {INT32_MIN, INT32_MAX}, {INT32_MAX - 99, INT32_MAX}};

CLIENT_TEST(every_length_is_the_sum_of_its_edges_and_search_only_shortens, "")
{
    static const int64_t shapes[][2] = {{1, 3},   {2, 5},   {3, 17}, {4, 33},  {5, 67},
                                        {6, 67},  {7, 35},  {8, 35}, {9, 35},  {10, 35},
                                        {32, 17}, {33, 17}, {65, 9}, {256, 3}, {257, 3}};
    for (size_t i = 0; i < COUNT(shapes); i++)
        for (size_t way = 0; way < 2 * COUNT(ranges); way++)
            check_tours(client, shapes[i][0], shapes[i][1], ranges[way / 2], way % 2);
}

CLIENT_TEST(long_tours_and_many_have_their_lengths, "")
{
    static const int64_t shapes[][2] = {{13, 20001}, {512, 2100}, {513, 2100}, {2731, 130}, {8192, 5}};
    for (size_t i = 0; i < COUNT(shapes); i++)
        for (int is_symmetric = 0; is_symmetric < 2; is_symmetric++)
            check_tours(client, shapes[i][0], shapes[i][1], ranges[3], is_symmetric);
}

CLIENT_TEST(longest_tour_can_be_the_goal, "")
{
    /* Only the tour in rising order has six edges of 10. */
    int32_t distances[6][6] = {0};
    for (int city = 0; city < 6; city++)
        distances[city][(city + 1) % 6] = 10;
    struct herd *herd = herd_create(client, (lk_ga_problem){LK_FITNESS_TSP, .genes = 6, .size = 256,
                                                            .goal = LK_MAXIMISE, .distances = *distances});
    herd_advance(herd, 30);
    check_lengths(herd);
    ck_assert_double_eq(herd->best_fitness, 60);
    herd_free(herd);
}

/* Around a circle, every tour but the rim crosses itself. The cities are numbered out of their order there.
 */
static int32_t *circle_distances(int cities, double *rim)
{
    enum { STRIDE = 37 };
    int32_t *distances = calloc((size_t)cities * (size_t)cities, sizeof *distances);
    ck_assert_ptr_nonnull(distances);
    for (int from = 0; from < cities; from++)
        for (int to = 0; to < cities; to++)
            distances[from * cities + to] =
                (int32_t)lround(2e8 * sin(M_PI * (abs(from - to) * STRIDE % cities) / cities));
    *rim = cities * round(2e8 * sin(M_PI / cities));
    return distances;
}

CLIENT_TEST(local_search_finds_the_rim_of_a_circle, "")
{
    static const int counts[] = {4, 5, 9, 40, 300};
    for (size_t i = 0; i < COUNT(counts); i++) {
        double rim = 0;
        int32_t *distances = circle_distances(counts[i], &rim);
        struct herd *herd = tours_create(client, counts[i], 32, distances, LK_LOCAL_SEARCH_ON);
        herd_advance(herd, 1);
        check_lengths(herd);
        ck_assert_double_eq(herd->best_fitness, rim);
        /* Up to nine cities, all are each other's neighbours, so no crossing is overlooked. */
        for (size_t child = 0; child < herd->size && counts[i] <= 9; child++)
            ck_assert_double_eq(herd->fitness[child], rim);
        herd_free(herd);
        free(distances);
    }
}

/* 2-opt would turn a part of the ring against its direction. */
CLIENT_TEST(or_opt_moves_a_short_stretch_back_into_a_one_way_ring, "")
{
    enum { CITIES = 24, CASES = 3 * (CITIES - 4), SIZE = 8 * CASES };
    int32_t distances[CITIES * CITIES];
    for (int i = 0; i < CITIES * CITIES; i++)
        distances[i] = (i / CITIES + 1) % CITIES == i % CITIES ? 1 : 100;
    lk_ga_options clones = {
        .tournament = 1, .elites = LK_NONE, .crossover_rate = LK_NONE, .mutation_rate = LK_NONE};
    struct herd *herd = herd_create(client, (lk_ga_problem){LK_FITNESS_TSP, .genes = CITIES, .size = SIZE,
                                                            .distances = distances, .options = clones});
    /* The first cities, up to three, come after so many others. */
    for (size_t i = 0; i < SIZE; i++) {
        size_t stretch = 1 + i % 3, others = 1 + i % CASES / 3;
        for (size_t at = 0; at < CITIES; at++)
            herd_genome(herd, i)[at] =
                (double)(at < stretch + others ? (at + stretch) % (stretch + others) : at);
    }
    herd_put(herd);
    herd_advance(herd, 1);
    check_lengths(herd);
    ck_assert_double_gt(herd->history[0].best, CITIES);
    ck_assert_double_eq(herd->history[1].worst, CITIES);
    herd_free(herd);
}

CLIENT_TEST(children_are_searched_where_they_differ_from_their_mothers, "")
{
    double rim = 0;
    int32_t *distances = circle_distances(9, &rim);
    struct herd *herd = tours_create(client, 9, 200, distances, LK_LOCAL_SEARCH_ON);
    herd_advance(herd, 2);
    check_lengths(herd);
    ck_assert_double_eq(herd->history[2].worst, rim);
    herd_free(herd);
    free(distances);
}

SUITE(ga_tours)
{
    suite_add(every_length_is_the_sum_of_its_edges_and_search_only_shortens, EACH_BACKEND);
    suite_add(long_tours_and_many_have_their_lengths, GPU_ONLY);
    suite_add(longest_tour_can_be_the_goal, EACH_BACKEND);
    suite_add(local_search_finds_the_rim_of_a_circle, EACH_BACKEND);
    suite_add(or_opt_moves_a_short_stretch_back_into_a_one_way_ring, EACH_BACKEND);
    suite_add(children_are_searched_where_they_differ_from_their_mothers, EACH_BACKEND);
}
