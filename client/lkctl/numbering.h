/* Between the numbers that a graph's file gave its vertices, and the daemon's, which count from 0. */
#ifndef LKCTL_NUMBERING_H
#define LKCTL_NUMBERING_H

#include "client/lkctl/session.h"

struct numbering {
    int64_t vertices, first_id;
    uint64_t *ids; /* or NULL. Another program's graph need not have them in order */
    bool signed_ids;
};

/* The caller frees `ids`, whatever the outcome. */
enum exit_status numbering_fetch(const struct session *session, lk_graph *graph, struct numbering *numbering);

static inline vertex_id numbering_id(const struct numbering *numbering, int64_t vertex)
{
    if (!numbering->ids)
        return (vertex_id)numbering->first_id + vertex;
    return numbering->signed_ids ? (vertex_id)(int64_t)numbering->ids[vertex] : numbering->ids[vertex];
}

/* Gives the vertex of each id in the list, or refuses one that the graph `source` lacks. */
enum exit_status numbering_find(const struct numbering *numbering, const struct id_list *list,
                                const char *source, int32_t *vertices);

/* A sign and 20 digits. */
enum { MAX_ID_BYTES = 21 };

/* Writes the id in decimal, without a NUL, and returns its end. */
char *id_put(char *text, vertex_id id);

#endif
