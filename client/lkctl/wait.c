#include <stdio.h>

#include "client/lkctl/commands.h"
#include "client/lkctl/detached.h"
#include "client/lkctl/ending.h"

/* Fails only if the job is not there, or goes with the daemon: however else it ended, it must be possible to
 * collect it. */
static enum exit_status look_at_job(const struct session *session, double timeout_us, const lk_info **about,
                                    struct ending *ending)
{
    lk_completion completion = {0};
    lk_status outcome =
        lk_detached_wait(session->client, (uint64_t)session->id, timeout_us, &completion, about);
    *ending = ending_of(session, outcome, &completion);
    return *about && !lk_is_restart(outcome) ? EXIT_DONE : session_check(session, outcome, NULL);
}

static enum exit_status refuse_files_of_other_kinds(const struct session *session)
{
    for (option_list id = OPTIONS(FURTHER_FILE_OPTIONS); *id != OPTION_COUNT; id++)
        for (const struct job_kind *const *kind = job_kinds; session->options.given[*id] && *kind; kind++)
            if (*kind != session->kind && option_is_in((*kind)->syntax.options, *id))
                return FAIL_WITH(EXIT_USAGE, "job %lld is not one of `submit %s`: leave out --%s",
                                 (long long)session->id, (*kind)->syntax.name, option_name(*id));
    return EXIT_DONE;
}

/* Comes before the wait, so that a wrong -o does not take as long as the job. */
static enum exit_status restore(struct session *session, struct job *job)
{
    const lk_info *about = NULL;
    enum exit_status status = look_at_job(session, 0, &about, &(struct ending){0});
    if (!status)
        status = detached_restore(session, lk_info_text(lk_info_get(about, "note")), job);
    if (status)
        return status;
    const struct job_kind *kind = session->kind;
    if (session->options.output && !(kind && (kind->check_path || kind->check_files)))
        return FAIL_WITH(EXIT_USAGE, "job %lld has no output that lkctl can write: leave out -o",
                         (long long)session->id);
    if (refuse_files_of_other_kinds(session))
        return EXIT_USAGE;
    if (kind && kind->check_wait)
        return kind->check_wait(session, job);
    return kind && kind->check_files ? kind->check_files(session, job) : job_check_output(session);
}

/* Errands run where the job did, unless that partition has gone. */
static void follow_job(struct session *session, const char *partition)
{
    static char name[LK_MAX_NAME + 1];
    snprintf(name, sizeof name, "%s", partition);
    session->options.partition = name;
    session->had_partition = true;
}

static enum exit_status await_and_report(struct session *session, struct job *job, struct ending *ending)
{
    json_t *daemon = NULL;
    const lk_info *about = NULL;
    enum exit_status status = session_query(session, "status", &daemon);
    if (!status)
        status = look_at_job(session, LK_FOREVER, &about, ending);
    if (!status) {
        const char *kind =
            session->kind ? session->kind->syntax.name : lk_info_text(lk_info_get(about, "kind"));
        json_t *description =
            json_pack("{ss sO ss sI}", "kind", kind, "backend", json_object_get(daemon, "backend"),
                      "partition", lk_info_text(lk_info_get(about, "partition")), "sms",
                      (json_int_t)lk_info_integer(lk_info_get(about, "sms")));
        follow_job(session, lk_info_text(lk_info_get(about, "partition")));
        status = ending_report(session, job, description, ending);
        json_decref(description);
    }
    json_decref(daemon);
    return status;
}

enum exit_status command_wait(struct session *session)
{
    struct job job = {0};
    struct ending ending = {0};
    enum exit_status status = restore(session, &job);
    if (!status)
        status = await_and_report(session, &job, &ending);
    job_free(&job);
    if (status)
        return status;
    /* Only now is nothing lost with the job. If this fails, another `wait` came first or the daemon is gone.
     */
    lk_detached_free(session->client, (uint64_t)session->id);
    return ending_exit_status(&ending);
}
