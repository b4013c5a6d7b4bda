#include "kernels/copy/plan.h"

enum { X, Y };

static const struct field fields[] = {
    [X] = {"x", "the source", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "the target, of the same type and length", FIELD_BUFFER, .access = ACCESS_WRITE},
};

uint64_t copy_lay_out(const struct buffer *x, const struct buffer *y, struct copy_params *copy)
{
    *copy =
        (struct copy_params){x->block->address, y->block->address, x->block->bytes, buffer_tile_bytes(x, y)};
    return tiles_for(copy->bytes, copy->tile_bytes);
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body;
    *tiles = copy_lay_out(x, y, params);

    lk_element element = x->element != LK_BYTES ? x->element : y->element;
    uint64_t length = 0;
    lk_status status = buffer_count(x, "x", element, &length, maker->cause);
    return status != LK_OK ? status : buffer_expect(y, "y", element, length, "as many as x", maker->cause);
}

void copy_tile(const void *params, uint32_t phase, uint32_t tile)
{
    (void)phase;
    const struct copy_params *copy = params;
    uint64_t offset = (uint64_t)tile * copy->tile_bytes;
    memcpy(copy->y + offset, copy->x + offset, tile_share(copy->bytes, copy->tile_bytes, tile));
}

const struct kind copy_kind = {
    .declaration = {"copy", "y = x", DECLARE_ARGUMENTS(fields)},
    .plan = plan,
    .tile = copy_tile,
};
