/* The object type "buffer": elements of one type, in shared or device memory. */
#ifndef KERNELS_BUFFER_H
#define KERNELS_BUFFER_H

#include "kernels/worker/kind.h"

struct buffer {
    const struct block *block;
    lk_element element;
};

extern const struct object_type buffer_type;

/* The type that a step on these buffers works in: the first that one of them states, else LK_F64. */
lk_element buffer_element(const struct buffer *first, const struct buffer *second);

/* How many elements of type `element` the argument `name` holds. Refuses a buffer of another type. */
lk_status buffer_count(const struct buffer *buffer, const char *name, lk_element element, uint64_t *length,
                       struct cause *cause);

/* Refuses a buffer that does not hold `length` such elements. `because` reads on from "it needs 479". */
lk_status buffer_expect(const struct buffer *buffer, const char *name, lk_element element, uint64_t length,
                        const char *because, struct cause *cause);

/* The bytes in a tile of a step that only streams through memory. `second` may be NULL. */
uint32_t buffer_tile_bytes(const struct buffer *first, const struct buffer *second);

#endif
