/* Matrices. */
#include <inttypes.h>

#include "client/client.h"
#include "protocol/element.h"

struct lk_matrix {
    struct held held;
    int64_t rows, cols, entries;
    lk_element precision;
};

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
    return LK_OK;
}

/* Only what it takes to read the arrays safely. The daemon checks the rest. */
static lk_status check(const lk_csr *csr, struct cause *cause)
{
    if (csr->rows < 0 || csr->rows > INT32_MAX)
        return fail(cause, LK_ERR_ARGUMENT, "rows is %" PRId64 ", outside 0..%d", csr->rows, INT32_MAX);
    if (!csr->offsets || csr->offsets[csr->rows] < 0)
        return fail(cause, LK_ERR_ARGUMENT, "offsets must end with the number of entries");
    if (csr->offsets[csr->rows] && (!csr->columns || !csr->values))
        return fail(cause, LK_ERR_ARGUMENT, "a matrix with entries needs columns and values");
    return LK_OK;
}

lk_status lk_matrix_from_csr(lk_client *client, const lk_csr *csr, lk_matrix **matrix)
{
    *matrix = NULL;
    lk_status status = check(csr, &client->cause);
    if (status != LK_OK)
        return status;
    size_t entries = (size_t)csr->offsets[csr->rows];
    lk_buffer *offsets = NULL, *columns = NULL, *values = NULL;
    if ((status = buffer_from_host(client, LK_I64, (size_t)csr->rows + 1, csr->offsets, &offsets)) ||
        (status = buffer_from_host(client, LK_I32, entries, csr->columns, &columns)) ||
        (status = buffer_from_host(client, csr->precision ? csr->precision : LK_F64, entries, csr->values,
                                   &values)))
        goto done;

    lk_arg args[] = {lk_arg_integer("rows", csr->rows), lk_arg_integer("cols", csr->cols),
                     lk_arg_buffer("offsets", offsets), lk_arg_buffer("columns", columns),
                     lk_arg_buffer("values", values)};
    const msgpack_object *reply = NULL;
    status = object_create(client, "matrix", args, sizeof args / sizeof *args, &reply);
    if (status == LK_OK)
        status = adopt(client, reply, matrix);
done:
    lk_buffer_free(values);
    lk_buffer_free(columns);
    lk_buffer_free(offsets);
    return status;
}

lk_status lk_matrix_open(lk_client *client, const char *name, lk_matrix **matrix)
{
    *matrix = NULL;
    const msgpack_object *reply = NULL;
    lk_status status = object_open(client, "matrix", name, 0, &reply);
    return status != LK_OK ? status : adopt(client, reply, matrix);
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
