#include "kernels/graph/lists.h"

static bool is_sorted(const struct pattern *arcs)
{
    for (uint32_t vertex = 0; vertex < arcs->rows; vertex++)
        for (int64_t i = arcs->offsets[vertex] + 1; i < arcs->offsets[vertex + 1]; i++)
            if (arcs->columns[i] < arcs->columns[i - 1])
                return false;
    return true;
}

static void drop_repeats_and_loops(struct pattern *sorted)
{
    int64_t kept = 0, i = 0;
    for (uint32_t vertex = 0; vertex < sorted->rows; vertex++) {
        int32_t previous = -1;
        for (int64_t end = sorted->offsets[vertex + 1]; i < end; i++) {
            int32_t neighbour = sorted->columns[i];
            sorted->columns[kept] = neighbour;
            kept += neighbour != previous && neighbour != (int32_t)vertex;
            previous = neighbour;
        }
        sorted->offsets[vertex + 1] = kept;
    }
}

/*
 * Going through the vertices in order, the arcs that lead up to a vertex come in the order of its own list.
 * So each is matched at a cursor, and no transpose is needed. `cursors` has a place for each vertex.
 */
static bool is_symmetric(const struct pattern *arcs, int64_t *cursors)
{
    int64_t entries = (int64_t)pattern_entries(arcs);
    memcpy(cursors, arcs->offsets, arcs->rows * sizeof *cursors);
    for (uint32_t vertex = 0; vertex < arcs->rows; vertex++) {
        int64_t end = arcs->offsets[vertex + 1];
        /* Matches that ran on into the following list are caught here, which saves a load for each arc. */
        if (cursors[vertex] > end)
            return false;
        for (int64_t i = cursors[vertex]; i < end; i++) {
            int32_t neighbour = arcs->columns[i];
            int64_t back = cursors[neighbour]++;
            if (neighbour < (int32_t)vertex || back == entries || arcs->columns[back] != (int32_t)vertex)
                return false;
        }
    }
    return true;
}

/* Gives each vertex the union of its two lists. */
static lk_status join_directions(struct maker *maker, struct lists *lists)
{
    const struct pattern *out = &lists->out, *in = &lists->in;
    struct pattern both = {.rows = out->rows, .cols = out->cols};
    if (!(both.offsets = maker->borrow(maker, ((size_t)both.rows + 1) * sizeof *both.offsets)) ||
        !(both.columns = maker->borrow(maker, 2 * pattern_entries(out) * sizeof *both.columns)))
        return maker->cause->status;
    int64_t count = 0, i = 0, k = 0;
    for (uint32_t vertex = 0; vertex < both.rows; vertex++) {
        int64_t out_end = out->offsets[vertex + 1], in_end = in->offsets[vertex + 1];
        while (i < out_end || k < in_end) {
            int32_t head = i < out_end ? out->columns[i] : INT32_MAX;
            int32_t tail = k < in_end ? in->columns[k] : INT32_MAX;
            both.columns[count++] = head < tail ? head : tail;
            i += head <= tail;
            k += tail <= head;
        }
        both.offsets[vertex + 1] = count;
    }
    pattern_give_back(maker, out);
    pattern_give_back(maker, in);
    lists->out = lists->in = both;
    return LK_OK;
}

lk_status lists_make(struct maker *maker, const struct pattern *arcs, bool undirected, struct lists *lists)
{
    struct pattern *out = &lists->out, *in = &lists->in;
    *out = *arcs;
    /* A transpose has sorted lists. */
    bool transposed = !is_sorted(arcs);
    if (transposed) {
        *in = *arcs;
        if (pattern_flip(maker, in))
            return maker->cause->status;
        drop_repeats_and_loops(in);
        if (pattern_transpose(maker, in, out))
            return maker->cause->status;
    } else {
        drop_repeats_and_loops(out);
    }

    int64_t *cursors = maker->borrow(maker, out->rows * sizeof *cursors);
    if (!cursors)
        return maker->cause->status;
    bool symmetric = is_symmetric(out, cursors);
    maker->give_back(maker, cursors);
    if (symmetric) {
        if (transposed)
            pattern_give_back(maker, in);
        *in = *out;
        return LK_OK;
    }
    if (!transposed && pattern_transpose(maker, out, in))
        return maker->cause->status;
    return undirected ? join_directions(maker, lists) : LK_OK;
}
