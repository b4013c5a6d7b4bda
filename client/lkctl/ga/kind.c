/* The kind `ga`, put together from the other files of this folder. */
#include <stdlib.h>

#include "client/lkctl/ga/best.h"
#include "client/lkctl/ga/files.h"
#include "client/lkctl/ga/population.h"
#include "client/lkctl/ga/run.h"
#include "client/lkctl/ga/settings.h"
#include "client/lkctl/ga/start.h"

/* POINTS are the cities' places, for the lkctl that draws the tour. */
enum { POPULATION, POINTS };

/* The inputs stay, since each repeat needs a new population and standard input can be read only once. */
struct state {
    struct tsp tsp;
    struct start start;
    struct history history;
    bool has_run;
};

static void free_state(void *pointer)
{
    struct state *state = pointer;
    history_discard(&state->history);
    free(state->start.genomes);
    tsp_free(&state->tsp);
    free(state);
}

static enum exit_status check(const struct session *session)
{
    const struct options *options = &session->options;
    if (options->given[OPTION_DETACH] && options->repeat > 1)
        return FAIL_WITH(
            EXIT_USAGE,
            "a detached job cannot put its population back for another run: leave out --repeat or --detach");
    enum exit_status status = population_check(session);
    return status ? status : files_check(options, session->operands[0], session->operands[0]);
}

static enum exit_status check_wait(const struct session *session, const struct job *job)
{
    bool of_tours = lk_population_get_problem(job->outputs[POPULATION].population).fitness == LK_FITNESS_TSP;
    return files_check(&session->options, of_tours, NULL);
}

static enum exit_status populate(const struct session *session, struct job *job)
{
    struct state *state = job->state;
    lk_population **population = &job->outputs[POPULATION].population;
    enum exit_status status = population_make(session, &state->tsp, population);
    if (status || !session->options.start)
        return status;
    if (!state->start.genomes)
        status = start_read(session, *population, &state->start);
    return status ? status : start_put(session, &state->start, *population);
}

static enum exit_status upload_points(const struct session *session, const struct tsp *tsp,
                                      lk_buffer **buffer)
{
    struct vector points = {LK_F64, .length = 2 * (size_t)tsp->cities};
    return vector_upload(session, &points, tsp->points, buffer);
}

static enum exit_status prepare(const struct session *session, struct job *job)
{
    struct state *state = job->state = calloc(1, sizeof *state);
    job->free_state = free_state;
    if (!state)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    struct format_error error;
    if (session->operands[0] && !tsp_load(session->operands[0], &state->tsp, &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    enum exit_status status = populate(session, job);
    if (!status && state->tsp.points)
        status = upload_points(session, &state->tsp, &job->outputs[POINTS].buffer);
    if (status)
        return status;

    lk_population *population = job->outputs[POPULATION].population;
    lk_ga_problem in_force = lk_population_get_problem(population);
    json_object_update_new(job->result, settings_describe(&in_force));
    bool needs_plan = job->shared || session->options.given[OPTION_DETACH];
    return needs_plan ? run_plan(session, job, population) : EXIT_DONE;
}

static enum exit_status run(const struct session *session, struct job *job, lk_status *outcome,
                            lk_completion *completion)
{
    struct state *state = job->state;
    if (state->has_run) {
        job->salvageable = false;
        history_discard(&state->history);
        lk_population_free(job->outputs[POPULATION].population);
        enum exit_status status = populate(session, job);
        if (status)
            return status;
    }
    state->has_run = true;
    return run_to_end(session, job->outputs[POPULATION].population, &state->history, outcome, completion,
                      &job->salvageable);
}

static enum exit_status save_output(const struct session *session, const struct job *job,
                                    const struct best *best)
{
    void *points = NULL;
    lk_buffer *buffer = tour_is_picture(session->options.output) ? job->outputs[POINTS].buffer : NULL;
    enum exit_status status = buffer ? vector_read(session, buffer, &points) : EXIT_DONE;
    if (!status)
        status = best_save(best, points, session->options.output);
    free(points);
    return status;
}

static enum exit_status save_history(const struct session *session, const struct job *job)
{
    struct state *state = job->state;
    struct history of_detached = {0}, *history = state ? &state->history : &of_detached;
    enum exit_status status = history_save(session, history, job->outputs[POPULATION].population);
    history_discard(history);
    return status;
}

/* A file that fails costs none of the others. `best` is NULL if it could not be read. */
static enum exit_status save_files(const struct session *session, const struct job *job,
                                   const struct best *best)
{
    const struct options *options = &session->options;
    lk_population *population = job->outputs[POPULATION].population;
    enum exit_status checkpoint =
        options->checkpoint ? population_save(session, population, options->checkpoint) : EXIT_DONE;
    enum exit_status output = options->output && best ? save_output(session, job, best) : EXIT_DONE;
    enum exit_status history = options->history ? save_history(session, job) : EXIT_DONE;
    if (checkpoint)
        return checkpoint;
    return output ? output : history;
}

static enum exit_status collect(const struct session *session, struct job *job, const char *stop)
{
    struct best best;
    enum exit_status reading = best_read(session, job->outputs[POPULATION].population, &best);
    json_object_set_new(job->result, "stop", stop ? json_string(stop) : json_null());
    if (!reading)
        best_describe(&best, job->result);
    enum exit_status saving = save_files(session, job, reading ? NULL : &best);
    job->saving = reading ? reading : saving;
    array_free(&best.genome);
    return EXIT_DONE;
}

static enum exit_status finish(const struct session *session, struct job *job,
                               const lk_completion *completion)
{
    return collect(session, job, run_stop_name(completion));
}

static enum exit_status salvage(const struct session *session, struct job *job)
{
    return collect(session, job, NULL);
}

static void print(json_t *summary)
{
    json_t *result = json_object_get(summary, "result"), *genome = json_object_get(result, "best_genome");
    json_object_del(result, "operators");
    if (genome)
        json_object_set_new(result, "best_genome", best_abridge(genome));
    report_fields(summary);
}

#define PROBLEM_OPTIONS PROBLEM_SETTINGS, OPTION_BOUNDS, OPTION_MINIMISE, OPTION_MAXIMISE
#define STOP_OPTIONS OPTION_GENERATIONS, OPTION_TARGET, OPTION_STALL, OPTION_BUDGET
#define FILE_OPTIONS OPTION_START, OPTION_RESUME, OPTION_CHECKPOINT, OPTION_HISTORY, OPTION_OUTPUT

const struct job_kind job_ga = {
    {"ga", "[TSPFILE]", 1, OPTIONS(PROBLEM_OPTIONS, OPERATOR_SETTINGS, STOP_OPTIONS, FILE_OPTIONS),
     "Evolve a tour, or --problem NAME --genes N"},
    .outputs = {[POPULATION] = {"population", CONTENT_POPULATION}, [POINTS] = {"points", CONTENT_ARRAY}},
    .check = check,
    .check_wait = check_wait,
    .check_path = tour_check_path,
    .prepare = prepare,
    .run = run,
    .finish = finish,
    .salvage = salvage,
    .print = print,
};
