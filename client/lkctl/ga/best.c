#include "client/lkctl/ga/best.h"

#include <stdlib.h>

#include "client/lkctl/convert.h"
#include "client/lkctl/ga/population.h"
#include "client/lkctl/vector.h"

enum { SHOWN_COLUMNS = 56 };

enum exit_status best_read(const struct session *session, lk_population *population, struct best *best)
{
    *best = (struct best){.problem = lk_population_get_problem(population)};
    if (vector_allocate(&best->genome, (size_t)best->problem.genes, false))
        return EXIT_REFUSED;
    best->reading.best_genome = best->genome.values;
    enum exit_status status = population_read(session, population, &best->reading);
    convert_from_elements(&best->genome, lk_population_element(population));
    return status;
}

static json_t *describe_genome(const struct best *best)
{
    json_t *genes = json_array();
    int first = best->problem.fitness == LK_FITNESS_TSP ? 1 : 0;
    for (size_t i = 0; i < best->genome.length; i++) {
        double gene = best->genome.values[i];
        json_array_append_new(genes, best->problem.genome == LK_GENOME_REALS
                                         ? report_number(gene)
                                         : json_integer((json_int_t)gene + first));
    }
    return genes;
}

void best_describe(const struct best *best, json_t *result)
{
    const lk_ga_reading *reading = &best->reading;
    bool found = reading->generation >= 0;
    json_object_set_new(result, "generations", json_integer(found ? reading->generation : 0));
    json_object_set_new(result, "found_in", found ? json_integer(reading->best_generation) : json_null());
    json_object_set_new(result, "best_fitness", found ? report_number(reading->best_fitness) : json_null());
    json_object_set_new(result, "best_genome", found ? describe_genome(best) : json_null());
}

static enum exit_status save_tour(const struct best *best, const double *points, const char *path)
{
    struct format_error error;
    int32_t cities = (int32_t)best->genome.length, *tour = calloc(best->genome.length, sizeof *tour);
    if (!tour)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    for (int32_t i = 0; i < cities; i++)
        tour[i] = (int32_t)best->genome.values[i];
    bool saved = tour_save(path, cities, tour, points, best->reading.best_fitness, &error);
    free(tour);
    return saved ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

enum exit_status best_save(const struct best *best, const double *points, const char *path)
{
    if (best->reading.generation < 0) {
        report_error("%s is not written: the run ended before any individual had a fitness", path);
        return EXIT_DONE;
    }
    if (best->problem.fitness == LK_FITNESS_TSP)
        return save_tour(best, points, path);
    struct format_error error;
    bool saved = array_save(path, &best->genome, element_precision(best->problem.precision), &error);
    return saved ? EXIT_DONE : FAIL_WITH(EXIT_USAGE, "%s", error.text);
}

json_t *best_abridge(json_t *genome)
{
    char text[2 * SHOWN_COLUMNS] = "-";
    size_t shown = 0;
    for (int length = 0; shown < json_array_size(genome) && length < SHOWN_COLUMNS; shown++) {
        json_t *gene = json_array_get(genome, shown);
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%.*g", shown ? " " : "",
                           json_is_real(gene) ? 6 : 10, json_number_value(gene));
    }
    return json_sprintf("%s%s", text, shown < json_array_size(genome) ? " ..." : "");
}
