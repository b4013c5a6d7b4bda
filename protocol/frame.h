/*
 * Finds where a MessagePack value ends, without allocating. msgpack-c allocates as soon as it reads an
 * array's header, so five bytes could ask it for 128 GiB: nothing reaches it that has not passed here.
 */
#ifndef PROTOCOL_FRAME_H
#define PROTOCOL_FRAME_H

#include <stddef.h>
#include <stdint.h>

#include "protocol/bounds.h"
#include "protocol/cause.h"

/* A walk in progress. Starts as zeros. */
struct frame {
    size_t length;            /* bytes walked, which may run ahead of those that have arrived */
    size_t items;             /* promised so far by arrays and maps */
    unsigned depth;           /* arrays and maps that are open */
    uint64_t owed[MAX_DEPTH]; /* items still to come in each */
};

struct frame_limits {
    size_t bytes, items;
};

/*
 * Walks on through the `size` bytes that have arrived. LK_OK: the value is the first frame->length of them.
 * LK_PENDING: call again when there are more. Anything else is final.
 */
lk_status frame_walk(struct frame *frame, const char *data, size_t size, struct frame_limits limits,
                     struct cause *cause);

#endif
