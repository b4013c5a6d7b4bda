#include "client/lkctl/ga/start.h"

#include <math.h>
#include <stdlib.h>

#include "client/formats/grid.h"
#include "client/lkctl/convert.h"
#include "client/lkctl/ga/population.h"
#include "client/lkctl/object.h"
#include "client/lkctl/vector.h"

static enum exit_status read_tour(const char *source, int32_t cities, struct start *start)
{
    struct format_error error;
    int32_t *tour = NULL;
    if (!tour_load(source, cities, &tour, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    *start = (struct start){1, tour};
    return EXIT_DONE;
}

static enum exit_status read_table(const struct session *session, const char *source, struct grid *table)
{
    struct format_error error;
    if (!is_loaded(source))
        return grid_load(source, table, &error) ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
    struct operand operand;
    enum exit_status status = operand_open(session, source, &operand);
    return status ? status : vector_download_loaded(session, operand.loaded, LK_F64, &table->array);
}

static enum exit_status check_table(const char *source, const struct grid *table,
                                    const lk_ga_problem *problem)
{
    size_t genes = (size_t)problem->genes, length = table->array.length,
           columns = shape_columns(&table->shape);
    if (table->array.is_complex)
        return FAIL_WITH(EXIT_USAGE, "%s: the values are complex, and no gene is", source);
    if (columns > 1 && columns != genes)
        return FAIL_WITH(EXIT_USAGE, "%s: a row has %zu values, but a genome has %zu genes", source, columns,
                         genes);
    if (length == 0 || length % genes != 0)
        return FAIL_WITH(EXIT_USAGE, "%s: %zu values, but each genome has %zu genes", source, length, genes);
    if (length / genes > (size_t)problem->size)
        return FAIL_WITH(EXIT_USAGE, "%s: %zu individuals do not fit a population of %lld", source,
                         length / genes, (long long)problem->size);
    return EXIT_DONE;
}

static enum exit_status make_whole(const char *source, const struct array *array, size_t genes, bool bits,
                                   void **genomes)
{
    *genomes = calloc(array->length + 1, bits ? sizeof(uint8_t) : sizeof(int32_t));
    if (!*genomes)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    for (size_t i = 0; i < array->length; i++) {
        double value = array->values[i];
        if (value != floor(value) || value < (bits ? 0 : INT32_MIN) || value > (bits ? 1 : INT32_MAX))
            return FAIL_WITH(
                EXIT_USAGE, "%s: genome %zu: gene %zu is %.16g, not %s (genomes and genes count from 0)",
                source, i / genes, i % genes, value, bits ? "0 or 1" : "a whole number of 32 bits");
        if (bits)
            ((uint8_t *)*genomes)[i] = (uint8_t)value;
        else
            ((int32_t *)*genomes)[i] = (int32_t)value;
    }
    return EXIT_DONE;
}

/* Gives `bound` for a value between it and the next float towards `outwards`, and else the value. */
static double snap(double value, double bound, float outwards)
{
    double next = nextafterf((float)bound, outwards);
    return value >= fmin(bound, next) && value <= fmax(bound, next) ? bound : value;
}

/* The daemon has rounded the bounds inwards, which may have left out a value that the user's bounds hold. */
static enum exit_status snap_to_bounds(const struct session *session, lk_population *population, size_t genes,
                                       struct array *array)
{
    struct array bounds = {0};
    enum exit_status status = vector_allocate(&bounds, 2 * genes, false);
    if (!status)
        status = population_read(session, population, &(lk_ga_reading){.bounds = bounds.values});
    for (size_t i = 0; !status && i < array->length; i++) {
        const double *pair = &bounds.values[2 * (i % genes)];
        array->values[i] = snap(snap(array->values[i], pair[0], -INFINITY), pair[1], INFINITY);
    }
    array_free(&bounds);
    return status;
}

enum exit_status start_read(const struct session *session, lk_population *population, struct start *start)
{
    const char *source = session->options.start;
    lk_ga_problem problem = lk_population_get_problem(population);
    if (problem.fitness == LK_FITNESS_TSP)
        return read_tour(source, (int32_t)problem.genes, start);

    size_t genes = (size_t)problem.genes;
    lk_element element = lk_population_element(population);
    struct grid table = {0};
    enum exit_status status = read_table(session, source, &table);
    if (!status)
        status = check_table(source, &table, &problem);
    if (!status && element == LK_F32)
        status = snap_to_bounds(session, population, genes, &table.array);
    start->count = table.array.length / genes;
    if (!status)
        status = problem.genome == LK_GENOME_REALS
                     ? convert_to_elements(&table.array, element, source, &start->genomes)
                     : make_whole(source, &table.array, genes, element == LK_U8, &start->genomes);
    array_free(&table.array);
    return status;
}

enum exit_status start_put(const struct session *session, const struct start *start,
                           lk_population *population)
{
    lk_policy policy = session_errand_policy(session);
    lk_status outcome;
    do
        outcome = lk_population_put(population, policy, LK_NONE, start->count, start->genomes, NULL);
    while (session_fall_back(session, outcome, &policy));
    return population_blame_file(session, outcome, session->options.start);
}
