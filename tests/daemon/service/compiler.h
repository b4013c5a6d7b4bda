/* Small modules, and a cc for the CPU back end that a test can hold up. */
#ifndef TESTS_COMPILER_H
#define TESTS_COMPILER_H

#include "tests/daemon/scene.h"

/* A module of one kernel, whose sum is `value`. That stands on line 3. */
void module_write(const char *path, const char *kernel, const char *value);
lk_plan *kernel_planned(lk_client *client, const char *kernel);
double kernel_value(lk_client *client, const char *kernel);

/* For daemons that start after this, a source that has HELD in it waits for compiler_release(). */
void compiler_wrap(void);
#define HELD " /* held */"

/* Waits until a compiler is held, and gives its process. */
pid_t compiler_await(void);
void compiler_release(void);

/* Stops a daemon whose compiler is held. It must soon exit so, and leave no process or folder. */
void compiler_assert_stop(pid_t daemon, int status);

#endif
