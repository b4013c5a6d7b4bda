#include "tests/support/client.h"

#include <stdlib.h>
#include <unistd.h>

lk_client *client_connect(const char *transport)
{
    lk_client *client = NULL;
    setenv("LK_TRANSPORT", transport, 1);
    assert_ok(NULL, lk_connect(NULL, &client));
    unsetenv("LK_TRANSPORT");
    return client;
}

lk_buffer *buffer_new(lk_client *client, lk_place place, lk_element element, size_t length, const void *data)
{
    lk_buffer *buffer = NULL;
    assert_ok(client, lk_buffer_create_typed(client, place, element, length, &buffer));
    if (data)
        assert_ok(client, lk_buffer_write(buffer, 0, data, lk_buffer_size(buffer)));
    return buffer;
}

void *buffer_contents(lk_client *client, lk_buffer *buffer)
{
    void *data = malloc(lk_buffer_size(buffer) + 1);
    ck_assert_ptr_nonnull(data);
    assert_ok(client, lk_buffer_read(buffer, 0, data, lk_buffer_size(buffer)));
    return data;
}

int64_t status_integer(lk_client *client, const char *key)
{
    const lk_info *status = NULL;
    assert_ok(client, lk_query(client, "status", &status));
    ck_assert_msg(lk_info_type_of(lk_info_get(status, key)) == LK_INFO_INTEGER, "the status has no %s", key);
    return lk_info_integer(lk_info_get(status, key));
}

void await_status(lk_client *client, const char *key, int64_t wanted)
{
    int64_t got = status_integer(client, key);
    for (int tries = 0; got != wanted && tries < 10000; tries++) {
        usleep(2000);
        got = status_integer(client, key);
    }
    ck_assert_msg(got == wanted, "%s stays %lld, not %lld", key, (long long)got, (long long)wanted);
}
