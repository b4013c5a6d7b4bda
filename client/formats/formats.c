/* Picks the generator or the format that a source or an output path stands for. */
#include "client/formats/formats.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/generate.h"
#include "client/formats/integers.h"
#include "client/formats/output.h"
#include "client/formats/own_type.h"

/* Content is tried in this order: an archive comes before the formats whose marks its members may show. */
static const struct extension {
    const char *text;
    const struct format *format;
    enum content content;
} extensions[] = {
    {".tar", &format_tar, CONTENT_MATRIX},    {".tgz", &format_tar, CONTENT_MATRIX},
    {".npz", &format_npz, CONTENT_MATRIX},    {".npy", &format_npy, CONTENT_ARRAY},
    {".mtx", &format_mtx, CONTENT_MATRIX},    {".mm", &format_mtx, CONTENT_MATRIX},
    {".gr", &format_dimacs, CONTENT_GRAPH},   {".dimacs", &format_dimacs, CONTENT_GRAPH},
    {".graph", &format_metis, CONTENT_GRAPH}, {".metis", &format_metis, CONTENT_GRAPH},
    {".edges", &format_edges, CONTENT_GRAPH}, {".edgelist", &format_edges, CONTENT_GRAPH},
    {".el", &format_edges, CONTENT_GRAPH},    {".csv", &format_text, CONTENT_ARRAY},
    {".tsv", &format_text, CONTENT_ARRAY},    {".txt", &format_text, CONTENT_ARRAY},
};

enum { EXTENSION_COUNT = sizeof extensions / sizeof *extensions };

static bool has_suffix(const char *text, size_t length, const char *suffix)
{
    size_t wanted = strlen(suffix);
    return length >= wanted && strncasecmp(text + length - wanted, suffix, wanted) == 0;
}

bool path_ends_in(const char *path, const char *extension)
{
    return has_suffix(path, strlen(path), extension);
}

static const struct extension *extension_of(const char *path, size_t length)
{
    for (size_t i = 0; i < EXTENSION_COUNT; i++)
        if (has_suffix(path, length, extensions[i].text))
            return &extensions[i];
    return NULL;
}

static const struct extension *extension_of_source(const char *source)
{
    size_t length = strlen(source);
    return extension_of(source, has_suffix(source, length, ".gz") ? length - strlen(".gz") : length);
}

bool path_has_format(const char *path)
{
    return extension_of_source(path);
}

enum content source_content(const char *source)
{
    if (generate_knows(source))
        return generate_has_matrix(source) ? CONTENT_MATRIX : CONTENT_ARRAY;
    const struct extension *extension = extension_of_source(source);
    return extension ? extension->content : CONTENT_MATRIX;
}

/* The content comes first, since a pipe has no extension. */
static const struct format *identify(const struct input *input)
{
    for (size_t i = 0; i < EXTENSION_COUNT; i++)
        if (extensions[i].format->recognises && extensions[i].format->recognises(input))
            return extensions[i].format;
    const struct extension *extension = extension_of_source(input->name);
    return extension ? extension->format : &format_text;
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    const struct format *format = identify(input);
    return input_check_unpacked(input) &&
           (format->read_sparse ? format->read_sparse(input, matrix)
                                : INPUT_FAIL(input, "%s holds a graph, not a matrix", format->name));
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    const struct format *format = identify(input);
    if (format == &format_text)
        format = metis_is_likely(input) ? &format_metis : &format_edges;
    return input_check_unpacked(input) && format->read_graph(input, graph);
}

static bool refuse_format(struct input *input, const char *wanted, const struct format *format)
{
    return INPUT_FAIL(input, "%s cannot be read from %s: give .npy, .mtx, .csv or .txt", wanted,
                      format->name);
}

bool array_read(struct input *input, struct array *array)
{
    const struct format *format = identify(input);
    return input_check_unpacked(input) &&
           (format->read_array ? format->read_array(input, array) : refuse_format(input, "a vector", format));
}

static bool read_grid(struct input *input, struct grid *grid)
{
    const struct format *format = identify(input);
    return input_check_unpacked(input) &&
           (format->read_grid ? format->read_grid(input, grid) : refuse_format(input, "a grid", format));
}

static bool end_input(struct input *input, bool done)
{
    input_close(input);
    return done;
}

bool sparse_load(const char *source, struct sparse *matrix, struct format_error *error)
{
    *matrix = (struct sparse){0};
    if (generate_knows(source))
        return generate_sparse(source, matrix, error);
    struct input input;
    if (input_open(&input, source, error) && end_input(&input, read_sparse(&input, matrix)))
        return true;
    sparse_free(matrix);
    return false;
}

bool graph_load(const char *source, struct digraph *graph, struct format_error *error)
{
    *graph = (struct digraph){0};
    if (generate_knows(source))
        return generate_graph(source, graph, error);
    struct input input;
    if (input_open(&input, source, error) && end_input(&input, read_graph(&input, graph)))
        return true;
    graph_free(graph);
    return false;
}

bool array_load(const char *source, struct array *array, struct format_error *error)
{
    *array = (struct array){0};
    if (generate_knows(source))
        return generate_array(source, array, error);
    struct input input;
    if (input_open(&input, source, error) && end_input(&input, array_read(&input, array)))
        return true;
    array_free(array);
    return false;
}

static bool generate_as(const char *source, const struct grid_request *request, struct grid *grid,
                        struct format_error *error)
{
    const struct integer_type *integers = integer_type_of(request->element);
    struct column_names none = {.columns = request->columns};
    grid->element = request->element == LK_BYTES ? LK_F64 : request->element;
    return (request->vector ? generate_array(source, &grid->array, error)
                            : generate_grid(source, grid, error)) &&
           (!integers || words_convert(&grid->array, LK_F64, integers, source, error)) &&
           (!request->columns || column_names_apply(&none, source, grid, error));
}

static bool read_as(const char *source, const struct grid_request *request, struct grid *grid,
                    struct format_error *error)
{
    struct input input;
    if (!input_open(&input, source, error))
        return false;
    struct own_type own = {request->element, .may_round = request->may_round};
    struct column_names names = {.columns = request->columns};
    input.integers = integer_type_of(request->element);
    input.own = request->element == LK_BYTES ? &own : NULL;
    input.names = request->columns ? &names : NULL;
    input.may_be_empty = request->may_be_empty;
    bool done =
        end_input(&input, request->vector ? array_read(&input, &grid->array) : read_grid(&input, grid));
    grid->element = own.element;
    grid->dtype = own.dtype;
    return done && (!request->columns || column_names_apply(&names, input.name, grid, error));
}

bool grid_load_as(const char *source, const struct grid_request *request, struct grid *grid,
                  struct format_error *error)
{
    *grid = (struct grid){0};
    bool done = (generate_knows(source) ? generate_as : read_as)(source, request, grid, error);
    if (!done)
        array_free(&grid->array);
    if (request->vector)
        grid->shape = (struct shape){1, .sides = {grid->array.length}};
    return done;
}

bool grid_load(const char *source, struct grid *grid, struct format_error *error)
{
    return grid_load_as(source, &(struct grid_request){.element = LK_F64}, grid, error);
}

void array_free(struct array *array)
{
    free(array->values);
    *array = (struct array){0};
}

bool array_make_complex(struct array *array)
{
    double *values = reallocarray(array->values, array->length + 1, 2 * sizeof *values);
    if (!values)
        return false;
    for (size_t i = array->length; i-- > 0;) {
        values[2 * i] = values[i];
        values[2 * i + 1] = 0;
    }
    *array = (struct array){array->length, values, true};
    return true;
}

bool path_is_picture(const char *path)
{
    return path_ends_in(path, ".png");
}

enum product { VECTOR, GRID, MATRIX };

static const struct format *writer_of(const char *path, enum product product, struct format_error *error)
{
    static const char *const endings[] = {[VECTOR] = ".npy, .mtx, .csv or .txt",
                                          [GRID] = ".npy, .mtx, .csv or .txt, or .png for a picture",
                                          [MATRIX] = ".mtx or .npz for a matrix"};
    if (product == GRID && path_is_picture(path))
        return &format_heatmap;
    const struct extension *extension = extension_of(path, strlen(path));
    const struct format *format = extension ? extension->format : NULL;
    if (format && (product == MATRIX ? format->write_sparse != NULL : format->write_grid != NULL))
        return format;
    error_set(error, path, 0, "the name of an output file ends in %s", endings[product]);
    return NULL;
}

bool path_takes_array(const char *path)
{
    return writer_of(path, VECTOR, &(struct format_error){""});
}

bool array_check_path(const char *path, struct format_error *error)
{
    return writer_of(path, VECTOR, error) && output_check(path, error);
}

bool grid_check_path(const char *path, struct format_error *error)
{
    return writer_of(path, GRID, error) && output_check(path, error);
}

bool sparse_check_path(const char *path, struct format_error *error)
{
    return writer_of(path, MATRIX, error) && output_check(path, error);
}

bool array_save(const char *path, const struct array *array, lk_element precision, struct format_error *error)
{
    struct grid column = {*array, .shape = {1, .sides = {array->length}}};
    return writer_of(path, VECTOR, error) && grid_save(path, &column, precision, error);
}

bool grid_save(const char *path, const struct grid *grid, lk_element precision, struct format_error *error)
{
    struct output output;
    const struct format *format = writer_of(path, GRID, error);
    return format && output_open(&output, path, error) &&
           output_end(&output, format->write_grid(&output, grid, precision), error);
}

bool sparse_save(const char *path, const struct sparse *matrix, lk_element precision,
                 struct format_error *error)
{
    struct output output;
    const struct format *format = writer_of(path, MATRIX, error);
    return format && output_open(&output, path, error) &&
           output_end(&output, format->write_sparse(output.file, matrix, precision), error);
}
