/* `submit ga` as a job: interrupted, cancelled, limited, detached, repeated, measured and watched. */
#include <signal.h>

#include "tests/client/lkctl/lkctl.h"
#include "tests/client/lkctl/terminal.h"

#define RASTRIGIN "ga --problem rastrigin --genes 20 --population 64 "

/* For the shell. It resumes, so that it has a best however soon it is stopped. */
#define ENDLESS "lkctl submit ga --resume start --generations 1000000000000 --json "
#define AWAIT_RUNNING AWAIT("jobs", "running") "sleep 0.05; "

static pid_t start_with_checkpoint(void)
{
    pid_t daemon = daemon_start("");
    lkctl_json("submit " RASTRIGIN "--generations 2 --checkpoint start");
    return daemon;
}

/* The files c and best.npy must be those of an unbroken run of as many generations as the report gives. */
static void expect_whole_generation(json_t *report)
{
    double generations = number_in(report, "generations"), best = number_in(report, "best_fitness");
    json_t *job =
        lkctl_json("submit " RASTRIGIN "--generations %.0f --checkpoint whole -o whole.npy", generations);
    ck_assert_double_eq(number_in(job, "best_fitness"), best);
    ck_assert_int_eq(shell("cmp c whole && cmp best.npy whole.npy && rm c best.npy").status, 0);
}

START_TEST(an_interrupt_keeps_the_best_and_writes_the_files)
{
    pid_t daemon = start_with_checkpoint();
    json_t *job =
        expect_report(0, "",
                      ENDLESS "--checkpoint c -o best.npy --history h.csv --repeat 5 & " AWAIT_RUNNING
                              "kill -INT $!; wait $!");
    ck_assert_str_eq(text_in(job, "stop"), "interrupted");
    ck_assert_double_eq(number_in(job, "jobs"), 1);
    ck_assert_double_eq(strtod(shell("tail -n 1 h.csv").out, NULL), number_in(job, "generations"));
    expect_whole_generation(job);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_job_that_timed_out_or_was_cancelled_still_reports)
{
    pid_t daemon = start_with_checkpoint();
    json_t *job = expect_report(1, "time limit",
                                ENDLESS "--time-limit 50ms --checkpoint c -o best.npy --history h.csv");
    ck_assert_str_eq(text_in(job, "status"), "timed out");
    expect_whole_generation(job);
    double id = number_in(expect_report(0, "", ENDLESS "--detach"), "id");
    shell(AWAIT_RUNNING "lkctl cancel %.0f; echo %.0f > id", id, id);
    expect_whole_generation(
        expect_report(1, "cancelled", "lkctl wait $(cat id) --json --checkpoint c -o best.npy"));
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_file_that_fails_after_the_run_costs_nothing_else)
{
    pid_t daemon = start_with_checkpoint();
    json_t *job = expect_report(2, "gone/c",
                                "mkdir gone; " ENDLESS "--checkpoint gone/c -o best.npy & " AWAIT_RUNNING
                                "rmdir gone; kill $!; wait $!");
    ck_assert_double_gt(number_in(job, "best_fitness"), -1);
    ck_assert_int_eq(shell("test -s best.npy").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_run_outlives_its_partition)
{
    static const char *const cases[] = {"", "--history h.csv --budget 20ms --repeat 1000000"};
    pid_t daemon = start_with_checkpoint();
    for (size_t i = 0; i < COUNT(cases); i++) {
        lkctl_json("partition create w --sms 1");
        struct outcome outcome =
            shell(ENDLESS "--partition w --checkpoint c -o best.npy %s & " AWAIT_RUNNING
                          "lkctl partition delete w > /dev/null; " AWAIT_RUNNING "kill $!; wait $!",
                  cases[i]);
        ck_assert_msg(outcome.status == 0, "%s", outcome.err);
        json_t *job = parse_report(outcome.out);
        ck_assert_double_eq(number_in(job, "sms"), 1);
        expect_whole_generation(job);
    }
    expect_failure("submit " RASTRIGIN "--partition w --checkpoint c", 1, "there is no partition");
    ck_assert_int_eq(shell("test -s h.csv && ! test -e c").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_history_outlives_the_daemon)
{
    pid_t daemon = start_with_checkpoint();
    struct outcome outcome = shell(
        ENDLESS "--checkpoint c -o best.npy --history h.csv & " AWAIT_RUNNING "kill %d; wait $!", daemon);
    ck_assert_int_eq(outcome.status, 3);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
    ck_assert_str_eq(text_in(parse_report(outcome.out), "status"), "failed");
    ck_assert_double_ge(strtod(shell("tail -n 1 h.csv").out, NULL), 2);
    ck_assert_int_eq(child_wait(daemon), 0);
}
END_TEST

START_TEST(a_hangup_is_an_interrupt_unless_it_is_ignored)
{
    pid_t daemon = start_with_checkpoint();
    signal(SIGHUP, SIG_DFL);
    expect_whole_generation(
        expect_report(0, "", ENDLESS "--checkpoint c -o best.npy & " AWAIT_RUNNING "kill -HUP $!; wait $!"));
    json_t *job =
        expect_report(0, "", "nohup " ENDLESS "--budget 400ms & " AWAIT_RUNNING "kill -HUP $!; wait $!");
    ck_assert_str_eq(text_in(job, "stop"), "budget");
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_files_are_written_though_nobody_reads_the_messages)
{
    static const char *const cases[] = {"> pipe 2>&1 & : < pipe; ", ">&- 2>&- & "};
    pid_t daemon = start_with_checkpoint();
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outcome outcome =
            shell("mkdir gone; mkfifo pipe; " ENDLESS "--checkpoint gone/c -o best.npy %s" AWAIT_RUNNING
                  "rmdir gone; kill $!; wait $!",
                  cases[i]);
        ck_assert_int_eq(outcome.status, 2);
        ck_assert_int_eq(shell("rm best.npy pipe").status, 0);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_run_that_is_killed_leaves_nothing_behind)
{
    pid_t daemon = start_with_checkpoint();
    shell("mkdir out; " ENDLESS "--history out/h.csv --checkpoint out/c & " AWAIT_RUNNING
          "kill -KILL $!; wait $!");
    ck_assert_str_eq(shell("ls -A out").out, "");
    daemon_stop(daemon);
}
END_TEST

START_TEST(wait_writes_what_submit_would_have)
{
    pid_t daemon = daemon_start("");
    json_t *attached =
        result_of(lkctl_json("submit ga cities:12 --population 8 --generations 3 -o a.png --history a.csv"));
    shell("lkctl submit ga cities:12 --population 8 --generations 3 --detach > id");
    expect_failure("wait $(cat id) --checkpoint absent/c", 2, "absent/c: cannot write");
    expect_result(lkctl_json("wait $(cat id) -o b.png --history b.csv"), attached);
    ck_assert_int_eq(shell("cmp a.png b.png && cmp a.csv b.csv").status, 0);
    expect_failure("wait $(lkctl submit " RASTRIGIN "--generations 0 --detach) -o a.png", 2, "has no tour");
    expect_failure("wait $(lkctl submit noop --detach) --history h.csv", 2, "leave out --history");
    daemon_stop(daemon);
}
END_TEST

START_TEST(repeats_start_alike_and_latency_times_jobs)
{
    pid_t daemon = daemon_start("");
    shell("yes 1 | head -n 20 > s.txt");
    json_t *once =
        result_of(lkctl_json("submit " RASTRIGIN "--generations 4 --start s.txt --history once.csv"));
    json_t *job =
        lkctl_json("submit " RASTRIGIN "--generations 4 --start - --history thrice.csv --repeat 3 < s.txt");
    ck_assert_double_eq(number_in(job, "jobs"), 3);
    expect_result(job, once);
    ck_assert_int_eq(shell("cmp once.csv thrice.csv && ! ls .lk-*").status, 0);
    job = lkctl_json("latency " RASTRIGIN "--generations 1 --period 10ms --duration 30ms");
    ck_assert_double_eq(number_in(job, "jobs") + number_in(job, "skipped"), 3);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_terminal_shows_progress_and_limits_cover_the_whole_run)
{
    pid_t daemon = start_with_checkpoint();
    const char *sent = on_terminal(ENDLESS "--budget 600ms --checkpoint c -o best.npy > report", 0);
    ck_assert_str_eq(after_bar("% generation ", sent), "");
    json_t *job = parse_report(shell("cat report").out);
    ck_assert_str_eq(text_in(job, "stop"), "budget");
    ck_assert_double_gt(number_in(job, "run_us"), 300e3);
    expect_whole_generation(job);
    on_terminal(ENDLESS "--budget 600ms --deadline 400ms", 4);
    assert_contains(on_terminal(ENDLESS "--time-limit 400ms", 1), "time limit");
    struct outcome piped = shell("TERM=xterm " ENDLESS "--budget 300ms --history h.csv");
    ck_assert_str_eq(piped.err, "");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_ga_jobs)
{
    suite_add(an_interrupt_keeps_the_best_and_writes_the_files, EACH_BACKEND);
    suite_add(a_job_that_timed_out_or_was_cancelled_still_reports, EACH_BACKEND);
    suite_add(a_file_that_fails_after_the_run_costs_nothing_else, ONCE);
    suite_add(a_run_outlives_its_partition, EACH_BACKEND);
    suite_add(the_history_outlives_the_daemon, ONCE);
    suite_add(a_hangup_is_an_interrupt_unless_it_is_ignored, ONCE);
    suite_add(the_files_are_written_though_nobody_reads_the_messages, ONCE);
    suite_add(a_run_that_is_killed_leaves_nothing_behind, ONCE);
    suite_add(wait_writes_what_submit_would_have, EACH_BACKEND);
    suite_add(repeats_start_alike_and_latency_times_jobs, ONCE);
    suite_add(a_terminal_shows_progress_and_limits_cover_the_whole_run, ONCE);
}
