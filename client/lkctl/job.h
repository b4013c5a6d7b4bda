/* The kinds that `submit` and `latency` run. A new one is a file and a row in job.c. */
#ifndef LKCTL_JOB_H
#define LKCTL_JOB_H

#include "client/lkctl/upload.h"

struct job {
    bool shared; /* vectors must be in host memory, as in a hot loop */
    lk_plan *plan;
    json_t *result;       /* what is known before the job runs; the kind's `finish` adds the rest */
    struct vector output; /* what -o writes, if the kind has an output */
    struct array start;   /* what the output must hold before each run, if the job reads it */
};

struct job_kind {
    struct syntax syntax;
    /* Uploads the inputs and calls job_plan(). */
    enum exit_status (*prepare)(struct session *session, struct job *job);
    /* NULL for a kind without an output. After --detach another lkctl calls it, with only `result` and
     * `output`. */
    void (*finish)(struct job *job, const struct array *output);
};

extern const struct job_kind job_noop, job_spmv;

/* NULL ends it. */
extern const struct job_kind *const job_kinds[];

/* NULL if there is none. */
const struct job_kind *job_kind_named(const char *name);

/* Prepares the session's kind, hands the job to `use`, and frees it. */
enum exit_status job_with(struct session *session, bool shared,
                          enum exit_status (*use)(struct session *session, struct job *job));

/* Puts the output back as it was at first, so that each run gives the result of the first. */
enum exit_status job_rewind(const struct session *session, const struct job *job);

/* Ends a kind's `prepare`. A detached job runs the step as often as --repeat says. */
enum exit_status job_plan(const struct session *session, struct job *job, lk_step step);

/* Starts a report: {"kind", "backend", "partition", "sms"}. */
enum exit_status job_describe(const struct session *session, json_t **description);

#endif
