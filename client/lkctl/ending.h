/* How jobs ended, and what follows from it: the output file, the report and the exit status. */
#ifndef LKCTL_ENDING_H
#define LKCTL_ENDING_H

#include "client/lkctl/job.h"

struct ending {
    lk_status status;         /* of the job that fared worst */
    enum exit_status failure; /* of a run that broke off, whose cause has been printed */
    int64_t jobs, missed;
    double deadline_us; /* 0 if it is not known */
    double queue_us, run_us, total_us;
    lk_completion last;
    struct verdict verdict; /* from ending_report(), if the kind has one to give */
};

/* That of a single job. */
struct ending ending_of(const struct session *session, lk_status status, const lk_completion *completion);

/* Whether the status tells what became of a job, and not why there was none. */
bool status_is_ending(lk_status status);

bool status_has_output(lk_status status);
bool status_is_miss(lk_status status);

/* Whether the job ran, and its method found no answer. */
bool status_is_verdict(lk_status status);

/* Writes -o if there is an output, and then prints the report, which starts as `description`. */
enum exit_status ending_report(const struct session *session, struct job *job, json_t *description,
                               struct ending *ending);

enum exit_status ending_exit_status(const struct ending *ending);

#endif
