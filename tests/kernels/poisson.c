/* The residuals of Poisson solves, over sizes, walls, methods and options. */
#include "tests/kernels/trial.h"

static void check_both_precisions(lk_client *client, lk_poisson_problem problem, unsigned data)
{
    for (problem.precision = LK_F32; problem.precision <= LK_F64; problem.precision++)
        check_problem(client, problem, data);
}

static void check_both_transforms(lk_client *client, lk_poisson_problem problem, unsigned data)
{
    problem.options.method = LK_METHOD_TRANSFORM;
    for (lk_transform transform = LK_TRANSFORM_FFT; transform <= LK_TRANSFORM_DENSE; transform++) {
        problem.options.transform = transform;
        check_both_precisions(client, problem, data);
    }
}

static void check_both_radices(lk_client *client, lk_poisson_problem problem, unsigned data)
{
    for (lk_method method = LK_METHOD_BCR2; method <= LK_METHOD_BCR4; method++) {
        problem.options.method = method;
        check_both_precisions(client, problem, data);
    }
}

/* Takes turns among the two precisions, the kinds of f, and walls with and without values. */
static void check_in_turn(lk_client *client, lk_poisson_problem problem, size_t turn)
{
    problem.precision = turn % 2 ? LK_F32 : LK_F64;
    check_problem(client, problem, (turn / 2 % 2 ? SMOOTH : NOISE) | (turn % 3 ? SHARED_WALLS : 0));
}

/* Gives each axis its own ends. False if `mix` is past the last way to do so. */
static bool mix_walls(lk_poisson_problem *problem, unsigned mix)
{
    static const lk_boundary ends[][2] = {{DD}, {NN}, {PP}, {DN}, {ND}};
    unsigned choices = problem->grid == LK_NODE_GRID ? 3 : 5;
    for (int axis = 0; axis < stencil_axes(problem); axis++, mix /= choices)
        memcpy(problem->boundary[axis], ends[mix % choices], sizeof *ends);
    return mix == 0;
}

CLIENT_TEST(every_mix_of_walls_is_solved, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {12, 17}},
        {.n = {19, 10}, .spacing = {0.3, 1.7}, .shift = 0.4},
        {.n = {6, 9, 7}, .spacing = {0.5, 1.25, 2}},
    };
    for (size_t i = 0; i < 2 * COUNT(problems); i++) {
        lk_poisson_problem problem = problems[i / 2];
        problem.grid = (lk_grid)(i % 2);
        for (unsigned mix = 0; mix_walls(&problem, mix); mix++)
            check_both_transforms(client, problem, SHARED_WALLS | (mix % 2 ? SMOOTH : NOISE));
    }
}

/* With two axes of that length, at least one of them is transformed. */
CLIENT_TEST(every_side_up_to_70_is_solved, "")
{
    for (int64_t n = 1; n <= 70; n++) {
        for (unsigned kind = 0; kind < WALL_KINDS; kind++) {
            check_both_transforms(client, with_walls((lk_poisson_problem){.n = {n, n}}, kind), NOISE);
            lk_poisson_problem slab = with_walls((lk_poisson_problem){.n = {n, n, n}}, kind);
            slab.n[(n + kind) % 3] = 2;
            check_in_turn(client, slab, (size_t)n / 3 + kind);
        }
    }
}

CLIENT_TEST(sides_of_1_2_and_3_are_solved_in_every_position, "")
{
    for (int64_t shape = 0; shape < 3 * 3 * 4; shape++) {
        lk_poisson_problem problem = {.n = {1 + shape % 3, 1 + shape / 3 % 3, shape / 9}};
        for (unsigned kind = 0; kind < WALL_KINDS; kind++)
            check_both_transforms(client, with_walls(problem, kind), SHARED_WALLS);
    }
}

CLIENT_TEST(primes_and_powers_of_two_are_solved, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {127, 127}},   {.n = {128, 128}},   {.n = {101, 211}},   {.n = {256, 255}},  {.n = {257, 131}},
        {.n = {31, 31, 31}}, {.n = {32, 32, 32}}, {.n = {13, 37, 23}}, {.n = {67, 5, 71}},
    };
    for (size_t i = 0; i < COUNT(problems); i++) {
        for (unsigned kind = 0; kind < WALL_KINDS; kind++) {
            lk_poisson_problem problem = with_walls(problems[i], kind);
            for (lk_transform transform = LK_TRANSFORM_FFT; transform <= LK_TRANSFORM_DENSE; transform++) {
                problem.options.transform = transform;
                check_in_turn(client, problem, i + kind + transform);
            }
        }
    }
}

CLIENT_TEST(large_grids_are_solved, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {1000, 1000}}, /* 1001 is 7 * 11 * 13 */
        {.n = {1023, 1023}},
        {.n = {512, 512}, .boundary = {{PP}, {PP}}},
        {.n = {509, 521}, .boundary = {{NN}, {NN}}},
        {.n = {512, 512}, .options.transform = LK_TRANSFORM_DENSE},
        {.n = {63, 63, 63}},
        {.n = {64, 61, 66}, .boundary = {{PP}, {NN}, {ND}}, .grid = LK_CELL_GRID},
    };
    for (size_t i = 0; i < COUNT(problems); i++)
        check_both_precisions(client, problems[i], i % 2 ? SMOOTH : NOISE);
}

/* Their tridiagonal lines are longer than a tile's. */
CLIENT_TEST(long_thin_grids_are_solved_along_each_axis, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {2049, 5}},    {.n = {7, 2049}},    {.n = {100003, 1}},  {.n = {2, 65536}},
        {.n = {9001, 2, 3}}, {.n = {3, 9001, 1}}, {.n = {2, 2, 9001}},
    };
    for (size_t i = 0; i < COUNT(problems); i++)
        for (unsigned kind = 0; kind < WALL_KINDS; kind++)
            for (size_t turn = 0; turn < 2; turn++)
                check_in_turn(client, with_walls(problems[i], kind), 2 * (i + kind) + 3 * turn);
    check_problem(client, (lk_poisson_problem){.n = {1, 1000000}}, SMOOTH);
    check_problem(client, (lk_poisson_problem){.n = {1000000, 1}, .boundary = {{NN}, {PP}}}, SMOOTH);
}

/* Such a line is transformed only if the other side is long too, and dearer: hence the large prime factors.
 */
CLIENT_TEST(convolved_lines_too_long_for_shared_memory_are_solved, "")
{
    check_problem(client, (lk_poisson_problem){.n = {1901, 1901}, .boundary = {{NN}, {NN}}}, NOISE);
}

CLIENT_TEST(plain_lines_too_long_for_shared_memory_are_solved, "")
{
    lk_poisson_problem problem = {.n = {1031, 4096}, .boundary = {{ND}, {PP}}, .grid = LK_CELL_GRID};
    check_problem(client, problem, NOISE);
}

/* These would take the CPU too long. The first four have lines too long for shared memory. */
CLIENT_TEST(largest_grids_are_solved, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {1501, 5999}},
        {.n = {5999, 1901}},
        {.n = {4096, 1901}, .boundary = {{DN}, {DD}}, .grid = LK_CELL_GRID},
        {.n = {3803, 3803}, .precision = LK_F32},
        {.n = {4095, 4095}},
        {.n = {255, 255, 255}},
        {.n = {2047, 2047}, .options.method = LK_METHOD_BCR2},
        {.n = {2047, 2047}, .options.method = LK_METHOD_BCR4},
        {.n = {127, 127, 127}, .options.method = LK_METHOD_BCR4},
    };
    for (size_t i = 0; i < COUNT(problems); i++)
        check_problem(client, problems[i], NOISE);
}

CLIENT_TEST(small_and_large_tiles_are_solved, "")
{
    static const int64_t tiles[] = {256, 1000, 32768};
    static const lk_poisson_problem problems[] = {{.n = {150, 290}}, {.n = {21, 34, 40}}, {.n = {3000, 9}}};
    for (size_t i = 0; i < COUNT(tiles) * COUNT(problems); i++) {
        lk_poisson_problem problem = problems[i / COUNT(tiles)];
        problem.options.tile = tiles[i % COUNT(tiles)];
        for (unsigned kind = 0; kind < WALL_KINDS; kind++) {
            problem.options.transform = (i + kind) % 2 ? LK_TRANSFORM_FFT : LK_TRANSFORM_DENSE;
            check_in_turn(client, with_walls(problem, kind), i + kind / 2);
        }
    }
    for (size_t i = 0; i < COUNT(tiles); i++) {
        check_both_radices(client, (lk_poisson_problem){.n = {63, 255}, .options.tile = tiles[i]}, NOISE);
        check_both_radices(client, (lk_poisson_problem){.n = {15, 31, 15}, .options.tile = tiles[i]}, NOISE);
    }
}

/* A tiny shift leaves the matrix nearly singular, and unlike spacings leave its lines so. */
CLIENT_TEST(extreme_shifts_and_spacings_are_solved, "")
{
    static const lk_poisson_problem problems[] = {
        {.shift = 1e-9},
        {.shift = 1e9},
        {.spacing = {1e-3, 1, 1}},
        {.spacing = {1, 1e-3, 30}},
        {.spacing = {1e-6, 1e-6, 1e-6}, .shift = 3},
        {.spacing = {1e6, 2e6, 3e6}},
    };
    for (size_t i = 0; i < 2 * COUNT(problems); i++) {
        lk_poisson_problem problem = problems[i / 2];
        memcpy(problem.n, i % 2 ? (int64_t[3]){15, 7, 15} : (int64_t[3]){31, 63}, sizeof problem.n);
        for (unsigned kind = 0; kind < WALL_KINDS; kind++)
            check_both_precisions(client, with_walls(problem, kind), kind % 2 ? SMOOTH : SHARED_WALLS);
        check_both_radices(client, problem, SHARED_WALLS);
    }
}

/* Each spacing is the least, 1 or the greatest that the precision takes, and so is the shift's root, or 0. */
CLIENT_TEST(corners_of_the_stated_range_are_solved, "")
{
    for (unsigned corner = 0; corner < 2 * 2 * 3 * 3 * 3 * 3; corner++) {
        lk_poisson_problem problem = {.n = {7, 15, corner & 2 ? 7 : 0},
                                      .precision = corner & 1 ? LK_F32 : LK_F64};
        const double *scales = corner & 1 ? (double[]){1e-15, 1, 1e15} : (double[]){1e-50, 1, 1e50};
        unsigned digits = corner / 4;
        for (unsigned axis = 0; axis < 3; axis++, digits /= 3)
            problem.spacing[axis] = scales[digits % 3];
        problem.shift = digits == 1 ? 0 : scales[digits] * scales[digits];
        for (lk_method method = LK_METHOD_TRANSFORM; method <= LK_METHOD_BCR4; method++) {
            problem.options.method = method;
            check_problem(client, problem, SHARED_WALLS);
            check_problem(client, problem, SMOOTH);
        }
        problem.options.method = LK_METHOD_TRANSFORM;
        for (unsigned kind = 1; kind < WALL_KINDS; kind++)
            check_problem(client, with_walls(problem, kind), SMOOTH);
    }
}

/* Radix 4 treats odd and even numbers of levels differently. */
CLIENT_TEST(bcr_solves_every_small_size, "")
{
    for (unsigned shape = 0; shape < 7 * 7; shape++)
        check_both_radices(client, (lk_poisson_problem){.n = {(2 << shape % 7) - 1, (2 << shape / 7) - 1}},
                           shape % 4);
    for (unsigned shape = 0; shape < 4 * 4 * 4; shape++)
        check_both_radices(client,
                           (lk_poisson_problem){
                               .n = {(2 << shape % 4) - 1, (2 << shape / 4 % 4) - 1, (2 << shape / 16) - 1}},
                           shape % 5 % 4);
}

CLIENT_TEST(bcr_solves_large_and_thin_grids, "")
{
    static const lk_poisson_problem problems[] = {
        {.n = {255, 255}},   {.n = {511, 127}},   {.n = {3, 16383}},   {.n = {16383, 3}},
        {.n = {31, 31, 31}}, {.n = {1023, 3, 3}}, {.n = {3, 1023, 1}}, {.n = {1, 3, 4095}},
    };
    for (size_t i = 0; i < 2 * COUNT(problems); i++)
        check_both_radices(client, problems[i / 2], i % 2 ? SMOOTH : NOISE);
}

SUITE(poisson)
{
    suite_add(every_mix_of_walls_is_solved, EACH_BACKEND);
    suite_add(every_side_up_to_70_is_solved, EACH_BACKEND);
    suite_add(sides_of_1_2_and_3_are_solved_in_every_position, EACH_BACKEND);
    suite_add(primes_and_powers_of_two_are_solved, EACH_BACKEND);
    suite_add(large_grids_are_solved, EACH_BACKEND);
    suite_add(long_thin_grids_are_solved_along_each_axis, EACH_BACKEND);
    suite_add(convolved_lines_too_long_for_shared_memory_are_solved, EACH_BACKEND);
    suite_add(plain_lines_too_long_for_shared_memory_are_solved, EACH_BACKEND);
    suite_add(largest_grids_are_solved, GPU_ONLY);
    suite_add(small_and_large_tiles_are_solved, EACH_BACKEND);
    suite_add(extreme_shifts_and_spacings_are_solved, EACH_BACKEND);
    suite_add(corners_of_the_stated_range_are_solved, EACH_BACKEND);
    suite_add(bcr_solves_every_small_size, EACH_BACKEND);
    suite_add(bcr_solves_large_and_thin_grids, EACH_BACKEND);
}
