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

/* An integer in the daemon's status. */
int64_t status_integer(lk_client *client, const char *key);

/* Waits until that integer is `wanted`. */
void await_status(lk_client *client, const char *key, int64_t wanted);

#endif
