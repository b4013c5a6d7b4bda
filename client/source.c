/* Making an object from the user's arrays, which pass through shared buffers. */
#include <inttypes.h>

#include "client/client.h"

lk_status source_check_size(lk_client *client, const char *name, int64_t size)
{
    if (size >= 0 && size <= INT32_MAX)
        return LK_OK;
    return fail(&client->cause, LK_ERR_ARGUMENT, "%s is %" PRId64 ", outside 0..%d", name, size, INT32_MAX);
}

static lk_status upload(lk_client *client, const struct host_array *array, lk_buffer **buffer)
{
    if (array->length && !array->data)
        return fail(&client->cause, LK_ERR_ARGUMENT, "%s is NULL, but it needs %zu elements", array->name,
                    array->length);
    return buffer_from_host(client, array->element, array->length, array->data, buffer);
}

lk_status source_create(lk_client *client, const char *type, struct object_source *source,
                        const msgpack_object **reply)
{
    lk_arg args[MOST_OTHER_ARGS + MOST_HOST_ARRAYS];
    size_t count = 0;
    for (unsigned i = 0; i < MOST_OTHER_ARGS; i++)
        if (source->args[i].name)
            args[count++] = source->args[i];
    for (unsigned i = 0; i < MOST_HOST_ARRAYS; i++) {
        if (!source->arrays[i].name)
            continue;
        lk_status status = upload(client, &source->arrays[i], &source->buffers[i]);
        if (status != LK_OK)
            return status;
        args[count++] = lk_arg_buffer(source->arrays[i].name, source->buffers[i]);
    }
    return object_create(client, type, args, count, reply);
}

void source_release(struct object_source *source)
{
    for (unsigned i = 0; i < MOST_HOST_ARRAYS; i++)
        lk_buffer_free(source->buffers[i]);
}
