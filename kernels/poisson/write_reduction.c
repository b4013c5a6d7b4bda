/* The stages of block cyclic reduction. typed/reduction.h has the words. */
#include <math.h>
#include <sys/param.h>

#include "kernels/poisson/writer.h"

/* Terms that one thread sums. More save phases, and leave fewer threads at work in the last steps. */
enum { MOST_SUMMED = 4 * TERM_PERIOD };

static void reduce_from(struct writer *writer, const struct array *array, unsigned along,
                        const struct spectrum *spectra, double scale);

static double coupling_of(const struct axis *axis)
{
    return 1 / (axis->spacing * axis->spacing);
}

/*
 * About the size of the matrix's diagonal. Terms that reduce are solved at this scale, since otherwise each
 * reduced axis would multiply them by 1 / h^2, and soon out of range. A power of two changes no rounding.
 */
static double diagonal_size(const struct solver *solver)
{
    double size = solver->shift;
    for (unsigned axis = solver->first_axis; axis < AXES; axis++)
        size = fmax(size, coupling_of(&solver->axes[axis]));
    return ldexp(1, ilogb(size));
}

/* Each item works on about `points`. */
static void add(struct writer *writer, struct stage stage, enum operation operation, uint32_t each,
                uint32_t points)
{
    struct reduction *step = &stage.reduction;
    step->each = divisor_of(each);
    step->items = step->terms.length / step->group_terms * each * stage.lines.count;
    step->tile_items = MAX(writer->solver->tile / points, BLOCK_THREADS / 4);
    stage.operation = operation;
    stage.tiles = divide_up(step->items, step->tile_items);
    writer_add(writer, stage, step->back ? FOR_BACK_SUBSTITUTION : FOR_REDUCTION, 0);
}

static void write_sums(struct writer *writer, struct stage stage)
{
    struct reduction *step = &stage.reduction;
    for (step->live = step->group_terms; step->live > MOST_SUMMED;) {
        uint32_t left = roundup(divide_up(step->live, MOST_SUMMED), TERM_PERIOD);
        add(writer, stage, OP_GATHER, left, divide_up(step->live, left));
        step->live = left;
    }
    add(writer, stage, OP_COLLECT, 1, step->live);
}

static void write_step(struct writer *writer, const struct array *array, unsigned along,
                       const struct spectrum *spectra, double scale, uint32_t apart, bool back)
{
    const struct axis *axis = &writer->solver->axes[along];
    uint32_t radix = axis_step_radix(axis, solver_radix(writer->solver, along), apart), rows = radix * apart;
    uint32_t groups = (axis->length + 1) / rows - (back ? 0 : 1), sides[AXES];
    if (!groups)
        return;
    memcpy(sides, array->sides, sizeof sides);
    sides[along] = groups * (rows - apart);
    size_t used = writer->scratch_used;
    struct array terms = array_of(0, array->count, sides);
    terms.data = writer_scratch(writer, array_points(&terms) * writer->solver->real_size);

    double term_scale = back ? scale : diagonal_size(writer->solver);
    struct stage stage = {.lines = array_lines(array, along)};
    stage.reduction = (struct reduction){.terms = array_lines(&terms, along),
                                         .sines = axis->sines + (apart - 1),
                                         .coupling = coupling_of(axis) / term_scale,
                                         .weight = 2.0 / rows,
                                         .columns = divisor_of(stage.lines.count),
                                         .radix = radix,
                                         .apart = apart,
                                         .group_terms = rows - apart,
                                         .back = back};
    struct spectrum shifted[AXES];
    memcpy(shifted, spectra, sizeof shifted);
    shifted[along] =
        (struct spectrum){(const double *)axis->spectrum->address + (apart - 1), divisor_of(rows - apart)};
    add(writer, stage, OP_SPREAD, divide_up(rows - apart, TERM_PERIOD), MIN(rows - apart, TERM_PERIOD) + 1);
    reduce_from(writer, &terms, along + 1, shifted, term_scale);
    write_sums(writer, stage);
    writer->scratch_used = used;
}

/* Solves along this axis and those after it, and leaves the solution times `scale`. */
static void reduce_from(struct writer *writer, const struct array *array, unsigned along,
                        const struct spectrum *spectra, double scale)
{
    while (along < AXES - 1 && array->sides[along] == 1)
        along++;
    if (along == AXES - 1) {
        write_tridiagonal(writer, array, spectra, 1 / scale);
        return;
    }
    uint32_t radix = solver_radix(writer->solver, along), apart = 1;
    for (; apart <= array->sides[along]; apart *= radix)
        write_step(writer, array, along, spectra, scale, apart, false);
    while (apart /= radix)
        write_step(writer, array, along, spectra, scale, apart, true);
}

void write_reduction(struct writer *writer, const struct array *array, const struct spectrum *spectra)
{
    reduce_from(writer, array, 0, spectra, 1);
}
