/* How lkd is given a problem of each shape: the objects that are uploaded, and the plan on them. */
#ifndef BENCH_RECIPES_H
#define BENCH_RECIPES_H

#include "bench/task.h"

/* The input of a search's plan. */
enum { ROOT_INPUT = 0 };

struct recipe {
    void (*upload)(const struct problem *problem, lk_client *client); /* all but the answer; or NULL */
    void (*plan)(struct task *task, lk_policy policy);
    double poison; /* an answer that is full of it is wrong */
};

extern const struct recipe recipes[SHAPES];

struct name {
    char text[LK_MAX_NAME + 1];
};

/* What the daemon calls one of a problem's objects. */
struct name name_of(const struct problem *problem, const char *part);

/* Makes that part a buffer of the problem's elements. With NULL `data` they are zeros. */
void keep_vector(const struct problem *problem, lk_client *client, const char *part, int64_t length,
                 const void *data);

lk_population *open_population(const struct problem *problem, lk_client *client);

#endif
