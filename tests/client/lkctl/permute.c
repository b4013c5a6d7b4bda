#include "tests/client/lkctl/lkctl.h"

/* The order is not its own inverse, so that B[p[i], p[j]] = A[i, j] differs from B[i, j] = A[p[i], p[j]]. */
static void write_inputs(void)
{
    file_write_text("s.mtx", "%%MatrixMarket matrix coordinate real general\n"
                             "3 3 5\n1 1 1\n1 2 2\n2 3 3\n3 1 4\n3 3 5\n");
    file_write_text("p.txt", "1\n2\n0\n");
}

static const double permuted[] = {5, 4, 0, 0, 1, 2, 3, 0, 0};

START_TEST(entry_i_j_moves_to_p_i_p_j_in_each_format)
{
    static const char *const inputs[] = {"s.mtx --order p.txt", "s.mtx --order p.txt --format csr --repeat 3",
                                         "s.mtx --order - --format coo --precision single < p.txt",
                                         "@s --order @p"};
    pid_t daemon = daemon_start("");
    write_inputs();
    shell("lkctl load s s.mtx; lkctl load p p.txt");
    for (size_t i = 0; i < COUNT(inputs); i++) {
        json_t *job = lkctl_json("submit permute %s -o b.mtx", inputs[i]);
        ck_assert_str_eq(text_in(job, "kind"), "permute");
        ck_assert_double_eq(number_in(job, "rows"), 3);
        ck_assert_double_eq(number_in(job, "entries"), 5);
        expect_matrix("b.mtx", 3, 3, permuted);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(full_complex_and_empty_matrices_are_permuted_too)
{
    pid_t daemon = daemon_start("");
    write_inputs();
    file_write_text("full.mtx", "%%MatrixMarket matrix array real general\n3 3\n1\n4\n7\n2\n5\n8\n3\n6\n9\n");
    lkctl_json("submit permute full.mtx --order p.txt -o b.mtx");
    expect_matrix("b.mtx", 3, 3, (double[]){9, 7, 8, 3, 1, 2, 6, 4, 5});

    file_write_text("empty.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 0\n");
    lkctl_json("submit permute empty.mtx --order p.txt -o b.mtx");
    expect_matrix("b.mtx", 3, 3, (double[9]){0});

    file_write_text("c.mtx", "%%MatrixMarket matrix coordinate complex hermitian\n3 3 1\n2 1 1 2\n");
    lkctl_json("submit permute c.mtx --order p.txt --precision single -o b.mtx");
    lkctl_json("submit spmv b.mtx -o y.npy");
    expect_complex_array("y.npy", (double[]){0, 0, 1, -2, 1, 2}, 3);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_large_matrix_comes_back_from_the_device)
{
    enum { ROWS = 20000, SHIFT = 7 };
    pid_t daemon = daemon_start("");
    shell("(seq %d %d; seq 0 %d) > p.txt", SHIFT, ROWS - 1, SHIFT - 1);
    lkctl_json("submit permute random:%d --order p.txt -o b.mtx", ROWS);
    struct sparse a = must_load_sparse("random:20000"), b = must_load_sparse("b.mtx");
    ck_assert_int_eq(b.offsets[ROWS], a.offsets[ROWS]);
    int64_t found = 0;
    for (int i = 0; i < ROWS; i++) {
        const int64_t *row = &b.offsets[(i + SHIFT) % ROWS];
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            for (int64_t l = row[0]; l < row[1]; l++)
                found += b.columns[l] == (a.columns[k] + SHIFT) % ROWS && b.values[l] == a.values[k];
    }
    ck_assert_int_eq(found, a.offsets[ROWS]);
    sparse_free(&a);
    sparse_free(&b);
    daemon_stop(daemon);
}
END_TEST

START_TEST(name_keeps_b_for_later_jobs)
{
    pid_t daemon = daemon_start("");
    write_inputs();
    lkctl_json("submit permute s.mtx --order p.txt --name b");
    lkctl_json("submit spmv @b -o y.npy");
    expect_array("y.npy", (double[]){9, 3, 3}, 3);
    lkctl_json("wait $(lkctl submit permute @b --order p.txt --name @c --detach)");
    lkctl_json("submit spmv @c -o y.npy");
    expect_array("y.npy", (double[]){3, 9, 3}, 3);
    expect_failure("submit permute absent.mtx --order p.txt --name b", 1, "`lkctl drop b`");
    expect_failure("submit permute s.mtx --order p.txt --name d --partition absent", 1, "absent");
    ck_assert_ptr_null(named(lkctl_json("objects"), "objects", "d"));
    daemon_stop(daemon);
}
END_TEST

START_TEST(what_is_no_permutation_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"1 0 1", "bad.txt: order[0] and order[2] are both 1"},
        {"0 1 3", "bad.txt: order[2] is 3, outside 0..2\n"},
        {"0 -1 2", "order[1] is -1, outside 0..2\n"},
        {"0 4294967297 2", "order[1] is 4294967297, outside 0..2\n"},
        {"2 3 1", "order[1] is 3, outside 0..2: it seems to count from 1"},
        {"0 1.5 2", "order[1] is 1.5, which is not a whole number"},
        {"0 nan 2", "not a whole number"},
        {"0 1", "the length is 2 but must be 3"},
        {"%%MatrixMarket matrix array complex general\n3 1\n0 0\n1 0\n2 0\n", "bad.txt is complex"},
    };
    pid_t daemon = daemon_start("");
    write_inputs();
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("bad.txt", cases[i][0]);
        expect_failure("submit permute s.mtx --order bad.txt -o b.mtx", 2, cases[i][1]);
    }
    write_small_matrix();
    expect_failure("submit permute a.mtx --order p.txt -o b.mtx", 2, "a.mtx has 2 rows and 3 columns");
    ck_assert_int_ne(shell("test -e b.mtx").status, 0);
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_permute)
{
    suite_add(entry_i_j_moves_to_p_i_p_j_in_each_format, EACH_BACKEND);
    suite_add(full_complex_and_empty_matrices_are_permuted_too, EACH_BACKEND);
    suite_add(a_large_matrix_comes_back_from_the_device, EACH_BACKEND);
    suite_add(name_keeps_b_for_later_jobs, EACH_BACKEND);
    suite_add(what_is_no_permutation_is_refused_with_its_cause, ONCE);
}
