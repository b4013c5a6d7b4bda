/*
 * Seeded matrices of many structures, as coordinates, and the plain product to compare with.
 *
 * Numbers are small integers other than 0. Every sum is then exact in any precision and any order, so one
 * wrong entry in a row of a million shows.
 */
#ifndef TESTS_TRIPLETS_H
#define TESTS_TRIPLETS_H

#include <complex.h>

#include "tests/daemon/scene.h"

enum structure {
    STENCIL,   /* five points, on a grid that is `reach` wide */
    BLOCKS,    /* 27 blocks of 3 by 3, on a cube that is `reach` wide */
    EVEN,      /* `length` rising columns among `reach` from the diagonal on; with no reach, among all */
    UNEVEN,    /* likewise, but in any order, and most rows are short and a few have up to `length` */
    POWER_LAW, /* in both rows and columns, with about `length` entries a row */
    LONG_ROW,  /* the middle row has `length`, and the others two */
    GAPS,      /* runs of `reach` empty rows, and between them a few of `length` */
    FULL,
    MIXED, /* stretches of `reach` rows that are even, uneven, empty and full */
};

struct outline {
    const char *name;
    enum structure structure;
    int32_t rows, cols, length, reach;
    const char *layout; /* that it should get by default, or NULL for any */
};

struct triplets {
    struct outline outline;
    lk_element precision;
    size_t count, room;
    int32_t *row_indices, *columns;
    double complex *values;
    unsigned short random[3];
};

/* Row after row. */
struct triplets triplets_make(struct outline outline, lk_element precision);
void triplets_free(struct triplets *triplets);

/* Gives it other values, in another precision if need be. */
void triplets_renew(struct triplets *triplets, lk_element precision);

/* Repeats some entries, and mixes them all. */
void triplets_shuffle(struct triplets *triplets);

/* AS_CSR needs them row after row, and AS_DENSE all of them. */
enum input_form { AS_CSR, AS_COO, AS_DENSE };

lk_matrix *triplets_upload(lk_client *client, const struct triplets *triplets, enum input_form form,
                           lk_format format);

/* The numbers as elements of that type, for the caller to free. */
void *numbers_as(lk_element precision, const double complex *numbers, size_t count);
void numbers_write(lk_client *client, lk_buffer *buffer, const double complex *numbers);

/* A planned product. */
struct product {
    lk_client *client;
    lk_spmv spmv;
    lk_plan *plan;
    double complex *x, *before; /* which is NaN if beta is 0 */
    double tolerance;           /* as a share of the sum of a row's terms' sizes; at first 0 */
};

/* Makes x and y for `spmv`. Bit 0 of `places` is the lk_place of x, and bit 1 that of y. */
struct product product_plan(lk_client *client, lk_policy policy, lk_spmv spmv, unsigned places);
void product_free(struct product *product);

/* Writes x, and `before` into y. */
void product_load(const struct product *product);

/* Fails the test unless y is right. Where the plain product is not finite, y must not be. */
void product_compare(const struct product *product, const struct triplets *a);

/* Loads, runs and compares. */
void product_check(const struct product *product, const struct triplets *a);

/* Plans on `shared`, checks and frees. */
void product_check_once(lk_client *client, lk_spmv spmv, unsigned places, const struct triplets *a);

#endif
