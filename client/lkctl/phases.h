/* A Poisson job's time by phase. */
#ifndef LKCTL_PHASES_H
#define LKCTL_PHASES_H

#include "client/lkctl/session.h"

/* Adds "phases" to the result: {"name", "tiles", "us"} for each, in order. */
enum exit_status phases_add(const struct session *session, lk_buffer *times, json_t *result);

/* A table of such a list, in which the phases of one name are summed. */
void phases_print(json_t *phases);

#endif
