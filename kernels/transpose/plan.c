#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "kernels/buffer/buffer.h"
#include "kernels/transpose/step.h"
#include "kernels/worker/resident.h"
#include "protocol/element.h"

/*
 * A tile is the least of these for as long as a card has a worker for each, and then grows, which loses less
 * between tiles. Over the bus, and on the CPU, it stops at the smaller limit.
 */
enum { LEAST_BYTES = 4 * 1024, MOST_SLOW_BYTES = 16 * 1024, MOST_BYTES = 256 * 1024 };

/* Along each side, for cells to be squares. In a thinner array they would leave lines half written. */
enum { LEAST_CELLS = 8 };

/* A cell takes as long as one of this size, however small it is. */
enum { LEAST_CELL_BYTES = 4 };

/* With the padding of its rows, a patch takes at most 1.5 times its own size. */
enum { CPU_ARENA_BYTES = MOST_SLOW_BYTES * 3 / 2 };

enum { X, Y, ROWS, COLS };

static const struct field fields[] = {
    [X] = {"x", "of any type, row after row", FIELD_BUFFER, .access = ACCESS_READ},
    [Y] = {"y", "of the same type and length", FIELD_BUFFER, .access = ACCESS_WRITE},
    [ROWS] = {"rows", "of x", FIELD_INTEGER, .max = INT32_MAX},
    [COLS] = {"cols", "of x", FIELD_INTEGER, .max = INT32_MAX},
};

/* A patch of up to `cells`: as square as the array allows, so a thin array gets long ones. */
static void cut(struct transpose_params *transpose, uint32_t cells)
{
    uint8_t height_bits = 0, width_bits = 0;
    while (2U << (height_bits + width_bits) <= cells) {
        bool may_rise = 1U << height_bits < transpose->rows, may_widen = 1U << width_bits < transpose->cols;
        if (may_rise && (height_bits <= width_bits || !may_widen))
            height_bits++;
        else if (may_widen)
            width_bits++;
        else
            break;
    }
    transpose->height_bits = height_bits;
    transpose->width_bits = width_bits;
    /* Threads that read down the columns together then meet each bank of shared memory once. */
    uint32_t width = 1U << width_bits,
             together = MIN(WARP_THREADS, 128U / transpose->element_bytes / transpose->side);
    transpose->pitch = width + MIN(MAX(together >> height_bits, 1U), width / 2);
    transpose->down = divisor_of((uint32_t)tiles_for(transpose->rows, 1U << height_bits));
    transpose->patches = (uint32_t)tiles_for(transpose->cols, width) * transpose->down.value;
}

static uint32_t cell_bytes(const struct transpose_params *transpose)
{
    return (uint32_t)transpose->side * transpose->side * transpose->element_bytes;
}

static uint32_t arena_bytes(const struct transpose_params *transpose)
{
    return TRANSPOSE_ROOMS * (transpose->pitch << transpose->height_bits) * cell_bytes(transpose);
}

static uint64_t lay_out(struct transpose_params *transpose, struct traits workers, bool is_remote)
{
    uint32_t size = MAX(cell_bytes(transpose), LEAST_CELL_BYTES);
    uint64_t bytes = MAX((uint64_t)transpose->rows * transpose->cols * size / ENOUGH_TILES, LEAST_BYTES);
    uint32_t cells = (uint32_t)MIN(bytes, is_remote || !workers.on_gpu ? MOST_SLOW_BYTES : MOST_BYTES) / size;
    cut(transpose, cells);
    for (uint32_t fewer = cells / 2; workers.on_gpu && arena_bytes(transpose) > workers.arena_bytes;
         fewer /= 2)
        cut(transpose, fewer);
    transpose->together = cells >> (transpose->height_bits + transpose->width_bits);
    uint32_t wave = TRANSPOSE_ABREAST * transpose->together;
    return (uint64_t)(transpose->patches / wave) * TRANSPOSE_ABREAST +
           MIN(transpose->patches % wave, TRANSPOSE_ABREAST);
}

static lk_status plan(struct maker *maker, const union value *arguments, void *params, uint64_t *tiles)
{
    const struct buffer *x = arguments[X].body, *y = arguments[Y].body;
    uint32_t rows = (uint32_t)arguments[ROWS].integer, cols = (uint32_t)arguments[COLS].integer;
    lk_element element = buffer_element(x, y);
    uint64_t length = (uint64_t)rows * cols;
    char shape[64];
    snprintf(shape, sizeof shape, "for %" PRIu32 " rows of %" PRIu32, rows, cols);
    if (buffer_expect(x, "x", element, length, shape, maker->cause) ||
        buffer_expect(y, "y", element, length, "as many as x", maker->cause))
        return maker->cause->status;

    uint32_t size = (uint32_t)element_size(element), side = 16 / size;
    if (!maker->workers.on_gpu || size == 1 || rows % side || cols % side ||
        MIN(rows, cols) < LEAST_CELLS * side)
        side = 1;
    /* An array without elements is one empty tile, however long its other side. */
    struct transpose_params *transpose = params;
    *transpose = (struct transpose_params){x->block->address,
                                           y->block->address,
                                           length ? rows / side : 0,
                                           length ? cols / side : 0,
                                           .element_bytes = (uint8_t)size,
                                           .side = (uint8_t)side};
    *tiles = lay_out(transpose, maker->workers, x->block->remote || y->block->remote);
    return LK_OK;
}

/* Always inlined, so that each element is one move. */
__attribute__((always_inline)) static inline void turn(const struct transpose_params *transpose,
                                                       struct patch patch, char *arena, size_t size)
{
    const char *x = transpose->x + patch.in_x * size;
    char *y = transpose->y + patch.in_y * size;
    size_t pitch = transpose->pitch * size, x_pitch = transpose->cols * size,
           y_pitch = transpose->rows * size;
    for (uint32_t row = 0; row < patch.rows; row++)
        memcpy(arena + row * pitch, x + row * x_pitch, patch.cols * size);
    for (uint32_t col = 0; col < patch.cols; col++)
        for (uint32_t row = 0; row < patch.rows; row++)
            memcpy(y + col * y_pitch + row * size, arena + row * pitch + col * size, size);
}

static void transpose_tile(const void *params, uint32_t phase, uint32_t tile)
{
    (void)phase;
    const struct transpose_params *transpose = params;
    alignas(64) char arena[CPU_ARENA_BYTES];
    struct patches patches = transpose_patches(transpose, tile);
    for (uint32_t i = 0; i < patches.count; i++) {
        struct patch patch = transpose_patch(transpose, patches.first + i * TRANSPOSE_ABREAST, 1);
        if (transpose->element_bytes == 1)
            turn(transpose, patch, arena, 1);
        else if (transpose->element_bytes == 4)
            turn(transpose, patch, arena, 4);
        else if (transpose->element_bytes == 8)
            turn(transpose, patch, arena, 8);
        else
            turn(transpose, patch, arena, 16);
    }
}

const struct kind transpose_kind = {
    .declaration = {"transpose", "y = the transpose of x", DECLARE_ARGUMENTS(fields)},
    .next_only_reads = true,
    .plan = plan,
    .tile = transpose_tile,
};
