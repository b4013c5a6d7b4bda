#include "client/lkctl/job.h"

#include <string.h>

const struct job_kind *const job_kinds[] = {&job_spmv, &job_noop, NULL};

enum exit_status job_with(struct session *session, bool shared,
                          enum exit_status (*use)(struct session *session, struct job *job))
{
    struct job job = {.shared = shared, .result = json_object()};
    enum exit_status status = session->kind->prepare(session, &job);
    if (!status)
        status = use(session, &job);
    json_decref(job.result);
    array_free(&job.start);
    return status;
}

enum exit_status job_rewind(const struct session *session, const struct job *job)
{
    return vector_write(session, &job->output, &job->start);
}

enum exit_status job_run(const struct session *session, const struct job *job, lk_completion *completion,
                         bool *late)
{
    lk_status outcome = lk_run(job->plan, completion);
    *late = outcome == LK_LATE;
    return *late ? EXIT_DONE : session_check(session, outcome, NULL);
}

enum exit_status job_describe(const struct session *session, json_t **description)
{
    const lk_info *answer = NULL;
    enum exit_status status = session_check(session, lk_query(session->client, "status", &answer), NULL);
    if (status)
        return status;
    lk_policy policy = session_policy(session);
    const lk_info *partitions = lk_info_get(answer, "partitions");
    json_int_t sms = 0;
    for (size_t i = 0; i < lk_info_count(partitions); i++) {
        const lk_info *partition = lk_info_at(partitions, i);
        if (strcmp(lk_info_text(lk_info_get(partition, "name")), policy.partition) == 0)
            sms = lk_info_integer(lk_info_get(partition, "sms"));
    }
    *description =
        json_pack("{ss ss ss sI}", "kind", session->kind->syntax.name, "backend",
                  lk_info_text(lk_info_get(answer, "backend")), "partition", policy.partition, "sms", sms);
    return EXIT_DONE;
}

enum exit_status job_check_deadline(const struct session *session, int64_t missed, int64_t jobs)
{
    if (missed == 0 || !(session->options.given & OPTION(DEADLINE)))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_LATE, "%lld of %lld job%s missed the deadline of %g us", (long long)missed,
                     (long long)jobs, jobs == 1 ? "" : "s", session->options.deadline_us);
}
