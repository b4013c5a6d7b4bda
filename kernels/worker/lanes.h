/* For CPU tiles: a sum that vectorises, in an order that the code fixes rather than the compiler. */
#ifndef KERNELS_LANES_H
#define KERNELS_LANES_H

#include <stdint.h>

enum { LANES = 4 };

/* Sets `sum`, of type `real`, to the sum of `term` for `i` from `begin` up to `end`. */
#define LANES_SUM(real, sum, i, begin, end, term)                           \
    do {                                                                    \
        real lanes_[LANES] = {0};                                           \
        uint32_t at_ = (begin), end_ = (end);                               \
        for (; at_ + LANES <= end_; at_ += LANES) {                         \
            _Pragma("GCC unroll 4") for (unsigned l_ = 0; l_ < LANES; l_++) \
            {                                                               \
                size_t(i) = (size_t)at_ + l_;                               \
                lanes_[l_] += (term);                                       \
            }                                                               \
        }                                                                   \
        (sum) = (lanes_[0] + lanes_[1]) + (lanes_[2] + lanes_[3]);          \
        for (size_t(i) = at_; (i) < end_; (i)++)                            \
            (sum) += (term);                                                \
    } while (0)

#endif
