/* What `run` and `detach` have in common: their options, and the answer about a job that has ended. */
#ifndef DAEMON_RUNNING_H
#define DAEMON_RUNNING_H

#include "daemon/server/connection.h"

enum { RUN_DEADLINE, RUN_INPUTS, RUN_FIELDS, DETACH_OUTPUTS = RUN_FIELDS, DETACH_NOTE, DETACH_FIELDS };

/* Matches a map against the first `count` of those, and makes a submission of the first two. */
lk_status decode_run_options(const msgpack_object *options, unsigned count, const msgpack_object **given,
                             struct submission *submission, struct cause *cause);

/* Reads a real field of microseconds, where 0 is none. */
lk_status decode_span(const struct field *field, const msgpack_object *given, uint64_t *ns,
                      struct cause *cause);

/* Begins a map, to which the caller adds `further` keys. */
void pack_completion(msgpack_packer *packer, const struct completion *completion,
                     const struct declaration *outcome, unsigned further);

#endif
