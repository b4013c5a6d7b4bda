/*
 * Sorting entries into rows, in linear time. Sending each straight to its row would miss the cache every
 * time. So one pass deals them into bands of neighbouring rows, and each band is then radix-sorted within the
 * cache.
 */
#include "kernels/pattern/pattern.h"

enum {
    BAND_ENTRIES = 1 << 14, /* on average, unless that takes too many bands */
    MOST_BANDS = 1 << 11,   /* dealing writes to two cache lines for each */
    DIGIT_BITS = 11,        /* at most; likewise */
    ORIGIN_BITS = 41,       /* a buffer has at most 2^40 elements */
    MOST_BAND_BITS = 64 - ORIGIN_BITS,
};

/* A tag holds an entry's row within its band, above its origin. */
struct entries {
    int32_t *columns;
    uint64_t *tags;
};

struct sorting {
    struct pattern *pattern;
    unsigned band_bits; /* a band has 2^band_bits rows */
    uint32_t bands;
    uint64_t largest_band;
    struct entries all, spare;
    uint64_t next[MOST_BANDS]; /* for each band, its size; then where its next entry goes */
};

static unsigned bits_below(uint32_t bound)
{
    return bound > 1 ? 32 - (unsigned)__builtin_clz(bound - 1) : 0;
}

static void choose_bands(struct sorting *sorting, uint64_t count)
{
    uint64_t rows = sorting->pattern->rows, wanted = count / BAND_ENTRIES + 1;
    unsigned bits = bits_below((uint32_t)divide_up(rows, wanted < MOST_BANDS ? wanted : MOST_BANDS));
    sorting->band_bits = bits < MOST_BAND_BITS ? bits : MOST_BAND_BITS;
    sorting->bands = (uint32_t)divide_up(rows, UINT64_C(1) << sorting->band_bits);
}

/* Turns counts into the places where each one's things start. Returns the largest count. */
static uint64_t starts_from_counts(uint64_t *counts, size_t length, uint64_t first)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < length; i++) {
        uint64_t count = counts[i];
        largest = count > largest ? count : largest;
        counts[i] = first;
        first += count;
    }
    return largest;
}

/* Lays out the bands for entries with these rows. */
static void begin(struct sorting *sorting, uint64_t count, const int32_t *row_indices)
{
    choose_bands(sorting, count);
    unsigned band_bits = sorting->band_bits;
    for (uint64_t i = 0; i < count; i++)
        sorting->next[row_indices[i] >> band_bits]++;
    sorting->largest_band = starts_from_counts(sorting->next, sorting->bands, 0);
}

static bool borrow_entries(struct maker *maker, struct entries *entries, uint64_t count)
{
    return (entries->columns = maker->borrow(maker, count * sizeof *entries->columns)) &&
           (entries->tags = maker->borrow(maker, count * sizeof *entries->tags));
}

static inline uint64_t tag_of(const struct sorting *sorting, uint32_t row, uint64_t origin)
{
    return (uint64_t)(row & ((1U << sorting->band_bits) - 1)) << ORIGIN_BITS | origin;
}

static inline void deal(struct sorting *sorting, uint32_t row, int32_t column, uint64_t origin)
{
    uint64_t place = sorting->next[row >> sorting->band_bits]++;
    sorting->all.columns[place] = column;
    sorting->all.tags[place] = tag_of(sorting, row, origin);
}

static bool never_fall(const int32_t *indices, uint64_t count)
{
    uint64_t i = 1;
    while (i < count && indices[i - 1] <= indices[i])
        i++;
    return i >= count;
}

static void sort_by_digit(struct entries from, struct entries to, uint64_t count, unsigned shift,
                          unsigned bits)
{
    uint64_t next[1 << DIGIT_BITS] = {0};
    uint32_t mask = (1U << bits) - 1;
    for (uint64_t i = 0; i < count; i++)
        next[from.columns[i] >> shift & mask]++;
    starts_from_counts(next, mask + 1, 0);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t place = next[from.columns[i] >> shift & mask]++;
        to.columns[place] = from.columns[i];
        to.tags[place] = from.tags[i];
    }
}

/* Leaves the entries in `spare`, with their columns rising. */
static void sort_by_column(struct entries band, struct entries spare, uint64_t count, uint32_t cols)
{
    unsigned bits = never_fall(band.columns, count) ? 0 : bits_below(cols);
    unsigned digits = (unsigned)divide_up(bits, DIGIT_BITS);
    for (unsigned digit = 0; digit < digits; digit++) {
        unsigned width = (unsigned)divide_up(bits, digits);
        sort_by_digit(digit % 2 ? spare : band, digit % 2 ? band : spare, count, digit * width, width);
    }
    if (digits % 2 == 0) {
        memcpy(spare.columns, band.columns, count * sizeof *band.columns);
        memcpy(spare.tags, band.tags, count * sizeof *band.tags);
    }
}

/* Moves a band from `spare` to its rows, from entry `first` on, and leaves only the origins in its tags. */
static void sort_by_row(const struct sorting *sorting, uint32_t band, uint64_t first, uint64_t count)
{
    struct entries from = sorting->spare, to = sorting->all;
    /* Each row's cursor ends where the following row starts. */
    uint64_t *next = (uint64_t *)sorting->pattern->offsets + ((size_t)band << sorting->band_bits) + 1;
    for (uint64_t i = 0; i < count; i++)
        next[from.tags[i] >> ORIGIN_BITS]++;
    starts_from_counts(next, tile_share(sorting->pattern->rows, 1U << sorting->band_bits, band), first);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t place = next[from.tags[i] >> ORIGIN_BITS]++;
        to.columns[place] = from.columns[i];
        to.tags[place] = from.tags[i] & ((UINT64_C(1) << ORIGIN_BITS) - 1);
    }
}

/* What it borrows comes late, so that the entries' source can be given back first. */
static lk_status finish(struct maker *maker, struct sorting *sorting, bool keep_origins)
{
    struct pattern *pattern = sorting->pattern;
    if (!(pattern->offsets = maker->borrow(maker, ((size_t)pattern->rows + 1) * sizeof *pattern->offsets)) ||
        !borrow_entries(maker, &sorting->spare, sorting->largest_band))
        return maker->cause->status;
    uint64_t first = 0;
    for (uint32_t band = 0; band < sorting->bands; first = sorting->next[band++]) {
        uint64_t count = sorting->next[band] - first;
        sort_by_column((struct entries){sorting->all.columns + first, sorting->all.tags + first},
                       sorting->spare, count, pattern->cols);
        sort_by_row(sorting, band, first, count);
    }
    maker->give_back(maker, sorting->spare.columns);
    maker->give_back(maker, sorting->spare.tags);
    if (!keep_origins)
        maker->give_back(maker, sorting->all.tags);
    pattern->columns = sorting->all.columns;
    pattern->origins = keep_origins ? (int64_t *)sorting->all.tags : NULL;
    return LK_OK;
}

static lk_status compress_rows(struct maker *maker, uint64_t count, const int32_t *row_indices,
                               struct pattern *pattern)
{
    int64_t *offsets = pattern->offsets = maker->borrow(maker, ((size_t)pattern->rows + 1) * sizeof *offsets);
    if (!offsets)
        return maker->cause->status;
    for (uint64_t i = 0; i < count; i++)
        offsets[row_indices[i] + 1] = (int64_t)i + 1;
    for (uint32_t row = 0; row < pattern->rows; row++)
        if (!offsets[row + 1])
            offsets[row + 1] = offsets[row];
    return LK_OK;
}

lk_status pattern_gather(struct maker *maker, uint64_t count, int32_t *row_indices, int32_t *columns,
                         bool keep_origins, struct pattern *pattern)
{
    if (never_fall(row_indices, count)) {
        pattern->columns = columns;
        pattern->origins = NULL;
        lk_status status = compress_rows(maker, count, row_indices, pattern);
        maker->give_back(maker, row_indices);
        return status;
    }
    struct sorting sorting = {.pattern = pattern};
    begin(&sorting, count, row_indices);
    if (!borrow_entries(maker, &sorting.all, count))
        return maker->cause->status;
    for (uint64_t i = 0; i < count; i++)
        deal(&sorting, (uint32_t)row_indices[i], columns[i], i);
    maker->give_back(maker, row_indices);
    maker->give_back(maker, columns);
    return finish(maker, &sorting, keep_origins);
}

/* Deals only the tags of a transpose, and leaves the bands' places as they were. */
static bool deal_tags(struct maker *maker, struct sorting *sorting, const struct pattern *from)
{
    uint64_t count = pattern_entries(from), next[MOST_BANDS];
    uint64_t *tags = sorting->all.tags = maker->borrow(maker, count * sizeof *tags);
    memcpy(next, sorting->next, sizeof next);
    for (uint64_t i = 0; tags && i < count; i++) {
        uint32_t row = (uint32_t)from->columns[i];
        tags[next[row >> sorting->band_bits]++] = tag_of(sorting, row, (uint64_t)pattern_origin(from, i));
    }
    return tags;
}

static bool deal_columns(struct maker *maker, struct sorting *sorting, const struct pattern *from)
{
    int32_t *columns = sorting->all.columns = maker->borrow(maker, pattern_entries(from) * sizeof *columns);
    unsigned band_bits = sorting->band_bits;
    for (uint32_t row = 0; columns && row < from->rows; row++)
        for (int64_t i = from->offsets[row], end = from->offsets[row + 1]; i < end; i++)
            columns[sorting->next[from->columns[i] >> band_bits]++] = (int32_t)row;
    return columns;
}

lk_status pattern_transpose(struct maker *maker, const struct pattern *pattern, struct pattern *transposed)
{
    *transposed = (struct pattern){.rows = pattern->cols, .cols = pattern->rows};
    struct sorting sorting = {.pattern = transposed};
    begin(&sorting, pattern_entries(pattern), pattern->columns);
    if (!deal_tags(maker, &sorting, pattern) || !deal_columns(maker, &sorting, pattern))
        return maker->cause->status;
    return finish(maker, &sorting, false);
}

lk_status pattern_flip(struct maker *maker, struct pattern *pattern)
{
    const struct pattern from = *pattern;
    bool keep_origins = from.origins;
    *pattern = (struct pattern){.rows = from.cols, .cols = from.rows};
    struct sorting sorting = {.pattern = pattern};
    begin(&sorting, pattern_entries(&from), from.columns);
    if (!deal_tags(maker, &sorting, &from))
        return maker->cause->status;
    maker->give_back(maker, from.origins);
    if (!deal_columns(maker, &sorting, &from))
        return maker->cause->status;
    maker->give_back(maker, from.offsets);
    maker->give_back(maker, from.columns);
    return finish(maker, &sorting, keep_origins);
}
