/* A connection's large buffers go when it no longer needs them. */
#include <stdlib.h>
#include <sys/socket.h>

#include "tests/daemon/scene.h"

START_TEST(a_buffer_stays_while_it_is_needed_or_holds_something)
{
    static char data[2 * STREAM_KEEPS];
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    struct stream stream;
    struct cause cause;
    stream_open(&stream, ends[0], (struct frame_limits){0});
    for (int round = 0; round < 3; round++) {
        msgpack_pack_bin_body(&stream.packer, data, sizeof data);
        if (round == 0)
            ck_assert(!bytes_shed(&stream.out) && !bytes_shed(&stream.out));
        ck_assert_int_eq(stream_send(&stream, &cause), LK_OK);
        ck_assert_int_eq(recv(ends[1], data, sizeof data, MSG_WAITALL), sizeof data);
        if (round > 0)
            ck_assert(!bytes_shed(&stream.out));
    }
    msgpack_pack_nil(&stream.packer);
    ck_assert_int_eq(stream_send(&stream, &cause), LK_OK);
    ck_assert(bytes_shed(&stream.out) && !stream_is_large(&stream));
    stream_close(&stream);
    close(ends[1]);
}
END_TEST

START_TEST(steady_messages_just_under_the_bound_keep_their_buffer)
{
    static char data[STREAM_KEEPS - 1000];
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    struct stream streams[2], *sender = &streams[0], *receiver = &streams[1];
    struct cause cause;
    msgpack_unpacked message;
    msgpack_unpacked_init(&message);
    for (int i = 0; i < 2; i++)
        stream_open(&streams[i], ends[i], (struct frame_limits){STREAM_KEEPS, STREAM_KEEPS});
    for (int round = 0; round < 3; round++) {
        msgpack_pack_bin_with_body(&sender->packer, data, sizeof data);
        ck_assert_int_eq(stream_send(sender, &cause), LK_OK);
        while (stream_next(receiver, &message, &cause) != LK_OK)
            ck_assert_int_eq(stream_receive(receiver, NULL, &cause), LK_OK);
        ck_assert(stream_is_large(receiver) && !bytes_shed(&receiver->in));
    }
    msgpack_unpacked_destroy(&message);
    stream_close(sender);
    stream_close(receiver);
}
END_TEST

/* A sanitizer keeps what is freed. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static long resident_kib(pid_t daemon)
{
    return strtol(shell("sed -n 's/^RssAnon://p' /proc/%d/status", (int)daemon).out, NULL, 10);
}

START_TEST(quiet_connections_give_back_the_memory_of_their_large_messages)
{
    enum { CLIENTS = 48, HALF_KIB = CLIENTS * (MAX_PIECE / 1024) / 2 };
    static char data[MAX_PIECE];
    pid_t daemon = daemon_start("--sms 2");
    long before_kib = resident_kib(daemon);
    ck_assert_int_gt(before_kib, 0);
    lk_client *clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++) {
        clients[i] = client_connect("socket");
        lk_buffer *buffer = buffer_new(clients[i], LK_DEVICE, LK_U8, sizeof data, data);
        free(buffer_contents(clients[i], buffer));
        lk_buffer_free(buffer);
    }
    await_that(resident_kib(daemon) < before_kib + HALF_KIB);
    for (int i = 0; i < CLIENTS; i++) {
        assert_served(clients[i]);
        lk_disconnect(clients[i]);
    }
    daemon_stop(daemon);
}
END_TEST

#endif

SUITE(daemon_shedding)
{
    suite_add(steady_messages_just_under_the_bound_keep_their_buffer, ONCE);
    suite_add(a_buffer_stays_while_it_is_needed_or_holds_something, ONCE);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    suite_add(quiet_connections_give_back_the_memory_of_their_large_messages, ONCE);
#endif
}
