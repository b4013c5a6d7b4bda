#include "client/formats/ids.h"

#include <stdlib.h>

#include "client/formats/mix.h"
#include "client/formats/sort.h"

enum { FIRST_SLOTS = 4 * IDS_BATCH };

#define SIGN_BIT (UINT64_C(1) << 63)

/* The slot that holds the id, or the empty one where it belongs. */
static uint32_t *slot_of(const struct ids *ids, uint64_t id)
{
    size_t slot = mix(id) & ids->mask;
    while (ids->slots[slot] && ids->seen[ids->slots[slot] - 1] != id)
        slot = (slot + 1) & ids->mask;
    return &ids->slots[slot];
}

/* Inlined by force: GCC drops a call that has no effect but to prefetch. */
static inline __attribute__((always_inline)) void fetch_ahead(const struct ids *ids, const uint64_t *wanted,
                                                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&ids->slots[mix(wanted[i]) & ids->mask]);
    for (size_t i = 0; i < count; i++) {
        uint32_t held = ids->slots[mix(wanted[i]) & ids->mask];
        __builtin_prefetch(&ids->seen[held - (held > 0)]);
    }
}

/* Makes room for a batch of new ids, with at most half the slots taken. */
static bool make_room(struct input *input, struct ids *ids)
{
    uint64_t *seen = input_grow(input, ids->seen, ids->count + IDS_BATCH, &ids->capacity, sizeof *seen);
    if (!seen)
        return false;
    ids->seen = seen;
    if (2 * (ids->count + IDS_BATCH) <= ids->mask)
        return true;
    ids->mask = ids->mask ? 2 * ids->mask + 1 : FIRST_SLOTS - 1;
    free(ids->slots);
    ids->slots = calloc(ids->mask + 1, sizeof *ids->slots);
    if (!ids->slots)
        return INPUT_FAIL(input, "out of memory");
    for (size_t i = 0; i < ids->count; i++) {
        if (i + IDS_BATCH < ids->count)
            __builtin_prefetch(&ids->slots[mix(seen[i + IDS_BATCH]) & ids->mask], 1);
        size_t slot = mix(seen[i]) & ids->mask;
        while (ids->slots[slot])
            slot = (slot + 1) & ids->mask;
        ids->slots[slot] = (uint32_t)i + 1;
    }
    return true;
}

static int64_t place_of(struct ids *ids, uint64_t id)
{
    uint32_t *slot = slot_of(ids, id);
    if (!*slot) {
        ids->seen[ids->count++] = id;
        *slot = (uint32_t)ids->count;
    }
    return *slot - 1;
}

static bool look_up_batch(struct input *input, struct ids *ids)
{
    if (!make_room(input, ids))
        return false;
    fetch_ahead(ids, ids->batch, ids->waiting);
    for (size_t i = 0; i < ids->waiting; i += 2) {
        int64_t from = place_of(ids, ids->batch[i]), to = place_of(ids, ids->batch[i + 1]);
        if (ids->count > CSR_MAX_SIDE)
            return INPUT_FAIL(input, "a graph has at most %d vertices", CSR_MAX_SIDE);
        if (!input_add_entry(input, &ids->arcs, from, to, NULL))
            return false;
    }
    ids->waiting = 0;
    return true;
}

bool ids_add_arc(struct input *input, struct ids *ids, uint64_t from, uint64_t to)
{
    ids->batch[ids->waiting++] = from;
    ids->batch[ids->waiting++] = to;
    return ids->waiting < IDS_BATCH || look_up_batch(input, ids);
}

static void free_table(struct ids *ids)
{
    free(ids->seen);
    free(ids->slots);
    ids->seen = NULL;
    ids->slots = NULL;
}

void ids_free(struct ids *ids)
{
    free_table(ids);
    entries_free(&ids->arcs);
}

/* Fills `sorted`, and has the arcs name their ends by their places in it. `ranks` is scratch. */
static void renumber(struct ids *ids, bool are_signed, uint64_t *sorted, int32_t *ranks)
{
    uint64_t flip = are_signed ? SIGN_BIT : 0;
    for (size_t i = 0; i < ids->count; i++)
        sorted[i] = ids->seen[i] ^ flip;
    sort_keys(sorted, ids->count);
    for (size_t i = 0; i < ids->count; i++)
        sorted[i] ^= flip;
    for (size_t first = 0; first < ids->count; first += IDS_BATCH) {
        size_t count = ids->count - first < IDS_BATCH ? ids->count - first : IDS_BATCH;
        fetch_ahead(ids, sorted + first, count);
        for (size_t i = first; i < first + count; i++)
            ranks[*slot_of(ids, sorted[i]) - 1] = (int32_t)i;
    }
    for (size_t i = 0; i < ids->arcs.count; i++) {
        ids->arcs.row[i] = ranks[ids->arcs.row[i]];
        ids->arcs.column[i] = ranks[ids->arcs.column[i]];
    }
    ids->arcs.rows = ids->arcs.cols = (int64_t)ids->count;
}

bool ids_to_graph(struct input *input, struct ids *ids, bool are_signed, struct digraph *graph)
{
    if (!look_up_batch(input, ids))
        return false;
    uint64_t *sorted = calloc(ids->count + 1, sizeof *sorted);
    int32_t *ranks = calloc(ids->count + 1, sizeof *ranks);
    bool done = (sorted && ranks) || INPUT_FAIL(input, "out of memory");
    if (done)
        renumber(ids, are_signed, sorted, ranks);
    free(ranks);
    free_table(ids);
    done = done && entries_to_graph(&ids->arcs, 0, graph, input->name, input->error);
    if (done && sorted[ids->count - 1] - sorted[0] == ids->count - 1 &&
        (are_signed || sorted[ids->count - 1] < SIGN_BIT)) {
        graph->first_id = (int64_t)sorted[0];
    } else if (done) {
        graph->ids = sorted;
        graph->signed_ids = are_signed;
        return true;
    }
    free(sorted);
    return done;
}
