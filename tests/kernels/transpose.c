/* Transposes, against two plain loops. */
#include <stdlib.h>

#include "protocol/element.h"
#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

static void check_shape(lk_client *client, const char *partition, size_t rows, size_t cols,
                        lk_element element, lk_place place)
{
    size_t size = element_size(element);
    char *given = sample_bytes(rows * cols * size, 1), *litter = sample_bytes(rows * cols * size, 2);
    lk_buffer *x = buffer_new(client, place, element, rows * cols, given),
              *y = buffer_new(client, place, element, rows * cols, litter);
    lk_plan *plan = NULL;
    assert_ok(client,
              lk_plan_transpose(client, policy_on(partition), (int64_t)rows, (int64_t)cols, x, y, &plan));
    run_patiently(client, plan);
    char *got = buffer_contents(client, y);
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            if (memcmp(got + (col * rows + row) * size, given + (row * cols + col) * size, size) != 0)
                ck_abort_msg("(%zu, %zu) of %zu x %zu %s is wrong", row, col, rows, cols,
                             element_names[element]);
    free(got), free(litter), free(given);
    lk_plan_free(plan);
    lk_buffer_free(x), lk_buffer_free(y);
}

static const lk_element elements[] = {LK_U8, LK_F32, LK_I64, LK_C128};

CLIENT_TEST(awkward_shapes_of_every_size_of_element, "--sms 4 --partition one=1")
{
    static const size_t shapes[][2] = {{0, 0},     {0, 5},     {1, 1},     {2, 3},     {31, 33},
                                       {64, 64},   {65, 127},  {1, 20001}, {3, 10007}, {17, 2049},
                                       {257, 301}, {32, 1028}, {36, 260},  {130, 66}};
    for (unsigned i = 0; i < 16 * sizeof shapes / sizeof *shapes; i++)
        check_shape(client, i % 3 ? "shared" : "one", shapes[i / 16][i % 2], shapes[i / 16][!(i % 2)],
                    elements[i / 2 % 4], i & 8 ? LK_SHARED : LK_DEVICE);
}

CLIENT_TEST(the_largest_patches_turn_too, "")
{
    static const size_t shapes[][2] = {{2049, 1501}, {2, 1500001}, {13, 200003}, {2052, 1540}, {32, 100004}};
    for (unsigned i = 0; i < 8 * sizeof shapes / sizeof *shapes; i++)
        check_shape(client, "shared", shapes[i / 8][i % 2], shapes[i / 8][!(i % 2)], elements[i / 2 % 4],
                    LK_DEVICE);
}

CLIENT_TEST(a_chain_adds_a_matrix_to_its_transpose, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F32, 4, (float[]){1, 2, 3, 4}),
              *y = buffer_new(client, LK_SHARED, LK_F32, 4, NULL);
    chain_run(client, lk_policy_default(),
              STEPS(LK_STEP("transpose", BUFFER(x), BUFFER(y), lk_arg_integer("rows", 2),
                            lk_arg_integer("cols", 2)),
                    LK_STEP("axpy", BUFFER(x), BUFFER(y), lk_arg_real("alpha", 10))));
    const float *got = lk_buffer_data(y);
    ck_assert(got[0] == 11 && got[1] == 23 && got[2] == 32 && got[3] == 44);
}

CLIENT_TEST(one_call_transposes_a_host_array, "")
{
    char turned[7] = "";
    assert_ok(client, lk_transpose_once(client, lk_policy_default(), LK_U8, 2, 3, "abcdef", turned));
    ck_assert_str_eq(turned, "adbecf");
    assert_status(client,
                  lk_transpose_once(client, lk_policy_default(), LK_U8, SIZE_MAX / 2 + 1, 2, "", turned),
                  LK_ERR_ARGUMENT);
}

CLIENT_TEST(mismatches_are_refused_with_both_numbers, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F32, 6, NULL),
              *y = buffer_new(client, LK_DEVICE, LK_F32, 7, NULL),
              *none = buffer_new(client, LK_DEVICE, LK_F32, 0, NULL);
    lk_policy policy = lk_policy_default();
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_transpose(client, policy, 2, 4, x, y, &plan), LK_ERR_ARGUMENT,
                   "x has 6 elements, but it needs 8, for 2 rows of 4");
    assert_refused(client, lk_plan_transpose(client, policy, 2, 3, x, y, &plan), LK_ERR_ARGUMENT,
                   "y has 7 elements, but it needs 6");
    assert_refused(client, lk_plan_transpose(client, policy, 2, 3, x, x, &plan), LK_ERR_ARGUMENT,
                   "one buffer");
    assert_refused(client, lk_plan_transpose(client, policy, -2, -3, x, y, &plan), LK_ERR_ARGUMENT,
                   "rows is -2");
    y = buffer_new(client, LK_DEVICE, LK_F32, 0, NULL);
    assert_ok(client, lk_plan_transpose(client, policy, INT32_MAX, 0, none, y, &plan));
    run_patiently(client, plan);
    await_that(logged_tiles(client, plan) == 1);
}

SUITE(transpose)
{
    suite_add(awkward_shapes_of_every_size_of_element, EACH_BACKEND);
    suite_add(the_largest_patches_turn_too, GPU_ONLY);
    suite_add(a_chain_adds_a_matrix_to_its_transpose, EACH_BACKEND);
    suite_add(one_call_transposes_a_host_array, EACH_BACKEND);
    suite_add(mismatches_are_refused_with_both_numbers, ONCE);
}
