/* Populations. They have no answer on the host, which works out the fitness of their best genome anew. */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/pose.h"
#include "client/formats/tsp.h"

/* Takes the size, and returns what follows " of ". */
static const char *pose_size(struct problem *problem, const char *source)
{
    char *rest = NULL;
    problem->ga.size = strtol(source, &rest, 10);
    return rest + strlen(" of ");
}

void pose_numbers(struct problem *problem, const char *source)
{
    problem->shape = POPULATION;
    problem->ga.genes = strtol(pose_size(problem, source), NULL, 10);
}

void pose_cities(struct problem *problem, const char *source)
{
    struct tsp tsp;
    struct format_error error;
    if (!tsp_load(source, &tsp, &error))
        die("%s", error.text);
    problem->shape = POPULATION;
    problem->ga.fitness = LK_FITNESS_TSP;
    problem->ga.genes = tsp.cities;
    problem->ga.distances = tsp.distances;
    free(tsp.points);
}

void pose_random_tours(struct problem *problem, const char *source)
{
    pose_cities(problem, pose_size(problem, source));
    int64_t cities = problem->ga.genes, all = problem->ga.size * cities;
    int32_t *tours = allocate((size_t)all, sizeof *tours);
    unsigned short seed[3] = {7, 8, 9};
    for (int32_t *tour = tours; tour < tours + all; tour += cities)
        for (int32_t city = 0; city < cities; city++) {
            long other = nrand48(seed) % (city + 1);
            tour[city] = tour[other];
            tour[other] = city;
        }
    problem->tours = tours;
}
