/* Connections take turns at the server, and lose nothing by it. */
#include <signal.h>
#include <sys/socket.h>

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

SUITE(daemon_turns)
{
    suite_add(a_request_does_not_wait_for_all_that_another_client_sent_before_it, ONCE);
    suite_add(nor_does_it_wait_for_requests_that_are_answered_with_descriptors, ONCE);
    suite_add(requests_sent_in_pieces_of_any_size_are_all_answered, ONCE);
    suite_add(clients_that_leave_in_line_or_are_in_it_at_the_stop_leave_nothing_behind, ONCE);
}
