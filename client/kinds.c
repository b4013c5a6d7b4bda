/* Conveniences for the built-in kinds. They only name arguments. */
#include "client/client.h"

#define PLAN_ONE(client, policy, name, args, plan)                                                        \
    lk_plan_create(client, policy, &(lk_step){name, args, .arg_count = sizeof(args) / sizeof *(args)}, 1, \
                   plan)

lk_status lk_plan_noop(lk_client *client, lk_policy policy, lk_plan **plan)
{
    return lk_plan_create(client, policy, &(lk_step){.kind = "noop"}, 1, plan);
}

lk_status lk_plan_fill(lk_client *client, lk_policy policy, lk_buffer *y, double value, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("y", y), lk_arg_real("value", value)};
    return PLAN_ONE(client, policy, "fill", args, plan);
}

lk_status lk_plan_copy(lk_client *client, lk_policy policy, lk_buffer *x, lk_buffer *y, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", y)};
    return PLAN_ONE(client, policy, "copy", args, plan);
}

lk_status lk_plan_dot(lk_client *client, lk_policy policy, lk_buffer *x, lk_buffer *y, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", y)};
    return PLAN_ONE(client, policy, "dot", args, plan);
}

lk_status lk_plan_spmv(lk_client *client, lk_policy policy, const lk_spmv *spmv, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_matrix("a", spmv->a), lk_arg_buffer("x", spmv->x), lk_arg_buffer("y", spmv->y),
                     lk_arg_real("alpha", spmv->alpha), lk_arg_real("beta", spmv->beta)};
    return PLAN_ONE(client, policy, "spmv", args, plan);
}

lk_status lk_dot_once(lk_client *client, lk_policy policy, size_t length, const double *x, const double *y,
                      double *dot)
{
    lk_buffer *left = NULL, *right = NULL;
    lk_plan *plan = NULL;
    lk_completion completion;
    lk_status status;
    if ((status = buffer_from_host(client, LK_F64, length, x, &left)) ||
        (status = buffer_from_host(client, LK_F64, length, y, &right)) ||
        (status = lk_plan_dot(client, policy, left, right, &plan)))
        goto done;
    status = lk_run(plan, &completion);
    if (status <= LK_LATE)
        *dot = completion.results[0].real;
done:
    lk_plan_free(plan);
    lk_buffer_free(right);
    lk_buffer_free(left);
    return status;
}

lk_status lk_spmv_once(lk_client *client, lk_policy policy, const lk_csr *a, double alpha, const void *x,
                       double beta, void *y)
{
    lk_spmv spmv = {.alpha = alpha, .beta = beta};
    lk_plan *plan = NULL;
    lk_status status;
    if ((status = lk_matrix_from_csr(client, a, &spmv.a)) ||
        (status = buffer_from_host(client, lk_matrix_precision(spmv.a), (size_t)a->cols, x, &spmv.x)) ||
        (status = buffer_from_host(client, lk_matrix_precision(spmv.a), (size_t)a->rows, y, &spmv.y)) ||
        (status = lk_plan_spmv(client, policy, &spmv, &plan)))
        goto done;
    status = lk_run(plan, NULL);
    if (status <= LK_LATE)
        lk_buffer_read(spmv.y, 0, y, lk_buffer_size(spmv.y));
done:
    lk_plan_free(plan);
    lk_buffer_free(spmv.y);
    lk_buffer_free(spmv.x);
    lk_matrix_free(spmv.a);
    return status;
}
