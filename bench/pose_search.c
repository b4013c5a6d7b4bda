/* Searches: their roots, and the host's depths. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/pose.h"

static int32_t *all_unreached(const struct problem *graph)
{
    size_t bytes = (size_t)graph->rows * sizeof(int32_t);
    return memset(allocate(1, bytes), -1, bytes);
}

/* Enters only vertices of depth -1. Returns how many, and leaves them in `queue` by rising depth. */
static int64_t search(const struct problem *graph, int32_t root, int32_t *depths, int32_t *queue)
{
    int64_t count = 1;
    queue[0] = root;
    depths[root] = 0;
    for (int64_t next = 0; next < count; next++) {
        int32_t from = queue[next];
        for (int64_t arc = graph->offsets[from]; arc < graph->offsets[from + 1]; arc++) {
            int32_t to = graph->columns[arc];
            if (depths[to] < 0) {
                depths[to] = depths[from] + 1;
                queue[count++] = to;
            }
        }
    }
    return count;
}

static void take_graph(struct problem *problem, int64_t vertices, const int64_t *offsets,
                       const int32_t *targets)
{
    problem->shape = GRAPH;
    problem->element = LK_I32;
    problem->rows = problem->cols = vertices;
    problem->offsets = offsets;
    problem->columns = targets;
}

static void find_depths(struct problem *problem)
{
    int32_t *queue = allocate((size_t)problem->rows, sizeof *queue);
    problem->checked_turns = problem->turns < CHECKED_ROOTS ? problem->turns : CHECKED_ROOTS;
    for (unsigned turn = 0; turn < problem->checked_turns; turn++) {
        int32_t *depths = all_unreached(problem);
        int64_t reached = search(problem, problem->roots[turn], depths, queue);
        problem->levels[turn] = depths[queue[reached - 1]] + 1;
        problem->depths[turn] = depths;
    }
    free(queue);
}

static int32_t nearest_to_centre(const int32_t *vertices, int64_t count, int64_t side)
{
    int32_t nearest = vertices[0];
    int64_t least = INT64_MAX;
    for (int64_t i = 0; i < count; i++) {
        int64_t across = vertices[i] % side - side / 2, down = vertices[i] / side - side / 2;
        if (across * across + down * down < least) {
            least = across * across + down * down;
            nearest = vertices[i];
        }
    }
    return nearest;
}

void pose_central_search(struct problem *problem, const char *source)
{
    struct digraph grid;
    struct format_error error;
    if (!graph_load(source, &grid, &error))
        die("%s", error.text);
    take_graph(problem, grid.vertices, grid.offsets, grid.targets);
    int32_t *depths = all_unreached(problem), *component = allocate((size_t)grid.vertices, sizeof *component);
    int64_t side = llround(sqrt((double)grid.vertices)), largest = 0;
    for (int32_t vertex = 0; vertex < grid.vertices; vertex++) {
        int64_t size = depths[vertex] < 0 ? search(problem, vertex, depths, component) : 0;
        if (size > largest) {
            largest = size;
            problem->roots[0] = nearest_to_centre(component, size, side);
        }
    }
    free(component);
    free(depths);
    problem->turns = 1;
    find_depths(problem);
}

static bool may_be_root(const struct problem *problem, int32_t vertex)
{
    for (unsigned turn = 0; turn < problem->turns; turn++)
        if (problem->roots[turn] == vertex)
            return false;
    for (int64_t arc = problem->offsets[vertex]; arc < problem->offsets[vertex + 1]; arc++)
        if (problem->columns[arc] != vertex)
            return true;
    return false;
}

void pose_random_searches(struct problem *problem, const char *source)
{
    const struct sparse *a = shared_matrix(source);
    take_graph(problem, a->rows, a->offsets, a->columns);
    unsigned short seed[3] = {7, 8, 9};
    while (problem->turns < MOST_ROOTS) {
        int32_t vertex = (int32_t)(erand48(seed) * (double)a->rows);
        if (may_be_root(problem, vertex))
            problem->roots[problem->turns++] = vertex;
    }
    find_depths(problem);
}
