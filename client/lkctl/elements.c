#include "client/lkctl/elements.h"

#include "client/formats/integers.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/vector.h"

enum exit_status elements_pack(struct array *array, lk_element element, const char *source, void **elements)
{
    const struct integer_type *type = integer_type_of(element);
    enum exit_status status = EXIT_DONE;
    if (array->is_complex && !element_is_complex(element)) {
        status = FAIL_WITH(EXIT_USAGE, "%s: the values are complex, but %s is needed", source,
                           element_names[element]);
    } else if (!type) {
        status = convert_to_elements(array, element, source, elements);
    } else {
        for (size_t i = 0; i < array->length; i++)
            word_to_element(array->values[i], type, (char *)array->values + i * type->bytes);
        *elements = array->values;
        array->values = NULL;
    }
    array_free(array);
    return status;
}

enum exit_status elements_load(const char *source, lk_element element, struct shape *shape, void **elements)
{
    struct grid grid;
    struct format_error error;
    if (!grid_load_as(source, &(struct grid_request){.element = element}, &grid, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    *shape = grid.shape;
    return elements_pack(&grid.array, element, source, elements);
}

size_t elements_count(const lk_buffer *loaded, lk_element element)
{
    return lk_buffer_size(loaded) / element_size(vector_element_in(loaded, element));
}

/* As vector_download_loaded(), but integers become words. */
static enum exit_status download_exactly(const struct session *session, lk_buffer *buffer, lk_element element,
                                         struct array *array)
{
    const struct integer_type *type = integer_type_of(element);
    if (!type)
        return vector_download_loaded(session, buffer, element, array);
    if (vector_allocate(array, elements_count(buffer, element), false))
        return EXIT_REFUSED;
    lk_status outcome = lk_buffer_read(buffer, 0, array->values, array->length * type->bytes);
    for (size_t i = array->length; i-- > 0;)
        array->values[i] = word_from_element((char *)array->values + i * type->bytes, type);
    return session_check(session, outcome, NULL);
}

enum exit_status elements_download(const struct session *session, const char *source, lk_buffer *loaded,
                                   lk_element element, void **elements)
{
    const struct integer_type *type = integer_type_of(element);
    lk_element held = vector_element_in(loaded, element);
    struct array array;
    struct format_error error;
    enum exit_status status =
        (type ? download_exactly : vector_download_loaded)(session, loaded, held, &array);
    if (!status && type && !array.is_complex && !words_convert(&array, held, type, source, &error))
        status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    if (!status)
        return elements_pack(&array, element, source, elements);
    array_free(&array);
    return status;
}

enum exit_status elements_save_like(const struct session *session, lk_buffer *buffer, struct grid grid,
                                    const char *path)
{
    lk_element element = path_is_picture(path) ? LK_F64 : lk_buffer_element(buffer);
    struct format_error error;
    enum exit_status status = download_exactly(session, buffer, element, &grid.array);
    if (!status &&
        !grid_save(path, &grid, integer_type_of(element) ? element : element_precision(element), &error))
        status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    array_free(&grid.array);
    return status;
}

enum exit_status elements_save(const struct session *session, lk_buffer *buffer, const struct shape *shape,
                               const char *path)
{
    struct grid form = {.shape = shape ? *shape : (struct shape){1, .sides = {lk_buffer_length(buffer)}}};
    return elements_save_like(session, buffer, form, path);
}
