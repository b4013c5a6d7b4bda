#include "client/lkctl/upload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Up to here a vector stays in host memory and needs no copy. Past it, each job's trips over PCIe cost more.
 */
enum { MAX_SHARED_BYTES = 1 << 20 };

bool is_loaded(const char *source)
{
    return *source == '@';
}

const char *object_name(const char *word)
{
    return word + is_loaded(word);
}

static size_t width_of(lk_element precision)
{
    return precision == LK_F32 ? sizeof(float) : sizeof(double);
}

static enum exit_status claim_source(struct session *session, const char *source)
{
    if (strcmp(source, "-") != 0)
        return EXIT_DONE;
    if (session->read_standard_input)
        return FAIL_WITH(EXIT_USAGE, "only one input can be -: put the other in a file");
    session->read_standard_input = true;
    return EXIT_DONE;
}

static enum exit_status check_range(const char *source, const struct array *array, lk_element precision)
{
    for (size_t i = 0; precision == LK_F32 && i < array->length; i++)
        if (isfinite(array->values[i]) && isinf((float)array->values[i]))
            return FAIL_WITH(EXIT_USAGE, "%s: %g is too large for single precision: use double", source,
                             array->values[i]);
    return EXIT_DONE;
}

/* The values in the given precision. *copy is for the caller to free. NULL means that memory ran out. */
static const void *in_precision(const struct array *array, lk_element precision, float **copy)
{
    if (precision == LK_F64)
        return array->values;
    *copy = malloc((array->length + 1) * sizeof(float));
    for (size_t i = 0; *copy && i < array->length; i++)
        (*copy)[i] = (float)array->values[i];
    return *copy;
}

static enum exit_status open_matrix(const struct session *session, const char *source, lk_matrix **matrix)
{
    const struct options *options = &session->options;
    enum exit_status status =
        session_check(session, lk_matrix_open(session->client, object_name(source), matrix), NULL);
    if (status || !(options->given & OPTION(PRECISION)) || lk_matrix_precision(*matrix) == options->precision)
        return status;
    return FAIL_WITH(EXIT_USAGE, "%s was loaded in %s precision: leave out --precision, or load it again",
                     source, precision_name(lk_matrix_precision(*matrix)));
}

static enum exit_status send_matrix(const struct session *session, const char *source,
                                    const struct sparse *sparse, lk_matrix **matrix)
{
    lk_element precision = session->options.precision;
    struct array values = {(size_t)sparse->offsets[sparse->rows], sparse->values};
    if (check_range(source, &values, precision))
        return EXIT_USAGE;
    float *copy = NULL;
    lk_csr csr = {.rows = sparse->rows,
                  .cols = sparse->cols,
                  .offsets = sparse->offsets,
                  .columns = sparse->columns,
                  .values = in_precision(&values, precision, &copy),
                  .precision = precision};
    if (!csr.values)
        return FAIL_WITH(EXIT_REFUSED, "%s: out of memory", source);
    lk_status outcome = lk_matrix_from_csr(session->client, &csr, matrix);
    free(copy);
    return session_check(session, outcome, source);
}

enum exit_status upload_matrix(struct session *session, const char *source, lk_matrix **matrix)
{
    if (is_loaded(source))
        return open_matrix(session, source, matrix);
    if (claim_source(session, source))
        return EXIT_USAGE;
    struct sparse sparse;
    struct format_error error;
    if (!sparse_load(source, &sparse, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    enum exit_status status = send_matrix(session, source, &sparse, matrix);
    sparse_free(&sparse);
    return status;
}

json_t *matrix_shape(const lk_matrix *matrix)
{
    return json_pack("{sI sI sI}", "rows", (json_int_t)lk_matrix_rows(matrix), "cols",
                     (json_int_t)lk_matrix_cols(matrix), "entries", (json_int_t)lk_matrix_entries(matrix));
}

enum exit_status vector_create(const struct session *session, struct vector *vector)
{
    bool shared = vector->shared || vector->length * width_of(vector->precision) <= MAX_SHARED_BYTES;
    lk_status outcome = lk_buffer_create_typed(session->client, shared ? LK_SHARED : LK_DEVICE,
                                               vector->precision, vector->length, &vector->buffer);
    return session_check(session, outcome, NULL);
}

enum exit_status vector_write(const struct session *session, const struct vector *vector,
                              const struct array *array)
{
    if (array->length == 0)
        return EXIT_DONE;
    float *copy = NULL;
    const void *values = in_precision(array, vector->precision, &copy);
    if (!values)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    lk_status outcome =
        lk_buffer_write(vector->buffer, 0, values, array->length * width_of(vector->precision));
    free(copy);
    return session_check(session, outcome, NULL);
}

static enum exit_status allocate(struct array *array, size_t length)
{
    *array = (struct array){length, calloc(length + 1, sizeof(double))};
    return array->values ? EXIT_DONE : FAIL_WITH(EXIT_REFUSED, "out of memory");
}

enum exit_status vector_download(const struct session *session, const struct vector *vector,
                                 struct array *array)
{
    if (allocate(array, vector->length))
        return EXIT_REFUSED;
    lk_status outcome =
        lk_buffer_read(vector->buffer, 0, array->values, array->length * width_of(vector->precision));
    /* Widening in place from the end overwrites only what has been read. */
    for (size_t i = array->length; vector->precision == LK_F32 && i-- > 0;) {
        float value = 0;
        memcpy(&value, (char *)array->values + i * sizeof value, sizeof value);
        array->values[i] = value;
    }
    return session_check(session, outcome, NULL);
}

/* A program may have left its buffer untyped. Then it holds what the job needs, as in a plan. */
static enum exit_status open_vector(const struct session *session, const char *source, lk_element needed,
                                    struct vector *loaded)
{
    enum exit_status status =
        session_check(session, lk_buffer_open(session->client, object_name(source), &loaded->buffer), NULL);
    if (status)
        return status;
    lk_element element = lk_buffer_element(loaded->buffer);
    loaded->precision = element == LK_BYTES ? needed : element;
    loaded->length = lk_buffer_size(loaded->buffer) / width_of(loaded->precision);
    if (loaded->precision != LK_F32 && loaded->precision != LK_F64)
        return FAIL_WITH(EXIT_USAGE, "%s holds integers, and a vector needs single or double precision",
                         source);
    return EXIT_DONE;
}

static enum exit_status read_values(struct session *session, const char *source, lk_element needed,
                                    struct array *array)
{
    if (is_loaded(source)) {
        struct vector loaded = {0};
        enum exit_status status = open_vector(session, source, needed, &loaded);
        return status ? status : vector_download(session, &loaded, array);
    }
    if (claim_source(session, source))
        return EXIT_USAGE;
    struct format_error error;
    return array_load(source, array, &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

enum exit_status vector_read_source(struct session *session, const char *source, const struct vector *vector,
                                    struct array *array)
{
    enum exit_status status = read_values(session, source, vector->precision, array);
    if (status)
        return status;
    if (vector->length != ANY_LENGTH && array->length != vector->length)
        return FAIL_WITH(EXIT_USAGE, "%s: the length is %zu but must be %zu, a value for %s", source,
                         array->length, vector->length, vector->one_value_for);
    return check_range(source, array, vector->precision);
}

static enum exit_status make_ones(struct array *array, size_t length)
{
    if (allocate(array, length))
        return EXIT_REFUSED;
    for (size_t i = 0; i < length; i++)
        array->values[i] = 1;
    return EXIT_DONE;
}

static enum exit_status upload_copy(struct session *session, const char *source, struct vector *vector)
{
    struct array array = {0};
    enum exit_status status =
        source ? vector_read_source(session, source, vector, &array) : make_ones(&array, vector->length);
    vector->length = array.length;
    if (!status)
        status = vector_create(session, vector);
    if (!status)
        status = vector_write(session, vector, &array);
    array_free(&array);
    return status;
}

enum exit_status upload_vector(struct session *session, const char *source, struct vector *vector)
{
    if (!source || !is_loaded(source) || vector->shared)
        return upload_copy(session, source, vector);
    struct vector loaded = {0};
    enum exit_status status = open_vector(session, source, vector->precision, &loaded);
    if (status)
        return status;
    if (loaded.precision != vector->precision || loaded.length != vector->length)
        return upload_copy(session, source, vector);
    vector->buffer = loaded.buffer;
    return EXIT_DONE;
}
