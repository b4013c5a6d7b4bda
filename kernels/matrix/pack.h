/* Between a pattern on the host and a layout in device memory. */
#ifndef KERNELS_MATRIX_PACK_H
#define KERNELS_MATRIX_PACK_H

#include "kernels/matrix/layout.h"
#include "kernels/pattern/pattern.h"

/* The forms that a user allows: whichever suits each chunk, or one throughout. */
enum format { FORMAT_AUTO, FORMAT_CSR, FORMAT_COO };

/* A layout, and what the host needs to know of it. */
struct packed {
    struct layout layout; /* its `values` are `slots` */
    const struct block *slots, *index, *chunks;
    const struct block *ranks; /* of its columns, or NULL if they have their own numbers */
    uint32_t rows, cols;
    uint32_t panels; /* the layout has so many times the rows */
    uint64_t entries, slot_count;
    enum form main_form;
    uint32_t widest_window;
    uint64_t all_windows; /* the sum of the chunks' */
};

/* What goes in the slots: for each entry, the item at its origin. Padding is zeros. */
struct cargo {
    const void *items;
    size_t item_size;
};

/* Takes the pattern's arrays for its own. */
lk_status matrix_pack(struct maker *maker, const struct pattern *pattern, enum format format,
                      lk_element precision, struct cargo cargo, struct packed *packed);

/* Gives back the pattern that was packed, with each entry's slot for its origin. */
lk_status matrix_unpack(struct maker *maker, const struct packed *packed, struct pattern *pattern);

#endif
