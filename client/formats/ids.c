#include "client/formats/ids.h"

#include <stdlib.h>

#include "client/formats/mix.h"
#include "client/formats/sort.h"

enum { FIRST_SLOTS = 4 * IDS_BATCH };

/* Up to so many possible ids for each arc, a bit for each takes less memory than the finished graph. */
enum { CENSUS_IDS_AN_ARC = 8 };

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
    ids->slots = allocate_large(ids->mask + 1, sizeof *ids->slots);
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

static bool queue(struct input *input, struct ids *ids, uint64_t from, uint64_t to)
{
    ids->batch[ids->waiting++] = from;
    ids->batch[ids->waiting++] = to;
    return ids->waiting < IDS_BATCH || look_up_batch(input, ids);
}

/* Adds the arcs again in place, which is safe because none is written before it has been read. */
static bool start_hashing(struct input *input, struct ids *ids)
{
    size_t count = ids->arcs.count;
    ids->hashed = true;
    ids->arcs.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!queue(input, ids, (uint64_t)ids->arcs.row[i], (uint64_t)ids->arcs.column[i]))
            return false;
    return true;
}

bool ids_add_arc(struct input *input, struct ids *ids, uint64_t from, uint64_t to)
{
    uint64_t greater = from > to ? from : to;
    if (ids->hashed || greater >= CSR_MAX_SIDE)
        return (ids->hashed || start_hashing(input, ids)) && queue(input, ids, from, to);
    ids->greatest = greater > ids->greatest ? greater : ids->greatest;
    return input_add_entry(input, &ids->arcs, (int64_t)from, (int64_t)to, NULL);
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

/* These two renumber the arcs, and give the ids in rising order, or NULL. */
static uint64_t *rank_hashed(struct input *input, struct ids *ids, bool are_signed)
{
    if ((!ids->hashed && !start_hashing(input, ids)) || !look_up_batch(input, ids))
        return NULL;
    uint64_t *sorted = allocate_large(ids->count + 1, sizeof *sorted);
    int32_t *ranks = sorted ? allocate_large(ids->count + 1, sizeof *ranks) : NULL;
    if (ranks) {
        renumber(ids, are_signed, sorted, ranks);
    } else {
        free(sorted);
        sorted = NULL;
    }
    free(ranks);
    free_table(ids);
    return sorted;
}

/* Which of 32 ids are in use, and how many smaller ones are. */
struct census {
    uint32_t used, before;
};

static int32_t rank_of(const struct census *census, uint32_t id)
{
    struct census word = census[id / 32];
    return (int32_t)word.before + __builtin_popcount(word.used & ((1U << id % 32) - 1));
}

static uint64_t *rank_small(struct ids *ids)
{
    struct entries *arcs = &ids->arcs;
    size_t words = ids->greatest / 32 + 1, count = 0;
    struct census *census = allocate_large(words, sizeof *census);
    if (!census)
        return NULL;
    for (size_t i = 0; i < arcs->count; i++) {
        census[(uint32_t)arcs->row[i] / 32].used |= 1U << (uint32_t)arcs->row[i] % 32;
        census[(uint32_t)arcs->column[i] / 32].used |= 1U << (uint32_t)arcs->column[i] % 32;
    }
    for (size_t word = 0; word < words; word++) {
        census[word].before = (uint32_t)count;
        count += (size_t)__builtin_popcount(census[word].used);
    }
    arcs->rows = arcs->cols = (int64_t)count;
    for (size_t i = 0; count <= ids->greatest && i < arcs->count; i++) {
        arcs->row[i] = rank_of(census, (uint32_t)arcs->row[i]);
        arcs->column[i] = rank_of(census, (uint32_t)arcs->column[i]);
    }
    uint64_t *sorted = allocate_large(count + 1, sizeof *sorted);
    for (size_t word = 0, place = 0; sorted && word < words; word++)
        for (uint32_t used = census[word].used; used; used &= used - 1)
            sorted[place++] = 32 * word + (uint64_t)__builtin_ctz(used);
    free(census);
    return sorted;
}

bool ids_to_graph(struct input *input, struct ids *ids, bool are_signed, struct digraph *graph)
{
    bool small = !ids->hashed && ids->greatest / CENSUS_IDS_AN_ARC <= ids->arcs.count;
    uint64_t *sorted = small ? rank_small(ids) : rank_hashed(input, ids, are_signed);
    if (!sorted)
        return INPUT_FAIL(input, "out of memory");
    uint64_t first = sorted[0], last = sorted[ids->arcs.rows - 1];
    bool gapless = last - first == (uint64_t)ids->arcs.rows - 1 && (are_signed || last < SIGN_BIT);
    if (gapless) {
        free(sorted);
        sorted = NULL;
    }
    bool done = entries_to_graph(&ids->arcs, gapless ? (int64_t)first : 0, graph, input->name, input->error);
    graph->ids = sorted;
    graph->signed_ids = sorted && are_signed;
    return done;
}
