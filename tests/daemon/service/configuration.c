/* Reading the configuration: its mistakes, and the ways in which people save and type it. */
#include "daemon/config/configuration.h"

#include <stdio.h>
#include <stdlib.h>

#include "daemon/config/values.h"
#include "daemon/log.h"
#include "tests/daemon/service/service.h"

static lk_status load(const char *text, size_t bytes, struct configuration **loaded, struct cause *cause)
{
    file_write("lkd.conf", text, bytes);
    return configuration_load(&(struct sources){.path = "lkd.conf"}, loaded, cause);
}

static void assert_mistake(const char *text, size_t bytes, const char *words)
{
    struct cause cause;
    ck_assert_msg(load(text, bytes, &(struct configuration *){NULL}, &cause) != LK_OK, "it takes: %.200s",
                  text);
    assert_contains(cause.text, words);
}

START_TEST(each_mistake_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"# one\n\n[deamon]\n",
         ":3: unknown section: \"deamon\" is not daemon, access, partition, quota or modules"},
        {"[daemon]\nturbo = yes\n", ":2: unknown key: \"turbo\" is not backend, device,"},
        {"[partition a]\nsms = 1\nidle = 1s\n", ":3: unknown key: \"idle\" is not sms, workers,"},
        {"sms = 4\n", ":1: \"sms\" comes before any section"},
        {"[daemon]\nsms 4\nidle = 1s\n", ":2: this is neither"},
        {"[daemon]\nsms", ":2: this is neither"},
        {"[daemon\n", ":1: a section's line"},
        {"[daemon] sms = 4\n", ":1: a section's line"},
        {"[daemon x]\n", ":1: [daemon] takes no name"},
        {"[quota]\nsms = 1\n[daemon]\nsms = 2\n[quota]\njobs = 1\nsms = 0\n",
         ":7: sms has been given already, on line 2"},
        {"[daemon]\nidle = 1s\nIdle = 2s\n", ":3: idle has been given already, on line 2"},
        {"[daemon]\nidle = 5\n", ":2: idle: \"5\" is not never, or a time"},
        {"[daemon]\nidle = 0\n", ":2: idle: 0 could mean at once or never"},
        {"[daemon]\ndrain = never\n", ":2: drain: never is too long"},
        {"[daemon]\ntile-limit = 1ms\n", ":2: tile-limit: 1ms leaves no time"},
        {"[daemon]\nbackend =\n", ":2: backend: \"\" is not auto, cuda or cpu"},
        {"[daemon]\ndevice = first\n", ":2: device: \"first\" is not an index"},
        {"[daemon]\nsocket-group = no-such-group\n", ":2: socket-group: there is no group"},
        {"[partition]\n", ":1: a partition needs a name"},
        {"[partition a b]\n", ":1: a name is"},
        {"[partition a]\n[partition b]\nsms = 1\n", ":1: partition \"a\" needs sms or workers"},
        {"[partition a]\nsms = 1\n[partition a]\n", ":3: this partition has been given already"},
        {"[partition a]\nsms = 1\nworkers = 0\n", ":3: workers: give sms or workers"},
        {"[partition a]\nworkers = 3-1\n", ":2: workers: \"3-1\" is not"},
        {"[partition a]\nworkers = 256\n", ":2: workers: there is no worker 256"},
        {"[partition a]\nsms = 1\nguard = maybe\n", ":3: guard: \"maybe\" is not yes or no"},
        {"[partition a]\nworkers = 1\n[partition b]\nworkers = 0-1\n",
         ":3: cannot reserve worker 1 for \"b\""},
        {"[daemon]\nsms = 4\n[partition a]\nsms = 4\n", ":3: cannot reserve 4 SMs for \"a\": 3 are free"},
        {"[daemon]\nsms = 4\n[partition a]\nworkers = 4\n", ":3: there is no worker 4"},
        {"[partition shared]\nsms = 4\n", ":2: sms: \"shared\" holds whatever is not reserved"},
        {"[partition shared]\nallow = root, no-such-user\n", ":2: allow: there is no user \"no-such-user\""},
        {"[partition shared]\nallow = root:100\n", ":2: allow: \"root:100\" needs a priority"},
        {"[partition shared]\nallow = root: 5\n", ":2: allow: \"root:\" needs a priority"},
        {"[partition shared]\nallow = root 50\n", ":2: allow: put a colon before 50"},
        {"[daemon]\ndrain = 1 5s\n", ":2: drain: \"1 5s\" is not"},
        {"[daemon]\ndrain = 0 5s\n", ":2: drain: \"0 5s\" is not"},
        {"[access]\nadmins = root\n\f5\n", ":3: this line has a control character"},
        {"[access]\nadmins = root:5\n", ":2: admins: \"root:5\" has a priority"},
        {"[quota]\njobs = -1\n", ":2: jobs: \"-1\" is not unlimited, or a whole number"},
        {"[quota]\njobs = 1.000\n", ":2: jobs: \"1.000\" is not"},
        {"[quota]\ndevice-memory = 1,5GiB\n", "1.5GB: write a decimal comma as a point"},
        {"[quota @root]\n", ":1: quotas are for users"},
        {"[quota root]\n[quota 0]\n", ":2: this user's section has been given already"},
        {"# one\r[daemon]\rturbo = 1\r", ":1: a lone CR"},
        {"#\u00A0one\n[daemon]\nidle =\u00A01s\n", ":3: one of the blanks is a no-break space"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_mistake(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    assert_mistake("\xff\xfe[\0d\0", 6, "lkd.conf:1: this is not plain text");
}
END_TEST

START_TEST(what_is_too_long_is_refused_and_never_cut_short)
{
    char *text = NULL;
    int length = asprintf(&text, "# %0999d\n[partition shared]\nallow = %0300d\n", 0, 0);
    assert_mistake(text, (size_t)length, ":3: a line has at most");
    free(text);
    length = asprintf(&text, "[partition %064d]\nsms = 1\n", 0);
    assert_mistake(text, (size_t)length, ":1: a name is 1 to 63");
    free(text);
    struct outcome check = shell("lkd --check-config /dev/zero");
    assert_contains(check.err, "/dev/zero is too long: it may have 1024 KiB");
    ck_assert_int_eq(check.status, 2);
}
END_TEST

static void assert_reads_as_clean(const char *text)
{
    struct configuration *read = NULL;
    struct cause cause;
    ck_assert_msg(load(text, strlen(text), &read, &cause) == LK_OK, "%s", cause.text);
    ck_assert_uint_eq(read->settings.drain_ns, 2500000000);
    ck_assert_int_eq(read->settings.log_level, LEVEL_DEBUG);
    ck_assert_uint_eq(read->partition_count, 2);
    const struct wanted_partition *control = &read->partitions[1];
    ck_assert_str_eq(control->name, "Control");
    ck_assert(control->size.workers == 3 && control->size.list[0] && control->size.list[1] &&
              control->size.list[8]);
    ck_assert(control->terms.may_idle && !control->terms.guard);
    ck_assert_int_eq(allow_priority(&control->allow, &(struct identity){.user = 0}), 50);
    ck_assert_int_eq(allow_priority(&control->allow, &(struct identity){7, 0, &(gid_t){9}, 1}),
                     LK_MAX_PRIORITY);
    ck_assert_int_eq(allow_priority(&control->allow, &(struct identity){.user = 9}), DENIED_PRIORITY);
    ck_assert_uint_eq(configuration_limit(read, ALICE, QUOTA_DEVICE), UINT64_C(3) << 29);
    ck_assert_uint_eq(configuration_limit(read, ALICE, QUOTA_JOBS), UNLIMITED);
    configuration_free(read);
}

START_TEST(a_file_reads_the_same_however_it_was_saved_or_typed)
{
    assert_reads_as_clean(
        "[daemon]\ndrain = 2500ms\nlog-level = debug\n[partition Control]\nworkers = 0-1,8\n"
        "may-idle = yes\nallow = root:50, @9\n[quota]\ndevice-memory = 1536MiB\n");
    assert_reads_as_clean(
        "\xEF\xBB\xBF[daemon]\r\n\r\ndrain=2.5 s\r\nlog-level: debug \r\n[partition Control]\r\n"
        "workers = 0 - 1, 8\r\nmay-idle = on\r\nallow = root:50\r\nallow = @9,\r\n[quota]\r\n"
        "device-memory = 1.5 GiB");
    assert_reads_as_clean(
        "  [ DAEMON ] # why\n\tDrain\t=\t2500ms\t; so\n    LOG_LEVEL = \"Debug\"\n"
        "[Partition \"Control\"];x\n  workers = '0,1,8'\n  May_Idle = TRUE # 1\n  ;guard = yes\n"
        "  allow = root:50 @9\n[quota]\n  device_memory = 1536m\n  jobs = Unlimited\n");
}
END_TEST

START_TEST(sizes_have_binary_and_decimal_units)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } cases[] = {{"0", 0},          {"17B", 17},           {"2K", 2048},         {"2kB", 2000},
                 {"3MiB", 3145728}, {"1.1GB", 1100000000}, {"1T", 1099511627776}};
    uint64_t bytes = 0;
    struct cause cause;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert_int_eq(parse_limit(cases[i].text, true, &bytes, &cause), LK_OK);
        ck_assert_uint_eq(bytes, cases[i].bytes);
    }
    static const char *const wrong[] = {"",     "GiB", "1X",        "1Gi",   "1e3",
                                        "0x10", "1.5", "99999999T", "1 000", "nan"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_msg(parse_limit(wrong[i], true, &bytes, &cause) != LK_OK, "it takes \"%s\"", wrong[i]);
}
END_TEST

START_TEST(check_config_gives_its_verdict_and_starts_nothing)
{
    file_write_text("good.conf", "[daemon]\nbackend = cuda\nsocket = here.sock\n");
    file_write_text("bad.conf", "[daemon]\n\nturbo = 1\n");
    static const char *const forms[] = {"--check-config %s", "--check-config=%s",
                                        "--config %s --check-config"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        ck_assert_int_eq(shell("lkd $(printf -- '%s' good.conf)", forms[i]).status, 0);
        struct outcome check = shell("lkd $(printf -- '%s' bad.conf)", forms[i]);
        ck_assert_int_eq(check.status, 2);
        assert_contains(check.err, "lkd: bad.conf:3: unknown key: \"turbo\"");
    }
    ck_assert_int_eq(shell("lkd --config bad.conf -- touch ran").status, 2);
    assert_contains(shell("lkd --check-config absent.conf").err, "cannot read absent.conf: No such file");
    assert_contains(shell("lkd --check-config .").err, "cannot read .: Is a directory");
    ck_assert_str_eq(shell("ls").out, "bad.conf\ngood.conf\n");
}
END_TEST

START_TEST(options_override_the_file_but_keep_its_list)
{
    file_write_text("lkd.conf", "[daemon]\nsms = 2\n[partition a]\nsms = 1\nguard = yes\nallow = 5:7\n");
    pid_t daemon = daemon_start("--sms 5 --config lkd.conf --partition a=3,lend");
    lk_client *client = client_connect("socket");
    for (int reloads = 0; reloads < 2; reloads++) {
        ck_assert_int_eq(status_integer(client, "sms"), 5);
        const lk_info *a = partition_called(client, "a");
        ck_assert(integer_at(a, "sms") == 3 && integer_at(a, "lend") && !integer_at(a, "guard"));
        ck_assert_str_eq(lk_info_text(lk_info_at(lk_info_get(a, "allow"), 0)), "5:7");
        assert_ok(client, lk_reload(client));
    }
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

SUITE(service_configuration)
{
    suite_add(each_mistake_is_named_with_its_line, ONCE);
    suite_add(what_is_too_long_is_refused_and_never_cut_short, ONCE);
    suite_add(a_file_reads_the_same_however_it_was_saved_or_typed, ONCE);
    suite_add(sizes_have_binary_and_decimal_units, ONCE);
    suite_add(check_config_gives_its_verdict_and_starts_nothing, ONCE);
    suite_add(options_override_the_file_but_keep_its_list, ONCE);
}
