/* Reading a chunk's indices on the host. */
#ifndef KERNELS_MATRIX_VIEW_H
#define KERNELS_MATRIX_VIEW_H

#include <stddef.h>

#include "kernels/matrix/layout.h"

/* Slots and rows count from the chunk's first. */
struct view {
    const struct chunk *chunk;
    const int32_t *bases;
    const void *offsets, *marks;
};

/* `index` is the whole layout's. */
static inline struct view view_of(const char *index, const struct chunk *chunk)
{
    const char *start = index + (size_t)chunk->index_at * INDEX_ALIGN;
    if (chunk->form == FORM_DENSE)
        return (struct view){.chunk = chunk};
    return (struct view){chunk, (const int32_t *)start, start + chunk_offsets_at(chunk),
                         start + chunk_marks_at(chunk)};
}

/* Negative for padding. */
static inline int32_t view_column(const struct view *view, uint32_t slot)
{
    uint32_t offset = view->chunk->width == 1   ? ((const uint8_t *)view->offsets)[slot]
                      : view->chunk->width == 2 ? ((const uint16_t *)view->offsets)[slot]
                                                : ((const uint32_t *)view->offsets)[slot];
    return offset ? (int32_t)((uint32_t)view->bases[slot / LINE_SLOTS] + offset) : -1;
}

/* Runs count through the lanes of one batch, and then of the next. This is the slot of a run's k-th entry. */
static inline uint32_t run_slot(uint32_t run, unsigned k, unsigned batch_lines)
{
    return (run / LINE_SLOTS * batch_lines + k) * LINE_SLOTS + run % LINE_SLOTS;
}

/* The row of a run's k-th entry, given that of the one before. */
static inline uint32_t view_row(const struct view *view, uint32_t run, unsigned k, uint32_t before)
{
    if (view->chunk->form == FORM_COO)
        return ((const struct coo_mark *)view->marks)[run].rows[k];
    struct csr_mark mark = ((const struct csr_mark *)view->marks)[run];
    return k ? before + (mark.steps >> k & 1) : mark.first_row;
}

#endif
