/* A job that liblk runs on a population for a call on host arrays, with the buffers that they pass through.
 */
#ifndef CLIENT_ERRAND_H
#define CLIENT_ERRAND_H

#include "client/client.h"

enum { ERRAND_ARRAYS = 5 };

/* What the job is. Arrays with `data` go in, and those without come out. */
struct task {
    const char *kind;
    struct host_array arrays[ERRAND_ARRAYS];
    lk_arg other; /* a further argument, if it has a name */
};

/*
 * Starts as zeros. Between runs it keeps what it can, since pinning a buffer and making a plan take longer
 * than a generation. So its tasks may differ only in their arrays.
 */
struct errand {
    lk_buffer *buffers[ERRAND_ARRAYS]; /* shared, one for each of the last task's arrays */
    lk_plan *plan;
    lk_policy policy;
};

lk_status errand_run(struct errand *errand, lk_population *population, lk_policy policy,
                     const struct task *task, lk_completion *completion);

/* Copies one of the last task's arrays out, unless `array` is NULL. */
void errand_fetch(const struct errand *errand, unsigned index, void *array);

size_t errand_bytes(const struct errand *errand);

/* Frees what it keeps, and leaves it as it started. */
void errand_end(struct errand *errand);

#endif
