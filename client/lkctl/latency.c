#include <errno.h>
#include <string.h>

#include "client/lkctl/commands.h"
#include "client/lkctl/ending.h"
#include "client/lkctl/fit.h"
#include "client/lkctl/summary.h"

enum exit_status check_latency(struct session *session)
{
    const bool *given = session->options.given;
    if ((given[OPTION_GUARD] || given[OPTION_LEND]) && !given[OPTION_FIT])
        return FAIL_WITH(
            EXIT_USAGE,
            "--%s is for the partition that --fit makes: otherwise give it to `lkctl partition create`",
            given[OPTION_GUARD] ? "guard" : "lend");
    return EXIT_DONE;
}

/* Applies --core to this thread, and says which cores that leaves to others. */
static enum exit_status pin(const struct options *options, cpu_set_t *others)
{
    CPU_ZERO(others);
    sched_getaffinity(0, sizeof *others, others);
    if (!options->given[OPTION_CORE])
        return EXIT_DONE;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(options->core, &one);
    if (sched_setaffinity(0, sizeof one, &one) != 0)
        return FAIL_WITH(EXIT_USAGE, "cannot run on core %lld: %s", (long long)options->core,
                         errno == EINVAL ? "it is absent, offline or outside this process's cpuset"
                                         : strerror(errno));
    if (CPU_COUNT(others) > 1)
        CPU_CLR(options->core, others);
    return EXIT_DONE;
}

static enum exit_status exit_status_of(const struct options *options, const struct tally *tally)
{
    struct ending ending = {
        .jobs = tally->jobs, .missed = tally->missed, .deadline_us = options->deadline_us};
    if (tally->timed_out)
        ending.status = LK_TIMED_OUT;
    else if (tally->missed && options->given[OPTION_DEADLINE])
        ending.status = LK_LATE;
    return ending_exit_status(&ending);
}

static enum exit_status measure_once(const struct session *session, const struct job *job,
                                     const struct neighbours *neighbours)
{
    static struct measurement measurement;
    const struct options *options = &session->options;
    json_t *summary = NULL;
    enum exit_status status = job_describe(session, &summary);
    if (!status)
        status = measure(session, job, neighbours, &measurement);
    if (status && measurement.tally.jobs == 0) {
        json_decref(summary);
        return status;
    }
    /* Hours of measuring are worth their report even if the daemon has just gone. */
    summary_add(summary, options, &measurement);
    enum exit_status reported = report(summary, options->json, summary_print);
    if (status || reported)
        return status ? status : reported;
    return exit_status_of(options, &measurement.tally);
}

static enum exit_status set_scene_and_measure(struct session *session, struct job *job)
{
    const struct options *options = &session->options;
    struct neighbours *neighbours = NULL;
    cpu_set_t other_cores;
    enum exit_status status = pin(options, &other_cores);
    if (!status && options->given[OPTION_LOAD])
        status = neighbours_start(session, &other_cores, &neighbours);
    if (!status)
        status = (options->given[OPTION_FIT] ? fit_search : measure_once)(session, job, neighbours);
    return neighbours_stop(neighbours, status);
}

enum exit_status command_latency(struct session *session)
{
    enum exit_status status = session->options.given[OPTION_FIT] ? fit_reserve(session) : EXIT_DONE;
    return status ? status : job_with(session, true, set_scene_and_measure);
}
