/* fill: every element of y becomes one value. */
#ifndef KERNELS_FILL_STEP_H
#define KERNELS_FILL_STEP_H

#include "kernels/worker/step.h"
#include "protocol/lk_codes.h"

struct fill_params {
    char *y;
    uint64_t bytes;
    double value;
    uint32_t tile_bytes;
    lk_element element;
};

#define fill_next only_phase

/* The bits of `value` as an integer from `least` to `most`: rounded towards zero, and 0 for NaN. */
PORTABLE uint64_t fill_saturate(double value, int64_t least, uint64_t most)
{
    if (value >= (double)most)
        return most;
    if (value > 0)
        return (uint64_t)value;
    if (value > (double)least)
        return (uint64_t)(int64_t)value;
    return value < 0 ? (uint64_t)least : 0;
}

/* The first eight of every 16 filled bytes. Blocks are padded, so tiles store 16 at a time. */
PORTABLE uint64_t fill_pattern(const struct fill_params *fill)
{
    const uint64_t twice = UINT64_C(0x100000001);
    float single = (float)fill->value;
    uint32_t half = 0;
    uint64_t whole = 0;
    switch (fill->element) {
    case LK_U8:
        return fill_saturate(fill->value, 0, UINT8_MAX) * UINT64_C(0x0101010101010101);
    case LK_I32:
        return (uint32_t)fill_saturate(fill->value, INT32_MIN, INT32_MAX) * twice;
    case LK_U32:
        return fill_saturate(fill->value, 0, UINT32_MAX) * twice;
    case LK_I64:
        return fill_saturate(fill->value, INT64_MIN, INT64_MAX);
    case LK_U64:
        return fill_saturate(fill->value, 0, UINT64_MAX);
    case LK_F32:
    case LK_C64:
        memcpy(&half, &single, sizeof half);
        return fill->element == LK_C64 ? half : half * twice;
    default:
        memcpy(&whole, &fill->value, sizeof whole);
        return whole;
    }
}

/* The other eight. */
PORTABLE uint64_t fill_second(const struct fill_params *fill, uint64_t pattern)
{
    return fill->element == LK_C128 ? 0 : pattern;
}

#endif
