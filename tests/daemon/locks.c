/* A named matrix gets new values from one connection while others multiply by it. */
#include "tests/daemon/scene.h"

#define OPTIONS "--sms 3 --partition one=1 --partition two=1"
enum { ROWS = 1 << 18, READERS = 2, BURST = 4, FLIPS = 4 };

/* The identity, under the name "a". */
static void keep_matrix(lk_client *client)
{
    static int64_t offsets[ROWS + 1];
    static int32_t columns[ROWS];
    static double values[ROWS];
    for (int32_t row = 0; row < ROWS; row++) {
        offsets[row + 1] = row + 1;
        columns[row] = row;
        values[row] = 1;
    }
    lk_matrix *a = NULL;
    assert_ok(client,
              lk_matrix_from_csr(client, &(lk_csr){ROWS, ROWS, offsets, columns, .values = values}, &a));
    assert_ok(client, lk_matrix_keep(a, "a"));
    lk_matrix_free(a);
}

static lk_arg open_matrix(lk_client *client)
{
    lk_matrix *a = NULL;
    assert_ok(client, lk_matrix_open(client, "a", &a));
    return lk_arg_matrix("a", a);
}

static lk_buffer *filled(lk_client *client, double value)
{
    lk_buffer *buffer = buffer_new(client, LK_DEVICE, LK_F64, ROWS, NULL);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_fill(client, lk_policy_default(), buffer, value, &plan));
    run_patiently(client, plan);
    return buffer;
}

static lk_plan *writing_plan(lk_client *client, lk_policy policy, double value, uint32_t repeat)
{
    lk_step step = {STEP("set_values", open_matrix(client), lk_arg_buffer("values", filled(client, value))),
                    .repeat = repeat};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, &step, 1, &plan));
    return plan;
}

/* Its result is the sum of the matrix's values. */
static lk_plan *summing_plan(lk_client *client, lk_policy policy)
{
    lk_arg ones = lk_arg_buffer("x", filled(client, 1)), y = lk_arg_buffer("y", filled(client, 0));
    lk_step steps[] = {{STEP("spmv", open_matrix(client), ones, y)}, {STEP("dot", ones, y)}};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, steps, 2, &plan));
    return plan;
}

/* Collects a job of a summing plan, which must have seen all ones or all twos. True for twos. */
static bool saw_twos(lk_client *client)
{
    lk_completion done;
    assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, &done));
    double mean = done.results[0].real / ROWS;
    ck_assert_msg(mean == 1 || mean == 2, "a product saw ones and twos, with a mean of %g", mean);
    return mean == 2;
}

CLIENT_TEST(a_product_sees_all_the_old_values_or_all_the_new, OPTIONS)
{
    keep_matrix(client);
    lk_plan *flips[] = {writing_plan(client, policy_on("shared"), 2, 1),
                        writing_plan(client, policy_on("shared"), 1, 1)};
    lk_client *readers[READERS] = {client_connect("ring"), client_connect("ring")};
    lk_plan *sums[READERS] = {summing_plan(readers[0], policy_on("one")),
                              summing_plan(readers[1], policy_at("two", 1))};
    for (int flip = 0; flip < 2 * FLIPS; flip++) {
        /* An odd number, so that each round ends with the other values. */
        for (int i = 0; i <= BURST; i++)
            submit(client, flips[(flip + i) % 2]);
        for (int i = 0; i < BURST * READERS; i++)
            submit(readers[i % READERS], sums[i % READERS]);
        for (int i = 0; i < BURST * READERS; i++)
            saw_twos(readers[i % READERS]);
        for (int i = 0; i <= BURST; i++)
            assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, NULL));
        submit(readers[0], sums[0]);
        ck_assert(saw_twos(readers[0]) == (flip % 2 == 0));
    }
    for (int i = 0; i < READERS; i++)
        lk_disconnect(readers[i]);
}

static lk_job start_waiting(lk_client *client, lk_plan *plan)
{
    lk_job job = submit(client, plan);
    assert_status(client, lk_wait(client, job, 30e3, NULL), LK_PENDING);
    return job;
}

CLIENT_TEST(a_waiting_job_outlasts_its_time_limit_its_partition_and_the_writers_client, OPTIONS)
{
    keep_matrix(client);
    lk_client *writer = client_connect("ring");
    start_running(writer, writing_plan(writer, policy_on("two"), 1, UINT32_MAX));
    lk_plan *limited = writing_plan(client, lk_with_time_limit_us(policy_on("one"), 1), 1, 1);
    cancel_and_collect(client, start_waiting(client, limited));

    lk_job job = start_waiting(client, summing_plan(client, lk_with_deadline_us(policy_on("one"), 20e3)));
    assert_ok(client, lk_partition_delete(client, "one"));
    assert_ok(client, lk_drop(client, "a"));
    lk_disconnect(writer);
    assert_status(client, lk_wait(client, job, PATIENCE_US, NULL), LK_LATE);
}

START_TEST(waiting_jobs_end_with_their_clients_and_with_the_daemon)
{
    pid_t daemon = daemon_start(OPTIONS);
    lk_client *client = client_connect("ring"), *leaver = client_connect("ring");
    keep_matrix(client);
    lk_plan *endless = writing_plan(client, policy_on("one"), 1, UINT32_MAX);
    start_running(client, endless);
    lk_job job = start_waiting(client, summing_plan(client, policy_on("two")));
    start_waiting(leaver, summing_plan(leaver, policy_on("two")));
    lk_disconnect(leaver);
    await_status(client, "connections", 1);
    assert_status(client, lk_poll(client, job, NULL), LK_PENDING);
    assert_ok(client, lk_detach(summing_plan(client, policy_on("two")), NULL, 0, NULL, &(uint64_t){0}));
    daemon_stop(daemon);
    lk_disconnect(client);
}
END_TEST

CLIENT_TEST(kinds_shows_who_reads_and_who_writes_a_matrix, "")
{
    const lk_info *kinds = lk_info_get(answer_to(client, "kinds"), "kinds");
    const lk_info *arguments = lk_info_get(info_named(kinds, "permute"), "arguments");
    ck_assert_str_eq(text_at(info_named(arguments, "a"), "access"), "read");
    ck_assert_str_eq(text_at(info_named(arguments, "b"), "access"), "write");
}

SUITE(daemon_locks)
{
    suite_add(a_product_sees_all_the_old_values_or_all_the_new, EACH_BACKEND);
    suite_add(a_waiting_job_outlasts_its_time_limit_its_partition_and_the_writers_client, EACH_BACKEND);
    suite_add(waiting_jobs_end_with_their_clients_and_with_the_daemon, EACH_BACKEND);
    suite_add(kinds_shows_who_reads_and_who_writes_a_matrix, ONCE);
}
