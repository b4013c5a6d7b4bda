#include "kernels/matrix/rank.h"

#include <assert.h>

#include "kernels/matrix/layout.h"

enum {
    POPULAR = 16384, /* columns: about what an SM's arena and cache hold */
    /* It pays where those have a quarter of the entries, and putting x in order is a small part of the job.
     */
    HOT_SHARE = 4,
    LEAST_COLUMNS = 8 * POPULAR,
    LEAST_ENTRIES = 1 << 21,
    LEAST_ENTRIES_A_COLUMN = 8,
    GROUPS = 33,
};

static_assert(LEAST_COLUMNS >= HOT_COLUMNS(sizeof(float)), "a tile copies so many");

/* Counts within a factor of two are one group, the greatest first. Within it columns keep their order. */
static unsigned group_of(uint32_t count)
{
    return count ? (unsigned)__builtin_clz(count) : GROUPS - 1;
}

static bool is_skewed(const uint64_t *columns_in, const uint64_t *entries_in, uint64_t entries)
{
    uint64_t hot = 0, room = POPULAR;
    for (unsigned group = 0; group < GROUPS && room; group++) {
        uint64_t taken = columns_in[group] < room ? columns_in[group] : room;
        hot += taken ? entries_in[group] / columns_in[group] * taken : 0;
        room -= taken;
    }
    return hot > entries / HOT_SHARE;
}

lk_status rank_columns(struct maker *maker, struct pattern *pattern, const struct block **ranks)
{
    uint64_t entries = pattern_entries(pattern), columns_in[GROUPS] = {0}, entries_in[GROUPS] = {0};
    if (pattern->cols < LEAST_COLUMNS || entries < LEAST_ENTRIES ||
        entries / LEAST_ENTRIES_A_COLUMN < pattern->cols)
        return LK_OK;
    uint32_t *counts = maker->borrow(maker, pattern->cols * sizeof *counts);
    if (!counts)
        return maker->cause->status;
    for (uint64_t entry = 0; entry < entries; entry++)
        counts[pattern->columns[entry]] += counts[pattern->columns[entry]] < UINT32_MAX;
    for (uint32_t col = 0; col < pattern->cols; col++) {
        columns_in[group_of(counts[col])]++;
        entries_in[group_of(counts[col])] += counts[col];
    }
    if (!is_skewed(columns_in, entries_in, entries)) {
        maker->give_back(maker, counts);
        return LK_OK;
    }

    int32_t next[GROUPS] = {0}, *rank_of = (int32_t *)counts;
    for (unsigned group = 1; group < GROUPS; group++)
        next[group] = next[group - 1] + (int32_t)columns_in[group - 1];
    for (uint32_t col = 0; col < pattern->cols; col++)
        rank_of[col] = counts[col] ? next[group_of(counts[col])]++ : UNUSED_COLUMN;
    if (!(*ranks = maker_place(maker, rank_of, pattern->cols * sizeof *rank_of)))
        return maker->cause->status;
    for (uint64_t entry = 0; entry < entries; entry++)
        pattern->columns[entry] = rank_of[pattern->columns[entry]];
    maker->give_back(maker, rank_of);
    return LK_OK;
}

lk_status unrank_columns(struct maker *maker, struct pattern *pattern, const struct block *ranks)
{
    const int32_t *rank_of = maker_fetch(maker, ranks);
    int32_t *column_of = rank_of ? maker->borrow(maker, ranks->bytes) : NULL;
    if (!column_of)
        return maker->cause->status;
    for (uint32_t col = 0; col < pattern->cols; col++)
        if (rank_of[col] != UNUSED_COLUMN)
            column_of[rank_of[col]] = (int32_t)col;
    for (uint64_t entry = 0; entry < pattern_entries(pattern); entry++)
        pattern->columns[entry] = column_of[pattern->columns[entry]];
    maker->give_back(maker, rank_of);
    maker->give_back(maker, column_of);
    return LK_OK;
}
