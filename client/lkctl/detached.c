#include "client/lkctl/detached.h"

#include <stdlib.h>

#define NOTE_FORMAT "{s{ss sf so}}"
#define OUTPUT_NAME "output"

enum exit_status detached_start(const struct session *session, const struct job *job, uint64_t *id)
{
    json_t *facts = json_pack(NOTE_FORMAT, "lkctl", "kind", session->kind->syntax.name, "deadline_us",
                              session->options.deadline_us, "result", json_incref(job->result));
    char *note = json_dumps(facts, JSON_COMPACT);
    json_decref(facts);
    if (!note)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    lk_arg output = job->output.buffer ? lk_arg_buffer(OUTPUT_NAME, job->output.buffer) : (lk_arg){0};
    lk_status outcome = lk_detach(job->plan, &output, job->output.buffer ? 1 : 0, note, id);
    free(note);
    return session_check(session, outcome, NULL);
}

static enum exit_status open_output(const struct session *session, struct vector *output)
{
    lk_status outcome =
        lk_detached_buffer(session->client, (uint64_t)session->id, OUTPUT_NAME, &output->buffer);
    if (outcome == LK_OK) {
        output->precision = lk_buffer_element(output->buffer);
        output->length = lk_buffer_length(output->buffer);
    }
    return session_check(session, outcome, NULL);
}

enum exit_status detached_restore(struct session *session, const char *note, struct job *job)
{
    json_t *facts = json_loads(note, 0, NULL), *result = NULL;
    const char *kind = NULL;
    bool ours = json_unpack(facts, NOTE_FORMAT, "lkctl", "kind", &kind, "deadline_us",
                            &session->options.deadline_us, "result", &result) == 0;
    session->kind = ours ? job_kind_named(kind) : NULL;
    job->result = ours ? json_incref(result) : json_object();
    json_decref(facts);
    if (ours && !session->kind)
        return FAIL_WITH(EXIT_REFUSED,
                         "this lkctl does not know the kind of job %lld: use the one that submitted it",
                         (long long)session->id);
    return ours && session->kind->finish ? open_output(session, &job->output) : EXIT_DONE;
}
