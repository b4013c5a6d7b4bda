#include "tests/client/lkctl/lkctl.h"

static json_t *listed(const char *name)
{
    return named(lkctl_json("partition list"), "partitions", name);
}

START_TEST(a_partition_stays_until_it_is_deleted)
{
    pid_t daemon = daemon_start("--sms 5");
    ck_assert_double_eq(number_in(lkctl_json("partition create vision --sms 2 --guard"), "sms"), 2);
    ck_assert(json_is_true(json_object_get(listed("vision"), "guard")));
    ck_assert(json_is_false(json_object_get(listed("vision"), "lend")));
    ck_assert_double_eq(number_in(lkctl_json("submit noop --partition vision"), "sms"), 2);

    ck_assert_double_eq(number_in(lkctl_json("partition resize vision --sms 4"), "sms"), 4);
    ck_assert_double_eq(number_in(listed("shared"), "sms"), 1);

    ck_assert_str_eq(text_in(lkctl_json("partition delete vision"), "deleted"), "vision");
    ck_assert_ptr_null(listed("vision"));
    ck_assert_double_eq(number_in(listed("shared"), "sms"), 5);
    daemon_stop(daemon);
}
END_TEST

START_TEST(workers_are_given_and_shown_as_ranges)
{
    pid_t daemon = daemon_start("--sms 6");
    assert_contains(shell("lkctl partition create a --workers 5,1-3 --lend --may-idle | tr -s ' '").out,
                    "\na 4 1-3,5 lend,may-idle,stay ");
    assert_contains(shell("lkctl partition list | tr -s ' '").out, "\nshared 2 0,4 ");
    assert_contains(shell("lkctl partition resize a --workers 0 | tr -s ' '").out, "\na 1 0 lend,");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_refusal_carries_the_daemons_words)
{
    pid_t daemon = daemon_start("--sms 4 --partition control=1");
    expect_failure("partition create vision --sms 64", 1, "2 are free");
    expect_failure("partition create control --sms 1", 1, "\"control\"");
    expect_failure("partition create vision --workers 9", 1, "9");
    expect_failure("partition resize absent --sms 1", 1, "\"absent\"");
    expect_failure("partition delete shared", 1, "shared");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_partition)
{
    suite_add(a_partition_stays_until_it_is_deleted, EACH_BACKEND);
    suite_add(workers_are_given_and_shown_as_ranges, EACH_BACKEND);
    suite_add(a_refusal_carries_the_daemons_words, ONCE);
}
