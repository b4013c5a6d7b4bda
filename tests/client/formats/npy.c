#include <stdio.h>

#include "tests/client/formats/expect.h"

struct npy {
    int version;
    const char *type, *shape, *data;
    size_t bytes;
};

static void write_npy(const struct npy *npy)
{
    char header[128];
    int length = snprintf(header, sizeof header, "{'descr': %s, 'fortran_order': False, 'shape': %s, }\n",
                          npy->type, npy->shape);
    FILE *file = fopen("x.npy", "we");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "\223NUMPY%c%c", npy->version, 0);
    fwrite((char[]){(char)length, 0, 0, 0}, 1, npy->version == 1 ? 2 : 4, file);
    fputs(header, file);
    fwrite(npy->data, 1, npy->bytes, file);
    fclose(file);
}

START_TEST(each_version_type_and_byte_order_gives_its_values)
{
    static const struct {
        struct npy npy;
        double values[2];
    } cases[] = {
        {{1, "'<f8'", "(2,)", "\0\0\0\0\0\0\xF8\x3F\0\0\0\0\0\0\0\xC0", 16}, {1.5, -2}},
        {{2, "'>f8'", "(2, 1)", "\x3F\xF8\0\0\0\0\0\0\xC0\0\0\0\0\0\0\0", 16}, {1.5, -2}},
        {{3, "'<f4'", "(1, 2)", "\0\0\xC0\x3F\0\0\0\xC0", 8}, {1.5, -2}},
        {{1, "'<i8'", "(2L,)", "\0\0\0\0\1\0\0\0\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 16}, {4294967296.0, -2}},
        {{1, "'>i2'", "(2,)", "\1\0\xFF\xFE", 4}, {256, -2}},
        {{1, "'<u4'", "(2,)", "\1\0\0\0\xFF\xFF\xFF\xFF", 8}, {1, 4294967295.0}},
        {{1, "'|i1'", "(2,)", "\x7F\x80", 2}, {127, -128}},
        {{1, "'<c8'", "(1,)", "\0\0\xC0\x3F\0\0\0\xC0", 8}, {1.5, -2}},
        {{1, "'<f2'", "(2,)", "\0\x3E\0\xC0", 4}, {1.5, -2}},
        {{1, "'|b1'", "(2,)", "\1\0", 2}, {1, 0}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_npy(&cases[i].npy);
        expect_array("x.npy", cases[i].values, 2);
    }
}
END_TEST

START_TEST(bad_npy_files_are_refused_with_the_cause)
{
    static const struct {
        struct npy npy;
        const char *message;
    } cases[] = {
        {{4, "'|u1'", "(1,)", "a", 1}, "version 4"},
        {{1, "'<M8'", "(0,)", "", 0}, "type M8 are not supported"},
        {{1, "'|O'", "(0,)", "", 0}, "type O are not supported"},
        {{1, "[('a', '<f8')]", "(0,)", "", 0}, "no plain element type"},
        {{1, "'|u1'", "(2, 2)", "abcd", 4}, "the shape is (2, 2), but a vector"},
        {{1, "'|u1'", "(-1,)", "a", 1}, "shape is malformed"},
        {{1, "'|u1'", "(1", "a", 1}, "shape is malformed"},
        {{1, "'<u2'", "(2,)", "abc", 3}, "ends after 1 of the 2 values"},
        {{1, "'<f8'", "(4611686018427387904,)", "", 0}, "ends after 0 of the 4611686018427387904"},
        {{1, "'|u1'", "(2,)", "abc", 3}, "more than the 2 values"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_npy(&cases[i].npy);
        expect_array_refused("x.npy", cases[i].message);
    }
    static const struct refusal headers[] = {
        {"1\n2\n3\n4\n5\n", "x.npy: not a NumPy file"},
        {"\223NUMPY\1\1\1\1{'descr'", "x.npy: the file ends within its header"},
        {"\223NUMPY\2\1\xFF\xFF\xFF\xFF", "x.npy: the header is longer than"},
    };
    expect_refusals(expect_array_refused, "x.npy", headers, COUNT(headers));
}
END_TEST

START_TEST(written_npy_has_the_bytes_that_numpy_writes)
{
    struct format_error error;
    ck_assert(array_save("y.npy", &(struct array){2, (double[]){1.5, -2}, false}, LK_F32, &error));
    char header[129];
    snprintf(header, sizeof header, "\223NUMPY\1%cv%c%-117s\n", 0, 0,
             "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }");
    size_t bytes = 0;
    char *written = file_read("y.npy", &bytes);
    ck_assert_uint_eq(bytes, 136);
    ck_assert_mem_eq(written, header, 128);
    ck_assert_mem_eq(written + 128, "\0\0\xC0\x3F\0\0\0\xC0", 8);
    free(written);
}
END_TEST

START_TEST(two_axes_are_a_matrix_in_either_order)
{
    write_npy(&(struct npy){1, "'|u1'", "(2, 3)", "\1\0\3\4\5\6", 6});
    expect_matrix("x.npy", 2, 3, (double[]){1, 0, 3, 4, 5, 6});
    shell("LC_ALL=C sed -i 's/False/True /' x.npy");
    expect_matrix("x.npy", 2, 3, (double[]){1, 3, 5, 0, 4, 6});
    write_npy(&(struct npy){1, "'|u1'", "(2,)", "ab", 2});
    expect_matrix_refused("x.npy", "the shape is (2,), but a matrix has two axes");
}
END_TEST

SUITE(npy)
{
    suite_add(each_version_type_and_byte_order_gives_its_values, ONCE);
    suite_add(bad_npy_files_are_refused_with_the_cause, ONCE);
    suite_add(written_npy_has_the_bytes_that_numpy_writes, ONCE);
    suite_add(two_axes_are_a_matrix_in_either_order, ONCE);
}
