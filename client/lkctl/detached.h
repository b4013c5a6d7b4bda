/*
 * A job's way from `submit --detach` to `wait`, for any kind. The daemon keeps its outputs, and a note in
 * JSON with the rest of what the report needs.
 */
#ifndef LKCTL_DETACHED_H
#define LKCTL_DETACHED_H

#include "client/lkctl/job.h"

enum exit_status detached_start(const struct session *session, const struct job *job, uint64_t *id);

/*
 * Restores the session's kind, deadline and priority, and the result and outputs of the job `session->id`.
 * Another program's job has none of them. The caller frees the job, whatever the outcome.
 */
enum exit_status detached_restore(struct session *session, const char *note, struct job *job);

#endif
