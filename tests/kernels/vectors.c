/* fill, copy and dot, and the buffers under them. */
#include <math.h>
#include <stdlib.h>

#include "tests/daemon/scene.h"

/* Around the sizes of a 16-byte access, of a tile over PCIe, and of a tile in device memory. */
static const size_t lengths[] = {0, 1, 3, 2047, 2049, 8192, 8193, 16385, 100003};
enum { LENGTHS = sizeof lengths / sizeof *lengths };

static double *random_doubles(size_t length, unsigned short seed)
{
    double *values = malloc((length + 1) * sizeof *values);
    for (unsigned short state[3] = {seed, 7, 9}; length--;)
        values[length] = erand48(state) - 0.5;
    return values;
}

static lk_completion run_once(lk_client *client, lk_plan *plan)
{
    lk_completion completion;
    assert_ok(client, lk_run(plan, &completion));
    lk_plan_free(plan);
    return completion;
}

/* Fills a new buffer, and expects each element to have the bytes at `expected`. */
static void check_fill(lk_client *client, lk_place place, lk_element element, size_t length, double value,
                       const void *expected)
{
    lk_buffer *y = buffer_new(client, place, element, length, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_fill(client, lk_policy_default(), y, value, &plan));
    run_once(client, plan);
    char *got = buffer_contents(client, y);
    size_t size = length ? lk_buffer_size(y) / length : 0, wrong = 0;
    for (size_t i = 0; i < length; i++)
        wrong += memcmp(got + i * size, expected, size) != 0;
    ck_assert_msg(wrong == 0, "%zu of %zu elements of type %d are not %g", wrong, length, element, value);
    free(got);
    lk_buffer_free(y);
}

CLIENT_TEST(fill_sets_every_element_of_every_type, "")
{
    for (unsigned i = 0; i < LENGTHS; i++) {
        check_fill(client, LK_DEVICE, LK_F64, lengths[i], -2.5, &(double){-2.5});
        check_fill(client, LK_SHARED, LK_F32, lengths[i], 0.1, &(float){0.1F});
        check_fill(client, (lk_place)(i % 2), LK_C64, lengths[i], 0.1, (float[]){0.1F, 0});
        check_fill(client, (lk_place)(i % 2), LK_C128, lengths[i], -2.5, (double[]){-2.5, 0});
    }
    check_fill(client, LK_DEVICE, LK_U8, 1001, 300, &(uint8_t){255});
    check_fill(client, LK_DEVICE, LK_I32, 7, -7.9, &(int32_t){-7});
    check_fill(client, LK_DEVICE, LK_I32, 7, -1e30, &(int32_t){INT32_MIN});
    check_fill(client, LK_DEVICE, LK_I32, 7, NAN, &(int32_t){0});
    check_fill(client, LK_DEVICE, LK_U32, 7, -1, &(uint32_t){0});
    check_fill(client, LK_DEVICE, LK_I64, 7, INFINITY, &(int64_t){INT64_MAX});
    check_fill(client, LK_DEVICE, LK_U64, 7, 0x1p63, &(uint64_t){UINT64_C(1) << 63});
}

CLIENT_TEST(new_buffer_shows_nothing_of_an_old_one, "")
{
    enum { LENGTH = 20001 };
    for (int round = 0; round < 6; round++) {
        lk_place place = round % 2 ? LK_SHARED : LK_DEVICE;
        check_fill(client, place, LK_F64, LENGTH, 42, &(double){42});
        await_status(client, "objects", 0);
        lk_buffer *fresh = buffer_new(client, place, LK_F64, LENGTH, NULL);
        static const double zeros[LENGTH];
        double *got = buffer_contents(client, fresh);
        ck_assert_mem_eq(got, zeros, sizeof zeros);
        free(got);
        lk_buffer_free(fresh);
    }
}

CLIENT_TEST(copy_moves_any_length_between_any_places, "")
{
    for (unsigned i = 0; i < 4 * LENGTHS; i++) {
        size_t bytes = lengths[i / 4] * 7;
        double *data = random_doubles(lengths[i / 4], (unsigned short)i);
        lk_buffer *x = buffer_new(client, (lk_place)(i % 2), LK_BYTES, bytes, data);
        lk_buffer *y = buffer_new(client, (lk_place)(i / 2 % 2), LK_BYTES, bytes, NULL);
        lk_plan *plan = NULL;
        assert_ok(client, lk_plan_copy(client, lk_policy_default(), x, y, &plan));
        run_once(client, plan);
        void *got = buffer_contents(client, y);
        ck_assert_msg(memcmp(got, data, bytes) == 0, "a copy of %zu bytes differs", bytes);
        free(got);
        free(data);
        lk_buffer_free(x);
        lk_buffer_free(y);
    }
}

static double dot_of(lk_client *client, lk_buffer *x, lk_buffer *y)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_dot(client, lk_policy_default(), x, y, &plan));
    return run_once(client, plan).results[0].real;
}

START_TEST(dot_matches_a_plain_sum)
{
    pid_t daemon = daemon_start("");
    for (unsigned i = 0; i < LENGTHS; i++) {
        lk_client *client = client_connect(i % 2 ? "ring" : "socket");
        size_t length = lengths[i];
        double *x = random_doubles(length, 1), *y = random_doubles(length, 2), once = NAN;
        float *narrow = malloc((length + 1) * sizeof *narrow);
        long double sum = 0, squares = 0;
        for (size_t k = 0; k < length; k++) {
            sum += (long double)x[k] * y[k];
            narrow[k] = (float)x[k];
            squares += (long double)narrow[k] * narrow[k];
        }
        double tolerance = 1e-15 * (double)(length + 1);
        lk_buffer *singles = buffer_new(client, LK_DEVICE, LK_F32, length, narrow);
        ck_assert_double_eq_tol(dot_of(client, buffer_new(client, LK_DEVICE, LK_F64, length, x),
                                       buffer_new(client, LK_SHARED, LK_BYTES, length * sizeof *y, y)),
                                (double)sum, tolerance);
        ck_assert_double_eq_tol(dot_of(client, singles, singles), (double)squares, tolerance);
        assert_ok(client, lk_dot_once(client, lk_policy_default(), length, x, y, &once));
        ck_assert_double_eq_tol(once, (double)sum, tolerance);
        free(x);
        free(y);
        free(narrow);
        lk_disconnect(client);
    }
    daemon_stop(daemon);
}
END_TEST

/* More terms than two levels of tiles hold. */
CLIENT_TEST(dot_sums_through_three_phases, "")
{
    enum { LENGTH = 8192 * 8192 + 5 };
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F32, LENGTH, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_fill(client, lk_policy_default(), x, 3, &plan));
    run_once(client, plan);
    ck_assert_double_eq(dot_of(client, x, x), 9.0 * LENGTH);
}

/* Each SM reads the same bytes job after job, so one that kept them in a cache would give an old sum. */
CLIENT_TEST(rewritten_buffer_is_read_afresh_on_every_sm, "--partition one=1")
{
    enum { LENGTH = 8192 * 140 };
    float *values = malloc(LENGTH * sizeof *values);
    for (unsigned variant = 0; variant < 4; variant++) {
        size_t length = variant < 2 ? LENGTH : 100;
        lk_buffer *x = buffer_new(client, (lk_place)(variant % 2), LK_F32, length, NULL);
        lk_plan *plan = NULL;
        assert_ok(client,
                  lk_plan_dot(client, lk_on_partition(lk_policy_default(), variant < 2 ? "shared" : "one"), x,
                              x, &plan));
        for (unsigned round = 1; round <= 12; round++) {
            for (size_t i = 0; i < length; i++)
                values[i] = (float)round;
            assert_ok(client, lk_buffer_write(x, 0, values, lk_buffer_size(x)));
            lk_completion completion;
            assert_ok(client, lk_run(plan, &completion));
            ck_assert_double_eq(completion.results[0].real, (double)length * round * round);
        }
    }
    free(values);
}

CLIENT_TEST(mismatched_buffers_are_refused_with_the_cause, "")
{
    lk_policy policy = lk_policy_default();
    lk_buffer *five = buffer_new(client, LK_DEVICE, LK_F64, 5, NULL),
              *six = buffer_new(client, LK_DEVICE, LK_F64, 6, NULL);
    lk_buffer *integers = buffer_new(client, LK_DEVICE, LK_I64, 5, NULL);
    lk_buffer *odd = buffer_new(client, LK_DEVICE, LK_BYTES, 41, NULL), *huge = NULL;
    lk_plan *plan = NULL;
    assert_refused(client, lk_plan_copy(client, policy, five, six, &plan), LK_ERR_ARGUMENT,
                   "y has 6 elements, but it needs 5");
    assert_refused(client, lk_plan_copy(client, policy, five, five, &plan), LK_ERR_ARGUMENT, "one buffer");
    assert_refused(client, lk_plan_dot(client, policy, five, integers, &plan), LK_ERR_ARGUMENT,
                   "y holds i64");
    assert_refused(client, lk_plan_dot(client, policy, integers, integers, &plan), LK_ERR_ARGUMENT,
                   "f32 or f64");
    lk_buffer *pairs = buffer_new(client, LK_DEVICE, LK_C64, 5, NULL);
    assert_refused(client, lk_plan_dot(client, policy, pairs, pairs, &plan), LK_ERR_ARGUMENT,
                   "f32 or f64, not c64");
    assert_refused(client, lk_plan_dot(client, policy, five, pairs, &plan), LK_ERR_ARGUMENT, "y holds c64");
    assert_refused(client, lk_plan_fill(client, policy, odd, 1, &plan), LK_ERR_ARGUMENT, "41 bytes");
    assert_refused(client, lk_plan_fill(client, policy, NULL, 1, &plan), LK_ERR_ARGUMENT, "y is missing");
    assert_refused(client, lk_buffer_create_typed(client, LK_DEVICE, LK_F64, (size_t)1 << 40, &huge),
                   LK_ERR_MEMORY, "are free");
}

SUITE(vectors)
{
    suite_add(fill_sets_every_element_of_every_type, EACH_BACKEND);
    suite_add(new_buffer_shows_nothing_of_an_old_one, EACH_BACKEND);
    suite_add(copy_moves_any_length_between_any_places, EACH_BACKEND);
    suite_add(dot_matches_a_plain_sum, EACH_BACKEND);
    suite_add(dot_sums_through_three_phases, EACH_BACKEND);
    suite_add(rewritten_buffer_is_read_afresh_on_every_sm, EACH_BACKEND);
    suite_add(mismatched_buffers_are_refused_with_the_cause, ONCE);
}
