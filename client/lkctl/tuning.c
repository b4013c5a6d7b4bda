#include "client/lkctl/tuning.h"

#include <ctype.h>
#include <string.h>

#include "client/choices.h"
#include "client/formats/input.h"
#include "client/formats/output.h"
#include "client/lkctl/values.h"

#define MARK "lkd poisson options"
#define ADVICE ": make the file with --tune"

/* Users keep these files. A change of their keys takes a new version, and the old ones must still be read. */
enum { VERSION = 1 };

json_t *tuning_describe(const lk_solver_options *options)
{
    return json_pack("{ss ss sI}", "method", method_names[options->method], "transform",
                     transform_names[options->transform], "tile", (json_int_t)options->tile);
}

bool tuning_check_path(const char *path, struct format_error *error)
{
    if (strcmp(path, "-") == 0)
        return FAIL(error, path, "standard output is for the report: give --tune a file, such as tuned.json");
    return output_check(path, error);
}

bool tuning_save(const char *path, const lk_solver_options *options, struct format_error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    json_t *object = json_pack("{ss si}", "format", MARK, "version", VERSION);
    bool written = json_object_update_new(object, tuning_describe(options)) == 0 &&
                   json_dumpf(object, output.file, JSON_INDENT(2)) == 0 && putc('\n', output.file) != EOF;
    json_decref(object);
    return output_end(&output, written, error);
}

static bool check_version(struct input *input, json_t *object)
{
    const char *mark = json_string_value(json_object_get(object, "format"));
    json_t *version = json_object_get(object, "version");
    if (!mark || strcmp(mark, MARK) != 0 || !json_is_integer(version))
        return INPUT_FAIL(input, "it lacks \"format\": \"" MARK "\" or a \"version\"" ADVICE);
    return json_integer_value(version) == VERSION ||
           INPUT_FAIL(input, "version %lld, but this lkctl reads version %d" ADVICE,
                      json_integer_value(version), VERSION);
}

static bool take_choice(struct input *input, const char *key, const char *text, const struct value_type *type,
                        void *field)
{
    return value_parse(type, text, field) ||
           INPUT_FAIL(input, "\"%s\" is %s, not \"%.40s\"", key, type->expected, text);
}

/* An unknown key is refused: if it is a slip for a known one, the bits would change unnoticed. */
static bool unpack(struct input *input, json_t *object, lk_solver_options *options)
{
    const char *method = NULL, *transform = "auto";
    json_int_t tile = 0;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, JSON_STRICT, "{ss si ss s?s s?I}", "format", &(const char *){NULL},
                       "version", &(int){0}, "method", &method, "transform", &transform, "tile", &tile) != 0)
        return INPUT_FAIL(input, "%s" ADVICE, fault.text);
    if (tile != 0 && (tile < LEAST_TILE || tile > MOST_TILE))
        return INPUT_FAIL(input, "\"tile\" is from %d to %d, not %lld", LEAST_TILE, MOST_TILE, tile);
    *options = (lk_solver_options){.tile = tile};
    return take_choice(input, "method", method, &method_type, &options->method) &&
           take_choice(input, "transform", transform, &transform_type, &options->transform);
}

static bool parse(struct input *input, lk_solver_options *options)
{
    if (!input->drained)
        return INPUT_FAIL(input, "far too long for a solver's options" ADVICE);
    char *text = skip_byte_order_mark(input->buffer);
    /* Every key and value is a keyword, which may be in any case. */
    for (char *next = text; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    json_error_t fault;
    json_t *object =
        json_loadb(text, input->end - (size_t)(text - input->buffer), JSON_REJECT_DUPLICATES, &fault);
    if (!object) {
        input->line = fault.line;
        return INPUT_FAIL(input, "not JSON (%s)" ADVICE, fault.text);
    }
    bool done = check_version(input, object) && unpack(input, object, options);
    json_decref(object);
    return done;
}

bool tuning_load(const char *path, lk_solver_options *options, struct format_error *error)
{
    struct input input;
    if (!input_open(&input, path, error))
        return false;
    bool done = parse(&input, options);
    input_close(&input);
    return done;
}
