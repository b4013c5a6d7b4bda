/* Clients that share no code with lkd. */
#include <stdio.h>
#include <string.h>

#include "tests/support/process.h"
#include "tests/support/runner.h"

static void assert_script_prints(const char *name, const char *wanted)
{
    struct outcome python = shell("\"$PYTHON\" \"$LK_TEST_FILES/protocol/%s.py\"", name);
    ck_assert_msg(python.status == 0, "%s failed: %.3000s", name, python.err);
    ck_assert_str_eq(python.out, wanted);
}

START_TEST(a_client_with_only_msgpack_runs_spmv)
{
    pid_t daemon = daemon_start("--partition control=2");
    /* A x is (201, 0, 5430), and y was (1, 2, 3). */
    assert_script_prints("msgpack_client", "401.0 -2.0 10857.0\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(pynvims_session_gets_the_status)
{
    pid_t daemon = daemon_start("");
    char wanted[32];
    snprintf(wanted, sizeof wanted, "cpu %d\n", (int)daemon);
    assert_script_prints("pynvim_client", wanted);
    daemon_stop(daemon);
}
END_TEST

SUITE(protocol_clients)
{
    suite_add(a_client_with_only_msgpack_runs_spmv, EACH_BACKEND | NEEDS_MSGPACK);
    suite_add(pynvims_session_gets_the_status, NEEDS_PYNVIM);
}
