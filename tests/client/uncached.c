/* The copy that liblk uses for a GPU's shared buffers. */
#include "client/uncached.h"

#include <stdalign.h>
#include <string.h>

#include "tests/support/runner.h"

START_TEST(it_does_what_memmove_does_at_any_alignment_and_overlap)
{
    enum { SIZE = 65536, MIDDLE = 20480 };
    static alignas(64) unsigned char got[SIZE], wanted[SIZE];
    const size_t lengths[] = {0, 1, 16383, 16384, 16385, 16447, 20000};
    const int distances[] = {-20001, -16384, -4096, -17, 0, 1, 64, 16383, 16384, 20003};
    for (size_t to = MIDDLE; to <= MIDDLE + 64; to += 1 + to % 13) {
        for (size_t l = 0; l < sizeof lengths / sizeof *lengths; l++) {
            for (size_t d = 0; d < sizeof distances / sizeof *distances; d++) {
                /* 251 is prime, so bytes in the wrong place show. */
                for (size_t i = 0; i < SIZE; i++)
                    got[i] = wanted[i] = (unsigned char)(i % 251);
                memmove(wanted + to, wanted + to + distances[d], lengths[l]);
                copy_uncached(got + to, got + to + distances[d], lengths[l]);
                ck_assert_msg(memcmp(got, wanted, SIZE) == 0, "%zu bytes to %zu, from %d further on",
                              lengths[l], to, distances[d]);
            }
        }
    }
}
END_TEST

SUITE(client_uncached)
{
    suite_add(it_does_what_memmove_does_at_any_alignment_and_overlap, ONCE);
}
