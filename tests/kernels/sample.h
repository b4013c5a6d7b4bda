/* Seeded matrices with awkward rows, and the plain product to compare with. */
#ifndef TESTS_SAMPLE_H
#define TESTS_SAMPLE_H

#include <lk.h>

struct shape {
    int32_t rows, cols;
    int32_t usual;          /* entries in a row, up to twice this */
    int32_t longest, every; /* but each `every`-th row has `longest` */
    int32_t band;           /* columns lie this near the diagonal; 0 for anywhere */
};

struct sample {
    lk_csr csr;
    void *x; /* in the matrix's precision, as its values are */
};

struct sample sample_make(struct shape shape, lk_element precision, unsigned short seed);
void sample_free(struct sample *sample);

/* Numbers between -1 and 1, for the caller to free. */
void *sample_vector(size_t length, lk_element precision, unsigned short seed);

/* Any bits, likewise. */
void *sample_bytes(size_t bytes, unsigned seed);

/* An element of an array of LK_F32 or LK_F64. */
double sample_at(const void *values, lk_element precision, size_t i);

/* Fails the test unless y is alpha A x + beta before. `before` is not read if beta is 0. */
void sample_check(const struct sample *sample, double alpha, double beta, const void *before, const void *y);

#endif
