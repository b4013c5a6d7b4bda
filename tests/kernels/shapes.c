#include "tests/kernels/shapes.h"

static void one_vertex(struct arcs *arcs)
{
    arcs_add_isolated(arcs, 1);
}

static void no_arcs(struct arcs *arcs)
{
    arcs_add_isolated(arcs, 40000);
}

static void long_path(struct arcs *arcs)
{
    arcs_add_band(arcs, 30001, 1);
}

static void band_of_degree_30(struct arcs *arcs)
{
    arcs_add_band(arcs, 5000, 15);
}

static void grid(struct arcs *arcs)
{
    arcs_add_grid(arcs, 129, 100);
}

static void roads(struct arcs *arcs)
{
    arcs_add_grid(arcs, 300, 80);
}

static void mesh_of_degree_6(struct arcs *arcs)
{
    arcs_add_mesh(arcs, 47, 1);
}

static void mesh_of_degree_18(struct arcs *arcs)
{
    arcs_add_mesh(arcs, 17, 2);
}

static void mesh_of_degree_26(struct arcs *arcs)
{
    arcs_add_mesh(arcs, 27, 3);
}

static void binary_tree(struct arcs *arcs)
{
    arcs_add_tree(arcs, 70000, 2);
}

void add_level(struct arcs *arcs, int32_t *last_width, int32_t width)
{
    int32_t first = arcs_add_isolated(arcs, width), before = first - *last_width;
    for (int32_t i = 0; i < width || i < *last_width; i++)
        arcs_join(arcs, before + i % *last_width, first + i % width);
    *last_width = width;
}

/* A thin frontier has up to 3,776 vertices. */
static void frontiers_that_swell_and_shrink(struct arcs *arcs)
{
    static const int32_t widths[] = {2,    31,   32,   33,   900,  3775, 3776, 3776, 3777, 3776, 3000,
                                     9000, 4096, 4097, 1200, 5,    1,    40,   1700, 3500, 7000, 30000,
                                     8000, 2000, 100,  4,    1000, 3900, 800,  1,    1};
    int32_t width = 1;
    arcs_add_isolated(arcs, 1);
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        add_level(arcs, &width, widths[i]);
}

/* Lists on both sides of what a vertex's leads hold, and of what a warp and a tile take. */
static void hubs_of_many_sizes_on_a_path(struct arcs *arcs)
{
    static const int32_t sizes[] = {1, 2, 3, 4, 5, 31, 32, 33, 127, 129, 1023, 1025, 4095, 4096, 4097, 20000};
    enum { HUBS = sizeof sizes / sizeof *sizes, APART = 7 };
    arcs_add_band(arcs, APART * HUBS + APART, 1);
    for (int32_t hub = 0; hub < HUBS; hub++)
        for (int32_t leaf = arcs_add_isolated(arcs, sizes[hub]); leaf < arcs->vertices; leaf++)
            arcs_join(arcs, APART * hub + 3, leaf);
}

/* The frontier's mean degree is low while one of its vertices has thousands of arcs. */
static void hubs_within_a_thin_frontier(struct arcs *arcs)
{
    arcs_add_grid(arcs, 120, 100);
    for (int32_t hub = 1; hub <= 4; hub++)
        for (int32_t leaf = arcs_add_isolated(arcs, 1500 * hub); leaf < arcs->vertices; leaf++)
            arcs_join(arcs, 20 * hub * 121, leaf);
}

static void star(struct arcs *arcs)
{
    arcs_add_tree(arcs, 50001, 50000);
}

static void sparse_random(struct arcs *arcs)
{
    arcs_add_random(arcs, 60000, 2);
    arcs_join(arcs, 0, 1);
}

static void dense_random(struct arcs *arcs)
{
    arcs_add_random(arcs, 2500, 120);
}

static void kronecker(struct arcs *arcs)
{
    arcs_add_kronecker(arcs, 14, 16);
}

void clusters_on_a_string(struct arcs *arcs)
{
    arcs_add_grid(arcs, 40, 100);
    for (int cluster = 0; cluster < 2; cluster++) {
        int32_t first = cluster ? arcs_add_random(arcs, 9000, 20) : arcs_add_kronecker(arcs, 13, 24);
        arcs_join(arcs, first - 1, first);
        arcs_add_isolated(arcs, 333);
        arcs_join(arcs, first, arcs_add_band(arcs, 300, 2));
    }
}

#define NAMED(build)  \
    {                 \
#build, build \
    }

const struct shape shapes[] = {
    NAMED(one_vertex),
    NAMED(no_arcs),
    NAMED(long_path),
    NAMED(band_of_degree_30),
    NAMED(grid),
    NAMED(roads),
    NAMED(mesh_of_degree_6),
    NAMED(mesh_of_degree_18),
    NAMED(mesh_of_degree_26),
    NAMED(binary_tree),
    NAMED(frontiers_that_swell_and_shrink),
    NAMED(hubs_of_many_sizes_on_a_path),
    NAMED(hubs_within_a_thin_frontier),
    NAMED(star),
    NAMED(sparse_random),
    NAMED(dense_random),
    NAMED(kronecker),
    NAMED(clusters_on_a_string),
};
const unsigned shape_count = sizeof shapes / sizeof *shapes;
