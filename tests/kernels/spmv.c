/* SpMV through liblk. The public matrices go through lkctl, in tests/client/lkctl. */
#include <math.h>
#include <stdlib.h>

#include "tests/daemon/scene.h"
#include "tests/kernels/sample.h"

/* A chunk holds 7168 entries and 2048 rows, and more if no row has over 7. */
static const struct shape shapes[] = {
    {.rows = 0, .cols = 0},
    {.rows = 0, .cols = 5},
    {.rows = 5000, .cols = 0},
    {.rows = 1, .cols = 1, .longest = 1, .every = 1},
    {.rows = 4099, .cols = 4099, .usual = 3, .band = 100},
    {.rows = 30000, .cols = 20000, .usual = 2},
    {.rows = 300, .cols = 700, .usual = 60},
    {.rows = 3000, .cols = 3000, .usual = 1, .longest = 900, .every = 131},
    {.rows = 7, .cols = 9000, .usual = 2, .longest = 7168, .every = 2},
    {.rows = 70, .cols = 9000, .usual = 2, .longest = 7169, .every = 2},
    {.rows = 3, .cols = 50000, .usual = 9, .longest = 300000, .every = 2},
    {.rows = 400000, .cols = 400000, .longest = 2, .every = 5, .band = 3},
};

static lk_spmv upload(lk_client *client, const struct sample *sample, lk_place x_place, lk_place y_place)
{
    const lk_csr *csr = &sample->csr;
    lk_spmv spmv = {.x = buffer_new(client, x_place, csr->precision, (size_t)csr->cols, sample->x),
                    .y = buffer_new(client, y_place, csr->precision, (size_t)csr->rows, NULL),
                    .alpha = 1};
    assert_ok(client, lk_matrix_from_csr(client, csr, &spmv.a));
    return spmv;
}

/* Runs the product over a y that holds `before`, or NaN for NULL. Returns y, for the caller to free. */
static void *multiply(lk_client *client, const char *partition, const lk_spmv *spmv, const void *before)
{
    lk_policy policy = lk_on_partition(lk_policy_default(), partition);
    lk_plan *poison = NULL, *plan = NULL;
    assert_ok(client, lk_plan_fill(client, policy, spmv->y, NAN, &poison));
    assert_ok(client, lk_plan_spmv(client, policy, spmv, &plan));
    assert_ok(client,
              before ? lk_buffer_write(spmv->y, 0, before, lk_buffer_size(spmv->y)) : lk_run(poison, NULL));
    assert_ok(client, lk_run(plan, NULL));
    return buffer_contents(client, spmv->y);
}

static void check_shape(struct shape shape, lk_element precision, lk_place place)
{
    lk_client *client = client_connect("ring");
    struct sample sample = sample_make(shape, precision, 1);
    lk_spmv spmv = upload(client, &sample, place, place);
    void *y = multiply(client, "shared", &spmv, NULL);
    sample_check(&sample, 1, 0, NULL, y);
    free(y);

    void *before = sample_vector((size_t)shape.rows, precision, 9);
    spmv.alpha = -1.5;
    spmv.beta = 0.25;
    y = multiply(client, "shared", &spmv, before);
    sample_check(&sample, spmv.alpha, spmv.beta, before, y);
    free(y);
    free(before);
    sample_free(&sample);
    lk_disconnect(client);
}

START_TEST(awkward_shapes_match_the_plain_product_and_beta_zero_ignores_nan)
{
    pid_t daemon = daemon_start("");
    for (unsigned i = 0; i < 4 * sizeof shapes / sizeof *shapes; i++)
        check_shape(shapes[i / 4], i % 2 ? LK_F32 : LK_F64, (lk_place)(i / 2 % 2));
    daemon_stop(daemon);
}
END_TEST

/* Chunks of the largest size, in several batches, with split rows among them. */
START_TEST(large_matrix_matches_the_plain_product)
{
    pid_t daemon = daemon_start("");
    check_shape((struct shape){1300000, 9000, .longest = 8000, .every = 100003}, LK_F64, LK_DEVICE);
    check_shape((struct shape){1300000, 1300000, .usual = 3, .band = 2}, LK_F32, LK_SHARED);
    daemon_stop(daemon);
}
END_TEST

START_TEST(same_bits_on_1_8_and_all_sms_through_ring_and_socket)
{
    static const char *const partitions[] = {"one", "eight", "shared"};
    pid_t daemon = daemon_start(ONE_AND_EIGHT);
    for (lk_element precision = LK_F32; precision <= LK_F64; precision++) {
        struct sample sample = sample_make((struct shape){9000, 6000, 20, 20000, 1999, 0}, precision, 2);
        void *first = NULL;
        for (unsigned way = 0; way < 12; way++) {
            lk_client *client = client_connect(way % 2 ? "socket" : "ring");
            lk_spmv spmv = upload(client, &sample, (lk_place)(way / 2 % 2), (lk_place)(way / 2 % 2));
            void *y = multiply(client, partitions[way / 4], &spmv, NULL);
            if (!first)
                sample_check(&sample, 1, 0, NULL, first = y);
            ck_assert_msg(memcmp(y, first, lk_buffer_size(spmv.y)) == 0, "way %u gives other bits", way);
            if (y != first)
                free(y);
            lk_disconnect(client);
        }
        free(first);
        sample_free(&sample);
    }
    daemon_stop(daemon);
}
END_TEST

/* A control loop: y must be whole the moment the job is done, and made from the x just written. */
CLIENT_TEST(each_turn_of_a_loop_sees_its_own_x, "--partition control=8")
{
    for (int32_t band = 0; band <= 64; band += 64) {
        struct sample sample = sample_make((struct shape){8000, 8000, 2, .band = band}, LK_F64, 3);
        lk_spmv spmv = upload(client, &sample, LK_SHARED, LK_SHARED);
        double *plain = multiply(client, "control", &spmv, NULL);
        double *x = lk_buffer_data(spmv.x), *y = lk_buffer_data(spmv.y);
        lk_plan *plan = NULL;
        assert_ok(client,
                  lk_plan_spmv(client, lk_on_partition(lk_policy_default(), "control"), &spmv, &plan));
        long wrong = 0, turns = strcmp(test_backend(), "cpu") == 0 ? 100 : 20000;
        for (long turn = 0; turn < turns; turn++) {
            /* A power of two scales the result exactly. */
            double scale = (double)(1 << turn % 7);
            for (int i = 0; i < 8000; i++)
                x[i] = scale * ((double *)sample.x)[i];
            assert_ok(client, lk_run(plan, NULL));
            for (int i = 8000; i--;)
                wrong += y[i] != scale * plain[i];
        }
        ck_assert_int_eq(wrong, 0);
        free(plain);
        sample_free(&sample);
    }
}

CLIENT_TEST(one_call_form_works_on_host_arrays, "")
{
    lk_csr a = {2, 3, (int64_t[]){0, 2, 3}, (int32_t[]){2, 0, 1}, .values = (double[]){1, 2, 3}};
    double y[] = {100, 200};
    assert_ok(client, lk_spmv_once(client, lk_policy_default(), &a, 2, (double[]){1, 10, 100}, 0.5, y));
    ck_assert(y[0] == 254 && y[1] == 160);
    await_status(client, "objects", 0);
}

CLIENT_TEST(bad_matrix_is_refused_with_the_cause, "")
{
    static const struct {
        int64_t cols, offsets[3];
        int32_t columns[3];
        const char *cause;
    } cases[] = {
        {3, {0, 2, 3}, {0, 1, 3}, "column 3 in row 1 is outside 0..2"},
        {3, {0, 2, 3}, {0, -1, 2}, "column -1 in row 0 is outside 0..2"},
        {3, {1, 2, 3}, {0, 1, 2}, "offsets must start at 0"},
        {3, {0, 9, 3}, {0, 1, 2}, "offsets fall from 9 to 3 at row 1"},
        {3, {0, 1, -3}, {0, 1, 2}, "number of entries"},
        {INT64_C(1) << 31, {0, 2, 3}, {0, 1, 2}, "cols is 2147483648, outside 0..2147483647"},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_csr csr = {2, cases[i].cols, cases[i].offsets, cases[i].columns, .values = (double[]){1, 2, 3}};
        lk_matrix *a = NULL;
        assert_refused(client, lk_matrix_from_csr(client, &csr, &a), LK_ERR_ARGUMENT, cases[i].cause);
    }
    await_status(client, "device_bytes", 0);
    await_status(client, "shared_bytes", 0);
}

CLIENT_TEST(wrong_vector_is_refused_with_both_lengths, "")
{
    struct sample sample = sample_make((struct shape){4, 6, .usual = 2}, LK_F64, 4);
    lk_spmv good = upload(client, &sample, LK_DEVICE, LK_DEVICE);
    lk_buffer *singles = buffer_new(client, LK_DEVICE, LK_F32, 6, NULL);
    lk_buffer *five = buffer_new(client, LK_SHARED, LK_F64, 5, NULL);
    const struct {
        lk_buffer *x, *y;
        const char *cause;
    } cases[] = {
        {five, good.y, "spmv: x has 5 elements, but it needs 6"},
        {good.x, five, "spmv: y has 5 elements, but it needs 4"},
        {singles, good.y, "x holds f32, but it needs f64"},
        {good.x, good.x, "x and y are one buffer"},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_spmv spmv = {.a = good.a, .x = cases[i].x, .y = cases[i].y};
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_spmv(client, lk_policy_default(), &spmv, &plan), LK_ERR_ARGUMENT,
                       cases[i].cause);
    }
    sample_free(&sample);
}

SUITE(spmv)
{
    suite_add(awkward_shapes_match_the_plain_product_and_beta_zero_ignores_nan, EACH_BACKEND);
    suite_add(large_matrix_matches_the_plain_product, EACH_BACKEND);
    suite_add(same_bits_on_1_8_and_all_sms_through_ring_and_socket, EACH_BACKEND);
    suite_add(each_turn_of_a_loop_sees_its_own_x, EACH_BACKEND);
    suite_add(one_call_form_works_on_host_arrays, ONCE);
    suite_add(bad_matrix_is_refused_with_the_cause, ONCE);
    suite_add(wrong_vector_is_refused_with_both_lengths, ONCE);
}
