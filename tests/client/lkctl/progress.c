#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "tests/client/lkctl/lkctl.h"

#define ERASE "\r\033[K"

/* For the shell: numbers that take a second to arrive. */
#define SLOWLY "for i in 1 2 3 4 5; do seq 300000; sleep 0.2; done"

/* Runs a command with a terminal as its standard error, and returns what that was sent. */
static const char *on_terminal(const char *command, int status)
{
    static char sent[4096];
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    ck_assert_int_eq(shell("export TERM=xterm; %s 2> %s", command, ptsname(terminal)).status, status);
    size_t length = 0;
    for (ssize_t got; (got = read(terminal, sent + length, sizeof sent - 1 - length)) > 0;)
        length += (size_t)got;
    sent[length] = '\0';
    close(terminal);
    return sent;
}

/* A bar must have been drawn, on one line. Returns what came after it was erased for the last time. */
static const char *after_bar(const char *sent)
{
    assert_contains(sent, " MB ");
    const char *rest = sent;
    for (const char *next; (next = strstr(rest, ERASE));)
        rest = next + strlen(ERASE);
    ck_assert_ptr_null(memchr(sent, '\n', (size_t)(rest - sent)));
    return rest;
}

START_TEST(a_slow_read_shows_a_bar_that_leaves_no_trace)
{
    pid_t daemon = daemon_start("");
    ck_assert_str_eq(after_bar(on_terminal(SLOWLY " | lkctl load a - --as array", 0)), "");
    const char *rest = after_bar(on_terminal("(" SLOWLY "; echo x) | lkctl load b - --as array", 2));
    ck_assert_msg(strncmp(rest, "lkctl: ", 7) == 0, "the error does not start its line: %s", rest);
    const char *killed =
        "(" SLOWLY "; kill $(cat pid)) | sh -c 'echo $$ > pid; exec lkctl load c - --as array'";
    ck_assert_str_eq(after_bar(on_terminal(killed, 128 + SIGTERM)), "");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_quick_read_or_a_pipe_gets_no_bar)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    ck_assert_str_eq(on_terminal("lkctl load a a.mtx", 0), "");
    struct outcome piped = shell(SLOWLY " | TERM=xterm lkctl load b - --as array");
    ck_assert_int_eq(piped.status, 0);
    ck_assert_str_eq(piped.err, "");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_progress)
{
    suite_add(a_slow_read_shows_a_bar_that_leaves_no_trace, ONCE);
    suite_add(a_quick_read_or_a_pipe_gets_no_bar, ONCE);
}
