/* N-body steps, against Kepler's orbits and a plain sum over all pairs. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

struct body {
    double at[3], velocity[3], mass;
};

/* The bodies in the daemon, in either precision. */
static lk_buffer *upload(lk_client *client, const struct body *bodies, size_t count, lk_element precision,
                         lk_place place)
{
    size_t length = count * LK_BODY_LENGTH;
    float *singles = calloc(length + 1, sizeof *singles);
    for (size_t i = 0; i < length; i++)
        singles[i] = (float)((const double *)bodies)[i];
    lk_buffer *buffer =
        buffer_new(client, place, precision, length, precision == LK_F32 ? (const void *)singles : bodies);
    free(singles);
    return buffer;
}

/* Also frees the buffer. */
static struct body *download(lk_client *client, lk_buffer *buffer)
{
    void *got = buffer_contents(client, buffer);
    double *doubles = calloc(lk_buffer_length(buffer) + 1, sizeof *doubles);
    for (size_t i = 0; i < lk_buffer_length(buffer); i++)
        doubles[i] = lk_buffer_element(buffer) == LK_F32 ? ((float *)got)[i] : ((double *)got)[i];
    free(got);
    lk_buffer_free(buffer);
    return (struct body *)doubles;
}

static void advance(lk_client *client, const char *partition, lk_nbody nbody, int jobs)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_nbody(client, policy_on(partition), &nbody, &plan));
    while (jobs--)
        run_patiently(client, plan);
    lk_plan_free(plan);
}

/* Their numbers fit either precision. */
static struct body *make_cloud(size_t count)
{
    float *numbers = sample_vector(count * LK_BODY_LENGTH, LK_F32, (unsigned short)count);
    double *bodies = calloc(count * LK_BODY_LENGTH + 1, sizeof *bodies);
    for (size_t i = 0; i < count * LK_BODY_LENGTH; i++)
        bodies[i] = i % LK_BODY_LENGTH == 6 ? fabsf(numbers[i]) : numbers[i];
    free(numbers);
    return (struct body *)bodies;
}

static const double DT = 0.125, GRAVITY = 0.75;

/* The error is judged by the sum of the pulls' sizes, and one pull that is lost or doubled exceeds it. */
static void check_body(const struct body *given, size_t count, size_t i, const struct body *got,
                       double softening, double epsilon)
{
    double pull[3] = {0}, sizes = 0, slack = 0;
    for (size_t j = 0; j < count; j++) {
        double d[3], squared = softening * softening;
        for (int k = 0; k < 3; k++) {
            d[k] = given[j].at[k] - given[i].at[k] + DT / 2 * (given[j].velocity[k] - given[i].velocity[k]);
            squared += d[k] * d[k];
        }
        for (int k = 0; k < 3 && j != i; k++)
            pull[k] += given[j].mass * d[k] / (squared * sqrt(squared));
        sizes += j != i ? given[j].mass / squared : 0;
        slack += j != i ? given[j].mass / (squared * sqrt(squared)) : 0;
    }
    double bound = epsilon * (4 + GRAVITY * DT * (8 * sizes + 4 * slack));
    for (int k = 0; k < 3; k++) {
        double velocity = given[i].velocity[k] + GRAVITY * DT * pull[k];
        double at = given[i].at[k] + DT / 2 * (given[i].velocity[k] + velocity);
        if (!(fabs(got->velocity[k] - velocity) <= bound && fabs(got->at[k] - at) <= bound))
            ck_abort_msg("body %zu of %zu is at %.17g with %.17g, not at %.17g with %.17g", i, count,
                         got->at[k], got->velocity[k], at, velocity);
    }
    if (got->mass != given[i].mass)
        ck_abort_msg("body %zu of %zu has another mass", i, count);
}

static void check_step(lk_client *client, size_t count, lk_element precision, lk_place place,
                       double softening)
{
    struct body *given = make_cloud(count);
    lk_buffer *bodies = upload(client, given, count, precision, place);
    advance(client, "shared", (lk_nbody){bodies, 1, DT, softening, .gravity = GRAVITY}, 1);
    struct body *got = download(client, bodies);
    for (size_t i = 0; i < count; i += i + 300 < count ? 1 + count / 300 : 1)
        check_body(given, count, i, &got[i], softening, precision == LK_F32 ? FLT_EPSILON : 4 * DBL_EPSILON);
    free(got), free(given);
}

CLIENT_TEST(a_step_matches_the_plain_sum, "")
{
    static const size_t counts[] = {0, 1, 2, 9, 33, 64, 65, 73, 128, 129, 513, 1025, 2500};
    for (unsigned i = 0; i < 4 * sizeof counts / sizeof *counts; i++)
        check_step(client, counts[i / 4], i & 1 ? LK_F32 : LK_F64, i % 3 ? LK_DEVICE : LK_SHARED,
                   i & 2 ? 0.25 : 0);
}

CLIENT_TEST(a_step_of_several_rounds_matches_it_too, "")
{
    bool gpu = strcmp(test_backend(), "cuda") == 0;
    check_step(client, gpu ? 24001 : 4200, LK_F64, LK_DEVICE, 0.25);
    for (size_t count = 3968; gpu && count < 50000; count = count * 3 + 1)
        check_step(client, count, LK_F32, LK_DEVICE, 0.25);
    if (gpu)
        check_step(client, 60001, LK_F32, LK_DEVICE, 0.25);
}

CLIENT_TEST(bits_depend_neither_on_the_workers_nor_on_the_jobs, "--sms 4 --partition one=1")
{
    const size_t counts[] = {5, 100, 700, strcmp(test_backend(), "cuda") == 0 ? 5000 : 1100};
    for (unsigned i = 0; i < 8; i++) {
        size_t count = counts[i / 2];
        int64_t steps = count < 10 ? 150 : 2;
        lk_element precision = i % 2 ? LK_F32 : LK_F64;
        struct body *given = make_cloud(count);
        lk_buffer *whole = upload(client, given, count, precision, LK_DEVICE),
                  *parts = upload(client, given, count, precision, LK_SHARED);
        advance(client, "one", (lk_nbody){whole, 3 * steps, 0.001, .softening = 0.1}, 1);
        advance(client, "shared", (lk_nbody){parts, steps, 0.001, .softening = 0.1}, 3);
        struct body *first = download(client, whole), *second = download(client, parts);
        ck_assert(isfinite(first->at[0]) && first->at[0] != given->at[0]);
        ck_assert(memcmp((void *)first, (void *)second, count * sizeof *first) == 0);
        free(first), free(second), free(given);
    }
}

/* Masses 3 and 1, farthest apart on an ellipse with a = 1 and e = 0.5. So the period is pi, and the energy
 * -1.5.
 */
static const double FARTHEST = 1.5, NEAREST = 0.5, ENERGY = -1.5;

static void start_orbit(struct body *pair)
{
    double speed = sqrt(4 * (2 / FARTHEST - 1));
    pair[0] = (struct body){{-FARTHEST / 4}, {0, -0.6 * speed / 4, -0.8 * speed / 4}, 3};
    pair[1] = (struct body){{3 * FARTHEST / 4}, {0, 0.6 * 3 * speed / 4, 0.8 * 3 * speed / 4}, 1};
}

static double squared_distance(const double *a, const double *b)
{
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

static double energy_of(const struct body *pair)
{
    double energy = -pair[0].mass * pair[1].mass / sqrt(squared_distance(pair[0].at, pair[1].at));
    for (int i = 0; i < 2; i++)
        energy += pair[i].mass * squared_distance(pair[i].velocity, (double[3]){0}) / 2;
    return energy;
}

CLIENT_TEST(two_bodies_keep_their_orbit_and_its_energy, "")
{
    enum { HALF_ORBIT = 1000 };
    struct body start[2];
    start_orbit(start);
    for (int i = 0; i < 4; i++) {
        int64_t halves = 20 + i / 2;
        bool single = i % 2;
        lk_buffer *bodies = upload(client, start, 2, single ? LK_F32 : LK_F64, LK_SHARED);
        advance(client, "shared", (lk_nbody){bodies, halves * HALF_ORBIT, .dt = M_PI / 2 / HALF_ORBIT}, 1);
        struct body *pair = download(client, bodies);
        ck_assert_double_eq_tol(energy_of(pair), ENERGY, single ? 2e-4 : 2e-5);
        double apart[] = {pair[1].at[0] - pair[0].at[0], pair[1].at[1] - pair[0].at[1],
                          pair[1].at[2] - pair[0].at[2]};
        ck_assert_double_lt(sqrt(squared_distance(apart, (double[3]){halves % 2 ? -NEAREST : FARTHEST})),
                            single ? 1e-2 : 2e-3);
        free(pair);
    }
}

CLIENT_TEST(a_chain_runs_time_back_to_the_start, "")
{
    struct body start[2], middle[2];
    start_orbit(start), start_orbit(middle);
    lk_buffer *bodies = upload(client, start, 2, LK_F64, LK_DEVICE),
              *y = upload(client, start, 2, LK_F64, LK_DEVICE);
    lk_arg steps = lk_arg_integer("steps", 100);
    lk_plan *plan =
        chain_plan(client, lk_policy_default(),
                   STEPS(LK_STEP("nbody", BUFFER(bodies), steps, lk_arg_input("dt", 0)),
                         LK_STEP("copy", lk_arg_buffer("x", bodies), BUFFER(y)),
                         LK_STEP("nbody", BUFFER(bodies), steps, lk_arg_formula("dt", "-input0"))));
    assert_ok(client, lk_plan_set_input(plan, 0, 0.01));
    run_patiently(client, plan);
    assert_ok(client, lk_nbody_once(client, lk_policy_default(), LK_F64, 2, middle,
                                    &(lk_nbody){.steps = 100, .dt = 0.01}));
    struct body *there = download(client, y), *back = download(client, bodies);
    ck_assert_double_gt(squared_distance(there[1].at, start[1].at), 0.5);
    ck_assert_double_eq(squared_distance(there[1].at, middle[1].at), 0);
    ck_assert_double_lt(squared_distance(back[1].at, start[1].at), 1e-26);
    free(there), free(back);
}

CLIENT_TEST(a_long_job_can_be_cancelled, "")
{
    struct body start[2];
    start_orbit(start);
    lk_plan *plan = NULL;
    lk_nbody nbody = {upload(client, start, 2, LK_F64, LK_DEVICE), INT32_MAX, .dt = 0.001};
    assert_ok(client, lk_plan_nbody(client, lk_policy_default(), &nbody, &plan));
    cancel_and_collect(client, start_running(client, plan));
}

CLIENT_TEST(mismatches_are_refused_with_both_numbers, "")
{
    const struct {
        lk_element element;
        size_t length;
        int64_t steps;
        lk_status status;
        const char *words;
    } cases[] = {
        {LK_F32, 20, 1, LK_ERR_ARGUMENT, "bodies has 20 elements, but it needs 7 for each body"},
        {LK_I32, 7, 1, LK_ERR_ARGUMENT, "f32 or f64, not i32"},
        {LK_F32, 7, 0, LK_ERR_ARGUMENT, "steps is 0"},
        {LK_F32, 70000, INT32_MAX, LK_ERR_LIMIT, "a job on 10000 bodies takes at most"},
    };
    lk_plan *plan = NULL;
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_nbody nbody = {buffer_new(client, LK_DEVICE, cases[i].element, cases[i].length, NULL),
                          cases[i].steps, .dt = 1};
        assert_refused(client, lk_plan_nbody(client, lk_policy_default(), &nbody, &plan), cases[i].status,
                       cases[i].words);
    }
}

SUITE(nbody)
{
    suite_add(a_step_matches_the_plain_sum, EACH_BACKEND);
    suite_add(a_step_of_several_rounds_matches_it_too, EACH_BACKEND);
    suite_add(bits_depend_neither_on_the_workers_nor_on_the_jobs, EACH_BACKEND);
    suite_add(two_bodies_keep_their_orbit_and_its_energy, EACH_BACKEND);
    suite_add(a_chain_runs_time_back_to_the_start, EACH_BACKEND);
    suite_add(a_long_job_can_be_cancelled, EACH_BACKEND);
    suite_add(mismatches_are_refused_with_both_numbers, ONCE);
}
