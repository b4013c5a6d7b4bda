#include "kernels/matrix/cut.h"

#include <sys/param.h>

#include "protocol/element.h"

/*
 * Work is entries plus rows. A small matrix is spread over FEW chunks, so that a small partition has a worker
 * for each, but none has less than LEAST_WORK, where sharing costs more than it saves. Once they would pass
 * SMALL_WORK there are more of them, up to MANY, which is enough for a large card.
 */
enum { FEW = 8, MANY = 128, LEAST_WORK = 768, SMALL_WORK = 3072 };

/*
 * A chunk's weight stands for its time: the bytes of its entries, and MISS_WEIGHT for each sector of x that
 * it is the first to touch, or more where x is too large to stay in the cache. Heavier chunks lose less
 * between tiles; lighter ones free their workers sooner.
 */
enum { CHUNK_WEIGHT = 288 * 1024, MISS_WEIGHT = 24, COLD_MISS_WEIGHT = 32, DENSE_BYTES = 192 * 1024 };

/* Padding that a sliced chunk may have for nothing, since it needs no barriers. */
enum { SLICED_SLACK = 16 * 1024 };

enum { SECTOR_BYTES = 32, SECTOR_PLACES = 2048, THREADS = CHUNK_WARPS * LINE_SLOTS };

struct cutter {
    const struct pattern *pattern;
    enum format format;
    uint32_t size, batch_lines;
    uint32_t round;     /* the slots that a GPU worker reads at once */
    uint32_t most_rows; /* in a chunk */
    uint64_t enough;    /* work for a chunk */
    struct arrangement *scratch;
    uint32_t miss_weight;
    uint32_t hot_sectors; /* the first of x, which a tile has at hand */
    uint32_t row;         /* where the next chunk starts */
    int64_t entry;
};

static int64_t row_length(const struct pattern *pattern, uint32_t row)
{
    return pattern->offsets[row + 1] - pattern->offsets[row];
}

/* Whether the last chunk was a piece that left some of its row. */
static bool is_in_row(const struct cutter *cutter)
{
    return cutter->entry > cutter->pattern->offsets[cutter->row];
}

static uint32_t rows_ahead(const struct cutter *cutter)
{
    return MIN(cutter->pattern->rows - cutter->row, cutter->most_rows);
}

static struct portion whole_rows(const struct cutter *cutter, enum form form, uint32_t rows)
{
    return (struct portion){{.first_row = cutter->row, .rows = (uint16_t)rows, .form = (uint8_t)form},
                            cutter->entry,
                            cutter->pattern->offsets[cutter->row + rows]};
}

static struct portion piece_of_row(const struct cutter *cutter, enum form form, int64_t entries)
{
    struct portion portion = whole_rows(cutter, form, 1);
    portion.chunk.is_piece = true;
    portion.end = MIN(portion.end, portion.begin + entries);
    return portion;
}

/* ---- Dense ---- */

static bool has_every_column(const struct pattern *pattern, const struct portion *portion)
{
    for (uint32_t row = portion->chunk.first_row; row < portion->chunk.first_row + portion->chunk.rows;
         row++) {
        int64_t start = pattern->offsets[row], end = MIN(pattern->offsets[row + 1], portion->end);
        if (row_length(pattern, row) != pattern->cols)
            return false;
        for (int64_t entry = MAX(start, portion->begin); entry < end; entry++)
            if (pattern->columns[entry] != entry - start)
                return false;
    }
    return true;
}

static bool try_dense(const struct cutter *cutter, struct portion *portion)
{
    uint32_t in_load = DENSE_LOAD_BYTES / cutter->size;
    uint64_t padded = divide_up(cutter->pattern->cols, in_load) * in_load;
    uint64_t wanted = MIN(cutter->enough, (uint64_t)DENSE_BYTES / cutter->size);
    uint64_t longest = MAX(wanted / LINE_SLOTS * LINE_SLOTS, cutter->round);
    if (!padded)
        return false;
    *portion = padded > longest || is_in_row(cutter)
                   ? piece_of_row(cutter, FORM_DENSE, (int64_t)longest)
                   : whole_rows(cutter, FORM_DENSE, MIN(MAX(wanted / padded, 1), rows_ahead(cutter)));
    if (!has_every_column(cutter->pattern, portion))
        return false;
    struct chunk *chunk = &portion->chunk;
    uint32_t loads = (uint32_t)divide_up((uint64_t)(portion->end - portion->begin) / chunk->rows, in_load);
    chunk->depth = (uint16_t)(loads * in_load);
    chunk->lines = (uint16_t)divide_up((uint64_t)chunk->rows * chunk->depth, LINE_SLOTS);
    for (chunk->parts = 1; chunk->parts < THREADS && chunk->parts * DENSE_LOADS < loads;)
        chunk->parts *= 2;
    return true;
}

/* ---- How much a sparse chunk takes ---- */

/* The entries that a tile has time for, up to the end of the rows that it has room for. */
static uint32_t afford(const struct cutter *cutter)
{
    const struct pattern *pattern = cutter->pattern;
    uint64_t ahead = (uint64_t)(pattern->offsets[cutter->row + rows_ahead(cutter)] - cutter->entry);
    uint64_t most = MIN(2 * cutter->enough, (uint64_t)cutter->round * CHUNK_BATCHES / CHUNK_WARPS);
    uint32_t sectors[SECTOR_PLACES] = {0}, count = 0, weight = 0;
    for (; count < MIN(ahead, most) && weight < CHUNK_WEIGHT; count++) {
        uint32_t sector =
            (uint32_t)((uint64_t)pattern->columns[cutter->entry + count] * cutter->size / SECTOR_BYTES) + 1;
        uint32_t *place = &sectors[(sector + sector / SECTOR_PLACES * 661) % SECTOR_PLACES];
        weight +=
            cutter->size + 2 + (*place != sector && sector > cutter->hot_sectors ? cutter->miss_weight : 0);
        *place = sector;
    }
    return count == ahead || count == most ? MAX(most, cutter->round) : count;
}

struct stretch {
    uint32_t rows, slots;
    bool is_full; /* the next row has no room */
};

/* The whole rows that fit in `room` slots, when an empty one takes `empty_slots`. */
static struct stretch take_rows(const struct cutter *cutter, uint32_t room, unsigned empty_slots)
{
    struct stretch stretch = {0};
    for (uint32_t most = rows_ahead(cutter); stretch.rows < most; stretch.rows++) {
        /* Whole lines of y cross PCIe faster than parts. */
        uint64_t work = (uint64_t)stretch.slots + stretch.rows;
        if (work >= cutter->enough * (stretch.rows % LINE_SLOTS ? 2 : 1))
            break;
        int64_t slots = MAX(row_length(cutter->pattern, cutter->row + stretch.rows), empty_slots);
        if ((stretch.is_full = stretch.slots + slots > room))
            break;
        stretch.slots += (uint32_t)slots;
    }
    return stretch;
}

/* ---- Sliced ---- */

/* The most slices, up to `slices`, that give every warp as much to do. */
static uint32_t even_slices(uint32_t slices)
{
    return slices >= CHUNK_WARPS ? slices / CHUNK_WARPS * CHUNK_WARPS
                                 : CHUNK_WARPS / (uint32_t)divide_up(CHUNK_WARPS, slices);
}

/* Past `most` if the rows do not line up in so many. */
static uint32_t sliced_depth(const struct cutter *cutter, uint32_t rows, unsigned width, uint32_t most)
{
    uint32_t depth = 0;
    for (uint32_t slice = 0; slice * LINE_SLOTS < rows && depth <= most; slice++) {
        uint32_t lines = arrange_slice(cutter->pattern, cutter->row + slice * LINE_SLOTS,
                                       tile_share(rows, LINE_SLOTS, slice), width, most, NULL);
        depth = MAX(depth, lines);
    }
    return depth;
}

/* Takes the width that moves the fewest bytes, unless compressed rows would move clearly fewer. */
static bool try_sliced(const struct cutter *cutter, uint32_t room, struct portion *portion)
{
    struct stretch stretch = take_rows(cutter, room, 0);
    uint32_t rows = stretch.rows;
    if (stretch.is_full && rows >= LINE_SLOTS)
        rows = even_slices(rows / LINE_SLOTS) * LINE_SLOTS;
    if (!rows)
        return false;
    *portion = whole_rows(cutter, FORM_SLICED, rows);
    struct chunk *chunk = &portion->chunk;
    uint32_t slices = (uint32_t)divide_up(rows, LINE_SLOTS), longest = 0;
    for (uint32_t row = 0; row < rows; row++)
        longest = MAX(longest, (uint32_t)row_length(cutter->pattern, cutter->row + row));

    uint64_t bytes = (uint64_t)(portion->end - portion->begin) * (cutter->size + 4) + SLICED_SLACK;
    for (unsigned width = 1; width <= sizeof(uint32_t); width *= 2) {
        uint64_t depth_bytes = (uint64_t)slices * LINE_SLOTS * (cutter->size + width);
        uint32_t most = (uint32_t)MIN(bytes / depth_bytes, CHUNK_LINES / slices);
        uint32_t depth = longest <= most ? sliced_depth(cutter, rows, width, most) : longest;
        if (depth > most || (chunk->width && depth == chunk->depth))
            continue;
        chunk->width = (uint8_t)width;
        chunk->depth = (uint16_t)depth;
        bytes = depth * depth_bytes;
    }
    uint32_t parts = MAX(MIN(CHUNK_WARPS / slices, divide_up(chunk->depth, cutter->batch_lines)), 1);
    chunk->lines = (uint16_t)(slices * chunk->depth);
    chunk->parts = (uint16_t)parts;
    return chunk->width != 0;
}

/* ---- Compressed rows and coordinates ---- */

static unsigned least_width(const struct cutter *cutter, const struct portion *portion)
{
    arrange(cutter->pattern, portion, cutter->batch_lines, cutter->scratch);
    unsigned width = 1;
    for (size_t line = 0; line < portion->chunk.lines && width < sizeof(uint32_t); line++) {
        struct bounds bounds = line_bounds(cutter->pattern, &cutter->scratch->entries[line * LINE_SLOTS]);
        while ((int64_t)bounds.most - bounds.least > width_reach(width))
            width *= 2;
    }
    return width;
}

static struct portion cut_runs(const struct cutter *cutter, uint32_t room)
{
    enum form form = cutter->format == FORMAT_COO ? FORM_COO : FORM_CSR;
    /* Each of an SM's four schedulers gets as many batches. */
    uint32_t unit = cutter->round / 8, slots = MAX(room / unit, 1) * unit;
    struct stretch stretch = take_rows(cutter, slots, form == FORM_CSR);
    struct portion portion = whole_rows(cutter, form, stretch.rows);
    if (is_in_row(cutter) || !stretch.rows) {
        portion = piece_of_row(cutter, form, slots);
        stretch.slots = (uint32_t)(portion.end - portion.begin);
    }
    portion.chunk.lines =
        (uint16_t)(divide_up(stretch.slots, cutter->batch_lines * LINE_SLOTS) * cutter->batch_lines);
    portion.chunk.width = (uint8_t)least_width(cutter, &portion);
    return portion;
}

/* ---- The walk ---- */

static struct portion cut_next(struct cutter *cutter)
{
    struct portion portion;
    bool may_choose = cutter->format == FORMAT_AUTO;
    if (!may_choose || !try_dense(cutter, &portion)) {
        uint32_t room = afford(cutter);
        if (!may_choose || is_in_row(cutter) || !try_sliced(cutter, room, &portion))
            portion = cut_runs(cutter, room);
    }
    cutter->entry = portion.end;
    if (portion.end == cutter->pattern->offsets[cutter->row + portion.chunk.rows])
        cutter->row += portion.chunk.rows;
    return portion;
}

lk_status cut_pattern(struct maker *maker, const struct pattern *pattern, enum format format,
                      lk_element precision, bool is_ranked, struct arrangement *scratch, struct cut *cut)
{
    size_t value_size = element_size(precision);
    uint64_t work = pattern_entries(pattern) + pattern->rows;
    uint64_t small = MIN(MAX(divide_up(work, FEW), (uint64_t)LEAST_WORK), (uint64_t)SMALL_WORK);
    struct cutter cutter = {
        .pattern = pattern,
        .format = format,
        .size = (uint32_t)value_size,
        .batch_lines = BATCH_LINES(precision),
        .round = BATCH_LINES(precision) * THREADS,
        .most_rows = is_ranked ? RANKED_CHUNK_ROWS : CHUNK_SUM_BYTES / value_size / THREADS * THREADS,
        .enough = MAX(divide_up(work, MANY), small),
        .scratch = scratch,
        .hot_sectors = is_ranked ? HOT_COLUMNS(value_size) * value_size / SECTOR_BYTES : 0,
        .miss_weight =
            !is_ranked && pattern->cols * value_size > CACHED_BYTES ? COLD_MISS_WEIGHT : MISS_WEIGHT};
    /* A phase needs a tile, and a chunk of no rows does no harm. */
    size_t capacity = work / SMALL_WORK + 2 * FEW;
    *cut = (struct cut){maker->borrow(maker, capacity * sizeof *cut->portions), pattern->rows == 0};
    if (cut->portions && !pattern->rows)
        cut->portions[0].chunk = (struct chunk){.width = 1, .parts = 1};
    while (cut->portions && cutter.row < pattern->rows) {
        if (cut->count == capacity) {
            struct portion *before = cut->portions;
            if (!(cut->portions = maker->borrow(maker, (capacity *= 4) * sizeof *before)))
                break;
            memcpy(cut->portions, before, cut->count * sizeof *before);
            maker->give_back(maker, before);
        }
        cut->portions[cut->count++] = cut_next(&cutter);
    }
    return cut->portions ? LK_OK : maker->cause->status;
}
