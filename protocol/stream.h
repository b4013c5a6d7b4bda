/* Messages and descriptors over a Unix stream socket, for both ends. Nothing here blocks. */
#ifndef PROTOCOL_STREAM_H
#define PROTOCOL_STREAM_H

#include <msgpack.h>
#include <stdbool.h>

#include "protocol/frame.h"

enum {
    STREAM_DESCRIPTORS = 2, /* the most that one message carries */
    STREAM_AHEAD = 4096,    /* bytes: see stream_receive() */
};

/* A buffer of more bytes is large. A lower bound saves memory, and allocates more often. */
enum { STREAM_KEEPS = 32768 };

struct bytes {
    char *data;
    size_t start, end, capacity;
    bool needed; /* to be large, since the last bytes_shed() */
};

struct descriptors {
    int fd[STREAM_DESCRIPTORS];
    unsigned count;
};

struct stream {
    int fd;
    struct frame_limits limits;
    struct bytes in, out;
    struct frame frame;
    size_t most_read;      /* by one stream_receive(). It starts without a limit */
    msgpack_packer packer; /* writes to `out` */
    bool out_of_memory;    /* `out` lacks part of a message, so the stream cannot go on */
    struct descriptors outgoing;
    size_t before_outgoing; /* bytes of `out` ahead of the message that they go with */
};

/* Takes over `fd`. The stream must not move afterwards. */
void stream_open(struct stream *stream, int fd, struct frame_limits limits);
void stream_close(struct stream *stream);

/*
 * Reads what has arrived, up to STREAM_AHEAD bytes beyond those that a message is known to lack: LK_OK,
 * LK_PENDING if nothing has, or LK_ERR_DISCONNECTED. Descriptors that come along replace those in `received`,
 * which are closed; with NULL the kernel discards them.
 */
lk_status stream_receive(struct stream *stream, struct descriptors *received, struct cause *cause);

/* Unpacks the next whole message, or gives LK_PENDING. Its texts last until the next stream_receive(). */
lk_status stream_next(struct stream *stream, msgpack_unpacked *message, struct cause *cause);

/* Takes over descriptors, to go with the next message that is packed. Only one set may wait at a time. */
void stream_attach(struct stream *stream, struct descriptors descriptors);

/* Sends what has been packed: LK_OK, or LK_PENDING if the socket is full. */
lk_status stream_send(struct stream *stream, struct cause *cause);

static inline size_t stream_unread(const struct stream *stream)
{
    return stream->in.end - stream->in.start;
}

static inline size_t stream_unsent(const struct stream *stream)
{
    return stream->out.end - stream->out.start;
}

static inline bool stream_is_large(const struct stream *stream)
{
    return stream->in.capacity > STREAM_KEEPS || stream->out.capacity > STREAM_KEEPS;
}

/*
 * Frees a large buffer that is empty, and has held little since the call before. True if it did. For `in`,
 * that ends the last message's texts.
 */
bool bytes_shed(struct bytes *bytes);

void descriptors_close(struct descriptors *descriptors);

#endif
