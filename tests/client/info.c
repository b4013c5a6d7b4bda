/* Queries and their answers. */
#include "tests/daemon/scene.h"

START_TEST(an_answer_is_a_tree_that_outlasts_other_calls)
{
    pid_t daemon = daemon_start("--sms 3 --partition control=2");
    for (int t = 0; t < TRANSPORTS; t++) {
        lk_client *client = client_connect(transports[t]);
        const lk_info *status = NULL;
        assert_ok(client, lk_query(client, "status", &status));
        assert_served(client);
        lk_buffer *buffer = buffer_new(client, LK_DEVICE, LK_U8, 100000, NULL);
        free(buffer_contents(client, buffer));

        ck_assert_int_eq(lk_info_type_of(status), LK_INFO_MAP);
        ck_assert_str_eq(lk_info_key(status, 1), "protocol");
        ck_assert_int_eq(lk_info_integer(lk_info_at(status, 1)), 1);
        ck_assert_str_eq(lk_info_text(lk_info_get(status, "backend")), "cpu");
        ck_assert_int_eq(lk_info_type_of(lk_info_get(status, "uptime_s")), LK_INFO_REAL);
        ck_assert_double_eq(lk_info_real(lk_info_get(status, "sms")), 3);
        const lk_info *workers =
            lk_info_get(info_named(lk_info_get(status, "partitions"), "control"), "workers");
        ck_assert_int_eq(lk_info_type_of(workers), LK_INFO_LIST);
        ck_assert_uint_eq(lk_info_count(workers), 2);
        lk_disconnect(client);
    }
    daemon_stop(daemon);
}
END_TEST

CLIENT_TEST(kinds_gives_the_declarations, "")
{
    const lk_info *answer = NULL;
    assert_ok(client, lk_query(client, "kinds", &answer));
    const lk_info *arguments = lk_info_get(info_named(lk_info_get(answer, "kinds"), "spmv"), "arguments");
    const lk_info *varies = lk_info_get(info_named(arguments, "alpha"), "varies");
    ck_assert(lk_info_type_of(varies) == LK_INFO_BOOLEAN && lk_info_integer(varies) == 1);
    ck_assert_double_eq(lk_info_real(lk_info_get(info_named(arguments, "alpha"), "default")), 1);
    ck_assert_str_eq(lk_info_text(lk_info_get(info_named(arguments, "y"), "access")), "read-write");
    ck_assert_ptr_nonnull(
        info_named(lk_info_get(info_named(lk_info_get(answer, "types"), "matrix"), "results"), "entries"));
}

START_TEST(what_is_absent_or_of_another_type_reads_as_nothing)
{
    pid_t daemon = daemon_start("");
    lk_client *client = client_connect("socket");
    const lk_info *version = NULL;
    assert_refused(client, lk_query(client, "weather", &version), LK_ERR_NOT_FOUND, "\"weather\"");
    assert_refused(client, lk_query(client, "ring", &version), LK_ERR_ARGUMENT, "not a topic");
    assert_ok(client, lk_query(client, "version", &version));

    const lk_info *absent = lk_info_get(lk_info_at(lk_info_get(version, "absent"), 0), "deeper");
    const lk_info *text = lk_info_get(version, "version"), *number = lk_info_get(version, "protocol");
    ck_assert(text && number && !absent && lk_info_type_of(absent) == LK_INFO_NONE);
    ck_assert(!lk_info_at(version, 4) && !lk_info_get(text, "key") && !lk_info_count(text));
    ck_assert(!lk_info_integer(text) && !lk_info_integer(absent) && lk_info_real(text) == 0);
    ck_assert(!*lk_info_text(number) && !*lk_info_text(absent) && !*lk_info_key(version, 4));
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

SUITE(client_info)
{
    suite_add(an_answer_is_a_tree_that_outlasts_other_calls, ONCE);
    suite_add(kinds_gives_the_declarations, ONCE);
    suite_add(what_is_absent_or_of_another_type_reads_as_nothing, ONCE);
}
