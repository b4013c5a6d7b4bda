#include "tests/kernels/arcs.h"

#include <stdlib.h>

void arcs_free(struct arcs *arcs)
{
    free(arcs->from);
    free(arcs->to);
}

void arcs_join(struct arcs *arcs, int32_t from, int32_t to)
{
    if (arcs->count == arcs->room) {
        arcs->room = 2 * arcs->room + 1024;
        arcs->from = reallocarray(arcs->from, arcs->room, sizeof from);
        arcs->to = reallocarray(arcs->to, arcs->room, sizeof to);
    }
    arcs->from[arcs->count] = from;
    arcs->to[arcs->count++] = to;
}

static int32_t below(struct arcs *arcs, int32_t bound)
{
    return (int32_t)(erand48(arcs->random) * bound);
}

int32_t arcs_add_isolated(struct arcs *arcs, int32_t vertices)
{
    arcs->vertices += vertices;
    return arcs->vertices - vertices;
}

int32_t arcs_add_band(struct arcs *arcs, int32_t vertices, int32_t reach)
{
    int32_t first = arcs_add_isolated(arcs, vertices);
    for (int32_t from = first; from < arcs->vertices; from++)
        for (int32_t to = from + 1; to <= from + reach && to < arcs->vertices; to++)
            arcs_join(arcs, from, to);
    return first;
}

int32_t arcs_add_grid(struct arcs *arcs, int32_t side, int percent)
{
    int32_t first = arcs_add_isolated(arcs, side * side);
    for (int32_t i = 0; i < side * side; i++) {
        if (i % side + 1 < side && below(arcs, 100) < percent)
            arcs_join(arcs, first + i, first + i + 1);
        if (i / side + 1 < side && below(arcs, 100) < percent)
            arcs_join(arcs, first + i, first + i + side);
    }
    return first;
}

int32_t arcs_add_mesh(struct arcs *arcs, int32_t side, int axes)
{
    int32_t first = arcs_add_isolated(arcs, side * side * side);
    for (int32_t i = 0; i < side * side * side; i++) {
        /* The half of the 26 steps that lead to higher numbers. */
        for (int step = 14; step < 27; step++) {
            int dx = step % 3 - 1, dy = step / 3 % 3 - 1, dz = step / 9 - 1;
            int32_t x = i % side + dx, y = i / side % side + dy, z = i / side / side + dz;
            if (abs(dx) + abs(dy) + dz <= axes && x >= 0 && x < side && y >= 0 && y < side && z < side)
                arcs_join(arcs, first + i, first + (z * side + y) * side + x);
        }
    }
    return first;
}

int32_t arcs_add_tree(struct arcs *arcs, int32_t vertices, int32_t children)
{
    int32_t first = arcs_add_isolated(arcs, vertices);
    for (int32_t i = 1; i < vertices; i++)
        arcs_join(arcs, first + (i - 1) / children, first + i);
    return first;
}

int32_t arcs_add_random(struct arcs *arcs, int32_t vertices, int32_t degree)
{
    int32_t first = arcs_add_isolated(arcs, vertices);
    for (int32_t i = 0; i < vertices * degree; i++) {
        int32_t from = below(arcs, vertices);
        arcs_join(arcs, first + from, first + below(arcs, vertices));
    }
    return first;
}

int32_t arcs_add_kronecker(struct arcs *arcs, int scale, int32_t degree)
{
    int32_t first = arcs_add_isolated(arcs, 1 << scale);
    for (int32_t i = 0; i < degree << scale; i++) {
        uint32_t from = 0, to = 0, mask = (1U << scale) - 1;
        for (int bit = 0; bit < scale; bit++) {
            int32_t draw = below(arcs, 100);
            from = 2 * from + (draw >= 76);
            to = 2 * to + ((draw >= 57 && draw < 76) || draw >= 95);
        }
        /* An odd factor scatters the hubs, and leaves the greatest first. */
        arcs_join(arcs, first + (int32_t)(from * 40503 & mask), first + (int32_t)(to * 40503 & mask));
    }
    return first;
}

lk_graph *arcs_upload(lk_client *client, const struct arcs *arcs)
{
    lk_arcs given = {arcs->vertices, (int64_t)arcs->count, arcs->from, arcs->to,
                     .undirected = arcs->undirected};
    lk_graph *graph = NULL;
    assert_ok(client, lk_graph_from_arcs(client, &given, &graph));
    return graph;
}

static int32_t *all_none(size_t length)
{
    return memset(malloc((length + 1) * sizeof(int32_t)), -1, (length + 1) * sizeof(int32_t));
}

/* Arcs from `count` on are the reverses of an undirected graph's. */
static int32_t tail_of(const struct arcs *arcs, size_t arc)
{
    return arc < arcs->count ? arcs->from[arc] : arcs->to[arc - arcs->count];
}

static int32_t head_of(const struct arcs *arcs, size_t arc)
{
    return arc < arcs->count ? arcs->to[arc] : arcs->from[arc - arcs->count];
}

struct levels arcs_search(const struct arcs *arcs, const int32_t *sources, size_t source_count, int64_t limit)
{
    size_t vertices = (size_t)arcs->vertices, count = arcs->count << arcs->undirected, reached = 0;
    int32_t *depths = all_none(vertices), *parents = all_none(vertices), *queue = all_none(vertices);
    int32_t *last_arc = all_none(vertices), *arc_before = all_none(count);
    for (size_t arc = 0; arc < count; arc++) {
        arc_before[arc] = last_arc[tail_of(arcs, arc)];
        last_arc[tail_of(arcs, arc)] = (int32_t)arc;
    }
    for (const int32_t *source = sources; source < sources + source_count; source++) {
        if (*source >= 0 && *source < arcs->vertices && depths[*source] < 0) {
            depths[*source] = 0;
            queue[reached++] = parents[*source] = *source;
        }
    }
    for (size_t next = 0; next < reached && depths[queue[next]] < limit; next++) {
        for (int32_t from = queue[next], arc = last_arc[from]; arc >= 0; arc = arc_before[arc]) {
            int32_t to = head_of(arcs, (size_t)arc);
            if (depths[to] < 0)
                depths[queue[reached++] = to] = depths[from] + 1;
            if (depths[to] == depths[from] + 1 && (parents[to] < 0 || from < parents[to]))
                parents[to] = from;
        }
    }
    struct levels levels = {depths, parents, (int64_t)reached, reached ? depths[queue[reached - 1]] : -1};
    free(arc_before);
    free(last_arc);
    free(queue);
    return levels;
}

void levels_free(struct levels *levels)
{
    free(levels->depths);
    free(levels->parents);
}

void search_spoil(lk_client *client, const lk_bfs *bfs)
{
    size_t bytes = lk_buffer_size(bfs->depths);
    void *junk = memset(malloc(bytes + 1), 0xA5, bytes);
    assert_ok(client, lk_buffer_write(bfs->depths, 0, junk, bytes));
    if (bfs->parents)
        assert_ok(client, lk_buffer_write(bfs->parents, 0, junk, bytes));
    free(junk);
}

static void compare(lk_client *client, lk_buffer *buffer, const int32_t *expected, const char *what,
                    const char *name)
{
    int32_t *got = buffer_contents(client, buffer);
    for (size_t vertex = 0, vertices = lk_buffer_length(buffer); vertex < vertices; vertex++)
        if (got[vertex] != expected[vertex])
            ck_abort_msg("%s: vertex %zu has the %s %d, not %d", name, vertex, what, got[vertex],
                         expected[vertex]);
    free(got);
}

void search_compare(lk_client *client, const lk_bfs *bfs, const lk_completion *completion,
                    const struct levels *expected, const char *name)
{
    compare(client, bfs->depths, expected->depths, "depth", name);
    if (bfs->parents)
        compare(client, bfs->parents, expected->parents, "parent", name);
    long reached = completion->results[0].integer, max_depth = completion->results[1].integer;
    ck_assert_msg(reached == expected->reached && max_depth == expected->max_depth,
                  "%s: it reached %ld to depth %ld, not %ld to depth %ld", name, reached, max_depth,
                  (long)expected->reached, (long)expected->max_depth);
}

void search_check(lk_client *client, lk_plan *plan, const lk_bfs *bfs, const struct levels *expected,
                  const char *name)
{
    search_spoil(client, bfs);
    lk_completion completion = run_patiently(client, plan);
    search_compare(client, bfs, &completion, expected, name);
}

lk_bfs search_prepare(lk_client *client, const struct arcs *arcs, lk_place place)
{
    return (lk_bfs){.graph = arcs_upload(client, arcs),
                    .depths = buffer_new(client, place, LK_I32, (size_t)arcs->vertices, NULL),
                    .parents = buffer_new(client, place, LK_I32, (size_t)arcs->vertices, NULL)};
}

void search_free(lk_bfs *bfs)
{
    lk_buffer_free(bfs->parents);
    lk_buffer_free(bfs->depths);
    lk_buffer_free(bfs->sources);
    lk_graph_free(bfs->graph);
}
