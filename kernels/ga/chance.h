/*
 * Random numbers. Each draw is a function of the seed and of what it is for, so it does not matter which
 * worker makes it, or when. Checkpoints rely on this staying as it is.
 */
#ifndef KERNELS_GA_CHANCE_H
#define KERNELS_GA_CHANCE_H

#ifdef __CUDACC__
/* Its portable product takes nvcc a third more instructions. */
#define R123_USE_64BIT 0
#define R123_USE_PHILOX_64BIT 0
#define R123_USE_MULHILO32_MULHI_INTRIN 1
#define R123_MULHILO32_MULHI_INTRIN __umulhi
/* It has device functions only, even in the host's pass, where it would use SSE and exceptions in them. */
#define R123_CUDA_DEVICE __device__
#define R123_USE_SSE 0
#define R123_THROW(exception) __trap()
#endif
#include <Random123/philox.h>

#include "kernels/ga/layout.h"

enum ga_purpose { FOR_FOUNDER, FOR_MOTHER, FOR_FATHER, FOR_CUTS, FOR_CROSSING, FOR_MUTATING, FOR_MUTANT };

struct ga_draw {
    uint32_t word[4];
};

/* `index` is below 2^24. */
PORTABLE struct ga_draw ga_draw(uint64_t seed, int64_t generation, uint32_t individual, unsigned purpose,
                                uint32_t index)
{
    philox4x32_ctr_t counter = {
        {purpose << 24 | index, individual, (uint32_t)generation, (uint32_t)((uint64_t)generation >> 32)}};
    philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    counter = philox4x32(counter, key);
    struct ga_draw draw = {{counter.v[0], counter.v[1], counter.v[2], counter.v[3]}};
    return draw;
}

PORTABLE uint32_t ga_below(uint32_t word, uint32_t limit)
{
    return (uint32_t)((uint64_t)word * limit >> 32);
}

PORTABLE bool ga_happens(uint32_t word, uint32_t chance)
{
    return word >> 1 < chance;
}

/* Between 0 and 1, and neither. It leaves the low nine bits for other uses. */
PORTABLE float ga_fraction(uint32_t word)
{
    return (float)(word >> 8 | 1) * 0x1p-24F;
}

/* From 0 to just below 1. */
PORTABLE double ga_fine_fraction(uint32_t high, uint32_t low)
{
    return (double)high * 0x1p-32 + (double)(low >> 11) * 0x1p-53;
}

#endif
