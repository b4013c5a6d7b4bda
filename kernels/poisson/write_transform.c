/* The stages that transform all lines of one axis. */
#include <sys/param.h>

#include "kernels/poisson/writer.h"

enum {
    LEAST_ACROSS = 4,          /* lines in a tile: fewer would use only part of each sector that they read */
    FAR_WORK_BYTES = 16 << 20, /* more would save phases, but not stay in the L2 cache between them */
};

static uint32_t steps_of(const struct axis *axis, bool inverse)
{
    uint32_t steps = 1 << STEP_LOAD | 1 << STEP_STORE | (axis->convolves ? 1 << STEP_CONVOLVE : 0);
    bool merges = axis->convolves || (inverse && !axis->fold), splits = axis->convolves || !merges;
    for (uint32_t i = 0; i < axis->pass_count; i++)
        steps |= (splits ? 1 << (STEP_SPLIT + i) : 0) | (merges ? 1 << (STEP_STORE - 1 - i) : 0);
    return steps;
}

static struct port port_of(const struct axis *axis, struct port_tables tables, struct deal deal)
{
    return (struct port){axis->tables + tables.weights_at,
                         (const uint32_t *)(axis->tables + tables.places_at), deal};
}

static struct transform fft_of(const struct axis *axis, bool inverse, bool across, uint32_t lines,
                               uint32_t width)
{
    uint32_t loads = axis->fold ? axis->size / 2 + 1 : divide_up(axis->size, WEIGHTED_MOVES);
    uint32_t stores = divide_up(axis->length, axis->fold ? PLAIN_MOVES : WEIGHTED_MOVES);
    struct transform transform = {
        .in = port_of(axis, inverse ? axis->modes : axis->points, deal_of(lines, loads, across)),
        .out = port_of(axis, inverse ? axis->points : axis->modes, deal_of(lines, stores, across)),
        .tables = axis->tables,
        .kernel = axis->convolves ? axis->tables + axis->kernel_at : NULL,
        .round_lines = lines,
        .steps = steps_of(axis, inverse),
        .fold = axis->fold,
        .table_bytes = axis->table_bytes};
    axis_lay_passes(axis, width, &transform);
    return transform;
}

/* As many in each round as can be, given that so many fit. */
static uint32_t even_share(uint32_t lines, uint32_t fit)
{
    return divide_up(lines, divide_up(lines, fit));
}

static struct transform near_fft(const struct solver *solver, const struct axis *axis, bool inverse,
                                 bool across, uint32_t tile_lines)
{
    uint32_t room = WORK_BYTES / (2 * solver->real_size * axis->size);
    uint32_t lines = even_share(tile_lines, room / axis_columns(axis)), width = lines * axis_columns(axis);
    /* An idle column, where that costs little, puts a line's places in different banks of shared memory. */
    bool pads = solver->on_gpu && !across && width % 2 == 0 && width >= 4 && width < room;
    return fft_of(axis, inverse, across, lines, width + pads);
}

/* The width puts the tensor cores' loads in different banks. They read up to DENSE_LINES past the end. */
static struct transform dense(const struct solver *solver, const struct axis *axis, bool inverse, bool across,
                              uint32_t tile_lines)
{
    uint32_t room = (WORK_BYTES / solver->real_size - DENSE_LINES) / axis->size;
    uint32_t lines = even_share(tile_lines, (room - 4) / 8 * 8 + 4);
    return (struct transform){.in = port_of(axis, inverse ? axis->modes : axis->points,
                                            deal_of(lines, axis->size / PLAIN_MOVES, across)),
                              .out.deal = deal_of(lines, axis->size / DENSE_OUTPUTS, true),
                              .width = divisor_of((lines + 3) / 8 * 8 + 4),
                              .size = axis->size,
                              .round_lines = lines};
}

static uint32_t step_items(const struct transform *transform, unsigned step)
{
    uint32_t places = transform->size * transform->width.value;
    if (step == STEP_LOAD || step == STEP_STORE)
        return transform->round_lines * (step == STEP_LOAD ? transform->in : transform->out).deal.each;
    return step == STEP_CONVOLVE ? places : places / transform->passes[step_pass(step)].radix;
}

/* Lines too long for the arena go through scratch memory, some at a time, with a phase for each step. */
static void write_far(struct writer *writer, const struct array *array, unsigned along, bool inverse)
{
    const struct axis *axis = &writer->solver->axes[along];
    size_t real_size = writer->solver->real_size, used = writer->scratch_used;
    size_t line_bytes = 2 * real_size * axis->size * axis_columns(axis);
    struct stage stage = {.operation = OP_FFT, .lines = array_lines(array, along)};
    uint32_t fit = MAX(MIN(array_points(array) * real_size, FAR_WORK_BYTES) / line_bytes, 1);
    uint32_t round_lines = even_share(stage.lines.count, fit);
    void *work = (void *)writer_scratch(writer, round_lines * line_bytes);
    for (uint32_t first = 0; first < stage.lines.count; first += round_lines) {
        uint32_t lines = MIN(round_lines, stage.lines.count - first);
        stage.transform =
            fft_of(axis, inverse, array_is_across(array, along), lines, lines * axis_columns(axis));
        stage.transform.work = work;
        stage.transform.first_line = first;
        stage.transform.tile_lines = lines;
        for (uint32_t steps = stage.transform.steps; steps; steps &= steps - 1) {
            unsigned step = (unsigned)__builtin_ctz(steps);
            stage.transform.steps = 1 << step;
            stage.tiles = divide_up(step_items(&stage.transform, step), STEP_TILE_ITEMS);
            writer_add(writer, stage, inverse ? FOR_INVERSE_TRANSFORM : FOR_TRANSFORM, 0);
        }
    }
    writer->scratch_used = used;
}

void write_transform(struct writer *writer, const struct array *array, unsigned along, bool inverse)
{
    const struct solver *solver = writer->solver;
    const struct axis *axis = &solver->axes[along];
    if (axis->way == WAY_FFT && !axis_is_near(axis, solver->real_size)) {
        write_far(writer, array, along, inverse);
        return;
    }
    bool across = array_is_across(array, along), is_dense = axis->way == WAY_DENSE;
    struct stage stage = {.operation = is_dense ? OP_DENSE : OP_FFT, .lines = array_lines(array, along)};
    uint32_t slab = writer_slab(writer, array, along);
    uint32_t lines = slab ? slab / axis->length : MAX(solver->tile / axis->length, across ? LEAST_ACROSS : 1);
    lines = MIN(lines, stage.lines.count);
    stage.transform = (is_dense ? dense : near_fft)(solver, axis, inverse, across, lines);
    stage.transform.tile_lines = lines;
    stage.tiles = divide_up(stage.lines.count, lines);
    writer_add(writer, stage, inverse ? FOR_INVERSE_TRANSFORM : FOR_TRANSFORM, slab);
}
