#include "client/lkctl/symmetry.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* How many roundings of the largest entry may part a pair: more would miss slight asymmetry. */
enum { ROUNDINGS = 16 };

static int compare_columns(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

static double entry_at(const struct sparse *matrix, int64_t row, int32_t column)
{
    int64_t first = matrix->offsets[row];
    const int32_t *found =
        bsearch(&column, matrix->columns + first, (size_t)(matrix->offsets[row + 1] - first), sizeof column,
                compare_columns);
    return found ? matrix->values[found - matrix->columns] : 0;
}

bool asymmetry_find(const struct sparse *matrix, lk_element precision, struct asymmetry *worst)
{
    double largest = 0, widest = 0;
    for (int32_t row = 0; row < matrix->rows; row++) {
        for (int64_t i = matrix->offsets[row]; i < matrix->offsets[row + 1]; i++) {
            double value = matrix->values[i], mirrored = entry_at(matrix, matrix->columns[i], row);
            largest = fmax(largest, fabs(value));
            if (fabs(value - mirrored) > widest) {
                widest = fabs(value - mirrored);
                *worst = (struct asymmetry){row, matrix->columns[i], value, mirrored};
            }
        }
    }
    return widest > ROUNDINGS * (precision == LK_F32 ? FLT_EPSILON : DBL_EPSILON) * largest;
}
