/* One client's slow request holds up only its like. */
#include <stdlib.h>

#include "tests/daemon/service/compiler.h"

#define SOURCE "LK_KERNEL(k, (i), \\\"\\\", LK_WRITE(float, y, \\\"\\\")) {}"

/* Its `load` is answered after compiler_release(). */
static struct wire *open_held_loader(void)
{
    struct wire *wire = wire_open();
    wire_ask(wire, "load", "['held', '%s']", SOURCE HELD);
    compiler_await();
    return wire;
}

START_TEST(a_client_that_goes_while_it_waits_for_a_lane_leaves_at_once)
{
    compiler_wrap();
    pid_t daemon = daemon_start("--sms 2");
    lk_client *observer = client_connect("socket");
    struct wire *held = open_held_loader(), *leaver = wire_open();
    wire_call(leaver, "create", "['buffer', {'length': 8}]");
    wire_ask(leaver, "load", "['behind', '%s']", SOURCE);
    /* The buffer, and both modules. */
    await_status(observer, "objects", 3);
    wire_close(leaver);
    await_status(observer, "objects", 1);
    await_status(observer, "connections", 2);

    /* The lane is still taken, and is given back. */
    struct wire *next = wire_open();
    wire_ask(next, "load", "['held', '%s']", SOURCE);
    await_status(observer, "objects", 2);
    ck_assert(!wire_has_news(held) && !wire_has_news(next));
    compiler_release();
    wire_result(held);
    wire_result(next);
    wire_close(held);
    wire_close(next);
    lk_disconnect(observer);
    daemon_stop(daemon);
}
END_TEST

START_TEST(lkd_chooses_the_number_of_its_threads)
{
    compiler_wrap();
    setenv("UV_THREADPOOL_SIZE", "1", 1);
    pid_t daemon = daemon_start("--sms 2");
    struct wire *held = open_held_loader(), *small = wire_open();
    wire_call(small, "create", "['buffer', {'length': 8}]");
    compiler_release();
    wire_result(held);
    wire_close(held);
    wire_close(small);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_command_does_not_inherit_that_number)
{
    const char *command = "lkd --backend cpu --sms 2 -- sh -c 'echo ${UV_THREADPOOL_SIZE-none}'";
    ck_assert_str_eq(shell("env -u UV_THREADPOOL_SIZE %s", command).out, "none\n");
    ck_assert_str_eq(shell("UV_THREADPOOL_SIZE=3 %s", command).out, "3\n");
}
END_TEST

SUITE(daemon_pool)
{
    suite_add(a_client_that_goes_while_it_waits_for_a_lane_leaves_at_once, ONCE);
    suite_add(lkd_chooses_the_number_of_its_threads, ONCE);
    suite_add(a_command_does_not_inherit_that_number, ONCE);
}
