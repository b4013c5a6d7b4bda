/* axpy, weighted dots, their joining in chains, and a matrix's diagonal. */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

static const size_t lengths[] = {0, 1, 1023, 2049, 65536, 65537, 300001};
enum { LENGTHS = sizeof lengths / sizeof *lengths };

static void check_axpy(lk_client *client, size_t length, lk_element precision, lk_place place, bool weighted)
{
    void *xs = sample_vector(length, precision, 1), *ys = sample_vector(length, precision, 2),
         *ds = sample_vector(length, precision, 3);
    lk_buffer *x = buffer_new(client, LK_DEVICE, precision, length, xs),
              *y = buffer_new(client, place, precision, length, ys);
    lk_buffer *d = weighted ? buffer_new(client, LK_DEVICE, precision, length, ds) : NULL;
    double dot = chain_run(client, lk_policy_default(),
                           STEPS(LK_STEP("axpy", BUFFER(x), BUFFER(y), BUFFER(d), lk_arg_real("alpha", 1.5),
                                         lk_arg_real("beta", -2)),
                                 LK_STEP("dot", BUFFER(x), BUFFER(y), BUFFER(d))))
                     .results[0]
                     .real;
    void *got = buffer_contents(client, y);
    long double sum = 0;
    double worst = 0;
    for (size_t i = 0; i < length; i++) {
        double term = (weighted ? sample_at(ds, precision, i) : 1) * sample_at(xs, precision, i);
        double error = fabs(sample_at(got, precision, i) - (1.5 * term - 2 * sample_at(ys, precision, i)));
        worst = error <= worst ? worst : error;
        sum += (long double)term * sample_at(got, precision, i);
    }
    ck_assert_double_le(worst, precision == LK_F32 ? 1e-6 : 2e-15);
    ck_assert_double_eq_tol(dot, (double)sum, 1e-15 * (double)(length + 1));
    free(got), free(xs), free(ys), free(ds);
    lk_buffer_free(x), lk_buffer_free(y), lk_buffer_free(d);
}

CLIENT_TEST(axpy_and_dot_match_plain_loops, "")
{
    for (unsigned i = 0; i < 8 * LENGTHS; i++)
        check_axpy(client, lengths[i / 8], i & 1 ? LK_F32 : LK_F64, i & 2 ? LK_SHARED : LK_DEVICE, i & 4);
}

CLIENT_TEST(beta_zero_ignores_nan_and_y_may_be_x, "")
{
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, 2, (double[]){1, 2});
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F64, 2, (double[]){NAN, INFINITY});
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_axpy(client, lk_policy_default(), 3, x, 0, y, &plan));
    run_patiently(client, plan);
    assert_ok(client, lk_plan_axpy(client, lk_policy_default(), 1, y, 1, y, &plan));
    run_patiently(client, plan);
    const double *got = lk_buffer_data(y);
    ck_assert(got[0] == 6 && got[1] == 12);
    double once[] = {10, 20};
    assert_ok(client, lk_axpy_once(client, lk_policy_default(), LK_F64, 2, 3, (double[]){1, 2}, -1, once));
    ck_assert(once[0] == -7 && once[1] == -14);
    assert_refused(client,
                   lk_plan_axpy(client, lk_policy_default(), 1, x, 1,
                                buffer_new(client, LK_DEVICE, LK_F64, 3, NULL), &plan),
                   LK_ERR_ARGUMENT, "y has 3 elements, but it needs 2");
}

enum { VECTORS = 3, OPERATIONS = 14 };

struct ending {
    double *vectors[VECTORS], dot;
    int64_t tiles;
};

/* Seeded axpys and dots, whose factors come from earlier dots and from inputs. A statement keeps two apart.
 */
static struct ending run_random_chain(lk_client *client, size_t length, unsigned seed, bool apart)
{
    static const char *const scalars[] = {"s", "t"}, *const factors[] = {"s / (1 + abs(s))",
                                                                         "t / (2 + abs(t))"};
    unsigned short random[3] = {(unsigned short)seed, (unsigned short)seed};
    lk_buffer *v[VECTORS + 1] = {0};
    for (unsigned i = 0; i < VECTORS; i++) {
        void *data = sample_vector(length, LK_F64, (unsigned short)(seed + i));
        v[i] = buffer_new(client, LK_DEVICE, LK_F64, length, data);
        free(data);
    }
    lk_arg args[OPERATIONS][5];
    lk_step steps[2 * OPERATIONS + 1] = {lk_step_set("s = 1; t = 2")};
    size_t count = 1;
    for (unsigned i = 0; i < OPERATIONS; i++) {
        bool is_dot = nrand48(random) % 5 < 2 || i >= OPERATIONS - 1U - seed % 2;
        long which = nrand48(random) % 2;
        args[i][0] = lk_arg_buffer("x", v[nrand48(random) % VECTORS]);
        args[i][1] = lk_arg_buffer("y", v[nrand48(random) % VECTORS]);
        args[i][2] = lk_arg_buffer("d", v[nrand48(random) % (VECTORS + 1)]);
        args[i][3] = is_dot ? lk_arg_result("dot", scalars[which]) : lk_arg_formula("alpha", factors[which]);
        args[i][4] = nrand48(random) % 2 ? lk_arg_input("beta", 0) : lk_arg_real("beta", -0.75);
        if (apart)
            steps[count++] = lk_step_set("s = s");
        steps[count++] = (lk_step){is_dot ? "dot" : "axpy", args[i],
                                   .arg_count = !is_dot              ? 5
                                                : i + 1 < OPERATIONS ? 4
                                                                     : 3};
    }
    lk_plan *plan = chain_plan(client, lk_policy_default(), steps, count);
    assert_ok(client, lk_plan_set_input(plan, 0, 0.5));
    struct ending ending = {.dot = run_patiently(client, plan).results[0].real};
    ending.tiles = logged_tiles(client, plan);
    for (unsigned i = 0; i < VECTORS; i++)
        ending.vectors[i] = buffer_contents(client, v[i]);
    return ending;
}

CLIENT_TEST(joined_steps_give_the_same_bits_in_fewer_tiles, "")
{
    int64_t tiles_joined = 0, tiles_apart = 0;
    for (unsigned seed = 0; seed < 4 * LENGTHS; seed++) {
        size_t length = lengths[seed / 4];
        struct ending joined = run_random_chain(client, length, seed, false),
                      apart = run_random_chain(client, length, seed, true);
        ck_assert(isfinite(apart.dot) && (apart.dot != 0 || length == 0));
        ck_assert_double_eq(joined.dot, apart.dot);
        for (unsigned i = 0; i < VECTORS; i++) {
            ck_assert(memcmp(joined.vectors[i], apart.vectors[i], length * sizeof(double)) == 0);
            free(joined.vectors[i]), free(apart.vectors[i]);
        }
        tiles_joined += joined.tiles;
        tiles_apart += apart.tiles;
    }
    ck_assert_int_lt(4 * tiles_joined, 3 * tiles_apart);
}

CLIENT_TEST(diagonal_adds_repeats_up_and_follows_new_values, "")
{
    lk_coo coo = {3,
                  4,
                  5,
                  (int32_t[]){2, 0, 1, 2, 0},
                  (int32_t[]){2, 0, 3, 2, 1},
                  (float[]){1, 8, 5, 3, 7},
                  .precision = LK_F32};
    lk_matrix *a = NULL;
    assert_ok(client, lk_matrix_from_coo(client, &coo, &a));
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F32, 3, NULL);
    chain_run(client, lk_policy_default(), STEPS(LK_STEP("diagonal", lk_arg_matrix("a", a), BUFFER(y))));
    const float *got = lk_buffer_data(y);
    ck_assert(got[0] == 8 && got[1] == 0 && got[2] == 4);
    lk_buffer *values = buffer_new(client, LK_DEVICE, LK_F32, 5, (float[]){1, -4, 5, 1, 7});
    chain_run(client, lk_policy_default(),
              STEPS(LK_STEP("set_values", lk_arg_matrix("a", a), BUFFER(values)),
                    LK_STEP("diagonal", lk_arg_matrix("a", a), BUFFER(y), lk_arg_text("invert", "yes"))));
    ck_assert(got[0] == -0.25F && got[1] == INFINITY && got[2] == 0.5F);
}

SUITE(axpy)
{
    suite_add(axpy_and_dot_match_plain_loops, EACH_BACKEND);
    suite_add(beta_zero_ignores_nan_and_y_may_be_x, EACH_BACKEND);
    suite_add(joined_steps_give_the_same_bits_in_fewer_tiles, EACH_BACKEND);
    suite_add(diagonal_adds_repeats_up_and_follows_new_values, EACH_BACKEND);
}
