#include "kernels/dot/tile.h"

#include "kernels/worker/lanes.h"

void dot_tile(const void *params, uint32_t phase, uint32_t tile)
{
    const struct dot_params *dot = params;
    struct dot_level level = dot_level(dot->length, phase);
    uint64_t first = (uint64_t)tile * DOT_TILE;
    uint32_t count = tile_share(level.terms, DOT_TILE, tile);
    double sum = 0;
    if (phase > 0) {
        const double *terms = dot->sums + (level.first_sum - level.terms) + first;
        LANES_SUM(double, sum, i, 0, count, terms[i]);
    } else if (dot->single) {
        const float *x = (const float *)dot->x + first, *y = (const float *)dot->y + first;
        LANES_SUM(double, sum, i, 0, count, (double)x[i] * y[i]);
    } else {
        const double *x = (const double *)dot->x + first, *y = (const double *)dot->y + first;
        LANES_SUM(double, sum, i, 0, count, x[i] * y[i]);
    }
    dot->sums[level.first_sum + tile] = sum;
}
