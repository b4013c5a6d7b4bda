#include "client/lkctl/measure.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "client/lkctl/ending.h"
#include "client/lkctl/interrupt.h"
#include "protocol/clock.h"

#define SECOND_NS INT64_C(1000000000)

/* The last stretch before a release is spun: longer hides more of the kernel's wake-up, and burns more. */
#define SPIN_NS 200000

/* How long past the duration overdue jobs may still start. A period too short to keep must not run on. */
#define GRACE_NS SECOND_NS

struct loop {
    const struct session *session;
    const struct job *job;
    struct tally *tally;
    int64_t period_ns, duration_ns, limit_ns;
    int64_t start, last_seen;
};

static int64_t now_ns(void)
{
    return (int64_t)clock_ns();
}

static int64_t ns_of(double us)
{
    return llround(us * 1e3);
}

static void wait_until(int64_t due)
{
    for (int64_t now = now_ns(); now < due && !interrupted(); now = now_ns()) {
        int64_t wake = MIN(due - SPIN_NS, now + INTERRUPT_CHECK_US * 1000);
        if (now < wake)
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                            &(struct timespec){wake / SECOND_NS, wake % SECOND_NS}, NULL);
    }
}

/* A job counts from when it was due, not from when it could be sent, so a stall shows in every job that it
 * delayed. */
static enum exit_status time_job(struct loop *loop)
{
    enum exit_status status = job_rewind(loop->session, loop->job);
    int64_t due = loop->period_ns ? loop->start + loop->tally->jobs * loop->period_ns : now_ns();
    if (!status && loop->period_ns)
        wait_until(due);
    if (status || interrupted())
        return status;

    lk_completion completion = {0};
    int64_t sent = loop->period_ns ? now_ns() : due;
    lk_status outcome = interruptible_run(loop->session->client, loop->job->plan, &completion);
    int64_t seen = now_ns();
    if (!status_is_ending(outcome) || status_is_verdict(outcome))
        return session_check(loop->session, outcome, NULL);

    int64_t free_to_send = MAX(due, loop->last_seen);
    int64_t queue = ns_of(completion.queue_us), running = ns_of(completion.run_us),
            total = ns_of(completion.total_us);
    struct sample sample = {.number = loop->tally->jobs,
                            .due_ns = due - loop->start,
                            .parts_ns = {[PART_BEHIND] = free_to_send - due,
                                         [PART_RELEASE] = sent - free_to_send,
                                         [PART_QUEUE] = queue,
                                         [PART_RUN] = running,
                                         [PART_REST] = total - queue - running,
                                         [PART_NOTICE] = seen - sent - total},
                            .status = outcome};
    tally_add(loop->tally, &sample, loop->limit_ns);
    loop->last_seen = seen;
    return EXIT_DONE;
}

/* Those due before `elapsed_ns` had passed. */
static int64_t jobs_due(const struct loop *loop, int64_t elapsed_ns)
{
    return (MIN(elapsed_ns, loop->duration_ns) + loop->period_ns - 1) / loop->period_ns;
}

static bool goes_on(const struct loop *loop)
{
    if (interrupted() || loop->tally->cancelled)
        return false;
    int64_t elapsed = loop->last_seen - loop->start;
    if (!loop->period_ns)
        return elapsed < loop->duration_ns;
    return loop->tally->jobs < jobs_due(loop, loop->duration_ns) && elapsed < loop->duration_ns + GRACE_NS;
}

/* A method that finds no answer is not worth timing, so the report is the one that `submit` would give. */
static enum exit_status report_verdict(const struct loop *loop, struct ending ending)
{
    struct job job = *loop->job;
    json_t *description = NULL;
    enum exit_status status = job_describe(loop->session, &description);
    if (!status)
        status = ending_report(loop->session, &job, description, &ending);
    json_decref(description);
    return status ? status : ending_exit_status(&ending);
}

/* The first job pays for cold caches, page faults and idle workers, and is not counted. */
static enum exit_status warm_up(const struct loop *loop)
{
    lk_completion completion = {0};
    lk_status outcome = interruptible_run(loop->session->client, loop->job->plan, &completion);
    if (status_is_verdict(outcome))
        return report_verdict(loop, ending_of(loop->session, outcome, &completion));
    if (outcome == LK_CANCELLED && !interrupted())
        return ending_exit_status(&(struct ending){.status = LK_CANCELLED});
    return status_is_ending(outcome) ? EXIT_DONE : session_check(loop->session, outcome, NULL);
}

static int64_t calendar_ns(int64_t time)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec + (time - now_ns());
}

enum exit_status measure(const struct session *session, const struct job *job,
                         const struct neighbours *neighbours, struct measurement *measurement)
{
    const struct options *options = &session->options;
    struct loop loop = {session,
                        job,
                        &measurement->tally,
                        .period_ns = ns_of(options->period_us),
                        .duration_ns = ns_of(options->duration_us),
                        .limit_ns =
                            ns_of(options->deadline_us > 0 ? options->deadline_us : options->period_us)};
    /* This also takes the tally's page faults out of the loop. */
    memset(measurement, 0, sizeof *measurement);
    /* By default Linux may wake a sleeper 50 us late. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    interrupt_catch();
    enum exit_status status = warm_up(&loop);

    struct progress before = neighbours_progress(neighbours);
    int64_t began = now_ns();
    loop.start = loop.last_seen = began + (loop.period_ns ? SPIN_NS : 0);
    measurement->started_ns = calendar_ns(loop.start);
    while (!status && goes_on(&loop))
        status = time_job(&loop);

    struct progress after = neighbours_progress(neighbours);
    measurement->load =
        (struct progress){after.spmv_jobs - before.spmv_jobs, after.uploaded_bytes - before.uploaded_bytes};
    measurement->elapsed_ns = now_ns() - began;
    measurement->interrupted = interrupted();
    if (loop.period_ns)
        measurement->skipped = MAX(0, jobs_due(&loop, loop.last_seen - loop.start) - loop.tally->jobs);
    if (!status && loop.tally->cancelled && !measurement->interrupted)
        return ending_exit_status(&(struct ending){.status = LK_CANCELLED});
    return status;
}
