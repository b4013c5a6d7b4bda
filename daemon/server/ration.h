/*
 * How much a connection may read at once, so that a read fits a turn. Bytes that were sent singly take
 * thousands of times as long to read as others, and only the clock tells them apart.
 */
#ifndef DAEMON_RATION_H
#define DAEMON_RATION_H

#include <stddef.h>
#include <stdint.h>

/* Starts as zeros. */
struct ration {
    uint64_t quickest_ns; /* of its reads */
};

/* The limit from now on, if it was `most` and a read of `got` bytes has taken so long. */
size_t ration_revise(struct ration *ration, size_t most, size_t got, uint64_t took_ns);

#endif
