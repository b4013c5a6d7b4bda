#include "daemon/server/steps.h"

#include <inttypes.h>

/* A step's map is matched against a declaration too. Fields without a type are read by hand. */
enum { KIND, ARGS, INTO, REPEAT, RANGE, TILING, KIND_FIELDS };
static const struct field kind_fields[] = {
    [KIND] = {.name = "kind"},
    [ARGS] = {"args", .optional = true},
    [INTO] = {"into", .optional = true},
    [REPEAT] = {"repeat", .type = FIELD_INTEGER, .optional = true, .min = 1, .max = UINT32_MAX},
    [RANGE] = {"range", .optional = true},
    [TILING] = {"tiling", .optional = true},
};

static const char *const verdict_names[] = {"done", "not converged", "breakdown", NULL};
static const lk_status verdicts[] = {LK_OK, LK_NOT_CONVERGED, LK_BREAKDOWN};

/* A statement goes by its first key. */
static const struct field statement_fields[][2] = {
    [RECIPE_SET] = {{.name = "set"}},
    [RECIPE_LOOP] = {{"loop", .type = FIELD_INTEGER, .max = UINT32_MAX}},
    [RECIPE_UNTIL] = {{.name = "until"}},
    [RECIPE_END] = {{.name = "end"}},
    [RECIPE_STOP] = {{.name = "stop_if"},
                     {"status", .type = FIELD_CHOICE, .optional = true, .choices = verdict_names}},
    [RECIPE_RESULTS] = {{.name = "results"}},
};

static unsigned count_of(const msgpack_object *array)
{
    return array->type == MSGPACK_OBJECT_ARRAY ? array->via.array.size : 0;
}

static lk_status decode_bounds(const msgpack_object *bounds, struct range *range, struct cause *cause)
{
    range->axes = count_of(bounds);
    bool valid = range->axes >= 1 && range->axes <= LK_MAX_AXES;
    for (unsigned axis = 0; valid && axis < range->axes; axis++) {
        const msgpack_object *pair = &bounds->via.array.ptr[axis];
        valid = count_of(pair) == 2 && value_integer(&pair->via.array.ptr[0], &range->begin[axis]) &&
                value_integer(&pair->via.array.ptr[1], &range->end[axis]);
        if (valid && range->end[axis] < range->begin[axis])
            return fail(cause, LK_ERR_ARGUMENT, "the range ends at %" PRId64 ", before it begins at %" PRId64,
                        range->end[axis], range->begin[axis]);
    }
    return valid ? LK_OK
                 : fail(cause, LK_ERR_ARGUMENT, "a range has a begin and an end for each of 1 to %d axes",
                        LK_MAX_AXES);
}

lk_status range_decode(const msgpack_object *bounds, const msgpack_object *tiling, struct range *range,
                       struct cause *cause)
{
    /* A tiling belongs to its range. */
    if (bounds)
        range->tiled_axes = 0;
    if (bounds && decode_bounds(bounds, range, cause) != LK_OK)
        return cause->status;
    if (!tiling)
        return LK_OK;
    range->tiled_axes = count_of(tiling);
    bool valid = range->tiled_axes >= 1 && range->tiled_axes <= LK_MAX_AXES;
    for (unsigned axis = 0; valid && axis < range->tiled_axes; axis++)
        valid = value_integer(&tiling->via.array.ptr[axis], &range->tile[axis]) && range->tile[axis] >= 1;
    return valid ? LK_OK
                 : fail(cause, LK_ERR_ARGUMENT, "a tiling has at least 1 point for each of 1 to %d axes",
                        LK_MAX_AXES);
}

static lk_status decode_into(const msgpack_object *map, struct recipe *recipe, struct cause *cause)
{
    const struct declaration *declaration = &recipe->kind->declaration;
    struct field results[LK_MAX_RESULTS];
    const msgpack_object *given[LK_MAX_RESULTS];
    unsigned count = declaration->result_count;
    for (unsigned i = 0; i < count; i++)
        results[i] = (struct field){declaration->results[i].name, .optional = true};
    if (declaration_match(&(struct declaration){.arguments = results, .argument_count = count}, map, given,
                          cause))
        return fail(cause, cause->status, "results: %s", cause->text);
    for (unsigned i = 0; i < count; i++)
        if (given[i] && text_decode("a scalar's name", given[i], &recipe->into[i], cause) != LK_OK)
            return cause->status;
    return LK_OK;
}

static lk_status decode_kind(struct request *request, const msgpack_object *map, struct recipe *recipe)
{
    const msgpack_object *given[KIND_FIELDS];
    struct cause *cause = &request->cause;
    union value repeat;
    if (declaration_match(&(struct declaration){DECLARE_ARGUMENTS(kind_fields)}, map, given, cause) ||
        field_decode(&kind_fields[REPEAT], given[REPEAT], &repeat, cause))
        return cause->status;
    recipe->repeat = (uint32_t)repeat.integer;

    struct object *module = NULL;
    if (value_is_text(given[KIND]))
        recipe->kind = catalogue_find_kind(&request->server->catalogue, given[KIND]->via.str.ptr,
                                           value_text_length(given[KIND]), &module);
    if (!recipe->kind)
        return fail(cause, LK_ERR_NOT_FOUND, "there is no kind %s (see `lkctl kinds`)",
                    quoted(given[KIND]).text);
    if (module && !object_use(request->object, module))
        return out_of_memory(cause);
    if (range_decode(given[RANGE], given[TILING], &recipe->range, cause) ||
        decode_into(given[INTO], recipe, cause))
        return cause->status;
    return arguments_decode(request, &recipe->kind->declaration, given[ARGS], recipe->arguments, recipe);
}

static lk_status decode_statement(const msgpack_object *map, struct recipe *recipe, struct cause *cause)
{
    const struct field *fields = statement_fields[recipe->form];
    const msgpack_object *given[2];
    union value value = {0};
    if (declaration_match(
            &(struct declaration){.arguments = fields, .argument_count = fields[1].name ? 2 : 1}, map, given,
            cause))
        return cause->status;
    if (recipe->form == RECIPE_LOOP) {
        lk_status status = field_decode(&fields[0], given[0], &value, cause);
        recipe->repeat = (uint32_t)value.integer;
        return status;
    }
    if (recipe->form == RECIPE_STOP && field_decode(&fields[1], given[1], &value, cause) != LK_OK)
        return cause->status;
    recipe->status = verdicts[value.integer];
    return recipe->form == RECIPE_END ? LK_OK : text_decode(fields[0].name, given[0], &recipe->text, cause);
}

lk_status step_decode(struct request *request, const msgpack_object *map, struct recipe *recipe)
{
    for (enum recipe_form form = RECIPE_SET; form <= RECIPE_RESULTS; form++) {
        if (value_given(map, statement_fields[form][0].name)) {
            recipe->form = form;
            return decode_statement(map, recipe, &request->cause);
        }
    }
    return decode_kind(request, map, recipe);
}
