#include "client/formats/sort.h"

/* Up to FEW_KEYS, insertion costs less than clearing and summing the buckets. */
enum { FEW_KEYS = 24, MAX_DIGIT_BITS = 10 };

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static int bit_length(uint64_t bits)
{
    return 64 - __builtin_clzll(bits | 1);
}

/* Buckets by the highest bits in which the keys differ, and then sorts each bucket. */
void sort_keys(uint64_t *keys, size_t count)
{
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= keys[i] ^ keys[0];
    if (differing == 0)
        return;
    int bits = bit_length(count) - 1 < MAX_DIGIT_BITS ? bit_length(count) - 1 : MAX_DIGIT_BITS;
    int shift = bit_length(differing) > bits ? bit_length(differing) - bits : 0;
    size_t mask = ((size_t)1 << bits) - 1, next[1 << MAX_DIGIT_BITS], ends[1 << MAX_DIGIT_BITS];
    for (size_t bucket = 0; bucket <= mask; bucket++)
        ends[bucket] = 0;
    for (size_t i = 0; i < count; i++)
        ends[keys[i] >> shift & mask]++;
    for (size_t bucket = 0, sum = 0; bucket <= mask; bucket++) {
        next[bucket] = sum;
        ends[bucket] = sum += ends[bucket];
    }
    for (size_t bucket = 0, begin = 0; bucket <= mask; begin = ends[bucket++]) {
        while (next[bucket] < ends[bucket]) {
            uint64_t key = keys[next[bucket]];
            for (size_t home; (home = key >> shift & mask) != bucket;) {
                uint64_t displaced = keys[next[home]];
                keys[next[home]++] = key;
                key = displaced;
            }
            keys[next[bucket]++] = key;
        }
        if (ends[bucket] - begin > FEW_KEYS)
            sort_keys(keys + begin, ends[bucket] - begin);
    }
    insertion_sort(keys, count);
}
