/* One run of lkctl: what was asked, and the connection to the daemon. */
#ifndef LKCTL_SESSION_H
#define LKCTL_SESSION_H

#include "client/lkctl/options.h"
#include "lk.h"

struct session {
    struct options options;
    const char *const *operands; /* the words after the command, and after the kind if it takes one */
    const struct job_kind *kind;
    lk_client *client; /* owns every buffer, matrix and plan, so commands free none */
    bool read_standard_input;
};

/* Turns the outcome of a call to liblk into an exit status. `subject`, unless NULL, starts the message. */
enum exit_status session_check(const struct session *session, lk_status status, const char *subject);

/* Queries and reports. An answer that is a list becomes an object, with the topic as its key. */
enum exit_status session_show(const struct session *session, const char *topic, void (*for_people)(json_t *));

lk_policy session_policy(const struct session *session);

#endif
