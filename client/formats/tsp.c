/* A travelling-salesman problem from a TSPLIB file, or from generated cities. */
#include "client/formats/tsp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/distances.h"
#include "client/formats/fields.h"
#include "client/formats/generate.h"
#include "client/formats/memory.h"
#include "client/formats/number.h"
#include "client/formats/tsplib.h"
#include "protocol/genetics.h"

enum { MAX_AXES = 3 };

struct node {
    int64_t city, line;
    struct position position;
};

/* A section of coordinates. Once it is read, city i from 0 is at [i]. */
struct nodes {
    struct node *items;
    size_t count, capacity;
};

struct reader {
    struct tsplib file;
    struct tsp *tsp;
    int64_t dimension_line;
    const struct metric *metric;
    const struct layout *layout;
    bool three_axes; /* as NODE_COORD_TYPE says */
    struct nodes coordinates, display;
    int32_t *weights;
    size_t weight_count, weight_capacity;
};

static bool read_type(void *context, char *value)
{
    struct reader *reader = context;
    return strcasecmp(value, "TSP") == 0 || strcasecmp(value, "ATSP") == 0 ||
           INPUT_FAIL(reader->file.input, "TYPE is %.40s, and a problem must be TSP or ATSP", value);
}

static bool read_dimension(void *context, char *value)
{
    struct reader *reader = context;
    int64_t cities = 0;
    if (!number_read_integer(reader->file.input, value, "DIMENSION", 1, GA_MOST_CITIES, &cities))
        return false;
    reader->tsp->cities = (int32_t)cities;
    reader->dimension_line = reader->file.input->line;
    return true;
}

static bool read_metric(void *context, char *value)
{
    struct reader *reader = context;
    reader->metric = metric_named(value);
    return reader->metric ||
           INPUT_FAIL(reader->file.input,
                      "EDGE_WEIGHT_TYPE is %.40s, not one of EUC_2D, EUC_3D, CEIL_2D, MAN_2D, "
                      "MAN_3D, MAX_2D, MAX_3D, GEO, ATT and EXPLICIT",
                      value);
}

static bool read_layout(void *context, char *value)
{
    struct reader *reader = context;
    reader->layout = layout_named(value);
    return reader->layout || strcasecmp(value, "FUNCTION") == 0 ||
           INPUT_FAIL(
               reader->file.input,
               "EDGE_WEIGHT_FORMAT is %.40s, not FUNCTION, FULL_MATRIX or a triangle such as UPPER_ROW or "
               "LOWER_DIAG_COL",
               value);
}

static bool read_coordinate_type(void *context, char *value)
{
    struct reader *reader = context;
    reader->three_axes = strcasecmp(value, "THREED_COORDS") == 0;
    return true;
}

static bool check_header(const struct reader *reader)
{
    return (reader->tsp->cities && reader->metric) ||
           INPUT_FAIL(reader->file.input, "expected %s above %s",
                      reader->tsp->cities ? "EDGE_WEIGHT_TYPE" : "DIMENSION", reader->file.keyword);
}

/* `detail` follows the counts. */
static bool refuse_too_few(const struct reader *reader, size_t found, int64_t promised, const char *things,
                           const char *detail)
{
    const struct tsplib *file = &reader->file;
    char place[64] = "";
    if (file->rest)
        snprintf(place, sizeof place, " at \"%.40s\",", file->rest);
    return INPUT_FAIL(file->input, "%s ends%s after %zu of the %lld %s that line %lld promises%s",
                      file->keyword, place, found, (long long)promised, things,
                      (long long)reader->dimension_line, detail);
}

static bool read_node(const struct reader *reader, char *line, int axes, struct node *node)
{
    struct input *input = reader->file.input;
    char *fields[1 + MAX_AXES];
    double values[MAX_AXES] = {0};
    if (!fields_expect(input, line, fields, 1 + (size_t)axes,
                       axes == 2 ? "a city's number and two coordinates"
                                 : "a city's number and three coordinates") ||
        !number_read_integer(input, fields[0], "city", 1, reader->tsp->cities, &node->city))
        return false;
    for (int axis = 0; axis < axes; axis++) {
        if (!number_read_real(input, fields[1 + axis], &values[axis]))
            return false;
        if (!isfinite(values[axis]))
            return INPUT_FAIL(input, "the coordinate %.40s is not finite", fields[1 + axis]);
    }
    node->line = input->line;
    node->position = (struct position){values[0], values[1], values[2]};
    return true;
}

/* Keeps the nodes in the order of their cities, which is nearly always the file's. */
static bool insert_node(struct input *input, struct nodes *nodes, struct node node)
{
    struct node *items = input_grow(input, nodes->items, nodes->count, &nodes->capacity, sizeof *items);
    if (!items)
        return false;
    nodes->items = items;
    size_t place = nodes->count;
    while (place > 0 && items[place - 1].city > node.city)
        place--;
    if (place > 0 && items[place - 1].city == node.city)
        return INPUT_FAIL(input, "city %lld is already on line %lld", (long long)node.city,
                          (long long)items[place - 1].line);
    memmove(items + place + 1, items + place, (nodes->count++ - place) * sizeof *items);
    items[place] = node;
    return true;
}

static bool read_nodes(struct reader *reader, struct nodes *nodes, int axes)
{
    struct input *input = reader->file.input;
    size_t cities = (size_t)reader->tsp->cities, missing = 0;
    for (char *line; (line = tsplib_line(&reader->file));) {
        struct node node;
        if (nodes->count == cities)
            input_blame_too_many(input, (int64_t)cities, "cities", reader->dimension_line);
        if (input->failed || !read_node(reader, line, axes, &node) || !insert_node(input, nodes, node))
            return false;
    }
    while (missing < nodes->count && nodes->items[missing].city == (int64_t)missing + 1)
        missing++;
    char detail[64];
    snprintf(detail, sizeof detail, ": city %zu is missing", missing + 1);
    return missing == cities || refuse_too_few(reader, nodes->count, (int64_t)cities, "cities", detail);
}

static bool read_coordinates(void *context, char *value)
{
    (void)value;
    struct reader *reader = context;
    if (!check_header(reader))
        return false;
    bool only_drawn = !reader->metric->distance;
    return read_nodes(reader, &reader->coordinates,
                      only_drawn && reader->three_axes ? 3 : reader->metric->axes);
}

static bool read_display(void *context, char *value)
{
    (void)value;
    struct reader *reader = context;
    return check_header(reader) && read_nodes(reader, &reader->display, 2);
}

static bool add_weight(struct reader *reader, char *field, bool on_diagonal)
{
    struct input *input = reader->file.input;
    double weight = 0;
    if (!number_read_real(input, field, &weight))
        return false;
    if (on_diagonal)
        weight = 0;
    if (!(weight >= INT32_MIN && weight <= INT32_MAX))
        return INPUT_FAIL(input, "the distance %.40s is outside %d..%d", field, INT32_MIN, INT32_MAX);
    if (weight != (int32_t)weight)
        return INPUT_FAIL(
            input, "the distance %.40s is not a whole number: scale the distances and round them", field);
    int32_t *weights =
        input_grow(input, reader->weights, reader->weight_count, &reader->weight_capacity, sizeof *weights);
    if (!weights)
        return false;
    reader->weights = weights;
    weights[reader->weight_count++] = (int32_t)weight;
    return true;
}

static bool list_weights(struct reader *reader)
{
    int32_t cities = reader->tsp->cities;
    int64_t promised = layout_length(reader->layout, cities);
    char things[64];
    snprintf(things, sizeof things, "%s distances", reader->layout->name);
    for (int32_t row = 0; row < cities; row++) {
        struct columns columns = layout_columns(reader->layout, cities, row);
        for (int32_t column = columns.first; column < columns.end; column++) {
            char *field = tsplib_field(&reader->file);
            if (!field)
                return refuse_too_few(reader, reader->weight_count, promised, things, "");
            if (!add_weight(reader, field, row == column))
                return false;
        }
    }
    if (tsplib_field(&reader->file))
        input_blame_too_many(reader->file.input, promised, things, reader->dimension_line);
    return !reader->file.input->failed;
}

static bool allocate_distances(struct tsp *tsp)
{
    tsp->distances = allocate_large((size_t)tsp->cities * (size_t)tsp->cities, sizeof *tsp->distances);
    return tsp->distances;
}

static bool read_weights(void *context, char *value)
{
    (void)value;
    struct reader *reader = context;
    struct input *input = reader->file.input;
    struct tsp *tsp = reader->tsp;
    if (!check_header(reader))
        return false;
    if (reader->metric->distance)
        return INPUT_FAIL(input, "EDGE_WEIGHT_SECTION needs the EDGE_WEIGHT_TYPE EXPLICIT, not %s",
                          reader->metric->name);
    if (!reader->layout)
        return INPUT_FAIL(input,
                          "expected an EDGE_WEIGHT_FORMAT such as FULL_MATRIX above EDGE_WEIGHT_SECTION");
    if (!list_weights(reader))
        return false;
    if (reader->layout->lower && reader->layout->upper) {
        tsp->distances = shrink(reader->weights, reader->weight_count * sizeof *reader->weights);
        reader->weights = NULL;
        return true;
    }
    if (!allocate_distances(tsp))
        return INPUT_FAIL(input, "out of memory");
    distances_unfold(tsp->distances, tsp->cities, reader->layout, reader->weights);
    return true;
}

static const struct keyword keywords[] = {
    {"TYPE", read_type},
    {"DIMENSION", read_dimension},
    {"EDGE_WEIGHT_TYPE", read_metric},
    {"EDGE_WEIGHT_FORMAT", read_layout},
    {"NODE_COORD_TYPE", read_coordinate_type},
    {"NODE_COORD_SECTION", read_coordinates},
    {"DISPLAY_DATA_SECTION", read_display},
    {"EDGE_WEIGHT_SECTION", read_weights},
    {NULL, NULL},
};

static struct position position_of(const struct node *node, bool on_globe)
{
    struct position given = node->position;
    return on_globe ? (struct position){degrees_from_geo(given.x), degrees_from_geo(given.y), 0} : given;
}

static bool measure(const struct reader *reader)
{
    struct input *input = reader->file.input;
    struct tsp *tsp = reader->tsp;
    const struct node *nodes = reader->coordinates.items;
    struct position *positions = calloc((size_t)tsp->cities, sizeof *positions);
    for (int32_t city = 0; positions && city < tsp->cities; city++)
        positions[city] = position_of(&nodes[city], reader->metric->on_globe);
    int32_t far[2];
    if (!positions || !allocate_distances(tsp)) {
        input_blame(input, "out of memory");
    } else if (!distances_measure(tsp->distances, tsp->cities, reader->metric, positions, far)) {
        input->line = nodes[far[1]].line;
        input_blame(input, "city %d is more than %d from city %d: scale the coordinates down", far[1] + 1,
                    INT32_MAX, far[0] + 1);
    }
    free(positions);
    return !input->failed;
}

static bool keep_points(const struct reader *reader)
{
    struct tsp *tsp = reader->tsp;
    const struct nodes *nodes = reader->display.count ? &reader->display : &reader->coordinates;
    bool on_globe = reader->metric->on_globe && !reader->display.count;
    if (nodes->count == 0)
        return true;
    tsp->points = calloc(nodes->count, 2 * sizeof *tsp->points);
    for (size_t city = 0; tsp->points && city < nodes->count; city++) {
        struct position position = position_of(&nodes->items[city], on_globe);
        tsp->points[2 * city] = on_globe ? position.y : position.x;
        tsp->points[2 * city + 1] = on_globe ? position.x : position.y;
    }
    return tsp->points || INPUT_FAIL(reader->file.input, "out of memory");
}

static bool finish(const struct reader *reader)
{
    struct input *input = reader->file.input;
    if (!reader->metric)
        return INPUT_FAIL(input, "expected a TSPLIB problem, but found no EDGE_WEIGHT_TYPE");
    if (!reader->metric->distance)
        return reader->tsp->distances ? keep_points(reader)
                                      : INPUT_FAIL(input, "the file ends without an EDGE_WEIGHT_SECTION");
    return reader->coordinates.count ? measure(reader) && keep_points(reader)
                                     : INPUT_FAIL(input, "the file ends without a NODE_COORD_SECTION");
}

static bool read_file(const char *path, struct tsp *tsp, struct format_error *error)
{
    struct input input;
    if (!input_open(&input, path, error))
        return false;
    struct reader reader = {.file = {.input = &input}, .tsp = tsp};
    bool done =
        input_check_unpacked(&input) && tsplib_read(&reader.file, keywords, &reader) && finish(&reader);
    free(reader.coordinates.items);
    free(reader.display.items);
    free(reader.weights);
    input_close(&input);
    return done;
}

static bool generate(const char *source, struct tsp *tsp, struct format_error *error)
{
    struct array points = {0};
    if (!generate_cities(source, &points, error))
        return false;
    *tsp = (struct tsp){.cities = (int32_t)(points.length / 2), .points = points.values};
    struct position *positions = calloc((size_t)tsp->cities, sizeof *positions);
    for (int32_t city = 0; positions && city < tsp->cities; city++)
        positions[city] = (struct position){tsp->points[2 * city], tsp->points[2 * city + 1], 0};
    /* No two generated cities are too far apart. */
    bool done =
        positions && allocate_distances(tsp) &&
        distances_measure(tsp->distances, tsp->cities, metric_named("EUC_2D"), positions, (int32_t[2]){0});
    free(positions);
    return done || FAIL(error, source, "out of memory");
}

bool tsp_load(const char *source, struct tsp *tsp, struct format_error *error)
{
    *tsp = (struct tsp){0};
    if (generate_knows(source) ? generate(source, tsp, error) : read_file(source, tsp, error))
        return true;
    tsp_free(tsp);
    return false;
}

void tsp_free(struct tsp *tsp)
{
    free(tsp->distances);
    free(tsp->points);
    *tsp = (struct tsp){0};
}
