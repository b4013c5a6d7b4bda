/* `submit kernel`: arguments, ranges and outputs. */
#include "tests/client/lkctl/lkctl.h"

static pid_t daemon_with_inputs(void)
{
    pid_t daemon = daemon_with_samples();
    file_write_text(
        "more.c",
        "#include <lk_module.h>\n"
        "LK_SUM_KERNEL(swap, (i), \"a test\", LK_UPDATE(double, p, \"p\"), LK_WRITE_ARRAY(int32_t, n, "
        "\"n\"),\n"
        "              LK_UPDATE(double, q, \"q\"))\n"
        "{ double was = p[i]; p[i] = q[i]; q[i] = 2 * was; if (i == 0) n[0] = (int32_t)n_length; return was; "
        "}\n"
        "LK_KERNEL(above, (i, j), \"a test\", LK_READ(double, u, \"u\"), LK_WRITE(double, v, \"v\"),\n"
        "          LK_INTEGER(width, 1, 9, \"of a row\")) { v[i * width + j] = u[(i - 1) * width + j]; }\n"
        "LK_KERNEL(table, (i, j), \"a test\", LK_WRITE(uint8_t, t, \"t\")) { t[i * 3 + j] = (uint8_t)(10 * i "
        "+ j); }\n");
    lkctl_json("module load more.c");
    file_write_text("x.txt", "4 8 12\n");
    file_write_text("y.csv", "mean\r\n0\r\n4\r\n-4\r\n");
    file_write_text("u.txt", "1 2 3\n4 5 6\n7 8 9\n");
    return daemon;
}

START_TEST(arguments_go_by_name_and_inputs_stay_as_they_were)
{
    static const char *const inputs[] = {"x=x.txt y=y.csv", "y=y.csv x=- <x.txt", "x=@x y=@y",
                                         "x=@single y=@y --repeat 3"};
    pid_t daemon = daemon_with_inputs();
    shell("lkctl load x x.txt; lkctl load single x.txt --precision single; lkctl load y y.csv --precision "
          "single");
    for (size_t i = 0; i < COUNT(inputs); i++) {
        json_t *job = lkctl_json("submit kernel blend a=0.25 %s -o out.npy", inputs[i]);
        expect_result(
            job, json_loads("{\"kernel\": \"blend\", \"range\": [[0, 3]], \"outputs\": [{\"name\": \"y\", "
                            "\"element\": \"f32\", \"shape\": [3], \"min\": 0.0, \"max\": 5.0}]}",
                            0, NULL));
        expect_grid("out.npy", "3", (double[]){1, 5, 0}, 0);
    }
    lkctl_json("submit kernel blend x=grid:3 y=@y -o y=out.txt");
    expect_file("out.txt", "0.5\n2.5\n-1.5\n");
    expect_file("y.csv", "mean\r\n0\r\n4\r\n-4\r\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_range_is_given_or_follows_from_the_inputs)
{
    pid_t daemon = daemon_with_inputs();
    ck_assert_double_eq(number_in(lkctl_json("submit kernel power_sum power=1 --range 4097"), "sum"),
                        4096 * 4097 / 2.0);
    ck_assert_double_eq(number_in(lkctl_json("submit kernel power_sum power=1 --range -3:2 --tile 2"), "sum"),
                        -5);
    lkctl_json("submit kernel visit2 visits=u.txt width=3 -o out.txt");
    expect_file("out.txt", "2 3 4\n5 6 7\n8 9 10\n");
    lkctl_json("submit kernel visit2 visits=zeros:2x3 width=3 --range 1:2,0:2 --tile 1x1 -o out.txt");
    expect_file("out.txt", "0 0 0\n1 1 0\n");
    lkctl_json("submit kernel visit3 grid=zeros:2x1x2 height=1 width=2 -o out.npy");
    expect_grid("out.npy", "2x1x2", (double[]){0, 1, 10000, 10001}, 0);
    lkctl_json("submit kernel blend x=u.txt y=zeros:3x3 a=1 --range 9 -o out.txt");
    expect_file("out.txt", "1 2 3\n4 5 6\n7 8 9\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(an_output_has_the_shape_of_the_range_and_any_rim_of_the_input)
{
    pid_t daemon = daemon_with_inputs();
    lkctl_json("submit kernel table --range 2x3 -o out.csv");
    expect_file("out.csv", "0,1,2\n10,11,12\n");
    lkctl_json("submit kernel above u=u.txt width=3 --range 1:2,1:2 -o out.txt");
    expect_file("out.txt", "0 0 0\n0 2 0\n0 0 0\n");
    lkctl_json("submit kernel table --range 2x3 -o out.png");
    ck_assert_str_eq(shell("head -c 4 out.png | tail -c 3").out, "PNG");
    daemon_stop(daemon);
}
END_TEST

#define SWAP "submit kernel swap p=x.txt q=y.csv n=zeros:2"

START_TEST(each_run_starts_from_the_same_buffers_however_it_is_submitted)
{
    static const char *const commands[] = {SWAP, SWAP " --repeat 4", "wait $(lkctl " SWAP " --detach)",
                                           "wait $(lkctl " SWAP " --detach --repeat 4)"};
    pid_t daemon = daemon_with_inputs();
    for (size_t i = 0; i < COUNT(commands); i++) {
        shell("rm p.txt q.txt n.txt");
        json_t *job = lkctl_json("%s -o q=q.txt -o n=n.txt -o p=p.txt", commands[i]);
        ck_assert_double_eq(number_in(job, "sum"), 24);
        expect_file("p.txt", "0\n4\n-4\n");
        expect_file("q.txt", "8\n16\n24\n");
        expect_file("n.txt", "2\n0\n");
    }
    json_t *job = lkctl_json("submit kernel swap p=grid:200000 q=zeros:200000 n=zeros:1 --repeat 2");
    ck_assert_double_eq(number_in(job, "sum"), 200000);
    ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms kernel blend x=x.txt y=y.csv"), "jobs"),
                        0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_detached_job_outlasts_a_wrong_output_and_its_module)
{
    pid_t daemon = daemon_with_inputs();
    shell("lkctl " SWAP " --detach >id; lkctl module unload more");
    expect_failure("wait $(cat id) -o out.txt", 2, "give -o p=FILE, -o n=FILE, -o q=FILE");
    expect_failure("wait $(cat id) -o p=absent/p.txt", 2, "absent/p.txt: cannot write");
    assert_contains(shell("lkctl wait $(cat id) -o q=q.txt").out, "\nq     f64      3      8    24\n");
    expect_file("q.txt", "8\n16\n24\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(built_in_kinds_of_buffers_and_numbers_run_too)
{
    pid_t daemon = daemon_with_inputs();
    ck_assert_double_eq(number_in(lkctl_json("submit kernel dot x=x.txt y=y.csv"), "dot"), -16);
    lkctl_json("submit kernel axpy x=x.txt y=y.csv alpha=2 --precision single -o out.txt");
    expect_file("out.txt", "8\n20\n20\n");
    daemon_stop(daemon);
}
END_TEST

#define BLEND ": blend takes x=FILE y=FILE [a=REAL]"

START_TEST(a_wrong_call_is_told_what_the_kernel_takes)
{
    static const char *const cases[][2] = {
        {"blend x=x.txt", "y is missing" BLEND},
        {"blend x=x.txt y=y.csv alpha=1", "\"alpha\" is unknown" BLEND},
        {"blend x.txt y.csv", "\"x.txt\" is not NAME=VALUE" BLEND},
        {"blend x= y=y.csv", "\"x=\" is not NAME=VALUE" BLEND},
        {"blend x=x.txt x=y.csv", "x is given twice" BLEND},
        {"blend a=0,5", "a is a number, such as -0.5, not \"0,5\": write a decimal comma as a point" BLEND},
        {"blend a=1e999", "a is a number"},
        {"blend x=zeros:0", "needs sides from 1 up"},
        {"visit3 height=101", "height is a whole number from 1 to 100, not \"101\""},
        {"visit3 height=1.5", "visit3 takes grid=FILE height=INTEGER [width=INTEGER]"},
        {"table t=out.npy", "t is only written, so its file is given as -o t=FILE"},
        {"swap p=x.txt q=y.csv", "n is missing: swap takes p=FILE n=zeros:N q=FILE"},
        {"spmv", "spmv takes a matrix"},
        {"table", "give --range, as in 64x64"},
        {"table --range 6", "table has 2 axes, but --range has 1"},
        {"table --range 2x3 --tile 4", "table has 2 axes, but --tile has 1"},
        {"table --range -1:2,3", "t has no element for the point -1"},
        {"table --range 4000000000x4000000000", "make --range smaller"},
        {"dot x=x.txt y=y.csv --range 3", "leave out --range"},
        {"dot x=u.txt y=u.txt", "dot takes a vector"},
        {"dot x=x.txt y=y.csv -o out.txt", "dot writes no buffer"},
        {"visit2 visits=grid:9 width=3", "visits=grid:9 has the shape 9, but visit2 has 2 axes"},
        {"blend x=x.txt y=zeros:4", "x has the shape 3 and y has 4"},
        {"blend x=x.txt y=y.csv --range 4", "x=x.txt has 3 values, but the range needs 4"},
        {"blend x=u.txt y=u.txt", "or --range 9 for all of it"},
        {"blend x=u.txt y=y.csv", "x=u.txt has the shape 3x3, but blend takes a vector"},
        {"blend x=absent.txt y=y.csv -o out.xlsx", "out.xlsx: the name of an output file ends in"},
        {"blend x=x.txt y=y.csv -o x=out.txt", "-o x=out.txt names no buffer that blend writes"},
        {"blend x=x.txt y=y.csv -o a.txt -o y=b.txt", "-o gives y two files"},
        {"swap p=x.txt q=y.csv n=zeros:1 -o p=a.txt -o q=./a.txt", "./a.txt would get two buffers"},
    };
    pid_t daemon = daemon_with_inputs();
    for (size_t i = 0; i < COUNT(cases); i++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "submit kernel %s", cases[i][0]);
        expect_failure(arguments, 2, cases[i][1]);
    }
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_kernel)
{
    suite_add(arguments_go_by_name_and_inputs_stay_as_they_were, EACH_BACKEND);
    suite_add(the_range_is_given_or_follows_from_the_inputs, EACH_BACKEND);
    suite_add(an_output_has_the_shape_of_the_range_and_any_rim_of_the_input, EACH_BACKEND);
    suite_add(each_run_starts_from_the_same_buffers_however_it_is_submitted, EACH_BACKEND);
    suite_add(a_detached_job_outlasts_a_wrong_output_and_its_module, ONCE);
    suite_add(built_in_kinds_of_buffers_and_numbers_run_too, EACH_BACKEND);
    suite_add(a_wrong_call_is_told_what_the_kernel_takes, ONCE);
}
