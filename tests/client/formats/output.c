#include <float.h>
#include <signal.h>
#include <sys/resource.h>

#include "tests/client/formats/expect.h"

static void must_save(const char *path, double *values, size_t length, lk_element precision)
{
    struct format_error error = {""};
    ck_assert_msg(array_save(path, &(struct array){length, values, false}, precision, &error), "%s",
                  error.text);
}

START_TEST(every_format_brings_back_the_same_bits)
{
    static const char *const paths[] = {"y.npy", "y.mtx", "y.csv", "Y.TXT"};
    double values[] = {0.1 + 0.2, -1.0 / 3, -0.0, DBL_MAX, DBL_TRUE_MIN, INFINITY, NAN};
    double singles[] = {nextafterf(1000, 2000), -1.0F / 3, FLT_MAX, FLT_TRUE_MIN};
    for (size_t i = 0; i < COUNT(paths); i++) {
        must_save(paths[i], values, COUNT(values), LK_F64);
        expect_array(paths[i], values, COUNT(values));

        must_save(paths[i], singles, COUNT(singles), LK_F32);
        struct array read = must_load_array(paths[i]);
        ck_assert_uint_eq(read.length, COUNT(singles));
        for (size_t j = 0; j < COUNT(singles); j++)
            ck_assert_float_eq((float)read.values[j], (float)singles[j]);
        array_free(&read);
    }
}
END_TEST

START_TEST(bad_output_paths_are_known_in_advance)
{
    static const char *const cases[][2] = {
        {"y.xlsx", "y.xlsx: the name of an output file ends in .npy, .mtx, .csv or .txt"},
        {"y.npy.gz", "ends in .npy"},
        {"absent/y.npy", "absent/y.npy: cannot write: No such file"},
        {"folder.npy", "folder.npy: cannot write: it is not a regular file"},
    };
    shell("mkdir folder.npy");
    struct format_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        ck_assert(!array_check_path(cases[i][0], &error));
        assert_contains(error.text, cases[i][1]);
    }
    ck_assert(array_check_path("folder.npy/y.npy", &error));
    ck_assert_str_eq(shell("ls -A folder.npy").out, "");
}
END_TEST

START_TEST(a_failed_write_leaves_the_earlier_file_and_nothing_else)
{
    shell("mkdir out && echo earlier > out/y.npy");
    struct array large = must_load_array("random:100000");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, before.rlim_max});
    struct format_error error;
    bool saved = array_save("out/y.npy", &large, LK_F64, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    array_free(&large);

    ck_assert(!saved);
    assert_contains(error.text, "out/y.npy: cannot write: File too large");
    ck_assert_str_eq(shell("ls -A out; cat out/y.npy").out, "y.npy\nearlier\n");
}
END_TEST

START_TEST(replacing_a_file_follows_its_link_and_keeps_its_permissions)
{
    shell("echo earlier > real.txt && chmod 640 real.txt && ln -s real.txt link.txt");
    must_save("link.txt", (double[]){1.5, -2}, 2, LK_F64);
    ck_assert_str_eq(shell("cat real.txt; stat -c %%a real.txt").out, "1.5\n-2\n640\n");
}
END_TEST

START_TEST(links_are_followed_to_a_file_that_is_not_there_yet)
{
    shell("mkdir a b; ln -s a/next link.txt; ln -s ../b/last a/next; ln -s $PWD/b/real b/last;"
          "ln -s absent/y lost.txt; ln -s loop.txt loop.txt");
    must_save("link.txt", (double[]){1.5}, 1, LK_F64);
    ck_assert_str_eq(shell("test -L link.txt && test -L a/next && test -L b/last && cat b/real").out,
                     "1.5\n");
    struct format_error error;
    ck_assert(!array_check_path("lost.txt", &error));
    assert_contains(error.text, "lost.txt: cannot write: No such file");
    ck_assert(!array_check_path("loop.txt", &error));
}
END_TEST

START_TEST(nan_is_written_without_a_sign)
{
    for (int single = 0; single < 2; single++) {
        must_save("y.txt", (double[]){-NAN, NAN, -INFINITY}, 3, single ? LK_F32 : LK_F64);
        ck_assert_str_eq(shell("cat y.txt").out, "nan\nnan\n-inf\n");
    }
    struct format_error error;
    ck_assert(array_save("z.txt", &(struct array){1, (double[]){1, -NAN}, true}, LK_F64, &error));
    assert_contains(shell("cat z.txt").out, "1+nanj");
}
END_TEST

START_TEST(complex_vectors_and_matrices_come_back)
{
    static const char *const vectors[] = {"y.npy", "y.mtx", "y.csv"}, *const matrices[] = {"a.mtx", "a.npz"};
    double values[] = {1.5, -2, 0, 0.25};
    struct format_error error = {""};
    struct sparse matrix;
    ck_assert(
        sparse_from_entries(&matrix, 2, 2, 2, (int32_t[]){1, 0}, (int32_t[]){1, 1}, values, true, &error));
    for (int single = 0; single < 2; single++) {
        for (size_t i = 0; i < COUNT(vectors); i++) {
            ck_assert(
                array_save(vectors[i], &(struct array){2, values, true}, single ? LK_F32 : LK_F64, &error));
            expect_array(vectors[i], values, 4);
        }
        for (size_t i = 0; i < COUNT(matrices); i++) {
            ck_assert(sparse_save(matrices[i], &matrix, single ? LK_F32 : LK_F64, &error));
            expect_matrix(matrices[i], 2, 2, (double[]){0, 0, 0, 0.25, 0, 0, 1.5, -2});
        }
    }
    sparse_free(&matrix);
    ck_assert(!sparse_check_path("a.csv", &error));
    assert_contains(error.text, ".mtx or .npz");
}
END_TEST

SUITE(output)
{
    suite_add(every_format_brings_back_the_same_bits, ONCE);
    suite_add(bad_output_paths_are_known_in_advance, ONCE);
    suite_add(a_failed_write_leaves_the_earlier_file_and_nothing_else, ONCE);
    suite_add(replacing_a_file_follows_its_link_and_keeps_its_permissions, ONCE);
    suite_add(links_are_followed_to_a_file_that_is_not_there_yet, ONCE);
    suite_add(nan_is_written_without_a_sign, ONCE);
    suite_add(complex_vectors_and_matrices_come_back, ONCE);
}
