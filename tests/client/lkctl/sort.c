/* `submit sort`, and the types that it finds in files. */
#include "tests/client/lkctl/lkctl.h"

#define MTX "%%MatrixMarket matrix "

START_TEST(text_is_sorted_in_a_type_that_loses_nothing)
{
    static const char *const cases[][4] = {
        {"", "id\n9007199254740993\n-4\n9007199254740992\n", "i64",
         "-4\n9007199254740992\n9007199254740993\n"},
        {"", "7,18446744073709551615,18446744073709551614\n", "u64",
         "7\n18446744073709551614\n18446744073709551615\n"},
        {"", "3\n-2\n0.5\n1\n", "f64", "-2\n0.5\n1\n3\n"},
        {"", "0\n-0\nnan\ninf\n-inf\n0\n", "f64", "-inf\n0\n-0\n0\ninf\nnan\n"},
        {"--descending", "nan 1 -0 0 inf\n", "f64", "inf\n1\n-0\n0\nnan\n"},
        {"", "-1\n9223372036854775808\n", "f64", "-1\n9.2233720368547758e+18\n"},
        {"--precision double", "9007199254740993\n0.5\n", "f64", "0.5\n9007199254740992\n"},
        {"--precision single", "16777217\n1\n", "i64", "1\n16777217\n"},
        {"--precision single", "16777217.0\n1\n", "f32", "1\n16777216\n"},
        {"--type u32", "4294967295\n1.0\n", "u32", "1\n4294967295\n"},
        {"--type f32", "16777217\n1\n", "f32", "1\n16777216\n"},
        {"", MTX "array integer general\n2 1\n9007199254740993\n-1\n", "i64", "-1\n9007199254740993\n"},
        {"", MTX "coordinate integer general\n3 1 2\n1 1 5\n3 1 -5\n", "i64", "-5\n0\n5\n"},
        {"", MTX "array real general\n2 1\n2\n1\n", "f64", "1\n2\n"},
        {"", "", "i64", ""},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("keys", cases[i][1]);
        ck_assert_str_eq(text_in(lkctl_json("submit sort - %s -o out.txt < keys", cases[i][0]), "type"),
                         cases[i][2]);
        expect_file("out.txt", cases[i][3]);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(sorted_keys_keep_their_numpy_type)
{
    /* The halves are 65504, the least subnormal, and -1.5. */
    const struct {
        const char *type;
        size_t bytes;
        const void *keys, *sorted;
    } cases[] = {
        {"|b1", 3, (uint8_t[]){1, 0, 1}, (uint8_t[]){0, 1, 1}},
        {"|u1", 3, (uint8_t[]){255, 0, 7}, (uint8_t[]){0, 7, 255}},
        {"|i1", 3, (int8_t[]){127, -128, -1}, (int8_t[]){-128, -1, 127}},
        {"<i2", 6, (int16_t[]){300, -300, 0}, (int16_t[]){-300, 0, 300}},
        {"<u2", 6, (uint16_t[]){65535, 1, 256}, (uint16_t[]){1, 256, 65535}},
        {"<f2", 6, (uint16_t[]){0x7BFF, 0x0001, 0xBE00}, (uint16_t[]){0xBE00, 0x0001, 0x7BFF}},
        {"<i4", 12, (int32_t[]){1, INT32_MIN, -1}, (int32_t[]){INT32_MIN, -1, 1}},
        {"<u4", 12, (uint32_t[]){UINT32_MAX, 0, 5}, (uint32_t[]){0, 5, UINT32_MAX}},
        {"<i8", 24, (int64_t[]){INT64_MAX, INT64_MAX - 1, INT64_MIN},
         (int64_t[]){INT64_MIN, INT64_MAX - 1, INT64_MAX}},
        {"<u8", 24, (uint64_t[]){UINT64_MAX, 2, UINT64_MAX - 1}, (uint64_t[]){2, UINT64_MAX - 1, UINT64_MAX}},
        {"<f4", 12, (float[]){-NAN, 0.1F, -0.0F}, (float[]){-0.0F, 0.1F, -NAN}},
        {"<f8", 24, (double[]){INFINITY, 0.1, -1e300}, (double[]){-1e300, 0.1, INFINITY}},
        {"<f4", 0, "", ""},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *shape = cases[i].bytes ? "(3,)" : "(0,)";
        write_npy("keys.npy", cases[i].type, shape, cases[i].keys, cases[i].bytes);
        lkctl_json(
            "wait $(lkctl submit sort keys.npy --values keys.npy --detach) -o out.npy --sorted-values v.npy");
        expect_npy("out.npy", cases[i].type, shape, cases[i].sorted, cases[i].bytes);
        expect_npy("v.npy", cases[i].type, shape, cases[i].sorted, cases[i].bytes);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(values_and_positions_follow_their_keys_however_the_sort_is_run)
{
    static const char *const commands[] = {
        "submit sort k.txt.gz",
        "submit sort @k --repeat 3",
        "submit sort @k --values @v --sorted-values v.csv --repeat 3",
        "wait $(lkctl submit sort @k --detach --repeat 2)",
        "wait $(lkctl submit sort k.txt.gz --values v.txt --detach) --sorted-values v.csv",
    };
    pid_t daemon = daemon_start("");
    file_write_text("v.txt", "1 2j 3 4\n");
    ck_assert_int_eq(shell("echo 9007199254740993 -1 9007199254740993 0 | gzip > k.txt.gz").status, 0);
    lkctl_json("load k k.txt.gz");
    lkctl_json("load v v.txt");
    ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms sort @k --values @v"), "jobs"), 0);
    for (size_t i = 0; i < COUNT(commands); i++) {
        shell("rm -f out.txt p.npy v.csv");
        json_t *result =
            json_object_get(lkctl_json("%s -o out.txt --positions p.npy", commands[i]), "result");
        ck_assert_double_eq(number_in(result, "count"), 4);
        ck_assert_double_eq(number_in(result, "first"), -1);
        ck_assert_int_eq(json_integer_value(json_object_get(result, "last")), 9007199254740993);
        expect_file("out.txt", "-1\n0\n9007199254740993\n9007199254740993\n");
        expect_npy("p.npy", "<i8", "(4,)", (int64_t[]){1, 3, 0, 2}, 32);
        if (strstr(commands[i], "v.csv"))
            expect_file("v.csv", "0+2j\n4+0j\n1+0j\n3+0j\n");
    }
    lkctl_json("wait $(lkctl submit sort @k --descending --detach) --positions p.txt");
    expect_file("p.txt", "0\n2\n3\n1\n");
    ck_assert_str_eq(text_in(lkctl_json("load narrow keys:4 --type u32"), "type"), "u32");
    ck_assert_str_eq(text_in(lkctl_json("submit sort @narrow"), "type"), "u32");
    file_write_text("top.txt", "18446744073709551615\n");
    ck_assert_str_eq(text_in(lkctl_json("submit sort top.txt"), "last"), "18446744073709551615");
    daemon_stop(daemon);
}
END_TEST

START_TEST(keys_on_the_device_come_out_as_coreutils_sorts_them)
{
    pid_t daemon = daemon_start("");
    lkctl_json("submit sort keys:300000 --values random:300000 --sorted-values noise.npy");
    lkctl_json("submit sort noise.npy --values keys:300000 --sorted-values keys.txt");
    lkctl_json("submit sort keys.txt --type u32 --repeat 2 -o out.txt");
    ck_assert_int_eq(shell("! cmp -s keys.txt out.txt && sort -n keys.txt | cmp - out.txt").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(keys_that_would_be_misread_are_refused)
{
    static const char *const cases[][3] = {
        {"", "1,2\n3,4\n", "keys:2: several rows and columns"},
        {"", "pear\napple\n", "no line starts with a number"},
        {"", "9007199254740993\n0.5\n",
         "keys:2: no type holds both this value and the earlier 9007199254740993"},
        {"", "0.5\n9007199254740993\n", "keys:2: no type holds 9007199254740993 exactly"},
        {"", "-1\n18446744073709551615\n", "keys:2: no type holds 18446744073709551615 exactly"},
        {"", "18446744073709551615\n-1\n", "the earlier 18446744073709551615"},
        {"", "18446744073709551617\n", "give --precision double to round it"},
        {"", "1.0\n9007199254740993.0\n", "keys:2: no real holds 9007199254740993.0 exactly"},
        {"", "1\n2j\n", "the keys are complex"},
        {"--type i32", "1\n2147483648\n", "keys:2: 2147483648 does not fit i32"},
        {"--values random:3", "1\n2\n", "random:3: the length is 3 but must be 2"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        char arguments[64];
        snprintf(arguments, sizeof arguments, "submit sort keys %s", cases[i][0]);
        file_write_text("keys", cases[i][1]);
        expect_failure(arguments, 2, cases[i][2]);
    }
    write_npy("table.npy", "|u1", "(2, 2)", "abcd", 4);
    expect_failure("submit sort table.npy", 2, "the shape is (2, 2), but a vector");
    write_npy("long.npy", "<f16", "(1,)", (char[16]){0}, 16);
    expect_failure("submit sort long.npy", 2, "long double");
    expect_failure("wait $(lkctl submit sort keys:4 --detach) --sorted-values v.txt", 2, "with --values");
    expect_failure("wait $(lkctl submit sort keys:4 --detach) --history h.csv", 2, "not one of `submit ga`");
    expect_failure("wait $(lkctl submit noop --detach) --positions p.txt", 2, "not one of `submit sort`");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_sort)
{
    suite_add(text_is_sorted_in_a_type_that_loses_nothing, EACH_BACKEND);
    suite_add(sorted_keys_keep_their_numpy_type, EACH_BACKEND);
    suite_add(values_and_positions_follow_their_keys_however_the_sort_is_run, EACH_BACKEND);
    suite_add(keys_on_the_device_come_out_as_coreutils_sorts_them, EACH_BACKEND);
    suite_add(keys_that_would_be_misread_are_refused, ONCE);
}
