/* NumPy's .npy, as a vector, a grid or a full matrix. */
#include <math.h>
#include <string.h>

#include "client/formats/dense.h"
#include "client/formats/format.h"
#include "client/formats/integers.h"
#include "client/formats/ndarray.h"
#include "client/formats/own_type.h"

static const struct {
    struct dtype dtype;
    lk_element element;
    bool is_narrower;
} own_types[] = {
    {{"b1"}, LK_U8, true},   {{"u1"}, LK_U8, false},   {{"i1"}, LK_I32, true},  {{"i2"}, LK_I32, true},
    {{"i4"}, LK_I32, false}, {{"u2"}, LK_U32, true},   {{"u4"}, LK_U32, false}, {{"i8"}, LK_I64, false},
    {{"u8"}, LK_U64, false}, {{"f2"}, LK_F32, true},   {{"f4"}, LK_F32, false}, {{"c8"}, LK_F32, false},
    {{"f8"}, LK_F64, false}, {{"c16"}, LK_F64, false},
};

static bool find_own_type(struct input *input, const struct ndarray *header)
{
    struct dtype dtype;
    snprintf(dtype.text, sizeof dtype.text, "%c%zu", header->kind, header->bytes % 100);
    for (size_t i = 0; i < sizeof own_types / sizeof *own_types; i++) {
        if (strcmp(own_types[i].dtype.text, dtype.text) != 0)
            continue;
        own_type_set(input, own_types[i].element);
        if (own_types[i].is_narrower)
            input->own->dtype = dtype;
        return true;
    }
    own_type_set(input, LK_F64);
    return input->own->may_round || !strchr("fc", header->kind) ||
           INPUT_FAIL(input, "the type is long double, which no job takes: " OWN_TYPE_ADVICE);
}

static bool read_values(struct input *input, const struct ndarray *header, struct array *array)
{
    return (!input->own || find_own_type(input, header)) && ndarray_read_values(input, header, array);
}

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
    return read_values(input, &header, array);
}

static bool read_grid(struct input *input, struct grid *grid)
{
    struct ndarray header;
    if (!ndarray_read_header(input, &header))
        return false;
    if (header.axes > SHAPE_MAX_AXES)
        return INPUT_FAIL(input, "the shape is %s, but a grid has at most three axes, and a batch four",
                          header.shape_text);
    grid->shape = (struct shape){header.axes ? header.axes : 1, .sides = {1}};
    for (int axis = 0; axis < header.axes; axis++)
        grid->shape.sides[axis] = header.shape[axis];
    return read_values(input, &header, &grid->array) &&
           (!header.by_columns || dense_to_row_major(input, grid));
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

/* As Python writes a tuple. */
static void write_shape(char *text, const struct shape *shape)
{
    for (int axis = 0; axis < shape->axes; axis++)
        text += sprintf(text, "%s%zu", axis ? ", " : "(", shape->sides[axis]);
    sprintf(text, "%s)", shape->axes == 1 ? "," : "");
}

/* The value came from a half, so it needs no rounding. */
static uint16_t to_half(double value)
{
    double size = fabs(value);
    int exponent = size < 0x1p-14 || !isfinite(size) ? -14 : ilogb(size);
    int bits = isnan(size)   ? 0x7E00
               : isinf(size) ? 0x7C00
                             : (exponent + 14) * 1024 + (int)ldexp(size, 10 - exponent);
    return (uint16_t)(signbit(value) ? bits | 0x8000 : bits);
}

/* A narrow type has one byte or two. */
static void write_narrow(FILE *file, const struct grid *grid, const struct integer_type *integers)
{
    for (size_t i = 0; i < grid->array.length; i++) {
        double value = grid->array.values[i];
        uint16_t bits = integers ? (uint16_t)(int64_t)word_value(value, integers) : to_half(value);
        if (grid->dtype.text[1] == '1')
            putc_unlocked(bits & UINT8_MAX, file);
        else
            fwrite_unlocked(&bits, sizeof bits, 1, file);
    }
}

static bool write_grid(const struct output *output, const struct grid *grid, lk_element precision)
{
    const struct array *array = &grid->array;
    FILE *file = output->file;
    char header[NDARRAY_HEADER_BYTES], shape[2 * sizeof(struct shape_text)];
    write_shape(shape, &grid->shape);
    const char *narrow = grid->dtype.text;
    ndarray_make_header(header, *narrow ? narrow : ndarray_type(precision, array->is_complex), shape);
    fwrite(header, 1, sizeof header, file);
    size_t count = array->length * width_of(array->is_complex);
    const struct integer_type *integers = integer_type_of(precision);
    if (*narrow) {
        write_narrow(file, grid, integers);
        return true;
    }
    for (size_t i = 0; integers && i < count; i++) {
        uint64_t element = 0;
        word_to_element(array->values[i], integers, &element);
        fwrite_unlocked(&element, integers->bytes, 1, file);
    }
    if (!integers && precision != LK_F32 && count > 0)
        fwrite(array->values, sizeof(double), count, file);
    for (size_t i = 0; precision == LK_F32 && i < count; i++)
        fwrite_unlocked(&(float){(float)array->values[i]}, sizeof(float), 1, file);
    return true;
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
                                  .read_grid = read_grid,
                                  .write_grid = write_grid};
