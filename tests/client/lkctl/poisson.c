/* `submit poisson`: answers that are known in closed form. */
#include <stdio.h>

#include "tests/client/lkctl/lkctl.h"

#define CLOSE 1e-12

/* 4 u less the four neighbours, for u = (1 2 3; 4 5 6). */
#define SMALL_F "-2 -1 4\n10 8 16\n"
static const double small_u[] = {1, 2, 3, 4, 5, 6};

static json_t *expect_solution(const char *arguments, const char *shape, const double *u)
{
    json_t *job = lkctl_json("submit poisson %s -o u.npy", arguments);
    expect_grid("u.npy", shape, u, CLOSE);
    ck_assert_double_lt(number_in(job, "residual"), CLOSE);
    ck_assert_double_le(number_in(job, "backward_error"), number_in(job, "residual"));
    return job;
}

START_TEST(every_source_of_a_small_grid_gives_its_solution)
{
    static const char *const sources[] = {
        "f.txt", "- < f.txt", "f.txt.gz", "flat.txt --shape 2x3", "@f --shape 2x3", "f.txt --repeat 3"};
    pid_t daemon = daemon_start("");
    file_write_text("f.txt", SMALL_F);
    shell("gzip -k f.txt; xargs < f.txt > flat.txt; lkctl load f f.txt --as array");
    for (size_t i = 0; i < COUNT(sources); i++)
        expect_solution(sources[i], "2x3", small_u);
    json_t *job = lkctl_json("submit poisson f.txt --precision single -o u.csv");
    expect_grid("u.csv", "2x3", small_u, 1e-5);
    ck_assert_double_lt(number_in(job, "residual"), 1e-5);
    ck_assert_ptr_null(json_object_get(json_object_get(job, "result"), "mean"));
    assert_contains(shell("lkctl submit poisson f.txt -o u.png && head -c 4 u.png").out, "PNG");
    daemon_stop(daemon);
}
END_TEST

START_TEST(lines_and_points_come_back_in_their_shape)
{
    pid_t daemon = daemon_start("");
    shell("echo 2 4 10 > row.txt; xargs -n 1 < row.txt > column.txt; echo 0 > zero.txt");
    expect_solution("row.txt", "1x3", small_u);
    expect_solution("column.txt", "3x1", small_u);
    expect_solution("grid:2", "2", (double[]){1.0 / 3, 1.0 / 3});
    expect_solution("grid:1x1x1 --spacing 1,0.5,2 --shift 1.5", "1x1x1", (double[]){1.0 / 12});
    ck_assert_double_eq(number_in(expect_solution("zero.txt", "1x1", (double[]){0}), "residual"), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(each_method_is_reported_and_its_refusal_shown)
{
    static const char *const methods[] = {"transform", "bcr2", "bcr4"};
    static const double u[] = {0.6875, 0.875, 0.6875, 0.875, 1.125, 0.875, 0.6875, 0.875, 0.6875};
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(methods); i++) {
        ck_assert_str_eq(
            text_in(lkctl_json("submit poisson grid:3x3 --method %s -o u.npy", methods[i]), "method"),
            methods[i]);
        expect_grid("u.npy", "3x3", u, CLOSE);
    }
    expect_failure("submit poisson grid:4x3 --method bcr2", 1, "2^k");
    expect_failure("submit poisson grid:4x3 --boundary neumann:dirichlet", 1, "cell");
    daemon_stop(daemon);
}
END_TEST

/* u = 10 i + j is harmonic, so its values or slopes on the walls give it back. */
START_TEST(each_form_of_boundary_values_gives_a_plane)
{
    static const char *const cases[][2] = {
        {"nan -10 -9 -8 nan\n-1 nan nan nan 3\n9 nan nan nan 13\nnan 20 21 22 nan\n", ""},
        {"-10 -9 -8  20 21 22  -1 9  3 13\n", "--spacing 0.5,3"},
        {"-5 -4 -3  15 16 17  -0.5 9.5  2.5 12.5\n", "--grid cell"},
        {"20 20 20  15 16 17  -0.5 9.5  4 4\n",
         "--grid cell --spacing 0.5,0.25 --boundary neumann:dirichlet,dirichlet:neumann"}};
    pid_t daemon = daemon_start("");
    file_write_text("f.txt", "0 0 0\n0 0 0\n");
    for (size_t i = 0; i < COUNT(cases); i++) {
        char arguments[200];
        file_write_text("g.txt", cases[i][0]);
        snprintf(arguments, sizeof arguments, "f.txt --boundary-values g.txt %s", cases[i][1]);
        expect_solution(arguments, "2x3", (double[]){0, 1, 2, 10, 11, 12});
    }
    file_write_text("g.txt", "10 10 1 1\n");
    expect_solution("f.txt --boundary-values g.txt --boundary neumann", "2x3",
                    (double[]){-6, -5, -4, 4, 5, 6});
    file_write_text("g.txt", "nan nan 0 4\n");
    expect_solution("f.txt --boundary-values g.txt --boundary periodic,dirichlet", "2x3",
                    (double[]){1, 2, 3, 1, 2, 3});
    daemon_stop(daemon);
}
END_TEST

/* The rim of one grid holds 100 i + 10 j + k, and that of the next 1000 more. */
START_TEST(each_grid_of_a_batch_may_have_its_own_rim)
{
    double u[2 * 2 * 3 * 4], *next = u;
    pid_t daemon = daemon_start("");
    FILE *rims = fopen("g.txt", "we");
    ck_assert_ptr_nonnull(rims);
    for (int point = 0; point < 2 * 4 * 5 * 6; point++) {
        int i = point / 30 % 4, j = point / 6 % 5, k = point % 6,
            value = point / 120 * 1000 + 100 * i + 10 * j + k;
        bool inside = i % 3 && j % 4 && k % 5;
        fprintf(rims, "%.17g%c", inside ? NAN : value / 1024.0, k < 5 ? ' ' : '\n');
        if (inside)
            *next++ = value / 1024.0;
    }
    fclose(rims);
    shell("yes 0 | head -n 48 > f.txt");
    json_t *job = expect_solution("f.txt --shape 2x2x3x4 --boundary-values g.txt", "2x2x3x4", u);
    ck_assert_double_eq(number_in(job, "count"), 2);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_singular_problem_reports_each_mean)
{
    pid_t daemon = daemon_start("");
    file_write_text("f.txt", "7 3\n-3 1\n");
    json_t *job =
        expect_solution("f.txt --shape 2x1x2 --batch --boundary neumann", "2x1x2", (double[]){1, -1, -1, 1});
    json_t *means = json_object_get(json_object_get(job, "result"), "means");
    ck_assert_double_eq_tol(number_in(job, "mean"), 5, CLOSE);
    ck_assert_double_eq_tol(json_number_value(json_array_get(means, 1)), -1, CLOSE);
    shell("yes 0.1 | head -n 77 > constant.txt");
    job = lkctl_json("submit poisson constant.txt --shape 7x11 --boundary periodic");
    ck_assert_double_lt(number_in(job, "residual"), CLOSE);
    daemon_stop(daemon);
}
END_TEST

/* A is 7, whose norm is bounded by 11, and no float is a seventh. The others of the batch have no error. */
START_TEST(the_residual_is_the_worst_that_u_leaves_at_any_scale)
{
    pid_t daemon = daemon_start("");
    file_write_text("f.txt", "0 2 0\n");
    json_t *job =
        lkctl_json("submit poisson f.txt --shape 3x1x1 --batch --shift 3 --precision single -o u.npy");
    struct array u = must_load_array("u.npy");
    double error = fabs(7 * u.values[1] - 2);
    ck_assert_double_eq_tol(number_in(job, "residual"), error / 2, 1e-9 * error);
    ck_assert_double_eq_tol(number_in(job, "backward_error"), error / (11 * u.values[1] + 2), 1e-9 * error);
    array_free(&u);
    file_write_text("f.txt", "1e300 3e300\n-2e300 1e299\n");
    ck_assert_double_lt(number_in(lkctl_json("submit poisson f.txt"), "residual"), CLOSE);
    job = expect_report(0, "u is not finite", "lkctl --json submit poisson f.txt --spacing 1e10 -o u.png");
    ck_assert(json_is_null(json_object_get(json_object_get(job, "result"), "residual")));
    daemon_stop(daemon);
}
END_TEST

/* The first grid is shared, and the second on the device. */
START_TEST(repeats_and_detached_jobs_give_the_first_answer)
{
    static const char *const jobs[] = {
        "random:2x5x7 --batch --boundary neumann --spacing 0.1,0.3 --boundary-values random:4",
        "random:400x401 --shift 0.1"};
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(jobs); i++) {
        json_t *first =
            json_incref(json_object_get(lkctl_json("submit poisson %s -o first.npy", jobs[i]), "result"));
        ck_assert_double_lt(number_in(first, "residual"), CLOSE);
        ck_assert(json_equal(first,
                             json_object_get(lkctl_json("submit poisson %s --repeat 3", jobs[i]), "result")));
        for (int repeat = 1; repeat <= 2; repeat++) {
            json_t *job =
                lkctl_json("wait $(lkctl submit poisson %s --detach --repeat %d) -o u.npy", jobs[i], repeat);
            ck_assert(json_equal(first, json_object_get(job, "result")));
            ck_assert_int_eq(shell("cmp first.npy u.npy").status, 0);
        }
        ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms poisson %s", jobs[i]), "jobs"), 0);
        json_decref(first);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(phases_are_listed_for_scripts_and_summed_for_people)
{
    pid_t daemon = daemon_start("");
    json_t *job = lkctl_json("wait $(lkctl submit poisson grid:255x255 --method bcr2 --phases --detach)");
    json_t *phases = json_object_get(json_object_get(job, "result"), "phases");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(phases); i++)
        sum += number_in(json_array_get(phases, i), "us");
    ck_assert_double_gt(sum, 0);
    ck_assert_double_le(sum, number_in(job, "total_us"));
    ck_assert_int_eq(shell("lkctl submit poisson grid:255x255 --method bcr2 --phases > out").status, 0);
    ck_assert_str_eq(shell("grep -Ec '^(reduction  |shape +255x255$|spacing +1,1$)' out").out, "3\n");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_poisson)
{
    suite_add(every_source_of_a_small_grid_gives_its_solution, EACH_BACKEND);
    suite_add(lines_and_points_come_back_in_their_shape, EACH_BACKEND);
    suite_add(each_method_is_reported_and_its_refusal_shown, EACH_BACKEND);
    suite_add(each_form_of_boundary_values_gives_a_plane, EACH_BACKEND);
    suite_add(each_grid_of_a_batch_may_have_its_own_rim, EACH_BACKEND);
    suite_add(a_singular_problem_reports_each_mean, EACH_BACKEND);
    suite_add(the_residual_is_the_worst_that_u_leaves_at_any_scale, EACH_BACKEND);
    suite_add(repeats_and_detached_jobs_give_the_first_answer, EACH_BACKEND);
    suite_add(phases_are_listed_for_scripts_and_summed_for_people, EACH_BACKEND);
}
