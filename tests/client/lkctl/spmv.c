/* `submit spmv`: transposes, formats and complex numbers. */
#include "tests/client/lkctl/lkctl.h"
#include "tests/support/client.h"

/* Writes c.mtx, which holds the rows (1+i, 2, 0) and (0, -3i, 4). */
static void write_complex_matrix(void)
{
    file_write_text("c.mtx", "%%MatrixMarket matrix coordinate complex general\n"
                             "2 3 4\n1 1 1 1\n1 2 2 0\n2 2 0 -3\n2 3 4 0\n");
}

/* Writes z.mtx, which holds (i, 1, 2-i). */
static void write_complex_vector(void)
{
    file_write_text("z.mtx", "%%MatrixMarket matrix array complex general\n3 1\n0 1\n1 0\n2 -1\n");
}

START_TEST(a_transposed_product_swaps_the_lengths_of_x_and_y)
{
    static const char *const options[] = {"--transpose", "--conjugate",
                                          "--transpose --format coo --repeat 3"};
    pid_t daemon = daemon_start("");
    write_small_matrix();
    file_write_text("two.txt", "1 10\n");
    file_write_text("three.txt", "100 200 300\n");
    for (size_t i = 0; i < COUNT(options); i++) {
        json_t *job =
            lkctl_json("submit spmv a.mtx %s --x two.txt --beta 2 --y three.txt -o y.npy", options[i]);
        ck_assert_double_eq(number_in(job, "rows"), 2);
        expect_array("y.npy", (double[]){201, 432, 640}, 3);
    }
    expect_failure("submit spmv a.mtx --transpose --x three.txt", 2, "must be 2, a value for each row");
    daemon_stop(daemon);
}
END_TEST

START_TEST(complex_products_widen_whatever_is_real)
{
    static const struct {
        const char *arguments;
        size_t length;
        double y[6];
    } cases[] = {
        {"c.mtx", 2, {3, 1, 4, -3}},
        {"c.mtx --x z.mtx", 2, {1, 1, 8, -7}},
        {"c.mtx --x @z --alpha 2j", 2, {-2, 2, 14, 16}},
        {"c.mtx --x @real", 2, {5, 1, 12, -6}},
        {"c.mtx --transpose", 3, {1, 1, 2, -3, 4, 0}},
        {"c.mtx --conjugate", 3, {1, -1, 2, 3, 4, 0}},
        {"c.mtx --conjugate --transpose --beta -i --y @real --repeat 2", 3, {1, -2, 2, 1, 4, -3}},
        {"a.mtx --x z.mtx", 2, {2, 1, 11, -4}},
        {"a.mtx --x @z", 2, {2, 1, 11, -4}},
        {"a.mtx --alpha 1e+1-2.5i", 2, {30, -7.5, 70, -17.5}},
        {"a.mtx --transpose --beta 1 --y z.mtx", 3, {1, 1, 6, 0, 6, -1}},
        {"a.mtx --transpose --beta 1+j --y @real", 3, {2, 1, 7, 2, 7, 3}},
    };
    pid_t daemon = daemon_start("");
    write_small_matrix();
    write_complex_matrix();
    write_complex_vector();
    shell("lkctl load z z.mtx --as array; echo 1 2 3 | lkctl load real - --as array");
    for (size_t i = 0; i < COUNT(cases); i++) {
        lkctl_json("submit spmv %s -o y.npy", cases[i].arguments);
        expect_complex_array("y.npy", cases[i].y, cases[i].length);
        assert_contains(shell("head -c 60 y.npy | tail -c 50").out, "c16");
        lkctl_json("submit spmv %s --precision single -o y.npy", cases[i].arguments);
        expect_complex_array("y.npy", cases[i].y, cases[i].length);
        assert_contains(shell("head -c 60 y.npy | tail -c 50").out, "c8");
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_loaded_matrix_keeps_its_numbers_and_its_format)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    write_complex_matrix();
    write_complex_vector();
    json_t *loaded = lkctl_json("load a a.mtx");
    ck_assert(json_is_false(json_object_get(loaded, "complex")));
    loaded = lkctl_json("load c c.mtx --format coo --precision single");
    ck_assert(json_is_true(json_object_get(loaded, "complex")));
    ck_assert_str_eq(text_in(loaded, "precision"), "single");
    json_t *job = lkctl_json("submit spmv @c --precision single --format coo");
    ck_assert_str_eq(text_in(job, "layout"), "coo");
    ck_assert_double_eq_tol(number_in(job, "norm2"), sqrt(9 + 1 + 16 + 9), 1e-13);
    expect_failure("submit spmv @c --format csr", 2, "@c was loaded in the format coo");
    expect_failure("submit spmv @c --precision double", 2, "@c was loaded in single precision");
    expect_failure("submit spmv @a --x z.mtx", 2, "--x is complex, but @a was loaded as a real matrix");
    expect_failure("submit spmv @a --alpha i", 2, "--alpha is complex");
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_result_names_the_layout)
{
    static const char *const cases[][2] = {{"grid:64x64 --format csr", "csr"},
                                           {"grid:64x64 --format coo", "coo"},
                                           {"dense:64x64", "dense"},
                                           {"dense:64x64 --format csr", "csr"}};
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++)
        ck_assert_str_eq(text_in(lkctl_json("submit spmv %s", cases[i][0]), "layout"), cases[i][1]);
    daemon_stop(daemon);
}
END_TEST

START_TEST(another_programs_buffer_serves_as_x_whatever_its_type)
{
    const struct {
        const char *name;
        lk_element element;
        size_t length;
        const void *data;
        double y[2];
    } cases[] = {
        {"untyped", LK_BYTES, 3 * sizeof(double), (double[]){1, 2, 3}, {5, 18}},
        {"u8", LK_U8, 3, (uint8_t[]){1, 2, 200}, {5, 806}},
        {"i32", LK_I32, 3, (int32_t[]){1, -2, 3}, {-3, 6}},
        {"i64", LK_I64, 3, (int64_t[]){1, -2, INT64_C(1) << 40}, {-3, 0x1p42 - 6}},
    };
    pid_t daemon = daemon_start("");
    write_small_matrix();
    lk_client *client = client_connect("ring");
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_buffer *x = buffer_new(client, LK_DEVICE, cases[i].element, cases[i].length, cases[i].data);
        assert_ok(client, lk_buffer_keep(x, cases[i].name));
        lkctl_json("submit spmv a.mtx --x @%s -o y.npy", cases[i].name);
        expect_array("y.npy", cases[i].y, 2);
    }
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_spmv)
{
    suite_add(a_transposed_product_swaps_the_lengths_of_x_and_y, EACH_BACKEND);
    suite_add(complex_products_widen_whatever_is_real, EACH_BACKEND);
    suite_add(a_loaded_matrix_keeps_its_numbers_and_its_format, EACH_BACKEND);
    suite_add(the_result_names_the_layout, EACH_BACKEND);
    suite_add(another_programs_buffer_serves_as_x_whatever_its_type, ONCE);
}
