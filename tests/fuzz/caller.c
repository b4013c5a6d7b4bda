#include "tests/fuzz/caller.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "protocol/address.h"
#include "protocol/bounds.h"
#include "tests/fuzz/host.h"

void caller_open(struct caller *caller)
{
    struct sockaddr_un address;
    require(address_from_path(HOST_SOCKET, &address, &(struct cause){0}) == LK_OK);
    int fd = address_connect(&address);
    require(fd >= 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0);
    *caller = (struct caller){.open = true, .refused = caller->refused, .bell = -1};
    stream_open(&caller->stream, fd, (struct frame_limits){MAX_REPLY_BYTES, MAX_REPLY_BYTES});
}

void caller_close(struct caller *caller)
{
    if (!caller->open)
        return;
    stream_close(&caller->stream);
    descriptors_close(&caller->received);
    if (caller->ring) {
        munmap(caller->ring, sizeof *caller->ring);
        close(caller->bell);
    }
    caller->open = false;
    caller->ring = NULL;
}

static void note_refusal(struct caller *caller, const char *text)
{
    /* A seed that is refused has gone stale, and somebody will want to know why. */
    if (patience_ms < 0)
        warnx("refused: %s", text);
    caller->refused = true;
}

/* The answers to `map` and `ring` are numbers, and only the second has two descriptors. */
static void take_descriptors(struct caller *caller)
{
    if (caller->received.count == 2) {
        require(!caller->ring);
        caller->ring =
            mmap(NULL, sizeof *caller->ring, PROT_READ | PROT_WRITE, MAP_SHARED, caller->received.fd[0], 0);
        require(caller->ring != MAP_FAILED);
        caller->bell = caller->received.fd[--caller->received.count];
    }
    descriptors_close(&caller->received);
}

static void take_message(struct caller *caller, const msgpack_object *object)
{
    struct message message;
    struct cause cause;
    require(message_parse(object, &message, &cause) == LK_OK);
    if (message.type == MESSAGE_NOTIFICATION) {
        require(value_equals(message.method, "closing"));
        return;
    }
    require(message.type == MESSAGE_REPLY && message.id < caller->asked && !caller->is_answered[message.id]);
    caller->is_answered[message.id] = true;
    caller->answered++;
    if (message.error->type != MSGPACK_OBJECT_NIL) {
        require(message.error->type == MSGPACK_OBJECT_ARRAY);
        cause_from_message(&message.error->via.array, &cause);
        require(cause.status >= LK_ERR_ARGUMENT && *cause.text);
        note_refusal(caller, cause.text);
    }
    int64_t made = 0;
    if (message.result->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        take_descriptors(caller);
    else if (value_get(message.result, "bytes") && !value_get(message.result, "handle"))
        descriptors_close(&caller->received);
    else if (!value_integer(value_get(message.result, "handle"), &made))
        value_integer(value_get(message.result, "id"), &made);
    if (message.id + 1 == caller->asked)
        caller->made = (uint64_t)made;
}

static void take_completions(struct caller *caller)
{
    ring_hush(caller->bell);
    ring_doze(&caller->ring->client_sleeps);
    struct completion completion;
    lk_status status;
    while ((status = ring_take(caller->ring->completions, &caller->completed, &completion)) == LK_OK)
        if (completion.status > LK_LATE)
            note_refusal(caller, status_name(completion.status));
    require(status == LK_PENDING && caller->completed <= caller->submitted);
}

/* Sends and receives what it can without waiting. */
static void exchange(struct caller *caller)
{
    struct cause cause;
    msgpack_unpacked message = {0};
    lk_status status;
    stream_send(&caller->stream, &cause);
    while ((status = stream_receive(&caller->stream, &caller->received, &cause)) == LK_OK) {
        while ((status = stream_next(&caller->stream, &message, &cause)) == LK_OK)
            take_message(caller, &message.data);
        require(status == LK_PENDING);
    }
    msgpack_unpacked_destroy(&message);
    if (status != LK_PENDING) {
        note_refusal(caller, "lkd has closed the connection");
        caller_close(caller);
    } else if (caller->ring && !caller->scribbled) {
        take_completions(caller);
    }
}

/* False if nothing has stirred for so long. */
static bool await(struct caller *caller, bool (*is_done)(const struct caller *caller), int ms)
{
    while (caller->open && (exchange(caller), caller->open) && !is_done(caller)) {
        struct pollfd watched[] = {
            {caller->stream.fd, .events = POLLIN | (stream_unsent(&caller->stream) ? POLLOUT : 0)},
            {caller->scribbled ? -1 : caller->bell, .events = POLLIN}};
        if (poll(watched, 2, ms) == 0)
            return false;
    }
    return true;
}

static bool last_is_answered(const struct caller *caller)
{
    return !caller->asked || caller->is_answered[caller->asked - 1];
}

static bool ring_is_empty(const struct caller *caller)
{
    return caller->scribbled || caller->completed == caller->submitted;
}

static bool all_is_answered(const struct caller *caller)
{
    return caller->answered == caller->asked && ring_is_empty(caller);
}

/* The last is kept for caller_finish(). */
static bool may_ask(const struct caller *caller)
{
    return caller->open && caller->asked + 1 < MOST_REQUESTS;
}

void caller_ask(struct caller *caller, const msgpack_object *method, msgpack_object_array params)
{
    caller->made = 0;
    if (!may_ask(caller))
        return;
    msgpack_object parts[] = {{MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = MESSAGE_REQUEST},
                              {MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = caller->asked++},
                              *method,
                              {MSGPACK_OBJECT_ARRAY, .via.array = params}};
    msgpack_pack_object(&caller->stream.packer,
                        (msgpack_object){MSGPACK_OBJECT_ARRAY, .via.array = {4, parts}});
    caller->may_be_blocked |= value_equals(method, "wait");
    stream_send(&caller->stream, &(struct cause){0});
}

void caller_await(struct caller *caller, bool depends_on_job)
{
    bool answered =
        await(caller, last_is_answered, depends_on_job || caller->may_be_blocked ? patience_ms : -1);
    caller->may_be_blocked &= !answered;
}

void caller_finish(struct caller *caller)
{
    if (caller->open && !caller->may_be_blocked) {
        pack_request(&caller->stream.packer, caller->asked++, "cancel", 1);
        msgpack_pack_map(&caller->stream.packer, 1);
        pack_boolean_field(&caller->stream.packer, "all", true);
        await(caller, all_is_answered, -1);
    }
    caller_close(caller);
}

void caller_blurt(struct caller *caller, struct span bytes)
{
    if (!caller->open)
        return;
    char ignored[4096];
    struct pollfd watched = {caller->stream.fd, .events = POLLIN};
    send(watched.fd, bytes.at, bytes.size, MSG_NOSIGNAL);
    shutdown(watched.fd, SHUT_WR);
    while (poll(&watched, 1, patience_ms) == 1 && read(watched.fd, ignored, sizeof ignored) > 0)
        ;
    caller_close(caller);
}

static bool has_ring(struct caller *caller)
{
    if (may_ask(caller) && !caller->ring) {
        pack_request(&caller->stream.packer, caller->asked++, "ring", 0);
        caller_await(caller, false);
    }
    return caller->ring;
}

void caller_submit(struct caller *caller, const struct submission *submission)
{
    if (!has_ring(caller))
        return;
    caller->scribbled |= caller->submitted - caller->completed >= RING_ENTRIES;
    ring_put(caller->ring->submissions, &caller->submitted, submission);
    ring_wake(&caller->ring->daemon_sleeps, caller->bell);
}

void caller_scribble(struct caller *caller, size_t offset, struct span bytes)
{
    if (!has_ring(caller))
        return;
    caller->scribbled = true;
    offset %= sizeof *caller->ring;
    memcpy((char *)caller->ring + offset, bytes.at, MIN(bytes.size, sizeof *caller->ring - offset));
    send(caller->bell, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void caller_collect(struct caller *caller)
{
    await(caller, ring_is_empty, patience_ms);
}
