#include "client/uncached.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum { LINE = 64 };

/* Below this, waiting for the stores costs as much as the reader gains, or more. */
enum { LEAST_BYTES = 16384 };

void copy_uncached(void *to, const void *from, size_t bytes)
{
    uintptr_t target = (uintptr_t)to, source = (uintptr_t)from;
    if (bytes < LEAST_BYTES || target - source < bytes || source - target < bytes) {
        memmove(to, from, bytes);
        return;
    }
    size_t done = -target % LINE, end = bytes - (bytes - done) % LINE;
    memcpy(to, from, done);
    for (; done < end; done += sizeof(__m128i))
        _mm_stream_si128((__m128i *)((char *)to + done),
                         _mm_loadu_si128((const __m128i *)((const char *)from + done)));
    memcpy((char *)to + end, (const char *)from + end, bytes - end);
    /* No release store orders these, so without this a job could overtake its input. */
    _mm_sfence();
}
#else
void copy_uncached(void *to, const void *from, size_t bytes)
{
    memmove(to, from, bytes);
}
#endif
