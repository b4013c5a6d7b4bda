#include "kernels/fill/plan.h"

#include "kernels/buffer/buffer.h"
#include "kernels/fill/step.h"

static const struct field fields[] = {
    [FILL_Y] = {"y", "the buffer to fill", FIELD_BUFFER, .access = ACCESS_WRITE},
    [FILL_VALUE] = {"value", "what each element, or its real part, becomes", FIELD_REAL, .optional = true,
                    .varies = true, .offset = offsetof(struct fill_params, value)},
};

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct buffer *y = arguments[FILL_Y].body;
    struct fill_params *fill = params;
    fill->y = y->block->address;
    fill->bytes = y->block->bytes;
    fill->tile_bytes = buffer_tile_bytes(y, NULL);
    fill->element = buffer_element(y, NULL);
    *tiles = tiles_for(fill->bytes, fill->tile_bytes);
    uint64_t length = 0;
    return buffer_count(y, "y", fill->element, &length, maker->cause);
}

static void fill_tile(const void *params, uint32_t phase, uint32_t tile)
{
    (void)phase;
    const struct fill_params *fill = params;
    char *y = fill->y + (uint64_t)tile * fill->tile_bytes;
    uint64_t first = fill_pattern(fill), pattern[] = {first, fill_second(fill, first)};
    uint64_t count = divide_up(tile_share(fill->bytes, fill->tile_bytes, tile), sizeof pattern);
#pragma omp simd
    for (uint64_t i = 0; i < count; i++)
        memcpy(y + i * sizeof pattern, pattern, sizeof pattern);
}

const struct kind fill_kind = {
    .declaration = {"fill", "y = value", DECLARE_ARGUMENTS(fields)},
    .plan = plan,
    .tile = fill_tile,
};
