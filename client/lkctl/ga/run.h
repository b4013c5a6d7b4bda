/*
 * A run of generations. It is one job where it can be. But a population cannot be read while a job has it, so
 * progress and --history divide the run into slices, which give the same generations.
 */
#ifndef LKCTL_GA_RUN_H
#define LKCTL_GA_RUN_H

#include "client/lkctl/ga/history.h"
#include "client/lkctl/job.h"

#define ENDLESS INT64_MAX

/* How many generations the options allow, or ENDLESS. */
int64_t run_generations(const struct options *options);

/* Gives the job a plan of the whole run, for `latency` or --detach. */
enum exit_status run_plan(const struct session *session, struct job *job, const lk_population *population);

/*
 * Runs until a stop holds or an interrupt comes. The outcome and the times are as if of one job. Even after
 * an error, *begun says whether any job was sent.
 */
enum exit_status run_to_end(const struct session *session, lk_population *population, struct history *history,
                            lk_status *outcome, lk_completion *completion, bool *begun);

/* Why a run that has its output ended. */
const char *run_stop_name(const lk_completion *completion);

#endif
