#include "client/lkctl/vector.h"

#include <math.h>
#include <stdlib.h>

#include "client/formats/error.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/object.h"
#include "protocol/element.h"

/* Up to here a vector stays in host memory and needs no copy. Past it, each job's trips over PCIe cost more.
 */
enum { MAX_SHARED_BYTES = 1 << 20 };

lk_place vector_place(const struct vector *vector)
{
    bool small = vector->length * element_size(vector->element) <= MAX_SHARED_BYTES;
    return vector->shared || small ? LK_SHARED : LK_DEVICE;
}

enum exit_status vector_create(const struct session *session, const struct vector *vector, lk_buffer **buffer)
{
    lk_status outcome = lk_buffer_create_typed(session->client, vector_place(vector), vector->element,
                                               vector->length, buffer);
    return session_check(session, outcome, NULL);
}

enum exit_status vector_upload(const struct session *session, const struct vector *vector,
                               const void *elements, lk_buffer **buffer)
{
    enum exit_status status = vector_create(session, vector, buffer);
    if (status)
        return status;
    return session_check(session, lk_buffer_write(*buffer, 0, elements, lk_buffer_size(*buffer)), NULL);
}

enum exit_status vector_read(const struct session *session, lk_buffer *buffer, void **elements)
{
    *elements = malloc(lk_buffer_size(buffer) + 1);
    if (!*elements)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    return session_check(session, lk_buffer_read(buffer, 0, *elements, lk_buffer_size(buffer)), NULL);
}

enum exit_status vector_allocate(struct array *array, size_t length, bool is_complex)
{
    *array = (struct array){length, calloc(length + 1, (is_complex ? 2 : 1) * sizeof(double)), is_complex};
    return array->values ? EXIT_DONE : FAIL_WITH(EXIT_REFUSED, "out of memory");
}

static enum exit_status download_as(const struct session *session, lk_buffer *buffer, lk_element element,
                                    struct array *array)
{
    if (vector_allocate(array, lk_buffer_size(buffer) / element_size(element), element_is_complex(element)))
        return EXIT_REFUSED;
    lk_status outcome = lk_buffer_read(buffer, 0, array->values, array->length * element_size(element));
    convert_from_elements(array, element);
    return session_check(session, outcome, NULL);
}

enum exit_status vector_download(const struct session *session, lk_buffer *buffer, struct array *array)
{
    return download_as(session, buffer, lk_buffer_element(buffer), array);
}

lk_element vector_element_in(const lk_buffer *buffer, lk_element expected)
{
    return lk_buffer_element(buffer) == LK_BYTES ? expected : lk_buffer_element(buffer);
}

enum exit_status vector_download_loaded(const struct session *session, lk_buffer *buffer, lk_element expected,
                                        struct array *array)
{
    return download_as(session, buffer, vector_element_in(buffer, expected), array);
}

static double norm2(const struct array *y)
{
    /* On x86-64 and Arm a long double has the range to square any double. */
    long double squares = 0;
    for (size_t i = 0; i < (y->is_complex ? 2 * y->length : y->length); i++)
        squares += (long double)y->values[i] * y->values[i];
    return (double)sqrtl(squares);
}

enum exit_status vector_report(const struct session *session, lk_buffer *buffer, json_t *result)
{
    const char *path = session->options.output;
    struct array y;
    struct format_error error;
    enum exit_status status = vector_download(session, buffer, &y);
    if (!status)
        json_object_set_new(result, "norm2", report_number(norm2(&y)));
    if (!status && path && !array_save(path, &y, element_precision(lk_buffer_element(buffer)), &error))
        status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    array_free(&y);
    return status;
}

enum exit_status operand_open(const struct session *session, const char *source, struct operand *operand)
{
    *operand = (struct operand){.source = source};
    if (!source)
        return EXIT_DONE;
    if (is_loaded(source)) {
        union object object = {0};
        enum exit_status status = object_open_loaded(session, CONTENT_ARRAY, source, &object);
        operand->loaded = object.buffer;
        return status;
    }
    struct format_error error;
    return array_load(source, &operand->array, &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

bool operand_is_complex(const struct operand *operand)
{
    return operand->loaded ? element_is_complex(lk_buffer_element(operand->loaded))
                           : operand->array.is_complex;
}

static enum exit_status make_ones(struct array *array, size_t length)
{
    /* A file of two lines can have billions of columns. */
    struct format_error error;
    if (!memory_suffices((double)length * sizeof(double), "a vector of ones", &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    if (vector_allocate(array, length, false))
        return EXIT_REFUSED;
    for (size_t i = 0; i < length; i++)
        array->values[i] = 1;
    return EXIT_DONE;
}

enum exit_status operand_fetch(const struct session *session, struct operand *operand,
                               const struct vector *vector)
{
    struct array *array = &operand->array;
    if (!operand->source)
        return make_ones(array, vector->length);
    enum exit_status status = EXIT_DONE;
    if (operand->loaded)
        status = vector_download_loaded(session, operand->loaded, vector->element, array);
    if (status || array->length == vector->length)
        return status;
    return FAIL_WITH(EXIT_USAGE, "%s: the length is %zu but must be %zu, a value for %s", operand->source,
                     array->length, vector->length, vector->one_value_for);
}

enum exit_status operand_take(const struct session *session, struct operand *operand,
                              const struct vector *vector, void **elements)
{
    enum exit_status status = operand_fetch(session, operand, vector);
    const char *name = operand->source ? operand->source : "a vector of ones";
    return status ? status : convert_to_elements(&operand->array, vector->element, name, elements);
}

static bool serves_as_it_is(const lk_buffer *loaded, const struct vector *vector)
{
    return !vector->shared && vector_element_in(loaded, vector->element) == vector->element &&
           lk_buffer_size(loaded) == vector->length * element_size(vector->element);
}

enum exit_status operand_upload(const struct session *session, struct operand *operand,
                                const struct vector *vector, lk_buffer **buffer)
{
    if (operand->loaded && serves_as_it_is(operand->loaded, vector)) {
        *buffer = operand->loaded;
        return EXIT_DONE;
    }
    void *elements = NULL;
    enum exit_status status = operand_take(session, operand, vector, &elements);
    if (!status)
        status = vector_upload(session, vector, elements, buffer);
    free(elements);
    return status;
}
