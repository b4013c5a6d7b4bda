/* Clients and partitions do not hold each other up. */
#include <poll.h>

#include "tests/daemon/scene.h"

START_TEST(partitions_run_jobs_at_the_same_time)
{
    pid_t daemon = daemon_start("--partition left=1 --partition right=1");
    for (int t = 0; t < TRANSPORTS; t++) {
        /* One client: on a single partition its second job would wait for the first. */
        lk_client *client = client_connect(transports[t]);
        lk_job endless = start_running(client, endless_plan(client, policy_on(t ? "left" : "right")));
        run_patiently(client, noop_plan(client, policy_on(t ? "right" : "left")));
        run_patiently(client, noop_plan(client, policy_on("shared")));
        assert_status(client, lk_poll(client, endless, NULL), LK_PENDING);
        lk_disconnect(client);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(many_clients_of_one_partition_all_get_their_jobs_done)
{
    enum { CLIENTS = 3 * RANKS, JOBS = 40, LENGTH = 3000 };
    pid_t daemon = daemon_start("--partition small=2");
    lk_client *clients[CLIENTS];
    lk_plan *plans[CLIENTS];
    for (int c = 0; c < CLIENTS; c++) {
        lk_client *client = clients[c] = client_connect(transports[c % TRANSPORTS]);
        lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL);
        lk_arg fill[] = {lk_arg_buffer("y", x), lk_arg_input("value", 0)};
        lk_arg dot[] = {lk_arg_buffer("x", x), lk_arg_buffer("y", x)};
        lk_step steps[] = {{"fill", fill, .arg_count = 2}, {"dot", dot, .arg_count = 2}};
        assert_ok(client, lk_plan_create(client, policy_on("small"), steps, 2, &plans[c]));
    }
    for (int value = 0; value < JOBS * CLIENTS; value++) {
        lk_plan_set_input(plans[value % CLIENTS], 0, value);
        assert_ok(clients[value % CLIENTS], lk_submit(plans[value % CLIENTS], NULL));
    }
    for (int value = 0; value < JOBS * CLIENTS; value++) {
        lk_client *client = clients[value % CLIENTS];
        lk_completion done;
        assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, &done));
        ck_assert_double_eq(done.results[0].real, (double)LENGTH * value * value);
    }
    for (int c = 0; c < CLIENTS; c++)
        lk_disconnect(clients[c]);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_short_job_gets_past_endless_ones_on_a_single_worker)
{
    enum { HOGS = RANKS + 1 };
    pid_t daemon = daemon_start("--partition one=1");
    lk_client *hasty = client_connect("ring"), *hogs[HOGS];
    lk_plan *plan = noop_plan(hasty, policy_on("one"));
    for (int h = 0; h < HOGS; h++) {
        hogs[h] = client_connect(transports[h % TRANSPORTS]);
        start_running(hogs[h], endless_plan(hogs[h], policy_on("one")));
        for (int job = 0; job < 5; job++)
            run_patiently(hasty, plan);
    }
    for (int h = 0; h < HOGS; h++) {
        assert_status(hogs[h], lk_poll(hogs[h], LK_ANY_JOB, NULL), LK_PENDING);
        lk_disconnect(hogs[h]);
    }
    lk_disconnect(hasty);
    daemon_stop(daemon);
}
END_TEST

static void status_answers_inside_a_write(struct wire *wire, long buffer)
{
    static char half[MAX_PIECE / 2];
    msgpack_packer *packer = &wire->stream.packer;
    pack_request(packer, 0, "write", 3);
    msgpack_pack_long(packer, buffer);
    msgpack_pack_int(packer, 0);
    msgpack_pack_bin(packer, 2 * sizeof half);
    ck_assert_int_eq(stream_send(&wire->stream, &(struct cause){0}), LK_OK);
    wire_send(wire, half, sizeof half);

    struct outcome status = shell("lkctl status");
    ck_assert_int_eq(status.status, 0);
    assert_contains(status.out, test_backend());
    ck_assert(!wire_has_news(wire));
    wire_send(wire, half, sizeof half);
    wire_result(wire);
}

START_TEST(status_answers_during_a_large_upload)
{
    enum { ROWS = 1 << 22 };
    pid_t daemon = daemon_start("");
    lk_client *observer = client_connect("socket");
    struct wire *wire = wire_open();
    long offsets = wire_handle(wire, "create",
                               "['buffer', {'place': 'shared', 'element': 'i64', 'length': %d}]", ROWS + 1);
    long none = wire_handle(wire, "create", "['buffer', {'length': 0}]");
    status_answers_inside_a_write(wire, offsets);

    /*
     * A status that counts the matrix was made after its conversion began. If the matrix's own reply has
     * still not come, it was made before that ended. A loaded machine can miss the moment, so there are more
     * tries.
     */
    bool answered_meanwhile = false;
    for (int tries = 0; tries < 50 && !answered_meanwhile; tries++) {
        await_status(observer, "objects", 2);
        wire_ask(wire, "create",
                 "['matrix', {'rows': %d, 'cols': 1, 'offsets': %ld, 'columns': %ld, 'values': %ld}]", ROWS,
                 offsets, none, none);
        await_status(observer, "objects", 3);
        answered_meanwhile = !wire_has_news(wire);
        wire_call(wire, "free", "[%ld]", wire_integer(wire_result(wire), "handle"));
    }
    ck_assert(answered_meanwhile);
    wire_close(wire);
    lk_disconnect(observer);
    daemon_stop(daemon);
}
END_TEST

/* As many loads as lkd has threads. If they took them all, the read would have to wait for one to end. */
START_TEST(small_requests_are_answered_during_many_large_loads)
{
    enum { LOADS = 4 };
    pid_t daemon = daemon_start("");
    lk_client *client = client_connect("socket");
    lk_buffer *buffer = buffer_new(client, LK_DEVICE, LK_F64, 1, NULL);
    struct wire *wires[LOADS];
    for (int i = 0; i < LOADS; i++)
        ask_for_tall_matrix(wires[i] = wire_open(), 20000000);
    await_status(client, "objects", 1 + 3 * LOADS);
    free(buffer_contents(client, buffer));
    for (int i = 0; i < LOADS; i++) {
        ck_assert(!wire_has_news(wires[i]));
        wire_close(wires[i]);
    }
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_client_that_never_reads_stalls_only_itself)
{
    static const char ask_kinds[] = "\x94\x00\x01\xa5kinds\x90";
    pid_t daemon = daemon_start("");
    lk_client *other = client_connect("ring");
    struct wire *deaf = wire_open();
    /* A daemon that went on reading would have to keep every answer. */
    int asked = 0;
    while (poll(&(struct pollfd){deaf->stream.fd, POLLOUT, 0}, 1, 200) == 1) {
        wire_send(deaf, ask_kinds, sizeof ask_kinds - 1);
        ck_assert_int_lt(++asked, 50000);
    }
    assert_served(other);
    while (asked--)
        ck_assert_ptr_nonnull(value_get(wire_result(deaf), "kinds"));

    long buffer = wire_handle(deaf, "create", "['buffer', {'length': %d}]", MAX_PIECE);
    for (int i = 0; i < 8; i++)
        wire_ask(deaf, "read", "[%ld, 0, %d]", buffer, MAX_PIECE);
    assert_served(other);
    wire_close(deaf);
    await_empty(other);
    lk_disconnect(other);
    daemon_stop(daemon);
}
END_TEST

CLIENT_TEST(hundreds_of_idle_connections_are_each_served_when_they_wake, "")
{
    enum { IDLE = 300 };
    lk_client *clients[IDLE];
    lk_plan *plans[IDLE];
    for (int c = 0; c < IDLE; c++) {
        clients[c] = client_connect("ring");
        plans[c] = noop_plan(clients[c], lk_policy_default());
    }
    assert_served(client);
    for (int c = 0; c < IDLE; c += 30)
        run_patiently(clients[c], plans[c]);
    for (int c = 0; c < IDLE; c++)
        submit(clients[c], plans[c]);
    for (int c = 0; c < IDLE; c++)
        assert_ok(clients[c], lk_wait(clients[c], LK_ANY_JOB, PATIENCE_US, NULL));
    for (int c = 0; c < IDLE; c++)
        lk_disconnect(clients[c]);
    await_empty(client);
}

CLIENT_TEST(status_warns_while_another_process_time_slices_with_lkd, "--idle never")
{
    usleep(500000);
    ck_assert_uint_eq(lk_info_count(lk_info_get(answer_to(client, "status"), "warnings")), 0);
    /* The warning outlasts its cause by some seconds. */
    ck_assert_int_eq(shell("lkd --backend cuda --idle never -- sleep 0.7").status, 0);
    const lk_info *warnings = lk_info_get(answer_to(client, "status"), "warnings");
    assert_contains(lk_info_text(lk_info_at(warnings, 0)), "another process time-slices with lkd");
}

SUITE(daemon_sharing)
{
    suite_add(partitions_run_jobs_at_the_same_time, EACH_BACKEND);
    suite_add(many_clients_of_one_partition_all_get_their_jobs_done, EACH_BACKEND);
    suite_add(a_short_job_gets_past_endless_ones_on_a_single_worker, EACH_BACKEND);
    suite_add(status_answers_during_a_large_upload, EACH_BACKEND);
    suite_add(small_requests_are_answered_during_many_large_loads, ONCE);
    suite_add(a_client_that_never_reads_stalls_only_itself, ONCE);
    suite_add(hundreds_of_idle_connections_are_each_served_when_they_wake, EACH_BACKEND);
    suite_add(status_warns_while_another_process_time_slices_with_lkd, GPU_ONLY);
}
