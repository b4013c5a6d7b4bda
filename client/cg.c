/* Conjugate gradients, as a chain. It uses nothing that another program could not. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "client/client.h"
#include "protocol/element.h"

/* The residual, the direction, A times that, 1 over the diagonal, and an x on the device. */
struct vectors {
    lk_buffer *r, *p, *q, *d, *x;
};

#define IN(name, buffer) lk_arg_buffer(#name, buffer)
#define DOT(x_, y_, d_, scalar) LK_STEP("dot", IN(x, x_), IN(y, y_), IN(d, d_), lk_arg_result("dot", scalar))
#define COPY(from, to) LK_STEP("copy", IN(x, from), IN(y, to))

/*
 * An iteration is three phases: the product, its two dots, and all the axpys with the residual's norm. For
 * that, beta comes from a prediction of the next norm, which is then worked out for the iteration after
 * (Meurant's variant).
 *
 * The recurrence drifts from the true residual. So when it claims to be done, the outer loop works that out,
 * and starts again from there for as long as it falls. Each start scales the residual to a norm of 1, so that
 * the products neither overflow nor vanish, and follows it no further down than rounding could matter.
 */
static lk_status plan_chain(lk_client *client, lk_policy policy, const lk_cg *cg, const struct vectors *v,
                            const char *limits, lk_plan **plan)
{
    lk_buffer *x = v->x ? v->x : cg->x;
    lk_arg a = lk_arg_matrix("a", cg->a);
    bool single = lk_matrix_precision(cg->a) == LK_F32;
    /* It tells a b of zeros from one whose squares vanish. That is a breakdown, as it is if they overflow. */
    double magnifier = single ? 1 : 0x1p600;
    const struct {
        bool is_wanted;
        lk_step step;
    } all[] = {
        {true, COPY(cg->b, v->r)},
        {true,
         LK_STEP("axpy", IN(x, v->r), IN(y, v->p), lk_arg_real("alpha", magnifier), lk_arg_real("beta", 0))},
        {true, DOT(v->r, v->r, NULL, "bb")},
        {true, DOT(v->p, v->p, NULL, "magnified")},
        {cg->jacobi, LK_STEP("diagonal", a, IN(y, v->d), lk_arg_text("invert", "yes"))},
        {!cg->from_x, LK_STEP("fill", IN(y, x))},
        {cg->from_x && v->x, COPY(cg->x, x)},
        {cg->from_x, LK_STEP("axpy", IN(x, v->r), IN(y, x), lk_arg_real("alpha", 0),
                             lk_arg_formula("beta", "magnified != 0"))},
        {true, lk_step_set(limits)},
        {true, lk_step_set(single ? "floor = 1e-16" : "floor = 1e-34")},
        {true, lk_step_set(
                   "bb = magnified == 0 ? 1 : bb < 1e-250 ? inf : bb; iterations = 0; before = inf; pq = 1")},
        {true, lk_step_loop(0)},
        {true, COPY(cg->b, v->r)},
        {true, LK_STEP("spmv", a, IN(x, x), IN(y, v->r), lk_arg_real("alpha", -1), lk_arg_real("beta", 1))},
        {true, DOT(v->r, v->r, NULL, "rr")},
        {true, lk_step_set("residual = sqrt(rr / bb); solved = residual <= tolerance && bb < inf;"
                           "broken = !(rr < inf && bb < inf && pq > 0)")},
        {true, lk_step_until("solved || broken || iterations >= most || rr >= before")},
        {true, lk_step_set("before = rr; norm = sqrt(rr); bound = tolerance / residual; bound = max(bound * "
                           "bound, floor)")},
        {true, LK_STEP("axpy", IN(x, v->r), IN(y, v->r), lk_arg_formula("alpha", "1 / norm"),
                       lk_arg_real("beta", 0))},
        {true, LK_STEP("axpy", IN(x, v->r), IN(d, v->d), IN(y, v->p), lk_arg_real("beta", 0))},
        {true, DOT(v->r, v->r, v->d, "rho")},
        {true, lk_step_set("broken = !(rho > 0 && rho < inf)")},
        {true, lk_step_until("broken")},

        {true, lk_step_loop(0)},
        {true, LK_STEP("spmv", a, IN(x, v->p), IN(y, v->q))},
        {true, DOT(v->p, v->q, NULL, "pq")},
        {true, DOT(v->q, v->q, v->d, "qq")},
        {true, lk_step_until("!(pq > 0)")},
        {true, lk_step_set("alpha = rho / pq")},
        {true, LK_STEP("axpy", IN(x, v->p), IN(y, x), lk_arg_formula("alpha", "alpha * norm"))},
        {true, LK_STEP("axpy", IN(x, v->q), IN(y, v->r), lk_arg_formula("alpha", "-alpha"))},
        {true, LK_STEP("axpy", IN(x, v->r), IN(d, v->d), IN(y, v->p),
                       lk_arg_formula("beta", "alpha * qq / pq - 1"))},
        {cg->jacobi, DOT(v->r, v->r, NULL, "rr")},
        {true, DOT(v->r, v->r, v->d, "rho")},
        {true, lk_step_set("iterations = iterations + 1")},
        {true, lk_step_until(cg->jacobi ? "rr <= bound" : "rho <= bound")},
        {true, lk_step_until("iterations >= most")},
        {true, lk_step_end()},
        {true, lk_step_end()},

        {v->x, COPY(x, cg->x)},
        {true, lk_step_results("residual, int iterations")},
        {true, lk_step_stop_if("solved", LK_OK)},
        {true, lk_step_stop_if("broken", LK_BREAKDOWN)},
        {true, lk_step_stop_if("1", LK_NOT_CONVERGED)},
        /* Never run. Only the daemon can tell that b and x are two handles of one buffer, and it refuses
           this. */
        {true, COPY(cg->b, cg->x)},
    };
    lk_step steps[sizeof all / sizeof *all];
    size_t count = 0;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].is_wanted)
            steps[count++] = all[i].step;
    return lk_plan_create(client, *policy.name ? policy : lk_with_name(policy, "cg"), steps, count, plan);
}

static lk_status check_vector(lk_client *client, const char *name, const lk_buffer *buffer,
                              const lk_matrix *a)
{
    lk_element precision = lk_matrix_precision(a), element = lk_buffer_element(buffer);
    if (element != precision && element != LK_BYTES)
        return fail(&client->cause, LK_ERR_ARGUMENT, "cg: %s holds %s, but it needs %s", name,
                    element_names[element], element_names[precision]);
    if (lk_buffer_size(buffer) != (size_t)lk_matrix_rows(a) * element_size(precision))
        return fail(&client->cause, LK_ERR_ARGUMENT,
                    "cg: %s has %zu elements, but it needs %" PRId64 ", one for each row of the matrix", name,
                    lk_buffer_size(buffer) / element_size(precision), lk_matrix_rows(a));
    return held_check_owner(client, name, buffer);
}

static lk_status check(lk_client *client, const lk_cg *cg)
{
    struct cause *cause = &client->cause;
    if (!cg->a || !cg->b || !cg->x || cg->b == cg->x)
        return fail(cause, LK_ERR_ARGUMENT, "cg: it needs a matrix, and two different buffers for b and x");
    if (lk_matrix_rows(cg->a) != lk_matrix_cols(cg->a))
        return fail(cause, LK_ERR_ARGUMENT, "cg: the matrix must be square, not %" PRId64 " x %" PRId64,
                    lk_matrix_rows(cg->a), lk_matrix_cols(cg->a));
    if (element_is_complex(lk_matrix_precision(cg->a)))
        return fail(cause, LK_ERR_ARGUMENT, "cg: the matrix must be real");
    if (!(cg->tolerance >= 0 && isfinite(cg->tolerance)) && cg->tolerance != LK_NONE)
        return fail(cause, LK_ERR_ARGUMENT, "cg: the tolerance cannot be %g", cg->tolerance);
    if (lk_matrix_precision(cg->a) == LK_F32 && cg->tolerance > 0 && cg->tolerance < 1e-6)
        return fail(
            cause, LK_ERR_ARGUMENT,
            "cg: single precision cannot tell a residual of %g: use double, or a tolerance from 1e-6 up",
            cg->tolerance);
    if (cg->max_iterations < 0)
        return fail(cause, LK_ERR_ARGUMENT, "cg: max_iterations cannot be %" PRId64, cg->max_iterations);
    if (held_check_owner(client, "a", cg->a) || check_vector(client, "b", cg->b, cg->a))
        return cause->status;
    return check_vector(client, "x", cg->x, cg->a);
}

lk_status lk_plan_cg(lk_client *client, lk_policy policy, const lk_cg *cg, lk_plan **plan)
{
    *plan = NULL;
    lk_status status = check(client, cg);
    if (status != LK_OK)
        return status;
    lk_element precision = lk_matrix_precision(cg->a);
    int64_t rows = lk_matrix_rows(cg->a);
    double usual = precision == LK_F32 ? 1e-5 : 1e-8;
    char limits[128];
    snprintf(limits, sizeof limits, "tolerance = %s; most = %" PRId64,
             formula_number(cg->tolerance == LK_NONE ? 0
                            : cg->tolerance          ? cg->tolerance
                                                     : usual)
                 .text,
             cg->max_iterations ? cg->max_iterations : 10 * rows);

    struct vectors v = {0};
    lk_buffer **needed[] = {&v.r, &v.p, &v.q, cg->jacobi ? &v.d : NULL, lk_buffer_data(cg->x) ? &v.x : NULL};
    for (size_t i = 0; i < sizeof needed / sizeof *needed && status == LK_OK; i++)
        if (needed[i])
            status = lk_buffer_create_typed(client, LK_DEVICE, precision, (size_t)rows, needed[i]);
    if (status == LK_OK)
        status = plan_chain(client, policy, cg, &v, limits, plan);
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
        if (needed[i])
            lk_buffer_free(*needed[i]);
    return status;
}
