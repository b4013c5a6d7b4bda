#include <signal.h>

#include "tests/client/lkctl/lkctl.h"
#include "tests/client/lkctl/terminal.h"

/* For the shell: numbers that take a second to arrive. */
#define SLOWLY "for i in 1 2 3 4 5; do seq 300000; sleep 0.2; done"

START_TEST(a_slow_read_shows_a_bar_that_leaves_no_trace)
{
    pid_t daemon = daemon_start("");
    ck_assert_str_eq(after_bar(" MB ", on_terminal(SLOWLY " | lkctl load a - --as array", 0)), "");
    const char *rest = after_bar(" MB ", on_terminal("(" SLOWLY "; echo x) | lkctl load b - --as array", 2));
    ck_assert_msg(strncmp(rest, "lkctl: ", 7) == 0, "the error does not start its line: %s", rest);
    const char *killed =
        "(" SLOWLY "; kill $(cat pid)) | sh -c 'echo $$ > pid; exec lkctl load c - --as array'";
    ck_assert_str_eq(after_bar(" MB ", on_terminal(killed, 128 + SIGTERM)), "");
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
