#include "client/lkctl/job.h"

static enum exit_status prepare(struct session *session, struct job *job)
{
    return session_check(session, lk_plan_noop(session->client, session_policy(session), &job->plan), NULL);
}

const struct job_kind job_noop = {
    {"noop", "", 0, 0, "One empty tile: the way there and back"}, prepare, NULL};
