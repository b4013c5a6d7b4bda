/* Picks the generator or the format that a source or an output path stands for. */
#include "client/formats/formats.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/generate.h"
#include "client/formats/output.h"

static const struct {
    const char *extension;
    const struct format *format;
} formats[] = {
    {".npy", &format_npy},
    {".mtx", &format_mtx},
    {".csv", &format_text},
    {".txt", &format_text},
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static bool has_suffix(const char *text, size_t length, const char *suffix)
{
    size_t wanted = strlen(suffix);
    return length >= wanted && strncasecmp(text + length - wanted, suffix, wanted) == 0;
}

static const struct format *by_extension(const char *path, size_t length)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (has_suffix(path, length, formats[i].extension))
            return formats[i].format;
    return NULL;
}

static const struct format *by_source_name(const char *source)
{
    size_t length = strlen(source);
    return by_extension(source, has_suffix(source, length, ".gz") ? length - strlen(".gz") : length);
}

/* The content comes first, since a pipe has no extension. */
static const struct format *identify(const struct input *input, const struct format *otherwise)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (formats[i].format->recognises && formats[i].format->recognises(input->buffer))
            return formats[i].format;
    const struct format *named = by_source_name(input->name);
    return named ? named : otherwise;
}

enum content source_content(const char *source)
{
    const struct format *format = by_source_name(source);
    return format && !format->read_sparse ? CONTENT_ARRAY : CONTENT_MATRIX;
}

bool sparse_load(const char *source, struct sparse *matrix, struct format_error *error)
{
    *matrix = (struct sparse){0};
    if (generate_knows(source))
        return generate_sparse(source, matrix, error);
    struct input input;
    if (!input_open(&input, source, error))
        return false;
    const struct format *format = identify(&input, &format_mtx);
    bool done = format->read_sparse ? format->read_sparse(&input, matrix)
                                    : INPUT_FAIL(&input, "not a matrix in the Matrix Market format");
    input_close(&input);
    if (!done)
        sparse_free(matrix);
    return done;
}

bool array_load(const char *source, struct array *array, struct format_error *error)
{
    *array = (struct array){0};
    if (generate_knows(source))
        return generate_array(source, array, error);
    struct input input;
    if (!input_open(&input, source, error))
        return false;
    bool done = identify(&input, &format_text)->read_array(&input, array);
    input_close(&input);
    if (!done)
        array_free(array);
    return done;
}

void array_free(struct array *array)
{
    free(array->values);
    *array = (struct array){0};
}

static const struct format *start_output(struct output *output, const char *path, struct format_error *error)
{
    const struct format *format = by_extension(path, strlen(path));
    if (!format)
        error_set(error, path, 0, "the name of an output file ends in .npy, .mtx, .csv or .txt");
    return format && output_open(output, path, error) ? format : NULL;
}

bool array_check_path(const char *path, struct format_error *error)
{
    struct output output;
    if (!start_output(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}

bool array_save(const char *path, const struct array *array, lk_element precision, struct format_error *error)
{
    struct output output;
    const struct format *format = start_output(&output, path, error);
    if (!format)
        return false;
    format->write_array(output.file, array, precision);
    return output_commit(&output, error);
}
