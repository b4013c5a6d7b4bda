#include "kernels/matrix/pack.h"

#include <sys/param.h>

#include "kernels/matrix/cut.h"
#include "kernels/matrix/panel.h"
#include "kernels/matrix/rank.h"
#include "protocol/element.h"

/* Chunks pass through the host in so many bytes, and as many for their indices. Any chunk fits. */
enum { STAGE_BYTES = 4 << 20 };

/* Gathers what goes into a block from start to end, since each upload is a call to the driver. */
struct stage {
    const struct block *block;
    char *bytes;
    size_t held, sent;
};

struct packer {
    struct maker *maker;
    const struct pattern *pattern;
    unsigned batch_lines;
    struct cargo cargo;
    struct arrangement *arrangement;
    struct stage slots, index;
};

static bool stage_open(struct maker *maker, struct stage *stage, size_t bytes)
{
    return (stage->block = maker->allocate(maker, LK_DEVICE, bytes)) &&
           (stage->bytes = maker->borrow(maker, MIN(bytes, STAGE_BYTES)));
}

static bool stage_send(struct maker *maker, struct stage *stage)
{
    lk_status status = maker->upload(maker, stage->block, stage->sent, stage->bytes, stage->held);
    stage->sent += stage->held;
    stage->held = 0;
    return status == LK_OK;
}

/* The next `bytes` of the block, as zeros, or NULL. */
static char *stage_take(struct maker *maker, struct stage *stage, size_t bytes)
{
    if (stage->held + bytes > STAGE_BYTES && !stage_send(maker, stage))
        return NULL;
    stage->held += bytes;
    return memset(stage->bytes + stage->held - bytes, 0, bytes);
}

static void pack_cargo(const struct packer *packer, const struct chunk *chunk, char *slots)
{
    size_t size = packer->cargo.item_size;
    for (size_t slot = 0; slot < (size_t)chunk->lines * LINE_SLOTS; slot++) {
        int64_t entry = packer->arrangement->entries[slot];
        if (entry == NO_ENTRY)
            continue;
        const char *item = (const char *)packer->cargo.items + pattern_origin(packer->pattern, entry) * size;
        for (size_t at = 0; at < size; at += sizeof(float))
            memcpy(slots + slot * size + at, item + at, sizeof(float));
    }
}

static void pack_line(const struct packer *packer, const struct chunk *chunk, size_t line, int32_t least,
                      char *index)
{
    const int64_t *entries = &packer->arrangement->entries[line * LINE_SLOTS];
    void *offsets = index + chunk_offsets_at(chunk) + line * LINE_SLOTS * chunk->width;
    ((int32_t *)index)[line] = least - 1;
    for (unsigned lane = 0; lane < LINE_SLOTS; lane++) {
        uint32_t offset =
            entries[lane] == NO_ENTRY ? 0 : (uint32_t)(packer->pattern->columns[entries[lane]] - least) + 1;
        if (chunk->width == sizeof(uint8_t))
            ((uint8_t *)offsets)[lane] = (uint8_t)offset;
        else if (chunk->width == sizeof(uint16_t))
            ((uint16_t *)offsets)[lane] = (uint16_t)offset;
        else
            ((uint32_t *)offsets)[lane] = offset;
    }
}

/* Also finds the chunk's window. */
static void pack_columns(const struct packer *packer, struct chunk *chunk, char *index)
{
    struct bounds all = {INT32_MAX, 0};
    for (size_t line = 0; line < chunk->lines; line++) {
        struct bounds bounds = line_bounds(packer->pattern, &packer->arrangement->entries[line * LINE_SLOTS]);
        all = (struct bounds){MIN(all.least, bounds.least), MAX(all.most, bounds.most)};
        if (chunk->form != FORM_DENSE)
            pack_line(packer, chunk, line, bounds.least, index);
    }
    if (all.least <= all.most) {
        chunk->first_col = (uint32_t)all.least;
        chunk->window = (uint32_t)(all.most - all.least) + 1;
    }
}

static void pack_marks(const struct packer *packer, const struct chunk *chunk, void *marks)
{
    for (uint32_t run = 0; run < chunk->lines / packer->batch_lines * LINE_SLOTS; run++) {
        const uint16_t *rows = packer->arrangement->rows[run];
        struct csr_mark mark = {rows[0], 0};
        for (unsigned k = 1; k < packer->batch_lines; k++)
            mark.steps |= (rows[k] != rows[k - 1]) << k;
        if (chunk->form == FORM_CSR)
            ((struct csr_mark *)marks)[run] = mark;
        else
            memcpy(((struct coo_mark *)marks)[run].rows, rows, packer->batch_lines * sizeof *rows);
    }
}

static bool pack_portion(struct packer *packer, struct portion *portion)
{
    struct chunk *chunk = &portion->chunk;
    char *slots =
        stage_take(packer->maker, &packer->slots, chunk->lines * LINE_SLOTS * packer->cargo.item_size);
    char *index =
        slots ? stage_take(packer->maker, &packer->index, chunk_index_bytes(chunk, packer->batch_lines))
              : NULL;
    if (!index)
        return false;
    arrange(packer->pattern, portion, packer->batch_lines, packer->arrangement);
    pack_cargo(packer, chunk, slots);
    pack_columns(packer, chunk, index);
    if (chunk->form == FORM_CSR || chunk->form == FORM_COO)
        pack_marks(packer, chunk, index + chunk_marks_at(chunk));
    return true;
}

static bool pack_portions(struct packer *packer, const struct cut *cut, struct packed *packed)
{
    uint64_t lines = 0, index_bytes = 0;
    for (uint32_t i = 0; i < cut->count; i++) {
        struct chunk *chunk = &cut->portions[i].chunk;
        chunk->first_line = (uint32_t)lines;
        chunk->index_at = (uint32_t)(index_bytes / INDEX_ALIGN);
        lines += chunk->lines;
        index_bytes += chunk_index_bytes(chunk, packer->batch_lines);
    }
    if (lines > UINT32_MAX || index_bytes / INDEX_ALIGN > UINT32_MAX || cut->count > MAX_TILES) {
        cause_set(packer->maker->cause, LK_ERR_LIMIT,
                  "it needs %zu tiles and %.3g places for entries, and may have %d and %.3g",
                  (size_t)cut->count, (double)lines * LINE_SLOTS, MAX_TILES, (double)UINT32_MAX * LINE_SLOTS);
        return false;
    }
    packed->slot_count = lines * LINE_SLOTS;
    bool good = stage_open(packer->maker, &packer->slots, packed->slot_count * packer->cargo.item_size) &&
                stage_open(packer->maker, &packer->index, index_bytes + INDEX_SLACK);
    for (uint32_t i = 0; good && i < cut->count; i++)
        good = pack_portion(packer, &cut->portions[i]);
    packed->slots = packer->slots.block;
    packed->index = packer->index.block;
    return good && stage_send(packer->maker, &packer->slots) && stage_send(packer->maker, &packer->index);
}

static void sum_up(const struct cut *cut, struct packed *packed)
{
    int64_t entries[FORMS] = {0};
    packed->main_form = cut->portions[0].chunk.form;
    for (uint32_t i = 0; i < cut->count; i++) {
        const struct chunk *chunk = &cut->portions[i].chunk;
        packed->all_windows += chunk->window;
        packed->widest_window = MAX(packed->widest_window, chunk->window);
        entries[chunk->form] += cut->portions[i].end - cut->portions[i].begin;
        if (entries[chunk->form] > entries[packed->main_form])
            packed->main_form = chunk->form;
    }
}

static bool place_chunks(struct maker *maker, const struct cut *cut, struct packed *packed)
{
    struct chunk *chunks = maker->borrow(maker, cut->count * sizeof *chunks);
    struct split_row *splits = chunks ? maker->borrow(maker, cut->count * sizeof *splits) : NULL;
    if (!splits)
        return false;
    uint32_t split_count = 0;
    for (uint32_t i = 0; i < cut->count; i++) {
        chunks[i] = cut->portions[i].chunk;
        if (!chunks[i].is_piece)
            continue;
        if (!split_count || splits[split_count - 1].row != chunks[i].first_row)
            splits[split_count++] = (struct split_row){chunks[i].first_row, i, 0};
        splits[split_count - 1].pieces++;
    }
    const struct block *split_block = maker_place(maker, splits, split_count * sizeof *splits);
    if (!split_block || !(packed->chunks = maker_place(maker, chunks, cut->count * sizeof *chunks)))
        return false;
    packed->layout = (struct layout){packed->slots->address,
                                     packed->index->address,
                                     packed->chunks->address,
                                     split_block->address,
                                     cut->count,
                                     split_count,
                                     packed->layout.precision};
    return true;
}

lk_status matrix_pack(struct maker *maker, const struct pattern *pattern, enum format format,
                      lk_element precision, struct cargo cargo, struct packed *packed)
{
    *packed = (struct packed){.layout.precision = precision,
                              .panels = 1,
                              .rows = pattern->rows,
                              .cols = pattern->cols,
                              .entries = pattern_entries(pattern)};
    struct pattern stored = *pattern;
    struct packer packer = {maker, &stored, BATCH_LINES(precision), cargo,
                            .arrangement = maker->borrow(maker, sizeof(struct arrangement))};
    struct cut cut;
    if (!packer.arrangement || rank_columns(maker, &stored, &packed->ranks) != LK_OK ||
        (!packed->ranks && panels_stack(maker, &stored, element_size(precision), &packed->panels) != LK_OK) ||
        cut_pattern(maker, &stored, format, precision, packed->ranks, packer.arrangement, &cut) != LK_OK ||
        !pack_portions(&packer, &cut, packed) || !place_chunks(maker, &cut, packed))
        return maker->cause->status;
    sum_up(&cut, packed);
    pattern_give_back(maker, &stored);
    return LK_OK;
}
