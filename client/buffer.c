/* Buffers. */
#include <string.h>

#include "client/client.h"
#include "client/uncached.h"
#include "protocol/element.h"

struct lk_buffer {
    struct held held;
    lk_element element;
    size_t length;
};

static lk_status map(lk_buffer *buffer)
{
    struct held *held = &buffer->held;
    /* An empty buffer has an address too. */
    held->mapped_bytes = buffer->length ? lk_buffer_size(buffer) : 1;
    msgpack_pack_uint64(call_begin(held->client, "map", 1), held->handle);
    lk_status status = call_end(held->client, NULL);
    if (status == LK_OK)
        status = client_map(held->client, 1, held->mapped_bytes, &held->mapping);
    descriptors_close(&held->client->received);
    return status;
}

static lk_status adopt(lk_client *client, const msgpack_object *reply, lk_buffer **buffer)
{
    void *held = NULL;
    lk_status status = held_adopt(client, reply, sizeof(lk_buffer), &held);
    if (status != LK_OK)
        return status;
    lk_buffer *made = held;
    made->element = (lk_element)object_choice(reply, "element", element_names);
    made->length = (size_t)object_integer(reply, "length");
    if (object_choice(reply, "place", place_names) == LK_SHARED && (status = map(made)) != LK_OK)
        lk_buffer_free(made);
    else
        *buffer = made;
    return status;
}

lk_status lk_buffer_create_typed(lk_client *client, lk_place place, lk_element element, size_t length,
                                 lk_buffer **buffer)
{
    *buffer = NULL;
    if ((unsigned)place > LK_EXPORTABLE || !element_size(element))
        return fail(&client->cause, LK_ERR_ARGUMENT, "a buffer needs an lk_place and an lk_element");
    lk_arg args[] = {lk_arg_text("place", place_names[place]), lk_arg_text("element", element_names[element]),
                     lk_arg_integer("length", (int64_t)length)};
    const msgpack_object *reply = NULL;
    lk_status status = object_create(client, "buffer", args, sizeof args / sizeof *args, &reply);
    return status != LK_OK ? status : adopt(client, reply, buffer);
}

lk_status lk_buffer_create(lk_client *client, lk_place place, size_t bytes, lk_buffer **buffer)
{
    return lk_buffer_create_typed(client, place, LK_BYTES, bytes, buffer);
}

lk_status buffer_from_host(lk_client *client, lk_element element, size_t length, const void *data,
                           lk_buffer **buffer)
{
    lk_status status = lk_buffer_create_typed(client, LK_SHARED, element, length, buffer);
    return status != LK_OK || !data ? status : lk_buffer_write(*buffer, 0, data, lk_buffer_size(*buffer));
}

lk_status lk_detached_buffer(lk_client *client, uint64_t id, const char *name, lk_buffer **buffer)
{
    *buffer = NULL;
    const msgpack_object *reply = NULL;
    lk_status status = object_open(client, "buffer", name, id, &reply);
    return status != LK_OK ? status : adopt(client, reply, buffer);
}

lk_status lk_buffer_open(lk_client *client, const char *name, lk_buffer **buffer)
{
    return lk_detached_buffer(client, 0, name, buffer);
}

lk_status lk_buffer_keep(lk_buffer *buffer, const char *name)
{
    return object_keep(&buffer->held, name);
}

void lk_buffer_free(lk_buffer *buffer)
{
    held_free((struct held *)buffer);
}

lk_status lk_buffer_export(lk_buffer *buffer, lk_export *exported)
{
    lk_client *client = buffer->held.client;
    *exported = (lk_export){.memory = -1, .lease = -1};
    const msgpack_object *reply = NULL;
    msgpack_pack_uint64(call_begin(client, "export", 1), buffer->held.handle);
    lk_status status;
    if (!(status = call_end(client, &reply)) && !(status = client_expect_descriptors(client, 2))) {
        int64_t bytes = 0;
        value_integer(value_get(reply, "bytes"), &bytes);
        const msgpack_object *uuid = value_get(reply, "gpu_uuid");
        *exported = (lk_export){client->received.fd[0], client->received.fd[1], (size_t)bytes,
                                .on_gpu = value_text_length(uuid) == LK_UUID_BYTES};
        if (exported->on_gpu)
            memcpy(exported->gpu_uuid, uuid->via.bin.ptr, LK_UUID_BYTES);
        client->received.count = 0;
    }
    descriptors_close(&client->received);
    return status;
}

void *lk_buffer_data(const lk_buffer *buffer)
{
    return buffer->held.mapping;
}

lk_element lk_buffer_element(const lk_buffer *buffer)
{
    return buffer->element;
}

size_t lk_buffer_length(const lk_buffer *buffer)
{
    return buffer->length;
}

size_t lk_buffer_size(const lk_buffer *buffer)
{
    return buffer->length * element_size(buffer->element);
}

static lk_status check_range(const lk_buffer *buffer, size_t offset, size_t bytes)
{
    size_t size = lk_buffer_size(buffer);
    if (offset <= size && bytes <= size - offset)
        return LK_OK;
    return fail(&buffer->held.client->cause, LK_ERR_ARGUMENT,
                "%zu bytes from offset %zu do not fit in a buffer of %zu", bytes, offset, size);
}

/* Packs all but the last param, and says how much of `left` this piece moves. */
static size_t begin_piece(lk_buffer *buffer, const char *method, size_t offset, size_t left)
{
    msgpack_packer *packer = call_begin(buffer->held.client, method, 3);
    msgpack_pack_uint64(packer, buffer->held.handle);
    msgpack_pack_uint64(packer, offset);
    return left < MAX_PIECE ? left : MAX_PIECE;
}

lk_status lk_buffer_write(lk_buffer *buffer, size_t offset_bytes, const void *data, size_t bytes)
{
    lk_client *client = buffer->held.client;
    lk_status status = check_range(buffer, offset_bytes, bytes);
    if (status == LK_OK && bytes && buffer->held.mapping) {
        char *to = (char *)buffer->held.mapping + offset_bytes;
        if (client->on_gpu)
            copy_uncached(to, data, bytes);
        else
            memmove(to, data, bytes);
        return LK_OK;
    }
    for (size_t done = 0, piece = 0; status == LK_OK && done < bytes; done += piece) {
        piece = begin_piece(buffer, "write", offset_bytes + done, bytes - done);
        msgpack_pack_bin_with_body(&client->stream.packer, (const char *)data + done, piece);
        status = call_end(client, NULL);
    }
    return status;
}

lk_status lk_buffer_read(lk_buffer *buffer, size_t offset_bytes, void *data, size_t bytes)
{
    lk_client *client = buffer->held.client;
    lk_status status = check_range(buffer, offset_bytes, bytes);
    if (status == LK_OK && bytes && buffer->held.mapping) {
        memmove(data, (char *)buffer->held.mapping + offset_bytes, bytes);
        return LK_OK;
    }
    for (size_t done = 0, piece = 0; status == LK_OK && done < bytes; done += piece) {
        piece = begin_piece(buffer, "read", offset_bytes + done, bytes - done);
        msgpack_pack_uint64(&client->stream.packer, piece);
        const msgpack_object *reply = NULL;
        if ((status = call_end(client, &reply)) != LK_OK)
            break;
        if (reply->type != MSGPACK_OBJECT_BIN || reply->via.bin.size != piece)
            return fail(&client->cause, LK_ERR_PROTOCOL, "the daemon sent other bytes than were asked for");
        memcpy((char *)data + done, reply->via.bin.ptr, piece);
    }
    return status;
}
