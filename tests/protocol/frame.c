/* Finding where a MessagePack value ends. */
#include "protocol/frame.h"

#include <msgpack.h>

#include "tests/support/process.h"
#include "tests/support/runner.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct frame_limits roomy = {1 << 20, 1 << 20};
static struct cause cause;

static lk_status walk(const char *data, size_t size, struct frame_limits limits)
{
    return frame_walk(&(struct frame){0}, data, size, limits, &cause);
}

/* Offers one more byte at a time, in memory of just that size, so that a sanitizer sees any look ahead. */
static void assert_ends_at(const char *data, size_t length)
{
    struct frame frame = {0};
    for (size_t size = 1; size <= length; size++) {
        char *arrived = malloc(size);
        memcpy(arrived, data, size);
        lk_status status = frame_walk(&frame, arrived, size, roomy, &cause);
        free(arrived);
        if (status != (size < length ? LK_PENDING : LK_OK))
            ck_abort_msg("0x%02x...: status %d at byte %zu of %zu", (uint8_t)data[0], status, size, length);
    }
    ck_assert_uint_eq(frame.length, length);

    /* The byte after it belongs to the next message. */
    frame = (struct frame){0};
    ck_assert_int_eq(frame_walk(&frame, data, length + 1, roomy, &cause), LK_OK);
    ck_assert_uint_eq(frame.length, length);
}

START_TEST(every_type_ends_where_the_specification_says)
{
    /* clang-format off */
    static const struct { const char *bytes; size_t size; } values[] = {
        {BYTES("\x00")}, {BYTES("\x7f")}, {BYTES("\xe0")}, {BYTES("\xff")},
        {BYTES("\xc0")}, {BYTES("\xc2")}, {BYTES("\xc3")},
        {BYTES("\xcc.")}, {BYTES("\xcd..")}, {BYTES("\xce....")}, {BYTES("\xcf........")},
        {BYTES("\xd0.")}, {BYTES("\xd1..")}, {BYTES("\xd2....")}, {BYTES("\xd3........")},
        {BYTES("\xca....")}, {BYTES("\xcb........")},
        {BYTES("\xa0")}, {BYTES("\xbf...............................")},
        {BYTES("\xd9\2..")}, {BYTES("\xda\0\2..")}, {BYTES("\xdb\0\0\0\2..")},
        {BYTES("\xc4\0")}, {BYTES("\xc4\2\xc1\xc1")}, {BYTES("\xc5\0\2..")}, {BYTES("\xc6\0\0\0\2..")},
        {BYTES("\xd4T.")}, {BYTES("\xd5T..")}, {BYTES("\xd6T....")}, {BYTES("\xd7T........")},
        {BYTES("\xd8T................")},
        {BYTES("\xc7\0T")}, {BYTES("\xc7\2T..")}, {BYTES("\xc8\0\2T..")}, {BYTES("\xc9\0\0\0\2T..")},
        {BYTES("\x90")}, {BYTES("\x9f...............")}, {BYTES("\xdc\0\2..")}, {BYTES("\xdd\0\0\0\2..")},
        {BYTES("\x80")}, {BYTES("\x82kvkv")}, {BYTES("\xde\0\2kvkv")}, {BYTES("\xdf\0\0\0\2kvkv")},
        {BYTES("\x93\x90\x81\x91k\x92\x80v\xa1.")},
    };
    /* clang-format on */
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        assert_ends_at(values[i].bytes, values[i].size);
}
END_TEST

START_TEST(random_bytes_end_where_msgpack_c_ends_them)
{
    unsigned seed = 1, nested = 0;
    for (int round = 0; round < 3000; round++) {
        char data[400];
        /* Zeros keep counts small, and short arrays and maps make for depth. */
        for (size_t i = 0; i < sizeof data; i++) {
            int any = rand_r(&seed) >> 8 & 0xff,
                choices[] = {0, 0, any, 0x80 | (any & 0x13), 0xc0 | (any & 0x1f)};
            data[i] = (char)choices[rand_r(&seed) % 5];
        }
        struct frame frame = {0};
        lk_status status =
            frame_walk(&frame, data, sizeof data - 1, (struct frame_limits){1 << 20, 1000}, &cause);
        /* These are what msgpack-c must never see. */
        if (status == LK_ERR_LIMIT)
            continue;
        msgpack_unpacked unpacked;
        msgpack_unpacked_init(&unpacked);
        size_t used = 0;
        msgpack_unpack_return theirs = msgpack_unpack_next(&unpacked, data, sizeof data - 1, &used);
        msgpack_unpacked_destroy(&unpacked);
        if (theirs == MSGPACK_UNPACK_SUCCESS) {
            assert_ends_at(data, used);
            nested += frame.items > 3;
        } else {
            ck_assert_int_eq(status, theirs == MSGPACK_UNPACK_CONTINUE ? LK_PENDING : LK_ERR_PROTOCOL);
        }
    }
    ck_assert_uint_gt(nested, 100);
}
END_TEST

START_TEST(five_bytes_that_ask_for_gigabytes_are_refused_at_once)
{
    ck_assert_int_eq(walk(BYTES("\xdd\xff\xff\xff\xff"), roomy), LK_ERR_LIMIT);
    assert_contains(cause.text, "items");
    /* Twice this count is 0 in 32 bits. */
    ck_assert_int_eq(walk(BYTES("\xdf\x80\x00\x00\x00"), roomy), LK_ERR_LIMIT);
    ck_assert_int_eq(walk(BYTES("\xc9\xff\xff\xff\xff"), roomy), LK_ERR_LIMIT);
    assert_contains(cause.text, "bytes");
}
END_TEST

START_TEST(the_limits_are_exact_and_count_the_whole_message)
{
    static const char message[] = "\x92\x92..\x81k\xa3...";
    ck_assert_int_eq(walk(BYTES(message), (struct frame_limits){10, 6}), LK_OK);
    ck_assert_int_eq(walk(BYTES(message), (struct frame_limits){9, 6}), LK_ERR_LIMIT);
    ck_assert_int_eq(walk(BYTES(message), (struct frame_limits){10, 5}), LK_ERR_LIMIT);
}
END_TEST

START_TEST(sixteen_levels_pass_and_seventeen_do_not)
{
    char data[18] = {0};
    memset(data, 0x91, 17);
    ck_assert_int_eq(walk(data + 1, 17, roomy), LK_OK);
    ck_assert_int_eq(walk(data, 18, roomy), LK_ERR_LIMIT);
    assert_contains(cause.text, "deeper than 16");
}
END_TEST

SUITE(protocol_frame)
{
    suite_add(every_type_ends_where_the_specification_says, ONCE);
    suite_add(random_bytes_end_where_msgpack_c_ends_them, ONCE);
    suite_add(five_bytes_that_ask_for_gigabytes_are_refused_at_once, ONCE);
    suite_add(the_limits_are_exact_and_count_the_whole_message, ONCE);
    suite_add(sixteen_levels_pass_and_seventeen_do_not, ONCE);
}
