/* The public matrices and their known answers, for x[j] = 1 + (j mod 7) / 8. */
#include <float.h>

#include "tests/client/lkctl/lkctl.h"

static const struct precision {
    const char *name;
    double epsilon;
} precisions[] = {{"double", DBL_EPSILON}, {"single", FLT_EPSILON}};

static const char *const formats[] = {"--format auto", "--format csr", "--format coo"};

/* Leaves y in y.npy. */
static json_t *multiply(const char *file, long cols, const char *precision, const char *options)
{
    FILE *x = fopen("x.txt", "we");
    ck_assert_ptr_nonnull(x);
    for (long j = 0; j < cols; j++)
        fprintf(x, "%g\n", 1 + (double)(j % 7) / 8);
    fclose(x);
    return lkctl_json("submit spmv \"$LK_TEST_DATA/%s\" --x x.txt --precision %s %s -o y.npy", file,
                      precision, options);
}

/* The columns of matrices.tsv. */
enum { FILE_NAME, ROWS, COLS, ENTRIES, SUM, NORM2, SCALE, SUM_IMAG, FIELD = 12 };

static void expect_known_product(char *const *cells, const struct precision *precision, const char *options)
{
    double known[SUM_IMAG + 1];
    for (int i = ROWS; i <= SUM_IMAG; i++)
        known[i] = strtod(cells[i], NULL);
    json_t *job = multiply(cells[FILE_NAME], (long)known[COLS], precision->name, options);
    ck_assert_double_eq(number_in(job, "rows"), known[ROWS]);
    ck_assert_double_eq(number_in(job, "cols"), known[COLS]);
    ck_assert_double_eq(number_in(job, "entries"), known[ENTRIES]);

    struct array y = must_load_array("y.npy");
    ck_assert_double_eq((double)y.length, known[ROWS]);
    ck_assert_int_eq(y.is_complex, strcmp(cells[FIELD], "complex") == 0);
    long double sums[2] = {0};
    size_t parts = y.is_complex ? 2 : 1;
    for (size_t i = 0; i < parts * y.length; i++)
        sums[i % parts] += y.values[i];
    array_free(&y);
    double tolerance = 32 * precision->epsilon * known[SCALE], norm2 = number_in(job, "norm2");
    ck_assert_msg(fabsl(sums[0] - known[SUM]) <= tolerance && fabsl(sums[1] - known[SUM_IMAG]) <= tolerance &&
                      fabs(norm2 - known[NORM2]) <= tolerance,
                  "%s %s in %s precision: sum %.17Lg%+.17Lgi, norm2 %.17g", cells[FILE_NAME], options,
                  precision->name, sums[0], sums[1], norm2);
}

static void check_matrix(char *const *cells)
{
    for (size_t f = 0; f < COUNT(formats); f++)
        for (size_t p = 0; p < COUNT(precisions); p++)
            expect_known_product(cells, &precisions[p], formats[f]);
}

START_TEST(every_public_matrix_gives_its_sum_and_norm_in_each_format)
{
    pid_t daemon = daemon_start("");
    ck_assert_int_ge(for_each_row("matrices.tsv", check_matrix), 17);
    daemon_stop(daemon);
}
END_TEST

START_TEST(every_small_case_gives_its_y)
{
    enum { LARGE = 65537 };
    static const double large[LARGE] = {1, [LARGE - 1] = 10};
    const struct {
        const char *file, *options;
        long cols;
        size_t rows;
        const double *y;
    } cases[] = {
        {"small/symmetric-diagonal.mtx", "", 2, 2, (double[]){13, 26}},
        {"small/skew-array.mtx", "", 3, 3, (double[]){-29, -22, 43}},
        {"small/no-entries.mtx", "", 2, 3, (double[]){0, 0, 0}},
        {"small/empty-rows.mtx", "", 3, 6, (double[]){0, 5, 0, 0, 7, 0}},
        {"small/empty-rows.mtx", "--beta 0 --y nan.txt", 3, 6, (double[]){0, 5, 0, 0, 7, 0}},
        {"small/large-and-empty.mtx", "", LARGE, LARGE, large},
    };
    pid_t daemon = daemon_start("");
    file_write_text("nan.txt", "nan nan nan nan nan nan\n");
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t f = 0; f < COUNT(formats); f++) {
            char options[64];
            snprintf(options, sizeof options, "%s %s", cases[i].options, formats[f]);
            for (size_t p = 0; p < COUNT(precisions); p++) {
                multiply(cases[i].file, cases[i].cols, precisions[p].name, options);
                expect_array("y.npy", cases[i].y, cases[i].rows);
            }
        }
    }
    expect_failure("submit spmv \"$LK_TEST_DATA/small/count-overflows.mtx\"", 2, "4294967298");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_matrices)
{
    suite_add(every_public_matrix_gives_its_sum_and_norm_in_each_format, EACH_BACKEND | NEEDS_DATA);
    suite_add(every_small_case_gives_its_y, EACH_BACKEND | NEEDS_DATA);
}
