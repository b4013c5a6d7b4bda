#include "client/formats/tour_picture.h"

#include <math.h>
#include <string.h>

#include "client/formats/canvas.h"

/* In pixels. The map's longer side grows with the cities, so that they keep about SPACING between them. */
enum { MIN_SIDE = 768, MAX_SIDE = 1536, SPACING = 40, MARGIN = 24 };

/* Up to so many cities are drawn with the bold pen, and more with the fine one. */
enum { FEW_CITIES = 200 };

static const struct pen {
    double line, dot;
} bold = {2, 7}, fine = {1.4, 4};

static const struct colour ink = {0, 0, 0}, road = {44, 104, 200}, town = {16, 20, 72};

/* A long double has the range for differences of any doubles, and for their inverses. */
struct map {
    int32_t cities;
    const double *points;
    long double left, top, scale;
    struct box box;
};

/* Without points, cities go clockwise round a circle from its top. */
static struct spot point_of(const struct map *map, int32_t city)
{
    if (map->points)
        return (struct spot){map->points[2 * city], map->points[2 * city + 1]};
    double angle = 2 * M_PI * city / map->cities;
    return (struct spot){sin(angle), cos(angle)};
}

static struct map map_of(int32_t cities, const double *points)
{
    struct map map = {cities, points, .left = INFINITY, .top = -INFINITY};
    long double right = -INFINITY, bottom = INFINITY;
    for (int32_t city = 0; city < cities; city++) {
        struct spot point = point_of(&map, city);
        map.left = fminl(map.left, point.x);
        map.top = fmaxl(map.top, point.y);
        right = fmaxl(right, point.x);
        bottom = fminl(bottom, point.y);
    }
    long double width = right - map.left, height = map.top - bottom, longer = fmaxl(width, height);
    map.scale = longer > 0 ? fmin(MAX_SIDE, fmax(MIN_SIDE, SPACING * sqrt(cities))) / longer : 0;
    map.box = (struct box){MARGIN, MARGIN, (int)lroundl(width * map.scale), (int)lroundl(height * map.scale)};
    return map;
}

static struct spot spot_of(const struct map *map, int32_t city)
{
    struct spot point = point_of(map, city);
    return (struct spot){map->box.x + (double)((point.x - map->left) * map->scale),
                         map->box.y + (double)((map->top - point.y) * map->scale)};
}

static void draw_tour(struct canvas *canvas, const struct map *map, const int32_t *tour)
{
    struct pen pen = map->cities <= FEW_CITIES ? bold : fine;
    for (int32_t i = 0; i < map->cities; i++)
        canvas_line(canvas, spot_of(map, tour[i]), spot_of(map, tour[(i + 1) % map->cities]), pen.line, road);
    for (int32_t city = 0; city < map->cities; city++)
        canvas_line(canvas, spot_of(map, city), spot_of(map, city), pen.dot, town);
}

bool tour_picture_write(FILE *file, int32_t cities, const int32_t *tour, const double *points, double length)
{
    char caption[48];
    snprintf(caption, sizeof caption, "length %.15g", length);
    struct map map = map_of(cities, points);
    int caption_width = (int)strlen(caption) * CANVAS_TEXT_WIDTH, caption_top = map.box.height + 2 * MARGIN;
    int width = (map.box.width > caption_width ? map.box.width : caption_width) + 2 * MARGIN;
    map.box.x = (width - map.box.width) / 2;
    struct canvas canvas;
    if (!canvas_create(&canvas, width, caption_top + CANVAS_TEXT_HEIGHT + MARGIN))
        return false;
    draw_tour(&canvas, &map, tour);
    canvas_text(&canvas, (width - caption_width) / 2, caption_top, caption, ink);
    bool written = canvas_write_png(&canvas, file);
    canvas_free(&canvas);
    return written;
}
