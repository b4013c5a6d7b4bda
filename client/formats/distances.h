/* TSPLIB's ways to give the distances between cities: by a rule on their coordinates, or as a list. */
#ifndef FORMATS_DISTANCES_H
#define FORMATS_DISTANCES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a plane, z is 0. */
struct position {
    double x, y, z;
};

/* An EDGE_WEIGHT_TYPE. */
struct metric {
    const char *name;
    int axes;
    bool on_globe; /* then x is the latitude and y the longitude, in degrees */
    /* Cut to a whole number, this is the distance. NULL where the file lists the distances. */
    double (*distance)(const struct position *from, const struct position *to);
};

/* An EDGE_WEIGHT_FORMAT: the parts of each row that it lists. */
struct layout {
    const char *name;
    bool lower, diagonal, upper;
};

/* In any case. NULL if there is none of that name. */
const struct metric *metric_named(const char *name);
const struct layout *layout_named(const char *name);

/* Degrees from a GEO coordinate, which has minutes after the point. */
double degrees_from_geo(double coordinate);

/* The columns that a layout lists of a row. */
struct columns {
    int32_t first, end;
};

struct columns layout_columns(const struct layout *layout, int32_t cities, int32_t row);
int64_t layout_length(const struct layout *layout, int32_t cities);

/*
 * These fill a matrix of zeros. The first fails at two cities whose distance passes INT32_MAX, and puts them
 * in `far`, the lower one first.
 */
bool distances_measure(int32_t *distances, int32_t cities, const struct metric *metric,
                       const struct position *positions, int32_t far[2]);
void distances_unfold(int32_t *distances, int32_t cities, const struct layout *triangle, const int32_t *list);

#endif
