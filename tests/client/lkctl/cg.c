/* `submit cg`. */
#include <unistd.h>

#include "tests/client/lkctl/lkctl.h"

/* |b - A x| / |b|, for a b of ones. */
static double true_residual(const struct sparse *a, const char *path)
{
    struct array x = must_load_array(path);
    ck_assert_int_eq(x.length, a->rows);
    long double squares = 0;
    for (int64_t row = 0; row < a->rows; row++) {
        long double left = 1;
        for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++)
            left -= (long double)a->values[i] * x.values[a->columns[i]];
        squares += left * left;
    }
    array_free(&x);
    return sqrt((double)squares / (double)a->rows);
}

START_TEST(a_power_network_is_solved_to_its_true_residual)
{
    pid_t daemon = daemon_start("");
    const char *path = test_data("matrices/1138_bus.mtx.gz");
    struct sparse a = must_load_sparse(path);
    double iterations[2];
    for (int jacobi = 0; jacobi < 2; jacobi++) {
        json_t *job = lkctl_json("submit cg '%s' %s -o x.npy", path, jacobi ? "--jacobi" : "");
        double residual = true_residual(&a, "x.npy");
        ck_assert_double_le(residual, 1e-8);
        ck_assert_double_eq_tol(number_in(job, "residual"), residual, 5e-10);
        iterations[jacobi] = number_in(job, "iterations");
    }
    ck_assert_double_lt(iterations[1], iterations[0]);
    sparse_free(&a);
    daemon_stop(daemon);
}
END_TEST

/* a.txt has three eigenvalues, and takes x.txt to b.txt. */
static pid_t daemon_with_system(void)
{
    file_write_text("a.txt", "4 1 0\n1 3 1\n0 1 2\n");
    file_write_text("x.txt", "1 2 3\n");
    file_write_text("b.txt", "6 10 8\n");
    return daemon_start("");
}

START_TEST(a_solve_takes_an_iteration_for_each_eigenvalue_that_its_start_leaves)
{
    static const struct {
        const char *command;
        int iterations;
    } cases[] = {
        {"submit cg a.txt --b b.txt", 3},
        {"submit cg a.txt --b b.txt --precision single --repeat 2", 3},
        {"submit cg a.txt --b b.txt --x x.txt", 0},
        {"submit cg a.txt --b @b --x @b --repeat 3", 3},
        {"wait $(lkctl submit cg a.txt --b b.txt --detach)", 3},
        {"wait $(lkctl submit cg a.txt --b b.txt --x x.txt --detach)", 0},
    };
    pid_t daemon = daemon_with_system();
    lkctl_json("load b b.txt");
    for (size_t i = 0; i < COUNT(cases); i++) {
        unlink("out.npy");
        ck_assert_double_eq(number_in(lkctl_json("%s -o out.npy", cases[i].command), "iterations"),
                            cases[i].iterations);
        expect_grid("out.npy", "3", (double[]){1, 2, 3}, 1e-5);
    }
    ck_assert_double_eq(number_in(lkctl_json("submit cg a.txt --b b.txt --tolerance 0.5"), "iterations"), 1);
    ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms cg a.txt --x x.txt"), "jobs"), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_failed_solve_says_why_and_writes_nothing)
{
    /* One step of steepest descent from 0 leaves r = (1, 1, 1) - 3/13 (5, 5, 3), and so sqrt(8) / 13. */
    static const char *const cases[][3] = {
        {"a.txt --max-iterations 1", "not converged",
         "cg did not converge, with a residual of 0.218 after 1 iteration: try --jacobi"},
        {"grid:80x80 --precision single --tolerance 1e-6", "not converged", "use --precision double"},
        {"negative.txt", "breakdown",
         "cg broke down, with a residual of 1 after 0 iterations: the matrix is not positive definite"},
        {"a.txt --b nan.txt", "breakdown", "look for NaN"},
        {"lopsided.txt", "not converged",
         "not symmetric, so it needs another method: counted from 1, A(1,2) is 3 but A(2,1) is -3"},
    };
    static const char *const forms[][2] = {
        {"submit cg", "-o out.txt"}, {"wait $(lkctl submit cg", "--detach) -o out.txt"}, {"latency cg", ""}};
    pid_t daemon = daemon_with_system();
    file_write_text("negative.txt", "-1 0\n0 -2\n");
    file_write_text("lopsided.txt", "1 3\n-3 1\n");
    file_write_text("nan.txt", "1 nan 1\n");
    for (size_t i = 0; i < COUNT(cases) * COUNT(forms); i++) {
        const char *const *one = cases[i / COUNT(forms)], *const *form = forms[i % COUNT(forms)];
        char command[256];
        snprintf(command, sizeof command, "lkctl --json %s %s %s", form[0], one[0], form[1]);
        json_t *job = expect_report(1, one[2], command);
        ck_assert_str_eq(text_in(job, "status"), one[1]);
        ck_assert_ptr_nonnull(json_object_get(json_object_get(job, "result"), "residual"));
        ck_assert_int_ne(access("out.txt", F_OK), 0);
    }
    ck_assert_uint_eq(json_array_size(json_object_get(lkctl_json("jobs"), "jobs")), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_system_that_cg_cannot_take_is_a_bad_file)
{
    pid_t daemon = daemon_with_system();
    write_small_matrix();
    file_write_text("z.txt", "1j\n");
    expect_failure("submit cg a.mtx", 2, "a.mtx is 2 x 3, but cg needs a square matrix");
    expect_failure("submit cg z.txt", 2, "z.txt is complex, but cg needs a real matrix");
    expect_failure("submit cg a.txt --b z.txt", 2, "z.txt is complex");
    expect_failure("submit cg a.txt --x random:4", 2, "the length is 4 but must be 3");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_cg)
{
    suite_add(a_power_network_is_solved_to_its_true_residual, EACH_BACKEND | NEEDS_DATA);
    suite_add(a_solve_takes_an_iteration_for_each_eigenvalue_that_its_start_leaves, EACH_BACKEND);
    suite_add(a_failed_solve_says_why_and_writes_nothing, EACH_BACKEND);
    suite_add(a_system_that_cg_cannot_take_is_a_bad_file, ONCE);
}
