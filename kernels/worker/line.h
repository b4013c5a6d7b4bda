/*
 * A line is up to eight words that one thread hands to another without a fence. Each word has 48 bits of
 * content under a 16-bit tag, and the reader accepts the line when every tag is the one that it expects.
 */
#ifndef KERNELS_LINE_H
#define KERNELS_LINE_H

#include "kernels/worker/portable.h"

enum { LINE_WORDS = 8, TAG_SHIFT = 48, TAG_MASK = 0xffff };
#define CONTENT_MASK ((UINT64_C(1) << TAG_SHIFT) - 1)

struct line {
    alignas(64) uint64_t word[LINE_WORDS];
};

PORTABLE uint64_t tagged(uint64_t content, uint64_t tag)
{
    return (content & CONTENT_MASK) | tag << TAG_SHIFT;
}

/* `count` is even, here and below. */
PORTABLE void words_write(uint64_t *words, const uint64_t *contents, unsigned count, uint64_t tag)
{
    UNROLL
    for (unsigned i = 0; i < count; i += 2)
        pair_store(&words[i], tagged(contents[i], tag), tagged(contents[i + 1], tag));
}

PORTABLE void words_load(const uint64_t *words, uint64_t *values, unsigned count)
{
    UNROLL
    for (unsigned i = 0; i < count; i += 2)
        pair_load(&words[i], &values[i]);
}

/* Strips the tags from loaded words, and says whether all were `tag`. */
PORTABLE bool words_accept(uint64_t *values, unsigned count, uint64_t tag)
{
    uint64_t wrong = 0;
    UNROLL
    for (unsigned i = 0; i < count; i++) {
        wrong |= values[i] ^ tag << TAG_SHIFT;
        values[i] &= CONTENT_MASK;
    }
    return wrong >> TAG_SHIFT == 0;
}

PORTABLE bool words_read(const uint64_t *words, uint64_t *contents, unsigned count, uint64_t tag)
{
    words_load(words, contents, count);
    return words_accept(contents, count, tag);
}

/* Three 64-bit scalars travel in four words: the last gathers the bits that the tags displace. */
enum { SCALARS = 3, SCALAR_WORDS = 4 };

PORTABLE void scalars_spread(const uint64_t *scalars, uint64_t *contents)
{
    contents[SCALARS] = 0;
    UNROLL
    for (unsigned i = 0; i < SCALARS; i++) {
        contents[i] = scalars[i] & CONTENT_MASK;
        contents[SCALARS] |= scalars[i] >> TAG_SHIFT << 16 * i;
    }
}

PORTABLE void scalars_gather(const uint64_t *contents, uint64_t *scalars)
{
    UNROLL
    for (unsigned i = 0; i < SCALARS; i++)
        scalars[i] = contents[i] | contents[SCALARS] >> 16 * i << TAG_SHIFT;
}

#endif
