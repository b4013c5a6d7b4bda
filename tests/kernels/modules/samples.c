/* Kernels for the tests of modules. */
#include <lk_module.h>
#include <math.h>

/* Common names are the user's. */
#define REAL float
#define INTEGER int
#define BUFFER 64
#define ARRAY 3

static const double weights[] = {1, 10, 100};

double weigh(int64_t i, int64_t j, int64_t k);

double weigh(int64_t i, int64_t j, int64_t k)
{
    return weights[2] * weights[2] * (double)i + weights[2] * (double)j + weights[0] * (double)k;
}

LK_KERNEL(blend, (i), "y = a x + (1 - a) y", LK_READ(REAL, x, "the new samples"),
          LK_UPDATE(float, y, "the running mean"), LK_REAL_OR(a, 0.5, "the weight of x"))
{
    y[i] = (float)(a * x[i] + (1 - a) * y[i]);
}

LK_KERNEL(visit2, (i, j), "counts each point's visits", LK_UPDATE(int32_t, visits, "row after row"),
          LK_INTEGER(width, 1, INT32_MAX, "of a row"))
{
    visits[i * width + j]++;
}

LK_KERNEL(visit3, (i, j, k), "adds each point's digits to it", LK_UPDATE(double, grid, "plane after plane"),
          LK_INTEGER(height, 1, 100, "of a plane"), LK_INTEGER_OR(width, 1, 100, 7, "of a row"))
{
    grid[(i * height + j) * width + k] += weigh(i, j, k);
}

LK_SUM_KERNEL(power_sum, (i), "the sum of i to a power", LK_REAL(power, "the exponent"))
{
    return power == 1 ? (double)i : pow((double)i, power);
}

LK_KERNEL(look_up, (i), "y = table[index], round and round", LK_READ_ARRAY(int64_t, table, "the values"),
          LK_READ(uint8_t, index, "into the table"), LK_WRITE(int64_t, y, "what was found"))
{
    y[i] = table[index[i] % table_length];
}

LK_KERNEL(dawdle, (i), "takes its time", LK_UPDATE(double, y, "goes round a map"),
          LK_INTEGER(rounds, 0, 1000000, "for each point"))
{
    for (int64_t round = 0; round < rounds; round++)
        y[i] = cos(y[i]);
}

#ifdef LK_CUDA
LK_TILE_KERNEL(mirror, 1, "reverses each tile", LK_UPDATE(int32_t, y, "the elements"),
               LK_WRITE_ARRAY(uint32_t, sizes, "of each tile"))
{
    int32_t *staged = (int32_t *)tile->scratch, *part = y + tile->begin[0];
    uint32_t count = (uint32_t)(tile->end[0] - tile->begin[0]);
    for (uint32_t at = threadIdx.x; at < count; at += LK_TILE_THREADS)
        staged[at] = part[at];
    __syncthreads();
    for (uint32_t at = threadIdx.x; at < count; at += LK_TILE_THREADS)
        part[at] = staged[count - 1 - at];
    if (threadIdx.x == 0 && tile->index < sizes_length)
        sizes[tile->index] = count;
}
#endif
