/* Jobs that outlive a command: --detach, wait, cancel and jobs. */
#include "tests/client/lkctl/lkctl.h"
#include "tests/support/client.h"

/* Runs a command that detaches a job, and returns the id that it prints, which is also $ID. */
static const char *detach(const char *command)
{
    struct outcome outcome = shell("%s", command);
    ck_assert_msg(outcome.status == 0, "%s: %s", command, outcome.err);
    size_t digits = strspn(outcome.out, "0123456789");
    ck_assert_str_eq(outcome.out + digits, "\n");
    static char id[32];
    snprintf(id, sizeof id, "%.*s", (int)digits, outcome.out);
    setenv("ID", id, 1);
    return id;
}

static json_t *jobs(void)
{
    return json_object_get(lkctl_json("jobs"), "jobs");
}

static json_t *without_times(json_t *report)
{
    static const char *const times[] = {"queue_us", "run_us", "total_us"};
    json_t *copy = json_deep_copy(report);
    for (size_t i = 0; i < COUNT(times); i++)
        ck_assert_int_eq(json_object_del(copy, times[i]), 0);
    return copy;
}

START_TEST(wait_gives_what_submit_would_have_and_then_the_job_is_gone)
{
    static const struct {
        const char *job, *extension;
    } cases[] = {
        {"spmv grid:9x7 --x random:63 --alpha 2 --beta 3 --y random:63", "npy"},
        {"spmv grid:600x500 --precision single", "npy"},
        {"spmv dense:5x3 --transpose --alpha 1+2i --precision single", "mtx"},
        {"permute random:20 --order order.txt --format coo", "mtx"},
        {"bfs road:20x20 --source 210,7 --max-depth 9 --precision single", "csv"},
    };
    pid_t daemon = daemon_start("--partition control=2");
    shell("seq 19 -1 0 > order.txt");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *job = cases[i].job, *extension = cases[i].extension;
        json_t *attached =
            without_times(lkctl_json("submit %s --partition control -o attached.%s", job, extension));
        double id = number_in(lkctl_json("submit %s --partition control --detach --repeat 3", job), "id");
        json_t *waited = without_times(lkctl_json("wait %.0f -o waited.%s", id, extension));
        ck_assert(json_equal(attached, waited));
        ck_assert_int_eq(shell("cmp attached.%s waited.%s", extension, extension).status, 0);
        ck_assert_int_eq(shell("lkctl wait %.0f", id).status, 1);
        json_decref(attached);
        json_decref(waited);
    }
    ck_assert_uint_eq(json_array_size(jobs()), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(detached_repeats_start_from_the_same_y)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    file_write_text("y.txt", "5 7\n");
    detach("lkctl submit spmv a.mtx --beta 3 --y y.txt --repeat 5 --detach");
    ck_assert_double_eq(number_in(lkctl_json("wait $ID -o out.csv"), "jobs"), 1);
    expect_array("out.csv", (double[]){3 + 3 * 5, 7 + 3 * 7}, 2);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_wait_that_fails_loses_nothing)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    detach("lkctl submit spmv a.mtx --detach --deadline 1ns");
    expect_failure("wait $ID -o absent/y.npy", 2, "absent/y.npy");
    expect_failure("wait $ID > /dev/full", 2, "cannot write to standard output");
    json_t *job = expect_report(4, "missed the deadline of 0.001 us", "lkctl --json wait $ID -o y.npy");
    ck_assert_str_eq(text_in(job, "status"), "late");
    expect_array("y.npy", (double[]){3, 7}, 2);

    detach("lkctl submit noop --detach");
    expect_failure("wait $ID -o y.npy", 2, "has no output");
    ck_assert_str_eq(text_in(lkctl_json("wait $ID"), "kind"), "noop");

    detach(SUBMIT_ENDLESS);
    shell("lkctl wait $ID & " AWAIT("status", "^connections +2") "kill $!; wait $!");
    ck_assert_uint_eq(json_array_size(jobs()), 1);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_cancelled_job_stays_until_wait_reports_it)
{
    pid_t daemon = daemon_start("");
    const char *id = detach(SUBMIT_ENDLESS " --priority -3");
    shell(AWAIT("jobs", "running +spmv +shared +-3 .* yes$"));
    ck_assert_double_eq(number_in(lkctl_json("cancel $ID"), "cancelled"), strtod(id, NULL));
    shell(AWAIT("jobs", "cancelled"));
    json_t *job = expect_report(1, "was cancelled", "lkctl --json wait $ID -o y.npy");
    ck_assert_str_eq(text_in(job, "status"), "cancelled");
    ck_assert_int_ne(shell("test -e y.npy").status, 0);
    ck_assert_uint_eq(json_array_size(jobs()), 0);
    expect_failure("cancel $ID", 1, id);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_time_limit_stops_a_job_and_nothing_is_written)
{
    pid_t daemon = daemon_start("");
    detach(SUBMIT_ENDLESS " --time-limit 5ms");
    json_t *job = expect_report(1, "time limit", "lkctl --json wait $ID -o y.npy");
    ck_assert_str_eq(text_in(job, "status"), "timed out");
    ck_assert_int_ne(shell("test -e y.npy").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(priority_decides_who_runs_and_another_commands_job_can_be_cancelled)
{
    pid_t daemon = daemon_start("--sms 1");
    detach(SUBMIT_ENDLESS " --priority 5");
    lkctl_json("submit noop --priority 6");
    json_t *job = expect_report(
        1, "was cancelled",
        "lkctl --json submit spmv grid:64x64 --repeat 1000000 -o y.npy & " AWAIT(
            "jobs", " no$") "lkctl cancel $(lkctl jobs | awk '/ no$/ {print $1}') > /dev/null; wait $!");
    ck_assert_str_eq(text_in(job, "status"), "cancelled");
    ck_assert_int_ne(shell("test -e y.npy").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(an_output_is_read_back_past_a_busy_partition_and_without_the_jobs_own)
{
    pid_t daemon = daemon_start("--sms 2");
    shell("seq 3 -1 0 > order.txt; lkctl partition create control --sms 1");
    double id = number_in(
        lkctl_json("submit permute grid:2x2 --order order.txt --partition control --priority 6 --detach"),
        "id");
    shell(AWAIT("jobs", "done") "lkctl partition delete control");
    detach(SUBMIT_ENDLESS " --priority 5");
    lkctl_json("wait %.0f -o b.mtx", id);
    expect_matrix("b.mtx", 4, 4, (double[]){4, -1, -1, 0, -1, 4, 0, -1, -1, 0, 4, -1, 0, -1, -1, 4});
    daemon_stop(daemon);
}
END_TEST

START_TEST(wait_collects_another_programs_job)
{
    pid_t daemon = daemon_start("");
    lk_client *client = client_connect("ring");
    lk_plan *plan = NULL;
    uint64_t id = 0;
    assert_ok(client, lk_plan_fill(client, lk_policy_default(),
                                   buffer_new(client, LK_DEVICE, LK_F64, 4, NULL), 1, &plan));
    assert_ok(client, lk_detach(plan, NULL, 0, "not JSON", &id));
    lk_disconnect(client);
    json_t *job = lkctl_json("wait %llu", (unsigned long long)id);
    ck_assert_str_eq(text_in(job, "kind"), "fill");
    ck_assert_str_eq(text_in(job, "status"), "done");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_jobs)
{
    suite_add(wait_gives_what_submit_would_have_and_then_the_job_is_gone, EACH_BACKEND);
    suite_add(detached_repeats_start_from_the_same_y, EACH_BACKEND);
    suite_add(a_wait_that_fails_loses_nothing, ONCE);
    suite_add(a_cancelled_job_stays_until_wait_reports_it, EACH_BACKEND);
    suite_add(a_time_limit_stops_a_job_and_nothing_is_written, EACH_BACKEND);
    suite_add(priority_decides_who_runs_and_another_commands_job_can_be_cancelled, EACH_BACKEND);
    suite_add(an_output_is_read_back_past_a_busy_partition_and_without_the_jobs_own, ONCE);
    suite_add(wait_collects_another_programs_job, ONCE);
}
