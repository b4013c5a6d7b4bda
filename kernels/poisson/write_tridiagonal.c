/* The stages that solve along all lines of one axis. */
#include <sys/param.h>

#include "kernels/poisson/writer.h"

enum {
    WHOLE_POINTS = 16384, /* at most in a tile that has whole lines, or it would take too long */
    LEAST_ACROSS = 8,     /* lines in such a tile: fewer would read memory in pieces that are too small */
    PATCH_ACROSS = 256,   /* lines in a tile that has part of each: more mean more factors to work out */
};

struct task {
    struct stage stage;
    bool across;
    uint32_t slab;
};

/* Sets the top tier and the levels, and returns the reals that a line takes in the arena. */
static uint32_t lay_out_whole(struct tridiagonal *solve, uint32_t length, uint32_t lines)
{
    for (solve->top = 0; tier_length(length, solve->top + 1) > 1;)
        solve->top++;
    for (solve->levels = 0; UINT32_C(1) << solve->levels < length;)
        solve->levels++;
    uint32_t reals = FIRST_RULE + solve->levels * LEVEL_FACTORS;
    for (uint32_t tier = 1; tier <= solve->top; tier++) {
        solve->upper_at[tier - 1] = reals * lines;
        reals += 2 * tier_length(length, tier);
    }
    return reals;
}

static void add(struct writer *writer, struct task *task, uint32_t lines, uint32_t chunks,
                uint32_t first_step, uint32_t last_step)
{
    struct stage *stage = &task->stage;
    stage->tridiagonal.tile_lines = divisor_of(lines);
    stage->tridiagonal.groups = divisor_of(divide_up(stage->lines.count, lines));
    stage->tridiagonal.deal = deal_of(lines, chunks, task->across);
    /* A tier has the same threads on the way up and down. */
    struct share tiers[MOST_TIERS] = {share_of(lines * chunks, 0, BLOCK_THREADS, ALL_WAIT)};
    uint32_t top = stage->tridiagonal.top;
    for (uint32_t tier = 1; tier <= top; tier++)
        tiers[tier] = share_after(tiers[tier - 1], lines * tier_length(chunks, tier), 0, ALL_WAIT);
    for (uint32_t step = first_step; step <= last_step; step++) {
        struct share *share = &stage->tridiagonal.steps[step - first_step];
        *share = tiers[MIN(step, 2 * top - step)];
        share->barrier = (uint8_t)(step + 1);
        share->tag = (uint8_t)step;
    }
    stage->tiles = stage->tridiagonal.groups.value * divide_up(tier_length(stage->lines.length, 1), chunks);
    writer_add(writer, *stage, FOR_TRIDIAGONAL, lines * stage->lines.length == task->slab ? task->slab : 0);
}

static void write_whole(struct writer *writer, struct task task)
{
    struct tridiagonal *solve = &task.stage.tridiagonal;
    uint32_t length = task.stage.lines.length;
    uint32_t lines =
        task.slab ? task.slab / length : MAX(writer->solver->tile / length, task.across ? LEAST_ACROSS : 1);
    uint32_t fit = writer->solver->work_bytes / writer->solver->real_size / lay_out_whole(solve, length, 1);
    lines = MIN(MIN(lines, fit), task.stage.lines.count);
    lay_out_whole(solve, length, lines);
    solve->upper_width = lines;
    add(writer, &task, lines, tier_length(length, 1), 0, 2 * solve->top);
}

/* One step between the lines and the tier above them, which is in scratch memory. */
static void write_step(struct writer *writer, struct task task, void *upper, uint32_t step)
{
    struct tridiagonal *solve = &task.stage.tridiagonal;
    uint32_t count = task.stage.lines.count, items = writer->solver->tile / CHUNK;
    uint32_t lines = task.across ? MIN(MIN(count, PATCH_ACROSS), items) : 1;
    solve->upper = upper;
    solve->upper_width = count;
    solve->levels = CHUNK_LEVELS;
    solve->top = 1;
    task.slab = 0;
    add(writer, &task, lines, MIN(items / lines, tier_length(task.stage.lines.length, 1)), step, step);
}

static void write_lines(struct writer *writer, struct task task)
{
    const struct lines *lines = &task.stage.lines;
    if (lines->length <= WHOLE_POINTS / (task.across ? MIN(lines->count, LEAST_ACROSS) : 1)) {
        write_whole(writer, task);
        return;
    }
    size_t used = writer->scratch_used;
    struct task upper = {task.stage, .across = lines->count > 1};
    upper.stage.lines.length = tier_length(lines->length, 1);
    upper.stage.lines.stride = lines->count;
    upper.stage.lines.inner_stride = 1;
    upper.stage.lines.middle_stride = lines->inner.value;
    upper.stage.lines.outer_stride = lines->inner.value * lines->middle.value;
    uint32_t points = upper.stage.lines.length * lines->count;
    upper.stage.lines.data = (void *)writer_scratch(writer, 2 * writer->solver->real_size * points);
    upper.stage.tridiagonal.second_part = points;
    upper.stage.tridiagonal.skipped_levels += CHUNK_LEVELS;
    write_step(writer, task, upper.stage.lines.data, 0);
    write_lines(writer, upper);
    write_step(writer, task, upper.stage.lines.data, 2);
    writer->scratch_used = used;
}

void write_tridiagonal(struct writer *writer, const struct array *array, const struct spectrum *spectra,
                       double gain)
{
    unsigned along = writer->solver->solved_axis;
    const struct axis *axis = &writer->solver->axes[along];
    struct tridiagonal solve = {.middle = spectra[middle_axis(along)],
                                .inner = spectra[inner_axis(along)],
                                .shift = writer->solver->shift,
                                .step_squared = axis->spacing * axis->spacing,
                                .gain = axis->spacing * axis->spacing / gain,
                                .wrap = axis->walls[0] == WALL_PERIODIC,
                                .ground = {wall_ground(axis->walls[0]), wall_ground(axis->walls[1])},
                                .full_length = axis->length};
    struct stage stage = {
        .operation = OP_TRIDIAGONAL, .lines = array_lines(array, along), .tridiagonal = solve};
    write_lines(writer,
                (struct task){stage, array_is_across(array, along), writer_slab(writer, array, along)});
}
