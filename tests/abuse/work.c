#include "tests/abuse/work.h"

#include <math.h>

struct work *work_make(lk_client *client, lk_policy policy, const struct work_kind *kind, lk_place place,
                       size_t rows, size_t cols)
{
    struct work *work = allocate(1, sizeof *work);
    *work = (struct work){kind, client, .place = place, .rows = rows, .cols = cols, .points = rows * cols};
    lk_status status = kind->plan(work, lk_with_name(policy, kind->name));
    if (status == LK_ERR_NOT_FOUND) {
        work_free(work);
        return NULL;
    }
    must(client, status);
    return work;
}

void work_free(struct work *work)
{
    if (!work)
        return;
    lk_buffer_free(work->in.buffer);
    lk_plan_free(work->plan);
    lk_buffer_free(work->out.buffer);
    free(work->in.values);
    free(work->out.values);
    free(work);
}

lk_status work_plan(struct work *work, lk_policy policy, const lk_step *steps, size_t count)
{
    assert(count <= MOST_STEPS);
    for (size_t i = 0; i < count; i++)
        work->steps[i] = steps[i].kind;
    return lk_plan_create(work->client, policy, steps, count, &work->plan);
}

lk_buffer *work_array(struct work *work, struct array *array, lk_element element, size_t length)
{
    must(work->client, lk_buffer_create_typed(work->client, work->place, element, length, &array->buffer));
    array->values = allocate(length, sizeof *array->values);
    return array->buffer;
}

double work_pose(struct work *work)
{
    work->jobs++;
    lk_buffer *in = work->in.buffer;
    for (size_t i = 0; in && i < lk_buffer_length(in); i++)
        work->in.values[i] = pick(INPUT_BOUND);
    double posed = work->kind->pose(work);
    if (in)
        must(work->client, lk_buffer_write(in, 0, work->in.values, lk_buffer_size(in)));
    return posed;
}

void work_expect(const struct work *work, const char *what, size_t index, double got, double wanted)
{
    if (!(fabs(got - wanted) <= work->kind->tolerance))
        die("a wrong answer: %s[%zu] is %.17g, not %.17g, in job %u of a %s on %zu x %zu", what, index, got,
            wanted, work->jobs, work->kind->name, work->rows, work->cols);
}

static double value_at(const void *array, lk_element element, size_t index)
{
    if (element == LK_I32)
        return ((const int32_t *)array)[index];
    return element == LK_I64 ? (double)((const int64_t *)array)[index] : ((const double *)array)[index];
}

static void check_output(struct work *work)
{
    lk_buffer *out = work->out.buffer;
    void *got = allocate(lk_buffer_size(out), 1);
    must(work->client, lk_buffer_read(out, 0, got, lk_buffer_size(out)));
    lk_element element = lk_buffer_element(out);
    for (size_t i = 0, length = lk_buffer_length(out); i < length; i++)
        work_expect(work, "output", i, value_at(got, element, i), work->out.values[i]);
    free(got);
}

void work_check(struct work *work, double posed, const lk_completion *completion)
{
    bool integer = false;
    lk_plan_result(work->plan, 0, &integer);
    if (!isnan(posed))
        work_expect(work, "results", 0,
                    integer ? (double)completion->results[0].integer : completion->results[0].real, posed);
    if (work->kind->check)
        work->kind->check(work, completion);
    else if (work->out.buffer)
        check_output(work);
}
