#include "kernels/buffer/buffer.h"
#include "kernels/dot/tile.h"
#include "protocol/element.h"

enum { X, Y };

static const struct field fields[] = {
    [X] = {"x", "f32 or f64", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "of the same type and length", FIELD_BUFFER, .access = ACCESS_READ},
};

static const struct field results[] = {{"dot", "the sum, in double precision", .type = FIELD_REAL}};

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body;
    lk_element element = buffer_element(x, y);
    if (element != LK_F32 && element != LK_F64)
        return fail(maker->cause, LK_ERR_ARGUMENT, "x and y must hold f32 or f64, not %s",
                    element_names[element]);
    uint64_t length = 0;
    if (buffer_count(x, "x", element, &length, maker->cause) != LK_OK ||
        buffer_expect(y, "y", element, length, "as many as x", maker->cause) != LK_OK)
        return maker->cause->status;

    uint32_t last = 0;
    while (dot_level(length, last).tiles > 1)
        last++;
    double *sums = maker_scratch(maker, (dot_level(length, last).first_sum + 1) * sizeof(double));
    if (!sums)
        return maker->cause->status;
    *(struct dot_params *)params =
        (struct dot_params){x->block->address, y->block->address, sums, length, element == LK_F32};
    *tiles = dot_level(length, 0).tiles;
    return LK_OK;
}

const struct kind dot_kind = {
    .declaration = {"dot", "the dot product of x and y", DECLARE_ARGUMENTS(fields), DECLARE_RESULTS(results)},
    .plan = plan,
    .tile = dot_tile,
};
