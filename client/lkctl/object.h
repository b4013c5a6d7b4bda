/* Objects in the daemon, where it does not matter of which type one is. */
#ifndef LKCTL_OBJECT_H
#define LKCTL_OBJECT_H

#include "client/lkctl/session.h"

/* An enum content says which member counts. */
union object {
    lk_buffer *buffer;
    lk_matrix *matrix;
    lk_graph *graph;
    lk_population *population;
};

/* Whether the source is "@NAME". */
bool is_loaded(const char *source);

/* What a message calls a source. */
const char *source_name(const char *source);

/* NAME, given "NAME" or "@NAME". */
const char *object_name(const char *word);

/* Opens the source "@NAME". */
enum exit_status object_open_loaded(const struct session *session, enum content content, const char *source,
                                    union object *object);

/* Opens an output of the detached job `session->id`. */
enum exit_status object_open_detached(const struct session *session, enum content content, const char *name,
                                      union object *object);

lk_arg object_argument(enum content content, const char *name, union object object);

/* Refuses a name that is taken, before the work of making the object that would have it. */
enum exit_status object_check_name(const struct session *session, const char *name);

enum exit_status object_give_name(const struct session *session, enum content content, union object object,
                                  const char *name);

#endif
