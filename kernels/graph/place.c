#include "kernels/graph/place.h"

#include <inttypes.h>

enum { CHOSEN = LEADS - 1 };

struct placing {
    struct maker *maker;
    uint32_t *degrees; /* each vertex's arcs, in and out */
    struct leads *leads;
};

/* Moves the neighbours with the most arcs to the front, the best first. The others keep their order. */
static void promote_best(int32_t *list, uint32_t length, const uint32_t *degrees)
{
    struct candidate {
        uint32_t degree, place;
    } best[CHOSEN] = {{0}};
    /* A neighbour has at least one arc, so it beats an empty place. */
    for (uint32_t i = 0; i < length; i++) {
        struct candidate candidate = {degrees[list[i]], i};
        for (unsigned rank = CHOSEN; rank-- && candidate.degree > best[rank].degree;) {
            if (rank + 1 < CHOSEN)
                best[rank + 1] = best[rank];
            best[rank] = candidate;
        }
    }
    for (unsigned rank = 0; rank < CHOSEN && rank < length; rank++) {
        uint32_t place = best[rank].place;
        int32_t vertex = list[place];
        memmove(&list[rank + 1], &list[rank], (place - rank) * sizeof *list);
        list[rank] = vertex;
        for (unsigned later = rank + 1; later < CHOSEN; later++)
            best[later].place += best[later].place < place;
    }
}

static struct leads leads_of(const int32_t *list, uint32_t length)
{
    struct leads leads;
    for (unsigned i = 0; i < LEADS; i++)
        leads.vertex[i] = i < length ? list[i] : NO_VERTEX;
    if (length > LEADS)
        leads.vertex[LEADS - 1] = MORE_VERTICES;
    return leads;
}

static uint32_t list_length(const struct pattern *lists, uint32_t vertex)
{
    return (uint32_t)(lists->offsets[vertex + 1] - lists->offsets[vertex]);
}

struct placed {
    const struct block *offsets, *neighbours, *leads;
};

static bool place_direction(const struct placing *placing, struct pattern *lists, struct placed *placed)
{
    struct maker *maker = placing->maker;
    for (uint32_t vertex = 0; vertex < lists->rows; vertex++) {
        int32_t *list = &lists->columns[lists->offsets[vertex]];
        promote_best(list, list_length(lists, vertex), placing->degrees);
        placing->leads[vertex] = leads_of(list, list_length(lists, vertex));
    }
    size_t vertices = lists->rows, arcs = pattern_entries(lists);
    return (placed->offsets = maker_place(maker, lists->offsets, (vertices + 1) * sizeof(int64_t))) &&
           (placed->neighbours = maker_place(maker, lists->columns, arcs * sizeof(int32_t))) &&
           (placed->leads = maker_place(maker, placing->leads, vertices * sizeof(struct leads)));
}

static struct adjacency adjacency_of(const struct placed *placed)
{
    return (struct adjacency){placed->offsets->address, placed->neighbours->address, placed->leads->address};
}

lk_status graph_place_lists(struct maker *maker, struct lists *lists, struct graph *graph)
{
    graph->arcs = pattern_entries(&lists->out);
    if (graph->arcs >> ARC_BITS)
        return fail(maker->cause, LK_ERR_LIMIT, "it has %" PRIu64 " arcs, and a graph fewer than 2^%d",
                    graph->arcs, ARC_BITS);
    struct placing placing = {.maker = maker};
    if (!(placing.degrees = maker->borrow(maker, graph->vertices * sizeof *placing.degrees)) ||
        !(placing.leads = maker->borrow(maker, graph->vertices * sizeof *placing.leads)))
        return maker->cause->status;
    for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
        placing.degrees[vertex] = list_length(&lists->out, vertex) + list_length(&lists->in, vertex);

    struct placed out, in;
    if (!place_direction(&placing, &lists->out, &out))
        return maker->cause->status;
    in = out;
    if (lists_are_directed(lists) && !place_direction(&placing, &lists->in, &in))
        return maker->cause->status;
    graph->out = adjacency_of(&out);
    graph->in = adjacency_of(&in);
    graph->out_offsets = out.offsets;
    graph->out_neighbours = out.neighbours;
    return LK_OK;
}
