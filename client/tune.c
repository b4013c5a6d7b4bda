/*
 * Finding a Poisson solver's fastest options. Each method is timed at its default tile. Those that come near
 * the best then try smaller and larger tiles, for as long as that does not make them much slower.
 */
#include <math.h>
#include <stdlib.h>

#include "client/choices.h"
#include "client/client.h"
#include "protocol/clock.h"

/* A candidate's runs, and the time after which the fewest will do. More give a steadier median. */
enum { FEWEST_RUNS = 3, MOST_RUNS = 31, CANDIDATE_NS = 20000000 };

/* How many times slower than the best a candidate may be. Higher finds more, and takes longer. */
static const double HOPELESS = 8;       /* to be run a second time */
static const double WORTH_TILING = 2;   /* to try other tiles */
static const double PAST_THE_DIP = 1.3; /* than its own method's best, to try the next tile */

/* The first is the default, so its refusal is the one to report. */
static const lk_solver_options methods[] = {
    {.method = LK_METHOD_AUTO},
    {.method = LK_METHOD_TRANSFORM},
    {.method = LK_METHOD_TRANSFORM, .transform = LK_TRANSFORM_FFT},
    {.method = LK_METHOD_TRANSFORM, .transform = LK_TRANSFORM_DENSE},
    {.method = LK_METHOD_BCR4},
    {.method = LK_METHOD_BCR2},
};

enum { METHODS = sizeof methods / sizeof *methods };

struct candidate {
    lk_solver_options options;
    double us; /* INFINITY if it was not timed */
};

struct tuning {
    lk_client *client;
    lk_policy policy;
    const lk_poisson_problem *problem;
    lk_place place;
    lk_buffer *f;
    lk_plan *reload; /* of f, before each run: solving the last solution again would soon overflow */
    struct candidate methods[METHODS], best;
    struct cause refusal; /* the first */
};

/* `options`, with what it leaves zero taken from `defaults`. */
static lk_solver_options filled(lk_solver_options options, lk_solver_options defaults)
{
    options.method = options.method ? options.method : defaults.method;
    options.transform = options.transform ? options.transform : defaults.transform;
    options.tile = options.tile ? options.tile : defaults.tile;
    return options;
}

/* Noise, since smooth data decays to zeros and subnormals, which take other times. */
static lk_status write_noise(lk_buffer *buffer)
{
    enum { PIECE = 1 << 16 };
    void *noise = malloc(PIECE);
    if (!noise)
        return out_of_memory(&((struct held *)buffer)->client->cause);
    unsigned short seed[3] = {1, 2, 3};
    if (lk_buffer_element(buffer) == LK_F32)
        for (size_t i = 0; i < PIECE / sizeof(float); i++)
            ((float *)noise)[i] = (float)(erand48(seed) - 0.5);
    else
        for (size_t i = 0; i < PIECE / sizeof(double); i++)
            ((double *)noise)[i] = erand48(seed) - 0.5;
    lk_status status = LK_OK;
    for (size_t at = 0, size = lk_buffer_size(buffer); status == LK_OK && at < size; at += PIECE)
        status = lk_buffer_write(buffer, at, noise, size - at < PIECE ? size - at : PIECE);
    free(noise);
    return status;
}

static lk_status make_grid(struct tuning *tuning, struct rows rows)
{
    lk_client *client = tuning->client;
    lk_buffer *noise = NULL;
    lk_status status;
    if (!(status =
              lk_buffer_create_typed(client, tuning->place, rows.element, rows_span(&rows), &tuning->f)) &&
        !(status = lk_buffer_create_typed(client, tuning->place, rows.element, rows_span(&rows), &noise)) &&
        !(status = write_noise(noise)))
        status = lk_plan_copy(client, tuning->policy, noise, tuning->f, &tuning->reload);
    lk_buffer_free(noise);
    return status;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static lk_status time_plan(struct tuning *tuning, lk_plan *plan, double *median_us)
{
    double us[MOST_RUNS], least = INFINITY;
    size_t runs = 0;
    uint64_t end = clock_ns() + CANDIDATE_NS;
    do {
        lk_completion completion;
        lk_status status;
        if ((status = lk_run(tuning->reload, NULL)) || (status = lk_run(plan, &completion)))
            return status;
        us[runs++] = completion.run_us;
        least = completion.run_us < least ? completion.run_us : least;
    } while (runs < MOST_RUNS &&
             (clock_ns() < end || (runs < FEWEST_RUNS && least < HOPELESS * tuning->best.us)));
    qsort(us, runs, sizeof *us, by_value);
    *median_us = us[runs / 2];
    return LK_OK;
}

/* A candidate that does not suit the problem, or does not fit, is passed over. Anything else ends the search.
 */
static lk_status pass_over(struct tuning *tuning, lk_status status)
{
    if (status != LK_ERR_ARGUMENT && status != LK_ERR_LIMIT && status != LK_ERR_MEMORY &&
        status != LK_ERR_QUOTA)
        return status;
    if (tuning->refusal.status == LK_OK)
        tuning->refusal = tuning->client->cause;
    return LK_OK;
}

static lk_status time_solver(struct tuning *tuning, lk_solver *solver, double *us)
{
    lk_status status = tuning->reload ? LK_OK : make_grid(tuning, solver_rows(solver));
    if (status != LK_OK)
        return status;
    lk_plan *plan = NULL;
    status = lk_plan_poisson(tuning->client, tuning->policy, &(lk_poisson){solver, .f = tuning->f}, &plan);
    status = status != LK_OK ? pass_over(tuning, status) : time_plan(tuning, plan, us);
    lk_plan_free(plan);
    return status;
}

static bool was_timed(const struct tuning *tuning, lk_solver_options options)
{
    for (const struct candidate *timed = tuning->methods; timed < tuning->methods + METHODS; timed++)
        if (timed->options.method == options.method && timed->options.transform == options.transform &&
            timed->options.tile == options.tile)
            return true;
    return false;
}

static lk_status try_options(struct tuning *tuning, lk_solver_options options, struct candidate *tried)
{
    lk_poisson_problem problem = *tuning->problem;
    problem.options = options;
    *tried = (struct candidate){.us = INFINITY};
    lk_solver *solver = NULL;
    lk_status status = lk_solver_create(tuning->client, &problem, &solver);
    if (status != LK_OK)
        return pass_over(tuning, status);
    options = filled(options, lk_solver_get_options(solver));
    if (!was_timed(tuning, options)) {
        tried->options = options;
        status = time_solver(tuning, solver, &tried->us);
    }
    if (tried->us < tuning->best.us)
        tuning->best = *tried;
    lk_solver_free(solver);
    return status;
}

static lk_status try_methods(struct tuning *tuning)
{
    lk_solver_options given = tuning->problem->options;
    lk_status status = LK_OK;
    for (size_t i = 0; status == LK_OK && i < METHODS; i++) {
        lk_solver_options options = filled(given, methods[i]);
        /* Asking for a transform rules BCR out, and the other way round. */
        if (i == 0 || !options.transform || options.method == LK_METHOD_TRANSFORM)
            status = try_options(tuning, options, &tuning->methods[i]);
    }
    return status;
}

/* The nearest power of two above or below. */
static int64_t next_tile(int64_t tile, bool up)
{
    int64_t next = 1;
    while (up ? next <= tile : 2 * next < tile)
        next *= 2;
    return next;
}

static lk_status try_tiles(struct tuning *tuning, struct candidate start, bool up)
{
    lk_solver_options options = start.options;
    double least = start.us;
    while ((options.tile = next_tile(options.tile, up)) >= LEAST_TILE && options.tile <= MOST_TILE) {
        struct candidate tried;
        lk_status status = try_options(tuning, options, &tried);
        if (status != LK_OK || tried.us > PAST_THE_DIP * least)
            return status;
        least = tried.us < least ? tried.us : least;
    }
    return LK_OK;
}

static lk_status search(struct tuning *tuning)
{
    lk_status status = try_methods(tuning);
    if (status == LK_OK && isinf(tuning->best.us))
        return fail(&tuning->client->cause, tuning->refusal.status, "%s", tuning->refusal.text);
    if (tuning->problem->options.tile)
        return status;
    double limit = WORTH_TILING * tuning->best.us;
    for (size_t i = 0; status == LK_OK && i < METHODS; i++)
        if (tuning->methods[i].us <= limit && !(status = try_tiles(tuning, tuning->methods[i], false)))
            status = try_tiles(tuning, tuning->methods[i], true);
    return status;
}

lk_status lk_poisson_tune(lk_client *client, lk_policy policy, const lk_poisson_problem *problem,
                          lk_place place, lk_solver_options *best)
{
    struct tuning tuning = {client, policy_without_limits(policy), problem, place, .best.us = INFINITY};
    for (size_t i = 0; i < METHODS; i++)
        tuning.methods[i].us = INFINITY;
    struct cause before = client->cause;
    lk_status status = search(&tuning);
    lk_plan_free(tuning.reload);
    lk_buffer_free(tuning.f);
    if (status == LK_OK) {
        client->cause = before; /* the candidates that were refused are no failure of this call */
        *best = tuning.best.options;
    }
    return status;
}
