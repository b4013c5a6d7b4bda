/* Sorts, saxpys and transposes, whose answers are right to the last bit. */
#include <stdlib.h>

#include "bench/bench.h"
#include "bench/pose.h"

static void pose_array(struct problem *problem, enum shape shape, lk_element element, size_t length,
                       const void *x, const void *exact)
{
    problem->shape = shape;
    problem->element = element;
    problem->rows = problem->cols = (int64_t)length;
    problem->turns = problem->checked_turns = 1;
    problem->x = x;
    problem->exact = exact;
}

/* A stable sort by the byte at `shift`. */
static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t length, unsigned shift)
{
    size_t next[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < length; i++)
        next[(uint8_t)(from[i] >> shift) + 1]++;
    for (unsigned byte = 0; byte < UINT8_MAX; byte++)
        next[byte + 1] += next[byte];
    for (size_t i = 0; i < length; i++)
        to[next[(uint8_t)(from[i] >> shift)]++] = from[i];
}

void pose_keys(struct problem *problem, const char *source)
{
    size_t length = strtoul(source, NULL, 10);
    uint32_t *keys = allocate(length, sizeof *keys), *sorted = allocate(length, sizeof *sorted),
             *spare = allocate(length, sizeof *spare);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < length; i++)
        keys[i] = (uint32_t)jrand48(seed);
    sort_by_byte(keys, spare, length, 0);
    sort_by_byte(spare, sorted, length, 8);
    sort_by_byte(sorted, spare, length, 16);
    sort_by_byte(spare, sorted, length, 24);
    free(spare);
    pose_array(problem, KEYS, LK_U32, length, keys, sorted);
}

/* From -0.5 to 0.5, with two bits to spare: no saxpy of two such numbers rounds, fused or not. */
static float *short_numbers(size_t length, unsigned short stream)
{
    enum { BITS = 22, RANDOM_BITS = 31 };
    float *numbers = allocate(length, sizeof *numbers);
    unsigned short seed[3] = {stream, 2, 3};
    for (size_t i = 0; i < length; i++)
        numbers[i] = (float)(nrand48(seed) >> (RANDOM_BITS - BITS)) / (1 << BITS) - 0.5F;
    return numbers;
}

/* A job adds less than 1 to each y, so no number of them overflows. */
void pose_saxpy(struct problem *problem, const char *source)
{
    size_t length = strtoul(source, NULL, 10);
    float *x = short_numbers(length, 1), *y = short_numbers(length, 2), *sum = allocate(length, sizeof *sum);
    for (size_t i = 0; i < length; i++)
        sum[i] = (float)(SAXPY_ALPHA * x[i] + y[i]);
    problem->start = y;
    pose_array(problem, VECTORS, LK_F32, length, x, sum);
}

void pose_transpose(struct problem *problem, const char *source)
{
    /* So many columns at a time use a whole cache line of each row. */
    enum { BAND = 16 };
    size_t side = strtoul(source, NULL, 10);
    float *x = short_numbers(side * side, 1), *y = allocate(side * side, sizeof *y);
    for (size_t first = 0; first < side; first += BAND)
        for (size_t row = 0; row < side; row++)
            for (size_t column = first; column < first + BAND && column < side; column++)
                y[column * side + row] = x[row * side + column];
    problem->side = (int)side;
    pose_array(problem, SQUARE, LK_F32, side * side, x, y);
}
