/* Modules' kernels: ranges, tiles, arguments and sums. */
#include <stdlib.h>

#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

#define AXES(...) ((const int64_t[]){__VA_ARGS__})

static const lk_info *about_kernel(lk_client *client, const char *name)
{
    return info_named(lk_info_get(info_named(answer_to(client, "modules"), "samples"), "kernels"), name);
}

static int64_t tiles_run(lk_client *client, const char *name)
{
    return integer_at(about_kernel(client, name), "tiles");
}

static void check_blend(lk_client *client, size_t length, lk_place place)
{
    float *xs = sample_vector(length, LK_F32, 1);
    lk_buffer *x = buffer_new(client, place, LK_F32, length, xs),
              *y = buffer_new(client, place, LK_F32, length, NULL);
    chain_run(client, USUAL, STEPS(LK_STEP("blend", BUFFER(x), BUFFER(y))));
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_kernel(client, USUAL, "blend",
                                     (lk_arg[]){BUFFER(x), BUFFER(y), lk_arg_input("a", 2)}, 3, &plan));
    assert_ok(client, lk_plan_set_input(plan, 2, 3));
    run_patiently(client, plan);
    float *got = buffer_contents(client, y);
    size_t wrong = 0;
    for (size_t i = 0; i < length; i++)
        wrong += got[i] != 2 * xs[i];
    ck_assert_uint_eq(wrong, 0);
    free(got), free(xs);
}

CLIENT_TEST(kernel_takes_its_arguments_and_its_buffers_length, "")
{
    load_samples(client);
    static const size_t lengths[] = {0, 1, 1025, 4096, 3000001};
    for (size_t i = 0; i < 2 * sizeof lengths / sizeof *lengths; i++)
        check_blend(client, lengths[i / 2], (lk_place)(i % 2));

    lk_buffer *table = buffer_new(client, LK_DEVICE, LK_I64, 3, (int64_t[]){-5, INT64_MAX, 7});
    lk_buffer *index = buffer_new(client, LK_DEVICE, LK_BYTES, 2, (uint8_t[]){4, 255});
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_I64, 2, NULL);
    chain_run(client, USUAL, STEPS(LK_STEP("look_up", BUFFER(table), BUFFER(index), BUFFER(y))));
    ck_assert(memcmp(lk_buffer_data(y), ((int64_t[]){INT64_MAX, -5}), 2 * sizeof(int64_t)) == 0);
}

static void check_visits(lk_client *client, unsigned short *random, bool tiled)
{
    int64_t sides[3], begin[3], end[3], tile[3], tiles = 1, before = tiles_run(client, "visit3");
    for (int axis = 0; axis < 3; axis++) {
        sides[axis] = 1 + nrand48(random) % 50;
        begin[axis] = nrand48(random) % (sides[axis] / 3 + 1);
        end[axis] = sides[axis] - nrand48(random) % (sides[axis] / 3 + 1);
        tile[axis] = 1 + nrand48(random) % 40;
        tiles *= (end[axis] - begin[axis] + tile[axis] - 1) / tile[axis];
    }
    size_t length = (size_t)(sides[0] * sides[1] * sides[2]), wrong = 0;
    lk_buffer *grid = buffer_new(client, LK_DEVICE, LK_F64, length, NULL);
    chain_run(client, lk_with_tiling(lk_with_range(USUAL, 3, begin, end), tiled ? 3 : 0, tile),
              STEPS(LK_STEP("visit3", BUFFER(grid), lk_arg_integer("height", sides[1]),
                            lk_arg_integer("width", sides[2]))));
    double *got = buffer_contents(client, grid);
    for (int64_t n = 0; n < (int64_t)length; n++) {
        int64_t at[] = {n / sides[2] / sides[1], n / sides[2] % sides[1], n % sides[2]};
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= at[axis] >= begin[axis] && at[axis] < end[axis];
        wrong += got[n] != (inside ? (double)(10000 * at[0] + 100 * at[1] + at[2]) : 0);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(!tiled || tiles_run(client, "visit3") == before + tiles);
    free(got);
    lk_buffer_free(grid);
}

CLIENT_TEST(each_point_of_any_range_and_tiling_runs_once, "")
{
    load_samples(client);
    unsigned short random[3] = {3};
    for (int i = 0; i < 60; i++)
        check_visits(client, random, i % 2);

    /* The plan's range holds for the steps that have none. */
    lk_buffer *visits = buffer_new(client, LK_SHARED, LK_I32, 6, NULL);
    lk_step whole = LK_STEP("visit2", BUFFER(visits), lk_arg_integer("width", 3)), part = whole, none = whole;
    lk_policy corner = lk_with_range(USUAL, 2, AXES(1, 1), AXES(2, 3)),
              empty = lk_with_range(USUAL, 2, AXES(0, 9), AXES(9, 9));
    part.policy = &corner;
    none.policy = &empty;
    chain_run(client, lk_with_range(USUAL, 2, NULL, AXES(2, 3)), STEPS(whole, part, none));
    ck_assert(memcmp(lk_buffer_data(visits), ((int32_t[]){1, 1, 1, 1, 2, 2}), 6 * sizeof(int32_t)) == 0);
}

CLIENT_TEST(lkd_picks_tiles_of_512_to_4096_points, "")
{
    load_samples(client);
    static const int64_t shapes[][3] = {{64, 64, 8}, {1, 4096, 8}, {4096, 1, 8},
                                        {7, 7, 1},   {31, 33, 1},  {4096, 2048, 2048}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        lk_buffer *visits =
            buffer_new(client, LK_DEVICE, LK_I32, (size_t)(shapes[i][0] * shapes[i][1]), NULL);
        int64_t before = tiles_run(client, "visit2");
        chain_run(client, lk_with_range(USUAL, 2, NULL, shapes[i]),
                  STEPS(LK_STEP("visit2", BUFFER(visits), lk_arg_integer("width", shapes[i][1]))));
        ck_assert_int_eq(tiles_run(client, "visit2") - before, shapes[i][2]);
    }
}

static double power_sum(lk_client *client, lk_policy policy, int64_t begin, int64_t end, double power)
{
    return chain_run(client, lk_with_range(policy, 1, &begin, &end),
                     STEPS(LK_STEP("power_sum", lk_arg_real("power", power))))
        .results[0]
        .real;
}

CLIENT_TEST(sums_are_right_and_the_same_on_any_partition, "--partition one=1")
{
    load_samples(client);
    ck_assert_double_eq(power_sum(client, USUAL, 5, 5, 1), 0);
    ck_assert_double_eq(power_sum(client, USUAL, -1000, 1003, 1), 2003);
    ck_assert_double_eq(power_sum(client, USUAL, INT64_C(1) << 40, (INT64_C(1) << 40) + 3, 1),
                        3 * 0x1p40 + 3);
    /* One, two and three phases. */
    for (int64_t end = 32; end < 500000; end *= 65)
        ck_assert_double_eq(power_sum(client, lk_with_tiling(USUAL, 1, AXES(1)), 0, end, 1),
                            (double)end * (double)(end - 1) / 2);
    double basel = power_sum(client, USUAL, 1, 1000001, -2);
    ck_assert_double_eq_tol(basel, 1.6449340668482264 - 1e-6, 1e-12);
    ck_assert_double_eq(power_sum(client, policy_on("one"), 1, 1000001, -2), basel);

    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    chain_run(client, lk_with_range(USUAL, 1, NULL, AXES(4)),
              STEPS(LK_STEP("power_sum", lk_arg_real("power", 1), lk_arg_result("sum", "six")),
                    LK_STEP("power_sum", lk_arg_formula("power", "six / 3"), lk_arg_result("sum", "squares")),
                    LK_STEP("fill", BUFFER(y), lk_arg_formula("value", "squares"))));
    ck_assert_double_eq_tol(*(double *)lk_buffer_data(y), 14, 1e-13);
}

CLIENT_TEST(module_has_the_c_librarys_constants_on_each_back_end, "")
{
    enum { FACTS = 11 };
    assert_ok(client, lk_module_load(client, module_path("constants"), NULL, NULL));
    for (int64_t fact = 0; fact < FACTS; fact++) {
        lk_policy one = lk_with_range(USUAL, 1, &fact, AXES(fact + 1));
        ck_assert_msg(chain_run(client, one, STEPS((lk_step){.kind = "facts"})).results[0].real == 1,
                      "fact %d", (int)fact);
    }
}

CLIENT_TEST(tile_kernel_has_its_block_and_scratch, "")
{
    enum { TILE = 15000, LENGTH = 200 * TILE + 77 };
    load_samples(client);
    static int32_t values[LENGTH];
    for (int32_t i = 0; i < LENGTH; i++)
        values[i] = i;
    lk_buffer *y = buffer_new(client, LK_DEVICE, LK_I32, LENGTH, values),
              *sizes = buffer_new(client, LK_SHARED, LK_U32, 201, NULL);
    chain_run(client, lk_with_tiling(USUAL, 1, AXES(TILE)),
              STEPS(LK_STEP("mirror", BUFFER(y), BUFFER(sizes))));
    assert_ok(client, lk_buffer_read(y, 0, values, sizeof values));
    size_t wrong = 0;
    for (int32_t i = 0; i < LENGTH; i++)
        wrong += values[i] != i / TILE * TILE + (i / TILE < 200 ? TILE : 77) - 1 - i % TILE;
    ck_assert_uint_eq(wrong, 0);
    ck_assert(
        memcmp((uint32_t *)lk_buffer_data(sizes) + 199, ((uint32_t[]){TILE, 77}), 2 * sizeof(uint32_t)) == 0);
}

CLIENT_TEST(kernel_is_declared_as_built_in_kinds_are, "")
{
    load_samples(client);
    const lk_info *kind = info_named(lk_info_get(answer_to(client, "kinds"), "kinds"), "visit3");
    const lk_info *grid = lk_info_at(lk_info_get(kind, "arguments"), 0),
                  *width = lk_info_at(lk_info_get(kind, "arguments"), 2);
    ck_assert_str_eq(text_at(kind, "summary"), "adds each point's digits to it");
    ck_assert(integer_at(kind, "axes") == 3 && integer_at(grid, "per_point"));
    ck_assert_str_eq(text_at(grid, "element"), "f64");
    ck_assert_str_eq(text_at(grid, "access"), "read-write");
    ck_assert(integer_at(width, "default") == 7 && integer_at(width, "max") == 100 &&
              !integer_at(width, "required"));
}

CLIENT_TEST(bad_arguments_and_ranges_are_refused, "")
{
    load_samples(client);
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F32, 6, NULL),
              *y = buffer_new(client, LK_DEVICE, LK_F32, 5, NULL);
    lk_buffer *visits = buffer_new(client, LK_DEVICE, LK_I32, 6, NULL);
    lk_step blend = LK_STEP("blend", BUFFER(x), BUFFER(y)),
            sum = LK_STEP("power_sum", lk_arg_real("power", 1));
    lk_step visit = LK_STEP("visit2", BUFFER(visits), lk_arg_integer("width", 3));
#define REFUSED(policy, words, step) assert_chain_refused(client, policy, LK_ERR_ARGUMENT, words, STEPS(step))
    REFUSED(USUAL, "blend: x has 6 elements and y has 5: give a range", blend);
    REFUSED(lk_with_range(USUAL, 1, NULL, AXES(6)), "y has 5 elements, but the range needs 6", blend);
    REFUSED(lk_with_range(USUAL, 1, AXES(-1), AXES(5)), "x has no element for the range's point -1", blend);
    REFUSED(lk_with_range(USUAL, 1, AXES(3), AXES(2)), "ends at 2, before it begins at 3", blend);
    REFUSED(lk_with_range(USUAL, 2, NULL, AXES(1, 1)), "it has 1 axis, but the range has 2", blend);
    REFUSED(lk_with_range(USUAL, 4, NULL, AXES(1, 1, 1, 1)), "at most 3 axes", blend);
    REFUSED(lk_with_range(USUAL, 2, NULL, AXES(3, 3)), "visits has 6 elements, but the range needs 9", visit);
    REFUSED(lk_with_range(USUAL, 2, AXES(INT64_MAX - 1, INT64_MAX - 1), AXES(INT64_MAX, INT64_MAX)),
            "but the range needs", visit);
    REFUSED(lk_with_tiling(lk_with_range(USUAL, 2, NULL, AXES(2, 3)), 1, AXES(2)), "the tiling has 1", visit);
    REFUSED(lk_with_tiling(USUAL, 1, AXES(0)), "at least 1 point", blend);
    REFUSED(USUAL, "visit2: it needs a range", visit);
    REFUSED(USUAL, "it needs a range", sum);
    REFUSED(USUAL, "y holds i32, but it needs f32", LK_STEP("blend", BUFFER(x), lk_arg_buffer("y", visits)));
    REFUSED(USUAL, "x and y are one buffer", LK_STEP("blend", BUFFER(x), lk_arg_buffer("y", x)));
    REFUSED(USUAL, "width is 0, outside 1..", LK_STEP("visit2", BUFFER(visits), lk_arg_integer("width", 0)));
    REFUSED(USUAL, "y is missing", LK_STEP("blend", BUFFER(x)));
    assert_chain_refused(client, lk_with_range(USUAL, 1, AXES(INT64_MIN), AXES(INT64_MAX)), LK_ERR_LIMIT,
                         "2^32", STEPS(sum));
    lk_policy vast = lk_with_range(USUAL, 1, NULL, AXES(UINT32_MAX));
    assert_chain_refused(client, lk_with_tiling(vast, 1, AXES(2)), LK_ERR_LIMIT, "make them larger",
                         STEPS(sum));
    assert_chain_refused(client, lk_with_tiling(vast, 1, AXES(INT64_MAX)), LK_ERR_LIMIT,
                         "make the tiling smaller", STEPS(sum));
}

CLIENT_TEST(kernel_with_long_tiles_is_named, "")
{
    load_samples(client);
    lk_buffer *y = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL);
    chain_run(client, USUAL, STEPS(LK_STEP("dawdle", BUFFER(y), lk_arg_integer("rounds", 50000))));
    ck_assert(integer_at(about_kernel(client, "dawdle"), "hurts"));
    ck_assert_double_gt(real_at(about_kernel(client, "dawdle"), "longest_us"), 100);
    ck_assert_double_eq(real_at(about_kernel(client, "dawdle"), "mean_us"),
                        real_at(about_kernel(client, "dawdle"), "longest_us"));
    ck_assert(!integer_at(about_kernel(client, "blend"), "hurts"));
    lk_step brief = LK_STEP("dawdle", BUFFER(y), lk_arg_integer("rounds", 0));
    brief.repeat = 100000;
    chain_run(client, USUAL, STEPS(brief));
    ck_assert(!integer_at(about_kernel(client, "dawdle"), "hurts"));
}

SUITE(own)
{
    suite_add(kernel_takes_its_arguments_and_its_buffers_length, EACH_BACKEND);
    suite_add(each_point_of_any_range_and_tiling_runs_once, EACH_BACKEND);
    suite_add(lkd_picks_tiles_of_512_to_4096_points, ONCE);
    suite_add(sums_are_right_and_the_same_on_any_partition, EACH_BACKEND);
    suite_add(module_has_the_c_librarys_constants_on_each_back_end, EACH_BACKEND);
    suite_add(tile_kernel_has_its_block_and_scratch, GPU_ONLY);
    suite_add(kernel_is_declared_as_built_in_kinds_are, EACH_BACKEND);
    suite_add(bad_arguments_and_ranges_are_refused, ONCE);
    suite_add(kernel_with_long_tiles_is_named, EACH_BACKEND);
}
