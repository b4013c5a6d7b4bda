/* Socket activation and notifications, through real sockets. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "protocol/address.h"
#include "tests/daemon/service/compiler.h"
#include "tests/daemon/service/service.h"

enum { PATIENCE_MS = 30000, WATCHDOG_MS = 200 };

static int manager = -1;

static void play_manager(void)
{
    char path[200], microseconds[16];
    snprintf(path, sizeof path, "%s/notify", getenv("XDG_RUNTIME_DIR"));
    struct sockaddr_un address;
    ck_assert_int_eq(address_from_path(path, &address, &(struct cause){0}), LK_OK);
    manager = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(manager, (struct sockaddr *)&address, sizeof address), 0);
    setenv("NOTIFY_SOCKET", path, 1);
    snprintf(microseconds, sizeof microseconds, "%d", WATCHDOG_MS * 1000);
    setenv("WATCHDOG_USEC", microseconds, 1);
}

/* "" if none comes in that time. */
static const char *next_word(int ms)
{
    static char text[512];
    ssize_t length =
        poll(&(struct pollfd){manager, POLLIN, 0}, 1, ms) == 1 ? recv(manager, text, sizeof text - 1, 0) : 0;
    text[length > 0 ? length : 0] = '\0';
    return text;
}

static const char *next_state(void)
{
    const char *text;
    for (double began = seconds_now(); strcmp(text = next_word(PATIENCE_MS), "WATCHDOG=1") == 0;)
        ck_assert_double_lt(seconds_now() - began, PATIENCE_MS / 1e3);
    return text;
}

static void expect_state(const char *words)
{
    const char *text = next_state();
    assert_contains(text, words);
}

static void expect_feeding(void)
{
    while (*next_word(0))
        ;
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(next_word(PATIENCE_MS), "WATCHDOG=1");
}

START_TEST(the_first_client_starts_the_daemon_which_leaves_the_socket_to_systemd)
{
    play_manager();
    pid_t daemon =
        shell_start("exec systemd-socket-activate -l \"$PWD/passed.sock\" -E NOTIFY_SOCKET -E TSAN_OPTIONS "
                    "-E LD_LIBRARY_PATH lkd --backend \"$BACKEND\" --sms 2 --socket unused.sock",
                    "lkd.log");
    await_log("Listening on");
    ck_assert_str_eq(next_word(0), "");
    lk_client *client = NULL;
    assert_ok(NULL, lk_connect("passed.sock", &client));
    assert_served(client);
    ck_assert_int_eq(status_integer(client, "pid"), daemon);
    const char *ready = next_state();
    assert_contains(ready, "READY=1\n");
    assert_contains(ready, "/passed.sock, with 2 workers");
    lk_disconnect(client);
    daemon_stop(daemon);
    ck_assert_str_eq(shell("ls").out, "lkd.log\nnotify\npassed.sock\n");
    close(manager);
}
END_TEST

START_TEST(a_socket_of_the_wrong_kind_is_refused)
{
    pid_t daemon = shell_start(
        "exec systemd-socket-activate -l \"$PWD/a.sock\" -l \"$PWD/b.sock\" lkd --backend cpu", "lkd.log");
    await_log("b.sock");
    ck_assert(lk_is_restart(lk_connect("a.sock", &(lk_client *){NULL})));
    ck_assert_int_eq(child_wait(daemon), 1);
    ck_assert_int_eq(log_count("systemd must pass one socket"), 1);
}
END_TEST

START_TEST(systemd_hears_of_readiness_each_reload_and_the_stop)
{
    play_manager();
    pid_t daemon = service_start("");
    expect_state("READY=1");
    static const char *const files[] = {"[daemon]\nidle = 2s\n", "[turbo]\n"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        file_write_text("lkd.conf", files[i]);
        kill(daemon, SIGHUP);
        expect_state("RELOADING=1");
        expect_state("READY=1");
    }
    daemon_stop(daemon);
    expect_state("STOPPING=1");
    close(manager);
}
END_TEST

/* While a module compiles, systemd is asked to wait, the watchdog is fed, and nothing else is said. */
static void expect_patient_build(void)
{
    expect_state("EXTEND_TIMEOUT_USEC=");
    compiler_await();
    for (int i = 0; i < 6; i++)
        ck_assert_str_eq(next_word(PATIENCE_MS), "WATCHDOG=1");
    compiler_release();
    expect_state("EXTEND_TIMEOUT_USEC=");
    expect_state("READY=1");
}

START_TEST(systemd_waits_for_the_modules_of_a_start_and_of_a_reload)
{
    play_manager();
    compiler_wrap();
    module_write("a.c", "first", "1" HELD);
    file_write_text("lkd.conf", "[modules]\nload = a.c\n");
    pid_t daemon = shell_start("exec lkd --backend cpu --sms 2 --config lkd.conf", "lkd.log");
    expect_patient_build();
    module_write("a.c", "first", "2" HELD);
    kill(daemon, SIGHUP);
    expect_state("RELOADING=1");
    expect_patient_build();
    close(manager);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_daemon_that_cannot_have_its_gpu_never_says_ready)
{
    play_manager();
    ck_assert_int_eq(shell("CUDA_VISIBLE_DEVICES= lkd --backend cuda --device 0").status, 1);
    expect_state("STATUS=");
    ck_assert_str_eq(next_word(0), "");
    close(manager);
}
END_TEST

START_TEST(the_watchdog_is_fed_only_while_the_dispatcher_and_the_device_answer)
{
    play_manager();
    pid_t daemon = daemon_start_as("lkd-faulty", "--sms 2 --idle 1ms --tile-limit never");
    lk_client *client = client_connect("ring");
    await_status(client, "resident", false);
    int64_t launches = status_integer(client, "launches");
    expect_feeding();
    ck_assert_int_eq(status_integer(client, "launches"), launches);

    start_running(client, endless_plan(client, lk_policy_default()));
    /* A roll call that was not heard is lost for good, so that comes last. */
    static const char *const failures[] = {"mute", "stall", "deaf"};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        expect_feeding();
        file_write_text(failures[i], "");
        /* What had been answered by then may still be passed on. */
        for (int fed = 0; *next_word(3 * WATCHDOG_MS); fed++)
            ck_assert_msg(fed < 4, "the watchdog is fed in spite of \"%s\"", failures[i]);
        ck_assert_int_eq(status_integer(client, "pid"), daemon);
        unlink(failures[i]);
    }
    lk_disconnect(client);
    daemon_stop(daemon);
    close(manager);
}
END_TEST

SUITE(service_systemd)
{
    suite_add(the_first_client_starts_the_daemon_which_leaves_the_socket_to_systemd,
              NEEDS_SYSTEMD | EACH_BACKEND);
    suite_add(a_socket_of_the_wrong_kind_is_refused, NEEDS_SYSTEMD);
    suite_add(systemd_hears_of_readiness_each_reload_and_the_stop, ONCE);
    suite_add(systemd_waits_for_the_modules_of_a_start_and_of_a_reload, ONCE);
    suite_add(a_daemon_that_cannot_have_its_gpu_never_says_ready, ONCE);
    suite_add(the_watchdog_is_fed_only_while_the_dispatcher_and_the_device_answer, EACH_BACKEND);
}
