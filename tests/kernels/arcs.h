/* Seeded graphs, and the plain search to compare with. */
#ifndef TESTS_ARCS_H
#define TESTS_ARCS_H

#include "tests/daemon/scene.h"

/* Start from {.undirected = ...}. Each arcs_add_*() brings new vertices, and gives the number of the first.
 */
struct arcs {
    bool undirected;
    int32_t vertices;
    size_t count, room;
    int32_t *from, *to;
    unsigned short random[3];
};

void arcs_free(struct arcs *arcs);
void arcs_join(struct arcs *arcs, int32_t from, int32_t to);

int32_t arcs_add_isolated(struct arcs *arcs, int32_t vertices);

/* Each vertex leads to the `reach` that follow it, so a reach of 1 is a path. */
int32_t arcs_add_band(struct arcs *arcs, int32_t vertices, int32_t reach);

/* A square that keeps so many of every hundred edges. They lead right and down. */
int32_t arcs_add_grid(struct arcs *arcs, int32_t side, int percent);

/* A cube in which a vertex touches those that differ by one along up to `axes` axes: 6, 18 or 26 of them. */
int32_t arcs_add_mesh(struct arcs *arcs, int32_t side, int axes);

/* Its root is the first vertex, and its leaves are the last. */
int32_t arcs_add_tree(struct arcs *arcs, int32_t vertices, int32_t children);

/* Repeats and loops come as they fall. `scale` is the logarithm of the number of vertices. */
int32_t arcs_add_random(struct arcs *arcs, int32_t vertices, int32_t degree);
int32_t arcs_add_kronecker(struct arcs *arcs, int scale, int32_t degree);

lk_graph *arcs_upload(lk_client *client, const struct arcs *arcs);

struct levels {
    int32_t *depths, *parents;
    int64_t reached, max_depth;
};

struct levels arcs_search(const struct arcs *arcs, const int32_t *sources, size_t source_count,
                          int64_t limit);
void levels_free(struct levels *levels);

/* Overwrites the outputs with what no search writes. */
void search_spoil(lk_client *client, const lk_bfs *bfs);

/* Fails the test unless the outputs and results are those expected. */
void search_compare(lk_client *client, const lk_bfs *bfs, const lk_completion *completion,
                    const struct levels *expected, const char *name);

/* Spoils, runs and compares. */
void search_check(lk_client *client, lk_plan *plan, const lk_bfs *bfs, const struct levels *expected,
                  const char *name);

/* Uploads the graph, and gives it both outputs. */
lk_bfs search_prepare(lk_client *client, const struct arcs *arcs, lk_place place);
void search_free(lk_bfs *bfs);

#endif
