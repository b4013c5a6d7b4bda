/* The `jobs` query. */
#include "tests/daemon/scene.h"

static const lk_info *listed(lk_client *client, size_t index)
{
    return lk_info_at(answer_to(client, "jobs"), index);
}

TRANSPORT_TEST(jobs_shows_another_clients_jobs_in_order_with_their_policies, "--sms 2")
{
    lk_client *observer = client_connect("socket");
    ck_assert_ptr_null(listed(observer, 0));
    assert_ok(client, lk_partition_create(client, "side", &(lk_partition){.sms = 1}));
    lk_buffer *y = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    lk_plan *fill = NULL;
    assert_ok(client,
              lk_plan_fill(client, lk_with_deadline_us(policy_at("side", -3), PATIENCE_US), y, 0, &fill));
    double began = seconds_now();
    lk_job blocker = start_running(client, endless_plan(client, policy_at("side", 7))),
           job = submit(client, fill);
    await_that(listed(observer, 1) && strcmp(text_at(listed(observer, 0), "state"), "running") == 0);

    const lk_info *jobs = answer_to(observer, "jobs"), *first = lk_info_at(jobs, 0),
                  *second = lk_info_at(jobs, 1);
    ck_assert_uint_eq(lk_info_count(jobs), 2);
    ck_assert_str_eq(text_at(first, "kind"), "noop");
    ck_assert_int_eq(integer_at(first, "priority"), 7);
    ck_assert_double_eq(real_at(first, "deadline_us"), 0);
    ck_assert_double_le(real_at(first, "age_us"), (seconds_now() - began) * 1e6);
    ck_assert_double_gt(real_at(first, "age_us"), real_at(second, "age_us"));
    ck_assert_int_lt(integer_at(first, "id"), integer_at(second, "id"));
    ck_assert_str_eq(text_at(second, "state"), "queued");
    ck_assert_str_eq(text_at(second, "kind"), "fill");
    ck_assert_str_eq(text_at(second, "partition"), "side");
    ck_assert_int_eq(integer_at(second, "priority"), -3);
    ck_assert_double_eq(real_at(second, "deadline_us"), PATIENCE_US);
    ck_assert_int_eq(integer_at(second, "pid"), getpid());
    ck_assert(!integer_at(second, "detached"));

    assert_ok(client, lk_partition_delete(client, "side"));
    ck_assert_str_eq(text_at(listed(observer, 1), "partition"), "shared");
    cancel_and_collect(client, blocker);
    assert_ok(client, lk_wait(client, job, PATIENCE_US, NULL));
    ck_assert_ptr_null(listed(observer, 0));
    lk_disconnect(observer);
}

CLIENT_TEST(a_detached_job_is_listed_with_its_outcome_until_it_is_forgotten, "--sms 2 --partition side=1")
{
    static const char *const states[] = {"done", "cancelled", "timed out"};
    uint64_t ids[3] = {0};
    assert_ok(client, lk_detach(noop_plan(client, policy_on("side")), NULL, 0, NULL, &ids[0]));
    ids[1] = detach_endless(client, policy_on("side"));
    ids[2] = detach_endless(client, lk_with_time_limit_us(policy_on("side"), 1));
    assert_ok(client, lk_cancel_id(client, ids[1]));
    for (int i = 0; i < 3; i++) {
        ck_assert_int_ne(lk_detached_wait(client, ids[i], PATIENCE_US, NULL, NULL), LK_PENDING);
        const lk_info *job = listed(client, 0);
        ck_assert_uint_eq(integer_at(job, "id"), ids[i]);
        ck_assert_str_eq(text_at(job, "state"), states[i]);
        ck_assert_str_eq(text_at(job, "partition"), "side");
        ck_assert(integer_at(job, "detached"));
        assert_ok(client, lk_detached_free(client, ids[i]));
    }
    ck_assert_ptr_null(listed(client, 0));
}

CLIENT_TEST(jobs_lists_each_job_once_while_jobs_and_clients_come_and_go, "--sms 2")
{
    enum { ROUNDS = 30, JOBS = 100 };
    struct wire *lister = wire_open();
    for (int round = 0; round < ROUNDS; round++) {
        lk_client *passing = client_connect(transports[round % TRANSPORTS]);
        lk_plan *plan = noop_plan(passing, lk_policy_default());
        uint64_t id = 0;
        assert_ok(passing, lk_detach(noop_plan(passing, lk_policy_default()), NULL, 0, NULL, &id));
        for (int job = 0; job < JOBS; job++)
            submit(passing, plan);
        wire_ask(lister, "jobs", "[]");
        lk_disconnect(passing);
        assert_ok(client, lk_detached_free(client, id));

        const msgpack_object_array *jobs = &wire_result(lister)->via.array;
        for (uint32_t i = 1; i < jobs->size; i++)
            ck_assert_int_lt(wire_integer(&jobs->ptr[i - 1], "id"), wire_integer(&jobs->ptr[i], "id"));
    }
    wire_ask(lister, "jobs", "[]");
    wire_close(lister);
    await_empty(client);
}

CLIENT_TEST(a_listing_that_is_cut_short_has_every_detached_job, "--sms 1")
{
    enum { CLIENTS = MAX_LISTED / LK_MAX_JOBS + 1 };
    uint64_t ended = 0;
    assert_ok(client, lk_detach(noop_plan(client, lk_policy_default()), NULL, 0, NULL, &ended));
    assert_ok(client, lk_detached_wait(client, ended, PATIENCE_US, NULL, NULL));
    lk_client *others[CLIENTS];
    for (int c = 0; c < CLIENTS; c++) {
        others[c] = client_connect("ring");
        lk_plan *plan = endless_plan(others[c], lk_policy_default());
        for (int job = 0; job < LK_MAX_JOBS; job++)
            submit(others[c], plan);
    }
    detach_endless(client, lk_policy_default());

    const lk_info *jobs = answer_to(client, "jobs");
    ck_assert_uint_eq(lk_info_count(jobs), MAX_LISTED);
    int64_t detached = 0;
    for (size_t i = 0; i < MAX_LISTED; i++)
        detached += integer_at(lk_info_at(jobs, i), "detached");
    ck_assert_int_eq(detached, 2);
    for (int c = 0; c < CLIENTS; c++)
        lk_disconnect(others[c]);
}

SUITE(daemon_jobs)
{
    suite_add(a_listing_that_is_cut_short_has_every_detached_job, ONCE);
    suite_add(jobs_shows_another_clients_jobs_in_order_with_their_policies, ONCE);
    suite_add(a_detached_job_is_listed_with_its_outcome_until_it_is_forgotten, ONCE);
    suite_add(jobs_lists_each_job_once_while_jobs_and_clients_come_and_go, ONCE);
}
