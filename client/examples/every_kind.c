/*
 * Runs the built-in kinds for vectors and matrices on a million elements in device memory, and then a genetic
 * algorithm, and shows how long each took.
 */
#include <lk.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 20, RUNS = 20 };

static lk_client *lk;

static void must(lk_status status)
{
    if (status != LK_OK) {
        fprintf(stderr, "%s\n", lk_last_error(lk));
        exit(1);
    }
}

/* Shows the last of a few runs, since the first finds the caches cold. */
static lk_completion show(const char *what, lk_plan *plan)
{
    lk_completion timing;
    for (int run = 0; run < RUNS; run++)
        must(lk_run(plan, &timing));
    printf("%-32s %9.1f %9.1f %9.1f\n", what, timing.queue_us, timing.run_us, timing.total_us);
    lk_plan_free(plan);
    return timing;
}

/* Twice the identity. */
static lk_matrix *make_matrix(void)
{
    static int64_t offsets[N + 1];
    static int32_t columns[N];
    static double values[N];
    for (int32_t i = 0; i < N; i++) {
        offsets[i + 1] = i + 1;
        columns[i] = i;
        values[i] = 2;
    }
    lk_matrix *a;
    must(lk_matrix_from_csr(lk, &(lk_csr){N, N, offsets, columns, .values = values}, &a));
    return a;
}

/* The population stays in the daemon, so each job goes on from where the last one ended. */
static void evolve(lk_policy policy)
{
    lk_ga_problem problem = {.fitness = LK_FITNESS_RASTRIGIN, .genes = 8, .size = 256};
    lk_ga ga = {.generations = 10};
    lk_plan *plan;
    must(lk_population_create(lk, &problem, &ga.population));
    must(lk_plan_ga(lk, policy, &ga, &plan));
    lk_completion last = show("ga: 10 generations of 256", plan);
    printf("best of generation %lld = %.3g\n", (long long)last.results[1].integer, last.results[0].real);
}

int main(void)
{
    must(lk_connect(NULL, &lk));
    lk_policy policy = lk_policy_default();
    lk_matrix *a = make_matrix();
    lk_buffer *x, *y, *values;
    must(lk_buffer_create_typed(lk, LK_DEVICE, LK_F64, N, &values));
    must(lk_buffer_create_typed(lk, LK_DEVICE, LK_F64, N, &x));
    must(lk_buffer_create_typed(lk, LK_DEVICE, LK_F64, N, &y));

    lk_plan *plan;
    printf("%-32s %9s %9s %9s\n", "job", "queue us", "run us", "total us");
    must(lk_plan_noop(lk, policy, &plan));
    show("noop", plan);
    must(lk_plan_fill(lk, policy, y, 0.5, &plan));
    show("fill: y = 0.5", plan);
    must(lk_plan_copy(lk, policy, y, x, &plan));
    show("copy: x = y", plan);

    /* The product is planned once, and sees whatever values the matrix has when it runs. */
    lk_plan *product;
    must(lk_plan_spmv(lk, policy, &(lk_spmv){.a = a, .x = x, .y = y, .alpha = 1}, &product));
    must(lk_plan_fill(lk, policy, values, 4, &plan));
    show("fill: values = 4", plan);
    must(lk_plan_set_values(lk, policy, a, values, &plan));
    show("set_values: A = 4 I", plan);
    show("spmv: y = A x", product);

    must(lk_plan_dot(lk, policy, x, y, &plan));
    printf("x . y = %.0f\n", show("dot", plan).results[0].real);
    evolve(policy);
    lk_disconnect(lk);
    return 0;
}
