#include "client/lkctl/matrix.h"

#include <stdlib.h>

#include "client/choices.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/object.h"
#include "client/lkctl/vector.h"

static enum exit_status open_loaded(const struct session *session, const char *source, lk_matrix **matrix)
{
    const struct options *options = &session->options;
    union object object = {0};
    enum exit_status status = object_open_loaded(session, CONTENT_MATRIX, source, &object);
    if (status)
        return status;
    *matrix = object.matrix;
    lk_element precision = element_precision(lk_matrix_precision(*matrix));
    if (options->given[OPTION_PRECISION] && precision != options->precision)
        return FAIL_WITH(EXIT_USAGE, "%s was loaded in %s precision: leave out --precision, or load it again",
                         source, precision_name(precision));
    if (options->given[OPTION_FORMAT] && lk_matrix_format(*matrix) != options->format)
        return FAIL_WITH(EXIT_USAGE, "%s was loaded in the format %s: leave out --format, or load it again",
                         source, format_names[lk_matrix_format(*matrix)]);
    return EXIT_DONE;
}

/* `values` stand in for the sparse matrix's own. */
static lk_status send(const struct session *session, const struct sparse *sparse, const void *values,
                      lk_element element, lk_matrix **matrix)
{
    lk_format format = session->options.format;
    int64_t entries = sparse->offsets[sparse->rows];
    /* Columns rise and do not repeat, so the values of a full matrix are its rows, one after another. */
    if (format == LK_FORMAT_AUTO && entries > 0 && entries == sparse->rows * sparse->cols) {
        lk_dense dense = {sparse->rows, sparse->cols, values, .precision = element};
        return lk_matrix_from_dense(session->client, &dense, matrix);
    }
    lk_csr csr = {sparse->rows, sparse->cols,         sparse->offsets, sparse->columns,
                  values,       .precision = element, .format = format};
    return lk_matrix_from_csr(session->client, &csr, matrix);
}

enum exit_status matrix_upload(const struct session *session, const char *source, bool make_complex,
                               lk_matrix **matrix)
{
    if (is_loaded(source))
        return open_loaded(session, source, matrix);
    struct sparse sparse;
    struct format_error error;
    if (!sparse_load(source, &sparse, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);

    lk_element element = element_for(session->options.precision, sparse.is_complex || make_complex);
    struct array values = {(size_t)sparse.offsets[sparse.rows], sparse.values, sparse.is_complex};
    void *elements = NULL;
    enum exit_status status = convert_to_elements(&values, element, source, &elements);
    sparse.values = values.values;
    if (!status)
        status = session_check(session, send(session, &sparse, elements, element, matrix), source);
    free(elements);
    sparse_free(&sparse);
    return status;
}

json_t *matrix_shape(const lk_matrix *matrix)
{
    return json_pack("{sI sI sI ss}", "rows", (json_int_t)lk_matrix_rows(matrix), "cols",
                     (json_int_t)lk_matrix_cols(matrix), "entries", (json_int_t)lk_matrix_entries(matrix),
                     "layout", lk_matrix_layout(matrix));
}

struct coordinates {
    void *row_indices, *columns;
    struct array values;
};

static enum exit_status download(const struct session *session, lk_matrix *matrix,
                                 struct coordinates *coordinates)
{
    struct vector index = {LK_I32, .length = (size_t)lk_matrix_entries(matrix)};
    struct vector value = {lk_matrix_precision(matrix), .length = index.length};
    lk_buffer *rows = NULL, *columns = NULL, *values = NULL;
    enum exit_status status = vector_create(session, &index, &rows);
    if (!status)
        status = vector_create(session, &index, &columns);
    if (!status)
        status = vector_create(session, &value, &values);
    if (!status) {
        lk_arg args[] = {lk_arg_matrix("a", matrix), lk_arg_buffer("row_indices", rows),
                         lk_arg_buffer("columns", columns), lk_arg_buffer("values", values)};
        status = session_run_errand(session, STEP_OF("entries", args));
    }
    if (!status)
        status = vector_read(session, rows, &coordinates->row_indices);
    if (!status)
        status = vector_read(session, columns, &coordinates->columns);
    if (!status)
        status = vector_download(session, values, &coordinates->values);
    lk_buffer_free(values);
    lk_buffer_free(columns);
    lk_buffer_free(rows);
    return status;
}

enum exit_status matrix_read_back(const struct session *session, lk_matrix *matrix, struct sparse *sparse)
{
    struct coordinates got = {0};
    struct format_error error;
    enum exit_status status = download(session, matrix, &got);
    if (!status &&
        !sparse_from_entries(sparse, lk_matrix_rows(matrix), lk_matrix_cols(matrix), got.values.length,
                             got.row_indices, got.columns, got.values.values, got.values.is_complex, &error))
        status = FAIL_WITH(EXIT_REFUSED, "%s", error.text);
    array_free(&got.values);
    free(got.columns);
    free(got.row_indices);
    return status;
}

enum exit_status matrix_save(const struct session *session, lk_matrix *matrix, const char *path)
{
    struct sparse sparse;
    enum exit_status status = matrix_read_back(session, matrix, &sparse);
    if (status)
        return status;
    struct format_error error;
    bool saved = sparse_save(path, &sparse, element_precision(lk_matrix_precision(matrix)), &error);
    sparse_free(&sparse);
    return saved ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}
