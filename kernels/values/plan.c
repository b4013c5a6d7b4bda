#include "kernels/matrix/matrix.h"
#include "kernels/values/step.h"
#include "protocol/element.h"

static void values_tile(const void *params, uint32_t phase, uint32_t tile)
{
    (void)phase;
    const struct values_params *move = params;
    uint64_t first = (uint64_t)tile * move->tile, count = tile_share(move->count, move->tile, tile);
    for (uint64_t entry = first; entry < first + count; entry++) {
        char *to = (char *)move->to.values + value_place(move->to, entry) * move->size;
        const char *from = (const char *)move->from.values + value_place(move->from, entry) * move->size;
        for (size_t at = 0; at < move->size; at += sizeof(float))
            memcpy(to + at, from + at, sizeof(float));
    }
    for (unsigned i = 0; i < 2; i++)
        if (move->indices[i].to)
            memcpy(move->indices[i].to + first, move->indices[i].from + first, count * sizeof(int32_t));
    /* Every tile does this, since any may be the only one that runs before a cancel. */
    if (move->version)
        word_add(move->version, 1);
}

/* Makes a matrix one end of the move. `indices`, unless it is NULL, gets its rows and columns. */
static lk_status place_matrix(struct maker *maker, const struct matrix *matrix, struct values_params *move,
                              struct value_places *end, struct listing *indices)
{
    struct listing listing;
    const struct block *slots = NULL;
    move->count = matrix->packed.entries;
    move->size = (uint32_t)element_size(matrix->packed.layout.precision);
    if (matrix_list(maker, matrix, indices != NULL, &listing) ||
        !(slots = maker_place(maker, listing.slots, move->count * sizeof(int64_t))))
        return maker->cause->status;
    maker->give_back(maker, listing.slots);
    if (indices)
        *indices = (struct listing){listing.row_indices, listing.columns, NULL};
    *end = (struct value_places){matrix->packed.layout.values, slots->address};
    if (end == &move->to)
        move->version = matrix->version;
    return LK_OK;
}

/*
 * Sizes and counts the tiles. `buffers` are the values and then any indices. Together, those that are remote
 * may hold the bus only as long as one tile of a copy does.
 */
static uint64_t lay_out_tiles(const struct matrix *matrix, const union value *buffers, unsigned count,
                              struct values_params *move)
{
    size_t remote_bytes = 0; /* of an entry */
    move->tile = VALUES_TILE;
    for (unsigned i = 0; i < count; i++) {
        const struct buffer *buffer = buffers[i].body;
        if (!buffer || !buffer->block->remote)
            continue;
        remote_bytes += i ? sizeof(int32_t) : element_size(matrix->packed.layout.precision);
        while (move->tile * remote_bytes > buffer_tile_bytes(buffer, NULL))
            move->tile /= 2;
    }
    return tiles_for(matrix->packed.entries, move->tile);
}

static lk_status expect_entries(const struct buffer *buffer, const char *name, lk_element element,
                                const struct matrix *matrix, struct cause *cause)
{
    return buffer_expect(buffer, name, element, matrix->packed.entries, "one for each entry of the matrix",
                         cause);
}

enum { A, B, VALUES = B, ROW_INDICES, COLUMNS };

static uint64_t effort_of_a(const union value *arguments)
{
    return matrix_effort(arguments[A].body);
}

static uint64_t effort_of_both(const union value *arguments)
{
    return matrix_effort(arguments[A].body) + matrix_effort(arguments[B].body);
}

static const struct field set_values_fields[] = {
    [A] = {"a", "the matrix", FIELD_OBJECT, .access = ACCESS_WRITE, .object = "matrix"},
    [VALUES] = {"values", "for its entries, in the order in which those were given", FIELD_BUFFER,
                .access = ACCESS_READ},
};

static lk_status plan_set_values(struct maker *maker, const union value *arguments, void *params,
                                 uint64_t *tiles)
{
    const struct matrix *a = arguments[A].body;
    const struct buffer *values = arguments[VALUES].body;
    struct values_params *move = params;
    move->from.values = values->block->address;
    *tiles = lay_out_tiles(a, &arguments[VALUES], 1, move);
    lk_status status = expect_entries(values, "values", a->packed.layout.precision, a, maker->cause);
    return status != LK_OK ? status : place_matrix(maker, a, move, &move->to, NULL);
}

const struct kind set_values_kind = {
    .declaration = {"set_values", "new values for a matrix's entries", DECLARE_ARGUMENTS(set_values_fields)},
    .plan = plan_set_values,
    .effort = effort_of_a,
    .tile = values_tile,
};

static const struct field permute_fields[] = {
    [A] = {"a", "a matrix", FIELD_OBJECT, .access = ACCESS_READ, .object = "matrix"},
    [B] = {"b", "one that was made by permuting it", FIELD_OBJECT, .access = ACCESS_WRITE,
           .object = "matrix"},
};

static lk_status plan_permute(struct maker *maker, const union value *arguments, void *params,
                              uint64_t *tiles)
{
    const struct matrix *a = arguments[A].body, *b = arguments[B].body;
    if (a == b || a->family != b->family)
        return fail(maker->cause, LK_ERR_ARGUMENT, "b must be another matrix, made by permuting a");
    struct values_params *move = params;
    *tiles = lay_out_tiles(a, NULL, 0, move);
    lk_status status = place_matrix(maker, a, move, &move->from, NULL);
    return status != LK_OK ? status : place_matrix(maker, b, move, &move->to, NULL);
}

const struct kind permute_kind = {
    .declaration = {"permute", "a matrix's values, into a permutation of it",
                    DECLARE_ARGUMENTS(permute_fields)},
    .plan = plan_permute,
    .effort = effort_of_both,
    .tile = values_tile,
};

static const struct field entries_fields[] = {
    [A] = {"a", "the matrix", FIELD_OBJECT, .access = ACCESS_READ, .object = "matrix"},
    [VALUES] = {"values", "each entry's, in the order in which they were given", FIELD_BUFFER,
                .access = ACCESS_WRITE},
    [ROW_INDICES] = {"row_indices", "i32: each entry's row", FIELD_BUFFER, .optional = true,
                     .access = ACCESS_WRITE},
    [COLUMNS] = {"columns", "i32: each entry's column", FIELD_BUFFER, .optional = true,
                 .access = ACCESS_WRITE},
};

static lk_status plan_entries(struct maker *maker, const union value *arguments, void *params,
                              uint64_t *tiles)
{
    const struct matrix *a = arguments[A].body;
    const struct buffer *values = arguments[VALUES].body;
    struct values_params *move = params;
    move->to.values = values->block->address;
    for (unsigned i = VALUES; i <= COLUMNS; i++)
        if (arguments[i].body &&
            expect_entries(arguments[i].body, entries_fields[i].name,
                           i == VALUES ? a->packed.layout.precision : LK_I32, a, maker->cause))
            return maker->cause->status;
    struct listing listing = {0};
    bool with_indices = arguments[ROW_INDICES].body || arguments[COLUMNS].body;
    *tiles = lay_out_tiles(a, &arguments[VALUES], COLUMNS - VALUES + 1, move);
    if (place_matrix(maker, a, move, &move->from, with_indices ? &listing : NULL))
        return maker->cause->status;
    for (unsigned i = 0; i < 2; i++) {
        const struct buffer *to = arguments[ROW_INDICES + i].body;
        if (!to)
            continue;
        const struct block *from =
            maker_place_padded(maker, i ? listing.columns : listing.row_indices, to->block->bytes);
        if (!from)
            return maker->cause->status;
        move->indices[i].to = to->block->address;
        move->indices[i].from = from->address;
    }
    return LK_OK;
}

const struct kind entries_kind = {
    .declaration = {"entries", "a matrix's entries, as coordinates and values",
                    DECLARE_ARGUMENTS(entries_fields)},
    .plan = plan_entries,
    .effort = effort_of_a,
    .tile = values_tile,
};
