/* The methods that reach a buffer's contents. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "kernels/buffer/buffer.h"

struct piece {
    const struct block *block;
    size_t offset, size;
    char data[]; /* of a read */
};

static struct object *find_buffer(struct request *request)
{
    struct handle *handle = handle_find(request, request_param(request, 0), "buffer", "buffer");
    return handle ? handle->object : NULL;
}

static const struct block *block_of(const struct object *buffer)
{
    return ((const struct buffer *)buffer->body)->block;
}

/* The connection's handle keeps the buffer alive, since its next request waits for this one. */
static lk_status choose_piece(struct request *request, int64_t size, bool holds_data)
{
    const struct object *buffer = find_buffer(request);
    if (!buffer)
        return request->cause.status;
    const struct block *block = block_of(buffer);
    int64_t offset = 0;
    if (!value_integer(request_param(request, 1), &offset) || offset < 0)
        return fail(&request->cause, LK_ERR_ARGUMENT, "offset must be a number of bytes");
    if (size > MAX_PIECE)
        return fail(&request->cause, LK_ERR_LIMIT, "one read or write moves at most %d bytes", MAX_PIECE);
    if ((uint64_t)offset + (uint64_t)size > block->bytes)
        return fail(&request->cause, LK_ERR_ARGUMENT,
                    "%" PRId64 " bytes from offset %" PRId64 " do not fit in a buffer of %zu", size, offset,
                    block->bytes);

    struct piece *piece = request->state = malloc(sizeof *piece + (holds_data ? (size_t)size : 0));
    if (!piece)
        return out_of_memory(&request->cause);
    *piece = (struct piece){block, (size_t)offset, (size_t)size};
    return LK_OK;
}

static lk_status write_piece(struct request *request)
{
    const struct piece *piece = request->state;
    return block_write(&request->server->memory, piece->block, piece->offset,
                       request->params.ptr[2].via.bin.ptr, piece->size, &request->cause);
}

lk_status method_write(struct request *request)
{
    const msgpack_object *data = request_param(request, 2);
    if (!value_is_text(data))
        return fail(&request->cause, LK_ERR_ARGUMENT, "data must be bin");
    lk_status status = choose_piece(request, data->via.bin.size, false);
    return status != LK_OK ? status : request_defer(request, write_piece, request_reply_nil);
}

static lk_status read_piece(struct request *request)
{
    struct piece *piece = request->state;
    return block_read(&request->server->memory, piece->block, piece->offset, piece->data, piece->size,
                      &request->cause);
}

static lk_status reply_piece(struct request *request)
{
    const struct piece *piece = request->state;
    msgpack_pack_bin_with_body(request_reply(request), piece->data, piece->size);
    return LK_OK;
}

lk_status method_read(struct request *request)
{
    int64_t size = 0;
    if (!value_integer(request_param(request, 2), &size) || size < 0)
        return fail(&request->cause, LK_ERR_ARGUMENT, "size must be a number of bytes");
    lk_status status = choose_piece(request, size, true);
    return status != LK_OK ? status : request_defer(request, read_piece, reply_piece);
}

static int copy_descriptor(const struct block *block, struct cause *cause)
{
    int fd = fcntl(block->fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        cause_set(cause, LK_ERR_SYSTEM, "cannot pass the buffer on: %s", strerror(errno));
    return fd;
}

lk_status method_map(struct request *request)
{
    const struct object *buffer = find_buffer(request);
    if (!buffer)
        return request->cause.status;
    const struct block *block = block_of(buffer);
    if (block->place != LK_SHARED)
        return fail(&request->cause, LK_ERR_ARGUMENT, "only a shared buffer can be mapped");
    int fd = copy_descriptor(block, &request->cause);
    if (fd < 0)
        return request->cause.status;
    stream_attach(&request->connection->stream, (struct descriptors){{fd}, 1});
    msgpack_pack_uint64(request_reply(request), block->bytes);
    return LK_OK;
}

static lk_status grant_export(struct request *request)
{
    const struct block *block = block_of(request->object);
    int memory = copy_descriptor(block, &request->cause), lease = -1;
    if (memory < 0)
        return request->cause.status;
    if (lease_grant(request->server, request->object, &lease, &request->cause) != LK_OK) {
        close(memory);
        return request->cause.status;
    }
    stream_attach(&request->connection->stream, (struct descriptors){{memory, lease}, 2});
    const struct backend *backend = request->server->backend;
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 2);
    pack_integer_field(packer, "bytes", (int64_t)block->extent);
    pack_text(packer, "gpu_uuid");
    backend->remote ? msgpack_pack_bin_with_body(packer, backend->uuid, sizeof backend->uuid)
                    : msgpack_pack_nil(packer);
    return LK_OK;
}

static lk_status only_wait(struct request *request)
{
    (void)request;
    return LK_OK;
}

/* A handle is proof of ownership: names and detached jobs' outputs open only for the user who made them. */
lk_status method_export(struct request *request)
{
    struct object *buffer = find_buffer(request);
    if (!buffer)
        return request->cause.status;
    if (!block_of(buffer)->exportable)
        return fail(&request->cause, LK_ERR_ARGUMENT,
                    "this buffer was not made exportable: make one that is, and run a copy into that");
    /* With an object it waits until what was freed before it has given its descriptors back. */
    request->object = object_ref(buffer);
    return request_defer(request, only_wait, grant_export);
}
