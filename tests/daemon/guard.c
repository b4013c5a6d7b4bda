/* A guard holds its neighbours back, but never for good. */
#include "daemon/traffic.h"
#include "tests/daemon/scene.h"

#define OPTIONS "--sms 3 --partition control=1,guard"

static double guard_us(lk_client *client)
{
    return real_at(answer_to(client, "status"), "guard_us");
}

static lk_job keep_guard_busy(lk_client *client)
{
    lk_job job = start_running(client, endless_plan(client, policy_on("control")));
    await_that(guard_us(client) > 0);
    return job;
}

CLIENT_TEST(a_guard_pauses_only_around_its_own_jobs, OPTIONS)
{
    assert_served(client);
    ck_assert_double_eq(guard_us(client), 0);

    lk_job job = keep_guard_busy(client);
    await_that(guard_us(client) > 20000);
    cancel_and_collect(client, job);
    double paused_us = guard_us(client);
    usleep(5000);
    assert_served(client);
    ck_assert_double_eq(guard_us(client), paused_us);
}

CLIENT_TEST(a_heavy_neighbour_finishes_beside_an_endless_guarded_job, OPTIONS)
{
    /* On a GPU, the first is heavy on memory and the second on the bus. */
    enum { LENGTH = HEAVY_NEAR_BYTES / sizeof(double) + 1000 };
    static const lk_place places[] = {LK_DEVICE, LK_SHARED};
    lk_job guarded = keep_guard_busy(client);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        lk_buffer *x = buffer_new(client, places[i], LK_F64, LENGTH, NULL);
        lk_step steps[] = {{STEP("fill", lk_arg_buffer("y", x), lk_arg_real("value", 2))},
                           {STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", x))}};
        lk_plan *plan = NULL;
        assert_ok(client, lk_plan_create(client, lk_policy_default(), steps, 2, &plan));
        ck_assert_double_eq(run_patiently(client, plan).results[0].real, 4.0 * LENGTH);
    }
    assert_status(client, lk_poll(client, guarded, NULL), LK_PENDING);
}

CLIENT_TEST(bulk_transfers_arrive_intact_beside_an_endless_guarded_job, OPTIONS)
{
    /* Neither end falls on the edge of a piece. */
    enum { OFFSET = 13, BYTES = 2 * MAX_PIECE + 300007, WHOLE = OFFSET + BYTES + 5 };
    static unsigned char expected[WHOLE], got[WHOLE];
    for (uint32_t i = 0; i < BYTES; i++)
        expected[OFFSET + i] = (unsigned char)(i * 2654435761U >> 24);
    lk_job guarded = keep_guard_busy(client);
    lk_buffer *buffer = buffer_new(client, LK_DEVICE, LK_U8, WHOLE, NULL);
    assert_ok(client, lk_buffer_write(buffer, OFFSET, expected + OFFSET, BYTES));
    assert_ok(client, lk_buffer_read(buffer, 0, got, WHOLE));
    ck_assert(memcmp(got, expected, WHOLE) == 0);

    /* Without the guard the pieces are others, so that two faults cannot make up for each other. */
    cancel_and_collect(client, guarded);
    assert_ok(client, lk_partition_delete(client, "control"));
    assert_ok(client, lk_buffer_read(buffer, OFFSET, got, BYTES));
    ck_assert(memcmp(got, expected + OFFSET, BYTES) == 0);
}

CLIENT_TEST(a_guard_ends_with_its_partition_even_if_its_job_goes_on, OPTIONS)
{
    lk_job job = keep_guard_busy(client);
    assert_ok(client, lk_partition_delete(client, "control"));
    double paused_us = guard_us(client);
    usleep(5000);
    ck_assert_double_eq(guard_us(client), paused_us);
    cancel_and_collect(client, job);
}

SUITE(daemon_guard)
{
    suite_add(a_guard_pauses_only_around_its_own_jobs, ONCE);
    suite_add(a_heavy_neighbour_finishes_beside_an_endless_guarded_job, EACH_BACKEND);
    suite_add(bulk_transfers_arrive_intact_beside_an_endless_guarded_job, EACH_BACKEND);
    suite_add(a_guard_ends_with_its_partition_even_if_its_job_goes_on, ONCE);
}
