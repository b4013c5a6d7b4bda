/* Modules that the configuration lists: at the start, in reloads, and beside those of clients. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/daemon/service/compiler.h"
#include "tests/daemon/service/service.h"

#define LIST "[modules]\n"

static struct {
    pid_t daemon;
    lk_client *client;
} one;

/* With a.c, whose kernel `first` gives 1, and b.c, whose `second` gives 2. */
static void begin(const char *configuration)
{
    module_write("a.c", "first", "1");
    module_write("b.c", "second", "2");
    one.daemon = service_start(configuration);
    one.client = client_connect("ring");
}

static void end(void)
{
    lk_disconnect(one.client);
    daemon_stop(one.daemon);
}

#define assert_gives(kernel, number) ck_assert_double_eq(kernel_value(one.client, kernel), number)

static void assert_absent(const char *module)
{
    ck_assert_ptr_null(info_named(answer_to(one.client, "modules"), module));
}

static void reload(const char *configuration)
{
    assert_ok(one.client, service_reload(one.client, configuration));
}

/* Returns once the compiler is held, by a module that has HELD in it. */
static pid_t start_held_reload(const char *configuration)
{
    file_write_text("lkd.conf", configuration);
    pid_t reloader = shell_start("exec lkctl reload", "reload.log");
    compiler_await();
    return reloader;
}

START_TEST(paths_count_from_the_files_folder_and_load_before_the_command)
{
    ck_assert(mkdir("etc", 0700) == 0 && mkdir("etc/my modules", 0700) == 0);
    module_write("etc/my modules/a.v2.c", "first", "1");
    module_write("b.cu", "second", "2");
    shell("printf '[modules]\\nload = \"my modules/a.v2.c\"\\nload = %%s/b.cu\\n' \"$PWD\" >etc/lkd.conf");
    ck_assert_int_eq(shell("lkd --backend $BACKEND --sms 2 --config etc/lkd.conf -- sh -c 'exit 7'").status,
                     7);
    one.daemon = daemon_start("--sms 2 --config etc/lkd.conf");
    one.client = client_connect("ring");
    assert_gives("first", 1);
    assert_gives("second", 2);
    ck_assert_str_eq(text_at(info_named(answer_to(one.client, "modules"), "a.v2"), "file"),
                     "etc/my modules/a.v2.c");
    end();
}
END_TEST

START_TEST(a_bad_module_stops_the_start_with_one_line)
{
    static const char *const cases[][2] = {
        {"bad.c", "lkd.conf:3: bad.c:3: "},
        {"twin.c", "lkd.conf:3: twin.c: the module \"a\" has a kernel first already"},
        {"./a.c", "lkd.conf:3: load: line 2 has a module \"a\" already"},
        {"absent.c", "lkd.conf:3: load: cannot read absent.c: No such file"},
        {"bad.c, twin.c", "each line has one path"},
        {"my module.c", "rename my module.c"},
        {"", "give the path"},
        {".", ". is not a file"},
        {"pipe.c", "pipe.c is not a file"},
        {"huge.c", "huge.c is too long: it may have 256 KiB"},
    };
    module_write("a.c", "first", "1");
    module_write("twin.c", "first", "2");
    module_write("bad.c", "second", "nothing");
    ck_assert_int_eq(shell("mkfifo pipe.c && cp a.c 'my module.c' && truncate -s 262145 huge.c").status, 0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct outcome start =
            shell("printf '" LIST "load = a.c\nload = %s\n' >lkd.conf && lkd --backend $BACKEND "
                  "--sms 2 --config lkd.conf --log-level info -- echo ran",
                  cases[i][0]);
        assert_contains(start.err, cases[i][1]);
        ck_assert_str_eq(strchr(start.err, '\n'), "\n");
        ck_assert_str_eq(start.out, "");
        ck_assert_int_eq(start.status, 2);
    }
    assert_contains(
        shell("(echo [modules]; for n in $(seq 65); do touch m$n.c; echo load = m$n.c; done) >lkd.conf;"
              "lkd --check-config lkd.conf")
            .err,
        "lkd.conf:66: load: lkd holds at most 64");
}
END_TEST

START_TEST(without_a_working_compiler_the_start_is_worth_another_try)
{
    static const char *const cases[][2] = {
        {NULL, "lkd.conf:2: cannot run cc"},
        {"PATH=${PATH#*:}; exec cc -nostdinc -isystem \"$(cc -print-file-name=include)\" \"$@\"",
         ".h: No such file"},
        {"exec cat lk-wrapped.c >/dev/full", "No space left"},
        {"kill -KILL $$", "ended by signal 9"},
    };
    module_write("a.c", "first", "1");
    file_write_text("lkd.conf", LIST "load = a.c\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (cases[i][0])
            shell("printf '#!/bin/sh\\n%%s\\n' '%s' >cc && chmod +x cc", cases[i][0]);
        struct outcome start =
            shell("lkd=$(command -v lkd); PATH=$PWD%s $lkd --backend cpu --config lkd.conf",
                  cases[i][0] ? ":$PATH" : "");
        assert_contains(start.err, cases[i][1]);
        ck_assert_int_eq(start.status, 1);
    }
}
END_TEST

START_TEST(a_reload_builds_only_what_changed_and_spares_clients_modules)
{
    begin(LIST "load = a.c\nload = b.c\n");
    module_write("mine.c", "own", "9");
    assert_ok(one.client, lk_module_load(one.client, "mine.c", NULL, NULL));
    double build_us = real_at(info_named(answer_to(one.client, "modules"), "a"), "build_us");
    lk_plan *old = kernel_planned(one.client, "second");
    module_write("a.c", "first", "1");
    module_write("b.c", "second", "3");
    module_write("c.c", "third", "4");
    reload(LIST "load = c.c\nload = b.c\nload = a.c\n");
    ck_assert_double_eq(real_at(info_named(answer_to(one.client, "modules"), "a"), "build_us"), build_us);
    assert_gives("first", 1);
    assert_gives("second", 3);
    assert_gives("third", 4);
    reload("");
    ck_assert_uint_eq(lk_info_count(answer_to(one.client, "modules")), 1);
    assert_gives("own", 9);
    ck_assert_double_eq(run_patiently(one.client, old).results[0].real, 2);
    lk_plan_free(old);
    await_status(one.client, "objects", 1);
    end();
}
END_TEST

START_TEST(kernels_may_change_places_between_listed_files)
{
    begin(LIST "load = a.c\nload = b.c\n");
    module_write("a.c", "second", "3");
    module_write("b.c", "first", "4");
    reload(LIST "load = a.c\nload = b.c\n");
    assert_gives("second", 3);
    assert_gives("first", 4);
    end();
}
END_TEST

START_TEST(a_reload_that_fails_changes_nothing)
{
    static const char *const cases[][2] = {
        {"load = bad.c", "lkd.conf:5: bad.c:3: "},
        {"load = twin.c", "lkd.conf:5: twin.c: the module \"mine\" has a kernel own"},
        {"load = mine.c", "lkd.conf:5: a client has loaded a module \"mine\""},
        {"[partition huge]\nsms = 3", "lkd.conf:5: "},
    };
    begin(LIST "load = a.c\nload = b.c\n");
    module_write("mine.c", "own", "9");
    assert_ok(one.client, lk_module_load(one.client, "mine.c", NULL, NULL));
    module_write("a.c", "first", "5");
    module_write("bad.c", "third", "nothing");
    module_write("twin.c", "own", "6");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[200];
        snprintf(text, sizeof text, "[partition new]\nsms = 1\n" LIST "load = a.c\n%s\n", cases[i][0]);
        ck_assert_int_ne(service_reload(one.client, text), LK_OK);
        assert_contains(lk_last_error(one.client), cases[i][1]);
        ck_assert_ptr_null(partition_called(one.client, "new"));
        assert_gives("first", 1);
        assert_gives("second", 2);
        assert_gives("own", 9);
        await_status(one.client, "objects", 3);
    }
    reload(LIST "load = a.c\n");
    assert_gives("first", 5);
    assert_absent("b");
    end();
}
END_TEST

START_TEST(a_reload_undoes_clients_changes_only_to_modules_that_it_lists)
{
    begin(LIST "load = a.c\nload = b.c\n");
    module_write("mine.c", "first", "9");
    assert_ok(one.client, lk_module_load(one.client, "mine.c", "a", NULL));
    assert_ok(one.client, lk_module_unload(one.client, "b"));
    reload(LIST "load = a.c\nload = b.c\n");
    assert_gives("first", 1);
    assert_gives("second", 2);
    assert_ok(one.client, lk_module_load(one.client, "mine.c", "a", NULL));
    reload("");
    assert_gives("first", 9);
    assert_absent("b");
    end();
}
END_TEST

START_TEST(clients_load_and_unload_while_a_reload_compiles)
{
    compiler_wrap();
    begin(LIST "load = a.c\nload = b.c\n");
    module_write("c.c", "third", "3" HELD);
    module_write("mine.c", "second", "9");
    module_write("other.c", "own", "8");
    pid_t reloader = start_held_reload(LIST "load = a.c\nload = b.c\nload = c.c\n");
    assert_ok(one.client, lk_module_unload(one.client, "a"));
    assert_ok(one.client, lk_module_load(one.client, "mine.c", "b", NULL));
    assert_ok(one.client, lk_module_load(one.client, "other.c", NULL, NULL));
    assert_gives("second", 9);
    compiler_release();
    ck_assert_int_eq(child_wait(reloader), 0);
    assert_gives("first", 1);
    assert_gives("second", 2);
    assert_gives("third", 3);
    assert_gives("own", 8);

    module_write("c.c", "fourth", "4" HELD);
    module_write("other.c", "fourth", "7");
    reloader = start_held_reload(LIST "load = c.c\n");
    assert_ok(one.client, lk_module_load(one.client, "other.c", NULL, NULL));
    compiler_release();
    ck_assert_int_eq(child_wait(reloader), 1);
    await_log("the module \"other\" has a kernel fourth");
    assert_gives("first", 1);
    assert_gives("third", 3);
    assert_gives("fourth", 7);
    end();
}
END_TEST

START_TEST(a_reload_that_is_asked_for_during_the_start_follows_it)
{
    compiler_wrap();
    module_write("a.c", "first", "1" HELD);
    file_write_text("lkd.conf", LIST "load = a.c\n");
    one.daemon =
        shell_start("exec lkd --backend cpu --sms 2 --config lkd.conf --socket test.sock", "lkd.log");
    compiler_await();
    module_write("a.c", "first", "2");
    kill(one.daemon, SIGHUP);
    compiler_release();
    await_log("reloaded");
    assert_ok(NULL, lk_connect("test.sock", &one.client));
    assert_gives("first", 2);
    end();
}
END_TEST

START_TEST(a_stop_does_not_wait_for_a_reloads_compiler)
{
    compiler_wrap();
    begin("[daemon]\ndrain = 60s\n");
    lk_disconnect(one.client);
    module_write("c.c", "third", "3" HELD);
    pid_t reloader = start_held_reload(LIST "load = c.c\nload = a.c\n");
    compiler_assert_stop(one.daemon, 0);
    ck_assert_int_ne(child_wait(reloader), 0);
    assert_contains(shell("cat reload.log").out, "lkd is stopping");
}
END_TEST

START_TEST(a_stop_during_the_start_runs_no_command)
{
    compiler_wrap();
    module_write("a.c", "first", "1" HELD);
    file_write_text("lkd.conf", LIST "load = a.c\n");
    pid_t daemon = shell_start("exec lkd --backend cpu --sms 2 --config lkd.conf -- touch ran", "lkd.log");
    compiler_await();
    compiler_assert_stop(daemon, 128 + SIGTERM);
    ck_assert_int_ne(access("ran", F_OK), 0);
}
END_TEST

START_TEST(a_character_from_a_word_processor_is_pointed_out)
{
    begin("");
    module_write("a.c", "first", "\xc2\xa0 1");
    assert_refused(one.client, service_reload(one.client, LIST "load = a.c\n"), LK_ERR_ARGUMENT, "a.c:3: ");
    assert_contains(lk_last_error(one.client), "no-break space");
    end();
}
END_TEST

SUITE(service_listed)
{
    suite_add(paths_count_from_the_files_folder_and_load_before_the_command, EACH_BACKEND);
    suite_add(a_bad_module_stops_the_start_with_one_line, EACH_BACKEND);
    suite_add(without_a_working_compiler_the_start_is_worth_another_try, ONCE);
    suite_add(a_reload_builds_only_what_changed_and_spares_clients_modules, EACH_BACKEND);
    suite_add(kernels_may_change_places_between_listed_files, EACH_BACKEND);
    suite_add(a_reload_that_fails_changes_nothing, EACH_BACKEND);
    suite_add(a_reload_undoes_clients_changes_only_to_modules_that_it_lists, EACH_BACKEND);
    suite_add(clients_load_and_unload_while_a_reload_compiles, ONCE);
    suite_add(a_reload_that_is_asked_for_during_the_start_follows_it, ONCE);
    suite_add(a_stop_does_not_wait_for_a_reloads_compiler, ONCE);
    suite_add(a_stop_during_the_start_runs_no_command, ONCE);
    suite_add(a_character_from_a_word_processor_is_pointed_out, ONCE);
}
