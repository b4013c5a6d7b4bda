/* The short forms of lkabuse's commands. They assert no timing. */
#include <stdlib.h>

#include "tests/support/client.h"

#define SMALL_SOAK "lkabuse soak --backend \"$BACKEND\" --seed 7 "

static const char *output_of(struct outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "lkabuse ended with %d: %.1500s%.2000s", outcome.status, outcome.out,
                  outcome.err);
    return outcome.out;
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(a_short_soak_loses_no_job_and_leaves_nothing)
{
    const char *out = output_of(shell(SMALL_SOAK "--jobs 10000 --clients 6 --kills 20"));
    assert_contains(out, " 20 kills\n");
    const char *line = strstr(out, " right answers in");
    ck_assert_ptr_nonnull(line);
    while (line > out && line[-1] != '\n')
        line--;
    ck_assert_int_ge(strtol(line, NULL, 10), 10000);
}
END_TEST

/* With no kills, and no end in sight, only a check can end these. */
START_TEST(the_soak_notices_a_job_that_is_wrong_lost_or_completed_twice)
{
    static const char *const faults[][2] = {{"wrong", "a wrong answer: "},
                                            {"lost", " is lost"},
                                            {"doubled", "completed a job that was not outstanding"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        struct outcome outcome = shell(SMALL_SOAK "--clients 1 --kills 0 --sabotage %s", faults[i][0]);
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, faults[i][1]);
    }
}
END_TEST

START_TEST(the_soak_notices_what_lkd_has_not_given_back)
{
    struct outcome outcome = shell(SMALL_SOAK "--jobs 1 --clients 1 --kills 0 --sabotage leak > table");
    ck_assert_msg(outcome.status == 1, "lkabuse ended with %d: %.2000s", outcome.status, outcome.err);
    const char *rows = shell("grep 'NOT BACK' table").out;
    static const char *const leaked[] = {"objects", "device memory", "shared memory", "descriptors",
                                         "shared mappings"};
    for (size_t i = 0; i < sizeof leaked / sizeof *leaked; i++)
        assert_contains(rows, leaked[i]);
}
END_TEST

START_TEST(a_polite_client_gets_right_answers_beside_each_rude_one)
{
    const char *out =
        output_of(shell("lkabuse rude --backend \"$BACKEND\" --seed 7 --seconds 0.1 --untimed"));
    static const char *const manners[] = {"\ndeaf ",       "\ndribbling ", "\nchattering ",
                                          "\nscribbling ", "\nflooding ",  "\nidle "};
    for (size_t i = 0; i < sizeof manners / sizeof *manners; i++)
        ck_assert_int_eq(count_of(out, manners[i]), 2);
}
END_TEST

#define SANITIZE "\"$LK_TEST_FILES/abuse/sanitize\" "

START_TEST(the_jobs_for_compute_sanitizer_leave_out_no_kind)
{
    const char *out = output_of(shell(SANITIZE "\"$BACKEND\""));
    assert_contains(out, " right answers, of ");
    assert_contains(out, "sanitize: all jobs were done\n");
}
END_TEST

START_TEST(a_kind_without_a_work_is_named)
{
    file_write_text("extra.c",
                    "#include <lk_module.h>\n"
                    "LK_SUM_KERNEL(extra, (i), \"a sum\", LK_READ(double, x, \"terms\")) { return x[i]; }\n");
    struct outcome outcome =
        shell("lkd --backend=cpu --sms=2 -- sh -c 'lkctl module load extra.c && lkabuse kinds'");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "has a step of the kind extra\n");
    ck_assert_int_eq(count_of(outcome.err, "has a step of"), 1);
}
END_TEST

START_TEST(a_job_that_fails_ends_the_sanitizers_run)
{
    file_write_text("lkctl", "#!/bin/sh\nexit 3\n");
    struct outcome outcome = shell("chmod +x lkctl && PATH=$PWD:$PATH " SANITIZE "cpu bfs");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_int_eq(count_of(outcome.out, "lkctl submit"), 1);
}
END_TEST

START_TEST(lkabuse_names_a_mistake_in_its_arguments)
{
    static const char *const mistakes[][2] = {{"drown", "\"drown\" is not one of: soak rude kinds"},
                                              {"kinds --backend cuda", "takes no option but --seed"},
                                              {"rude loud", "is not one of: deaf dribbling"},
                                              {"soak deaf", "unexpected \"deaf\""},
                                              {"soak --clients 0", "from 1 to 1024"},
                                              {"soak --jobs -5", "\"-5\" is not a whole number"},
                                              {"rude --seconds nan", "is not a number of seconds"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        struct outcome outcome = shell("lkabuse %s", mistakes[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, mistakes[i][1]);
    }
}
END_TEST

SUITE(abuse_lkabuse)
{
    suite_add(a_short_soak_loses_no_job_and_leaves_nothing, EACH_BACKEND);
    suite_add(the_soak_notices_a_job_that_is_wrong_lost_or_completed_twice, ONCE);
    suite_add(the_soak_notices_what_lkd_has_not_given_back, ONCE);
    suite_add(a_polite_client_gets_right_answers_beside_each_rude_one, EACH_BACKEND);
    suite_add(the_jobs_for_compute_sanitizer_leave_out_no_kind, EACH_BACKEND);
    suite_add(a_kind_without_a_work_is_named, ONCE);
    suite_add(a_job_that_fails_ends_the_sanitizers_run, ONCE);
    suite_add(lkabuse_names_a_mistake_in_its_arguments, ONCE);
}
