/* Single genes, between a population's storage and buffers. An f64 holds any of them exactly. */
#ifndef KERNELS_GA_GENES_H
#define KERNELS_GA_GENES_H

#include "kernels/ga/layout.h"

PORTABLE double ga_stored_get(const struct ga_layout *layout, const void *stored, uint32_t index)
{
    return layout->storage == GA_F64   ? ((const double *)stored)[index]
           : layout->storage == GA_F32 ? (double)((const float *)stored)[index]
                                       : (double)((const uint16_t *)stored)[index];
}

PORTABLE void ga_stored_set(const struct ga_layout *layout, void *stored, uint32_t index, double value)
{
    if (layout->storage == GA_F64)
        ((double *)stored)[index] = value;
    else if (layout->storage == GA_F32)
        ((float *)stored)[index] = (float)value;
    else
        ((uint16_t *)stored)[index] = (uint16_t)value;
}

PORTABLE double ga_element_get(const struct ga_layout *layout, const void *elements, uint32_t index)
{
    return layout->element == LK_F64   ? ((const double *)elements)[index]
           : layout->element == LK_F32 ? (double)((const float *)elements)[index]
           : layout->element == LK_I32 ? (double)((const int32_t *)elements)[index]
                                       : (double)((const uint8_t *)elements)[index];
}

PORTABLE void ga_element_set(const struct ga_layout *layout, void *elements, uint32_t index, double value)
{
    if (layout->element == LK_F64)
        ((double *)elements)[index] = value;
    else if (layout->element == LK_F32)
        ((float *)elements)[index] = (float)value;
    else if (layout->element == LK_I32)
        ((int32_t *)elements)[index] = (int32_t)value;
    else
        ((uint8_t *)elements)[index] = (uint8_t)value;
}

/* A gene's low, or its high. */
PORTABLE double ga_bound(const struct ga_layout *layout, uint32_t gene, bool is_high)
{
    if (layout->storage == GA_U16)
        return is_high ? layout->genes.value - 1 : 0;
    return ga_stored_get(layout, layout->numbers.bounds, ga_low_index(gene) + (is_high ? GA_QUAD : 0));
}

PORTABLE bool ga_is_within(const struct ga_layout *layout, uint32_t gene, double value)
{
    return value >= ga_bound(layout, gene, false) && value <= ga_bound(layout, gene, true);
}

#endif
