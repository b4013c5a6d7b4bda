/* Bad messages get their cause, and cost at most their own connection. */
#include <stdlib.h>
#include <sys/socket.h>

#include "tests/daemon/scene.h"

#define BYTES(literal) literal, sizeof(literal) - 1

START_TEST(a_malformed_or_oversized_message_closes_only_its_connection)
{
    static const struct {
        const char *bytes;
        size_t size;
        lk_status status;
        const char *words;
    } cases[] = {
        {BYTES("\x94\x00\xc1"), LK_ERR_PROTOCOL, "byte 2 of the message is not MessagePack"},
        {BYTES("GET / HTTP/1.0\r\n\r\n"), LK_ERR_PROTOCOL, "not MessagePack-RPC"},
        {BYTES("\x90"), LK_ERR_PROTOCOL, "not MessagePack-RPC"},
        {BYTES("\x93\x00\x01\xa3log"), LK_ERR_PROTOCOL, "not MessagePack-RPC"},
        {BYTES("\x94\x03\x01\xa3log\x90"), LK_ERR_PROTOCOL, "not MessagePack-RPC"},
        {BYTES("\x94\x00\xff\xa3log\x90"), LK_ERR_PROTOCOL, "id must be"},
        {BYTES("\x94\x00\xcf\0\0\0\1\0\0\0\0\xa3log\x90"), LK_ERR_PROTOCOL, "id must be"},
        {BYTES("\x94\x00\x01\x07\x90"), LK_ERR_PROTOCOL, "method must be text"},
        {BYTES("\x94\x00\x01\xa3log\x80"), LK_ERR_PROTOCOL, "params an array"},
        {BYTES("\x94\x01\x01\xc0\xc0"), LK_ERR_PROTOCOL, "takes no replies"},
        {BYTES("\xdd\xff\xff\xff\xff"), LK_ERR_LIMIT, "more than 16384 items"},
        {BYTES("\xdf\xff\xff\xff\xff"), LK_ERR_LIMIT, "more than 16384 items"},
        {BYTES("\x94\x00\x01\xa5write\x93\x01\x00\xc6\x00\x20\x00\x00"), LK_ERR_LIMIT,
         "longer than 1052672 bytes"},
        {BYTES("\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91"), LK_ERR_LIMIT,
         "deeper than 16"},
    };
    pid_t daemon = daemon_start("");
    lk_client *other = client_connect("ring");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct wire *wire = wire_open();
        wire_ask(wire, "create", "['buffer', {'length': 8}]");
        wire_send(wire, cases[i].bytes, cases[i].size);
        wire_result(wire);
        wire_expect_closing(wire, cases[i].status, cases[i].words);
        wire_close(wire);
        assert_served(other);
    }
    await_empty(other);
    lk_disconnect(other);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_bad_request_gets_its_cause_and_the_connection_goes_on)
{
    enum { NOTHING, BUFFER, PLAN, JOB };
    static const struct {
        const char *method;
        int first; /* the handle or id that goes before the other params */
        const char *params;
        lk_status status;
        const char *words;
    } cases[] = {
        {"launch\n", NOTHING, "", LK_ERR_NOT_FOUND, "no method \"launch?\""},
        {"status", NOTHING, "1", LK_ERR_ARGUMENT, "status() was given 1 params"},
        {"create", NOTHING, "'heap', {}", LK_ERR_NOT_FOUND, "no type of object \"heap\""},
        {"create", NOTHING, "'buffer', []", LK_ERR_ARGUMENT, "expected a map"},
        {"create", NOTHING, "'buffer', {}", LK_ERR_ARGUMENT, "length is missing"},
        {"create", NOTHING, "'buffer', {'size': 1}", LK_ERR_ARGUMENT, "\"size\" is unknown"},
        {"create", NOTHING, "'buffer', {'length': -1}", LK_ERR_ARGUMENT, "length is -1, outside"},
        {"create", NOTHING, "'buffer', {'length': 1.5}", LK_ERR_ARGUMENT, "length must be an integer"},
        {"create", NOTHING, "'buffer', {'length': 1, 'place': 'disk'}", LK_ERR_ARGUMENT,
         "one of: shared, device"},
        {"create", NOTHING, "'buffer', {'length': 1099511627776, 'element': 'f64'}", LK_ERR_MEMORY,
         "are free"},
        {"write", BUFFER, ", 6, 'abc'", LK_ERR_ARGUMENT, "3 bytes from offset 6 do not fit in a buffer of 8"},
        {"write", BUFFER, ", -1, 'abc'", LK_ERR_ARGUMENT, "offset must be"},
        {"write", BUFFER, ", 0, [1]", LK_ERR_ARGUMENT, "data must be bin"},
        {"read", BUFFER, ", 9223372036854775807, 8", LK_ERR_ARGUMENT, "do not fit"},
        {"read", BUFFER, ", 0, -1", LK_ERR_ARGUMENT, "size must be"},
        {"read", BUFFER, ", 0, 1048577", LK_ERR_LIMIT, "at most 1048576 bytes"},
        {"read", PLAN, ", 0, 1", LK_ERR_ARGUMENT, "is a plan, but must be a buffer"},
        {"map", BUFFER, "", LK_ERR_ARGUMENT, "only a shared buffer"},
        {"free", NOTHING, "'x'", LK_ERR_ARGUMENT, "must be a handle"},
        {"free", NOTHING, "0", LK_ERR_HANDLE, "no handle 0"},
        {"keep", PLAN, ", 'name'", LK_ERR_ARGUMENT, "is a plan"},
        {"keep", BUFFER, ", 'a\\u0000b'", LK_ERR_ARGUMENT, "a name is"},
        {"open", NOTHING, "7", LK_ERR_ARGUMENT, "a name is"},
        {"plan", NOTHING, "[]", LK_ERR_ARGUMENT, "1 to 256 steps"},
        {"plan", NOTHING, "[null]", LK_ERR_ARGUMENT, "kind is missing"},
        {"plan", NOTHING, "[{'kind': 'noop'}, {'kind': 'fft'}]", LK_ERR_NOT_FOUND,
         "step 2: there is no kind \"fft\""},
        {"plan", NOTHING, "[{'kind': 'noop', 'repeat': 0}]", LK_ERR_ARGUMENT, "repeat is 0"},
        {"plan", NOTHING, "[{'loop': 2}, {'kind': 'noop'}]", LK_ERR_ARGUMENT, "the loop has no end"},
        {"plan", NOTHING, "[{'kind': 'fill', 'args': {'y': {'input': 0}}}]", LK_ERR_ARGUMENT,
         "y cannot change"},
        {"plan", NOTHING, "[{'kind': 'noop'}], {'partition': 3}", LK_ERR_NOT_FOUND, "no partition"},
        {"plan", NOTHING, "[{'kind': 'noop'}], {'speed': 3}", LK_ERR_ARGUMENT,
         "policy: \"speed\" is unknown"},
        {"run", BUFFER, "", LK_ERR_ARGUMENT, "is a buffer, but must be a plan"},
        {"run", PLAN, ", {'inputs': [1, 2, 3, 4]}", LK_ERR_ARGUMENT, "at most 3 numbers"},
        {"run", PLAN, ", {'deadline_us': 'soon'}", LK_ERR_ARGUMENT, "must be a number"},
        {"run", PLAN, ", {'deadline_us': -1}", LK_ERR_ARGUMENT, "deadline_us cannot be -1"},
        {"run", PLAN, ", {'note': 'n'}", LK_ERR_ARGUMENT, "\"note\" is unknown"},
        {"plan", NOTHING, "[{'kind': 'noop'}], {'priority': 100}", LK_ERR_ARGUMENT,
         "priority is 100, outside -99..99"},
        {"plan", NOTHING, "[{'kind': 'noop'}], {'if_late': 'drop'}", LK_ERR_ARGUMENT, "one of: run, refuse"},
        {"plan", NOTHING, "[{'kind': 'noop'}], {'time_limit_us': -2}", LK_ERR_ARGUMENT,
         "time_limit_us cannot be -2"},
        {"cancel", NOTHING, "", LK_ERR_ARGUMENT, "cancel(which) was given 0 params"},
        {"cancel", NOTHING, "7", LK_ERR_ARGUMENT, "expected a map"},
        {"cancel", NOTHING, "null", LK_ERR_ARGUMENT, "cancel takes one of"},
        {"cancel", NOTHING, "{'all': false}", LK_ERR_ARGUMENT, "cancel takes one of"},
        {"cancel", NOTHING, "{'all': 1}", LK_ERR_ARGUMENT, "all must be true or false"},
        {"cancel", NOTHING, "{'tag': 1, 'id': 1}", LK_ERR_ARGUMENT, "cancel takes one of"},
        {"cancel", NOTHING, "{'id': -1}", LK_ERR_ARGUMENT, "cancel takes one of"},
        {"cancel", NOTHING, "{'id': 0}", LK_ERR_NOT_FOUND, "you have no job 0"},
        {"detach", BUFFER, "", LK_ERR_ARGUMENT, "is a buffer, but must be a plan"},
        {"detach", PLAN, ", {'note': 5}", LK_ERR_ARGUMENT, "a note is text"},
        {"detach", PLAN, ", {'outputs': [1]}", LK_ERR_ARGUMENT, "outputs must be a map"},
        {"detach", PLAN, ", {'outputs': {'a b': 1}}", LK_ERR_ARGUMENT, "a name is"},
        {"detach", PLAN, ", {'outputs': {'y': 999}}", LK_ERR_HANDLE, "y: this connection has no handle 999"},
        {"detach", PLAN, ", {'outputs': {'y': null}}", LK_ERR_ARGUMENT, "y must be a handle"},
        {"wait", NOTHING, "'last'", LK_ERR_ARGUMENT, "id is a positive integer"},
        {"wait", NOTHING, "999", LK_ERR_NOT_FOUND, "no detached job 999"},
        {"wait", JOB, ", -1", LK_ERR_ARGUMENT, "timeout_us cannot be -1"},
        {"wait", JOB, ", 'long'", LK_ERR_ARGUMENT, "timeout_us must be a number"},
        {"forget", NOTHING, "1.5", LK_ERR_ARGUMENT, "id is a positive integer"},
        {"forget", NOTHING, "999", LK_ERR_NOT_FOUND, "no detached job 999"},
        {"open", NOTHING, "'y', 999", LK_ERR_NOT_FOUND, "no detached job 999"},
        {"open", NOTHING, "'y', []", LK_ERR_ARGUMENT, "id is a positive integer"},
        {"jobs", NOTHING, "1", LK_ERR_ARGUMENT, "jobs() was given 1 params"},
        {"reserve", NOTHING, "'a'", LK_ERR_ARGUMENT, "reserve(name, options) was given 1 params"},
        {"reserve", NOTHING, "'a', 1", LK_ERR_ARGUMENT, "expected a map"},
        {"reserve", NOTHING, "'a', null", LK_ERR_ARGUMENT, "needs sms or workers"},
        {"reserve", NOTHING, "7, {'sms': 1}", LK_ERR_ARGUMENT, "a name is"},
        {"reserve", NOTHING, "'a/b', {'sms': 1}", LK_ERR_ARGUMENT, "a name is"},
        {"reserve", NOTHING, "'shared', {'sms': 1}", LK_ERR_EXISTS, "pick another name"},
        {"reserve", NOTHING, "'kept', {'sms': 1}", LK_ERR_EXISTS, "already a partition \"kept\""},
        {"reserve", NOTHING, "'a', {'sms': 0}", LK_ERR_ARGUMENT, "sms is 0, outside"},
        {"reserve", NOTHING, "'a', {'sms': 4294967295}", LK_ERR_LIMIT, "2 are free"},
        {"reserve", NOTHING, "'a', {'sms': 1, 'guard': 'yes'}", LK_ERR_ARGUMENT,
         "guard must be true or false"},
        {"reserve", NOTHING, "'a', {'workers': []}", LK_ERR_ARGUMENT, "one number or more"},
        {"reserve", NOTHING, "'a', {'workers': ['1']}", LK_ERR_ARGUMENT, "workers must be integers"},
        {"reserve", NOTHING, "'a', {'workers': [-1]}", LK_ERR_ARGUMENT, "no worker -1: they are 0 to 3"},
        {"reserve", NOTHING, "'a', {'workers': [4]}", LK_ERR_ARGUMENT, "no worker 4: they are 0 to 3"},
        {"reserve", NOTHING, "'a', {'workers': [2, 2]}", LK_ERR_ARGUMENT, "worker 2 is listed twice"},
        {"reserve", NOTHING, "'a', {'sms': 2, 'workers': [2]}", LK_ERR_ARGUMENT, "sms is 2, but"},
        {"resize", NOTHING, "'a', {'sms': 1}", LK_ERR_NOT_FOUND, "no partition \"a\""},
        {"resize", NOTHING, "'shared', {'sms': 1}", LK_ERR_ARGUMENT, "change the others"},
        {"resize", NOTHING, "'kept', {}", LK_ERR_ARGUMENT, "needs sms or workers"},
        {"resize", NOTHING, "'kept', {'sms': 1, 'lend': true}", LK_ERR_ARGUMENT, "\"lend\" is unknown"},
        {"release", NOTHING, "null", LK_ERR_NOT_FOUND, "no partition"},
        {"release", NOTHING, "'shared'", LK_ERR_ARGUMENT, "change the others"},
    };
    pid_t daemon = daemon_start("--sms 4 --partition kept=1");
    lk_client *other = client_connect("socket");
    struct wire *wire = wire_open();
    long handles[JOB + 1] = {0};
    handles[BUFFER] = wire_handle(wire, "create", "['buffer', {'length': 8}]");
    handles[PLAN] = wire_handle(wire, "plan", "[[{'kind': 'noop'}]]");
    handles[JOB] = wire_integer(wire_call(wire, "detach", "[%ld]", handles[PLAN]), "id");
    handles[PLAN] = wire_handle(wire, "plan", "[[{'kind': 'noop'}]]");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (cases[i].first == NOTHING)
            wire_ask(wire, cases[i].method, "[%s]", cases[i].params);
        else
            wire_ask(wire, cases[i].method, "[%ld%s]", handles[cases[i].first], cases[i].params);
        wire_expect_error(wire, cases[i].status, cases[i].words);
    }
    ck_assert_int_eq(wire_integer(wire_call(wire, "run", "[%ld]", handles[PLAN]), "status"), LK_OK);
    await_status(other, "objects", 1);
    await_status(other, "plans", 2);
    ck_assert_int_eq(status_integer(other, "free_sms"), 2);
    ck_assert_uint_eq(lk_info_count(answer_to(other, "jobs")), 1);
    wire_close(wire);
    lk_disconnect(other);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_run_beyond_the_limit_of_outstanding_jobs_is_refused)
{
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    long plan = wire_handle(wire, "plan", "[[{'kind': 'noop', 'repeat': %u}]]", UINT32_MAX);
    for (int i = 0; i <= LK_MAX_JOBS; i++)
        wire_ask(wire, "run", "[%ld]", plan);
    wire_expect_error(wire, LK_ERR_FULL, "1024 jobs are outstanding");
    ck_assert_int_eq(wire_integer(wire_call(wire, "version", "[]"), "protocol"), 1);
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_client_that_has_sent_its_last_request_still_gets_the_answers)
{
    enum { REQUESTS = 20 };
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    long large = wire_handle(wire, "create", "['buffer', {'length': %d}]", MAX_PIECE);
    for (int i = 0; i < REQUESTS; i++)
        wire_ask(wire, "create", "['buffer', {'length': 100000}]");
    /* More than the socket holds, so that its end is still unsent when lkd sees the end of the requests. */
    wire_ask(wire, "read", "[%ld, 0, %d]", large, MAX_PIECE);
    ck_assert_int_eq(shutdown(wire->stream.fd, SHUT_WR), 0);
    for (int i = 0; i < REQUESTS; i++)
        ck_assert_int_eq(wire_integer(value_get(wire_result(wire), "properties"), "length"), 100000);
    ck_assert_uint_eq(wire_result(wire)->via.bin.size, MAX_PIECE);
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

START_TEST(damaged_and_unfinished_requests_leave_nothing_behind)
{
    static const char sound[] = "\x94\x00\x01\xa6"
                                "create\x92\xa6"
                                "buffer\x81\xa6length\x08"
                                "\x94\x00\x02\xa4plan\x92\x91\x82\xa4kind\xa4noop\xa6repeat\x02\x80"
                                "\x94\x00\x03\xa4ring\x90"
                                "\x94\x00\x04\xa3log\x90";
    pid_t daemon = daemon_start("");
    lk_client *other = client_connect("ring");
    unsigned seed = 1;
    for (int round = 0; round < 500; round++) {
        char bytes[sizeof sound];
        memcpy(bytes, sound, sizeof sound);
        bytes[rand_r(&seed) % sizeof bytes] = (char)rand_r(&seed);
        struct wire *wire = wire_open();
        wire_send(wire, bytes, round % 2 ? sizeof bytes - 1 : rand_r(&seed) % sizeof bytes);
        shutdown(wire->stream.fd, SHUT_WR);
        /* Most clients wait for the end, so that all they sent is looked at; the rest leave in the middle. */
        while (round % 3 && recv(wire->stream.fd, bytes, sizeof bytes, 0) > 0)
            ;
        wire_close(wire);
    }
    assert_served(other);
    await_empty(other);
    lk_disconnect(other);
    daemon_stop(daemon);
}
END_TEST

START_TEST(nil_in_a_map_is_the_same_as_leaving_it_out)
{
    static const char fill[] = "[[{'kind': 'fill', 'args': {'y': %ld, 'value': {%s}}}]]";
    pid_t daemon = daemon_start("--sms 2");
    struct wire *wire = wire_open();
    long y = wire_handle(wire, "create", "['buffer', {'element': 'f64', 'length': 1, 'size': null}]");
    wire_call(wire, "plan", "[[{'kind': 'noop', 'loop': null}]]");
    wire_call(wire, "plan", "[[{'set': null, 'loop': 2}, {'kind': 'noop'}, {'kind': null, 'end': true}]]");
    wire_call(wire, "plan", fill, y, "'input': null, 'formula': '1'");
    wire_call(wire, "plan", fill, y, "'input': 0, 'formula': null");
    wire_ask(wire, "plan", fill, y, "'input': null");
    wire_expect_error(wire, LK_ERR_ARGUMENT, "value must be a number");
    wire_ask(wire, "plan", fill, y, "'input': 0, 'formula': '1'");
    wire_expect_error(wire, LK_ERR_ARGUMENT, "value has both an input and a formula");
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

START_TEST(plain_text_has_no_control_character_of_either_set)
{
    char text[] = "\x1f \x7f \xc2\x80 \xc2\x9f \xc2\xa0 \xc3\x80";
    text_make_plain(text);
    ck_assert_str_eq(text, "? ? ?? ?? \xc2\xa0 \xc3\x80");
}
END_TEST

SUITE(daemon_messages)
{
    suite_add(a_malformed_or_oversized_message_closes_only_its_connection, ONCE);
    suite_add(a_bad_request_gets_its_cause_and_the_connection_goes_on, ONCE);
    suite_add(a_run_beyond_the_limit_of_outstanding_jobs_is_refused, ONCE);
    suite_add(a_client_that_has_sent_its_last_request_still_gets_the_answers, ONCE);
    suite_add(damaged_and_unfinished_requests_leave_nothing_behind, ONCE);
    suite_add(nil_in_a_map_is_the_same_as_leaving_it_out, ONCE);
    suite_add(plain_text_has_no_control_character_of_either_set, ONCE);
}
