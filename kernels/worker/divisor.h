/* Division by a number that a plan fixes, as a product and a shift. Both numbers are below 2^31. */
#ifndef KERNELS_DIVISOR_H
#define KERNELS_DIVISOR_H

#include "kernels/worker/portable.h"

struct divisor {
    uint32_t value, multiplier, shift;
};

struct split {
    uint32_t quotient, remainder;
};

static inline struct divisor divisor_of(uint32_t value)
{
    uint32_t shift = 31;
    while (UINT64_C(1) << (shift - 31) < value)
        shift++;
    struct divisor divisor = {value, (uint32_t)(((UINT64_C(1) << shift) + value - 1) / value), shift};
    return divisor;
}

PORTABLE struct split divide(uint32_t number, const struct divisor *by)
{
    uint32_t quotient = (uint32_t)((uint64_t)number * by->multiplier >> by->shift);
    struct split split = {quotient, number - quotient * by->value};
    return split;
}

#endif
