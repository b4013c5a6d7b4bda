#include "kernels/sort/cut.h"

#include <assert.h>
#include <sys/param.h>

#include "kernels/sort/arena.h"

/* A stretch is whole laps, in each of which a GPU thread has one key. */
enum { LAP = BLOCK_THREADS };

static_assert((uint64_t)LAP * SORT_GROUP * SORT_GROUP * SORT_GROUP > INT32_MAX, "the tree has enough levels");

enum {
    /* Of keys and values. With less, the counts would be over a fifth as large as they. */
    LEAST_STRETCH_BYTES = 8 * 1024,
    /* Over the bus, and on the CPU. More would hold the worker too long. */
    MOST_SLOW_BYTES = 16 * 1024,
    MOST_ONE_BYTES = 16 * 1024, /* of keys: a lone tile takes about 1 us for each KiB */
    MANY_TILES = 1024,          /* that count: with more, less is lost at the phase's end than between them */
};

static uint32_t most_laps(const struct sort_params *sort, struct traits workers, bool is_remote)
{
    uint32_t bytes_each = sort->key_bytes + sort->value_bytes;
    uint32_t laps = is_remote || !workers.on_gpu ? MAX(MOST_SLOW_BYTES / LAP / bytes_each, 1)
                                                 : SORT_PIECES * 16U / sort->key_bytes;
    while (workers.on_gpu &&
           sort_arena_bytes(laps * LAP, sort->key_bytes, sort->value_bytes) > workers.arena_bytes)
        laps--;
    return laps;
}

static size_t plant_tree(struct sort_params *sort)
{
    sort->level_first[1] = sort->stretches;
    for (uint32_t rows = sort->stretches; rows > 1; sort->scans++) {
        rows = (uint32_t)divide_up(rows, SORT_GROUP);
        sort->level_first[sort->scans + 2] = sort->level_first[sort->scans + 1] + rows;
    }
    return (size_t)sort->level_first[sort->scans + 1] * SORT_DIGITS * sizeof(uint32_t);
}

size_t sort_cut(struct sort_params *sort, struct traits workers, bool is_remote)
{
    uint64_t bytes_each = sort->key_bytes + sort->value_bytes, all = tiles_for(sort->length, LAP);
    uint64_t most = most_laps(sort, workers, is_remote);
    uint64_t few = MIN(MAX(sort->length * bytes_each / LEAST_STRETCH_BYTES, 1), SORT_FEW_STRETCHES);
    uint64_t laps = most;
    sort->series = 1;
    assert(most > 0 && most <= UINT16_MAX / LAP);
    if (workers.on_gpu && all <= most && (uint64_t)sort->length * sort->key_bytes <= MOST_ONE_BYTES) {
        sort->way = SORT_ONE;
        laps = all;
    } else if (workers.on_gpu && divide_up(all, few) <= most) {
        sort->way = SORT_FEW;
        laps = divide_up(all, few);
        sort->series = (uint8_t)series_length(workers, SERIES_DEPTH, (uint32_t)divide_up(all, laps),
                                              (uint32_t)(most / laps));
    } else if (workers.on_gpu) {
        /* So that the last round of tiles is as full as the others. */
        uint64_t even = divide_up(all, ENOUGH_TILES * divide_up(all, ENOUGH_TILES * most));
        laps = MIN(MAX(even, divide_up(LEAST_STRETCH_BYTES, LAP * bytes_each)), most);
    }
    sort->stretch = divisor_of((uint32_t)laps * LAP);
    sort->stretches = (uint32_t)divide_up(all, laps);
    sort->counted_together = workers.on_gpu && !is_remote
                                 ? (uint8_t)MIN(divide_up(sort->stretches, MANY_TILES), SORT_MOST_TOGETHER)
                                 : 1;
    sort->count_tiles = (uint32_t)divide_up(sort->stretches, sort->counted_together);
    if (sort->way == SORT_MANY)
        return plant_tree(sort);
    return sort->way == SORT_FEW ? sizeof(uint16_t[SORT_TABLES][SORT_DIGITS]) * sort->stretches : 0;
}
