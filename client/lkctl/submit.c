#include <math.h>

#include "client/lkctl/commands.h"
#include "client/lkctl/histogram.h"
#include "client/lkctl/job.h"

struct times {
    struct histogram queue, run, total;
    int64_t missed;
};

static enum exit_status run_repeatedly(const struct session *session, const struct job *job,
                                       struct times *times)
{
    for (int64_t i = 0; i < session->options.repeat; i++) {
        lk_completion completion = {0};
        bool late = false;
        enum exit_status status = job_rewind(session, job);
        if (!status)
            status = job_run(session, job, &completion, &late);
        if (status)
            return status;
        histogram_add(&times->queue, llround(completion.queue_us * 1e3));
        histogram_add(&times->run, llround(completion.run_us * 1e3));
        histogram_add(&times->total, llround(completion.total_us * 1e3));
        times->missed += late;
    }
    return EXIT_DONE;
}

static enum exit_status collect_output(const struct session *session, struct job *job)
{
    if (!session->kind->finish)
        return EXIT_DONE;
    const char *path = session->options.output;
    struct array output = {0};
    struct format_error error;
    enum exit_status status = vector_download(session, &job->output, &output);
    if (!status)
        session->kind->finish(job, &output);
    if (!status && path && !array_save(path, &output, job->output.precision, &error))
        status = FAIL_WITH(EXIT_USAGE, "%s", error.text);
    array_free(&output);
    return status;
}

static enum exit_status submit(struct session *session, struct job *job)
{
    static struct times times;
    json_t *summary = NULL;
    enum exit_status status = run_repeatedly(session, job, &times);
    if (!status)
        status = collect_output(session, job);
    if (!status)
        status = job_describe(session, &summary);
    if (status)
        return status;
    json_object_update_new(summary,
                           json_pack("{sI sI sf sf sf sO}", "jobs", (json_int_t)times.total.count, "missed",
                                     (json_int_t)times.missed, "queue_us", histogram_us(&times.queue, 500),
                                     "run_us", histogram_us(&times.run, 500), "total_us",
                                     histogram_us(&times.total, 500), "result", job->result));
    status = report(summary, session->options.json, report_fields);
    return status ? status : job_check_deadline(session, times.missed, times.total.count);
}

enum exit_status command_submit(struct session *session)
{
    return job_with(session, false, submit);
}
