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

const lk_info *answer_to(lk_client *client, const char *topic)
{
    const lk_info *answer = NULL;
    assert_ok(client, lk_query(client, topic, &answer));
    return answer;
}

static const lk_info *typed_at(const lk_info *map, const char *key, lk_info_type type)
{
    const lk_info *info = lk_info_get(map, key);
    lk_info_type got = lk_info_type_of(info);
    if (got != type && (got != LK_INFO_BOOLEAN || type != LK_INFO_INTEGER))
        ck_abort_msg("the answer has no %s of the right type", key);
    return info;
}

int64_t integer_at(const lk_info *map, const char *key)
{
    return lk_info_integer(typed_at(map, key, LK_INFO_INTEGER));
}

double real_at(const lk_info *map, const char *key)
{
    return lk_info_real(typed_at(map, key, LK_INFO_REAL));
}

const char *text_at(const lk_info *map, const char *key)
{
    return lk_info_text(typed_at(map, key, LK_INFO_TEXT));
}

const lk_info *info_named(const lk_info *list, const char *name)
{
    for (size_t i = 0; i < lk_info_count(list); i++)
        if (strcmp(lk_info_text(lk_info_get(lk_info_at(list, i), "name")), name) == 0)
            return lk_info_at(list, i);
    return NULL;
}

int64_t status_integer(lk_client *client, const char *key)
{
    return integer_at(answer_to(client, "status"), key);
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
