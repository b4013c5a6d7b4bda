#include <assert.h>
#include <inttypes.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/own/kernel.h"
#include "kernels/sums/plan.h"
#include "kernels/sums/tile.h"
#include "protocol/element.h"

static_assert(sizeof(struct own_params) <= STEP_PARAMS, "the params lie in the step");

/*
 * Without a tiling, a range that has a point for each thread of a block at most is one tile. A larger one has
 * tiles of half that, so that a small partition shares it. Once there are so many that a large card is busy,
 * they grow, which loses less between them. Nothing is known of what a point costs.
 */
enum { LEAST_POINTS = BLOCK_THREADS / 2, MOST_POINTS = 4 * BLOCK_THREADS };

/* Whoever runs a kernel chooses its tiling, and a tile that outlasts the limit on its time ends lkd. */
enum { MOST_GIVEN_POINTS = 1 << 20 };

/* Rows of so many points are read in whole cache lines. */
enum { LEAST_ROW = 32 };

static lk_status count_elements(const struct kernel *kernel, const union value *arguments, unsigned i,
                                uint64_t *length, struct cause *cause)
{
    const struct field *field = &kernel->fields[i];
    return buffer_count(arguments[i].body, field->name, field->element, length, cause);
}

/* One axis needs no range: it is as long as the buffers that have an element for each point. */
static lk_status assume_range(const struct kernel *kernel, const union value *arguments, struct range *range,
                              struct cause *cause)
{
    const struct field *first = NULL;
    uint64_t points = 0, length = 0;
    for (unsigned i = 0; kernel->record.axes == 1 && i < kernel->kind.declaration.argument_count; i++) {
        if (!kernel->fields[i].per_point)
            continue;
        if (count_elements(kernel, arguments, i, &length, cause) != LK_OK)
            return cause->status;
        if (first && length != points)
            return fail(cause, LK_ERR_ARGUMENT,
                        "%s has %" PRIu64 " elements and %s has %" PRIu64 ": give a range", first->name,
                        points, kernel->fields[i].name, length);
        first = &kernel->fields[i];
        points = length;
    }
    if (!first)
        return fail(cause, LK_ERR_ARGUMENT, "it needs a range");
    range->axes = 1;
    range->begin[0] = 0;
    range->end[0] = (int64_t)points;
    return LK_OK;
}

static lk_status check_range(const struct kernel *kernel, const struct range *range, struct cause *cause)
{
    unsigned axes = kernel->kind.declaration.axes;
    if (range->axes != axes || (range->tiled_axes && range->tiled_axes != axes))
        return fail(cause, LK_ERR_ARGUMENT, "it has %u %s, but the %s has %u", axes,
                    axes > 1 ? "axes" : "axis", range->axes != axes ? "range" : "tiling",
                    range->axes != axes ? range->axes : range->tiled_axes);
    for (unsigned axis = 0; axis < axes; axis++)
        if ((uint64_t)range->end[axis] - (uint64_t)range->begin[axis] > UINT32_MAX)
            return fail(cause, LK_ERR_LIMIT, "an axis must have fewer than 2^32 points");
    return LK_OK;
}

/* The product of the ends, or UINT64_MAX if that is more. */
static uint64_t elements_needed(const struct range *range)
{
    uint64_t product = 1;
    for (unsigned axis = 0; axis < range->axes; axis++)
        if (__builtin_mul_overflow(product, (uint64_t)range->end[axis], &product))
            return UINT64_MAX;
    return product;
}

static lk_status check_points(const char *name, uint64_t length, const struct range *range,
                              struct cause *cause)
{
    for (unsigned axis = 0; axis < range->axes; axis++)
        if (range->begin[axis] < 0)
            return fail(cause, LK_ERR_ARGUMENT, "%s has no element for the range's point %" PRId64, name,
                        range->begin[axis]);
    if (length < elements_needed(range))
        return fail(cause, LK_ERR_ARGUMENT, "%s has %" PRIu64 " elements, but the range needs %" PRIu64, name,
                    length, elements_needed(range));
    return LK_OK;
}

static lk_status place_arguments(const struct kernel *kernel, const union value *arguments,
                                 const struct range *range, struct own_params *own, struct cause *cause)
{
    for (unsigned i = 0; i < kernel->kind.declaration.argument_count; i++) {
        const struct field *field = &kernel->fields[i];
        uint64_t *words = &own->call.words[kernel_word(kernel, i)], length = 0;
        if (field->type == FIELD_INTEGER)
            words[0] = (uint64_t)arguments[i].integer;
        if (field->type != FIELD_BUFFER)
            continue;
        words[0] = (uintptr_t)((const struct buffer *)arguments[i].body)->block->address;
        if (count_elements(kernel, arguments, i, field->per_point ? &length : &words[1], cause) != LK_OK ||
            (field->per_point && own->threads && check_points(field->name, length, range, cause) != LK_OK))
            return cause->status;
    }
    return LK_OK;
}

/* Doubles the side that is shortest, so that neighbours on every axis share a tile. */
static void choose_tiling(struct lk_call *call, unsigned axes)
{
    double all = (double)call->axes[0].extent * call->axes[1].extent * call->axes[2].extent;
    double wanted = all <= BLOCK_THREADS ? all : MIN(MAX(all / ENOUGH_TILES, LEAST_POINTS), MOST_POINTS);
    call->axes[axes - 1].tile = LEAST_ROW;
    for (uint64_t points = 0; (double)points < wanted;) {
        unsigned shortest = axes;
        for (unsigned axis = 0; axis < axes; axis++)
            if (call->axes[axis].tile < call->axes[axis].extent &&
                (shortest == axes || call->axes[axis].tile <= call->axes[shortest].tile))
                shortest = axis;
        if (shortest == axes)
            return;
        call->axes[shortest].tile *= 2;
        points = 1;
        for (unsigned axis = 0; axis < axes; axis++)
            points *= MIN(call->axes[axis].tile, call->axes[axis].extent);
    }
}

static lk_status cut_tiles(const struct range *range, struct own_params *own, uint64_t *tiles,
                           struct cause *cause)
{
    struct lk_call *call = &own->call;
    bool is_empty = false;
    for (unsigned axis = 0; axis < LK_MAX_AXES; axis++) {
        bool has = axis < range->axes;
        call->axes[axis].begin = has ? range->begin[axis] : 0;
        call->axes[axis].extent = has ? (uint32_t)(range->end[axis] - range->begin[axis]) : 1;
        call->axes[axis].tile =
            axis < range->tiled_axes ? (uint32_t)MIN(range->tile[axis], call->axes[axis].extent) : 1;
        is_empty |= call->axes[axis].extent == 0;
    }
    *tiles = own->tiles = 1;
    if (is_empty)
        return LK_OK;
    if (!range->tiled_axes)
        choose_tiling(call, range->axes);
    double count = 1, points = 1;
    for (unsigned axis = 0; axis < LK_MAX_AXES; axis++) {
        uint32_t across = (uint32_t)divide_up(call->axes[axis].extent, call->axes[axis].tile);
        if (axis > 0)
            call->across[axis - 1] = across;
        count *= across;
        points *= MIN(call->axes[axis].tile, call->axes[axis].extent);
    }
    if (points > MOST_GIVEN_POINTS)
        return fail(cause, LK_ERR_LIMIT, "a tile has %.0f points, and may have %d: make the tiling smaller",
                    points, MOST_GIVEN_POINTS);
    if (count > MAX_TILES)
        return fail(cause, LK_ERR_LIMIT, "it has %.0f tiles, and a phase at most %d: make them larger", count,
                    MAX_TILES);
    *tiles = own->tiles = (uint32_t)count;
    own->threads = (uint32_t)MIN(points, BLOCK_THREADS);
    return LK_OK;
}

lk_status kernel_plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct kernel *kernel = (const struct kernel *)maker->kind;
    struct cause *cause = maker->cause;
    struct range range = *maker->range;
    struct own_params *own = params;
    own->entry = kernel->entry;
    own->watch = kernel->watch;
    if ((!range.axes && assume_range(kernel, arguments, &range, cause)) ||
        check_range(kernel, &range, cause) || cut_tiles(&range, own, tiles, cause) ||
        place_arguments(kernel, arguments, &range, own, cause))
        return cause->status;
    if (own->threads && kernel->record.form == LK_FORM_TILE)
        own->threads = BLOCK_THREADS;
    return kernel->record.form != LK_FORM_SUM || (own->sums = sums_place(maker, *tiles)) ? LK_OK
                                                                                         : cause->status;
}

/* On the CPU an entry is the function's address. */
static void own_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct own_params *own = params;
    if (phase > 0) {
        sums_tile(own->sums, own->tiles, phase, tile, NULL);
        return;
    }
    double (*entry)(const struct lk_call *, uint32_t, void *);
    memcpy(&entry, &own->entry, sizeof entry);
    uint64_t began_ns = worker_clock_ns();
    double sum = own->threads ? entry(&own->call, tile, NULL) : 0;
    if (own->sums)
        own->sums[tile] = (struct sum){{sum}};
    own_count_tile(own->watch, worker_clock_ns() - began_ns);
}

const struct kind own_kind = {.tile = own_tile};
