#include "protocol/declaration.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "protocol/element.h"
#include "protocol/message.h"

static const char *const type_names[] = {"integer", "real", "choice", "buffer", "object"};
static const char *const access_names[] = {NULL, "read", "write", "read-write"};

struct list {
    char text[160];
};

static void list_add(struct list *list, const char *name)
{
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

static lk_status refuse_unknown(const struct declaration *declaration, const msgpack_object *key,
                                struct cause *cause)
{
    struct list known = {""};
    for (unsigned i = 0; i < declaration->argument_count; i++)
        list_add(&known, declaration->arguments[i].name);
    return fail(cause, LK_ERR_ARGUMENT, "%s is unknown (there are: %s)", quoted(key).text,
                *known.text ? known.text : "none");
}

lk_status declaration_match(const struct declaration *declaration, const msgpack_object *map,
                            const msgpack_object **given, struct cause *cause)
{
    unsigned count = declaration->argument_count;
    memset(given, 0, count * sizeof *given);
    bool empty = !map || map->type == MSGPACK_OBJECT_NIL;
    if (!empty && map->type != MSGPACK_OBJECT_MAP)
        return fail(cause, LK_ERR_ARGUMENT, "expected a map of names to values");

    for (uint32_t k = 0; !empty && k < map->via.map.size; k++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[k];
        if (pair->val.type == MSGPACK_OBJECT_NIL)
            continue;
        unsigned i = 0;
        while (i < count && !value_equals(&pair->key, declaration->arguments[i].name))
            i++;
        if (i == count)
            return refuse_unknown(declaration, &pair->key, cause);
        if (given[i])
            return fail(cause, LK_ERR_ARGUMENT, "%s is given twice", declaration->arguments[i].name);
        given[i] = &pair->val;
    }
    for (unsigned i = 0; i < count; i++)
        if (!given[i] && !declaration->arguments[i].optional)
            return fail(cause, LK_ERR_ARGUMENT, "%s is missing", declaration->arguments[i].name);
    return LK_OK;
}

static lk_status decode_choice(const struct field *field, const msgpack_object *given, union value *value,
                               struct cause *cause)
{
    int index = value_choice(given, field->choices);
    if (index >= 0) {
        value->integer = index;
        return LK_OK;
    }
    struct list choices = {""};
    for (const char *const *choice = field->choices; *choice; choice++)
        list_add(&choices, *choice);
    return fail(cause, LK_ERR_ARGUMENT, "%s is %s, not one of: %s", field->name, quoted(given).text,
                choices.text);
}

lk_status field_decode(const struct field *field, const msgpack_object *given, union value *value,
                       struct cause *cause)
{
    if (!given) {
        *value = field->fallback;
        return LK_OK;
    }
    if (field->type == FIELD_CHOICE)
        return decode_choice(field, given, value, cause);
    if (field->type == FIELD_REAL)
        return value_real(given, &value->real)
                   ? LK_OK
                   : fail(cause, LK_ERR_ARGUMENT, "%s must be a number", field->name);
    int64_t integer = 0;
    if (!value_integer(given, &integer))
        return fail(cause, LK_ERR_ARGUMENT, "%s must be an integer in %" PRId64 "..%" PRId64, field->name,
                    field->min, field->max);
    if (integer < field->min || integer > field->max)
        return fail(cause, LK_ERR_ARGUMENT, "%s is %" PRId64 ", outside %" PRId64 "..%" PRId64, field->name,
                    integer, field->min, field->max);
    value->integer = integer;
    return LK_OK;
}

lk_status flag_decode(const struct field *field, const msgpack_object *given, bool *flag, struct cause *cause)
{
    if (given && given->type != MSGPACK_OBJECT_BOOLEAN)
        return fail(cause, LK_ERR_ARGUMENT, "%s must be true or false", field->name);
    *flag = given && given->via.boolean;
    return LK_OK;
}

static void pack_value(msgpack_packer *packer, const char *key, const struct field *field, union value value)
{
    if (field->type == FIELD_REAL)
        pack_real_field(packer, key, value.real);
    else if (field->type == FIELD_CHOICE)
        pack_text_field(packer, key, field->choices[value.integer]);
    else
        pack_integer_field(packer, key, value.integer);
}

static void pack_field_head(msgpack_packer *packer, const struct field *field, unsigned further)
{
    msgpack_pack_map(packer, 3 + further);
    pack_text_field(packer, "name", field->name);
    pack_text_field(packer, "type", type_names[field->type]);
    pack_text_field(packer, "summary", field->summary);
}

static void pack_choices(msgpack_packer *packer, const char *const *choices)
{
    size_t count = 0;
    while (choices[count])
        count++;
    pack_array_field(packer, "choices", count);
    for (size_t i = 0; i < count; i++)
        pack_text(packer, choices[i]);
}

static void pack_argument(msgpack_packer *packer, const struct field *field)
{
    bool has_default = field->optional && field->type < FIELD_BUFFER;
    bool has_two = field->type == FIELD_INTEGER || (field->type == FIELD_OBJECT && field->access);
    pack_field_head(packer, field, 1 + has_default + (has_two ? 2 : 1) + (field->element ? 2 : 0));
    pack_boolean_field(packer, "required", !field->optional);
    if (has_default)
        pack_value(packer, "default", field, field->fallback);
    switch (field->type) {
    case FIELD_INTEGER:
        pack_integer_field(packer, "min", field->min);
        pack_integer_field(packer, "max", field->max);
        break;
    case FIELD_REAL:
        pack_boolean_field(packer, "varies", field->varies);
        break;
    case FIELD_CHOICE:
        pack_choices(packer, field->choices);
        break;
    case FIELD_BUFFER:
        pack_text_field(packer, "access", access_names[field->access]);
        if (field->element) {
            pack_text_field(packer, "element", element_names[field->element]);
            pack_boolean_field(packer, "per_point", field->per_point);
        }
        break;
    case FIELD_OBJECT:
        pack_text_field(packer, "object", field->object);
        if (field->access)
            pack_text_field(packer, "access", access_names[field->access]);
        break;
    }
}

void declaration_pack(msgpack_packer *packer, const struct declaration *declaration)
{
    msgpack_pack_map(packer, 4 + (declaration->axes > 0));
    pack_text_field(packer, "name", declaration->name);
    if (declaration->axes)
        pack_integer_field(packer, "axes", declaration->axes);
    pack_text_field(packer, "summary", declaration->summary);
    pack_array_field(packer, "arguments", declaration->argument_count);
    for (unsigned i = 0; i < declaration->argument_count; i++)
        pack_argument(packer, &declaration->arguments[i]);
    pack_array_field(packer, "results", declaration->result_count);
    for (unsigned i = 0; i < declaration->result_count; i++)
        pack_field_head(packer, &declaration->results[i], 0);
}

void declaration_pack_results(msgpack_packer *packer, const struct declaration *declaration,
                              const union value *values)
{
    msgpack_pack_map(packer, declaration->result_count);
    for (unsigned i = 0; i < declaration->result_count; i++)
        pack_value(packer, declaration->results[i].name, &declaration->results[i], values[i]);
}
