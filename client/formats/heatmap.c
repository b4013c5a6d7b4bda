/* A grid as a PNG picture: one slice in colours, with its first row on top, beside a labelled scale. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "client/formats/canvas.h"
#include "client/formats/format.h"

/* In pixels. A small grid grows by a whole factor towards USUAL_SIDE, and a thin one is stretched. */
enum { MIN_SIDE = 32, USUAL_SIDE = 512, MAX_SIDE = 1024 };
enum { MARGIN = 16, BAR_WIDTH = 20, MIN_BAR_HEIGHT = 161, TICK_LENGTH = 5, LABEL_GAP = 4 };

enum { TICKS = 5, MIN_DIGITS = 4, LABEL_BYTES = 32 };

/* An inner label within this part of the range from 0 says 0, and not 1e-17. */
#define NEGLIGIBLE 1e-4

static const struct colour ink = {0, 0, 0}, not_finite = {128, 128, 128};

/* Each is lighter than the one before, so that the order survives grey print and colour blindness. */
static const struct colour ramp[] = {{16, 20, 72},    {44, 72, 160},  {24, 144, 168},
                                     {112, 196, 112}, {240, 216, 80}, {255, 248, 208}};

/* A long double has the range for sums and differences of any doubles. */
struct slice {
    const double *values;
    size_t rows, cols;
    long double least, most; /* of the finite values, or 0 */
};

struct scale {
    int ticks;
    char labels[TICKS][LABEL_BYTES]; /* from the top down */
};

static void find_range(struct slice *slice)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < slice->rows * slice->cols; i++) {
        if (isfinite(slice->values[i])) {
            least = fmin(least, slice->values[i]);
            most = fmax(most, slice->values[i]);
        }
    }
    slice->least = least <= most ? least : 0;
    slice->most = least <= most ? most : 0;
}

/* Of a batch's first grid, and of three axes the middle one. */
static struct slice slice_of(const struct grid *grid)
{
    const size_t *sides = grid->shape.sides + grid->shape.batch;
    int axes = grid->shape.axes - grid->shape.batch;
    struct slice slice = {grid->array.values, sides[axes > 2], .cols = axes > 1 ? sides[axes - 1] : 1};
    if (axes > 2)
        slice.values += sides[0] / 2 * slice.rows * slice.cols;
    find_range(&slice);
    return slice;
}

static struct colour colour_of(const struct slice *slice, long double value)
{
    enum { STEPS = sizeof ramp / sizeof *ramp - 1 };
    if (!isfinite(value))
        return not_finite;
    long double span = slice->most - slice->least;
    double place = STEPS * (span > 0 ? fmax(0, fmin(1, (double)((value - slice->least) / span))) : 0.5);
    int step = place < STEPS ? (int)place : STEPS - 1;
    return colour_between(ramp[step], ramp[step + 1], place - step);
}

static int pixels_for(size_t side, size_t longest)
{
    size_t pixels = longest > MAX_SIDE     ? side * MAX_SIDE / longest
                    : longest > USUAL_SIDE ? side
                                           : side * (USUAL_SIDE / longest);
    return pixels < MIN_SIDE ? MIN_SIDE : (int)pixels;
}

/* The points of an axis that a pixel shows: at least one. */
struct stretch {
    size_t first, end;
};

static struct stretch stretch_of(int pixel, int pixels, size_t side)
{
    size_t first = (size_t)pixel * side / (size_t)pixels, end = (size_t)(pixel + 1) * side / (size_t)pixels;
    return (struct stretch){first, end > first ? end : first + 1};
}

static long double mean_of(const struct slice *slice, struct stretch rows, struct stretch cols)
{
    long double sum = 0;
    for (size_t row = rows.first; row < rows.end; row++)
        for (size_t column = cols.first; column < cols.end; column++)
            sum += slice->values[row * slice->cols + column];
    return sum / (long double)((rows.end - rows.first) * (cols.end - cols.first));
}

static void draw_frame(struct canvas *canvas, struct box box)
{
    canvas_fill(canvas, (struct box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, ink);
}

static void draw_map(struct canvas *canvas, const struct slice *slice, struct box map)
{
    draw_frame(canvas, map);
    for (int y = 0; y < map.height; y++) {
        struct stretch rows = stretch_of(y, map.height, slice->rows);
        for (int x = 0; x < map.width; x++) {
            long double value = mean_of(slice, rows, stretch_of(x, map.width, slice->cols));
            canvas_fill(canvas, (struct box){map.x + x, map.y + y, 1, 1}, colour_of(slice, value));
        }
    }
}

/* The value so many `steps` down the scale. */
static long double level(const struct slice *slice, int step, int steps)
{
    return (slice->most * (steps - step) + slice->least * step) / steps;
}

/* Whether so many digits tell the labels apart. */
static bool write_labels(struct scale *scale, const struct slice *slice, int digits)
{
    bool distinct = true;
    for (int tick = 0; tick < scale->ticks; tick++) {
        long double value = level(slice, tick, TICKS - 1);
        if (fabsl(value) <= NEGLIGIBLE * (slice->most - slice->least) && tick % (TICKS - 1) != 0)
            value = 0;
        snprintf(scale->labels[tick], LABEL_BYTES, "%.*g", digits, (double)value + 0.0);
        distinct = distinct && (tick == 0 || strcmp(scale->labels[tick], scale->labels[tick - 1]) != 0);
    }
    return distinct;
}

static struct scale scale_of(const struct slice *slice)
{
    struct scale scale = {.ticks = slice->most > slice->least ? TICKS : 1};
    for (int digits = MIN_DIGITS; !write_labels(&scale, slice, digits) && digits < DBL_DECIMAL_DIG;)
        digits++;
    return scale;
}

static int labels_width(const struct scale *scale)
{
    size_t longest = 0;
    for (int tick = 0; tick < scale->ticks; tick++)
        if (strlen(scale->labels[tick]) > longest)
            longest = strlen(scale->labels[tick]);
    return TICK_LENGTH + LABEL_GAP + (int)longest * CANVAS_TEXT_WIDTH;
}

static void draw_scale(struct canvas *canvas, const struct slice *slice, const struct scale *scale,
                       struct box bar)
{
    int steps = bar.height - 1, right = bar.x + bar.width;
    draw_frame(canvas, bar);
    for (int y = 0; y <= steps; y++)
        canvas_fill(canvas, (struct box){bar.x, bar.y + y, bar.width, 1},
                    colour_of(slice, level(slice, y, steps)));
    for (int tick = 0; tick < scale->ticks; tick++) {
        int y = bar.y + (scale->ticks > 1 ? steps * tick / (scale->ticks - 1) : steps / 2);
        canvas_fill(canvas, (struct box){right, y, TICK_LENGTH, 1}, ink);
        canvas_text(canvas, right + TICK_LENGTH + LABEL_GAP, y - CANVAS_TEXT_HEIGHT / 2, scale->labels[tick],
                    ink);
    }
}

static bool write_grid(const struct output *output, const struct grid *grid, lk_element precision)
{
    (void)precision;
    struct slice slice = slice_of(grid);
    struct scale scale = scale_of(&slice);
    size_t longest = slice.rows > slice.cols ? slice.rows : slice.cols;
    struct box map = {MARGIN, MARGIN, pixels_for(slice.cols, longest), pixels_for(slice.rows, longest)};
    struct box bar = {map.width + 2 * MARGIN, MARGIN, BAR_WIDTH,
                      map.height < MIN_BAR_HEIGHT ? MIN_BAR_HEIGHT : map.height};
    struct canvas canvas;
    if (!canvas_create(&canvas, bar.x + bar.width + labels_width(&scale) + MARGIN, bar.height + 2 * MARGIN))
        return false;
    draw_map(&canvas, &slice, map);
    draw_scale(&canvas, &slice, &scale, bar);
    bool written = canvas_write_png(&canvas, output->file);
    canvas_free(&canvas);
    return written;
}

const struct format format_heatmap = {.name = "a picture", .write_grid = write_grid};
