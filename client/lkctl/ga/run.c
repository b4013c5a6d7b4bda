#include "client/lkctl/ga/run.h"

#include <inttypes.h>
#include <math.h>

#include "client/lkctl/ending.h"
#include "client/lkctl/ga/population.h"
#include "client/lkctl/interrupt.h"
#include "client/lkctl/progress.h"

/* Of a slice on a terminal: shorter redraws the progress sooner, and leaves the workers idle more often. */
#define SLICE_US 250e3

/* The results of a `ga` step, its arguments, and one more lk_ga_stop. */
enum { BEST_FITNESS, GENERATION, STOP };
enum { STEP_ARGS = 5 };
enum { STOP_INTERRUPTED = LK_STOP_BUDGET + 1 };

struct limits {
    int64_t generations; /* or ENDLESS */
    double budget_us;    /* or INFINITY */
};

struct run {
    const struct session *session;
    lk_population *population;
    struct limits whole;
    double slice_us;
    int64_t first, generation; /* where it began, and where it is; -1 counts as 0 */
    int64_t slices;
    lk_status status;
    lk_completion sum; /* the times of all slices, and the results of the last */
};

int64_t run_generations(const struct options *options)
{
    bool ends_anyway = options->given[OPTION_STALL] || options->given[OPTION_BUDGET];
    return ends_anyway && !options->given[OPTION_GENERATIONS] ? ENDLESS : options->generations;
}

static struct limits limits_of(const struct options *options)
{
    return (struct limits){run_generations(options),
                           options->given[OPTION_BUDGET] ? options->budget_us : INFINITY};
}

/* Not lk_plan_ga(), to which 0 generations beside another stop mean no limit. */
static lk_step step_of(const struct options *options, const lk_population *population, struct limits limits,
                       lk_arg args[STEP_ARGS])
{
    size_t count = 0;
    args[count++] = lk_arg_population("population", population);
    if (limits.generations != ENDLESS)
        args[count++] = lk_arg_integer("generations", limits.generations);
    if (isfinite(limits.budget_us))
        args[count++] = lk_arg_real("budget_us", limits.budget_us);
    if (options->given[OPTION_TARGET])
        args[count++] = lk_arg_real("target", options->target);
    if (options->given[OPTION_STALL])
        args[count++] = lk_arg_integer("stall", options->stall);
    return (lk_step){"ga", args, .arg_count = count};
}

enum exit_status run_plan(const struct session *session, struct job *job, const lk_population *population)
{
    lk_arg args[STEP_ARGS];
    return job_plan(session, job, step_of(&session->options, population, limits_of(&session->options), args));
}

/* What is left of a time that 0 would turn off. */
static double left_of(double whole_us, double spent_us)
{
    return whole_us > 0 ? fmax(whole_us - spent_us, fmin(whole_us, 1)) : 0;
}

static struct limits limits_left(const struct run *run)
{
    int64_t done = run->whole.generations == ENDLESS ? 0 : run->generation - run->first;
    return (struct limits){run->whole.generations - done, left_of(run->whole.budget_us, run->sum.run_us)};
}

static struct limits next_slice(const struct run *run)
{
    struct limits slice = limits_left(run);
    slice.budget_us = fmin(slice.budget_us, run->slice_us);
    if (run->session->options.history && slice.generations > history_reach(run->population))
        slice.generations = history_reach(run->population);
    return slice;
}

static lk_policy policy_left(const struct run *run)
{
    lk_policy policy = session_policy(run->session);
    policy.deadline_us = left_of(policy.deadline_us, run->sum.total_us);
    policy.time_limit_us = left_of(policy.time_limit_us, run->sum.run_us);
    policy.refuse_late = policy.refuse_late && run->slices == 0;
    return policy;
}

static enum exit_status run_slice(struct run *run, struct limits slice)
{
    lk_arg args[STEP_ARGS];
    lk_step step = step_of(&run->session->options, run->population, slice, args);
    lk_plan *plan = NULL;
    lk_completion completion = {0};
    lk_policy policy = policy_left(run);
    lk_status outcome;
    do {
        lk_plan_free(plan);
        outcome = lk_plan_create(run->session->client, policy, &step, 1, &plan);
        if (outcome == LK_OK) {
            run->slices++;
            outcome = interruptible_run(run->session->client, plan, &completion);
        }
    } while (session_fall_back(run->session, outcome, &policy));
    enum exit_status status =
        status_is_ending(outcome) ? EXIT_DONE : session_check(run->session, outcome, NULL);
    lk_plan_free(plan);

    completion.queue_us += run->sum.queue_us;
    completion.run_us += run->sum.run_us;
    completion.total_us += run->sum.total_us;
    run->sum = completion;
    if (outcome != LK_OK)
        run->status = outcome;
    return status;
}

/* Whether the slice ended only at a limit of its own. `left` is what the run had before it. */
static bool was_cut_short(const struct run *run, struct limits slice, struct limits left)
{
    int64_t stop = run->sum.results[STOP].integer;
    return status_has_output(run->status) &&
           ((stop == LK_STOP_GENERATIONS && slice.generations < left.generations) ||
            (stop == LK_STOP_BUDGET && slice.budget_us < left.budget_us));
}

static void show_progress(const struct run *run)
{
    const struct limits *whole = &run->whole;
    double part = isfinite(whole->budget_us) ? run->sum.run_us / whole->budget_us : -1;
    if (whole->generations != ENDLESS)
        part = fmax(part, (double)(run->generation - run->first) / (double)whole->generations);
    char text[128];
    snprintf(text, sizeof text, "generation %" PRId64 "  best %.10g  %.1f s", run->generation,
             run->sum.results[BEST_FITNESS].real, run->sum.total_us / 1e6);
    progress_draw(part, text);
}

static void move_on(struct run *run)
{
    int64_t generation = run->sum.results[GENERATION].integer;
    /* A slice that is shorter than a generation would never get anywhere. */
    if (generation == run->generation)
        run->slice_us *= 2;
    run->generation = generation;
}

/* An interrupt is one more way to stop, once there is a best to report. */
static enum exit_status end_interrupted(struct run *run)
{
    lk_ga_reading reading = {0};
    enum exit_status status = population_read(run->session, run->population, &reading);
    double deadline_us = run->session->options.deadline_us;
    if (reading.generation >= 0)
        run->status = deadline_us > 0 && run->sum.total_us > deadline_us ? LK_LATE : LK_OK;
    run->sum.results[STOP].integer = STOP_INTERRUPTED;
    return status;
}

static enum exit_status run_slices(struct run *run, struct history *history)
{
    const struct session *session = run->session;
    for (double due_us = SLICE_US / 2;;) {
        struct limits left = limits_left(run), slice = next_slice(run);
        enum exit_status status =
            session->options.history ? history_add(session, history, run->population) : EXIT_DONE;
        if (!status)
            status = run_slice(run, slice);
        if (status)
            return status;
        bool unfinished = was_cut_short(run, slice, left);
        if (interrupted() && (unfinished || run->status == LK_CANCELLED))
            return end_interrupted(run);
        if (!unfinished)
            return EXIT_DONE;
        move_on(run);
        if (run->sum.total_us >= due_us) {
            show_progress(run);
            due_us = run->sum.total_us + SLICE_US / 2;
        }
    }
}

enum exit_status run_to_end(const struct session *session, lk_population *population, struct history *history,
                            lk_status *outcome, lk_completion *completion, bool *begun)
{
    struct run run = {session, population, limits_of(&session->options),
                      .slice_us = progress_is_enabled() ? SLICE_US : INFINITY};
    lk_ga_reading reading = {0};
    enum exit_status status =
        session->options.resume ? population_read(session, population, &reading) : EXIT_DONE;
    run.first = run.generation = reading.generation > 0 ? reading.generation : 0;
    interrupt_catch();
    if (!status)
        status = run_slices(&run, history);
    progress_hide();
    *outcome = run.status;
    *completion = run.sum;
    *begun = run.slices > 0;
    return status;
}

const char *run_stop_name(const lk_completion *completion)
{
    static const char *const names[] = {[LK_STOP_GENERATIONS] = "generations",
                                        [LK_STOP_STALL] = "stall",
                                        [LK_STOP_TARGET] = "target",
                                        [LK_STOP_BUDGET] = "budget",
                                        [STOP_INTERRUPTED] = "interrupted"};
    uint64_t stop = (uint64_t)completion->results[STOP].integer;
    return stop < sizeof names / sizeof *names ? names[stop] : "unknown";
}
