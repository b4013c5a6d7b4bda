/* `submit transpose`. */
#include <unistd.h>

#include "tests/client/lkctl/lkctl.h"

START_TEST(every_way_to_run_transpose_swaps_the_axes_exactly)
{
    static const char *const commands[] = {
        "submit transpose a.csv",
        "submit transpose - --repeat 3 < a.mtx",
        "submit transpose @a --shape 2x3",
        "wait $(lkctl submit transpose @a --shape 2x3 --repeat 2 --detach)",
    };
    pid_t daemon = daemon_start("");
    file_write_text("a.csv", "a,b,c\n1,2,3\n4,5,-9007199254740993\n");
    file_write_text("a.mtx",
                    "%%MatrixMarket matrix array integer general\n2 3\n1\n4\n2\n5\n3\n-9007199254740993\n");
    lkctl_json("load a a.csv --as array");
    ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms transpose random:8x4"), "jobs"), 0);
    for (size_t i = 0; i < COUNT(commands); i++) {
        unlink("out.csv");
        json_t *job = lkctl_json("%s -o out.csv", commands[i]);
        ck_assert_double_eq(number_in(job, "rows"), 3);
        ck_assert_double_eq(number_in(job, "cols"), 2);
        expect_file("out.csv", "1,4\n2,5\n3,-9007199254740993\n");
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_transpose_keeps_its_numpy_type_and_has_two_axes)
{
    const struct {
        const char *type, *shape, *new_shape;
        size_t bytes;
        const void *x, *y;
    } cases[] = {
        {"|u1", "(2, 3)", "(3, 2)", 6, "abcdef", "adbecf"},
        {"<i2", "(2, 2)", "(2, 2)", 8, (int16_t[]){1, -2, 3, -4}, (int16_t[]){1, 3, -2, -4}},
        {"<f4", "(2,)", "(1, 2)", 8, (float[]){0.1F, -0.0F}, (float[]){0.1F, -0.0F}},
        {"<c8", "(2, 2)", "(2, 2)", 32, (float[]){1, 2, 3, 4, 5, 6, 7, 8}, (float[]){1, 2, 5, 6, 3, 4, 7, 8}},
        {"<c16", "(1, 2)", "(2, 1)", 32, (double[]){0.1, 2, 3, 4}, (double[]){0.1, 2, 3, 4}},
        {"<f8", "(0, 3)", "(3, 0)", 0, "", ""},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_npy("x.npy", cases[i].type, cases[i].shape, cases[i].x, cases[i].bytes);
        lkctl_json("submit transpose x.npy -o y.npy");
        expect_npy("y.npy", cases[i].type, cases[i].new_shape, cases[i].y, cases[i].bytes);
    }
    lkctl_json("submit transpose x.npy -o y.mtx");
    expect_file("y.mtx", "%%MatrixMarket matrix array real general\n3 0\n");
    write_small_matrix();
    lkctl_json("submit transpose a.mtx --precision single -o y.npy");
    expect_npy("y.npy", "<f4", "(3, 2)", (float[]){1, 0, 2, 3, 0, 4}, 24);
    daemon_stop(daemon);
}
END_TEST

START_TEST(an_array_that_may_not_have_two_axes_is_not_transposed)
{
    pid_t daemon = daemon_start("");
    file_write_text("slices.txt", "1 2\n3 4\n\n5 6\n7 8\n");
    lkctl_json("load a grid:2x3 --as array");
    expect_failure("submit transpose random:2x3x4", 2, "the shape is 2x3x4, but transpose takes two axes");
    expect_failure("submit transpose slices.txt", 2, "--shape 4x2 if not");
    file_write_text("slices.csv", "1,2\n3,4\n,\n5,6\n7,8\n");
    expect_failure("submit transpose slices.csv", 2, "slices.csv:3: the row's values are missing");
    expect_failure("submit transpose @a", 2, "@a is 6 values without a shape: give --shape");
    expect_failure("submit transpose @a --shape 2x4", 2, "6 values, but --shape 2x4 has 8");
    daemon_stop(daemon);
}
END_TEST

/* On a very busy machine the signal may come too late. Then the whole file is there. */
START_TEST(a_signal_while_the_output_is_written_leaves_no_part_of_it)
{
    pid_t daemon = daemon_start("");
    shell("lkctl submit transpose random:1000x1000 -o y.csv > report & "
          "until test -s .lk-* || test -s report; do sleep 0.005; done; kill -TERM $!; wait");
    ck_assert_str_eq(shell("ls -A | grep '^.lk-'").out, "");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_transpose)
{
    suite_add(every_way_to_run_transpose_swaps_the_axes_exactly, EACH_BACKEND);
    suite_add(a_transpose_keeps_its_numpy_type_and_has_two_axes, EACH_BACKEND);
    suite_add(an_array_that_may_not_have_two_axes_is_not_transposed, ONCE);
    suite_add(a_signal_while_the_output_is_written_leaves_no_part_of_it, ONCE);
}
