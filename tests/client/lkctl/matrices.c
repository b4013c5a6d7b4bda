/* The public matrices and their known answers, for x[j] = 1 + (j mod 7) / 8. */
#include <float.h>

#include "tests/client/lkctl/lkctl.h"

static const struct precision {
    const char *name;
    double epsilon;
} precisions[] = {{"double", DBL_EPSILON}, {"single", FLT_EPSILON}};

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
enum { FILE_NAME, ROWS, COLS, ENTRIES, SUM, NORM2, SCALE, FIELD = 12, COLUMN_COUNT = 14 };

static void expect_known_product(char *const *cells, const struct precision *precision)
{
    double known[SCALE + 1];
    for (int i = ROWS; i <= SCALE; i++)
        known[i] = strtod(cells[i], NULL);
    json_t *job = multiply(cells[FILE_NAME], (long)known[COLS], precision->name, "");
    ck_assert_double_eq(number_in(job, "rows"), known[ROWS]);
    ck_assert_double_eq(number_in(job, "cols"), known[COLS]);
    ck_assert_double_eq(number_in(job, "entries"), known[ENTRIES]);

    struct array y = must_load_array("y.npy");
    ck_assert_double_eq((double)y.length, known[ROWS]);
    long double sum = 0;
    for (size_t i = 0; i < y.length; i++)
        sum += y.values[i];
    array_free(&y);
    double tolerance = 32 * precision->epsilon * known[SCALE], norm2 = number_in(job, "norm2");
    ck_assert_msg(fabsl(sum - known[SUM]) <= tolerance && fabs(norm2 - known[NORM2]) <= tolerance,
                  "%s in %s precision: sum %.17Lg, norm2 %.17g", cells[FILE_NAME], precision->name, sum,
                  norm2);
}

START_TEST(every_real_public_matrix_gives_its_sum_and_norm)
{
    pid_t daemon = daemon_start("");
    char *table = file_read(test_data("matrices.tsv"), NULL), *rest = table;
    strsep(&rest, "\n");
    int checked = 0;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        char *cells[COLUMN_COUNT];
        for (int i = 0; i < COLUMN_COUNT; i++) {
            cells[i] = strsep(&line, "\t");
            ck_assert_ptr_nonnull(cells[i]);
        }
        if (strcmp(cells[FIELD], "complex") == 0)
            continue;
        for (size_t i = 0; i < COUNT(precisions); i++)
            expect_known_product(cells, &precisions[i]);
        checked++;
    }
    free(table);
    ck_assert_int_ge(checked, 15);
    expect_failure("submit spmv \"$LK_TEST_DATA/matrices/young1c.mtx\"", 2,
                   "young1c.mtx:1: the matrix is complex");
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
        for (size_t p = 0; p < COUNT(precisions); p++) {
            multiply(cases[i].file, cases[i].cols, precisions[p].name, cases[i].options);
            expect_array("y.npy", cases[i].y, cases[i].rows);
        }
    }
    expect_failure("submit spmv \"$LK_TEST_DATA/small/count-overflows.mtx\"", 2,
                   "count-overflows.mtx:4: the file ends after 2 of the 4294967298 entries");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_matrices)
{
    suite_add(every_real_public_matrix_gives_its_sum_and_norm, EACH_BACKEND | NEEDS_DATA);
    suite_add(every_small_case_gives_its_y, EACH_BACKEND | NEEDS_DATA);
}
