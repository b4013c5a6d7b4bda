#include <inttypes.h>
#include <sys/param.h>

#include "kernels/diagonal/step.h"
#include "kernels/matrix/matrix.h"
#include "protocol/element.h"

/* One thread adds up a place's entries. Many more would outlast the limit on a tile's time, which ends lkd.
 */
enum { MOST_TILE_ENTRIES = 1 << 20 };

enum { A, Y, INVERT };

static const struct field fields[] = {
    [A] = {"a", "a real matrix", FIELD_OBJECT, .access = ACCESS_READ, .object = "matrix"},
    [Y] = {"y", "an element for each place on the diagonal", FIELD_BUFFER, .access = ACCESS_WRITE},
    [INVERT] = {"invert", "whether to give the reciprocals", FIELD_CHOICE, .optional = true,
                .choices = no_yes_names},
};

static lk_status check_tiles(const int64_t *offsets, size_t length, struct cause *cause)
{
    for (size_t first = 0; first < length; first += DIAGONAL_TILE) {
        size_t end = MIN(first + DIAGONAL_TILE, length);
        if (offsets[end] - offsets[first] > MOST_TILE_ENTRIES)
            return fail(cause, LK_ERR_LIMIT,
                        "rows %zu to %zu have %" PRId64
                        " entries on the diagonal, and may have %d: add up those that repeat",
                        first, end - 1, offsets[end] - offsets[first], MOST_TILE_ENTRIES);
    }
    return LK_OK;
}

/* Sorts the diagonal's entries by row, since a place may have several. */
static lk_status place_slots(struct maker *maker, const struct matrix *a, struct diagonal_params *diagonal)
{
    struct listing listing;
    size_t length = diagonal->length;
    int64_t *offsets = maker->borrow(maker, (length + 2) * sizeof *offsets), count = 0;
    if (!offsets || matrix_list(maker, a, true, &listing) != LK_OK)
        return maker->cause->status;
    for (uint64_t entry = 0; entry < a->packed.entries; entry++) {
        if (listing.row_indices[entry] != listing.columns[entry])
            continue;
        offsets[listing.columns[entry] + 2]++;
        listing.columns[count] = listing.columns[entry];
        listing.slots[count++] = listing.slots[entry];
    }
    int64_t *slots = maker->borrow(maker, (size_t)count * sizeof *slots);
    if (!slots)
        return maker->cause->status;
    for (size_t row = 0; row < length; row++)
        offsets[row + 2] += offsets[row + 1];
    for (int64_t entry = 0; entry < count; entry++)
        slots[offsets[listing.columns[entry] + 1]++] = listing.slots[entry];
    if (check_tiles(offsets, length, maker->cause) != LK_OK)
        return maker->cause->status;
    bool placed = (diagonal->offsets = maker_table(maker, offsets, (length + 1) * sizeof *offsets)) &&
                  (diagonal->slots = maker_table(maker, slots, (size_t)count * sizeof *slots));
    return placed ? LK_OK : maker->cause->status;
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct matrix *a = arguments[A].body;
    const struct buffer *y = arguments[Y].body;
    lk_element precision = a->packed.layout.precision;
    struct diagonal_params *diagonal = params;
    *diagonal = (struct diagonal_params){a->packed.layout.values, y->block->address,
                                         .length = MIN(a->packed.rows, a->packed.cols),
                                         .single = precision == LK_F32, .inverts = arguments[INVERT].integer};
    *tiles = tiles_for(diagonal->length, DIAGONAL_TILE);
    if (element_is_complex(precision))
        return fail(maker->cause, LK_ERR_ARGUMENT, "the matrix must be real");
    if (buffer_expect(y, "y", precision, diagonal->length, "one for each place on the diagonal",
                      maker->cause))
        return maker->cause->status;
    return place_slots(maker, a, diagonal);
}

static uint64_t effort(const union value *arguments)
{
    return matrix_effort(arguments[A].body);
}

static void diagonal_tile(const void *params, uint32_t phase, uint32_t tile)
{
    (void)phase;
    diagonal_rows(params, tile);
}

const struct kind diagonal_kind = {
    .declaration = {"diagonal", "a matrix's diagonal", DECLARE_ARGUMENTS(fields)},
    .next_only_reads = true,
    .plan = plan,
    .effort = effort,
    .tile = diagonal_tile,
};
