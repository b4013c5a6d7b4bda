/* Short forms for tests that use liblk. Each fails the test unless its call succeeds. */
#ifndef TESTS_CLIENT_H
#define TESTS_CLIENT_H

#include <lk.h>
#include <string.h>

#include "tests/support/process.h"
#include "tests/support/runner.h"

#define assert_status(client, call, wanted)                                                                  \
    do {                                                                                                     \
        lk_status got_ = (call);                                                                             \
        if (got_ != (wanted))                                                                                \
            ck_abort_msg("%s: %s, not %s: %s", #call, lk_status_name(got_), #wanted, lk_last_error(client)); \
    } while (0)

#define assert_ok(client, call) assert_status(client, call, LK_OK)

/* The call fails with that status, and its cause has `words` in it. */
#define assert_refused(client, call, wanted, words)      \
    do {                                                 \
        assert_status(client, call, wanted);             \
        assert_contains(lk_last_error(client), (words)); \
    } while (0)

/* Connects to the daemon of daemon_start(). `transport` is "ring" or "socket". */
lk_client *client_connect(const char *transport);

/* `data` may be NULL, for zeros. */
lk_buffer *buffer_new(lk_client *client, lk_place place, lk_element element, size_t length, const void *data);

/* A copy for the caller to free. */
void *buffer_contents(lk_client *client, lk_buffer *buffer);

/* A step's kind and arguments, as in {STEP("fill", lk_arg_buffer("y", y)), .repeat = 2}. */
#define STEP(kind_name, ...)                                    \
    .kind = (kind_name), .args = (const lk_arg[]){__VA_ARGS__}, \
    .arg_count = sizeof((const lk_arg[]){__VA_ARGS__}) / sizeof(lk_arg)

/* Valid until the client's next query. */
const lk_info *answer_to(lk_client *client, const char *topic);

/* What a map must have under `key`. A boolean will do for an integer. */
int64_t integer_at(const lk_info *map, const char *key);
double real_at(const lk_info *map, const char *key);
const char *text_at(const lk_info *map, const char *key);

/* The map in a list that has that "name", or NULL. */
const lk_info *info_named(const lk_info *list, const char *name);

/* An integer or a boolean in the daemon's status. */
int64_t status_integer(lk_client *client, const char *key);

/* Waits until that integer is `wanted`. */
void await_status(lk_client *client, const char *key, int64_t wanted);

#endif
