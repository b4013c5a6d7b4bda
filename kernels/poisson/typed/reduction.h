/*
 * A step of block cyclic reduction in partial-fraction form, on the rows of `lines`, which count from 1.
 *
 * Only every `apart`-th row has a right-hand side left, and every `radix`-th of those is a separator. Between
 * two separators lie m - 1 rows, m = radix * apart, whose inverse is a sum over the modes sin(i j pi / m).
 * Those with j a multiple of the radix vanish on the rows that matter. Each other j is a term: a problem of
 * one dimension less, shifted by 4 sin^2(j pi / 2m) / h^2.
 *
 * Spreading makes the terms' right-hand sides, other stages solve them, and collecting sums them. A group of
 * terms belongs to a separator while reducing, and to the rows between two while substituting back.
 */

enum { MOST_INNER_ROWS = 3 };

TEAM uint32_t term_mode(uint32_t term, uint32_t radix)
{
    return radix == 2 ? 2 * term + 1 : term + term / 3 + 1;
}

/* sin(j q pi / radix) */
TEAM real mode_at(uint32_t j, uint32_t q, uint32_t radix)
{
    uint32_t eighths = j * q * (radix == 2 ? 2 : 1);
    real size = eighths % 2 ? (real)M_SQRT1_2 : (real)(eighths % 4 ? 1 : 0);
    return eighths & 4 ? -size : size;
}

/* An item: one column of one group. */
struct column {
    real *rows, *terms; /* row 1, and the group's first term */
    uint32_t separator, at;
};

TEAM struct column column_of(const struct stage *stage, uint32_t item)
{
    const struct reduction *step = &stage->reduction;
    struct split place = divide(item, &step->columns), group = divide(place.quotient, &step->each);
    struct column column = {
        FAR(real, stage->lines.data) + line_start(&stage->lines, place.remainder),
        FAR(real, step->terms.data) + (line_start(&step->terms, place.remainder) +
                                       group.quotient * step->group_terms * step->terms.stride),
        (group.quotient + (step->back ? 0 : 1)) * step->radix * step->apart, group.remainder};
    return column;
}

TEAM real *row_at(const struct stage *stage, struct column column, uint32_t row)
{
    return column.rows + (row - 1) * stage->lines.stride;
}

/* Makes a period of terms. */
TEAM void spread(const struct stage *stage, struct column column)
{
    const struct reduction *step = &stage->reduction;
    uint32_t low = column.separator, high = low + step->radix * step->apart;
    real inner[MOST_INNER_ROWS], coupling = (real)step->coupling;
    FLATTEN
    for (unsigned q = 1; q <= MOST_INNER_ROWS; q++) {
        inner[q - 1] = q < step->radix ? *row_at(stage, column, low + q * step->apart) : 0;
        inner[q - 1] += q < step->radix && !step->back ? *row_at(stage, column, low - q * step->apart) : 0;
    }
    real before = step->back && low ? *row_at(stage, column, low) : 0;
    real after = step->back && high <= stage->lines.length ? *row_at(stage, column, high) : 0;
    FLATTEN
    for (unsigned i = 0; i < TERM_PERIOD; i++) {
        uint32_t term = column.at * TERM_PERIOD + i, j = term_mode(i, step->radix);
        if (term >= step->group_terms)
            break;
        real edge = coupling * (real)FAR(const double, step->sines)[term], sum = 0;
        FLATTEN
        for (unsigned q = 1; q <= MOST_INNER_ROWS; q++)
            sum += mode_at(j, q, step->radix) * inner[q - 1];
        sum = step->back ? sum + edge * (j % 2 ? before + after : before - after) : edge * sum;
        column.terms[term * step->terms.stride] = (real)step->weight * sum;
    }
}

/* Adds to one of a group's first terms those that follow at whole periods, so that fewer are left. */
TEAM void gather(const struct stage *stage, struct column column)
{
    const struct reduction *step = &stage->reduction;
    real sum = 0;
    for (uint32_t term = column.at; term < step->live; term += step->each.value)
        sum += column.terms[term * step->terms.stride];
    column.terms[column.at * step->terms.stride] = sum;
}

TEAM void collect(const struct stage *stage, struct column column)
{
    const struct reduction *step = &stage->reduction;
    real sums[TERM_PERIOD] = {0};
    NO_UNROLL
    for (uint32_t first = 0; first < step->live; first += TERM_PERIOD) {
        FLATTEN
        for (unsigned i = 0; i < TERM_PERIOD; i++)
            sums[i] += first + i < step->live ? column.terms[(first + i) * step->terms.stride] : 0;
    }
    if (!step->back) {
        *row_at(stage, column, column.separator) +=
            (sums[0] + sums[1]) + (sums[2] + sums[3]) + (sums[4] + sums[5]);
        return;
    }
    NO_UNROLL
    for (uint32_t q = 1; q < step->radix; q++) {
        real sum = 0;
        FLATTEN
        for (unsigned i = 0; i < TERM_PERIOD; i++)
            sum += mode_at(term_mode(i, step->radix), q, step->radix) * sums[i];
        *row_at(stage, column, column.separator + q * step->apart) = sum;
    }
}

TEAM void reduction_tile(const struct stage *stage)
{
    const struct reduction *step = &stage->reduction;
    EACH (item, stage->tile * step->tile_items, lesser((stage->tile + 1) * step->tile_items, step->items)) {
        struct column column = column_of(stage, item);
        if (stage->operation == OP_SPREAD)
            spread(stage, column);
        else if (stage->operation == OP_GATHER)
            gather(stage, column);
        else
            collect(stage, column);
    }
}
