/* A problem in lkd: its objects, a plan of it, and the check of its answers. */
#ifndef BENCH_TASK_H
#define BENCH_TASK_H

#include <lk.h>

#include "bench/workload.h"

struct task {
    const struct problem *problem; /* or NULL, around any other plan */
    lk_client *client;
    lk_plan *plan;
    lk_buffer *answer;    /* NULL for a population */
    size_t scratch_bytes; /* of a solver */
    lk_status ending;     /* of a job that did its work */
    unsigned turn;        /* of the next job */
};

/*
 * Uploads a workload's problems and checks lkd's answers to them, unless the daemon has them already. They
 * stay there, and any client in this process or a child of it can then plan them.
 */
void workload_load(const struct workload *workload, lk_client *client, lk_policy policy);
void problem_load(const struct problem *problem, lk_client *client, lk_policy policy);

/* Loads a problem that is no population, but neither plans nor checks it. */
void problem_upload(const struct problem *problem, lk_client *client);

struct task task_plan(const struct problem *problem, lk_client *client, lk_policy policy);
void task_free(struct task *task);

/* Starts the job whose turn it is. */
lk_job task_submit(struct task *task);

/* Also waits for it, and dies if it is stuck. `context` is a struct task. */
void task_run(void *context);

/* Dies unless the task's own plan gives right answers. `policy` is for the jobs that prepare them. */
void task_check(struct task *task, lk_policy policy);

#endif
