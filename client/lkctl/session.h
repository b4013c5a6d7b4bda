/* One run of lkctl: what was asked, and the connection to the daemon. */
#ifndef LKCTL_SESSION_H
#define LKCTL_SESSION_H

#include "client/lkctl/answer.h"
#include "client/lkctl/options.h"
#include "lk.h"

struct session {
    struct options options;
    const char *const
        *operands; /* the words after the command, and after the kind if it takes one; NULL ends them */
    const struct job_kind *kind;
    bool had_partition; /* the job's partition has been seen, so its name is no slip of the user's */
    int64_t id;         /* of the job that the operand names */
    lk_client *client;  /* owns every object and plan, so commands free none */
};

/* Connects to the daemon that the options choose. */
lk_status session_connect(struct session *session);

/*
 * Turns the outcome of a call to liblk into an exit status. `subject`, unless NULL, starts the message. That
 * the daemon has gone or has had a fault is said only once, and keeps its first exit status.
 */
enum exit_status session_check(const struct session *session, lk_status status, const char *subject);

/* A copy of a part of any answer, for the caller to free. */
json_t *session_json(const lk_info *info);

/* The caller frees the answer. One that is a list becomes an object, with the topic as its key. */
lk_status session_ask(const struct session *session, const char *topic, json_t **answer);

/* The same, through session_check(). */
enum exit_status session_query(const struct session *session, const char *topic, json_t **answer);

/* Queries and reports. */
enum exit_status session_show(const struct session *session, const char *topic, void (*for_people)(json_t *));

/* Each borrows an item of a list in an answer. NULL if none has that name. */
json_t *item_named(json_t *answer, const char *list, const char *name);
json_t *partition_in(json_t *answer, const char *name);

/* Reads the first operand as a job's id. */
enum exit_status session_take_id(struct session *session);

lk_policy session_policy(const struct session *session);

/*
 * Whether to try again what has ended with `outcome`, since its partition has been deleted. The policy is
 * then one for $LK_PARTITION, which may be the only one open to the user, and after that for `shared`.
 */
bool session_fall_back(const struct session *session, lk_status outcome, lk_policy *policy);

#define STEP_OF(kind, args) ((lk_step){kind, args, .arg_count = sizeof(args) / sizeof *(args)})

/*
 * An errand is a job that the user did not ask for as such, to read an object back for instance. It has the
 * session's partition and priority, so that it gets a turn if the user's job does, but no deadline or time
 * limit.
 */
lk_policy session_errand_policy(const struct session *session);
enum exit_status session_run_errand(const struct session *session, lk_step step);

#endif
