#include "kernels/buffer/buffer.h"

#include <inttypes.h>

#include "kernels/fill/plan.h"
#include "protocol/element.h"

/* Larger tiles spend less of their time on claiming; smaller ones free a worker, and the bus, sooner. */
enum { LOCAL_TILE_BYTES = 128 * 1024, REMOTE_TILE_BYTES = 16 * 1024 };

enum { PLACE, ELEMENT, LENGTH };

static const struct field fields[] = {
    [PLACE] = {"place", "where it lives", FIELD_CHOICE, .optional = true, .fallback.integer = LK_DEVICE,
               .choices = place_names},
    [ELEMENT] = {"element", "the type of its elements", FIELD_CHOICE, .optional = true,
                 .fallback.integer = LK_BYTES, .choices = element_names},
    [LENGTH] = {"length", "how many elements it has", FIELD_INTEGER, .max = INT64_C(1) << 40},
};

static lk_status create(struct maker *maker, const union value *arguments, void *body,
                        union value *properties)
{
    struct buffer *buffer = body;
    lk_place place = (lk_place)arguments[PLACE].integer;
    memcpy(properties, arguments, (LENGTH + 1) * sizeof *properties);
    buffer->element = (lk_element)arguments[ELEMENT].integer;
    buffer->block =
        maker->allocate(maker, place, (size_t)arguments[LENGTH].integer * element_size(buffer->element));
    if (!buffer->block)
        return maker->cause->status;
    if (place == LK_SHARED)
        return LK_OK;

    /* An export shows the padding too, which may hold what another user left. */
    struct block whole = block_with_padding(buffer->block);
    /* The driver's memset is a kernel, and would wait for the resident one to end. */
    struct buffer as_bytes = {&whole, LK_U8};
    union value zero[] = {[FILL_Y] = {.body = &as_bytes}, [FILL_VALUE] = {.real = 0}};
    return maker->set_up(maker, &fill_kind, zero);
}

const struct object_type buffer_type = {
    .declaration = {"buffer", "elements of one type, at first all zero", DECLARE_ARGUMENTS(fields),
                    DECLARE_RESULTS(fields)},
    .body_size = sizeof(struct buffer),
    .create = create,
};

lk_element buffer_element(const struct buffer *first, const struct buffer *second)
{
    if (first->element != LK_BYTES)
        return first->element;
    return second && second->element != LK_BYTES ? second->element : LK_F64;
}

lk_status buffer_count(const struct buffer *buffer, const char *name, lk_element element, uint64_t *length,
                       struct cause *cause)
{
    size_t bytes = buffer->block->bytes, size = element_size(element);
    if (buffer->element != element && buffer->element != LK_BYTES)
        return fail(cause, LK_ERR_ARGUMENT, "%s holds %s, but it needs %s", name,
                    element_names[buffer->element], element_names[element]);
    if (bytes % size)
        return fail(cause, LK_ERR_ARGUMENT, "%s has %zu bytes, which is no whole number of %s", name, bytes,
                    element_names[element]);
    *length = bytes / size;
    return LK_OK;
}

lk_status buffer_expect(const struct buffer *buffer, const char *name, lk_element element, uint64_t length,
                        const char *because, struct cause *cause)
{
    uint64_t has = 0;
    lk_status status = buffer_count(buffer, name, element, &has, cause);
    if (status == LK_OK && has != length)
        return fail(cause, LK_ERR_ARGUMENT, "%s has %" PRIu64 " elements, but it needs %" PRIu64 ", %s", name,
                    has, length, because);
    return status;
}

uint32_t buffer_tile_bytes(const struct buffer *first, const struct buffer *second)
{
    return first->block->remote || (second && second->block->remote) ? REMOTE_TILE_BYTES : LOCAL_TILE_BYTES;
}
