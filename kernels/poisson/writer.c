#include "kernels/poisson/writer.h"

#include <sys/param.h>

struct array array_of(uintptr_t data, uint32_t count, const uint32_t *sides)
{
    return (struct array){data,
                          count,
                          sides[0] * sides[1] * sides[2],
                          {sides[0], sides[1], sides[2]},
                          {sides[1] * sides[2], sides[2], 1}};
}

uint32_t array_points(const struct array *array)
{
    return array->count * array->sides[0] * array->sides[1] * array->sides[2];
}

struct lines array_lines(const struct array *array, unsigned axis)
{
    unsigned middle = middle_axis(axis), inner = inner_axis(axis);
    return (struct lines){.data = (void *)array->data,
                          .inner = divisor_of(array->sides[inner]),
                          .middle = divisor_of(array->sides[middle]),
                          .inner_stride = array->strides[inner],
                          .middle_stride = array->strides[middle],
                          .outer_stride = array->stride,
                          .count = array_points(array) / array->sides[axis],
                          .length = array->sides[axis],
                          .stride = array->strides[axis]};
}

bool array_is_across(const struct array *array, unsigned axis)
{
    return axis < AXES - 1 && array->sides[inner_axis(axis)] * (axis ? 1 : array->sides[1]) > 1;
}

uint32_t writer_slab(const struct writer *writer, const struct array *array, unsigned axis)
{
    uint32_t tile = writer->solver->tile, block = 1;
    unsigned first = AXES;
    while (first > 0 && array->sides[first - 1] <= tile / block)
        block *= array->sides[--first];
    return first <= axis ? tile / block * block : 0;
}

void writer_add(struct writer *writer, struct stage stage, enum purpose purpose, uint32_t slab)
{
    bool same_cut = stage.tiles == writer->head_tiles &&
                    (stage.tiles == 1 || writer->shares_phase || (slab && slab == writer->slab));
    bool joins = same_cut && stage.operation != OP_NOTHING && writer->count - writer->head < MOST_JOINED;
    stage.single = writer->solver->precision == LK_F32;
    if (!joins) {
        stage.number = writer->phases++;
        writer->head = writer->count;
        writer->head_tiles = stage.tiles;
    }
    writer->slab = !joins || slab == writer->slab ? slab : 0;
    if (writer->stages) {
        writer->stages[writer->count] = stage;
        if (joins)
            writer->stages[writer->count - 1].goes_on = true;
        writer->stages[writer->head].purposes |= stage.operation == OP_NOTHING ? 0 : 1 << purpose;
    }
    writer->count++;
}

uintptr_t writer_scratch(struct writer *writer, size_t bytes)
{
    size_t at = roundup(writer->scratch_used, 2 * sizeof(double));
    writer->scratch_used = at + bytes;
    writer->scratch_most = MAX(writer->scratch_most, writer->scratch_used);
    return writer->scratch + at;
}

struct deal deal_of(uint32_t lines, uint32_t each, bool across)
{
    return (struct deal){divisor_of(across ? lines : each), each, lines * each, across};
}
