#include "client/envelope.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/draft.h"
#include "protocol/frame.h"
#include "protocol/genetics.h"

#define FORMAT "lk-population"

enum {
    VERSION = 1,
    MOST_HEAD_BYTES = 80, /* before the body's own */
    MOST_ITEMS = 1 << 12, /* arrays are bins, so a body has few */
};

/* How every version begins: a map of four, and its first key and value. */
static const char MAGIC[] = "\x84\xa6"
                            "format"
                            "\xad" FORMAT;
enum { MAGIC_BYTES = sizeof MAGIC - 1 };

/* The body is one bin, which holds the largest population with room to spare. */
static const uint64_t MOST_BYTES = (uint64_t)UINT32_MAX + MOST_HEAD_BYTES;

/* Where a packer writes. Without `data` it only counts. */
struct sink {
    char *data;
    size_t size;
};

static int sink_write(void *context, const char *data, size_t size)
{
    struct sink *sink = context;
    if (sink->data && size)
        memcpy(sink->data + sink->size, data, size);
    sink->size += size;
    return 0;
}

/* All that comes before the body's bytes, and its length. */
static size_t make_head(char head[MOST_HEAD_BYTES], int64_t version, const char *body, size_t size)
{
    struct sink sink = {head, 0};
    msgpack_packer packer = {&sink, sink_write};
    sink_write(&sink, MAGIC, MAGIC_BYTES);
    pack_integer_field(&packer, "version", version);
    pack_text(&packer, "checksum");
    msgpack_pack_uint64(&packer, genetics_checksum(body, size));
    pack_text(&packer, "body");
    msgpack_pack_bin(&packer, size);
    return sink.size;
}

/* Arrays go between memory and the file as they are. */
static lk_status check_host(struct cause *cause)
{
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        return LK_OK;
    return fail(cause, LK_ERR_SYSTEM, "checkpoints need a little-endian host");
}

lk_status envelope_write(const char *path, void (*pack)(msgpack_packer *packer, const void *contents),
                         const void *contents, struct cause *cause)
{
    if (check_host(cause) != LK_OK)
        return LK_ERR_SYSTEM;
    struct sink body = {0};
    msgpack_packer packer = {&body, sink_write};
    pack(&packer, contents);
    body = (struct sink){malloc(body.size), 0};
    if (!body.data)
        return out_of_memory(cause);
    pack(&packer, contents);

    char head[MOST_HEAD_BYTES];
    size_t head_size = make_head(head, VERSION, body.data, body.size);
    struct draft draft;
    const char *why = draft_open(&draft, path);
    if (!why) {
        /* A failure stays with the stream until the commit finds it. */
        fwrite(head, 1, head_size, draft.file);
        fwrite(body.data, 1, body.size, draft.file);
        why = draft_commit(&draft);
    }
    free(body.data);
    return why ? fail(cause, LK_ERR_SYSTEM, "cannot write: %s", why) : LK_OK;
}

static lk_status cannot_read(struct cause *cause, int error)
{
    return fail(cause, LK_ERR_SYSTEM, "cannot read: %s", strerror(error));
}

/* From the start of the file. *size becomes less if that ends sooner. */
static lk_status read_bytes(int descriptor, char *data, size_t *size, struct cause *cause)
{
    for (size_t done = 0; done < *size;) {
        ssize_t got = pread(descriptor, data + done, *size - done, (off_t)done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            *size = done;
        else if (errno != EINTR)
            return cannot_read(cause, errno);
    }
    return LK_OK;
}

/* Another kind of file is known by its first bytes, so its size does not matter. */
static lk_status read_file(int descriptor, char **file, size_t *size, struct cause *cause)
{
    struct stat about;
    if (fstat(descriptor, &about) != 0)
        return cannot_read(cause, errno);
    if (S_ISDIR(about.st_mode))
        return cannot_read(cause, EISDIR);
    if (!S_ISREG(about.st_mode))
        return fail(cause, LK_ERR_SYSTEM, "cannot read: it is not a regular file");
    char start[MAGIC_BYTES];
    size_t known = sizeof start;
    if (read_bytes(descriptor, start, &known, cause) != LK_OK)
        return LK_ERR_SYSTEM;
    if (known == 0 || about.st_size == 0)
        return fail(cause, LK_ERR_ARGUMENT, "the file is empty");
    if (memcmp(start, MAGIC, known) != 0)
        return fail(cause, LK_ERR_ARGUMENT, "it is not a checkpoint of a population");
    if ((uint64_t)about.st_size > MOST_BYTES)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is damaged: it is longer than any can be");
    *size = (size_t)about.st_size;
    *file = malloc(*size);
    return *file ? read_bytes(descriptor, *file, size, cause) : out_of_memory(cause);
}

/* The bytes must be one whole value. */
static lk_status unpack(const char *data, size_t size, msgpack_unpacked *value, struct cause *cause)
{
    struct frame frame = {0};
    lk_status status = frame_walk(&frame, data, size, (struct frame_limits){SIZE_MAX, MOST_ITEMS}, cause);
    if (status == LK_PENDING)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is cut short: it ends after %zu bytes", size);
    if (status == LK_OK && frame.length < size)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is damaged: there are bytes after its end");
    if (status != LK_OK || msgpack_unpack_next(value, data, size, &(size_t){0}) != MSGPACK_UNPACK_SUCCESS)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is damaged: it is not the MessagePack of one");
    return LK_OK;
}

static lk_status find_body(const char *file, size_t size, const msgpack_object *map, msgpack_object_bin *body,
                           struct cause *cause)
{
    int64_t version = 0;
    const msgpack_object *given = value_get(map, "body");
    if (value_integer(value_get(map, "version"), &version) && version > VERSION)
        return fail(cause, LK_ERR_ARGUMENT,
                    "the checkpoint is of version %" PRId64 ", and this liblk reads up to %d: update it",
                    version, VERSION);
    if (version < 1 || !given || given->type != MSGPACK_OBJECT_BIN)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is damaged: it has no version or no body");
    /* Comparing bytes also catches a change that spells the same value in another way. */
    *body = given->via.bin;
    char head[MOST_HEAD_BYTES];
    size_t head_size = make_head(head, version, body->ptr, body->size);
    if (head_size + body->size != size || memcmp(head, file, head_size) != 0)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is damaged: its checksum does not match");
    return LK_OK;
}

lk_status envelope_open(struct envelope *envelope, const char *path, struct cause *cause)
{
    *envelope = (struct envelope){0};
    if (check_host(cause) != LK_OK)
        return LK_ERR_SYSTEM;
    /* Opening a pipe would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return cannot_read(cause, errno);
    size_t size = 0;
    lk_status status = read_file(descriptor, &envelope->file, &size, cause);
    close(descriptor);

    msgpack_unpacked outer = {0};
    msgpack_object_bin body = {0};
    if (status == LK_OK && (status = unpack(envelope->file, size, &outer, cause)) == LK_OK &&
        (status = find_body(envelope->file, size, &outer.data, &body, cause)) == LK_OK)
        status = unpack(body.ptr, body.size, &envelope->body, cause);
    msgpack_unpacked_destroy(&outer);
    return status;
}

void envelope_close(struct envelope *envelope)
{
    msgpack_unpacked_destroy(&envelope->body);
    free(envelope->file);
}
