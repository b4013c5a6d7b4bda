#include "client/errand.h"

#include <string.h>

static bool same_policy(const lk_policy *a, const lk_policy *b)
{
    return strncmp(a->partition, b->partition, sizeof a->partition) == 0 &&
           a->deadline_us == b->deadline_us && a->spin_us == b->spin_us &&
           a->time_limit_us == b->time_limit_us && a->priority == b->priority &&
           a->refuse_late == b->refuse_late;
}

static void drop_plan(struct errand *errand)
{
    lk_plan_free(errand->plan);
    errand->plan = NULL;
}

static lk_status load(struct errand *errand, lk_client *client, const struct host_array *array,
                      lk_buffer **buffer)
{
    if (*buffer ? array->name && lk_buffer_length(*buffer) == array->length : !array->name)
        return array->name && array->data ? lk_buffer_write(*buffer, 0, array->data, lk_buffer_size(*buffer))
                                          : LK_OK;
    drop_plan(errand);
    lk_buffer_free(*buffer);
    *buffer = NULL;
    return array->name ? buffer_from_host(client, array->element, array->length, array->data, buffer) : LK_OK;
}

static lk_status plan(struct errand *errand, lk_population *population, lk_policy policy,
                      const struct task *task)
{
    lk_arg args[ERRAND_ARRAYS + 2] = {lk_arg_population("population", population)};
    size_t count = 1;
    for (unsigned i = 0; i < ERRAND_ARRAYS; i++)
        if (task->arrays[i].name)
            args[count++] = lk_arg_buffer(task->arrays[i].name, errand->buffers[i]);
    if (task->other.name)
        args[count++] = task->other;
    drop_plan(errand);
    errand->policy = policy;
    return lk_plan_create(((struct held *)population)->client, policy,
                          &(lk_step){task->kind, args, .arg_count = count}, 1, &errand->plan);
}

lk_status errand_run(struct errand *errand, lk_population *population, lk_policy policy,
                     const struct task *task, lk_completion *completion)
{
    lk_status status;
    for (unsigned i = 0; i < ERRAND_ARRAYS; i++)
        if ((status =
                 load(errand, ((struct held *)population)->client, &task->arrays[i], &errand->buffers[i])))
            return status;
    /* A kept plan ends with its partition, and there may be a new one of that name. */
    if (errand->plan && same_policy(&errand->policy, &policy) &&
        (status = lk_run(errand->plan, completion)) != LK_ERR_NOT_FOUND)
        return status;
    status = plan(errand, population, policy, task);
    return status != LK_OK ? status : lk_run(errand->plan, completion);
}

void errand_fetch(const struct errand *errand, unsigned index, void *array)
{
    if (array)
        memcpy(array, lk_buffer_data(errand->buffers[index]), lk_buffer_size(errand->buffers[index]));
}

size_t errand_bytes(const struct errand *errand)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < ERRAND_ARRAYS; i++)
        bytes += errand->buffers[i] ? lk_buffer_size(errand->buffers[i]) : 0;
    return bytes;
}

void errand_end(struct errand *errand)
{
    lk_plan_free(errand->plan);
    for (unsigned i = 0; i < ERRAND_ARRAYS; i++)
        lk_buffer_free(errand->buffers[i]);
    *errand = (struct errand){0};
}
