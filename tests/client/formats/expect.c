#include "tests/client/formats/expect.h"

struct sparse must_load_sparse(const char *source)
{
    struct sparse matrix;
    struct format_error error = {""};
    ck_assert_msg(sparse_load(source, &matrix, &error), "%s", error.text);
    for (int64_t row = 0; row < matrix.rows; row++)
        for (int64_t i = matrix.offsets[row], last = -1; i < matrix.offsets[row + 1];
             last = matrix.columns[i++])
            if (matrix.columns[i] <= last || matrix.columns[i] >= matrix.cols)
                ck_abort_msg("%s: column %d is out of place in row %ld", source, matrix.columns[i],
                             (long)row);
    return matrix;
}

struct array must_load_array(const char *source)
{
    struct array array;
    struct format_error error = {""};
    ck_assert_msg(array_load(source, &array, &error), "%s", error.text);
    return array;
}

void expect_matrix(const char *source, int64_t rows, int64_t cols, const double *dense)
{
    struct sparse matrix = must_load_sparse(source);
    ck_assert_int_eq(matrix.rows, rows);
    ck_assert_int_eq(matrix.cols, cols);
    for (int64_t row = 0; row < rows; row++) {
        int64_t next = matrix.offsets[row];
        for (int64_t column = 0; column < cols; column++) {
            bool stored = next < matrix.offsets[row + 1] && matrix.columns[next] == column;
            double value = stored ? matrix.values[next++] : 0;
            ck_assert_double_eq(value, dense[row * cols + column]);
        }
    }
    sparse_free(&matrix);
}

void expect_array(const char *source, const double *values, size_t length)
{
    struct array array = must_load_array(source);
    ck_assert_uint_eq(array.length, length);
    ck_assert_mem_eq(array.values, values, length * sizeof *values);
    array_free(&array);
}

void expect_matrix_refused(const char *source, const char *message)
{
    struct sparse matrix;
    struct format_error error = {""};
    ck_assert_msg(!sparse_load(source, &matrix, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
}

void expect_array_refused(const char *source, const char *message)
{
    struct array array;
    struct format_error error = {""};
    ck_assert_msg(!array_load(source, &array, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
}

void expect_refusals(void (*expect_refused)(const char *, const char *), const char *path,
                     const struct refusal *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        file_write_text(path, cases[i].content);
        expect_refused(path, cases[i].message);
    }
}
