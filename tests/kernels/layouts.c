/* SpMV in each layout, precision, input form and direction. */
#include <math.h>
#include <stdlib.h>

#include "client/choices.h"
#include "protocol/element.h"
#include "tests/kernels/triplets.h"

static const struct outline outlines[] = {
    {"nothing", FULL, .rows = 0},
    {"no rows", FULL, .cols = 5},
    {"no columns", FULL, .rows = 7000},
    {"one entry", FULL, 1, .cols = 1},
    {"one row", FULL, 1, 40003, .layout = "dense"},
    {"one column", FULL, 9001, 1, .layout = "dense"},
    {"tall", FULL, 3001, 7, .layout = "dense"},
    {"wide", FULL, 3, 9001, .layout = "dense"},
    {"odd", FULL, 131, 257, .layout = "dense"},
    {"stencil", STENCIL, 9409, 9409, .reach = 97, .layout = "sliced"},
    {"blocks", BLOCKS, 1029, 1029, .reach = 7, .layout = "sliced"},
    {"diagonal", EVEN, 5003, 5003, 1, 1, "sliced"},
    /* Offsets of one, two and four bytes. */
    {"narrow band", EVEN, 4001, 4100, 9, 90, "sliced"},
    {"broad band", EVEN, 4001, 13001, 9, 9000, "sliced"},
    {"scattered", EVEN, 9001, 150001, 2, .layout = "sliced"},
    {"uneven narrow band", UNEVEN, 3001, 3001, 200, 20, "csr"},
    {"uneven", UNEVEN, 3001, 9001, 200, .layout = "csr"},
    {"uneven and scattered", UNEVEN, 3001, 70001, 200, .layout = "csr"},
    {"power law", POWER_LAW, 6007, 6007, .length = 8},
    {"long row", LONG_ROW, 5, 9001, 50001, .layout = "csr"},
    {"gaps", GAPS, 40000, 300, 70, .reach = 9000},
    {"mixed", MIXED, 4000, 2003, 300, .reach = 500},
};

/* Chunks grow with the matrix, to their full size at about four million entries. */
static const struct outline large_outlines[] = {
    {"large stencil", STENCIL, 640000, 640000, .reach = 800, .layout = "sliced"},
    {"large blocks", BLOCKS, 41472, 41472, .reach = 24, .layout = "sliced"},
    {"large random", EVEN, 100003, 1200007, 16, .layout = "sliced"},
    {"large uneven band", UNEVEN, 300007, 300007, 250, 3000, "csr"},
    /* Its columns are renumbered by popularity, and so are those of its transpose. */
    {"large power law", POWER_LAW, 140009, 140009, 18, .layout = "csr"},
    {"row of a million", LONG_ROW, 1001, 50021, 1000003, .layout = "csr"},
    {"large dense", FULL, 1031, 2053, .layout = "dense"},
};

enum { OUTLINES = sizeof outlines / sizeof *outlines, PRECISIONS = 4, FORMATS = 3 };

static lk_element precision_of(unsigned turn)
{
    return (lk_element)(LK_F32 + turn % PRECISIONS);
}

/* Exact in any precision. */
static lk_spmv scaled(lk_matrix *a, lk_transpose transpose)
{
    bool is_complex = lk_matrix_precision(a) >= LK_C64;
    return (lk_spmv){a,
                     .alpha = -1.5,
                     .beta = 0.25,
                     .transpose = transpose,
                     .alpha_imag = is_complex ? 2 : 0,
                     .beta_imag = is_complex ? -3 : 0};
}

static lk_matrix *upload_in_order(lk_client *client, const struct triplets *a, lk_format format)
{
    bool is_dense = a->outline.structure == FULL && format == LK_FORMAT_AUTO;
    lk_matrix *matrix = triplets_upload(client, a, is_dense ? AS_DENSE : AS_CSR, format);
    ck_assert(lk_matrix_format(matrix) == format && lk_matrix_precision(matrix) == a->precision);
    const char *wanted = format == LK_FORMAT_AUTO ? a->outline.layout : format_names[format];
    if (wanted && a->count)
        ck_assert_msg(strcmp(lk_matrix_layout(matrix), wanted) == 0, "%s in %s is laid out as %s, not %s",
                      a->outline.name, element_names[a->precision], lk_matrix_layout(matrix), wanted);
    return matrix;
}

CLIENT_TEST(every_structure_format_and_precision_gives_the_plain_product, "")
{
    for (unsigned i = 0; i < OUTLINES * PRECISIONS; i++) {
        struct triplets a = triplets_make(outlines[i / PRECISIONS], precision_of(i));
        for (lk_format format = LK_FORMAT_AUTO; format <= LK_FORMAT_COO; format++) {
            lk_matrix *matrix = upload_in_order(client, &a, format);
            product_check_once(client, (lk_spmv){matrix, .alpha = 1}, i + format, &a);
            product_check_once(client, scaled(matrix, LK_NO_TRANSPOSE), ~(i + format), &a);
            lk_matrix_free(matrix);
        }
        triplets_free(&a);
    }
}

CLIENT_TEST(shuffled_coordinates_with_repeats_give_the_plain_product, "")
{
    for (unsigned i = 0; i < OUTLINES; i++) {
        struct triplets a = triplets_make(outlines[i], LK_F64);
        /* The first turn has them row by row. */
        for (unsigned turn = 0; turn <= FORMATS; turn++) {
            if (turn == 1)
                triplets_shuffle(&a);
            triplets_renew(&a, precision_of(i + turn));
            lk_matrix *matrix = triplets_upload(client, &a, AS_COO, (lk_format)(turn % FORMATS));
            product_check_once(client, scaled(matrix, LK_NO_TRANSPOSE), turn, &a);
            lk_matrix_free(matrix);
        }
        triplets_free(&a);
    }
}

CLIENT_TEST(transposed_and_conjugate_products_match_the_plain_ones, "")
{
    for (unsigned i = 0; i < OUTLINES * PRECISIONS; i++) {
        struct triplets a = triplets_make(outlines[i / PRECISIONS], precision_of(i));
        lk_matrix *matrix = upload_in_order(client, &a, (lk_format)(i % FORMATS));
        product_check_once(client, (lk_spmv){matrix, .alpha = 1, .transpose = LK_TRANSPOSE}, i / 3, &a);
        product_check_once(client, scaled(matrix, LK_CONJUGATE_TRANSPOSE), ~(i / 3), &a);
        lk_matrix_free(matrix);
        triplets_free(&a);
    }
}

/* An x of over 20 MiB, which rows reach all over, is taken in panels. A row that is split among them too. */
CLIENT_TEST(matrix_in_panels_multiplies_and_takes_new_values, "")
{
    enum { COLS = 1320007 };
    struct triplets a = triplets_make((struct outline){"panels", EVEN, 440003, COLS, .length = 12}, LK_C128);
    /* Odd rows lean to the left, so that within a panel the rows are uneven. */
    for (size_t i = 0; i < a.count; i++)
        if (a.row_indices[i] % 2)
            a.columns[i] = (int32_t)(pow((double)a.columns[i] / COLS, 4) * COLS);
    for (size_t i = a.count - 30000; i < a.count; i++) {
        a.row_indices[i] = a.outline.rows - 1;
        a.columns[i] = COLS - 1 - (int32_t)(a.count - 1 - i) * 40;
    }
    lk_matrix *matrix = triplets_upload(client, &a, AS_CSR, LK_FORMAT_AUTO);
    /* Whole, its rows are even enough to be sliced. */
    ck_assert_str_eq(lk_matrix_layout(matrix), "csr");
    struct product product =
        product_plan(client, lk_policy_default(), scaled(matrix, LK_NO_TRANSPOSE), LK_DEVICE);
    product_check(&product, &a);

    lk_buffer *values = buffer_new(client, LK_SHARED, LK_C128, a.count, NULL);
    lk_plan *set_values = NULL;
    triplets_renew(&a, LK_C128);
    numbers_write(client, values, a.values);
    assert_ok(client, lk_plan_set_values(client, lk_policy_default(), matrix, values, &set_values));
    run_patiently(client, set_values);
    product_check(&product, &a);
    product_free(&product);
    triplets_free(&a);
}

/* Only the GPU's tiles go other ways with large chunks, so the CPU takes one precision for each. */
static void check_large(lk_client *client, unsigned first, unsigned end)
{
    unsigned turns = strcmp(test_backend(), "cpu") == 0 ? 1 : PRECISIONS;
    for (unsigned i = first; i < end; i++) {
        struct triplets a = triplets_make(large_outlines[i], precision_of(i));
        for (unsigned turn = 0; turn < turns; turn++) {
            if (turn)
                triplets_renew(&a, precision_of(i + turn));
            lk_matrix *matrix = upload_in_order(client, &a, LK_FORMAT_AUTO);
            product_check_once(client, scaled(matrix, LK_NO_TRANSPOSE), ~turn, &a);
            if (!turn)
                product_check_once(client, scaled(matrix, LK_CONJUGATE_TRANSPOSE), i, &a);
            lk_matrix_free(matrix);
            if (a.outline.structure == UNEVEN || a.outline.structure == LONG_ROW) {
                matrix = upload_in_order(client, &a, LK_FORMAT_COO);
                product_check_once(client, (lk_spmv){matrix, .alpha = 1}, turn, &a);
                lk_matrix_free(matrix);
            }
        }
        triplets_free(&a);
    }
}

enum { LARGE_EVEN = 3, LARGE_OUTLINES = sizeof large_outlines / sizeof *large_outlines };

CLIENT_TEST(large_sliced_matrices_give_the_plain_product, "")
{
    check_large(client, 0, LARGE_EVEN);
}

CLIENT_TEST(large_uneven_and_dense_matrices_give_the_plain_product, "")
{
    check_large(client, LARGE_EVEN, LARGE_OUTLINES);
}

/* Padding that multiplied some x by 0 would spread them, and so would a sum that ran past a row's end. */
CLIENT_TEST(nan_and_infinity_in_x_reach_only_rows_with_an_entry_there, "")
{
    for (unsigned i = 0; i < OUTLINES * FORMATS; i++) {
        struct triplets a = triplets_make(outlines[i / FORMATS], precision_of(i));
        lk_matrix *matrix = upload_in_order(client, &a, (lk_format)(i % FORMATS));
        struct product product =
            product_plan(client, lk_policy_default(), (lk_spmv){matrix, .alpha = 1}, i / 2);
        for (int32_t column = 0; column < a.outline.cols; column += 1 + a.outline.cols / 41)
            product.x[column] = column % 3 == 0 ? NAN : column % 3 == 1 ? INFINITY : -INFINITY;
        product_check(&product, &a);
        product_free(&product);
        lk_matrix_free(matrix);
        triplets_free(&a);
    }
}

CLIENT_TEST(imaginary_alpha_and_beta_count_without_real_parts, "")
{
    for (lk_element precision = LK_C64; precision <= LK_C128; precision++) {
        struct triplets a = triplets_make(outlines[OUTLINES - 1], precision);
        lk_matrix *matrix = upload_in_order(client, &a, LK_FORMAT_AUTO);
        product_check_once(client, (lk_spmv){matrix, .alpha_imag = 1}, 0, &a);
        product_check_once(client, (lk_spmv){matrix, .alpha = 1, .beta_imag = 1}, 3, &a);
        product_check_once(client, (lk_spmv){matrix, .beta = 2}, 1, &a);
        triplets_free(&a);
    }
}

static void check_same_bits(lk_client *client, lk_spmv spmv, const struct triplets *a)
{
    static const char *const partitions[] = {"one", "eight", "shared"};
    void *first = NULL;
    for (unsigned way = 0; way < 3; way++) {
        struct product product = product_plan(client, policy_on(partitions[way]), spmv, 3 * way);
        product.tolerance = a->precision == LK_F32 || a->precision == LK_C64 ? 1e-5 : 1e-13;
        product_check(&product, a);
        void *y = buffer_contents(client, product.spmv.y);
        if (!first)
            first = y;
        ck_assert_msg(memcmp(y, first, lk_buffer_size(product.spmv.y)) == 0, "%s in %s has other bits on %s",
                      a->outline.name, element_names[a->precision], partitions[way]);
        if (y != first)
            free(y);
        product_free(&product);
    }
    free(first);
}

CLIENT_TEST(every_layout_gives_the_same_bits_on_1_8_and_all_sms, ONE_AND_EIGHT)
{
    for (unsigned i = 0; i < 2 * OUTLINES; i++) {
        struct triplets a = triplets_make(outlines[i / 2], precision_of(i / 2 + i % 2));
        /* Sums of these round, so their order shows. */
        for (size_t k = 0; k < a.count; k++)
            a.values[k] *= erand48(a.random);
        lk_matrix *matrix = upload_in_order(client, &a, i % 2 ? LK_FORMAT_COO : LK_FORMAT_AUTO);
        check_same_bits(client, (lk_spmv){matrix, .alpha = 1, .transpose = (lk_transpose)(i % 4 == 3)}, &a);
        lk_matrix_free(matrix);
        triplets_free(&a);
    }
}

CLIENT_TEST(bad_coordinates_and_dense_matrices_are_refused_with_the_cause, "")
{
    static const int32_t good[] = {1, 0, 1}, high[] = {0, 3, 2}, low[] = {0, 1, -1};
    static const double values[] = {1, 2, 3};
    static const struct {
        lk_coo coo;
        const char *cause;
    } cases[] = {
        {{2, 3, 3, high, good, .values = values}, "row_indices[1] is 3, outside 0..1"},
        {{2, 3, 3, good, high, .values = values}, "columns[1] is 3, outside 0..2"},
        {{2, 3, 3, good, low, .values = values}, "columns[2] is -1, outside 0..2"},
        {{2, 3, -1, good, good, .values = values}, "entries is -1"},
        {{2, 3, 3, .columns = good, .values = values}, "row_indices is NULL"},
        {{-2, 3, 3, good, good, .values = values}, "rows is -2"},
        {{2, 3, 3, good, good, values, .precision = LK_I64}, "values holds i64"},
        {{2, 3, 3, good, good, values, .format = (lk_format)3}, "no lk_format"},
    };
    lk_matrix *a = NULL;
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(client, lk_matrix_from_coo(client, &cases[i].coo, &a), LK_ERR_ARGUMENT,
                       cases[i].cause);
    assert_refused(client, lk_matrix_from_dense(client, &(lk_dense){2, -1, .values = values}, &a),
                   LK_ERR_ARGUMENT, "cols is -1");
    assert_refused(client, lk_matrix_from_dense(client, &(lk_dense){2, .cols = 2}, &a), LK_ERR_ARGUMENT,
                   "values is NULL");
    await_empty(client);
}

CLIENT_TEST(bad_product_is_refused_with_the_cause, "")
{
    lk_matrix *a = NULL;
    assert_ok(client, lk_matrix_from_dense(client, &(lk_dense){2, 3, .values = (double[6]){0}}, &a));
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 3, NULL),
              *y = buffer_new(client, LK_DEVICE, LK_F64, 2, NULL);
    const struct {
        lk_spmv spmv;
        const char *cause;
    } cases[] = {
        {{a, x, y, .transpose = LK_TRANSPOSE}, "x has 3 elements, but it needs 2"},
        {{a, x, y, .transpose = (lk_transpose)3}, "no lk_transpose"},
        {{a, x, y, .alpha_imag = 1}, "must be real"},
        {{a, x, y, .beta_imag = 1}, "must be real"},
        {{a, buffer_new(client, LK_DEVICE, LK_C128, 3, NULL), .y = y}, "x holds c128, but it needs f64"},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_spmv(client, lk_policy_default(), &cases[i].spmv, &plan),
                       LK_ERR_ARGUMENT, cases[i].cause);
    }
}

SUITE(layouts)
{
    suite_add(every_structure_format_and_precision_gives_the_plain_product, EACH_BACKEND);
    suite_add(shuffled_coordinates_with_repeats_give_the_plain_product, EACH_BACKEND);
    suite_add(transposed_and_conjugate_products_match_the_plain_ones, EACH_BACKEND);
    suite_add(large_sliced_matrices_give_the_plain_product, EACH_BACKEND);
    suite_add(large_uneven_and_dense_matrices_give_the_plain_product, EACH_BACKEND);
    suite_add(matrix_in_panels_multiplies_and_takes_new_values, EACH_BACKEND);
    suite_add(nan_and_infinity_in_x_reach_only_rows_with_an_entry_there, EACH_BACKEND);
    suite_add(imaginary_alpha_and_beta_count_without_real_parts, EACH_BACKEND);
    suite_add(every_layout_gives_the_same_bits_on_1_8_and_all_sms, EACH_BACKEND);
    suite_add(bad_coordinates_and_dense_matrices_are_refused_with_the_cause, ONCE);
    suite_add(bad_product_is_refused_with_the_cause, ONCE);
}
