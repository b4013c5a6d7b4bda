/* The envelopes of MessagePack-RPC, and short forms for packing and reading values. */
#ifndef PROTOCOL_MESSAGE_H
#define PROTOCOL_MESSAGE_H

#include <msgpack.h>
#include <stdbool.h>

#include "protocol/cause.h"

enum message_type { MESSAGE_REQUEST, MESSAGE_REPLY, MESSAGE_NOTIFICATION };

struct message {
    enum message_type type;
    uint32_t id;                  /* of a request or a reply */
    const msgpack_object *method; /* of a request or a notification */
    msgpack_object_array params;
    const msgpack_object *error, *result; /* of a reply */
};

lk_status message_parse(const msgpack_object *object, struct message *message, struct cause *cause);

/* Each begins a message. The caller packs `params` values, or the one result. */
void pack_request(msgpack_packer *packer, uint32_t id, const char *method, unsigned params);
void pack_notification(msgpack_packer *packer, const char *method, unsigned params);
void pack_reply(msgpack_packer *packer, uint32_t id);

/* Whole messages: a request's failure, and the notification that says why a connection is being closed. */
void pack_error(msgpack_packer *packer, uint32_t id, const struct cause *cause);
void pack_farewell(msgpack_packer *packer, const struct cause *cause);

/* Reads the [status, text] that both of those carry. */
lk_status cause_from_message(const msgpack_object_array *pair, struct cause *cause);

void pack_text(msgpack_packer *packer, const char *text);

/* Each packs a key and its value. */
void pack_text_field(msgpack_packer *packer, const char *key, const char *text); /* nil for NULL */
void pack_integer_field(msgpack_packer *packer, const char *key, int64_t value);
void pack_real_field(msgpack_packer *packer, const char *key, double value);
void pack_boolean_field(msgpack_packer *packer, const char *key, bool value);
void pack_array_field(msgpack_packer *packer, const char *key, size_t count);
void pack_map_field(msgpack_packer *packer, const char *key, size_t count);

/* These take NULL too. Text may come as str or bin, and a real number as an integer. */
bool value_is_text(const msgpack_object *value);
size_t value_text_length(const msgpack_object *value); /* 0 for anything but text */
bool value_equals(const msgpack_object *value, const char *text);
bool value_integer(const msgpack_object *value, int64_t *integer);
bool value_real(const msgpack_object *value, double *real);
const msgpack_object *value_get(const msgpack_object *map, const char *key);
const msgpack_object *value_given(const msgpack_object *map, const char *key); /* NULL for nil too */

/* The index of a text among `names`, which end with NULL, or -1. */
int value_choice(const msgpack_object *value, const char *const *names);

/* Copies as much of a text as fits, with '?' for each byte that is not printable ASCII. */
void value_printable(const msgpack_object *text, char *shown, size_t size);

/* A client's text made fit for a message: short, and printable ASCII. Write quoted(value).text. */
struct quote {
    char text[LK_MAX_NAME + 8];
};
struct quote quoted(const msgpack_object *value);

#endif
