/* Plans of Poisson solves, and running them on host arrays. */
#include <inttypes.h>

#include "client/client.h"

/* Keeps an array's size in bytes from overflowing. No memory comes near it. */
static const size_t MOST_ELEMENTS = SIZE_MAX / 2 / sizeof(double);

static lk_status find_rows(struct cause *cause, const lk_poisson *poisson, struct rows *rows)
{
    *rows = solver_rows(poisson->solver);
    if (!poisson->ldf)
        return LK_OK;
    if (poisson->ldf < (int64_t)rows->length)
        return fail(cause, LK_ERR_ARGUMENT, "ldf is %" PRId64 ", but a row has %zu points", poisson->ldf,
                    rows->length);
    rows->stride = (size_t)poisson->ldf;
    if (rows->count > 1 && rows->stride > MOST_ELEMENTS / rows->count)
        return fail(cause, LK_ERR_ARGUMENT, "ldf is %" PRId64 ": %zu such rows fit in no memory",
                    poisson->ldf, rows->count);
    return LK_OK;
}

static lk_status plan_on(lk_client *client, lk_policy policy, const lk_poisson *poisson, const lk_buffer *f,
                         lk_plan **plan)
{
    lk_arg args[] = {
        lk_arg_solver("solver", poisson->solver), lk_arg_buffer("f", f),
        lk_arg_integer("ldf", poisson->ldf),      lk_arg_buffer("boundary_values", poisson->boundary_values),
        lk_arg_buffer("means", poisson->means),   lk_arg_buffer("scratch", poisson->scratch),
        lk_arg_buffer("times", poisson->times)};
    lk_step step = {"poisson", args, .arg_count = sizeof args / sizeof *args};
    return lk_plan_create(client, policy, &step, 1, plan);
}

lk_status lk_plan_poisson(lk_client *client, lk_policy policy, const lk_poisson *poisson, lk_plan **plan)
{
    *plan = NULL;
    if (!poisson->solver)
        return fail(&client->cause, LK_ERR_ARGUMENT, "solver is missing: make one with lk_solver_create()");
    lk_buffer *f = poisson->f;
    struct rows rows;
    lk_status status;
    if ((status = held_check_owner(client, "solver", poisson->solver)) ||
        (status = held_check_owner(client, "f", f)) || (status = find_rows(&client->cause, poisson, &rows)))
        return status;
    if (f)
        held_share((struct held *)f);
    else
        status = lk_buffer_create_typed(client, LK_SHARED, rows.element, rows_span(&rows), &f);
    if (status != LK_OK || (status = plan_on(client, policy, poisson, f, plan))) {
        lk_buffer_free(f);
        return status;
    }
    (*plan)->in_place = f;
    (*plan)->rows = rows;
    return LK_OK;
}

lk_status lk_poisson_solve(lk_plan *plan, lk_element element, void *array, lk_completion *completion)
{
    struct cause *cause = &plan->held.client->cause;
    if (!plan->in_place)
        return fail(cause, LK_ERR_ARGUMENT, "the plan is not from lk_plan_poisson(): run it with lk_run()");
    if (element != LK_F32 && element != LK_F64)
        return fail(cause, LK_ERR_ARGUMENT, "the array's element must be LK_F32 or LK_F64");
    if (!array)
        return fail(cause, LK_ERR_ARGUMENT, "the array is NULL");
    lk_status status;
    if ((status = rows_write(plan->in_place, &plan->rows, element, array)) ||
        (status = lk_run(plan, completion)) > LK_LATE)
        return status;
    lk_status reading = rows_read(plan->in_place, &plan->rows, element, array);
    return reading != LK_OK ? reading : status;
}
