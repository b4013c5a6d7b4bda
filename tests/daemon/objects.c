/* Who owns an object, and how long it lives. */
#include <unistd.h>

#include "protocol/host_memory.h"
#include "tests/daemon/scene.h"

START_TEST(a_named_object_outlives_its_connection_until_it_is_dropped)
{
    static const double data[] = {1.5, -2, 3};
    pid_t daemon = daemon_start("");
    for (lk_place place = LK_SHARED; place <= LK_DEVICE; place++) {
        lk_client *maker = client_connect("ring"), *heir = client_connect("socket");
        assert_ok(maker, lk_buffer_keep(buffer_new(maker, place, LK_F64, 3, data), "kept"));
        lk_buffer *unnamed = buffer_new(maker, place, LK_F64, 3, NULL), *kept = NULL, *again = NULL;
        assert_refused(maker, lk_buffer_keep(unnamed, "kept"), LK_ERR_EXISTS, "\"kept\"");
        assert_refused(maker, lk_buffer_keep(unnamed, "a/b"), LK_ERR_ARGUMENT, "a name is 1 to 63");
        lk_disconnect(maker);
        await_status(heir, "objects", 1);

        assert_refused(heir, lk_matrix_open(heir, "kept", &(lk_matrix *){NULL}), LK_ERR_ARGUMENT,
                       "not a matrix");
        assert_ok(heir, lk_buffer_open(heir, "kept", &kept));
        assert_ok(heir, lk_drop(heir, "kept"));
        assert_refused(heir, lk_drop(heir, "kept"), LK_ERR_NOT_FOUND, "\"kept\"");
        assert_refused(heir, lk_buffer_open(heir, "kept", &again), LK_ERR_NOT_FOUND, "\"kept\"");

        double got[3];
        ck_assert_int_eq(lk_buffer_element(kept), LK_F64);
        assert_ok(heir, lk_buffer_read(kept, 0, got, sizeof got));
        ck_assert(got[0] == data[0] && got[1] == data[1] && got[2] == data[2]);
        lk_buffer_free(kept);
        await_empty(heir);
        lk_disconnect(heir);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(another_connections_handles_are_refused)
{
    pid_t daemon = daemon_start("");
    struct wire *owner = wire_open(), *other = wire_open();
    long buffer = wire_handle(owner, "create", "['buffer', {'place': 'shared', 'length': 8}]");
    long plan = wire_handle(owner, "plan", "[[{'kind': 'noop'}]]");
    wire_call(owner, "write", "[%ld, 0, 'original']", buffer);

    wire_ask(other, "read", "[%ld, 0, 8]", buffer);
    wire_ask(other, "write", "[%ld, 0, 'replaced']", buffer);
    wire_ask(other, "map", "[%ld]", buffer);
    wire_ask(other, "keep", "[%ld, 'mine']", buffer);
    wire_ask(other, "free", "[%ld]", buffer);
    wire_ask(other, "plan", "[[{'kind': 'fill', 'args': {'y': %ld}}]]", buffer);
    wire_ask(other, "create",
             "['matrix', {'rows': 0, 'cols': 0, 'offsets': %ld, 'columns': %ld, 'values': %ld}]", buffer,
             buffer, buffer);
    wire_ask(other, "run", "[%ld]", plan);
    wire_ask(other, "free", "[%ld]", plan);
    for (uint32_t i = 0; i < other->last_id; i++)
        wire_expect_error(other, LK_ERR_HANDLE, "this connection has no handle");
    ck_assert_uint_eq(other->received.count, 0);
    ck_assert_uint_eq(wire_call(other, "objects", "[]")->via.array.size, 0);

    ck_assert(value_equals(wire_call(owner, "read", "[%ld, 0, 8]", buffer), "original"));
    ck_assert_int_eq(wire_integer(wire_call(owner, "run", "[%ld]", plan), "status"), LK_OK);
    wire_close(other);
    wire_close(owner);
    daemon_stop(daemon);
}
END_TEST

START_TEST(jobs_keep_the_buffers_and_plans_that_are_freed_under_them)
{
    enum { LENGTH = 1 << 14, JOBS = 30 };
    pid_t daemon = daemon_start("");
    for (int t = 0; t < TRANSPORTS; t++) {
        lk_client *client = client_connect(transports[t]);
        lk_buffer *x = buffer_new(client, LK_SHARED, LK_F64, LENGTH, NULL);
        lk_buffer *y = buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL);
        lk_arg fill[] = {lk_arg_buffer("y", x), lk_arg_real("value", 3)};
        lk_arg both[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", y)};
        lk_step steps[] = {{"fill", fill, .arg_count = 2},
                           {"copy", both, .arg_count = 2, .repeat = 50},
                           {"dot", both, .arg_count = 2}};
        lk_plan *plan = NULL;
        assert_ok(client, lk_plan_create(client, lk_policy_default(), steps, 3, &plan));
        for (int job = 0; job < JOBS; job++)
            assert_ok(client, lk_submit(plan, NULL));
        lk_plan_free(plan);
        lk_buffer_free(x);
        lk_buffer_free(y);
        /* If the memory had been given back, this would land on it. */
        lk_buffer_free(buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL));
        for (int job = 0; job < JOBS; job++) {
            lk_completion done;
            assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, &done));
            ck_assert_double_eq(done.results[0].real, 9.0 * LENGTH);
        }
        await_empty(client);

        /* Those jobs may have been quick. This one is certain to be running. */
        y = buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL);
        fill[0] = lk_arg_buffer("y", y);
        steps[0].repeat = UINT32_MAX;
        assert_ok(client, lk_plan_create(client, lk_policy_default(), steps, 1, &plan));
        lk_job endless = start_running(client, plan);
        lk_buffer_free(y);
        lk_plan_free(plan);
        assert_status(client, lk_wait(client, endless, 20000, NULL), LK_PENDING);
        ck_assert_int_eq(status_integer(client, "objects"), 1);
        ck_assert_int_eq(status_integer(client, "plans"), 1);
        lk_disconnect(client);
    }
    lk_client *observer = client_connect("socket");
    await_empty(observer);
    lk_disconnect(observer);
    daemon_stop(daemon);
}
END_TEST

/* Untouched shared memory costs the host nothing, so the test can ask for most of what lkd allows. */
static size_t most_of_shared_memory(void)
{
    return host_memory_share() / 8 * 5;
}

START_TEST(freed_memory_is_there_for_the_next_request)
{
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    for (int round = 0; round < 300; round++) {
        long buffer = wire_handle(wire, "create", "['buffer', {'place': 'shared', 'length': %zu}]",
                                  most_of_shared_memory());
        wire_call(wire, "free", "[%ld]", buffer);
    }
    wire_ask(wire, "create", "['buffer', {'place': 'shared', 'length': %zu}]", 2 * most_of_shared_memory());
    wire_expect_error(wire, LK_ERR_MEMORY, "are free");
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

START_TEST(memory_for_converting_a_matrix_counts_against_the_limit)
{
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    /* Leaves room for the offsets as they are given, and not for their copy. */
    enum { ROWS = 1 << 24 };
    size_t limit = host_memory_share();
    wire_call(wire, "create", "['buffer', {'place': 'shared', 'length': %zu}]", limit - 6 * (size_t)ROWS);
    ask_for_tall_matrix(wire, ROWS);
    wire_expect_error(wire, LK_ERR_MEMORY, "are free");
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

SUITE(daemon_objects)
{
    suite_add(a_named_object_outlives_its_connection_until_it_is_dropped, ONCE);
    suite_add(another_connections_handles_are_refused, ONCE);
    suite_add(jobs_keep_the_buffers_and_plans_that_are_freed_under_them, EACH_BACKEND);
    suite_add(freed_memory_is_there_for_the_next_request, ONCE);
    suite_add(memory_for_converting_a_matrix_counts_against_the_limit, ONCE);
}
