#include "kernels/matrix/matrix.h"

#include <inttypes.h>

#include "protocol/element.h"

enum { ROWS, COLS, OFFSETS, ROW_INDICES, COLUMNS, VALUES, FORMAT, A, ORDER };
enum { ENTRIES = COLS + 1, PRECISION, ITS_FORMAT, LAYOUT };
enum { NOT_GIVEN = -1 };

static const char *const format_names[] = {"auto", "csr", "coo", NULL};
static const char *const form_names[] = {"sliced", "csr", "coo", "dense", NULL};

#define SIDE FIELD_INTEGER, .optional = true, .fallback.integer = NOT_GIVEN, .max = INT32_MAX
#define ARRAY FIELD_BUFFER, .optional = true, .access = ACCESS_READ

static const struct field fields[] = {
    [ROWS] = {"rows", "how many rows it has", SIDE},
    [COLS] = {"cols", "how many columns it has", SIDE},
    [OFFSETS] = {"offsets", "i64 or i32: where each row starts, from 0, and then the number of entries",
                 ARRAY},
    [ROW_INDICES] = {"row_indices", "i32 or i64, in place of offsets: each entry's row, from 0", ARRAY},
    [COLUMNS] = {"columns", "i32 or i64: each entry's column, from 0; left out, the matrix is dense", ARRAY},
    [VALUES] = {"values", "f64, f32, c128 or c64, which fixes the matrix's precision", ARRAY},
    [FORMAT] = {"format", "how to store it", FIELD_CHOICE, .optional = true, .choices = format_names},
    [A] = {"a", "in place of all the above: a matrix to permute", FIELD_OBJECT, .optional = true,
           .object = "matrix"},
    [ORDER] = {"order", "i32 or i64: the new number of each row and column of a", ARRAY},
};

static const struct field properties_declared[] = {
    [ROWS] = {"rows", "how many rows it has", .type = FIELD_INTEGER},
    [COLS] = {"cols", "how many columns it has", .type = FIELD_INTEGER},
    [ENTRIES] = {"entries", "how many entries it stores", .type = FIELD_INTEGER},
    [PRECISION] = {"precision", "of its values, and of x and y", FIELD_CHOICE, .choices = element_names},
    [ITS_FORMAT] = {"format", "as it was asked for", FIELD_CHOICE, .choices = format_names},
    [LAYOUT] = {"layout", "that holds most of its entries", FIELD_CHOICE, .choices = form_names},
};

/* A matrix on its way in. */
struct source {
    struct pattern pattern;
    const void *values; /* by origin */
    lk_element precision;
    enum format format;
    uint64_t family;
};

/* Replaces a borrowed array by one that has each item at its origin. Gives NULL if it cannot. */
static inline void *move_to_origins(struct maker *maker, const void *items, size_t size,
                                    const int64_t *origins, size_t count)
{
    char *moved = maker->borrow(maker, count * size);
    for (size_t i = 0; moved && i < count; i++)
        memcpy(moved + origins[i] * size, (const char *)items + i * size, size);
    maker->give_back(maker, items);
    return moved;
}

static int32_t *list_rows(struct maker *maker, const struct pattern *pattern, const int64_t *origins)
{
    int32_t *row_indices = maker->borrow(maker, pattern_entries(pattern) * sizeof *row_indices);
    for (uint32_t row = 0; row_indices && row < pattern->rows; row++)
        for (int64_t entry = pattern->offsets[row]; entry < pattern->offsets[row + 1]; entry++)
            row_indices[origins ? origins[entry] : entry] = (int32_t)row;
    return row_indices;
}

lk_status matrix_list(struct maker *maker, const struct matrix *matrix, bool with_indices,
                      struct listing *listing)
{
    struct pattern pattern;
    const int64_t *origins = NULL;
    size_t count = matrix->packed.entries;
    if (matrix_unpack(maker, &matrix->packed, &pattern) != LK_OK)
        return maker->cause->status;
    *listing = (struct listing){.columns = with_indices ? pattern.columns : NULL, .slots = pattern.origins};
    if (!with_indices)
        maker->give_back(maker, pattern.columns);
    /* Entries that were given in order are already in their places. */
    if (matrix->origins &&
        (!(origins = maker_fetch(maker, matrix->origins)) ||
         !(listing->slots = move_to_origins(maker, listing->slots, sizeof(int64_t), origins, count)) ||
         (with_indices &&
          !(listing->columns = move_to_origins(maker, listing->columns, sizeof(int32_t), origins, count)))))
        return maker->cause->status;
    if (with_indices && !(listing->row_indices = list_rows(maker, &pattern, origins)))
        return maker->cause->status;
    maker->give_back(maker, origins);
    maker->give_back(maker, pattern.offsets);
    return LK_OK;
}

/* ---- From buffers ---- */

static lk_status make_full_pattern(struct maker *maker, struct pattern *pattern)
{
    size_t rows = pattern->rows, cols = pattern->cols;
    if (!(pattern->offsets = maker->borrow(maker, (rows + 1) * sizeof(int64_t))) ||
        !(pattern->columns = maker->borrow(maker, rows * cols * sizeof(int32_t))))
        return maker->cause->status;
    for (size_t row = 0; row < rows; row++) {
        pattern->offsets[row + 1] = (int64_t)((row + 1) * cols);
        for (size_t col = 0; col < cols; col++)
            pattern->columns[row * cols + col] = (int32_t)col;
    }
    return LK_OK;
}

static lk_status read_buffers(struct maker *maker, const union value *arguments, struct source *source)
{
    static _Atomic uint64_t families;
    const struct buffer *values = arguments[VALUES].body;
    struct pattern_source indices = {(uint32_t)arguments[ROWS].integer, (uint32_t)arguments[COLS].integer,
                                     arguments[OFFSETS].body,           arguments[ROW_INDICES].body,
                                     arguments[COLUMNS].body,           false};
    if (arguments[ROWS].integer == NOT_GIVEN || arguments[COLS].integer == NOT_GIVEN || !values)
        return fail(maker->cause, LK_ERR_ARGUMENT, "it needs rows, cols and values, or else a and order");
    if (!!indices.offsets + !!indices.row_indices != !!indices.columns)
        return fail(maker->cause, LK_ERR_ARGUMENT, "columns go with either offsets or row_indices");

    *source = (struct source){{.rows = indices.rows, .cols = indices.cols},
                              .precision = values->element >= LK_F32 ? values->element : LK_F64,
                              .format = (enum format)arguments[FORMAT].integer,
                              .family = ++families};
    if (indices.columns) {
        if (pattern_read(maker, &indices, &source->pattern) ||
            buffer_expect(values, "values", source->precision, pattern_entries(&source->pattern),
                          "as many as columns", maker->cause))
            return maker->cause->status;
    } else if (buffer_expect(values, "values", source->precision, (uint64_t)indices.rows * indices.cols,
                             "rows times cols", maker->cause) ||
               make_full_pattern(maker, &source->pattern)) {
        return maker->cause->status;
    }
    return (source->values = maker_fetch(maker, values->block)) ? LK_OK : maker->cause->status;
}

/* ---- From another matrix ---- */

static const int32_t *read_order(struct maker *maker, const struct buffer *buffer, uint32_t rows)
{
    const int32_t *order = pattern_read_indices(maker, buffer, "order", rows, rows);
    uint32_t *taken_by = order ? maker->borrow(maker, rows * sizeof *taken_by) : NULL;
    for (uint32_t i = 0; taken_by && i < rows; i++) {
        if (taken_by[order[i]]) {
            cause_set(maker->cause, LK_ERR_ARGUMENT,
                      "order is not a permutation: it has %" PRId32 " at both %" PRIu32 " and %" PRIu32,
                      order[i], taken_by[order[i]] - 1, i);
            return NULL;
        }
        taken_by[order[i]] = i + 1;
    }
    if (!taken_by)
        return NULL;
    maker->give_back(maker, taken_by);
    return order;
}

static lk_status read_permuted(struct maker *maker, const union value *arguments, struct source *source)
{
    const struct matrix *a = arguments[A].body;
    bool has_others = arguments[ROWS].integer != NOT_GIVEN || arguments[COLS].integer != NOT_GIVEN ||
                      arguments[FORMAT].integer != FORMAT_AUTO;
    for (unsigned i = OFFSETS; i <= VALUES; i++)
        has_others |= arguments[i].body != NULL;
    if (!a || !arguments[ORDER].body || has_others)
        return fail(maker->cause, LK_ERR_ARGUMENT, "a and order go together, and with nothing else");
    const struct packed *packed = &a->packed;
    if (packed->rows != packed->cols)
        return fail(maker->cause, LK_ERR_ARGUMENT,
                    "only a square matrix can be permuted, and this is %" PRIu32 " by %" PRIu32, packed->rows,
                    packed->cols);

    size_t size = element_size(packed->layout.precision);
    const int32_t *order = read_order(maker, arguments[ORDER].body, packed->rows);
    struct listing listing;
    if (!order || matrix_list(maker, a, true, &listing) != LK_OK)
        return maker->cause->status;
    const char *slots = maker_fetch(maker, packed->slots);
    char *values = slots ? maker->borrow(maker, packed->entries * size) : NULL;
    if (!values)
        return maker->cause->status;
    for (size_t i = 0; i < packed->entries; i++) {
        listing.row_indices[i] = order[listing.row_indices[i]];
        listing.columns[i] = order[listing.columns[i]];
        memcpy(values + i * size, slots + listing.slots[i] * size, size);
    }
    maker->give_back(maker, order);
    maker->give_back(maker, slots);
    maker->give_back(maker, listing.slots);
    *source = (struct source){
        {.rows = packed->rows, .cols = packed->cols}, values, packed->layout.precision, a->format, a->family};
    return pattern_gather(maker, packed->entries, listing.row_indices, listing.columns, true,
                          &source->pattern);
}

static lk_status store(struct maker *maker, const struct source *source, struct matrix *matrix)
{
    const struct pattern *pattern = &source->pattern;
    const struct block *version = maker_place(maker, &(uint64_t){1}, sizeof(uint64_t));
    if (!version ||
        (pattern->origins && !(matrix->origins = maker_place(maker, pattern->origins,
                                                             pattern_entries(pattern) * sizeof(int64_t)))))
        return maker->cause->status;
    matrix->version = version->address;
    matrix->format = source->format;
    matrix->family = source->family;
    return matrix_pack(maker, pattern, source->format, source->precision,
                       (struct cargo){source->values, element_size(source->precision)}, &matrix->packed);
}

static lk_status create(struct maker *maker, const union value *arguments, void *body,
                        union value *properties)
{
    struct matrix *matrix = body;
    struct source source = {0};
    bool is_permuted = arguments[A].body || arguments[ORDER].body;
    lk_status status = (is_permuted ? read_permuted : read_buffers)(maker, arguments, &source);
    if (status == LK_OK)
        status = store(maker, &source, matrix);
    properties[ROWS].integer = matrix->packed.rows;
    properties[COLS].integer = matrix->packed.cols;
    properties[ENTRIES].integer = (int64_t)matrix->packed.entries;
    properties[PRECISION].integer = source.precision;
    properties[ITS_FORMAT].integer = source.format;
    properties[LAYOUT].integer = matrix->packed.main_form;
    return status;
}

static uint64_t effort(const union value *arguments)
{
    if (arguments[A].body)
        return matrix_effort(arguments[A].body);
    uint64_t sum =
        arguments[ROWS].integer == NOT_GIVEN ? 0 : pattern_effort((uint64_t)arguments[ROWS].integer, 0);
    for (unsigned i = OFFSETS; i <= VALUES; i++)
        sum += reading_effort(arguments[i].body);
    return sum;
}

const struct object_type matrix_type = {
    .declaration = {"matrix",
                    "a matrix, from compressed rows, coordinates, all its entries, or another matrix",
                    DECLARE_ARGUMENTS(fields), DECLARE_RESULTS(properties_declared)},
    .body_size = sizeof(struct matrix),
    .create = create,
    .effort = effort,
};
