#ifndef FORMATS_MIX_H
#define FORMATS_MIX_H

#include <stdint.h>

/* The finaliser of SplitMix64: one to one, and each bit of the result depends on all that went in. */
static inline uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

#endif
