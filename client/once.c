/* The one-call forms, on host arrays. */
#include "client/client.h"
#include "client/population.h"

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

lk_status lk_axpy_once(lk_client *client, lk_policy policy, lk_element element, size_t length, double alpha,
                       const void *x, double beta, void *y)
{
    lk_buffer *from = NULL, *to = NULL;
    lk_plan *plan = NULL;
    lk_status status;
    if (!(status = buffer_from_host(client, element, length, x, &from)) &&
        !(status = buffer_from_host(client, element, length, y, &to)) &&
        !(status = lk_plan_axpy(client, policy, alpha, from, beta, to, &plan)) &&
        (status = lk_run(plan, NULL)) <= LK_LATE)
        lk_buffer_read(to, 0, y, lk_buffer_size(to));
    lk_plan_free(plan);
    lk_buffer_free(to);
    lk_buffer_free(from);
    return status;
}

/* A length that does not fit stays too long for a buffer. */
static size_t length_of(size_t rows, size_t cols)
{
    size_t length = 0;
    return __builtin_mul_overflow(rows, cols, &length) ? SIZE_MAX : length;
}

lk_status lk_transpose_once(lk_client *client, lk_policy policy, lk_element element, size_t rows, size_t cols,
                            const void *x, void *y)
{
    lk_buffer *from = NULL, *to = NULL;
    lk_plan *plan = NULL;
    lk_status status;
    if (!(status = buffer_from_host(client, element, length_of(rows, cols), x, &from)) &&
        !(status = buffer_from_host(client, element, length_of(rows, cols), NULL, &to)) &&
        !(status = lk_plan_transpose(client, policy, (int64_t)rows, (int64_t)cols, from, to, &plan)) &&
        (status = lk_run(plan, NULL)) <= LK_LATE)
        lk_buffer_read(to, 0, y, lk_buffer_size(to));
    lk_plan_free(plan);
    lk_buffer_free(to);
    lk_buffer_free(from);
    return status;
}

lk_status lk_sort_once(lk_client *client, lk_policy policy, size_t length, lk_element key_type, void *keys,
                       lk_element value_type, void *values, bool descending)
{
    lk_sort sort = {.descending = descending};
    lk_plan *plan = NULL;
    lk_status status;
    if (!(status = buffer_from_host(client, key_type, length, keys, &sort.keys)) &&
        !(values && (status = buffer_from_host(client, value_type, length, values, &sort.values))) &&
        !(status = lk_plan_sort(client, policy, &sort, &plan)) && (status = lk_run(plan, NULL)) <= LK_LATE) {
        lk_buffer_read(sort.keys, 0, keys, lk_buffer_size(sort.keys));
        if (values)
            lk_buffer_read(sort.values, 0, values, lk_buffer_size(sort.values));
    }
    lk_plan_free(plan);
    lk_buffer_free(sort.values);
    lk_buffer_free(sort.keys);
    return status;
}

lk_status lk_nbody_once(lk_client *client, lk_policy policy, lk_element element, size_t count, void *bodies,
                        const lk_nbody *nbody)
{
    lk_nbody own = *nbody;
    lk_plan *plan = NULL;
    lk_status status;
    if (!(status =
              buffer_from_host(client, element, length_of(count, LK_BODY_LENGTH), bodies, &own.bodies)) &&
        !(status = lk_plan_nbody(client, policy, &own, &plan)) && (status = lk_run(plan, NULL)) <= LK_LATE)
        lk_buffer_read(own.bodies, 0, bodies, lk_buffer_size(own.bodies));
    lk_plan_free(plan);
    lk_buffer_free(own.bodies);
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

lk_status lk_cg_once(lk_client *client, lk_policy policy, const lk_csr *a, const void *b, void *x,
                     const lk_cg *cg, lk_completion *completion)
{
    lk_cg own = cg ? *cg : (lk_cg){0};
    lk_plan *plan = NULL;
    lk_status status;
    own.b = own.x = NULL;
    if ((status = lk_matrix_from_csr(client, a, &own.a)) ||
        (status = buffer_from_host(client, lk_matrix_precision(own.a), (size_t)a->rows, b, &own.b)) ||
        (status = buffer_from_host(client, lk_matrix_precision(own.a), (size_t)a->cols, own.from_x ? x : NULL,
                                   &own.x)) ||
        (status = lk_plan_cg(client, policy, &own, &plan)))
        goto done;
    status = lk_run(plan, completion);
    if (status <= LK_LATE || status == LK_NOT_CONVERGED || status == LK_BREAKDOWN)
        lk_buffer_read(own.x, 0, x, lk_buffer_size(own.x));
done:
    lk_plan_free(plan);
    lk_buffer_free(own.x);
    lk_buffer_free(own.b);
    lk_matrix_free(own.a);
    return status;
}

lk_status lk_bfs_once(lk_client *client, lk_policy policy, const lk_arcs *arcs, int64_t source,
                      int32_t *depths, int32_t *parents)
{
    lk_bfs bfs = {.source = source};
    lk_plan *plan = NULL;
    size_t vertices = (size_t)arcs->vertices;
    lk_status status, reading;
    if ((status = lk_graph_from_arcs(client, arcs, &bfs.graph)) ||
        (status = lk_buffer_create_typed(client, LK_DEVICE, LK_I32, vertices, &bfs.depths)) ||
        (parents && (status = lk_buffer_create_typed(client, LK_DEVICE, LK_I32, vertices, &bfs.parents))) ||
        (status = lk_plan_bfs(client, policy, &bfs, &plan)) || (status = lk_run(plan, NULL)) > LK_LATE)
        goto done;
    if ((reading = lk_buffer_read(bfs.depths, 0, depths, vertices * sizeof *depths)) ||
        (parents && (reading = lk_buffer_read(bfs.parents, 0, parents, vertices * sizeof *parents))))
        status = reading;
done:
    lk_plan_free(plan);
    lk_buffer_free(bfs.parents);
    lk_buffer_free(bfs.depths);
    lk_graph_free(bfs.graph);
    return status;
}

lk_status lk_poisson_once(lk_client *client, lk_policy policy, const lk_poisson_problem *problem, void *f,
                          int64_t ldf, double *mean)
{
    lk_poisson poisson = {.ldf = ldf};
    lk_plan *plan = NULL;
    lk_completion completion;
    lk_status status;
    if ((status = lk_solver_create(client, problem, &poisson.solver)) ||
        (status = lk_plan_poisson(client, policy, &poisson, &plan)))
        goto done;
    status = lk_poisson_solve(plan, plan->rows.element, f, &completion);
    if (status <= LK_LATE && mean)
        *mean = completion.results[0].real;
done:
    lk_plan_free(plan);
    lk_solver_free(poisson.solver);
    return status;
}

lk_status lk_ga_once(lk_client *client, lk_policy policy, const lk_ga_problem *problem, const lk_ga *ga,
                     lk_ga_reading *reading)
{
    lk_ga own = *ga;
    lk_plan *plan = NULL;
    lk_status status, outcome;
    if ((status = lk_population_create(client, problem, &own.population)) ||
        (status = lk_plan_ga(client, policy, &own, &plan)) || (status = lk_run(plan, NULL)) > LK_LATE)
        goto done;
    if ((outcome = lk_population_read(own.population, policy_without_limits(policy), reading)))
        status = outcome;
done:
    lk_plan_free(plan);
    lk_population_free(own.population);
    return status;
}
