/* The stages that transform all lines of one axis. */
#include <sys/param.h>

#include "kernels/poisson/writer.h"

enum {
    MOST_LOADERS = 544,        /* threads that load one round while the rest work on another */
    FETCH_AHEAD = 128,         /* tiles: about as many as a card has workers */
    LEAST_ACROSS = 4,          /* lines in a tile: fewer would use only part of each sector that they read */
    FAR_WORK_BYTES = 16 << 20, /* more would save phases, but not stay in the L2 cache between them */
};

/*
 * All wait for the threads that load. If `overlaps`, those do nothing else, and so have the next round's
 * lines on their way while the others work on this one.
 */
static void add_move(struct transform *transform, uint32_t items, unsigned tag, bool overlaps)
{
    uint32_t index = 0;
    while (transform->moves[index].items)
        index++;
    uint32_t barrier = index < TURN_BARRIERS ? index : ALL_WAIT;
    struct share *move = &transform->moves[index];
    if (index)
        *move = share_after(move[-1], items, overlaps ? share_end(transform->moves[0]) : 0, barrier);
    else
        *move = share_of(items, 0, overlaps ? MOST_LOADERS : BLOCK_THREADS, barrier);
    move->tag = (uint8_t)tag;
}

static void list_moves(const struct axis *axis, bool inverse, bool overlaps, struct transform *transform)
{
    bool merges = axis->convolves || (inverse && !axis->fold), splits = axis->convolves || !merges;
    uint32_t width = transform->width.value;
    enum action load = axis->fold == WIDE_FOLD ? DO_WIDE_FOLD : axis->fold ? DO_NARROW_FOLD : DO_LOAD;
    add_move(transform, transform->in.deal.items, load, overlaps);
    for (uint32_t pass = 0; splits && pass < axis->pass_count; pass++)
        add_move(transform, axis_pass_items(axis, pass, width), axis_pass_tag(axis, pass), overlaps);
    if (axis->convolves)
        add_move(transform, divide_up(axis->size * width, WEIGHTED_SHARE), DO_CONVOLVE, overlaps);
    for (uint32_t pass = axis->pass_count; merges && pass-- > 0;)
        add_move(transform, axis_pass_items(axis, pass, width), axis_pass_tag(axis, pass) | MOVE_MERGES,
                 overlaps);
    bool in_step =
        axis->fold == WIDE_FOLD && axis->size % WIDE_FOLD == 0 && axis->radices[axis->pass_count - 1] == 8;
    add_move(transform, transform->out.deal.items,
             in_step      ? DO_UNFOLD_IN_STEP
             : axis->fold ? DO_UNFOLD
                          : DO_STORE,
             overlaps);
}

static struct port port_of(const struct axis *axis, struct port_tables tables, struct deal deal)
{
    return (struct port){axis->tables + tables.weights_at,
                         (const uint32_t *)(axis->tables + tables.places_at), deal};
}

static struct transform fft_of(const struct axis *axis, bool inverse, bool across, uint32_t lines,
                               uint32_t width)
{
    uint32_t loads = axis->fold ? axis->size / 2 + 1 : divide_up(axis->size, WEIGHTED_SHARE);
    uint32_t stores = divide_up(axis->length, axis->fold ? PLAIN_SHARE : WEIGHTED_SHARE);
    struct transform transform = {
        .in = port_of(axis, inverse ? axis->modes : axis->points, deal_of(lines, loads, across)),
        .out = port_of(axis, inverse ? axis->points : axis->modes, deal_of(lines, stores, across)),
        .tables = axis->tables,
        .kernel = axis->convolves ? axis->tables + axis->kernel_at : NULL,
        .round_lines = lines,
        .parts = axis_columns(axis)};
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
    uint32_t room = solver->work_bytes / (2 * solver->real_size * axis->size);
    uint32_t fit = room / axis_columns(axis);
    bool is_wide = axis->fold == WIDE_FOLD;
    if (is_wide)
        fit = MIN(fit, MAX(MOST_LOADERS / (axis->size / 2 + 1), across ? LEAST_ACROSS : 1));
    uint32_t lines = even_share(tile_lines, fit), width = lines * axis_columns(axis);
    /* An idle column, where that costs little, puts a line's places in different banks of shared memory. */
    bool pads = solver->workers.on_gpu && !across && width % 2 == 0 && width >= 4 && width < room;
    struct transform transform = fft_of(axis, inverse, across, lines, width + pads);
    list_moves(axis, inverse, is_wide && lines < tile_lines, &transform);
    return transform;
}

/* The width puts the tensor cores' loads in different banks. They read up to DENSE_LINES past the end. */
static struct transform dense(const struct solver *solver, const struct axis *axis, bool inverse, bool across,
                              uint32_t tile_lines)
{
    uint32_t room = (solver->work_bytes / solver->real_size - DENSE_LINES) / axis->size;
    uint32_t lines = even_share(tile_lines, (room - 4) / 8 * 8 + 4);
    return (struct transform){.in = port_of(axis, inverse ? axis->modes : axis->points,
                                            deal_of(lines, axis->size / PLAIN_SHARE, across)),
                              .out.deal = deal_of(lines, axis->size / DENSE_OUTPUTS, true),
                              .width = divisor_of((lines + 3) / 8 * 8 + 4),
                              .size = axis->size,
                              .round_lines = lines};
}

/* Lines too long for the arena go through scratch memory, some at a time, with a phase for each move. */
static void write_far(struct writer *writer, const struct array *array, const struct array *to,
                      unsigned along, bool inverse)
{
    const struct axis *axis = &writer->solver->axes[along];
    size_t real_size = writer->solver->real_size, used = writer->scratch_used;
    size_t line_bytes = 2 * real_size * axis->size * axis_columns(axis);
    struct stage stage = {.operation = OP_FFT, .lines = array_lines(array, along)};
    uint32_t fit = MAX(MIN(array_points(array) * real_size / 2, FAR_WORK_BYTES) / line_bytes, 1);
    uint32_t round_lines = even_share(stage.lines.count, fit);
    void *work = (void *)writer_scratch(writer, round_lines * line_bytes);
    for (uint32_t first = 0; first < stage.lines.count; first += round_lines) {
        uint32_t lines = MIN(round_lines, stage.lines.count - first);
        stage.transform =
            fft_of(axis, inverse, array_is_across(array, along), lines, lines * axis_columns(axis));
        list_moves(axis, inverse, false, &stage.transform);
        stage.transform.to = array_lines(to, along);
        stage.transform.work = work;
        stage.transform.first_line = first;
        for (unsigned i = 0; stage.transform.moves[i].items; i++) {
            stage.transform.moves[0] = stage.transform.moves[i];
            stage.tiles = divide_up(stage.transform.moves[0].items, BLOCK_THREADS);
            writer_add(writer, stage, inverse ? FOR_INVERSE_TRANSFORM : FOR_TRANSFORM, 0);
        }
    }
    writer->scratch_used = used;
}

void write_transform(struct writer *writer, const struct array *array, const struct array *to, unsigned along,
                     bool inverse)
{
    const struct solver *solver = writer->solver;
    const struct axis *axis = &solver->axes[along];
    if (axis->way == WAY_FFT && !axis_is_near(axis, solver->work_bytes / solver->real_size)) {
        write_far(writer, array, to, along, inverse);
        return;
    }
    bool across = array_is_across(array, along), is_dense = axis->way == WAY_DENSE;
    struct stage stage = {.operation = is_dense ? OP_DENSE : OP_FFT, .lines = array_lines(array, along)};
    uint32_t slab = writer_slab(writer, array, along);
    uint32_t lines = slab ? slab / axis->length : MAX(solver->tile / axis->length, across ? LEAST_ACROSS : 1);
    lines = MIN(lines, stage.lines.count);
    stage.transform = (is_dense ? dense : near_fft)(solver, axis, inverse, across, lines);
    stage.transform.to = array_lines(to, along);
    stage.transform.tile_lines = lines;
    stage.tiles = divide_up(stage.lines.count, lines);
    stage.transform.fetch_ahead = stage.tiles > 2 * FETCH_AHEAD ? FETCH_AHEAD : 0;
    writer_add(writer, stage, inverse ? FOR_INVERSE_TRANSFORM : FOR_TRANSFORM, slab);
}
