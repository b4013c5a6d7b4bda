#include "client/lkctl/job.h"

static enum exit_status prepare(const struct session *session, struct job *job)
{
    return job_plan(session, job, (lk_step){.kind = "noop"});
}

const struct job_kind job_noop = {{"noop", "", 0, NULL, "One empty tile: the way there and back"},
                                  .prepare = prepare};
