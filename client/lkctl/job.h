/* The kinds that `submit` and `latency` run. A new one is a file and a row in job.c. */
#ifndef LKCTL_JOB_H
#define LKCTL_JOB_H

#include "client/lkctl/object.h"
#include "client/lkctl/preset.h"
#include "client/lkctl/vector.h"

/* Why a method ended without an answer, and what to try. */
struct verdict {
    char text[512];
};

struct job {
    bool shared; /* vectors must be in host memory, as in a hot loop */
    lk_plan *plan;
    json_t *result; /* what is known before the job runs; the kind's `finish` adds the rest */
    union object outputs[MAX_OUTPUTS]; /* as the kind lists them; NULL if it needs none */
    struct preset presets[MAX_OUTPUTS];
    void *state; /* the kind's own, from `prepare` */
    void (*free_state)(void *state);
    bool salvageable;        /* a `run` that fails sets this, if it had begun its work */
    enum exit_status saving; /* a `finish` that lost a file sets this, if the report is still worth having */
    struct verdict
        breakdown; /* a `finish` that finds the output worthless says why here, and writes no file */
};

/* Only `syntax` and `prepare` are required. */
struct job_kind {
    struct syntax syntax;
    /* The objects that `finish` needs. With --detach, the daemon keeps those that `prepare` has made. */
    struct job_output {
        const char *name;
        enum content content;
    } outputs[MAX_OUTPUTS];
    /* Checks of the command line that need no daemon. */
    enum exit_status (*check)(const struct session *session);
    /* Those of `wait`'s, once the job's `result` is known. A kind without this has only -o there. */
    enum exit_status (*check_wait)(const struct session *session, const struct job *job);
    /* Whether -o can be expected to succeed. A kind without this or the next writes no file. */
    bool (*check_path)(const char *path, struct format_error *error);
    /* In its place, where what -o means depends on the job's `result`. `prepare` must call it itself. */
    enum exit_status (*check_files)(const struct session *session, const struct job *job);
    /* Uploads the inputs and calls job_plan(), unless `run` will make its own plans. */
    enum exit_status (*prepare)(const struct session *session, struct job *job);
    /* Stands in for lk_run() in `submit`, and puts its outcome in *outcome. */
    enum exit_status (*run)(const struct session *session, struct job *job, lk_status *outcome,
                            lk_completion *completion);
    /*
     * Follows a job whose output is valid: adds to the result, and writes -o. After --detach another lkctl
     * calls it, with only the job's `result` and `outputs`, and none of the kind's other options.
     */
    enum exit_status (*finish)(const struct session *session, struct job *job,
                               const lk_completion *completion);
    /* The same for a job that was cancelled, timed out or is `salvageable`, if that leaves something of
     * worth. */
    enum exit_status (*salvage)(const struct session *session, struct job *job);
    /* Follows a job that ended as LK_NOT_CONVERGED or LK_BREAKDOWN, and adds to the result. */
    void (*judge)(const struct session *session, const struct job *job, lk_status status,
                  const lk_completion *completion, struct verdict *verdict);
    /* The report for people, where report_fields() will not do. */
    void (*print)(json_t *summary);
};

extern const struct job_kind job_bfs, job_cg, job_ga, job_kernel, job_nbody, job_noop, job_permute,
    job_poisson, job_saxpy, job_sort, job_spmv, job_transpose;

/* NULL ends it. */
extern const struct job_kind *const job_kinds[];

/* NULL if there is none. */
const struct job_kind *job_kind_named(const char *name);

/* Refuses an -o that the session's kind could not write, before the work whose result it would hold. */
enum exit_status job_check_output(const struct session *session);

/* Prepares the session's kind, hands the job to `use`, and frees it. */
enum exit_status job_with(struct session *session, bool shared,
                          enum exit_status (*use)(struct session *session, struct job *job));

/* Frees what is lkctl's own. The client owns the rest. */
void job_free(struct job *job);

/* Puts the `presets` back as they were at first, so that each run gives the result of the first. */
enum exit_status job_rewind(const struct session *session, const struct job *job);

/* Ends a kind's `prepare`, so that the first run needs no rewinding. A detached job runs the step as often as
 * --repeat says. */
enum exit_status job_plan(const struct session *session, struct job *job, lk_step step);

/* Ends a `prepare` that has made its own plan. */
enum exit_status job_fill_presets(const struct session *session, struct job *job);

/* Starts a report: {"kind", "backend", "partition", "sms"}. A partition that is not there has 0 SMs. */
enum exit_status job_describe(const struct session *session, json_t **description);

#endif
