/* Matrices. */
#include <inttypes.h>

#include "client/choices.h"
#include "client/client.h"
#include "protocol/element.h"

struct lk_matrix {
    struct held held;
    int64_t rows, cols, entries;
    lk_element precision;
    lk_format format;
    const char *layout;
};

static const char *const layout_names[] = {"sliced", "csr", "coo", "dense", NULL};

static lk_status adopt(lk_client *client, const msgpack_object *reply, lk_matrix **matrix)
{
    void *held = NULL;
    lk_status status = held_adopt(client, reply, sizeof(lk_matrix), &held);
    if (status != LK_OK)
        return status;
    lk_matrix *made = *matrix = held;
    made->rows = object_integer(reply, "rows");
    made->cols = object_integer(reply, "cols");
    made->entries = object_integer(reply, "entries");
    made->precision = (lk_element)object_choice(reply, "precision", element_names);
    int format = object_choice(reply, "format", format_names);
    int layout = object_choice(reply, "layout", layout_names);
    made->format = format < 0 ? LK_FORMAT_AUTO : (lk_format)format;
    made->layout = layout < 0 ? "" : layout_names[layout];
    return LK_OK;
}

static lk_status create(lk_client *client, struct object_source *source, lk_matrix **matrix)
{
    const msgpack_object *reply = NULL;
    lk_status status = source_create(client, "matrix", source, &reply);
    if (status == LK_OK)
        status = adopt(client, reply, matrix);
    source_release(source);
    return status;
}

/* liblk checks only what it takes to read the arrays safely. The daemon checks the rest. */
static lk_status create_sized(lk_client *client, int64_t rows, int64_t cols, lk_format format,
                              struct object_source *source, lk_matrix **matrix)
{
    if ((unsigned)format > LK_FORMAT_COO)
        return fail(&client->cause, LK_ERR_ARGUMENT, "format is %d, which is no lk_format", (int)format);
    source->args[0] = lk_arg_integer("rows", rows);
    source->args[1] = lk_arg_integer("cols", cols);
    source->args[2] = lk_arg_text("format", format_names[format]);
    return create(client, source, matrix);
}

static struct host_array values_of(lk_element precision, size_t entries, const void *values)
{
    return (struct host_array){"values", precision ? precision : LK_F64, entries, values};
}

lk_status lk_matrix_from_csr(lk_client *client, const lk_csr *csr, lk_matrix **matrix)
{
    *matrix = NULL;
    if (source_check_size(client, "rows", csr->rows))
        return client->cause.status;
    if (!csr->offsets || csr->offsets[csr->rows] < 0)
        return fail(&client->cause, LK_ERR_ARGUMENT, "offsets must end with the number of entries");
    size_t entries = (size_t)csr->offsets[csr->rows];
    struct object_source source = {.arrays = {{"offsets", LK_I64, (size_t)csr->rows + 1, csr->offsets},
                                              {"columns", LK_I32, entries, csr->columns},
                                              values_of(csr->precision, entries, csr->values)}};
    return create_sized(client, csr->rows, csr->cols, csr->format, &source, matrix);
}

lk_status lk_matrix_from_coo(lk_client *client, const lk_coo *coo, lk_matrix **matrix)
{
    *matrix = NULL;
    if (coo->entries < 0)
        return fail(&client->cause, LK_ERR_ARGUMENT, "entries is %" PRId64 ", below 0", coo->entries);
    size_t entries = (size_t)coo->entries;
    struct object_source source = {.arrays = {{"row_indices", LK_I32, entries, coo->row_indices},
                                              {"columns", LK_I32, entries, coo->columns},
                                              values_of(coo->precision, entries, coo->values)}};
    return create_sized(client, coo->rows, coo->cols, coo->format, &source, matrix);
}

lk_status lk_matrix_from_dense(lk_client *client, const lk_dense *dense, lk_matrix **matrix)
{
    *matrix = NULL;
    if (source_check_size(client, "rows", dense->rows) || source_check_size(client, "cols", dense->cols))
        return client->cause.status;
    struct object_source source = {
        .arrays = {values_of(dense->precision, (size_t)(dense->rows * dense->cols), dense->values)}};
    return create_sized(client, dense->rows, dense->cols, LK_FORMAT_AUTO, &source, matrix);
}

lk_status lk_matrix_permute(lk_matrix *a, const int32_t *order, lk_matrix **b)
{
    *b = NULL;
    struct object_source source = {.args = {lk_arg_matrix("a", a)},
                                   .arrays = {{"order", LK_I32, (size_t)a->rows, order}}};
    return create(a->held.client, &source, b);
}

lk_status lk_detached_matrix(lk_client *client, uint64_t id, const char *name, lk_matrix **matrix)
{
    *matrix = NULL;
    const msgpack_object *reply = NULL;
    lk_status status = object_open(client, "matrix", name, id, &reply);
    return status != LK_OK ? status : adopt(client, reply, matrix);
}

lk_status lk_matrix_open(lk_client *client, const char *name, lk_matrix **matrix)
{
    return lk_detached_matrix(client, 0, name, matrix);
}

lk_status lk_matrix_keep(lk_matrix *matrix, const char *name)
{
    return object_keep(&matrix->held, name);
}

void lk_matrix_free(lk_matrix *matrix)
{
    held_free((struct held *)matrix);
}

int64_t lk_matrix_rows(const lk_matrix *matrix)
{
    return matrix->rows;
}

int64_t lk_matrix_cols(const lk_matrix *matrix)
{
    return matrix->cols;
}

int64_t lk_matrix_entries(const lk_matrix *matrix)
{
    return matrix->entries;
}

lk_element lk_matrix_precision(const lk_matrix *matrix)
{
    return matrix->precision;
}

lk_format lk_matrix_format(const lk_matrix *matrix)
{
    return matrix->format;
}

const char *lk_matrix_layout(const lk_matrix *matrix)
{
    return matrix->layout;
}
