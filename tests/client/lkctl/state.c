/* The commands that show or change what the daemon holds. */
#include <sched.h>

#include "tests/client/lkctl/lkctl.h"

START_TEST(status_partitions_and_kinds_show_the_daemon)
{
    pid_t daemon = daemon_start("--sms 4 --partition control=3");
    json_t *status = lkctl_json("status");
    ck_assert_str_eq(text_in(status, "backend"), "cpu");
    ck_assert_double_eq(number_in(status, "pid"), daemon);
    ck_assert_double_eq(number_in(named(lkctl_json("partition list"), "partitions", "control"), "sms"), 3);
    ck_assert_ptr_nonnull(named(named(lkctl_json("kinds"), "kinds", "spmv"), "arguments", "alpha"));

    assert_contains(shell("lkctl status | tr -s ' '").out, "\nbackend cpu\n");
    const char *table = shell("lkctl partition list | tr -s ' '").out;
    assert_contains(table, "name sms workers");
    ck_assert(strstr(table, "\ncontrol 3 0-2 ") || strstr(table, "\ncontrol 3 1-3 "));
    const char *kinds = shell("lkctl kinds | tr -s ' '").out;
    assert_contains(kinds, "\n transpose no,yes,conjugate ");
    assert_contains(kinds, "\n graph graph yes ");
    assert_contains(kinds, "\n x buffer, read yes ");
    expect_failure("status > /dev/full", 2, "cannot write to standard output");
    daemon_stop(daemon);
}
END_TEST

START_TEST(status_says_where_the_workers_and_the_dispatcher_are)
{
    pid_t daemon = daemon_start("--sms 4 --partition control=1 --idle never");
    const char *text = shell("lkctl submit noop && lkctl status | tr -s ' '").out;
    assert_contains(text, "\nfree_sms 2\n");
    assert_contains(text, "\nworkers resident\n");
    assert_contains(text, "\ndispatcher not pinned");
    daemon_stop(daemon);

    char options[64], words[64];
    int core = sched_getcpu();
    snprintf(options, sizeof options, "--idle 1ms --dispatcher-core %d", core);
    snprintf(words, sizeof words, "\ndispatcher pinned to core %d", core);
    daemon = daemon_start(options);
    text = shell("until lkctl status | tr -s ' ' | tee status.txt | grep -q '^workers idle'; do sleep 0.01; "
                 "done; cat status.txt")
               .out;
    assert_contains(text, words);
    daemon_stop(daemon);
}
END_TEST

START_TEST(status_prints_the_daemons_warnings)
{
    pid_t daemon = daemon_start("--dispatcher-core 1023");
    const char *warning =
        json_string_value(json_array_get(json_object_get(lkctl_json("status"), "warnings"), 0));
    ck_assert_ptr_nonnull(warning);
    char line[600];
    snprintf(line, sizeof line, "\nwarning: %s\n", warning);
    assert_contains(shell("lkctl status").out, line);
    daemon_stop(daemon);
}
END_TEST

START_TEST(loaded_objects_stay_until_dropped)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    file_write_text("x.csv", "1,2,3\n");
    ck_assert_double_eq(number_in(lkctl_json("load a a.mtx --precision single"), "entries"), 4);
    ck_assert_double_eq(number_in(lkctl_json("load x x.csv"), "length"), 3);
    lkctl_json("load large random:200000 --as array");
    expect_failure("load a grid:2x2", 1, "free it first with `lkctl drop a`");
    expect_failure("load b @a", 2, "@a is loaded already");

    json_t *objects = lkctl_json("objects");
    ck_assert_uint_eq(json_array_size(json_object_get(objects, "objects")), 3);
    ck_assert_str_eq(text_in(json_object_get(named(objects, "objects", "a"), "properties"), "precision"),
                     "f32");
    ck_assert_str_eq(text_in(json_object_get(named(objects, "objects", "x"), "properties"), "place"),
                     "shared");
    ck_assert_str_eq(text_in(json_object_get(named(objects, "objects", "large"), "properties"), "place"),
                     "device");
    assert_contains(shell("lkctl objects").out, "rows=2 cols=3 entries=4");

    lkctl_json("drop @a");
    ck_assert_ptr_null(named(lkctl_json("objects"), "objects", "a"));
    expect_failure("drop a", 1, "\"a\"");
    expect_failure("submit spmv @a", 1, "\"a\"");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_generator_that_makes_no_matrix_is_loaded_as_an_array)
{
    pid_t daemon = daemon_start("");
    ck_assert_double_eq(number_in(lkctl_json("load k keys:10"), "length"), 10);
    ck_assert_double_eq(number_in(lkctl_json("load b bodies:10"), "length"), 70);
    ck_assert_str_eq(text_in(lkctl_json("load a random:10"), "as"), "matrix");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_state)
{
    suite_add(a_generator_that_makes_no_matrix_is_loaded_as_an_array, ONCE);
    suite_add(status_partitions_and_kinds_show_the_daemon, ONCE);
    suite_add(status_says_where_the_workers_and_the_dispatcher_are, EACH_BACKEND);
    suite_add(status_prints_the_daemons_warnings, ONCE);
    suite_add(loaded_objects_stay_until_dropped, ONCE);
}
