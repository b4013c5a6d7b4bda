#include "tests/kernels/sample.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>

double sample_at(const void *values, lk_element precision, size_t i)
{
    return precision == LK_F32 ? ((const float *)values)[i] : ((const double *)values)[i];
}

void *sample_vector(size_t length, lk_element precision, unsigned short seed)
{
    void *values = calloc(length + 1, sizeof(double));
    unsigned short state[3] = {seed, 11, 13};
    for (size_t i = 0; i < length; i++) {
        double value = 2 * erand48(state) - 1;
        if (precision == LK_F32)
            ((float *)values)[i] = (float)value;
        else
            ((double *)values)[i] = value;
    }
    return values;
}

struct sample sample_make(struct shape shape, lk_element precision, unsigned short seed)
{
    unsigned short state[3] = {seed, 3, 5};
    int64_t *offsets = calloc((size_t)shape.rows + 1, sizeof *offsets);
    for (int32_t row = 0; row < shape.rows; row++)
        offsets[row + 1] =
            offsets[row] +
            (shape.every && row % shape.every == 0 ? shape.longest : nrand48(state) % (2 * shape.usual + 1));
    size_t entries = (size_t)offsets[shape.rows];
    int32_t *columns = calloc(entries + 1, sizeof *columns);
    for (int32_t row = 0; row < shape.rows; row++)
        for (int64_t i = offsets[row]; i < offsets[row + 1]; i++) {
            long column = shape.band ? row + nrand48(state) % shape.band : nrand48(state) % shape.cols;
            columns[i] = (int32_t)(column < shape.cols ? column : shape.cols - 1);
        }
    return (struct sample){{shape.rows, shape.cols, offsets, columns,
                            sample_vector(entries, precision, seed + 1), .precision = precision},
                           sample_vector((size_t)shape.cols, precision, seed + 2)};
}

void sample_free(struct sample *sample)
{
    free((void *)sample->csr.offsets);
    free((void *)sample->csr.columns);
    free((void *)sample->csr.values);
    free(sample->x);
}

void *sample_bytes(size_t bytes, unsigned seed)
{
    unsigned short random[3] = {(unsigned short)seed, (unsigned short)(seed >> 16), 1};
    uint32_t *words = calloc(bytes / sizeof *words + 1, sizeof *words);
    for (size_t i = 0; i <= bytes / sizeof *words; i++)
        words[i] = (uint32_t)jrand48(random);
    return words;
}

void sample_check(const struct sample *sample, double alpha, double beta, const void *before, const void *y)
{
    const lk_csr *a = &sample->csr;
    for (int64_t row = 0; row < a->rows; row++) {
        double sum = beta ? beta * sample_at(before, a->precision, row) : 0, scale = fabs(sum);
        for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
            double term = alpha * sample_at(a->values, a->precision, i) *
                          sample_at(sample->x, a->precision, a->columns[i]);
            sum += term;
            scale += fabs(term);
        }
        double got = sample_at(y, a->precision, row);
        if (!(fabs(got - sum) <= (a->precision == LK_F32 ? 1e-6 : 1e-14) * scale))
            ck_abort_msg("row %ld of a %ld x %ld matrix is %.17g, not %.17g", (long)row, (long)a->rows,
                         (long)a->cols, got, sum);
    }
}
