/* A tour from and to a TSPLIB file or a list of cities. Files count cities from 1. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/number.h"
#include "client/formats/tour_picture.h"
#include "client/formats/tsp.h"
#include "client/formats/tsplib.h"

enum { END_OF_TOUR = -1 };

struct reader {
    struct tsplib file;
    int32_t cities, count;
    int32_t *tour;
    bool *visited;
};

static bool visit(struct reader *reader, double number)
{
    struct input *input = reader->file.input;
    if (number != floor(number))
        return INPUT_FAIL(input, "city %.15g is not a whole number", number);
    if (number < 1 || number > reader->cities)
        return INPUT_FAIL(input, "city %.15g is outside 1..%d", number, reader->cities);
    int32_t city = (int32_t)number - 1;
    if (reader->visited[city])
        return INPUT_FAIL(input, "city %d comes twice%s", city + 1,
                          reader->count == reader->cities && city == reader->tour[0]
                              ? ": leave out the return to the start"
                              : "");
    reader->visited[city] = true;
    reader->tour[reader->count++] = city;
    return true;
}

static bool check_complete(const struct reader *reader)
{
    int32_t missing = 0;
    while (missing < reader->cities && reader->visited[missing])
        missing++;
    return missing == reader->cities ||
           INPUT_FAIL(reader->file.input, "the tour has %d of the %d cities: city %d is missing",
                      reader->count, reader->cities, missing + 1);
}

static bool read_type(void *context, char *value)
{
    struct reader *reader = context;
    return strcasecmp(value, "TOUR") == 0 || INPUT_FAIL(reader->file.input, "TYPE is %.40s, not TOUR", value);
}

static bool read_dimension(void *context, char *value)
{
    struct reader *reader = context;
    int64_t cities = 0;
    return number_read_integer(reader->file.input, value, "DIMENSION", 1, INT32_MAX, &cities) &&
           (cities == reader->cities ||
            INPUT_FAIL(reader->file.input, "the tour has %lld cities, and the problem %d", (long long)cities,
                       reader->cities));
}

/* False at the section's end, and on failure. */
static bool take_number(struct reader *reader, double *number)
{
    char *field = tsplib_field(&reader->file);
    return field && number_read_real(reader->file.input, field, number);
}

static bool read_section(void *context, char *value)
{
    (void)value;
    struct reader *reader = context;
    struct input *input = reader->file.input;
    double number = 0;
    while (take_number(reader, &number) && number != END_OF_TOUR)
        if (!visit(reader, number))
            return false;
    if (!check_complete(reader))
        return false;
    /* A further -1 may end the section. */
    while (take_number(reader, &number))
        if (number != END_OF_TOUR)
            return INPUT_FAIL(input, "a second tour: keep only one in the file");
    return !input->failed;
}

static bool read_tsplib(struct reader *reader)
{
    static const struct keyword keywords[] = {
        {"TYPE", read_type}, {"DIMENSION", read_dimension}, {"TOUR_SECTION", read_section}, {NULL, NULL}};
    return tsplib_read(&reader->file, keywords, reader) &&
           (reader->count > 0 || INPUT_FAIL(reader->file.input, "the file ends without a TOUR_SECTION"));
}

static bool read_list(struct reader *reader)
{
    struct input *input = reader->file.input;
    struct array list = {0};
    bool done = array_read(input, &list);
    /* The list is read, so no one line is to blame from here on. */
    input->line = 0;
    done = done && (!list.is_complex || INPUT_FAIL(input, "a tour has no complex numbers"));
    for (size_t i = 0; done && i < list.length; i++)
        done = visit(reader, list.values[i]);
    array_free(&list);
    return done && check_complete(reader);
}

bool tour_load(const char *source, int32_t cities, int32_t **tour, struct format_error *error)
{
    *tour = NULL;
    struct input input;
    if (!input_open(&input, source, error))
        return false;
    struct reader reader = {.file = {.input = &input},
                            .cities = cities,
                            .tour = calloc((size_t)cities, sizeof *reader.tour),
                            .visited = calloc((size_t)cities, sizeof *reader.visited)};
    bool done = (reader.tour && reader.visited) || INPUT_FAIL(&input, "out of memory");
    if (done && (tsplib_recognises(&input) ? read_tsplib(&reader) : read_list(&reader)))
        *tour = reader.tour;
    else
        free(reader.tour);
    free(reader.visited);
    input_close(&input);
    return *tour;
}

bool tour_is_picture(const char *path)
{
    return path_ends_in(path, ".png");
}

static bool check_extension(const char *path, struct format_error *error)
{
    return tour_is_picture(path) || path_ends_in(path, ".tour") || path_takes_array(path) ||
           FAIL(error, path,
                "the name of a tour's file ends in .tour, .npy, .mtx, .csv or .txt, or .png for a picture");
}

bool tour_check_path(const char *path, struct format_error *error)
{
    return check_extension(path, error) && output_check(path, error);
}

static bool write_tsplib(const struct output *output, int32_t cities, const int32_t *tour, double length)
{
    const char *name = basename(output->name);
    fprintf(output->file, "NAME : %.*s\nCOMMENT : Length ", (int)strcspn(name, "\r\n"), name);
    number_write(output->file, length, LK_F64);
    fprintf(output->file, "\nTYPE : TOUR\nDIMENSION : %d\nTOUR_SECTION\n", cities);
    for (int32_t i = 0; i < cities; i++)
        fprintf(output->file, "%d\n", tour[i] + 1);
    return fprintf(output->file, "%d\nEOF\n", END_OF_TOUR) > 0;
}

static bool save_list(const char *path, int32_t cities, const int32_t *tour, struct format_error *error)
{
    struct array list = {.length = (size_t)cities, .values = calloc((size_t)cities, sizeof *list.values)};
    if (!list.values)
        return FAIL(error, path, "out of memory");
    for (int32_t i = 0; i < cities; i++)
        list.values[i] = tour[i] + 1;
    bool done = array_save(path, &list, LK_F64, error);
    array_free(&list);
    return done;
}

bool tour_save(const char *path, int32_t cities, const int32_t *tour, const double *points, double length,
               struct format_error *error)
{
    if (path_takes_array(path))
        return save_list(path, cities, tour, error);
    struct output output;
    if (!check_extension(path, error) || !output_open(&output, path, error))
        return false;
    bool written = tour_is_picture(path) ? tour_picture_write(output.file, cities, tour, points, length)
                                         : write_tsplib(&output, cities, tour, length);
    return output_end(&output, written, error);
}
