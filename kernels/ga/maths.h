/* The functions that the operators need, as each back end does them fastest. */
#ifndef KERNELS_GA_MATHS_H
#define KERNELS_GA_MATHS_H

#include "kernels/ga/chance.h"

#ifdef __CUDACC__

#include <math.h>

#define ga_log2 __log2f

/* Of a normal number above 0. */
PORTABLE float ga_power(float base, float exponent)
{
    float result;
    asm("{lg2.approx.ftz.f32 %0, %1; mul.f32 %0, %0, %2; ex2.approx.ftz.f32 %0, %0;}"
        : "=&f"(result)
        : "f"(base), "f"(exponent));
    return result;
}

/* To about an ulp. sqrt() would call a function, and spill registers for it. */
PORTABLE double ga_root(double value)
{
    double inverse;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(value));
    inverse = fma(fma(-value * inverse, inverse, 1.0), 0.5 * inverse, inverse);
    double root = value * inverse;
    return value < 0x1p-1022 ? 0 : isinf(value) ? value : fma(fma(-root, root, value), 0.5 * inverse, root);
}

PORTABLE float ga_normal(float first, float second)
{
    return ga_power(fmaxf(-2 * __logf(first), 0x1p-126F), 0.5F) * __cosf(2 * float(M_PI) * (second - 0.5F));
}

#else

#include <tgmath.h>

#define ga_log2 log2f
#define ga_power powf
#define ga_root sqrt

/* A standard normal number from two fractions, by Box and Muller. */
PORTABLE float ga_normal(float first, float second)
{
    return sqrtf(-2 * logf(first)) * cosf(2 * (float)M_PI * (second - 0.5F));
}

#endif

/* Evenly from low to high, which rounding may pass by an ulp. It uses the draw's first two words. */
PORTABLE double ga_anywhere(struct ga_draw draw, double low, double high, bool is_whole)
{
    double fraction = ga_fine_fraction(draw.word[0], draw.word[1]);
    return low + (is_whole ? floor((high - low + 1) * fraction) : (high - low) * fraction);
}

/* For events that each gene has with this chance. Without any chance, every gap is far past a genome's end.
 */
static inline float ga_gap_scale(double chance)
{
    return chance > 1e-30 ? (float)(M_LN2 / log1p(-chance)) : -1e30F;
}

/* How many genes pass before the next such event, up to a stretch. */
PORTABLE uint32_t ga_gap(uint32_t word, float scale)
{
    /* Near 1 the logarithm is too coarse for a rare event, so the series of ln(1 - x) takes over. */
    float rest = ((float)word + 0.5F) * 0x1p-32F;
    float logarithm = rest < 0x1p-7F ? -(float)M_LOG2E * rest * (1 + 0.5F * rest)
                                     : ga_log2(((float)~word + 0.5F) * 0x1p-32F);
    float gap = logarithm * scale;
    return gap < GA_STRETCH ? (uint32_t)gap : (uint32_t)GA_STRETCH;
}

#endif
