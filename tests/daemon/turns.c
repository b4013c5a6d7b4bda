/* Connections take turns at the server, and lose nothing by it. */
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/server/turns.h"
#include "tests/daemon/scene.h"

/* Together they fit one read, and take many turns. */
enum { REQUESTS = 200, MAPS = 100 };

/* Handles are numbered in the order in which lkd makes them, whoever asks. */
static struct wire *open_with_named_buffer(void)
{
    struct wire *wire = wire_open();
    wire_call(wire, "keep", "[%ld, 'b']", wire_handle(wire, "create", "['buffer', {'length': 8}]"));
    return wire;
}

static void send_opens(struct wire *wire, size_t piece)
{
    enum { BYTES = 11 };
    char requests[REQUESTS][BYTES];
    for (int i = 0; i < REQUESTS; i++)
        memcpy(requests[i], "\x94\x00\x01\xa4open\x91\xa1\x62", BYTES);
    for (size_t sent = 0, left; (left = sizeof requests - sent); sent += piece < left ? piece : left)
        wire_send(wire, (char *)requests + sent, piece < left ? piece : left);
}

/* Gives the last handle. */
static long take_opens(struct wire *wire)
{
    long last = 0;
    for (int i = 0; i < REQUESTS; i++) {
        struct message reply = wire_next(wire);
        ck_assert_int_eq(reply.error->type, MSGPACK_OBJECT_NIL);
        long handle = wire_integer(reply.result, "handle");
        ck_assert_int_gt(handle, last);
        last = handle;
    }
    return last;
}

START_TEST(a_request_does_not_wait_for_all_that_another_client_sent_before_it)
{
    pid_t daemon = daemon_start("");
    struct wire *polite = open_with_named_buffer(), *chatty = wire_open();
    wire_call(chatty, "version", "[]");
    process_freeze(daemon);
    send_opens(chatty, SIZE_MAX);
    wire_ask(polite, "open", "['b']");
    kill(daemon, SIGCONT);
    long handle = wire_integer(wire_result(polite), "handle");
    ck_assert_int_lt(handle, take_opens(chatty));
    wire_close(chatty);
    wire_close(polite);
    daemon_stop(daemon);
}
END_TEST

/* Each of these replies has to be sent before the next request is taken. */
START_TEST(nor_does_it_wait_for_requests_that_are_answered_with_descriptors)
{
    pid_t daemon = daemon_start("");
    struct wire *polite = open_with_named_buffer(), *chatty = wire_open();
    long shared = wire_handle(chatty, "create", "['buffer', {'place': 'shared', 'length': 8}]");
    process_freeze(daemon);
    for (int i = 0; i < MAPS; i++)
        wire_ask(chatty, "map", "[%ld]", shared);
    wire_ask(chatty, "open", "['b']");
    wire_ask(polite, "open", "['b']");
    kill(daemon, SIGCONT);
    long handle = wire_integer(wire_result(polite), "handle");
    for (int i = 0; i < MAPS; i++)
        wire_result(chatty);
    ck_assert_int_lt(handle, wire_integer(wire_result(chatty), "handle"));
    wire_close(chatty);
    wire_close(polite);
    daemon_stop(daemon);
}
END_TEST

START_TEST(requests_sent_in_pieces_of_any_size_are_all_answered)
{
    static const size_t pieces[] = {1, 7, 11, 64, 65, SIZE_MAX};
    pid_t daemon = daemon_start("");
    wire_close(open_with_named_buffer());
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
        struct wire *wire = wire_open();
        send_opens(wire, pieces[i]);
        if (i % 2)
            shutdown(wire->stream.fd, SHUT_WR);
        take_opens(wire);
        wire_close(wire);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(clients_that_leave_in_line_or_are_in_it_at_the_stop_leave_nothing_behind)
{
    enum { CLIENTS = 8 };
    pid_t daemon = daemon_start("");
    struct wire *owner = open_with_named_buffer(), *wires[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        wires[i] = wire_open();
    for (int i = 0; i < CLIENTS; i++)
        send_opens(wires[i], SIZE_MAX);
    for (int i = 0; i < CLIENTS / 2; i++)
        wire_close(wires[i]);
    await_that(wire_integer(wire_call(owner, "status", "[]"), "connections") == 1 + CLIENTS / 2);
    for (int i = CLIENTS / 2; i < CLIENTS; i++)
        take_opens(wires[i]);
    for (int i = CLIENTS / 2; i < CLIENTS; i++)
        send_opens(wires[i], SIZE_MAX);
    daemon_stop(daemon);
    for (int i = CLIENTS / 2; i < CLIENTS; i++)
        wire_close(wires[i]);
    wire_close(owner);
}
END_TEST

/* The ration after many reads from a full socket, which each take `call_ns`, and `kib_ns` for a KiB. */
static size_t settle_ration(size_t most, uint64_t call_ns, uint64_t kib_ns)
{
    for (int i = 0; i < 20; i++) {
        size_t got = most < 200000 ? most : 200000;
        most = turn_ration(most, got, call_ns + got * kib_ns / 1024, call_ns);
    }
    return most;
}

START_TEST(a_ration_is_what_a_turn_can_read)
{
    ck_assert_uint_eq(turn_ration(SIZE_MAX, 30, 1000, 500), SIZE_MAX);
    ck_assert_uint_eq(turn_ration(SIZE_MAX, 300, 120000, 500), 25);
    size_t scraps = settle_ration(SIZE_MAX, 1000, 300 * UINT64_C(1024));
    ck_assert(scraps == 29 || scraps == 30);
    size_t bulk = settle_ration(scraps, 1000, 100);
    ck_assert(bulk > 90000 && bulk < 93000);
}
END_TEST

START_TEST(slow_system_calls_do_not_shrink_a_ration_to_nothing)
{
    ck_assert_uint_gt(settle_ration(16, 50000, 100), 200000);
}
END_TEST

START_TEST(a_ration_holds_for_the_rest_of_a_long_message)
{
    static const char message[1003] = "\xc5\x03\xe8"; /* 1,000 bytes of binary data */
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    ck_assert_int_eq(write(ends[1], message, sizeof message), sizeof message);
    struct stream stream;
    struct cause cause;
    stream_open(&stream, ends[0], (struct frame_limits){2000, 10});
    stream.most_read = 16;
    for (size_t read = 16; read <= 64; read += 16) {
        ck_assert_int_eq(stream_receive(&stream, NULL, &cause), LK_OK);
        ck_assert_int_eq(stream_next(&stream, NULL, &cause), LK_PENDING);
        ck_assert_uint_eq(stream_unread(&stream), read);
    }
    stream_close(&stream);
    close(ends[1]);
}
END_TEST

SUITE(daemon_turns)
{
    suite_add(a_ration_is_what_a_turn_can_read, ONCE);
    suite_add(slow_system_calls_do_not_shrink_a_ration_to_nothing, ONCE);
    suite_add(a_ration_holds_for_the_rest_of_a_long_message, ONCE);
    suite_add(a_request_does_not_wait_for_all_that_another_client_sent_before_it, ONCE);
    suite_add(nor_does_it_wait_for_requests_that_are_answered_with_descriptors, ONCE);
    suite_add(requests_sent_in_pieces_of_any_size_are_all_answered, ONCE);
    suite_add(clients_that_leave_in_line_or_are_in_it_at_the_stop_leave_nothing_behind, ONCE);
}
