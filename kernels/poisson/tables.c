/* The tables of an axis, worked out in double precision and placed on the device. */
#include <sys/param.h>

#include "kernels/poisson/basis.h"
#include "kernels/poisson/tile.h"

/* Tables on their way to the device. Without `bytes` it only measures them. */
struct sheet {
    char *bytes;
    size_t used, real_size;
};

static uint32_t sheet_take(struct sheet *sheet, size_t bytes)
{
    size_t at = sheet->used;
    sheet->used += roundup(bytes, 2 * sizeof(double));
    return (uint32_t)at;
}

static uint32_t take_pairs(struct sheet *sheet, size_t count)
{
    return sheet_take(sheet, count * 2 * sheet->real_size);
}

static void put_real(const struct sheet *sheet, uint32_t table, size_t index, double value)
{
    if (sheet->real_size == sizeof(float))
        ((float *)(sheet->bytes + table))[index] = (float)value;
    else
        ((double *)(sheet->bytes + table))[index] = value;
}

static void put_pair(const struct sheet *sheet, uint32_t table, size_t index, double complex value)
{
    put_real(sheet, table, 2 * index, creal(value));
    put_real(sheet, table, 2 * index + 1, cimag(value));
}

static void put_place(const struct sheet *sheet, uint32_t table, size_t index, uint32_t place)
{
    ((uint32_t *)(sheet->bytes + table))[index] = place;
}

static void put_element(const struct sheet *sheet, struct port_tables port, size_t index,
                        double complex weight, uint32_t place)
{
    put_pair(sheet, port.weights_at, index, weight);
    put_place(sheet, port.places_at, index, place);
}

/* ---- The FFT's own. typed/fft.h gives their layout. ---- */

static uint32_t angle_count(uint32_t radix)
{
    return radix % 2 ? ANGLES : 0;
}

static uint32_t root_count(uint32_t radix, uint32_t span)
{
    return radix % 2 ? span : span / radix;
}

/* Returns how many there are in all. */
static uint32_t lay_out_roots(struct axis *axis)
{
    uint32_t count = 0;
    for (uint32_t i = 0, span = axis->size; i < axis->pass_count; span /= axis->radices[i++]) {
        axis->roots_at[i] = count + angle_count(axis->radices[i]);
        count = axis->roots_at[i] + root_count(axis->radices[i], span);
    }
    return count;
}

static void put_roots(const struct sheet *sheet, const struct axis *axis)
{
    for (uint32_t i = 0, span = axis->size; i < axis->pass_count; span /= axis->radices[i++]) {
        uint32_t radix = axis->radices[i], at = axis->roots_at[i] - angle_count(radix);
        for (uint32_t angle = 0; angle < angle_count(radix); angle++)
            put_pair(sheet, 0, at++,
                     conj(turn((angle / MOST_HALF + 1) * (angle % MOST_HALF + 1), radix)) - 1);
        for (uint32_t power = 0; power < root_count(radix, span); power++)
            put_pair(sheet, 0, at++, turn(power, span));
    }
}

/* Where the splitting passes leave a frequency. */
static uint32_t place_of_frequency(const struct axis *axis, uint32_t frequency)
{
    uint32_t place = 0;
    for (uint32_t i = 0; i < axis->pass_count; frequency /= axis->radices[i++])
        place = place * axis->radices[i] + frequency % axis->radices[i];
    return place;
}

/* ---- Each way to transform ---- */

static void put_dense(const struct sheet *sheet, const struct axis *axis, const struct basis *basis)
{
    for (uint32_t mode = 0; mode < axis->length; mode++) {
        for (uint32_t point = 0; point < axis->length; point++) {
            double value = creal(basis_wave(basis, mode, point));
            put_real(sheet, axis->points.weights_at, point * axis->size + mode, value);
            put_real(sheet, axis->modes.weights_at, mode * axis->size + point, value);
        }
    }
}

/* A column's imaginary part is minus its lower residue, and its real part the higher one. */
static void put_fold(const struct sheet *sheet, const struct axis *axis)
{
    uint32_t fold = axis->fold, size = axis->size, each = divide_up(axis->length, PLAIN_SHARE);
    for (uint32_t j = 0; j <= size / 2; j++) {
        put_pair(sheet, axis->points.weights_at, 2 * j, turn(j, fold * size));
        put_pair(sheet, axis->points.weights_at, 2 * j + 1, turn(j, 2 * size));
    }
    for (uint32_t k = 1; k <= axis->length; k++) {
        bool mirrored = k % fold > fold / 2;
        uint32_t frequency = mirrored ? fold * size - k : k, residue = frequency % fold;
        bool is_lower = residue < fold_parts(fold);
        uint32_t real = is_lower ? 2 * residue + 1 : 2 * (fold / 2 - residue);
        put_place(sheet, axis->points.places_at, (k - 1) % each * PLAIN_SHARE + (k - 1) / each,
                  place_of_frequency(axis, frequency / fold) << SLOT_REAL_BITS | real |
                      (mirrored != is_lower ? SLOT_NEGATED : 0));
    }
}

/*
 * Between walls the FFT takes every second point, and comes back through their mirror images in the high
 * wall. The modes stay in the order in which the passes leave them.
 */
static void put_direct(const struct sheet *sheet, const struct axis *axis, const struct basis *basis)
{
    uint32_t length = axis->length;
    for (uint32_t i = 0; i < length; i++) {
        uint32_t point = axis->walls[0] == WALL_PERIODIC ? i : 2 * i, place = place_of_frequency(axis, i);
        double complex weight = basis_turn(basis, basis_frequency(basis, 0) * 2 * point);
        bool mirrored = point >= length;
        put_element(sheet, axis->points, mirrored ? 2 * length - 1 - point : point,
                    mirrored && axis->walls[1] == WALL_CELL ? -weight : weight, i);
        put_element(sheet, axis->modes, place, basis_wave(basis, i, 0), place);
    }
}

/* Splits `values` in place, in double precision whatever the solver's. */
static bool find_spectrum(struct maker *maker, struct axis *axis, double complex *values)
{
    struct sheet roots = {maker->borrow(maker, lay_out_roots(axis) * sizeof *values), 0, sizeof(double)};
    if (!roots.bytes)
        return false;
    put_roots(&roots, axis);
    struct stage stage = {.operation = OP_FFT, .transform = {.tables = roots.bytes, .work = values}};
    axis_lay_passes(axis, 1, &stage.transform);
    for (uint32_t i = 0; i < axis->pass_count; i++) {
        stage.transform.moves[0] = (struct share){axis_pass_items(axis, i, 1), .tag = axis_pass_tag(axis, i)};
        for (stage.tile = 0; stage.tile * BLOCK_THREADS < stage.transform.moves[0].items; stage.tile++)
            poisson_stage_f64(&stage, NULL);
    }
    return true;
}

/* 2 j k = j^2 + k^2 - (k - j)^2 makes the transform a convolution with a chirp. */
static bool put_convolution(struct maker *maker, const struct sheet *sheet, struct axis *axis,
                            const struct basis *basis)
{
    double complex *kernel = maker->borrow(maker, axis->size * sizeof *kernel);
    if (!kernel)
        return false;
    for (int64_t i = 0; i < axis->length; i++) {
        int64_t chirp = 2 * basis->rate * i * i;
        put_element(sheet, axis->points, i, basis_turn(basis, chirp + basis_frequency(basis, 0) * 2 * i), i);
        put_element(sheet, axis->modes, i, basis_turn(basis, chirp) * basis_wave(basis, i, 0), i);
        kernel[i] = kernel[(axis->size - i) % axis->size] = basis_turn(basis, -chirp) / axis->size;
    }
    if (!find_spectrum(maker, axis, kernel))
        return false;
    for (uint32_t place = 0; place < axis->size; place++)
        put_pair(sheet, axis->kernel_at, place, kernel[place]);
    return true;
}

static struct port_tables take_port(struct sheet *sheet, size_t weights, size_t places)
{
    struct port_tables port = {.weights_at = take_pairs(sheet, weights)};
    port.places_at = sheet_take(sheet, places * sizeof(uint32_t));
    return port;
}

static void lay_out(struct sheet *sheet, struct axis *axis)
{
    if (axis->way == WAY_DENSE) {
        axis->points = take_port(sheet, axis->size * axis->size / 2, 0);
        axis->modes = take_port(sheet, axis->size * axis->size / 2, 0);
        return;
    }
    take_pairs(sheet, lay_out_roots(axis));
    axis->points =
        take_port(sheet, axis->fold ? axis->size + 2 : axis->length, roundup(axis->length, PLAIN_SHARE));
    axis->modes = axis->fold ? axis->points : take_port(sheet, axis->length, axis->length);
    axis->kernel_at = take_pairs(sheet, axis->convolves ? axis->size : 0);
}

static bool fill(struct maker *maker, const struct sheet *sheet, struct axis *axis, const struct basis *basis)
{
    if (axis->way == WAY_DENSE) {
        put_dense(sheet, axis, basis);
        return true;
    }
    put_roots(sheet, axis);
    if (axis->convolves)
        return put_convolution(maker, sheet, axis, basis);
    if (axis->fold) {
        put_fold(sheet, axis);
        /* A fold gives twice the sum of sines, and the wide one twice that. */
        axis->gain = (axis->fold == WIDE_FOLD ? 16 : 4) * (double)basis->steps / 2;
    } else {
        put_direct(sheet, axis, basis);
    }
    return true;
}

bool axis_make_transform(struct maker *maker, struct axis *axis, size_t real_size)
{
    struct basis basis = basis_of(axis);
    double *spectrum = maker->borrow(maker, axis->length * sizeof *spectrum);
    if (!spectrum)
        return false;
    bool is_shuffled = axis->way == WAY_FFT && !axis->fold && !axis->convolves;
    for (uint32_t mode = 0; mode < axis->length; mode++)
        spectrum[is_shuffled ? place_of_frequency(axis, mode) : mode] =
            basis_eigenvalue(&basis, mode) / (axis->spacing * axis->spacing);
    axis->gain = 1;
    if (!(axis->spectrum = maker_place(maker, spectrum, axis->length * sizeof *spectrum)))
        return false;
    /* A single point is its own mode. */
    if (axis->length == 1)
        return true;

    struct sheet sheet = {.real_size = real_size};
    lay_out(&sheet, axis);

    return (sheet.bytes = maker->borrow(maker, sheet.used)) && fill(maker, &sheet, axis, &basis) &&
           (axis->tables = maker_table(maker, sheet.bytes, sheet.used));
}

/* The terms of the step on rows that are `apart` start at apart - 1. */
bool axis_make_terms(struct maker *maker, struct axis *axis, uint32_t radix)
{
    size_t bytes = axis->length * sizeof(double), term = 0;
    double *spectrum = maker->borrow(maker, bytes), *sines = spectrum ? maker->borrow(maker, bytes) : NULL;
    if (!sines)
        return false;
    for (uint32_t apart = 1; apart <= axis->length; apart *= radix) {
        uint32_t step_radix = axis_step_radix(axis, radix, apart), rows = step_radix * apart;
        for (uint32_t j = 1; j < rows; j++) {
            if (j % step_radix == 0)
                continue;
            double half_sine = cimag(turn(j, 4 * (int64_t)rows)) / axis->spacing;
            spectrum[term] = 4 * half_sine * half_sine;
            sines[term++] = -cimag(turn(j, 2 * (int64_t)rows));
        }
    }
    return (axis->spectrum = maker_place(maker, spectrum, bytes)) &&
           (axis->sines = maker_table(maker, sines, bytes));
}
