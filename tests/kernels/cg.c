/* Conjugate gradients through liblk. */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

enum { SIDE = 70, ROWS = SIDE * SIDE };

/* S L S, where L is the five-point Laplacian and S has `spread` to the power 0, 1 or 2 on its diagonal. */
static lk_csr laplacian(double spread)
{
    static int64_t offsets[ROWS + 1];
    static int32_t columns[5 * ROWS];
    static double values[5 * ROWS];
    int64_t entry = 0;
    for (int32_t row = 0; row < ROWS; offsets[++row] = entry) {
        int32_t near[] = {row - SIDE, row % SIDE ? row - 1 : -1, row, (row + 1) % SIDE ? row + 1 : -1,
                          row + SIDE};
        for (int k = 0; k < 5; k++) {
            if (near[k] < 0 || near[k] >= ROWS)
                continue;
            columns[entry] = near[k];
            values[entry++] = (near[k] == row ? 4 : -1) * pow(spread, row % 3 + near[k] % 3);
        }
    }
    return (lk_csr){ROWS, ROWS, offsets, columns, .values = values};
}

static double true_residual(const lk_csr *a, const double *b, const double *x)
{
    long double rr = 0, bb = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        long double r = b[row];
        for (int64_t entry = a->offsets[row]; entry < a->offsets[row + 1]; entry++)
            r -= (long double)((const double *)a->values)[entry] * x[a->columns[entry]];
        rr += r * r;
        bb += (long double)b[row] * b[row];
    }
    return (double)sqrtl(rr / bb);
}

/* Gives the iterations, after checking the status, and that the reported residual is the true one. */
static int64_t solve(lk_client *client, lk_policy policy, const lk_csr *a, lk_cg cg, lk_status wanted,
                     double *x)
{
    double *b = sample_vector(ROWS, LK_F64, 4);
    lk_completion done;
    lk_status status = lk_cg_once(client, policy, a, b, x, &cg, &done);
    ck_assert_msg(status == wanted, "%s: %s", lk_status_name(status), lk_last_error(client));
    double residual = true_residual(a, b, x);
    ck_assert_double_eq_tol(done.results[0].real, residual, 1e-3 * residual + 2e-14);
    ck_assert((residual <= (cg.tolerance ? cg.tolerance : 1e-8)) == (wanted == LK_OK));
    free(b);
    return done.results[1].integer;
}

CLIENT_TEST(cg_reaches_its_tolerance_with_the_same_bits_on_any_partition, "--partition one=1")
{
    static double x[ROWS], on_one[ROWS];
    lk_csr a = laplacian(1);
    int64_t iterations = solve(client, lk_policy_default(), &a, (lk_cg){0}, LK_OK, x);
    /* The bound is sqrt(condition) / 2 * log(2 sqrt(condition) / tolerance). */
    ck_assert_int_le(iterations, (int64_t)(SIDE / M_PI * log(4 * SIDE / M_PI / 1e-8)));
    ck_assert_int_eq(solve(client, policy_on("one"), &a, (lk_cg){0}, LK_OK, on_one), iterations);
    ck_assert_mem_eq(x, on_one, sizeof x);
    ck_assert_int_eq(solve(client, lk_policy_default(), &a, (lk_cg){.from_x = true}, LK_OK, x), 0);
    ck_assert_int_lt(
        solve(client, lk_policy_default(), &a, (lk_cg){.tolerance = 1e-10, .from_x = true}, LK_OK, x),
        iterations / 2);
}

CLIENT_TEST(jacobi_undoes_bad_scaling, "")
{
    static double x[ROWS];
    lk_csr a = laplacian(8);
    int64_t scaled = solve(client, lk_policy_default(), &a, (lk_cg){.jacobi = true}, LK_OK, x);
    ck_assert_int_eq(
        solve(client, lk_policy_default(), &a, (lk_cg){.max_iterations = 2 * scaled}, LK_NOT_CONVERGED, x),
        2 * scaled);
}

CLIENT_TEST(tolerance_that_rounding_bars_is_reported_soon, "")
{
    static double x[ROWS];
    lk_csr a = laplacian(1);
    ck_assert_int_lt(
        solve(client, lk_policy_default(), &a, (lk_cg){.tolerance = 1e-200}, LK_NOT_CONVERGED, x),
        10 * ROWS / 4);
}

static lk_status solve_two(lk_client *client, const double *values, const double *b, bool jacobi, double *x,
                           lk_completion *done)
{
    lk_csr a = {2, 2, (int64_t[]){0, 2, 4}, (int32_t[]){0, 1, 0, 1}, .values = values};
    return lk_cg_once(client, lk_policy_default(), &a, b, x, &(lk_cg){.jacobi = jacobi}, done);
}

TRANSPORT_TEST(breakdown_is_reported_as_such, "")
{
    static const struct {
        double a[4], b[2];
        bool jacobi;
    } cases[] = {
        {{1, 0, 0, -1}, {1, 1}, false},       {{0, 0, 0, 0}, {1, 1}, false},
        {{1, 2, 2, 1}, {1, 0}, false},        {{1, 0, 0, NAN}, {1, 1}, false},
        {{1, 0, 0, 1}, {1, INFINITY}, false}, {{1, 0, 0, 1}, {1e200, 1}, false},
        {{0, 1, 1, 2}, {1, 1}, true},         {{1, 0, 0, 1}, {1e-200, 0}, false},
    };
    double x[2];
    lk_completion done;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_msg(solve_two(client, cases[i].a, cases[i].b, cases[i].jacobi, x, &done) == LK_BREAKDOWN,
                      "case %zu", i);
    assert_ok(client, solve_two(client, (double[]){2, 1, 1, 2}, (double[]){0, 0}, true, x, &done));
    ck_assert(x[0] == 0 && x[1] == 0 && done.results[0].real == 0 && done.results[1].integer == 0);
    assert_ok(client, solve_two(client, (double[]){2, 1, 1, 3}, (double[]){4, 7}, false, x, &done));
    ck_assert(fabs(x[0] - 1) < 1e-14 && fabs(x[1] - 2) < 1e-14 && done.results[1].integer == 2);
}

CLIENT_TEST(scales_of_a_and_b_do_not_matter, "")
{
    static const double scales[][2] = {{1e80, 1e80}, {1e-100, 1e-100}, {1e140, 1e-100}, {1e-120, 1e140}};
    lk_completion done;
    for (size_t i = 0; i < 2 * sizeof scales / sizeof *scales; i++) {
        double a = scales[i / 2][0], b = scales[i / 2][1], x[2];
        assert_ok(client, solve_two(client, (double[]){2 * a, a, a, 3 * a}, (double[]){4 * b, 7 * b}, i % 2,
                                    x, &done));
        ck_assert(fabs(x[0] * a / b - 1) < 1e-7 && fabs(x[1] * a / b - 2) < 1e-7);
    }
    lk_csr slight = {1, 1, (int64_t[]){0, 1}, (int32_t[]){0}, .values = (double[]){1e-12}};
    double x = 1;
    assert_ok(client, lk_cg_once(client, lk_policy_default(), &slight, &(double){0}, &x,
                                 &(lk_cg){.from_x = true}, NULL));
    ck_assert_double_eq(x, 0);
}

CLIENT_TEST(plan_solves_again_in_single_precision_on_the_device, "")
{
    lk_cg cg = {.b = buffer_new(client, LK_DEVICE, LK_F32, 2, NULL),
                .x = buffer_new(client, LK_DEVICE, LK_F32, 2, NULL)};
    assert_ok(client, lk_matrix_from_dense(
                          client, &(lk_dense){2, 2, (float[]){2, 1, 1, 3}, .precision = LK_F32}, &cg.a));
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_cg(client, lk_policy_default(), &cg, &plan));
    for (int job = 1; job < 4; job++) {
        float x[2];
        assert_ok(client, lk_buffer_write(cg.b, 0, (float[]){2 + (float)job, 1 + 3 * (float)job}, sizeof x));
        run_patiently(client, plan);
        assert_ok(client, lk_buffer_read(cg.x, 0, x, sizeof x));
        ck_assert(fabsf(x[0] - 1) < 1e-4 && fabsf(x[1] - (float)job) < 1e-4);
    }
    lk_plan_free(plan);
    await_status(client, "objects", 3);

    cg.tolerance = -2;
    assert_refused(client, lk_plan_cg(client, lk_policy_default(), &cg, &plan), LK_ERR_ARGUMENT,
                   "cannot be -2");
    cg.tolerance = 1e-7;
    assert_refused(client, lk_plan_cg(client, lk_policy_default(), &cg, &plan), LK_ERR_ARGUMENT,
                   "single precision cannot tell");
    cg.tolerance = 0;
    cg.x = buffer_new(client, LK_DEVICE, LK_F32, 3, NULL);
    assert_refused(client, lk_plan_cg(client, lk_policy_default(), &cg, &plan), LK_ERR_ARGUMENT,
                   "x has 3 elements, but it needs 2");
    assert_ok(client, lk_matrix_from_dense(client, &(lk_dense){1, 2, .values = (double[]){2, 1}}, &cg.a));
    assert_refused(client, lk_plan_cg(client, lk_policy_default(), &cg, &plan), LK_ERR_ARGUMENT,
                   "square, not 1 x 2");
}

SUITE(cg)
{
    suite_add(cg_reaches_its_tolerance_with_the_same_bits_on_any_partition, EACH_BACKEND);
    suite_add(jacobi_undoes_bad_scaling, EACH_BACKEND);
    suite_add(tolerance_that_rounding_bars_is_reported_soon, EACH_BACKEND);
    suite_add(breakdown_is_reported_as_such, EACH_BACKEND);
    suite_add(scales_of_a_and_b_do_not_matter, EACH_BACKEND);
    suite_add(plan_solves_again_in_single_precision_on_the_device, EACH_BACKEND);
}
