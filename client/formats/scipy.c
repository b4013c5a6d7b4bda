#include "client/formats/scipy.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/dense.h"

const char *const scipy_part_names[PARTS] = {"format", "shape", "data", "indices",
                                             "indptr", "row",   "col",  "offsets"};

struct builder {
    struct input *input;
    struct scipy *parts;
    struct entries entries;
};

static bool check_length(struct builder *builder, enum part part, uint64_t wanted)
{
    uint64_t length = builder->parts->headers[part].length;
    return length == wanted ||
           INPUT_FAIL(builder->input, "%s.npy has %llu values, where the other parts call for %llu",
                      scipy_part_names[part], (unsigned long long)length, (unsigned long long)wanted);
}

static bool check_indices(struct builder *builder, enum part part, const int32_t *indices, size_t count,
                          int64_t side)
{
    for (size_t i = 0; i < count; i++)
        if (indices[i] >= side)
            return INPUT_FAIL(builder->input, "index %d in %s.npy is outside 0..%lld", indices[i],
                              scipy_part_names[part], (long long)side - 1);
    return true;
}

/* `indptr` cuts `indices` into `major` lists of numbers below `minor`. SciPy allows unused room after them.
 */
static bool check_compressed(struct builder *builder, int64_t major, int64_t minor)
{
    const struct scipy *parts = builder->parts;
    if (!check_length(builder, PART_INDPTR, (uint64_t)major + 1))
        return false;
    bool rises =
        parts->indptr[0] == 0 && (uint64_t)parts->indptr[major] <= parts->headers[PART_INDICES].length;
    for (int64_t i = 0; i < major; i++)
        rises = rises && parts->indptr[i] <= parts->indptr[i + 1];
    if (!rises)
        return INPUT_FAIL(builder->input, "indptr.npy does not rise from 0 to the length of indices.npy");
    return check_indices(builder, PART_INDICES, parts->indices, (size_t)parts->indptr[major], minor);
}

static void take_values(struct builder *builder, size_t count)
{
    builder->entries.count = builder->entries.capacity = count;
    builder->entries.values = builder->parts->data.values;
    builder->parts->data.values = NULL;
}

/* Writes out what `indptr` says of each entry. */
static bool from_compressed(struct builder *builder, int64_t major, int32_t **majors, int64_t minor,
                            int32_t **minors)
{
    struct scipy *parts = builder->parts;
    if (!check_length(builder, PART_DATA, parts->headers[PART_INDICES].length) ||
        !check_compressed(builder, major, minor))
        return false;
    take_values(builder, (size_t)parts->indptr[major]);
    *minors = parts->indices;
    parts->indices = NULL;
    *majors = reallocarray(NULL, builder->entries.count + 1, sizeof **majors);
    if (!*majors)
        return INPUT_FAIL(builder->input, "out of memory");
    for (int64_t list = 0; list < major; list++)
        for (int64_t i = parts->indptr[list]; i < parts->indptr[list + 1]; i++)
            (*majors)[i] = (int32_t)list;
    return true;
}

static bool from_csr(struct builder *builder)
{
    struct entries *entries = &builder->entries;
    return from_compressed(builder, entries->rows, &entries->row, entries->cols, &entries->column);
}

static bool from_csc(struct builder *builder)
{
    struct entries *entries = &builder->entries;
    return from_compressed(builder, entries->cols, &entries->column, entries->rows, &entries->row);
}

static bool from_coo(struct builder *builder)
{
    struct scipy *parts = builder->parts;
    struct entries *entries = &builder->entries;
    size_t count = parts->headers[PART_DATA].length;
    if (!check_length(builder, PART_ROW, count) || !check_length(builder, PART_COL, count) ||
        !check_indices(builder, PART_ROW, parts->row, count, entries->rows) ||
        !check_indices(builder, PART_COL, parts->col, count, entries->cols))
        return false;
    take_values(builder, count);
    entries->row = parts->row;
    entries->column = parts->col;
    parts->row = parts->col = NULL;
    return true;
}

/* The value of `data` at [i, j, k], where an axis that it lacks has the length 1. */
static const double *value_at(const struct scipy *parts, uint64_t i, uint64_t j, uint64_t k)
{
    const struct ndarray *data = &parts->headers[PART_DATA];
    uint64_t depth = data->axes > 2 ? data->shape[2] : 1;
    uint64_t place = data->by_columns ? (k * data->shape[1] + j) * data->shape[0] + i
                                      : (i * data->shape[1] + j) * depth + k;
    return parts->data.values + place * width_of(parts->data.is_complex);
}

static bool from_bsr(struct builder *builder)
{
    const struct scipy *parts = builder->parts;
    const struct ndarray *data = &parts->headers[PART_DATA];
    struct entries *entries = &builder->entries;
    int64_t height = (int64_t)data->shape[1], breadth = (int64_t)data->shape[2];
    if (height <= 0 || breadth <= 0 || entries->rows % height || entries->cols % breadth)
        return INPUT_FAIL(builder->input, "blocks of the shape %s do not tile the matrix", data->shape_text);
    if (!check_length(builder, PART_INDICES, data->shape[0]) ||
        !check_compressed(builder, entries->rows / height, entries->cols / breadth))
        return false;
    for (int64_t row = 0; row < entries->rows; row++)
        for (int64_t block = parts->indptr[row / height]; block < parts->indptr[row / height + 1]; block++)
            for (int64_t k = 0; k < breadth; k++)
                if (!input_add_entry(builder->input, entries, row, parts->indices[block] * breadth + k,
                                     value_at(parts, block, row % height, k)))
                    return false;
    return true;
}

/* data[d, j] lies in column j of the diagonal offsets[d]. Zeros are no entries, as in SciPy's tocsr(). */
static bool from_dia(struct builder *builder)
{
    const struct scipy *parts = builder->parts;
    const struct ndarray *data = &parts->headers[PART_DATA];
    struct entries *entries = &builder->entries;
    if (!check_length(builder, PART_OFFSETS, data->shape[0]))
        return false;
    for (uint64_t diagonal = 0; diagonal < data->shape[0]; diagonal++) {
        int64_t offset = parts->offsets[diagonal];
        for (int64_t column = 0; column < entries->cols && (uint64_t)column < data->shape[1]; column++) {
            const double *value = value_at(parts, diagonal, column, 0);
            if (offset <= column && offset > column - entries->rows &&
                (value[0] != 0 || value[entries->width - 1] != 0) &&
                !input_add_entry(builder->input, entries, column - offset, column, value))
                return false;
        }
    }
    return true;
}

static const struct layout {
    const char *name;
    enum part needs[2];
    int data_axes;
    bool (*find_entries)(struct builder *builder);
} layouts[] = {
    {"csr", {PART_INDICES, PART_INDPTR}, 1, from_csr},  {"csc", {PART_INDICES, PART_INDPTR}, 1, from_csc},
    {"coo", {PART_ROW, PART_COL}, 1, from_coo},         {"bsr", {PART_INDICES, PART_INDPTR}, 3, from_bsr},
    {"dia", {PART_OFFSETS, PART_OFFSETS}, 2, from_dia},
};

bool scipy_pads(const struct scipy *parts)
{
    return parts->headers[PART_DATA].axes != 1;
}

static bool check_present(struct builder *builder, enum part part)
{
    return builder->parts->headers[part].kind ||
           INPUT_FAIL(builder->input,
                      "the archive has no %s.npy: write it with scipy.sparse.save_npz(), or unpack it",
                      scipy_part_names[part]);
}

static bool check_shape(struct builder *builder)
{
    const struct scipy *parts = builder->parts;
    if (parts->headers[PART_SHAPE].length != 2)
        return INPUT_FAIL(builder->input, "a matrix has two axes, not %llu",
                          (unsigned long long)parts->headers[PART_SHAPE].length);
    for (int axis = 0; axis < 2; axis++)
        if (parts->shape[axis] < 0 || parts->shape[axis] > CSR_MAX_SIDE)
            return INPUT_FAIL(builder->input, "the number of %s %lld is outside 0..%d",
                              axis ? "columns" : "rows", (long long)parts->shape[axis], CSR_MAX_SIDE);
    return true;
}

/* Frees the parts, so that they do not lie beside the finished matrix. */
static bool find_entries(struct builder *builder)
{
    struct scipy *parts = builder->parts;
    if (!check_present(builder, PART_FORMAT) || !check_present(builder, PART_SHAPE) ||
        !check_present(builder, PART_DATA) || !check_shape(builder))
        return false;
    const struct layout *layout = layouts, *end = layouts + sizeof layouts / sizeof *layouts;
    while (layout < end && strcmp(layout->name, parts->layout) != 0)
        layout++;
    if (layout == end)
        return INPUT_FAIL(builder->input, "the format \"%s\" is not one of csr, csc, coo, bsr and dia",
                          parts->layout);
    if (parts->headers[PART_DATA].axes != layout->data_axes)
        return INPUT_FAIL(builder->input, "data.npy has the shape %s, which does not suit %s",
                          parts->headers[PART_DATA].shape_text, layout->name);
    builder->entries =
        (struct entries){.rows = parts->shape[0],
                         .cols = parts->shape[1],
                         .width = parts->data.values ? width_of(parts->data.is_complex) : PATTERN};
    bool done = check_present(builder, layout->needs[0]) && check_present(builder, layout->needs[1]) &&
                layout->find_entries(builder);
    scipy_free(parts);
    if (!done)
        entries_free(&builder->entries);
    return done;
}

bool scipy_to_sparse(struct input *input, struct scipy *parts, struct sparse *matrix)
{
    struct builder builder = {.input = input, .parts = parts};
    return find_entries(&builder) && entries_to_sparse(&builder.entries, matrix, input->name, input->error);
}

bool scipy_to_graph(struct input *input, struct scipy *parts, struct digraph *graph)
{
    struct sparse matrix = {0};
    if (scipy_pads(parts))
        return scipy_to_sparse(input, parts, &matrix) && graph_of_nonzeros(input, &matrix, 0, graph);
    struct builder builder = {.input = input, .parts = parts};
    if (!find_entries(&builder))
        return false;
    if (check_square(input, builder.entries.rows, builder.entries.cols))
        return entries_to_graph(&builder.entries, 0, graph, input->name, input->error);
    entries_free(&builder.entries);
    return false;
}

void scipy_free(struct scipy *parts)
{
    free(parts->shape);
    free(parts->indptr);
    free(parts->offsets);
    free(parts->indices);
    free(parts->row);
    free(parts->col);
    array_free(&parts->data);
    *parts = (struct scipy){0};
}
