/* lkabuse's daemon, and the processes that are its clients. */
#ifndef ABUSE_PROCESSES_H
#define ABUSE_PROCESSES_H

#include "tests/abuse/abuse.h"

/* A private lkd. It has `cpu_sms` workers, or all of a GPU, unless the options say. */
lk_policy host_start(struct daemon *daemon, const struct options *options, unsigned cpu_sms,
                     unsigned control);

int64_t status_integer(lk_client *client, const char *key);

/* Zeros that this process shares with those that it starts later. */
void *allocate_shared(size_t bytes);

/* Seeds this process, and the sequence of its children's seeds. */
void processes_seed(unsigned seed);

/* As fork(). The child has a seed of its own, dies with its parent, and must end with _exit(). */
pid_t child_fork(void);

/* Whether the child has ended. If it has failed, this process dies too. */
bool child_has_ended(pid_t child);

/* Ends it with SIGKILL. If it had failed before, this process dies too. */
void child_kill(pid_t child);

/* Sleeps for a moment of a wait that began at `began_ns`. False once that has lasted too long. */
bool keep_waiting(const struct options *options, uint64_t began_ns);

#endif
