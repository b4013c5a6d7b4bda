/* What the workers' log says about one plan. */
#ifndef TESTS_TRACE_H
#define TESTS_TRACE_H

#include <lk.h>

/* A set of workers has a bit for each. The last stands for all from there on. */
enum { TRACED_WORKERS = 32 };
#define WORKER(number) (UINT32_C(1) << (number))

struct trace {
    int64_t began_ns;                 /* of its first tile; 0 if there is none */
    int64_t ended_ns[TRACED_WORKERS]; /* of each worker's last */
};

struct trace trace_of(lk_client *client, const lk_plan *plan);

/* The set of workers that have run tiles of the plan since `before` was taken; with NULL, ever. */
uint32_t workers_since(lk_client *client, const lk_plan *plan, const struct trace *before);

/* From now on the plan's running job gets tiles from each of `workers`, and meanwhile from no other. */
void assert_runs_on(lk_client *client, const lk_plan *plan, uint32_t workers);

#endif
