/* A work is a plan that can be given a new random problem for each job, and that knows the right answer. */
#ifndef ABUSE_WORK_H
#define ABUSE_WORK_H

#include "tests/abuse/abuse.h"

/* One of a work's buffers, with what it holds or should hold as doubles. */
struct array {
    lk_buffer *buffer;
    double *values;
};

/* Random inputs are whole numbers below INPUT_BOUND, so that sums are exact in any order. */
enum { INPUT_BOUND = 1000, MOST_STEPS = 8 };

struct work {
    const struct work_kind *kind;
    lk_client *client;
    lk_plan *plan;
    lk_place place;
    size_t rows, cols, points;     /* every problem is set on a grid */
    struct array in, out;          /* either may be absent */
    unsigned jobs;                 /* that were posed */
    const char *steps[MOST_STEPS]; /* the kinds that work_plan() was given */
};

struct work_kind {
    const char *name;
    lk_status (*plan)(struct work *work, lk_policy policy);
    /* Sets the plan's inputs and `out.values`, given random `in.values`. Gives the first result, or NAN. */
    double (*pose)(struct work *work);
    double tolerance;
    /* In place of the comparison with `out.values`. */
    void (*check)(struct work *work, const lk_completion *completion);
    bool counts;  /* its answers depend on every earlier job's having run once, so none may end early */
    bool endless; /* only a cancel or a time limit ends its jobs */
    bool own;     /* it needs work_load_module() */
};

extern const struct work_kind work_kinds[];
enum { SQUARES = 0, WORK_KINDS = 18 };

void work_load_module(lk_client *client);

/* NULL if the policy's partition does not exist. */
struct work *work_make(lk_client *client, lk_policy policy, const struct work_kind *kind, lk_place place,
                       size_t rows, size_t cols);
void work_free(struct work *work);

/* For a kind's `plan`: makes it of these steps. */
lk_status work_plan(struct work *work, lk_policy policy, const lk_step *steps, size_t count);

/* For a kind's `plan`: gives the work its `in` or its `out`. */
lk_buffer *work_array(struct work *work, struct array *array, lk_element element, size_t length);

/* Whether a job may be posed before the last has been checked. */
static inline bool work_pipelines(const struct work *work)
{
    return !work->in.buffer && !work->out.buffer;
}

/* Sets the next job's problem. Give what it returns to work_check(), which dies of a wrong answer. */
double work_pose(struct work *work);
void work_check(struct work *work, double posed, const lk_completion *completion);

/* Dies unless `got` is right. */
void work_expect(const struct work *work, const char *what, size_t index, double got, double wanted);

#endif
