#include "client/lkctl/numbering.h"

#include <stdlib.h>
#include <string.h>

#include "client/lkctl/vector.h"

enum exit_status numbering_fetch(const struct session *session, lk_graph *graph, struct numbering *numbering)
{
    lk_element type = lk_graph_id_type(graph);
    *numbering = (struct numbering){lk_graph_vertices(graph), lk_graph_first_id(graph), NULL, type == LK_I64};
    if (type == LK_BYTES)
        return EXIT_DONE;
    lk_buffer *buffer = NULL;
    enum exit_status status =
        vector_create(session, &(struct vector){type, .length = (size_t)numbering->vertices}, &buffer);
    if (status)
        return status;
    lk_arg args[] = {lk_arg_graph("graph", graph), lk_arg_buffer("ids", buffer)};
    void *ids = NULL;
    status = session_run_errand(session, STEP_OF("vertex_ids", args));
    if (!status)
        status = vector_read(session, buffer, &ids);
    numbering->ids = ids;
    lk_buffer_free(buffer);
    return status;
}

char *id_put(char *text, vertex_id id)
{
    char digits[MAX_ID_BYTES], *end = digits + sizeof digits, *first = end;
    uint64_t rest = (uint64_t)(id < 0 ? -id : id);
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (id < 0)
        *--first = '-';
    return mempcpy(text, first, (size_t)(end - first));
}

struct id_text {
    char text[MAX_ID_BYTES + 1];
};

static struct id_text text_of(vertex_id id)
{
    struct id_text made = {0};
    id_put(made.text, id);
    return made;
}

static enum exit_status refuse(const struct numbering *numbering, vertex_id id, const char *source)
{
    if (numbering->vertices == 0)
        return FAIL_WITH(EXIT_USAGE, "%s has no vertex %s, nor any other", source, text_of(id).text);
    vertex_id least = numbering_id(numbering, 0), most = least;
    for (int64_t vertex = 1; vertex < numbering->vertices; vertex++) {
        vertex_id other = numbering_id(numbering, vertex);
        least = other < least ? other : least;
        most = other > most ? other : most;
    }
    if (most - least < numbering->vertices)
        return FAIL_WITH(EXIT_USAGE, "%s has no vertex %s: give a --source in %s..%s", source,
                         text_of(id).text, text_of(least).text, text_of(most).text);
    return FAIL_WITH(EXIT_USAGE, "%s has no vertex %s: give a --source among its %lld, which lie in %s..%s",
                     source, text_of(id).text, (long long)numbering->vertices, text_of(least).text,
                     text_of(most).text);
}

/* One pass serves any number of ids, since it is the list that is in order. */
static void search_ids(const struct numbering *numbering, const struct id_list *list, int32_t *vertices)
{
    for (int64_t vertex = 0; vertex < numbering->vertices; vertex++) {
        vertex_id id = numbering_id(numbering, vertex);
        const vertex_id *found = bsearch(&id, list->ids, list->count, sizeof id, id_compare);
        if (found && vertices[found - list->ids] < 0)
            vertices[found - list->ids] = (int32_t)vertex;
    }
}

enum exit_status numbering_find(const struct numbering *numbering, const struct id_list *list,
                                const char *source, int32_t *vertices)
{
    for (size_t i = 0; i < list->count; i++) {
        vertex_id vertex = list->ids[i] - numbering->first_id;
        vertices[i] = !numbering->ids && vertex >= 0 && vertex < numbering->vertices ? (int32_t)vertex : -1;
    }
    if (numbering->ids)
        search_ids(numbering, list, vertices);
    for (size_t i = 0; i < list->count; i++)
        if (vertices[i] < 0)
            return refuse(numbering, list->ids[i], source);
    return EXIT_DONE;
}
