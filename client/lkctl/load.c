#include <unistd.h>

#include "client/formats/generate.h"
#include "client/formats/integers.h"
#include "client/lkctl/commands.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/graph.h"
#include "client/lkctl/matrix.h"
#include "client/lkctl/object.h"
#include "client/lkctl/typed.h"

static void add_element(json_t *facts, lk_element element)
{
    json_object_set_new(facts, "precision", json_string(precision_name(element_precision(element))));
    json_object_set_new(facts, "complex", json_boolean(element_is_complex(element)));
}

static enum exit_status load_matrix(const struct session *session, const char *source, union object *object,
                                    json_t *facts)
{
    enum exit_status status = matrix_upload(session, source, false, &object->matrix);
    if (status)
        return status;
    add_element(facts, lk_matrix_precision(object->matrix));
    json_object_update_new(facts, matrix_shape(object->matrix));
    return EXIT_DONE;
}

static enum exit_status load_graph(const struct session *session, const char *source, union object *object,
                                   json_t *facts)
{
    enum exit_status status = graph_upload(session, source, &object->graph);
    if (!status)
        json_object_update_new(facts, graph_shape(object->graph));
    return status;
}

/* Full matrices and edge lists have the same extensions as arrays, so a grid is taken only when asked for. */
static enum exit_status read_array(const struct options *options, const char *source, struct grid *grid)
{
    struct format_error error;
    struct grid_request request = {options->given[OPTION_PRECISION] ? options->precision : options->type,
                                   .may_round = true,
                                   .vector = !options->given[OPTION_AS] && !generate_knows(source)};
    if (grid_load_as(source, &request, grid, &error))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "%s%s", error.text,
                     request.vector && access(source, R_OK) == 0
                         ? " (give --as matrix or --as graph for those, and --as array for a grid)"
                         : "");
}

/* Most kinds take reals as they lie, so integers stay integers only where a double would round one. */
static lk_element make_real_if_exact(struct grid *grid)
{
    const struct integer_type *type = integer_type_of(grid->element);
    double *values = grid->array.values;
    for (size_t i = 0; type && i < grid->array.length; i++)
        if ((double)word_value(values[i], type) != word_value(values[i], type))
            return grid->element;
    for (size_t i = 0; type && i < grid->array.length; i++)
        values[i] = (double)word_value(values[i], type);
    return LK_F64;
}

static enum exit_status load_array(const struct session *session, const char *source, union object *object,
                                   json_t *facts)
{
    const struct options *options = &session->options;
    struct typed typed = {source, .element = options->type};
    if (read_array(options, source, &typed.grid))
        return EXIT_USAGE;
    if (!options->given[OPTION_TYPE])
        typed.element = element_for(options->given[OPTION_PRECISION] ? options->precision
                                                                     : make_real_if_exact(&typed.grid),
                                    typed.grid.array.is_complex);
    add_element(facts, typed.element);
    if (typed.element < LK_F32)
        json_object_del(facts, "precision");
    json_object_set_new(facts, "type", json_string(element_names[typed.element]));
    json_object_set_new(facts, "length", json_integer((json_int_t)typed.grid.array.length));
    return typed_upload(session, &typed, false, &object->buffer);
}

static const struct loader {
    enum exit_status (*load)(const struct session *session, const char *source, union object *object,
                             json_t *facts);
    option_list refused;
    const char *command;
} loaders[] = {
    [CONTENT_MATRIX] = {load_matrix, OPTIONS(OPTION_UNDIRECTED, OPTION_TYPE), "load --as matrix"},
    [CONTENT_GRAPH] = {load_graph, OPTIONS(OPTION_PRECISION, OPTION_TYPE, OPTION_FORMAT), "load --as graph"},
    [CONTENT_ARRAY] = {load_array, OPTIONS(OPTION_UNDIRECTED, OPTION_FORMAT), "load --as array"},
};

/* An option that only one type takes says more than the file's name. */
static enum content content_of(const struct options *options, const char *source)
{
    if (options->given[OPTION_AS])
        return options->as;
    if (options->given[OPTION_UNDIRECTED])
        return CONTENT_GRAPH;
    if (options->given[OPTION_TYPE])
        return CONTENT_ARRAY;
    return options->given[OPTION_FORMAT] ? CONTENT_MATRIX : source_content(source);
}

enum exit_status check_load(struct session *session)
{
    const char *source = session->operands[1];
    if (is_loaded(source))
        return FAIL_WITH(EXIT_USAGE, "%s is loaded already: give a file, - or a generator", source);
    const struct loader *loader = &loaders[content_of(&session->options, source)];
    return options_refuse(&session->options, loader->refused, loader->command);
}

enum exit_status command_load(struct session *session)
{
    const char *name = object_name(session->operands[0]), *source = session->operands[1];
    enum content content = content_of(&session->options, source);
    union object object = {0};
    json_t *facts = json_pack("{ss ss}", "loaded", name, "as", content_names[content]);
    enum exit_status status = object_check_name(session, name);
    if (!status)
        status = loaders[content].load(session, source, &object, facts);
    if (!status)
        status = object_give_name(session, content, object, name);
    if (!status)
        return report(facts, session->options.json, report_fields);
    json_decref(facts);
    return status;
}
