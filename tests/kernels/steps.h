/* Short forms for tests of chains and modules. */
#ifndef TESTS_STEPS_H
#define TESTS_STEPS_H

#include "tests/daemon/scene.h"

#define USUAL lk_policy_default()

/* An array of steps and their number, as two arguments. */
#define STEPS(...) (const lk_step[]){__VA_ARGS__}, sizeof((const lk_step[]){__VA_ARGS__}) / sizeof(lk_step)

/* A buffer as the argument that has its variable's name. */
#define BUFFER(name) lk_arg_buffer(#name, name)

#define NOOP ((lk_step){.kind = "noop"})

lk_plan *chain_plan(lk_client *client, lk_policy policy, const lk_step *steps, size_t count);

/* Plans the steps, runs them once, and frees the plan. */
lk_completion chain_run(lk_client *client, lk_policy policy, const lk_step *steps, size_t count);

void assert_chain_refused(lk_client *client, lk_policy policy, lk_status status, const char *words,
                          const lk_step *steps, size_t count);

/* Those of the plan that the workers' log shows. */
int64_t logged_tiles(lk_client *client, const lk_plan *plan);

/* Of a module in tests/kernels/modules/. It is valid until the next call. */
const char *module_path(const char *name);
void load_samples(lk_client *client);

#endif
