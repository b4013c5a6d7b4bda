/* Programs under caps on their memory and CPU time. A refusal that is slow or large becomes a failure. */
#ifndef TESTS_LIMITS_CAPS_H
#define TESTS_LIMITS_CAPS_H

#include "tests/support/process.h"

/* As daemon_start(). */
pid_t capped_daemon(const char *options);

/* Runs a shell command, which finds `n` in $N. */
struct outcome capped_shell(const char *command, long n);

#endif
