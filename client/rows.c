/* Moving padded rows of float or double between a host array and a buffer. */
#include <stdlib.h>
#include <string.h>

#include "client/client.h"
#include "protocol/element.h"

size_t rows_span(const struct rows *rows)
{
    return (rows->count - 1) * rows->stride + rows->length;
}

static size_t span_bytes(const struct rows *rows)
{
    return rows_span(rows) * element_size(rows->element);
}

static void narrow(float *restrict to, const double *restrict from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        to[i] = (float)from[i];
}

static void widen(double *restrict to, const float *restrict from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        to[i] = from[i];
}

static void convert(const struct rows *rows, lk_element to_element, void *to, lk_element from_element,
                    const void *from)
{
    bool padded = rows->stride != rows->length;
    size_t runs = padded ? rows->count : 1, length = padded ? rows->length : rows_span(rows);
    size_t size = element_size(to_element);
    for (size_t run = 0, at = 0; run < runs; run++, at += rows->stride) {
        /* memmove(), since the array may be a shared buffer's own memory. */
        if (to_element == from_element)
            memmove((char *)to + at * size, (const char *)from + at * size, length * size);
        else if (to_element == LK_F32)
            narrow((float *)to + at, (const double *)from + at, length);
        else
            widen((double *)to + at, (const float *)from + at, length);
    }
}

/* Room on the host for the rows of a device buffer. The caller frees it, whatever the status. */
static lk_status stage(lk_buffer *buffer, const struct rows *rows, bool fetch, void **staged)
{
    *staged = malloc(span_bytes(rows));
    if (!*staged)
        return out_of_memory(&((struct held *)buffer)->client->cause);
    return fetch ? lk_buffer_read(buffer, 0, *staged, span_bytes(rows)) : LK_OK;
}

lk_status rows_write(lk_buffer *buffer, const struct rows *rows, lk_element element, const void *array)
{
    void *data = lk_buffer_data(buffer);
    if (data) {
        convert(rows, rows->element, data, element, array);
        return LK_OK;
    }
    bool padded = rows->stride != rows->length;
    if (!padded && element == rows->element)
        return lk_buffer_write(buffer, 0, array, span_bytes(rows));
    /* Fetching the padding to write it back is far quicker than a call for each row. */
    lk_status status = stage(buffer, rows, padded, &data);
    if (status == LK_OK) {
        convert(rows, rows->element, data, element, array);
        status = lk_buffer_write(buffer, 0, data, span_bytes(rows));
    }
    free(data);
    return status;
}

lk_status rows_read(lk_buffer *buffer, const struct rows *rows, lk_element element, void *array)
{
    void *data = lk_buffer_data(buffer);
    if (data) {
        convert(rows, element, array, rows->element, data);
        return LK_OK;
    }
    /* Always staged, so that a read that fails half-way leaves the array as it was. */
    lk_status status = stage(buffer, rows, true, &data);
    if (status == LK_OK)
        convert(rows, element, array, rows->element, data);
    free(data);
    return status;
}
