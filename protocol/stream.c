#include "protocol/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
    struct cmsghdr header;
    char space[CMSG_SPACE(STREAM_DESCRIPTORS * sizeof(int))];
};

/* Whatever could have made it large counts, or steady messages would have it freed and grown in turns. */
static void note_need(struct bytes *bytes, size_t held)
{
    bytes->needed |= 2 * held + STREAM_AHEAD > STREAM_KEEPS;
}

static bool make_room(struct bytes *bytes, size_t room)
{
    size_t held = bytes->end - bytes->start;
    note_need(bytes, held + room);
    if (bytes->start && (held == 0 || bytes->capacity - bytes->end < room)) {
        memmove(bytes->data, bytes->data + bytes->start, held);
        bytes->start = 0;
        bytes->end = held;
    }
    if (bytes->capacity - bytes->end >= room)
        return true;
    size_t capacity = 2 * held + room;
    char *data = realloc(bytes->data, capacity);
    if (!data)
        return false;
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

bool bytes_shed(struct bytes *bytes)
{
    bool is_spare = bytes->capacity > STREAM_KEEPS && bytes->start == bytes->end && !bytes->needed;
    bytes->needed = false;
    if (is_spare) {
        free(bytes->data);
        *bytes = (struct bytes){0};
    }
    return is_spare;
}

static int append(void *context, const char *data, size_t size)
{
    struct stream *stream = context;
    if (size == 0)
        return 0;
    if (!make_room(&stream->out, size)) {
        stream->out_of_memory = true;
        return -1;
    }
    memcpy(stream->out.data + stream->out.end, data, size);
    stream->out.end += size;
    return 0;
}

void stream_open(struct stream *stream, int fd, struct frame_limits limits)
{
    *stream = (struct stream){.fd = fd, .limits = limits, .most_read = SIZE_MAX};
    msgpack_packer_init(&stream->packer, stream, append);
}

void stream_close(struct stream *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    descriptors_close(&stream->outgoing);
    free(stream->in.data);
    free(stream->out.data);
}

void descriptors_close(struct descriptors *descriptors)
{
    while (descriptors->count)
        close(descriptors->fd[--descriptors->count]);
}

static lk_status socket_error(struct cause *cause)
{
    if (errno == EAGAIN || errno == EINTR)
        return LK_PENDING;
    return fail(cause, LK_ERR_DISCONNECTED, "%s", strerror(errno));
}

static void take_descriptors(const struct msghdr *header, struct descriptors *received)
{
    const struct cmsghdr *control = CMSG_FIRSTHDR(header);
    if (!control || control->cmsg_level != SOL_SOCKET || control->cmsg_type != SCM_RIGHTS)
        return;
    descriptors_close(received);
    received->count = (control->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    memcpy(received->fd, CMSG_DATA(control), received->count * sizeof(int));
    /* The process has run out of descriptors. Half a set is of no use. */
    if (header->msg_flags & MSG_CTRUNC)
        descriptors_close(received);
}

lk_status stream_receive(struct stream *stream, struct descriptors *received, struct cause *cause)
{
    struct bytes *in = &stream->in;
    if (!make_room(in, STREAM_AHEAD))
        return out_of_memory(cause);
    size_t held = in->end - in->start, room = in->capacity - in->end;
    size_t wanted = STREAM_AHEAD + (stream->frame.length > held ? stream->frame.length - held : 0);

    union control control;
    struct iovec vector = {in->data + in->end, MIN(MIN(wanted, room), stream->most_read)};
    struct msghdr header = {.msg_iov = &vector,
                            .msg_iovlen = 1,
                            .msg_control = received ? &control : NULL,
                            .msg_controllen = received ? sizeof control : 0};
    ssize_t got = recvmsg(stream->fd, &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (got < 0)
        return socket_error(cause);
    if (got == 0)
        return fail(cause, LK_ERR_DISCONNECTED, "the connection was closed");
    if (received)
        take_descriptors(&header, received);
    in->end += (size_t)got;
    note_need(in, in->end - in->start);
    return LK_OK;
}

lk_status stream_next(struct stream *stream, msgpack_unpacked *message, struct cause *cause)
{
    struct bytes *in = &stream->in;
    if (in->start == in->end)
        return LK_PENDING;
    const char *data = in->data + in->start;
    lk_status status = frame_walk(&stream->frame, data, in->end - in->start, stream->limits, cause);
    if (status != LK_OK)
        return status;

    size_t length = stream->frame.length, used = 0;
    in->start += length;
    stream->frame = (struct frame){0};
    if (msgpack_unpack_next(message, data, length, &used) != MSGPACK_UNPACK_SUCCESS)
        return out_of_memory(cause);
    return LK_OK;
}

void stream_attach(struct stream *stream, struct descriptors descriptors)
{
    stream->outgoing = descriptors;
    stream->before_outgoing = stream_unsent(stream);
}

static ssize_t send_some(struct stream *stream)
{
    union control control = {0};
    struct iovec vector = {stream->out.data + stream->out.start, stream_unsent(stream)};
    struct msghdr header = {.msg_iov = &vector, .msg_iovlen = 1};
    if (stream->before_outgoing) {
        vector.iov_len = stream->before_outgoing;
    } else if (stream->outgoing.count) {
        size_t size = stream->outgoing.count * sizeof(int);
        control.header.cmsg_len = CMSG_LEN(size);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&control.header), stream->outgoing.fd, size);
        header.msg_control = &control;
        header.msg_controllen = CMSG_SPACE(size);
    }
    return sendmsg(stream->fd, &header, MSG_DONTWAIT | MSG_NOSIGNAL);
}

lk_status stream_send(struct stream *stream, struct cause *cause)
{
    if (stream->out_of_memory)
        return out_of_memory(cause);
    while (stream_unsent(stream)) {
        ssize_t sent = send_some(stream);
        /* Others have left too many unread. The message goes without, so that only its request fails. */
        if (sent < 0 && errno == ETOOMANYREFS) {
            descriptors_close(&stream->outgoing);
            continue;
        }
        if (sent < 0)
            return socket_error(cause);
        stream->out.start += (size_t)sent;
        if (stream->before_outgoing)
            stream->before_outgoing -= (size_t)sent;
        else
            descriptors_close(&stream->outgoing);
    }
    return LK_OK;
}
