/* Reading and writing buffers. */
#include "tests/daemon/scene.h"

static void in_each_place(void (*check)(lk_client *client, lk_place place))
{
    pid_t daemon = daemon_start("");
    for (int t = 0; t < TRANSPORTS; t++) {
        lk_client *client = client_connect(transports[t]);
        check(client, LK_SHARED);
        check(client, LK_DEVICE);
        await_empty(client);
        lk_disconnect(client);
    }
    daemon_stop(daemon);
}

static void check_pieces(lk_client *client, lk_place place)
{
    enum { SIZE = 3 * MAX_PIECE + 17, FROM = 5, COUNT = 2 * MAX_PIECE + 3 };
    static char wanted[SIZE], got[SIZE];
    /* 251 is prime, so a piece in the wrong place shows. */
    for (size_t i = FROM; i < FROM + COUNT; i++)
        wanted[i] = (char)(1 + i % 251);
    lk_buffer *buffer = NULL;
    assert_ok(client, lk_buffer_create(client, place, SIZE, &buffer));
    assert_ok(client, lk_buffer_write(buffer, FROM, wanted + FROM, COUNT));
    memset(got, 0xff, SIZE);
    assert_ok(client, lk_buffer_read(buffer, 0, got, 9));
    assert_ok(client, lk_buffer_read(buffer, 9, got + 9, SIZE - 9));
    ck_assert(memcmp(got, wanted, SIZE) == 0);

    const void *data = lk_buffer_data(buffer);
    ck_assert(place == LK_SHARED ? data && memcmp(data, wanted, SIZE) == 0 : !data);
    lk_buffer_free(buffer);
}

START_TEST(a_write_of_several_pieces_changes_just_its_range)
{
    in_each_place(check_pieces);
}
END_TEST

static void check_ranges(lk_client *client, lk_place place)
{
    char data[16] = "fifteen letters";
    lk_buffer *buffer = buffer_new(client, place, LK_I32, 3, (int32_t[]){1, 2, 3});
    ck_assert(lk_buffer_length(buffer) == 3 && lk_buffer_size(buffer) == 12);
    assert_refused(client, lk_buffer_write(buffer, 4, data, 9), LK_ERR_ARGUMENT,
                   "9 bytes from offset 4 do not fit in a buffer of 12");
    assert_status(client, lk_buffer_read(buffer, 13, data, 0), LK_ERR_ARGUMENT);
    assert_status(client, lk_buffer_read(buffer, SIZE_MAX, data, 2), LK_ERR_ARGUMENT);
    assert_status(client, lk_buffer_write(buffer, 2, data, SIZE_MAX), LK_ERR_ARGUMENT);
    assert_ok(client, lk_buffer_write(buffer, 12, NULL, 0));
    assert_ok(client, lk_buffer_read(buffer, 0, data, 12));
    ck_assert(memcmp(data, (int32_t[]){1, 2, 3}, 12) == 0);
    lk_buffer_free(buffer);

    lk_buffer *empty = buffer_new(client, place, LK_F64, 0, NULL);
    assert_status(client, lk_buffer_read(empty, 0, data, 1), LK_ERR_ARGUMENT);
    lk_buffer_free(empty);
}

START_TEST(a_range_outside_the_buffer_is_refused_and_changes_nothing)
{
    in_each_place(check_ranges);
}
END_TEST

static void check_impossible(lk_client *client, lk_place place)
{
    lk_buffer *buffer = NULL;
    assert_refused(client, lk_buffer_create_typed(client, place, LK_F64, (size_t)1 << 40, &buffer),
                   LK_ERR_MEMORY, "cannot allocate 8796093022208 bytes");
    assert_refused(client, lk_buffer_create(client, place, SIZE_MAX, &buffer), LK_ERR_ARGUMENT, "length");
    assert_refused(client, lk_buffer_create_typed(client, place, (lk_element)99, 1, &buffer), LK_ERR_ARGUMENT,
                   "lk_element");
    ck_assert_ptr_null(buffer);
}

START_TEST(a_buffer_that_cannot_be_made_says_why)
{
    in_each_place(check_impossible);
}
END_TEST

SUITE(client_buffer)
{
    suite_add(a_write_of_several_pieces_changes_just_its_range, EACH_BACKEND);
    suite_add(a_range_outside_the_buffer_is_refused_and_changes_nothing, ONCE);
    suite_add(a_buffer_that_cannot_be_made_says_why, ONCE);
}
