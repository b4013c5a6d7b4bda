#include "client/lkctl/typed.h"

#include <stdlib.h>

#include "client/formats/integers.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/elements.h"
#include "client/lkctl/object.h"
#include "client/lkctl/vector.h"

static enum exit_status read_file(const struct grid_request *request, struct typed *typed)
{
    struct format_error error;
    if (!grid_load_as(typed->source, request, &typed->grid, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    typed->element = element_for(typed->grid.element, typed->grid.array.is_complex);
    return EXIT_DONE;
}

static enum exit_status open_loaded(const struct session *session, lk_element wanted, struct typed *typed)
{
    union object object = {0};
    enum exit_status status = object_open_loaded(session, CONTENT_ARRAY, typed->source, &object);
    if (status)
        return status;
    typed->loaded = object.buffer;
    typed->element =
        vector_element_in(object.buffer, wanted == LK_BYTES ? session->options.precision : wanted);
    typed->grid.shape = (struct shape){1, .sides = {elements_count(object.buffer, typed->element)}};
    return EXIT_DONE;
}

enum exit_status typed_open(const struct session *session, const char *source, struct grid_request request,
                            struct typed *typed)
{
    bool has_precision = session->options.given[OPTION_PRECISION];
    *typed = (struct typed){.source = source};
    request.may_round |= has_precision;
    enum exit_status status =
        is_loaded(source) ? open_loaded(session, request.element, typed) : read_file(&request, typed);
    if (request.element != LK_BYTES) {
        typed->element = request.element;
    } else if (has_precision && !integer_type_of(typed->element)) {
        typed->element = element_for(session->options.precision, element_is_complex(typed->element));
        typed->grid.dtype = (struct dtype){""};
    }
    return status;
}

enum exit_status typed_upload(const struct session *session, struct typed *typed, bool shared,
                              lk_buffer **buffer)
{
    if (typed->loaded && !shared && lk_buffer_element(typed->loaded) == typed->element) {
        *buffer = typed->loaded;
        return EXIT_DONE;
    }
    struct vector vector = {typed->element, shape_length(&typed->grid.shape), .shared = shared};
    const char *name = source_name(typed->source);
    void *elements = NULL;
    enum exit_status status = typed->loaded
                                  ? elements_download(session, name, typed->loaded, typed->element, &elements)
                                  : elements_pack(&typed->grid.array, typed->element, name, &elements);
    if (!status)
        status = vector_upload(session, &vector, elements, buffer);
    free(elements);
    return status;
}

struct key {
    char text[32];
};

static struct key key_of(const char *prefix, const char *name)
{
    struct key key;
    snprintf(key.text, sizeof key.text, "%s%s", prefix, name);
    return key;
}

void typed_describe(const struct typed *typed, const char *prefix, json_t *result)
{
    json_object_set_new(result, key_of(prefix, "type").text, json_string(element_names[typed->element]));
    if (*typed->grid.dtype.text)
        json_object_set_new(result, key_of(prefix, "dtype").text, json_string(typed->grid.dtype.text));
}

enum exit_status typed_save(const struct session *session, lk_buffer *buffer, struct shape shape,
                            const char *prefix, json_t *result, const char *path)
{
    struct grid form = {.shape = shape};
    snprintf(form.dtype.text, sizeof form.dtype.text, "%.2s",
             string_of(result, key_of(prefix, "dtype").text));
    return elements_save_like(session, buffer, form, path);
}
