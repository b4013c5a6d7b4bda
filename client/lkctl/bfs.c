#include <stdlib.h>

#include "client/lkctl/graph.h"
#include "client/lkctl/job.h"
#include "client/lkctl/tree.h"

enum { GRAPH, DEPTHS, PARENTS };

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    if (options->sources.count == 0)
        return FAIL_WITH(EXIT_USAGE, "a search needs a vertex to start from: give --source V");
    return EXIT_DONE;
}

/* Several sources take a buffer. One does without, and spares the job reading it. */
static enum exit_status pass_sources(const struct session *session, const int32_t *vertices, size_t count,
                                     lk_arg *argument)
{
    if (count == 1) {
        *argument = lk_arg_integer("source", vertices[0]);
        return EXIT_DONE;
    }
    lk_buffer *buffer = NULL;
    enum exit_status status = vector_create(session, &(struct vector){LK_I32, .length = count}, &buffer);
    if (status)
        return status;
    *argument = lk_arg_buffer("sources", buffer);
    return session_check(session, lk_buffer_write(buffer, 0, vertices, lk_buffer_size(buffer)), NULL);
}

static enum exit_status find_sources(const struct session *session, lk_graph *graph, lk_arg *argument)
{
    const struct id_list *sources = &session->options.sources;
    int32_t *vertices = calloc(sources->count, sizeof *vertices);
    if (!vertices)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    struct numbering numbering;
    enum exit_status status = numbering_fetch(session, graph, &numbering);
    if (!status)
        status = numbering_find(&numbering, sources, session->operands[0], vertices);
    if (!status)
        status = pass_sources(session, vertices, sources->count, argument);
    free(numbering.ids);
    free(vertices);
    return status;
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    union object *outputs = job->outputs;
    enum exit_status status = graph_upload(session, session->operands[0], &outputs[GRAPH].graph);
    if (status)
        return status;
    lk_graph *graph = outputs[GRAPH].graph;
    json_object_update_new(job->result, graph_shape(graph));

    struct vector vector = {LK_I32, (size_t)lk_graph_vertices(graph), .shared = job->shared};
    bool with_parents = options->given[OPTION_OUTPUT] || options->given[OPTION_DETACH];
    lk_arg sources;
    status = find_sources(session, graph, &sources);
    if (!status)
        status = vector_create(session, &vector, &outputs[DEPTHS].buffer);
    if (!status && with_parents)
        status = vector_create(session, &vector, &outputs[PARENTS].buffer);
    if (status)
        return status;

    lk_arg args[] = {lk_arg_graph("graph", graph), sources, lk_arg_buffer("depths", outputs[DEPTHS].buffer),
                     lk_arg_buffer("parents", outputs[PARENTS].buffer),
                     options->given[OPTION_MAX_DEPTH] ? lk_arg_integer("max_depth", options->max_depth)
                                                      : lk_arg_text("max_depth", NULL)};
    return job_plan(session, job, (lk_step){"bfs", args, .arg_count = sizeof args / sizeof *args});
}

static enum exit_status save(const struct session *session, const union object *outputs, const char *path)
{
    struct numbering numbering;
    void *depths = NULL, *parents = NULL;
    struct format_error error;
    enum exit_status status = numbering_fetch(session, outputs[GRAPH].graph, &numbering);
    if (!status)
        status = vector_read(session, outputs[DEPTHS].buffer, &depths);
    if (!status)
        status = vector_read(session, outputs[PARENTS].buffer, &parents);
    if (!status && !tree_save(path, &numbering, depths, parents, &error))
        status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    free(parents);
    free(depths);
    free(numbering.ids);
    return status;
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    json_object_set_new(job->result, "reached", json_integer(completion->results[0].integer));
    json_object_set_new(job->result, "max_depth", json_integer(completion->results[1].integer));
    return session->options.output ? save(session, job->outputs, session->options.output) : EXIT_DONE;
}

#define BFS_OPTIONS OPTIONS(OPTION_SOURCE, OPTION_UNDIRECTED, OPTION_MAX_DEPTH, OPTION_OUTPUT)

const struct job_kind job_bfs = {
    {"bfs", "GRAPH", 1, BFS_OPTIONS, "Search breadth first from --source V"},
    .outputs = {[GRAPH] = {"graph", CONTENT_GRAPH},
                [DEPTHS] = {"depths", CONTENT_ARRAY},
                [PARENTS] = {"parents", CONTENT_ARRAY}},
    .check = check,
    .check_path = tree_check_path,
    .prepare = prepare,
    .finish = finish,
};
