#include "protocol/message.h"

#include <stdio.h>
#include <string.h>

lk_status message_parse(const msgpack_object *object, struct message *message, struct cause *cause)
{
    uint32_t size = object->type == MSGPACK_OBJECT_ARRAY ? object->via.array.size : 0;
    const msgpack_object *item = size ? object->via.array.ptr : NULL;
    int64_t type = 0, id = 0;
    if (!value_integer(item, &type) || type < MESSAGE_REQUEST || type > MESSAGE_NOTIFICATION ||
        size != (type == MESSAGE_NOTIFICATION ? 3 : 4))
        return fail(cause, LK_ERR_PROTOCOL, "not MessagePack-RPC: a request is [0, id, method, params]");
    if (type != MESSAGE_NOTIFICATION && (!value_integer(&item[1], &id) || id < 0 || id > UINT32_MAX))
        return fail(cause, LK_ERR_PROTOCOL, "a message's id must be an unsigned 32-bit integer");

    *message = (struct message){.type = (enum message_type)type, .id = (uint32_t)id};
    if (type == MESSAGE_REPLY) {
        message->error = &item[2];
        message->result = &item[3];
        return LK_OK;
    }
    if (!value_is_text(&item[size - 2]) || item[size - 1].type != MSGPACK_OBJECT_ARRAY)
        return fail(cause, LK_ERR_PROTOCOL, "a message's method must be text, and its params an array");
    message->method = &item[size - 2];
    message->params = item[size - 1].via.array;
    return LK_OK;
}

static void pack_envelope(msgpack_packer *packer, enum message_type type, uint32_t id)
{
    msgpack_pack_array(packer, 4);
    msgpack_pack_int(packer, type);
    msgpack_pack_uint32(packer, id);
}

void pack_request(msgpack_packer *packer, uint32_t id, const char *method, unsigned params)
{
    pack_envelope(packer, MESSAGE_REQUEST, id);
    pack_array_field(packer, method, params);
}

void pack_notification(msgpack_packer *packer, const char *method, unsigned params)
{
    msgpack_pack_array(packer, 3);
    msgpack_pack_int(packer, MESSAGE_NOTIFICATION);
    pack_text(packer, method);
    msgpack_pack_array(packer, params);
}

void pack_reply(msgpack_packer *packer, uint32_t id)
{
    pack_envelope(packer, MESSAGE_REPLY, id);
    msgpack_pack_nil(packer);
}

static void pack_cause(msgpack_packer *packer, const struct cause *cause)
{
    msgpack_pack_int(packer, cause->status);
    pack_text(packer, cause->text);
}

void pack_error(msgpack_packer *packer, uint32_t id, const struct cause *cause)
{
    pack_envelope(packer, MESSAGE_REPLY, id);
    msgpack_pack_array(packer, 2);
    pack_cause(packer, cause);
    msgpack_pack_nil(packer);
}

void pack_farewell(msgpack_packer *packer, const struct cause *cause)
{
    pack_notification(packer, "closing", 2);
    pack_cause(packer, cause);
}

lk_status cause_from_message(const msgpack_object_array *pair, struct cause *cause)
{
    int64_t status = 0;
    if (pair->size < 2 || !value_integer(&pair->ptr[0], &status) || status < LK_ERR_ARGUMENT ||
        status > INT16_MAX || !value_is_text(&pair->ptr[1]))
        return fail(cause, LK_ERR_PROTOCOL, "the daemon's error is not a status and a text");
    return fail(cause, (lk_status)status, "%.*s", (int)pair->ptr[1].via.str.size, pair->ptr[1].via.str.ptr);
}

void pack_text(msgpack_packer *packer, const char *text)
{
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

void pack_text_field(msgpack_packer *packer, const char *key, const char *text)
{
    pack_text(packer, key);
    if (text)
        pack_text(packer, text);
    else
        msgpack_pack_nil(packer);
}

void pack_integer_field(msgpack_packer *packer, const char *key, int64_t value)
{
    pack_text(packer, key);
    msgpack_pack_int64(packer, value);
}

void pack_real_field(msgpack_packer *packer, const char *key, double value)
{
    pack_text(packer, key);
    msgpack_pack_double(packer, value);
}

void pack_boolean_field(msgpack_packer *packer, const char *key, bool value)
{
    pack_text(packer, key);
    if (value)
        msgpack_pack_true(packer);
    else
        msgpack_pack_false(packer);
}

void pack_array_field(msgpack_packer *packer, const char *key, size_t count)
{
    pack_text(packer, key);
    msgpack_pack_array(packer, count);
}

void pack_map_field(msgpack_packer *packer, const char *key, size_t count)
{
    pack_text(packer, key);
    msgpack_pack_map(packer, count);
}

bool value_is_text(const msgpack_object *value)
{
    return value && (value->type == MSGPACK_OBJECT_STR || value->type == MSGPACK_OBJECT_BIN);
}

size_t value_text_length(const msgpack_object *value)
{
    return value_is_text(value) ? value->via.str.size : 0;
}

bool value_equals(const msgpack_object *value, const char *text)
{
    return value_is_text(value) && value->via.str.size == strlen(text) &&
           memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}

bool value_integer(const msgpack_object *value, int64_t *integer)
{
    if (!value || !(value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
                    (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= INT64_MAX)))
        return false;
    *integer = value->via.i64;
    return true;
}

bool value_real(const msgpack_object *value, double *real)
{
    int64_t integer = 0;
    if (value_integer(value, &integer))
        *real = (double)integer;
    else if (value && (value->type == MSGPACK_OBJECT_FLOAT32 || value->type == MSGPACK_OBJECT_FLOAT64))
        *real = value->via.f64;
    else
        return false;
    return true;
}

const msgpack_object *value_get(const msgpack_object *map, const char *key)
{
    if (!map || map->type != MSGPACK_OBJECT_MAP)
        return NULL;
    for (uint32_t i = 0; i < map->via.map.size; i++)
        if (value_equals(&map->via.map.ptr[i].key, key))
            return &map->via.map.ptr[i].val;
    return NULL;
}

const msgpack_object *value_given(const msgpack_object *map, const char *key)
{
    const msgpack_object *value = value_get(map, key);
    return value && value->type != MSGPACK_OBJECT_NIL ? value : NULL;
}

int value_choice(const msgpack_object *value, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (value_equals(value, names[i]))
            return i;
    return -1;
}

void value_printable(const msgpack_object *text, char *shown, size_t size)
{
    memset(shown, 0, size);
    for (size_t i = 0; i < text->via.str.size && i < size - 1; i++) {
        char c = text->via.str.ptr[i];
        shown[i] = c >= ' ' && c <= '~' ? c : '?';
    }
}

struct quote quoted(const msgpack_object *value)
{
    struct quote quote = {"(not text)"};
    if (!value_is_text(value))
        return quote;
    char shown[LK_MAX_NAME + 1];
    value_printable(value, shown, sizeof shown);
    snprintf(quote.text, sizeof quote.text, "\"%s%s\"", shown,
             value->via.str.size > LK_MAX_NAME ? "..." : "");
    return quote;
}
