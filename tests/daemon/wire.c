#include "tests/daemon/wire.h"

#include <errno.h>
#include <jansson.h>
#include <poll.h>
#include <stdarg.h>
#include <sys/socket.h>

#include "protocol/address.h"
#include "tests/support/client.h"

enum { PATIENCE_MS = 30000 };

struct wire *wire_open(void)
{
    struct sockaddr_un address;
    ck_assert_int_eq(address_from_path(getenv("LK_SOCKET"), &address, &(struct cause){0}), LK_OK);
    int fd = address_connect(&address);
    ck_assert_int_ge(fd, 0);
    struct wire *wire = calloc(1, sizeof *wire);
    ck_assert_ptr_nonnull(wire);
    stream_open(&wire->stream, fd, (struct frame_limits){MAX_REPLY_BYTES, MAX_REPLY_BYTES});
    msgpack_unpacked_init(&wire->unpacked);
    return wire;
}

void wire_close(struct wire *wire)
{
    descriptors_close(&wire->received);
    msgpack_unpacked_destroy(&wire->unpacked);
    stream_close(&wire->stream);
    free(wire);
}

void wire_send(struct wire *wire, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(wire->stream.fd, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0) {
            ck_assert(errno == EPIPE || errno == ECONNRESET);
            return;
        }
        done += (size_t)sent;
    }
}

static void pack_json(msgpack_packer *packer, json_t *json)
{
    if (json_is_array(json)) {
        msgpack_pack_array(packer, json_array_size(json));
        for (size_t i = 0; i < json_array_size(json); i++)
            pack_json(packer, json_array_get(json, i));
    } else if (json_is_object(json)) {
        msgpack_pack_map(packer, json_object_size(json));
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
            pack_text(packer, json_object_iter_key(at));
            pack_json(packer, json_object_iter_value(at));
        }
    } else if (json_is_string(json)) {
        msgpack_pack_str_with_body(packer, json_string_value(json), json_string_length(json));
    } else if (json_is_integer(json)) {
        msgpack_pack_int64(packer, json_integer_value(json));
    } else if (json_is_real(json)) {
        msgpack_pack_double(packer, json_real_value(json));
    } else if (json_is_boolean(json)) {
        (json_is_true(json) ? msgpack_pack_true : msgpack_pack_false)(packer);
    } else {
        ck_assert(json_is_null(json));
        msgpack_pack_nil(packer);
    }
}

void wire_ask(struct wire *wire, const char *method, const char *params, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, params);
    int length = vasprintf(&text, params, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *json = json_loads(text, JSON_ALLOW_NUL, NULL);
    ck_assert_msg(json_is_array(json), "not a JSON array: %.900s", text);
    free(text);

    msgpack_sbuffer bytes;
    msgpack_packer packer;
    msgpack_sbuffer_init(&bytes);
    msgpack_packer_init(&packer, &bytes, msgpack_sbuffer_write);
    pack_request(&packer, ++wire->last_id, method, (unsigned)json_array_size(json));
    for (size_t i = 0; i < json_array_size(json); i++)
        pack_json(&packer, json_array_get(json, i));
    wire_send(wire, bytes.data, bytes.size);
    msgpack_sbuffer_destroy(&bytes);
    json_decref(json);
}

static bool readable(const struct wire *wire, int timeout_ms)
{
    return poll(&(struct pollfd){wire->stream.fd, POLLIN, 0}, 1, timeout_ms) == 1;
}

bool wire_has_news(struct wire *wire)
{
    return stream_unread(&wire->stream) || readable(wire, 0);
}

static lk_status receive(struct wire *wire, struct cause *cause)
{
    lk_status status;
    while ((status = stream_next(&wire->stream, &wire->unpacked, cause)) == LK_PENDING) {
        ck_assert_msg(readable(wire, PATIENCE_MS), "the daemon is silent");
        if (stream_receive(&wire->stream, &wire->received, cause) == LK_ERR_DISCONNECTED)
            return LK_ERR_DISCONNECTED;
    }
    return status;
}

struct message wire_next(struct wire *wire)
{
    struct cause cause = {0};
    struct message message = {0};
    if (receive(wire, &cause) != LK_OK || message_parse(&wire->unpacked.data, &message, &cause) != LK_OK)
        ck_abort_msg("no message: %s", cause.text);
    return message;
}

const msgpack_object *wire_result(struct wire *wire)
{
    struct message reply = wire_next(wire);
    ck_assert(reply.type == MESSAGE_REPLY && reply.error);
    if (reply.error->type != MSGPACK_OBJECT_NIL) {
        struct cause cause;
        cause_from_message(&reply.error->via.array, &cause);
        ck_abort_msg("request %u failed: %s", reply.id, cause.text);
    }
    return reply.result;
}

static void expect_cause(const msgpack_object_array *pair, lk_status status, const char *words)
{
    struct cause cause;
    cause_from_message(pair, &cause);
    assert_contains(cause.text, words);
    ck_assert_msg(cause.status == status, "\"%s\" has the status %d, not %d", cause.text, cause.status,
                  status);
}

void wire_expect_error(struct wire *wire, lk_status status, const char *words)
{
    struct message reply = wire_next(wire);
    ck_assert_msg(reply.error && reply.error->type == MSGPACK_OBJECT_ARRAY, "no error about \"%s\"", words);
    expect_cause(&reply.error->via.array, status, words);
}

void wire_expect_closing(struct wire *wire, lk_status status, const char *words)
{
    struct message notice = wire_next(wire);
    ck_assert_msg(notice.type == MESSAGE_NOTIFICATION && value_equals(notice.method, "closing"),
                  "no `closing` about \"%s\"", words);
    expect_cause(&notice.params, status, words);
    ck_assert_int_eq(receive(wire, &(struct cause){0}), LK_ERR_DISCONNECTED);
}

long wire_integer(const msgpack_object *map, const char *key)
{
    int64_t value = 0;
    ck_assert_msg(value_integer(value_get(map, key), &value), "the answer has no %s", key);
    return (long)value;
}
