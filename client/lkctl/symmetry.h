#ifndef LKCTL_SYMMETRY_H
#define LKCTL_SYMMETRY_H

#include "client/formats/formats.h"

/* An entry, counted from 0, and the one across the diagonal. */
struct asymmetry {
    int64_t row, column;
    double value, mirrored;
};

/* Finds the pair of a real, square matrix that differs most. False if rounding in `precision` explains it. */
bool asymmetry_find(const struct sparse *matrix, lk_element precision, struct asymmetry *worst);

#endif
