/* A daemon with several users: access, quotas and reloading. */
#include <sys/stat.h>

#include "tests/client/lkctl/lkctl.h"

/* For the shell: the next command runs as a user without a name, who can still reach the test's files. */
#define AS(uid)                              \
    "setpriv --reuid " #uid " --regid " #uid \
    " --clear-groups --inh-caps +dac_override --ambient-caps +dac_override "
#define ALICE AS(61001)
#define BOB AS(61002)

static pid_t start_with(const char *configuration)
{
    ck_assert_int_eq(chmod(".", 0777), 0);
    file_write_text("lkd.conf", configuration);
    return daemon_start("--sms 4 --config lkd.conf");
}

static void expect_done(const char *command)
{
    struct outcome outcome = shell("%s", command);
    ck_assert_msg(outcome.status == 0, "%s ended with %d: %.900s", command, outcome.status, outcome.err);
}

static void expect_refusal(const char *command, const char *words)
{
    struct outcome outcome = shell("%s", command);
    ck_assert_msg(outcome.status == 1, "%s ended with %d: %.900s", command, outcome.status, outcome.err);
    assert_contains(outcome.err, words);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
}

START_TEST(a_partition_is_for_its_owner_and_those_that_it_allows)
{
    pid_t daemon = start_with("");
    expect_done(ALICE "lkctl partition create open --sms 1 --allow 61002:5,@61003");
    expect_done(ALICE "lkctl partition create closed --sms 1");
    expect_done(BOB "lkctl submit noop --partition open --priority 5");
    expect_refusal(BOB "lkctl submit noop --partition open --priority 6", "priority");
    expect_refusal(BOB "lkctl latency --partition closed", "\"closed\"");
    expect_refusal(ALICE "lkctl partition create odd --sms 1 --allow 61002:high", "high");
    assert_contains(shell("lkctl partition list | tr -s ' '").out, " 61001 61002:5,@61003\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(anyone_runs_a_kernel_but_not_anyone_loads_or_unloads_it)
{
    pid_t daemon = start_with("");
    expect_done("cp \"$LK_TEST_FILES/kernels/modules/samples.c\" . && lkctl module load samples.c");
    expect_refusal(ALICE "lkctl module load samples.c", "only administrators and module-loaders");
    expect_refusal(ALICE "lkctl module unload samples", "only administrators and module-loaders");
    expect_done(ALICE "lkctl submit kernel power_sum power=1 --range 4");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_user_with_only_a_partition_of_their_own_runs_every_kind)
{
    static const char *const jobs[] = {
        "noop",
        "spmv grid:600x500 --beta 2 --y random:300000 -o y.npy",
        "spmv @a --x @x --transpose -o y.npy",
        "permute @a --order order.txt -o b.mtx",
        "bfs edges.txt --source 70 --undirected -o tree.csv",
        "poisson random:511x511 -o u.npy",
        "poisson random:15x15 --tune tuned.json -o u.npy",
        "cg @a --x @x -o x.npy",
        "sort keys:16 --values @x --positions p.npy",
        "transpose @x --shape 4x4 -o y.npy",
        "saxpy random:300000 random:300000 --alpha 2 -o y.npy",
        "nbody bodies:16 --steps 2 --dt 0.01 -o y.npy",
        "kernel axpy x=random:300000 y=grid:300000 -o y.npy",
        "ga cities:20 --generations 5 --history h.csv --checkpoint c -o tour.txt",
        "ga cities:20 --generations 5 --resume c",
        "ga cities:20 --generations 5 --start tour.txt",
    };
    pid_t daemon = start_with("[partition shared]\nallow =\n[partition mine]\nsms = 2\nallow = 61001\n");
    expect_refusal(ALICE "lkctl submit noop", "\"shared\"");
    expect_refusal(ALICE "lkctl latency --partition mine --load", "--load");
    expect_done("seq 15 -1 0 > order.txt; printf '70 900\\n900 5\\n' > edges.txt;" ALICE
                "lkctl load a grid:4x4 && " ALICE "lkctl load x random:16 --as array");
    for (size_t i = 0; i < COUNT(jobs); i++) {
        struct outcome outcome = shell(ALICE "lkctl submit %s --partition mine --repeat 2", jobs[i]);
        ck_assert_msg(outcome.status == 0, "%s: %.900s", jobs[i], outcome.err);
    }
    expect_done(ALICE "lkctl latency --partition mine --duration 10ms poisson random:511x511");
    expect_done(ALICE "lkctl wait -o b.mtx $(" ALICE
                      "lkctl submit permute @a --order order.txt --partition mine --detach)");

    /* Its partition gone, the matrix is read back on the one that is left to this user. */
    expect_done(ALICE "lkctl partition create brief --sms 1 && " ALICE
                      "lkctl submit permute @a --order order.txt --partition brief --detach > id;" AWAIT(
                          "jobs", "done") "lkctl partition delete brief; LK_PARTITION=mine " ALICE
                                          "lkctl wait $(cat id) -o again.mtx && cmp b.mtx again.mtx");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_deletion_that_is_refused_cancels_nothing)
{
    pid_t daemon = start_with("");
    expect_done(ALICE "lkctl partition create hers --sms 1 --allow '*' && " BOB SUBMIT_ENDLESS
                      " --partition hers && " SUBMIT_ENDLESS);
    expect_refusal(BOB "lkctl partition delete hers --cancel", "\"hers\"");
    expect_refusal("lkctl partition delete shared --cancel", "shared");
    shell("sleep 0.1");
    ck_assert_double_eq(number_in(lkctl_json("status"), "jobs_active"), 2);
    assert_contains(shell("lkctl jobs").out, " 61002 ");

    expect_done("lkctl partition delete hers --cancel;" AWAIT("jobs", "cancelled .* 61002 "));
    ck_assert_double_eq(number_in(lkctl_json("status"), "jobs_active"), 1);
    daemon_stop(daemon);
}
END_TEST

START_TEST(quotas_show_in_errors_in_the_table_and_in_the_metrics)
{
    pid_t daemon = start_with("[quota]\ndevice-memory = 1536KiB\njobs = 1\n");
    expect_refusal(ALICE "lkctl load a grid:512x512", "device-memory");
    expect_done(ALICE "lkctl submit noop --detach --repeat 4000000000");
    expect_refusal(ALICE "lkctl submit noop", "\"jobs\"");
    expect_refusal(ALICE "lkctl latency", "\"jobs\"");

    const char *table = shell(ALICE "lkctl quotas | tr -s ' '").out;
    assert_contains(table, " 1.5 MiB\n");
    assert_contains(table, "\n61001 jobs 1 1\n");
    assert_contains(table, "\n61001 sms 0 unlimited\n");
    ck_assert_ptr_null(strstr(table, "root"));
    assert_contains(shell("lkctl quotas | tr -s ' '").out, "\nroot connections 1 unlimited\n");
    ck_assert_uint_eq(json_array_size(json_object_get(lkctl_json("quotas"), "quotas")), 2);

    const char *metrics = shell("lkctl metrics").out;
    assert_contains(metrics,
                    "\nlkd_quota_limit_bytes{gpu=\"0\",user=\"61001\",quota=\"device-memory\"} 1572864\n");
    assert_contains(metrics, "\nlkd_quota_used{gpu=\"0\",user=\"61001\",quota=\"jobs\"} 1\n");
    assert_contains(metrics, "\nlkd_quota_limit{gpu=\"0\",user=\"61001\",quota=\"jobs\"} 1\n");
    assert_contains(metrics, "\nlkd_jobs_total{gpu=\"0\",partition=\"shared\",outcome=\"rejected\"} 2\n");
    ck_assert_ptr_null(strstr(metrics, "lkd_quota_limit{gpu=\"0\",user=\"root\""));
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_trace_does_not_say_what_another_user_ran)
{
    pid_t daemon = start_with("");
    expect_done(ALICE "lkctl submit noop --repeat 2 && " BOB "lkctl trace t.json");
    ck_assert_int_eq(shell("grep -q '\"name\":\"unknown\"' t.json && ! grep -E 'noop|61001' t.json").status,
                     0);
    expect_refusal(BOB "lkctl reload", "administrator");
    daemon_stop(daemon);
}
END_TEST

START_TEST(reload_applies_the_file_or_names_its_mistake)
{
    pid_t daemon = start_with("");
    file_write_text("lkd.conf", "[partition control]\nsms = 2\n");
    assert_contains(text_in(lkctl_json("reload"), "reloaded"), "lkd.conf");
    file_write_text("lkd.conf", "[partition control]\nsms = 1\ngard = yes\n");
    expect_failure("reload", 1, "lkd.conf:3: ");
    ck_assert_double_eq(number_in(named(lkctl_json("partition list"), "partitions", "control"), "sms"), 2);
    daemon_stop(daemon);
}
END_TEST

/* `ending` is for the shell, in which $DAEMON is the daemon. */
static void end_under_each_command(const char *ending, int daemons_status, int status, const char *words)
{
    static const char *const commands[] = {
        "wait $(" SUBMIT_ENDLESS ")", "submit noop --repeat 4000000000", "latency --duration 1h --load",
        "submit ga --problem sphere --genes 8 --budget 1h --checkpoint c -o best.npy"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        pid_t daemon = daemon_start_as("lkd-faulty", "--sms 1");
        struct outcome outcome =
            shell("DAEMON=%d; lkctl %s & " AWAIT("status", "^jobs_active +[1-9]") "sleep 0.3; %s; wait $!",
                  daemon, commands[i], ending);
        ck_assert_msg(outcome.status == status, "%s ended with %d: %.900s", commands[i], outcome.status,
                      outcome.err);
        assert_contains(outcome.err, words);
        ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
        ck_assert_int_eq(child_wait(daemon), daemons_status);
        shell("rm -f fault");
    }
}

START_TEST(a_daemon_that_stops_under_a_job_is_status_3_and_one_line)
{
    end_under_each_command("kill $DAEMON", 0, 3, "lkctl: ");
}
END_TEST

START_TEST(a_fault_is_status_1_and_one_line_with_its_cause)
{
    end_under_each_command("touch fault", 1, 1, "an injected illegal address");
}
END_TEST

SUITE(lkctl_sharing)
{
    suite_add(a_partition_is_for_its_owner_and_those_that_it_allows, NEEDS_ROOT);
    suite_add(anyone_runs_a_kernel_but_not_anyone_loads_or_unloads_it, NEEDS_ROOT);
    suite_add(a_user_with_only_a_partition_of_their_own_runs_every_kind, NEEDS_ROOT | EACH_BACKEND);
    suite_add(a_deletion_that_is_refused_cancels_nothing, NEEDS_ROOT);
    suite_add(quotas_show_in_errors_in_the_table_and_in_the_metrics, NEEDS_ROOT);
    suite_add(a_trace_does_not_say_what_another_user_ran, NEEDS_ROOT);
    suite_add(reload_applies_the_file_or_names_its_mistake, ONCE);
    suite_add(a_daemon_that_stops_under_a_job_is_status_3_and_one_line, ONCE);
    suite_add(a_fault_is_status_1_and_one_line_with_its_cause, ONCE);
}
