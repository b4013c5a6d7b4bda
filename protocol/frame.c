#include "protocol/frame.h"

/* What follows a value's first byte. */
struct shape {
    uint8_t count_bytes; /* a big-endian count, unless the first byte holds it */
    uint8_t fixed_bytes;
    uint8_t items_each; /* for each of the count: 1 in an array, 2 in a map, 0 where it counts bytes */
    uint8_t count;
};

enum { NEVER_USED = 0xc1 };

static struct shape shape_of(uint8_t first)
{
    static const struct shape from_0xc0[32] = {
        {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0},                /* nil, unused, false, true */
        {1, 0, 0, 0}, {2, 0, 0, 0}, {4, 0, 0, 0},                              /* bin */
        {1, 1, 0, 0}, {2, 1, 0, 0}, {4, 1, 0, 0},                              /* ext */
        {0, 4, 0, 0}, {0, 8, 0, 0},                                            /* float */
        {0, 1, 0, 0}, {0, 2, 0, 0}, {0, 4, 0, 0}, {0, 8, 0, 0},                /* unsigned */
        {0, 1, 0, 0}, {0, 2, 0, 0}, {0, 4, 0, 0}, {0, 8, 0, 0},                /* signed */
        {0, 2, 0, 0}, {0, 3, 0, 0}, {0, 5, 0, 0}, {0, 9, 0, 0}, {0, 17, 0, 0}, /* fixext */
        {1, 0, 0, 0}, {2, 0, 0, 0}, {4, 0, 0, 0},                              /* str */
        {2, 0, 1, 0}, {4, 0, 1, 0}, {2, 0, 2, 0}, {4, 0, 2, 0},                /* array, map */
    };
    if (first < 0x80 || first >= 0xe0)
        return (struct shape){0};
    if (first < 0xa0)
        return (struct shape){.items_each = first < 0x90 ? 2 : 1, .count = first & 15};
    if (first < 0xc0)
        return (struct shape){.count = first & 31};
    return from_0xc0[first - 0xc0];
}

static lk_status walk_item(struct frame *frame, const uint8_t *item, size_t available,
                           struct frame_limits limits, struct cause *cause)
{
    if (item[0] == NEVER_USED)
        return fail(cause, LK_ERR_PROTOCOL, "byte %zu of the message is not MessagePack", frame->length);
    struct shape shape = shape_of(item[0]);
    if (available <= shape.count_bytes)
        return LK_PENDING;
    uint64_t count = shape.count;
    for (unsigned i = 1; i <= shape.count_bytes; i++)
        count = count << 8 | item[i];

    uint64_t items = count * shape.items_each;
    frame->length += 1 + shape.count_bytes + shape.fixed_bytes + (shape.items_each ? 0 : count);
    frame->items += items;
    if (frame->length > limits.bytes)
        return fail(cause, LK_ERR_LIMIT, "the message is longer than %zu bytes", limits.bytes);
    if (frame->items > limits.items)
        return fail(cause, LK_ERR_LIMIT, "the message has more than %zu items", limits.items);

    if (frame->depth)
        frame->owed[frame->depth - 1]--;
    if (items) {
        if (frame->depth == MAX_DEPTH)
            return fail(cause, LK_ERR_LIMIT, "the message nests deeper than %d", MAX_DEPTH);
        frame->owed[frame->depth++] = items;
    }
    while (frame->depth && !frame->owed[frame->depth - 1])
        frame->depth--;
    return LK_OK;
}

lk_status frame_walk(struct frame *frame, const char *data, size_t size, struct frame_limits limits,
                     struct cause *cause)
{
    while (frame->length == 0 || frame->depth) {
        if (frame->length >= size)
            return LK_PENDING;
        lk_status status =
            walk_item(frame, (const uint8_t *)data + frame->length, size - frame->length, limits, cause);
        if (status != LK_OK)
            return status;
    }
    return frame->length <= size ? LK_OK : LK_PENDING;
}
