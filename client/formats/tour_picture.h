/* A closed tour as a PNG picture, with its length below. */
#ifndef FORMATS_TOUR_PICTURE_H
#define FORMATS_TOUR_PICTURE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The arguments are those of tour_save(). The cause of a failure is in errno. */
bool tour_picture_write(FILE *file, int32_t cities, const int32_t *tour, const double *points, double length);

#endif
