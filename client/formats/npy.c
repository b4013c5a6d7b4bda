/* NumPy's .npy, as a vector or as a full matrix. */
#include <string.h>

#include "client/formats/dense.h"
#include "client/formats/format.h"
#include "client/formats/ndarray.h"

/* With one axis longer than 1, C order and Fortran order are the same. */
static bool read_array(struct input *input, struct array *array)
{
    struct ndarray header;
    if (!ndarray_read_header(input, &header))
        return false;
    int long_axes = 0;
    for (int axis = 0; axis < header.axes; axis++)
        long_axes += header.shape[axis] != 1;
    if (long_axes > 1)
        return INPUT_FAIL(input, "the shape is %s, but a vector has one column or one row",
                          header.shape_text);
    return ndarray_read_values(input, &header, array);
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    struct ndarray header;
    if (!ndarray_read_header(input, &header))
        return false;
    if (header.axes != 2 || header.shape[0] > CSR_MAX_SIDE || header.shape[1] > CSR_MAX_SIDE)
        return INPUT_FAIL(input, "the shape is %s, but a matrix has two axes of at most %d",
                          header.shape_text, CSR_MAX_SIDE);
    struct dense dense = {
        .rows = (int64_t)header.shape[0], .cols = (int64_t)header.shape[1], .by_columns = header.by_columns};
    return ndarray_read_values(input, &header, &dense.values) && dense_to_sparse(input, &dense, matrix);
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    struct sparse matrix = {0};
    return read_sparse(input, &matrix) && graph_of_nonzeros(input, &matrix, 0, graph);
}

static void write_array(FILE *file, const struct array *array, lk_element precision)
{
    char header[NDARRAY_HEADER_BYTES], shape[32];
    snprintf(shape, sizeof shape, "(%zu,)", array->length);
    ndarray_make_header(header, ndarray_type(precision, array->is_complex), shape);
    fwrite(header, 1, sizeof header, file);
    size_t count = array->length * width_of(array->is_complex);
    if (precision != LK_F32 && count > 0)
        fwrite(array->values, sizeof(double), count, file);
    for (size_t i = 0; precision == LK_F32 && i < count; i++)
        fwrite_unlocked(&(float){(float)array->values[i]}, sizeof(float), 1, file);
}

static bool recognises(const struct input *input)
{
    return strncmp(input->buffer, NDARRAY_MAGIC, strlen(NDARRAY_MAGIC)) == 0;
}

const struct format format_npy = {.name = "a NumPy file",
                                  .recognises = recognises,
                                  .read_sparse = read_sparse,
                                  .read_graph = read_graph,
                                  .read_array = read_array,
                                  .write_array = write_array};
