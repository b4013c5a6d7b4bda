/* `submit saxpy`. */
#include <unistd.h>

#include "tests/client/lkctl/lkctl.h"

static pid_t daemon_with_vectors(void)
{
    file_write_text("x.txt", "1 2 -3\n");
    file_write_text("y.csv", "y\n1\n0\n18\n");
    return daemon_start("");
}

START_TEST(every_way_to_run_saxpy_adds_alpha_x_once)
{
    static const char *const commands[] = {
        "submit saxpy x.txt y.csv --alpha 2",
        "submit saxpy x.txt - --alpha 2 --precision single --repeat 3 < y.csv",
        "submit saxpy @x @y --alpha 2 --repeat 3",
        "submit saxpy @x @y --alpha 2 --precision single",
        "wait $(lkctl submit saxpy @x @y --alpha 2 --repeat 3 --detach)",
    };
    pid_t daemon = daemon_with_vectors();
    lkctl_json("load x x.txt");
    lkctl_json("load y y.csv");
    ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms saxpy @x @y --alpha 2"), "jobs"), 0);
    for (size_t i = 0; i < COUNT(commands); i++) {
        unlink("out.txt");
        json_t *job = lkctl_json("%s -o out.txt", commands[i]);
        ck_assert_double_eq(number_in(job, "length"), 3);
        ck_assert_double_eq(number_in(job, "norm2"), 13);
        expect_file("out.txt", "3\n4\n12\n");
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(saxpy_is_double_unless_single_is_asked_for)
{
    pid_t daemon = daemon_start("");
    file_write_text("one.txt", "1\n");
    lkctl_json("submit saxpy one.txt one.txt --alpha 16777216 -o out.txt");
    expect_file("out.txt", "16777217\n");
    lkctl_json("submit saxpy one.txt one.txt --alpha 16777216 --precision single -o out.txt");
    expect_file("out.txt", "16777216\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(vectors_that_saxpy_cannot_add_are_bad_files)
{
    pid_t daemon = daemon_with_vectors();
    file_write_text("z.txt", "1 2 3j\n");
    lkctl_json("load long random:5 --as array");
    expect_failure("submit saxpy x.txt random:4 --alpha 1", 2, "of x.txt is 3, but that of random:4 is 4");
    expect_failure("submit saxpy @long y.csv --alpha 1", 2, "of @long is 5, but that of y.csv is 3");
    expect_failure("submit saxpy x.txt z.txt --alpha 1", 2, "z.txt is complex");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_saxpy)
{
    suite_add(every_way_to_run_saxpy_adds_alpha_x_once, EACH_BACKEND);
    suite_add(saxpy_is_double_unless_single_is_asked_for, EACH_BACKEND);
    suite_add(vectors_that_saxpy_cannot_add_are_bad_files, ONCE);
}
