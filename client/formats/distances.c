#include "client/formats/distances.h"

#include <math.h>
#include <strings.h>

/* TSPLIB's own, on which its published lengths depend. */
#define GEO_PI 3.141592
#define GEO_RADIUS 6378.388

/* The side of the squares that are mirrored: a cache line. The lines of a longer column may evict each other.
 */
enum { SQUARE = 16 };

static double squared(const struct position *from, const struct position *to)
{
    double x = from->x - to->x, y = from->y - to->y, z = from->z - to->z;
    return x * x + y * y + z * z;
}

static double euclidean(const struct position *from, const struct position *to)
{
    return sqrt(squared(from, to)) + 0.5;
}

static double ceiling(const struct position *from, const struct position *to)
{
    return ceil(sqrt(squared(from, to)));
}

static double pseudo_euclidean(const struct position *from, const struct position *to)
{
    return ceil(sqrt(squared(from, to) / 10));
}

static double manhattan(const struct position *from, const struct position *to)
{
    return fabs(from->x - to->x) + fabs(from->y - to->y) + fabs(from->z - to->z) + 0.5;
}

static double maximum(const struct position *from, const struct position *to)
{
    return fmax(fmax(fabs(from->x - to->x), fabs(from->y - to->y)), fabs(from->z - to->z)) + 0.5;
}

double degrees_from_geo(double coordinate)
{
    double whole = trunc(coordinate);
    return whole + 5 * (coordinate - whole) / 3;
}

static double radians(double degrees)
{
    return GEO_PI * degrees / 180;
}

static double geographical(const struct position *from, const struct position *to)
{
    double across = cos(radians(from->y) - radians(to->y));
    double apart = cos(radians(from->x) - radians(to->x)), together = cos(radians(from->x) + radians(to->x));
    double cosine = 0.5 * ((1 + across) * apart - (1 - across) * together);
    /* Rounding must not take it out of the domain of acos(). */
    return GEO_RADIUS * acos(fabs(cosine) > 1 ? trunc(cosine) : cosine) + 1;
}

static const struct metric metrics[] = {
    {"EUC_2D", 2, false, euclidean}, {"EUC_3D", 3, false, euclidean}, {"CEIL_2D", 2, false, ceiling},
    {"MAN_2D", 2, false, manhattan}, {"MAN_3D", 3, false, manhattan}, {"MAX_2D", 2, false, maximum},
    {"MAX_3D", 3, false, maximum},   {"GEO", 2, true, geographical},  {"ATT", 2, false, pseudo_euclidean},
    {"EXPLICIT", 2, false, NULL},
};

/* The columns of one triangle are the rows of the other. */
static const struct layout layouts[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},     {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
};

const struct metric *metric_named(const char *name)
{
    for (size_t i = 0; i < sizeof metrics / sizeof *metrics; i++)
        if (strcasecmp(name, metrics[i].name) == 0)
            return &metrics[i];
    return NULL;
}

const struct layout *layout_named(const char *name)
{
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (strcasecmp(name, layouts[i].name) == 0)
            return &layouts[i];
    return NULL;
}

struct columns layout_columns(const struct layout *layout, int32_t cities, int32_t row)
{
    return (struct columns){layout->lower ? 0 : row + !layout->diagonal,
                            layout->upper ? cities : row + layout->diagonal};
}

int64_t layout_length(const struct layout *layout, int32_t cities)
{
    int64_t side = cities;
    return (layout->lower + layout->upper) * side * (side - 1) / 2 + layout->diagonal * side;
}

/* Copies the upper triangle to the lower one, or the other way. */
static void mirror(int32_t *distances, size_t cities, bool from_upper)
{
    size_t row_step = from_upper ? cities : 1, column_step = from_upper ? 1 : cities;
    for (size_t top = 0; top < cities; top += SQUARE)
        for (size_t left = top; left < cities; left += SQUARE)
            for (size_t column = left; column < left + SQUARE && column < cities; column++)
                for (size_t row = top; row < top + SQUARE && row < column; row++)
                    distances[column * row_step + row * column_step] =
                        distances[row * row_step + column * column_step];
}

bool distances_measure(int32_t *distances, int32_t cities, const struct metric *metric,
                       const struct position *positions, int32_t far[2])
{
    for (int32_t from = 0; from < cities; from++) {
        int32_t *row = distances + (size_t)from * (size_t)cities;
        for (int32_t to = from + 1; to < cities; to++) {
            double distance = metric->distance(&positions[from], &positions[to]);
            if (!(distance < INT32_MAX + 1.0)) {
                far[0] = from;
                far[1] = to;
                return false;
            }
            row[to] = (int32_t)distance;
        }
    }
    mirror(distances, (size_t)cities, true);
    return true;
}

void distances_unfold(int32_t *distances, int32_t cities, const struct layout *triangle, const int32_t *list)
{
    for (int32_t row = 0; row < cities; row++) {
        struct columns columns = layout_columns(triangle, cities, row);
        for (int32_t column = columns.first; column < columns.end; column++)
            distances[(size_t)row * (size_t)cities + (size_t)column] = *list++;
    }
    mirror(distances, (size_t)cities, triangle->upper);
}
