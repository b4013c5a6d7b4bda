#include "client/lkctl/detached.h"

#include <stdlib.h>

#define NOTE_FORMAT "{s{ss sf sI so si}}"

/* Gives their number. `made` gets a bit for each of the kind's outputs that the job has. */
static size_t list_outputs(const struct job_kind *kind, const struct job *job, lk_arg *args, int *made)
{
    size_t count = 0;
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        if (!job->outputs[i].buffer)
            continue;
        args[count++] = object_argument(kind->outputs[i].content, kind->outputs[i].name, job->outputs[i]);
        *made |= 1 << i;
    }
    return count;
}

enum exit_status detached_start(const struct session *session, const struct job *job, uint64_t *id)
{
    lk_arg args[MAX_OUTPUTS] = {0};
    int made = 0;
    size_t count = list_outputs(session->kind, job, args, &made);
    json_t *facts = json_pack(NOTE_FORMAT, "lkctl", "kind", session->kind->syntax.name, "deadline_us",
                              session->options.deadline_us, "priority", (json_int_t)session->options.priority,
                              "result", json_incref(job->result), "outputs", made);
    char *note = json_dumps(facts, JSON_COMPACT);
    json_decref(facts);
    if (!note)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    lk_status outcome = lk_detach(job->plan, args, count, note, id);
    free(note);
    return session_check(session, outcome, NULL);
}

static enum exit_status open_outputs(const struct session *session, int made, struct job *job)
{
    const struct job_output *outputs = session->kind->outputs;
    enum exit_status status = EXIT_DONE;
    for (int i = 0; !status && i < MAX_OUTPUTS; i++)
        if (made >> i & 1 && outputs[i].name)
            status = object_open_detached(session, outputs[i].content, outputs[i].name, &job->outputs[i]);
    return status;
}

enum exit_status detached_restore(struct session *session, const char *note, struct job *job)
{
    json_t *facts = json_loads(note, 0, NULL), *result = NULL;
    const char *kind = NULL;
    json_int_t priority = 0;
    int made = 0;
    bool ours =
        json_unpack(facts, NOTE_FORMAT, "lkctl", "kind", &kind, "deadline_us", &session->options.deadline_us,
                    "priority", &priority, "result", &result, "outputs", &made) == 0;
    session->options.priority = priority;
    session->kind = ours ? job_kind_named(kind) : NULL;
    job->result = ours ? json_incref(result) : json_object();
    json_decref(facts);
    if (ours && !session->kind)
        return FAIL_WITH(EXIT_REFUSED,
                         "this lkctl does not know the kind of job %lld: use the one that submitted it",
                         (long long)session->id);
    return ours ? open_outputs(session, made, job) : EXIT_DONE;
}
