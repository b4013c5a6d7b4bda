/*
 * Travelling-salesman problems and their tours, from and to files. docs/formats.md describes the formats.
 * Sources and failures are as in formats.h.
 */
#ifndef FORMATS_TSP_H
#define FORMATS_TSP_H

#include "client/formats/formats.h"

struct tsp {
    int32_t cities;
    int32_t *distances; /* from i to j at [i * cities + j], from 0; the diagonal is 0 */
    double *points;     /* x and y for each city, for drawing (x right, y up), or NULL */
};

/* From a TSPLIB file or the generator "cities:N". */
bool tsp_load(const char *source, struct tsp *tsp, struct format_error *error);
void tsp_free(struct tsp *tsp);

/* Gives each of the cities once, counted from 0, from a TSPLIB tour or a list. The caller frees *tour. */
bool tour_load(const char *source, int32_t cities, int32_t **tour, struct format_error *error);

/* Whether saving can be expected to succeed: ask before doing the work whose result the file would hold. */
bool tour_check_path(const char *path, struct format_error *error);
bool tour_is_picture(const char *path);

/*
 * Writes a tour, whose cities count from 0, in the format that the extension names. The file appears whole or
 * not at all. Only a picture needs `points`: without them, its cities lie on a circle.
 */
bool tour_save(const char *path, int32_t cities, const int32_t *tour, const double *points, double length,
               struct format_error *error);

#endif
