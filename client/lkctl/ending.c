#include "client/lkctl/ending.h"

#include <stdio.h>

struct ending ending_of(const struct session *session, lk_status status, const lk_completion *completion)
{
    return (struct ending){.status = status,
                           .jobs = 1,
                           .missed = status_is_miss(status),
                           .deadline_us = session->options.deadline_us,
                           .queue_us = completion->queue_us,
                           .run_us = completion->run_us,
                           .total_us = completion->total_us,
                           .last = *completion};
}

bool status_has_output(lk_status status)
{
    return status == LK_OK || status == LK_LATE;
}

bool status_is_miss(lk_status status)
{
    return status == LK_LATE || status == LK_REFUSED;
}

bool status_is_verdict(lk_status status)
{
    return status == LK_NOT_CONVERGED || status == LK_BREAKDOWN;
}

bool status_is_ending(lk_status status)
{
    return status_has_output(status) || status == LK_REFUSED || status == LK_CANCELLED ||
           status == LK_TIMED_OUT || status_is_verdict(status);
}

static enum exit_status follow_up(const struct session *session, struct job *job, struct ending *ending)
{
    const struct job_kind *kind = session->kind;
    bool stopped = ending->failure || ending->status == LK_CANCELLED || ending->status == LK_TIMED_OUT;
    if (kind && kind->finish && !stopped && status_has_output(ending->status))
        return kind->finish(session, job, &ending->last);
    if (kind && kind->judge && status_is_verdict(ending->status))
        kind->judge(session, job, ending->status, &ending->last, &ending->verdict);
    if (kind && kind->salvage && stopped)
        return kind->salvage(session, job);
    return EXIT_DONE;
}

enum exit_status ending_report(const struct session *session, struct job *job, json_t *description,
                               struct ending *ending)
{
    enum exit_status status = follow_up(session, job, ending);
    if (status)
        return status;
    if (*job->breakdown.text) {
        ending->status = LK_BREAKDOWN;
        ending->verdict = job->breakdown;
    }
    const char *how = ending->failure ? "failed" : lk_status_name(ending->status);
    json_t *summary = json_copy(description);
    json_object_update_new(summary, json_pack("{ss sI sI sf sf sf sO}", "status", how, "jobs",
                                              (json_int_t)ending->jobs, "missed", (json_int_t)ending->missed,
                                              "queue_us", ending->queue_us, "run_us", ending->run_us,
                                              "total_us", ending->total_us, "result", job->result));
    bool has_table = session->kind && session->kind->print;
    status = report(summary, session->options.json, has_table ? session->kind->print : report_fields);
    return status ? status : job->saving;
}

enum exit_status ending_exit_status(const struct ending *ending)
{
    if (*ending->verdict.text)
        return FAIL_WITH(EXIT_REFUSED, "%s", ending->verdict.text);
    char deadline[48] = "the deadline";
    if (ending->deadline_us > 0)
        snprintf(deadline, sizeof deadline, "the deadline of %g us", ending->deadline_us);
    switch (ending->status) {
    case LK_OK:
        return EXIT_DONE;
    case LK_LATE:
        return FAIL_WITH(EXIT_LATE, "%lld of %lld job%s missed %s", (long long)ending->missed,
                         (long long)ending->jobs, ending->jobs == 1 ? "" : "s", deadline);
    case LK_REFUSED:
        return FAIL_WITH(EXIT_LATE, "a job was refused, since it could not have met %s", deadline);
    case LK_TIMED_OUT:
        return FAIL_WITH(EXIT_REFUSED, "a job was stopped at its time limit");
    case LK_CANCELLED:
        return FAIL_WITH(EXIT_REFUSED, "a job was cancelled");
    case LK_ERR_DENIED:
        return FAIL_WITH(EXIT_REFUSED,
                         "a job was denied its partition or its priority (see `lkctl partition list`)");
    case LK_ERR_QUOTA:
        return FAIL_WITH(EXIT_REFUSED, "a job was over the quota \"jobs\" (see `lkctl quotas`)");
    default:
        return FAIL_WITH(EXIT_REFUSED, "a job failed: %s", lk_status_name(ending->status));
    }
}
