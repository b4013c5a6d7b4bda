/* `submit kernel`: values on their way into and out of a buffer of each type. */
#include "tests/client/lkctl/lkctl.h"
#include "tests/support/client.h"

/* Each kernel has the name of the type that it copies. */
static pid_t daemon_with_copiers(void)
{
    pid_t daemon = daemon_start("");
    file_write_text("copiers.c",
                    "#include <lk_module.h>\n"
                    "#define COPY(name, type) LK_KERNEL(name, (i), \"y = x\", LK_READ(type, x, \"x\"), "
                    "LK_WRITE(type, y, \"y\")) { y[i] = x[i]; }\n"
                    "COPY(u8, uint8_t) COPY(i32, int32_t) COPY(u32, uint32_t) COPY(i64, int64_t)\n"
                    "COPY(u64, uint64_t) COPY(f32, float)\n");
    lkctl_json("module load copiers.c");
    return daemon;
}

START_TEST(integers_keep_every_bit_in_every_format)
{
    /* As doubles, the bits of 9218868437227405313 would be a signalling NaN. */
    const struct {
        const char *type, *text, *numpy;
        const void *elements;
        size_t bytes;
    } cases[] = {
        {"u8", "0\n255\n7\n", "u1'", (uint8_t[]){0, 255, 7}, 3},
        {"i32", "-2147483648\n2147483647\n-1\n", "i4'", (int32_t[]){INT32_MIN, INT32_MAX, -1}, 12},
        {"u32", "0\n4294967295\n1\n", "u4'", (uint32_t[]){0, UINT32_MAX, 1}, 12},
        {"i64", "-9223372036854775808\n9223372036854775807\n9218868437227405313\n", "i8'",
         (int64_t[]){INT64_MIN, INT64_MAX, 9218868437227405313}, 24},
        {"u64", "0\n18446744073709551615\n9007199254740993\n", "u8'",
         (uint64_t[]){0, UINT64_MAX, 9007199254740993}, 24},
    };
    pid_t daemon = daemon_with_copiers();
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("x.csv", cases[i].text);
        lkctl_json("submit kernel %s x=x.csv -o y.npy", cases[i].type);
        size_t bytes = 0;
        char *file = file_read("y.npy", &bytes);
        assert_contains(file + 10, cases[i].numpy);
        ck_assert_mem_eq(file + bytes - cases[i].bytes, cases[i].elements, cases[i].bytes);
        free(file);
        lkctl_json("submit kernel %s x=y.npy -o y.mtx", cases[i].type);
        lkctl_json("submit kernel %s x=y.mtx -o y.txt", cases[i].type);
        expect_file("y.txt", cases[i].text);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(whole_numbers_may_be_written_as_reals_or_sparsely)
{
    static const char *const files[] = {
        "id\r\n\"-3.0\"\r\n0\r\n1.2e1\r\n", "-0.3D+01, 0, +12\n",
        "%%MatrixMarket matrix coordinate integer general\n3 1 2\n1 1 -3\n3 1 12\n"};
    pid_t daemon = daemon_with_copiers();
    for (size_t i = 0; i < COUNT(files); i++) {
        file_write_text("x", files[i]);
        lkctl_json("submit kernel i32 x=x -o y.txt");
        expect_file("y.txt", "-3\n0\n12\n");
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_value_that_does_not_fit_is_refused_with_its_line)
{
    static const char *const cases[][3] = {
        {"u8", "1\n256\n", "x:2: 256 does not fit u8, whose values are the whole numbers 0..255"},
        {"u32", "-1\n", "x:1: -1 does not fit u32"},
        {"i32", "1\n1\n2.1\n", "x:3: 2.1 does not fit i32"},
        {"i32", "nan\n", "nan does not fit i32"},
        {"i64", "9223372036854775808\n", "9223372036854775808 does not fit i64"},
        {"i64", "9007199254740993.5\n", "9007199254740993.5 does not fit i64"},
        {"u64", "18446744073709551616\n", "18446744073709551616 does not fit u64"},
        {"i32", "%%MatrixMarket matrix array real general\n1 1\n0.5\n", "x:3: 0.5 does not fit i32"},
        {"i64", "%%MatrixMarket matrix coordinate integer general\n1 1 1\n1 1 9007199254740993\n", "rounded"},
        {"i32", "1\n1+2j\n", "complex"},
        {"f32", "1e39\n", "too large for single precision"},
    };
    pid_t daemon = daemon_with_copiers();
    for (size_t i = 0; i < COUNT(cases); i++) {
        char arguments[64];
        snprintf(arguments, sizeof arguments, "submit kernel %s x=x", cases[i][0]);
        file_write_text("x", cases[i][1]);
        expect_failure(arguments, 2, cases[i][2]);
    }
    shell("echo 0.5 | lkctl submit kernel f32 x=- -o half.npy");
    expect_failure("submit kernel i32 x=half.npy", 2, "half.npy: 0.5 does not fit i32");
    expect_failure("submit kernel axpy x=half.npy y=half.npy alpha=1e39 --precision single", 2,
                   "alpha: 1e+39 is too large");
    expect_failure("submit kernel u8 x=random:4", 2, "does not fit u8");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_loaded_array_is_converted_unless_that_would_change_it)
{
    pid_t daemon = daemon_with_copiers();
    lk_client *client = client_connect("ring");
    lk_buffer *ids = buffer_new(client, LK_DEVICE, LK_I64, 2, (int64_t[]){INT64_MAX, 3});
    assert_ok(client, lk_buffer_keep(ids, "ids"));
    lk_disconnect(client);
    lkctl_json("submit kernel u64 x=@ids -o y.txt");
    expect_file("y.txt", "9223372036854775807\n3\n");
    expect_failure("submit kernel i32 x=@ids", 2, "@ids: 9223372036854775807 does not fit i32");
    shell(
        "echo 5 -6 | lkctl load small - --as array; echo 9007199254740993.0 | lkctl load large - --as array");
    lkctl_json("submit kernel i64 x=@small -o y.txt");
    expect_file("y.txt", "5\n-6\n");
    expect_failure("submit kernel i64 x=@large", 2, "may have been rounded");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_kernel_types)
{
    suite_add(integers_keep_every_bit_in_every_format, EACH_BACKEND);
    suite_add(whole_numbers_may_be_written_as_reals_or_sparsely, ONCE);
    suite_add(a_value_that_does_not_fit_is_refused_with_its_line, ONCE);
    suite_add(a_loaded_array_is_converted_unless_that_would_change_it, EACH_BACKEND);
}
