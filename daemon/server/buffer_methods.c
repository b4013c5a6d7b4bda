/* The methods that reach a buffer's contents. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "kernels/buffer/buffer.h"

struct piece {
    const struct block *block;
    size_t offset, size;
    char data[]; /* of a read */
};

static const struct block *find_block(struct request *request)
{
    struct handle *handle = handle_find(request, request_param(request, 0), "buffer", "buffer");
    return handle ? ((const struct buffer *)handle->object->body)->block : NULL;
}

/* The connection's handle keeps the buffer alive, since its next request waits for this one. */
static lk_status choose_piece(struct request *request, int64_t size, bool holds_data)
{
    const struct block *block = find_block(request);
    if (!block)
        return request->cause.status;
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

lk_status method_map(struct request *request)
{
    const struct block *block = find_block(request);
    if (!block)
        return request->cause.status;
    if (block->place != LK_SHARED)
        return fail(&request->cause, LK_ERR_ARGUMENT, "only a shared buffer can be mapped");
    int fd = fcntl(block->fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return fail(&request->cause, LK_ERR_SYSTEM, "cannot pass the buffer on: %s", strerror(errno));
    stream_attach(&request->connection->stream, (struct descriptors){{fd}, 1});
    msgpack_pack_uint64(request_reply(request), block->bytes);
    return LK_OK;
}
