/* Conveniences for the built-in kinds. They only name arguments. */
#include "client/choices.h"
#include "client/client.h"

#define PLAN_ONE(client, policy, name, args, plan) \
    lk_plan_kernel(client, policy, name, args, sizeof(args) / sizeof *(args), plan)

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

lk_status lk_plan_axpy(lk_client *client, lk_policy policy, double alpha, lk_buffer *x, double beta,
                       lk_buffer *y, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", y), lk_arg_real("alpha", alpha),
                     lk_arg_real("beta", beta)};
    return PLAN_ONE(client, policy, "axpy", args, plan);
}

lk_status lk_plan_spmv(lk_client *client, lk_policy policy, const lk_spmv *spmv, lk_plan **plan)
{
    *plan = NULL;
    if ((unsigned)spmv->transpose > LK_CONJUGATE_TRANSPOSE)
        return fail(&client->cause, LK_ERR_ARGUMENT, "transpose is %d, which is no lk_transpose",
                    (int)spmv->transpose);
    lk_arg args[] = {lk_arg_matrix("a", spmv->a),
                     lk_arg_buffer("x", spmv->x),
                     lk_arg_buffer("y", spmv->y),
                     lk_arg_real("alpha", spmv->alpha),
                     lk_arg_real("beta", spmv->beta),
                     lk_arg_real("alpha_imag", spmv->alpha_imag),
                     lk_arg_real("beta_imag", spmv->beta_imag),
                     lk_arg_text("transpose", transpose_names[spmv->transpose])};
    return PLAN_ONE(client, policy, "spmv", args, plan);
}

lk_status lk_plan_set_values(lk_client *client, lk_policy policy, lk_matrix *a, lk_buffer *values,
                             lk_plan **plan)
{
    lk_arg args[] = {lk_arg_matrix("a", a), lk_arg_buffer("values", values)};
    return PLAN_ONE(client, policy, "set_values", args, plan);
}

lk_status lk_plan_permute(lk_client *client, lk_policy policy, lk_matrix *a, lk_matrix *b, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_matrix("a", a), lk_arg_matrix("b", b)};
    return PLAN_ONE(client, policy, "permute", args, plan);
}

lk_status lk_plan_entries(lk_client *client, lk_policy policy, lk_matrix *a, lk_buffer *row_indices,
                          lk_buffer *columns, lk_buffer *values, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_matrix("a", a), lk_arg_buffer("row_indices", row_indices),
                     lk_arg_buffer("columns", columns), lk_arg_buffer("values", values)};
    return PLAN_ONE(client, policy, "entries", args, plan);
}

lk_status lk_plan_bfs(lk_client *client, lk_policy policy, const lk_bfs *bfs, lk_plan **plan)
{
    lk_arg args[] = {
        lk_arg_graph("graph", bfs->graph),
        bfs->sources ? lk_arg_buffer("sources", bfs->sources) : lk_arg_real("source", (double)bfs->source),
        lk_arg_buffer("depths", bfs->depths), lk_arg_buffer("parents", bfs->parents),
        bfs->limited ? lk_arg_integer("max_depth", bfs->max_depth) : lk_arg_text("max_depth", NULL)};
    return PLAN_ONE(client, policy, "bfs", args, plan);
}

lk_status lk_plan_vertex_ids(lk_client *client, lk_policy policy, lk_graph *graph, lk_buffer *ids,
                             lk_plan **plan)
{
    lk_arg args[] = {lk_arg_graph("graph", graph), lk_arg_buffer("ids", ids)};
    return PLAN_ONE(client, policy, "vertex_ids", args, plan);
}
