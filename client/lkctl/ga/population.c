#include "client/lkctl/ga/population.h"

#include <float.h>
#include <math.h>

#include "client/lkctl/ga/run.h"
#include "client/lkctl/ga/settings.h"
#include "client/lkctl/ga/values.h"
#include "client/lkctl/object.h"
#include "client/lkctl/vector.h"
#include "protocol/genetics.h"

/*
 * A detached job keeps statistics for `wait`, of more generations than lkd's usual number if need be. More
 * take more of the device's memory, which for a large population is several rows for each generation.
 */
enum { MOST_DETACHED_HISTORY = 1 << 18, LARGE_POPULATION = 1 << 16 };

static enum exit_status check_tours(const struct options *options, const char *source)
{
    if (options->given[OPTION_PROBLEM] && options->ga.fitness != LK_FITNESS_TSP)
        return FAIL_WITH(EXIT_USAGE, "%s and --problem %s are two problems: give only one", source,
                         fitness_names[options->ga.fitness]);
    if (is_loaded(source) || (options->start && is_loaded(options->start)))
        return FAIL_WITH(EXIT_USAGE, "cities and tours cannot be loaded objects: give a file in place of %s",
                         is_loaded(source) ? source : options->start);
    return options_refuse(options, OPTIONS(OPTION_GENES, OPTION_BOUNDS), "ga TSPFILE");
}

enum exit_status population_check(const struct session *session)
{
    const struct options *options = &session->options;
    if (options->given[OPTION_PROBLEM] && options->ga.fitness == LK_FITNESS_OWN)
        return FAIL_WITH(EXIT_USAGE,
                         "a fitness of your own takes a program: see lk_ga and lk_population_ask() in lk.h");
    if (session->operands[0])
        return check_tours(options, session->operands[0]);
    if (options->ga.fitness == LK_FITNESS_TSP)
        return FAIL_WITH(EXIT_USAGE, "a tour needs its cities: give a TSPFILE, or cities:N");
    if (!options->resume && !options->given[OPTION_PROBLEM])
        return FAIL_WITH(EXIT_USAGE, "a problem is missing: give a TSPFILE, or --problem NAME --genes N");
    if (!options->resume && !options->given[OPTION_GENES])
        return FAIL_WITH(EXIT_USAGE, "%s needs the length of its genome: give --genes N",
                         fitness_names[options->ga.fitness]);
    return EXIT_DONE;
}

enum exit_status population_blame_file(const struct session *session, lk_status outcome, const char *subject)
{
    enum exit_status status = session_check(session, outcome, subject);
    return outcome == LK_ERR_ARGUMENT || outcome == LK_ERR_SYSTEM ? EXIT_USAGE : status;
}

enum exit_status population_read(const struct session *session, lk_population *population,
                                 lk_ga_reading *reading)
{
    lk_policy policy = session_errand_policy(session);
    lk_status outcome;
    do
        outcome = lk_population_read(population, policy, reading);
    while (session_fall_back(session, outcome, &policy));
    return session_check(session, outcome, NULL);
}

enum exit_status population_save(const struct session *session, lk_population *population, const char *path)
{
    lk_policy policy = session_errand_policy(session);
    lk_status outcome;
    do
        outcome = lk_population_save(population, policy, path);
    while (session_fall_back(session, outcome, &policy));
    return population_blame_file(session, outcome, NULL);
}

/* Gives a low and a high for each gene. The caller frees the array, whatever the outcome. */
static enum exit_status spread_bounds(const char *text, size_t genes, struct array *bounds)
{
    size_t pairs = bounds_read(text, NULL);
    if (pairs != 1 && pairs != genes)
        return FAIL_WITH(EXIT_USAGE,
                         "--bounds has %zu pairs for %zu genes: give one for all, or one for each", pairs,
                         genes);
    if (vector_allocate(bounds, 2 * genes, false))
        return EXIT_REFUSED;
    bounds_read(text, bounds->values);
    for (size_t i = 2 * pairs; i < bounds->length; i++)
        bounds->values[i] = bounds->values[i - 2];
    return EXIT_DONE;
}

static int64_t detached_history(const struct options *options)
{
    int64_t generations = run_generations(options);
    if (generations < GA_USUAL_HISTORY || options->ga.size > LARGE_POPULATION)
        return 0;
    return generations < MOST_DETACHED_HISTORY ? generations + 1 : MOST_DETACHED_HISTORY;
}

static enum exit_status create(const struct session *session, const struct tsp *tsp,
                               lk_population **population)
{
    const struct options *options = &session->options;
    lk_ga_problem problem = settings_wanted(options);
    if (tsp->cities) {
        problem.fitness = LK_FITNESS_TSP;
        problem.genes = tsp->cities;
        problem.distances = tsp->distances;
    }
    if (options->given[OPTION_DETACH])
        problem.options.history = detached_history(options);
    struct array bounds = {0};
    enum exit_status status =
        options->bounds ? spread_bounds(options->bounds, (size_t)problem.genes, &bounds) : EXIT_DONE;
    problem.bounds = bounds.values;
    if (!status)
        status = session_check(session, lk_population_create(session->client, &problem, population), NULL);
    array_free(&bounds);
    return status;
}

/* The daemon has rounded the saved ones inwards, to values that a gene can have. */
static bool same_bounds(const struct array *wanted, const struct array *saved, lk_element element)
{
    double tolerance = element == LK_F32 ? FLT_EPSILON : 0;
    for (size_t i = 0; i < wanted->length; i++) {
        double bound = wanted->values[i];
        if (element == LK_I32)
            bound = i % 2 ? floor(bound) : ceil(bound);
        if (!(fabs(bound - saved->values[i]) <= tolerance * fabs(bound)))
            return false;
    }
    return true;
}

static enum exit_status match_bounds(const struct session *session, lk_population *population)
{
    lk_ga_problem problem = lk_population_get_problem(population);
    bool has_bounds = problem.genome == LK_GENOME_INTEGERS || problem.genome == LK_GENOME_REALS;
    struct array wanted = {0}, saved = {0};
    enum exit_status status = spread_bounds(session->options.bounds, (size_t)problem.genes, &wanted);
    if (!status)
        status = vector_allocate(&saved, wanted.length, false);
    if (!status && has_bounds)
        status = population_read(session, population, &(lk_ga_reading){.bounds = saved.values});
    if (!status && !(has_bounds && same_bounds(&wanted, &saved, lk_population_element(population))))
        status = FAIL_WITH(
            EXIT_USAGE,
            "%s was not made with these bounds, and a resumed run keeps its own: leave out --bounds",
            session->options.resume);
    array_free(&saved);
    array_free(&wanted);
    return status;
}

static enum exit_status resume(const struct session *session, const struct tsp *tsp,
                               lk_population **population)
{
    const struct options *options = &session->options;
    lk_status outcome =
        lk_population_load(session->client, options->resume, tsp->distances, tsp->cities, population);
    if (outcome != LK_OK)
        return population_blame_file(session, outcome, NULL);
    lk_ga_problem saved = lk_population_get_problem(*population);
    if (saved.fitness == LK_FITNESS_OWN)
        return FAIL_WITH(EXIT_USAGE, "%s has a program's own fitness: resume it with that program",
                         options->resume);
    if (options->history && saved.options.history == LK_NONE)
        return FAIL_WITH(EXIT_USAGE, "%s keeps no history: leave out --history", options->resume);
    enum exit_status status = settings_match(options, &saved);
    return status || !options->bounds ? status : match_bounds(session, *population);
}

enum exit_status population_make(const struct session *session, const struct tsp *tsp,
                                 lk_population **population)
{
    return (session->options.resume ? resume : create)(session, tsp, population);
}
