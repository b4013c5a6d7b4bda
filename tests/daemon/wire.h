/* A client without liblk, for saying what liblk never would. Each function fails the test if it cannot go on.
 */
#ifndef TESTS_WIRE_H
#define TESTS_WIRE_H

#include "protocol/message.h"
#include "protocol/stream.h"

struct wire {
    struct stream stream;
    msgpack_unpacked unpacked;
    struct descriptors received;
    uint32_t last_id;
};

/* Connects to the daemon of daemon_start(). */
struct wire *wire_open(void);
void wire_close(struct wire *wire);

/* Sends bytes as they are. Stops early, and silently, if the daemon closes the connection. */
void wire_send(struct wire *wire, const void *bytes, size_t size);

/* Sends a request. Its params are a printf format that makes a JSON array, with ' in place of ". */
void wire_ask(struct wire *wire, const char *method, const char *params, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether anything has arrived that was not yet taken. */
bool wire_has_news(struct wire *wire);

/* The next message. It lasts until the one after it is taken. */
struct message wire_next(struct wire *wire);

/* The next message must be a success, or else an error with that status and `words` in its text. */
const msgpack_object *wire_result(struct wire *wire);
void wire_expect_error(struct wire *wire, lk_status status, const char *words);

/* The next message must be `closing`, and the last. */
void wire_expect_closing(struct wire *wire, lk_status status, const char *words);

/* An integer in a map. */
long wire_integer(const msgpack_object *map, const char *key);

#define wire_call(wire, ...) (wire_ask(wire, __VA_ARGS__), wire_result(wire))
#define wire_handle(wire, ...) wire_integer(wire_call(wire, __VA_ARGS__), "handle")

#endif
