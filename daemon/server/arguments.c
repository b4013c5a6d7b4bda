#include "daemon/server/arguments.h"

#include "daemon/server/handles.h"

static lk_status decode_object(struct request *request, const struct field *field,
                               const msgpack_object *given, union value *value)
{
    struct handle *handle =
        handle_find(request, given, field->name, field->type == FIELD_BUFFER ? "buffer" : field->object);
    if (!handle)
        return request->cause.status;
    value->body = handle->object->body;
    /* Only plans lock: setting an object up goes before all jobs, and must not wait for one. */
    bool locks = field->type == FIELD_OBJECT && field->access && !request->object->type;
    if (!object_use(request->object, handle->object) ||
        (locks && !object_hold(request->object, handle->object, field->access & ACCESS_WRITE)))
        return out_of_memory(&request->cause);
    return LK_OK;
}

static lk_status decode_input(const msgpack_object *index, uint8_t *input, struct cause *cause)
{
    static const struct field input_field = {"an input's index", .type = FIELD_INTEGER,
                                             .max = LK_MAX_INPUTS - 1};
    union value value = {0};
    lk_status status = field_decode(&input_field, index, &value, cause);
    *input = (uint8_t)(value.integer + 1);
    return status;
}

lk_status text_decode(const char *what, const msgpack_object *given, struct text *text, struct cause *cause)
{
    if (!value_is_text(given))
        return fail(cause, LK_ERR_ARGUMENT, "%s must be text", what);
    *text = (struct text){value_text_length(given) ? given->via.str.ptr : "", value_text_length(given)};
    return LK_OK;
}

static lk_status decode_varying(const struct field *field, const msgpack_object *given, struct recipe *recipe,
                                unsigned index, struct cause *cause)
{
    const msgpack_object *input = value_given(given, "input"), *formula = value_given(given, "formula");
    if (!field->varies)
        return fail(cause, LK_ERR_ARGUMENT, "%s cannot change from job to job", field->name);
    if (input && formula)
        return fail(cause, LK_ERR_ARGUMENT, "%s has both an input and a formula: give one", field->name);
    if (input)
        return decode_input(input, &recipe->input[index], cause);
    return text_decode("a formula", formula, &recipe->formulas[index], cause);
}

lk_status arguments_decode(struct request *request, const struct declaration *declaration,
                           const msgpack_object *map, union value *values, struct recipe *recipe)
{
    const msgpack_object *given[MAX_ARGUMENTS];
    lk_status status = declaration_match(declaration, map, given, &request->cause);
    for (unsigned i = 0; status == LK_OK && i < declaration->argument_count; i++) {
        const struct field *field = &declaration->arguments[i];
        if (recipe && (value_given(given[i], "input") || value_given(given[i], "formula")))
            status = decode_varying(field, given[i], recipe, i, &request->cause);
        else if (given[i] && field->type >= FIELD_BUFFER)
            status = decode_object(request, field, given[i], &values[i]);
        else
            status = field_decode(field, given[i], &values[i], &request->cause);
    }
    return status;
}
