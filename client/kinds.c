/* Conveniences for the built-in kinds. They only name arguments. */
#include "client/choices.h"
#include "client/client.h"
#include "protocol/element.h"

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

lk_status lk_plan_transpose(lk_client *client, lk_policy policy, int64_t rows, int64_t cols, lk_buffer *x,
                            lk_buffer *y, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", y), lk_arg_integer("rows", rows),
                     lk_arg_integer("cols", cols)};
    return PLAN_ONE(client, policy, "transpose", args, plan);
}

lk_status lk_plan_sort(lk_client *client, lk_policy policy, const lk_sort *sort, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("keys", sort->keys), lk_arg_buffer("values", sort->values),
                     lk_arg_buffer("sorted_keys", sort->sorted_keys),
                     lk_arg_buffer("sorted_values", sort->sorted_values),
                     lk_arg_text("descending", no_yes_names[sort->descending])};
    return PLAN_ONE(client, policy, "sort", args, plan);
}

lk_status lk_plan_nbody(lk_client *client, lk_policy policy, const lk_nbody *nbody, lk_plan **plan)
{
    lk_arg args[] = {lk_arg_buffer("bodies", nbody->bodies), lk_arg_integer("steps", nbody->steps),
                     lk_arg_real("dt", nbody->dt), lk_arg_real("softening", nbody->softening),
                     lk_arg_real("gravity", nbody->gravity != 0 ? nbody->gravity : 1)};
    return PLAN_ONE(client, policy, "nbody", args, plan);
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
