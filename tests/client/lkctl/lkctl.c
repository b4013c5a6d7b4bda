#include "tests/client/lkctl/lkctl.h"

#include <errno.h>
#include <stdarg.h>

#include "tests/support/client.h"

json_t *parse_report(const char *text)
{
    static json_t *object;
    json_decref(object);
    object = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    ck_assert_msg(json_is_object(object), "not one JSON object: %.900s", text);
    return object;
}

json_t *lkctl_json(const char *format, ...)
{
    char arguments[2048];
    va_list list;
    va_start(list, format);
    vsnprintf(arguments, sizeof arguments, format, list);
    va_end(list);
    struct outcome outcome = shell("lkctl --json %s", arguments);
    ck_assert_msg(outcome.status == 0, "lkctl %s ended with %d: %.900s", arguments, outcome.status,
                  outcome.err);
    return parse_report(outcome.out);
}

static json_t *find(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return value ? value : json_object_get(json_object_get(object, "result"), key);
}

double number_in(json_t *object, const char *key)
{
    ck_assert_msg(json_is_number(find(object, key)), "\"%s\" is no number", key);
    return json_number_value(find(object, key));
}

const char *text_in(json_t *object, const char *key)
{
    ck_assert_msg(json_is_string(find(object, key)), "\"%s\" is no text", key);
    return json_string_value(find(object, key));
}

json_t *result_of(json_t *report)
{
    return json_deep_copy(json_object_get(report, "result"));
}

void expect_result(json_t *report, json_t *wanted)
{
    json_t *found = json_object_get(report, "result");
    ck_assert_msg(json_equal(found, wanted), "%.900s is not %.900s", json_dumps(found, 0),
                  json_dumps(wanted, 0));
    json_decref(wanted);
}

json_t *named(json_t *answer, const char *list, const char *name)
{
    json_t *items = json_object_get(answer, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (strcmp(text_in(json_array_get(items, i), "name"), name) == 0)
            return json_array_get(items, i);
    return NULL;
}

json_t *expect_report(int status, const char *message, const char *command)
{
    struct outcome outcome = shell("%s", command);
    ck_assert_msg(outcome.status == status, "%s ended with %d: %.900s", command, outcome.status, outcome.err);
    assert_contains(outcome.err, message);
    return parse_report(outcome.out);
}

void expect_failure(const char *arguments, int status, const char *message)
{
    struct outcome outcome = shell("lkctl %s", arguments);
    ck_assert_msg(outcome.status == status, "lkctl %s ended with %d: %.900s", arguments, outcome.status,
                  outcome.err);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, message);
    ck_assert_msg(strncmp(outcome.err, "lkctl: ", 7) == 0 &&
                      strcspn(outcome.err, "\n") + 1 == strlen(outcome.err),
                  "not one line from lkctl: %.900s", outcome.err);
}

void expect_file(const char *path, const char *text)
{
    char *found = file_read(path, NULL);
    ck_assert_str_eq(found, text);
    free(found);
}

/* The header fills 128 bytes, as numpy.save() pads it. */
enum { NPY_HEADER_BYTES = 128 };

void write_npy(const char *path, const char *type, const char *shape, const void *elements, size_t bytes)
{
    char header[NPY_HEADER_BYTES];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': %s, }", type, shape);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "\223NUMPY\1%cv%c%-117s\n", 0, 0, header);
    fwrite(elements, 1, bytes, file);
    ck_assert_int_eq(fclose(file), 0);
}

void expect_npy(const char *path, const char *type, const char *shape, const void *elements, size_t bytes)
{
    size_t size = 0;
    char *found = file_read(path, &size);
    ck_assert_uint_eq(size, NPY_HEADER_BYTES + bytes);
    ck_assert_mem_eq(found + NPY_HEADER_BYTES, elements, bytes);
    found[NPY_HEADER_BYTES - 1] = '\0';
    assert_contains(found + 10, type + 1);
    assert_contains(found + 10, shape);
    free(found);
}

void expect_complex_array(const char *path, const double *values, size_t length)
{
    struct array array = must_load_array(path);
    ck_assert(array.is_complex);
    ck_assert_uint_eq(array.length, length);
    for (size_t i = 0; i < 2 * length; i++)
        ck_assert_double_eq(array.values[i], values[i]);
    array_free(&array);
}

lk_client *connect_awkwardly(void)
{
    static char name[] = AWKWARD_NAME;
    program_invocation_short_name = name;
    return client_connect("ring");
}

pid_t daemon_with_samples(void)
{
    pid_t daemon = daemon_start("");
    lkctl_json("module load \"$LK_TEST_FILES/kernels/modules/samples.c\"");
    return daemon;
}

void write_small_matrix(void)
{
    file_write_text("a.mtx",
                    "%%MatrixMarket matrix coordinate real general\n2 3 4\n1 1 1\n1 2 2\n2 2 3\n2 3 4\n");
}
