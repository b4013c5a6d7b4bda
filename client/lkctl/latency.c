/* Times jobs as a control loop sees them: on the client's clock, until the result is there. */
#include <math.h>
#include <sys/prctl.h>
#include <time.h>

#include "client/lkctl/commands.h"
#include "client/lkctl/histogram.h"
#include "client/lkctl/job.h"
#include "protocol/clock.h"

#define SECOND_NS INT64_C(1000000000)

/* The last stretch before a release is spun: longer hides more of the kernel's wake-up, and burns more. */
#define SPIN_NS 200000

/* How long past the duration overdue jobs may still start. A period too short to keep must not run on. */
#define GRACE_NS SECOND_NS

struct measurement {
    struct histogram times;
    int64_t missed, skipped;
};

static int64_t now_ns(void)
{
    return (int64_t)clock_ns();
}

static void wait_until(int64_t release)
{
    int64_t wake = release - SPIN_NS;
    for (int64_t now = now_ns(); now < release; now = now_ns())
        if (now < wake)
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                            &(struct timespec){wake / SECOND_NS, wake % SECOND_NS}, NULL);
}

/*
 * A job counts from when it was due, not from when it could be sent, so a stall shows in every job that it
 * delayed. A `release` of 0 means at once.
 */
static enum exit_status time_job(const struct session *session, const struct job *job, int64_t release,
                                 struct measurement *measurement)
{
    const struct options *options = &session->options;
    enum exit_status status = job_rewind(session, job);
    if (status)
        return status;
    if (release)
        wait_until(release);
    else
        release = now_ns();
    bool late = false;
    status = job_run(session, job, NULL, &late);
    int64_t taken = now_ns() - release;
    double limit_us = options->deadline_us > 0 ? options->deadline_us : options->period_us;
    histogram_add(&measurement->times, taken);
    measurement->missed += late || (limit_us > 0 && (double)taken > limit_us * 1e3);
    return status;
}

static enum exit_status run_back_to_back(const struct session *session, const struct job *job,
                                         int64_t duration, struct measurement *measurement)
{
    int64_t end = now_ns() + duration;
    enum exit_status status = EXIT_DONE;
    do
        status = time_job(session, job, 0, measurement);
    while (!status && now_ns() < end);
    return status;
}

static enum exit_status run_periodically(const struct session *session, const struct job *job,
                                         int64_t duration, struct measurement *measurement)
{
    /* By default Linux may wake a sleeper 50 us late. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    int64_t period = llround(session->options.period_us * 1e3), due = (duration + period - 1) / period;
    int64_t start = now_ns() + SPIN_NS;
    enum exit_status status = EXIT_DONE;
    for (int64_t i = 0; !status && i < due && now_ns() < start + duration + GRACE_NS; i++)
        status = time_job(session, job, start + i * period, measurement);
    measurement->skipped = due - measurement->times.count;
    return status;
}

static enum exit_status measure(struct session *session, struct job *job)
{
    static struct measurement measurement;
    const struct options *options = &session->options;
    const struct histogram *times = &measurement.times;
    json_t *summary = NULL;
    bool late = false;
    /* The first job pays for cold caches and page faults, and is not counted. */
    enum exit_status status = job_run(session, job, NULL, &late);
    if (!status)
        status = (options->period_us > 0 ? run_periodically : run_back_to_back)(
            session, job, llround(options->duration_us * 1e3), &measurement);
    if (!status)
        status = job_describe(session, &summary);
    if (status)
        return status;
    json_object_update_new(
        summary, json_pack("{sI sI sI sf sf sf sf}", "jobs", (json_int_t)times->count, "missed",
                           (json_int_t)measurement.missed, "skipped", (json_int_t)measurement.skipped,
                           "p50_us", histogram_us(times, 500), "p99_us", histogram_us(times, 990), "p999_us",
                           histogram_us(times, 999), "max_us", histogram_us(times, 1000)));
    status = report(summary, options->json, report_fields);
    return status ? status : job_check_deadline(session, measurement.missed, times->count);
}

enum exit_status command_latency(struct session *session)
{
    return job_with(session, true, measure);
}
