#include "tests/client/lkctl/lkctl.h"

START_TEST(spmv_reports_its_partition_and_writes_y)
{
    pid_t daemon = daemon_start("--partition control=2");
    write_small_matrix();
    json_t *job = lkctl_json("-o y.npy submit --partition control spmv - < a.mtx");
    ck_assert_str_eq(text_in(job, "kind"), "spmv");
    ck_assert_str_eq(text_in(job, "backend"), test_backend());
    ck_assert_str_eq(text_in(job, "partition"), "control");
    ck_assert_double_eq(number_in(job, "sms"), 2);
    ck_assert_double_ge(number_in(job, "queue_us"), 0);
    ck_assert_double_ge(number_in(job, "run_us"), 0);
    ck_assert_double_gt(number_in(job, "total_us"), 0);
    ck_assert_double_eq(number_in(job, "rows"), 2);
    ck_assert_double_eq(number_in(job, "cols"), 3);
    ck_assert_double_eq(number_in(job, "entries"), 4);
    ck_assert_double_eq_tol(number_in(job, "norm2"), sqrt(3 * 3 + 7 * 7), 1e-13);
    expect_array("y.npy", (double[]){3, 7}, 2);

    const char *table = shell("LK_PARTITION=control lkctl submit spmv a.mtx | tr -s ' '").out;
    assert_contains(table, "\npartition control\n");
    assert_contains(table, "\nnorm2 7.6157731");
    daemon_stop(daemon);
}
END_TEST

START_TEST(repeats_start_from_the_same_y_and_spare_a_loaded_one)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    file_write_text("x.txt", "1 10 100\n");
    file_write_text("y.txt", "5 7\n");
    shell("lkctl load a a.mtx && lkctl load x x.txt && lkctl load y y.txt");
    static const char *const inputs[] = {"@a --x @x --y @y", "a.mtx --x @x --y @y --precision single",
                                         "a.mtx --x x.txt --y y.txt", "@a --x @x --y @y"};
    for (size_t i = 0; i < COUNT(inputs); i++) {
        json_t *job = lkctl_json("submit spmv %s --alpha -2 --beta 3 --repeat 5 -o out.csv", inputs[i]);
        ck_assert_double_eq(number_in(job, "jobs"), 5);
        expect_array("out.csv", (double[]){-2 * 21 + 3 * 5, -2 * 430 + 3 * 7}, 2);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(large_vectors_make_the_trip_through_the_device)
{
    pid_t daemon = daemon_start("");
    /* Times all ones, a Laplacian leaves 2 at each corner, 1 along the edges and 0 inside. */
    ck_assert_double_eq_tol(number_in(lkctl_json("submit spmv grid:600x500 --precision single"), "norm2"),
                            sqrt(4 * 4 + 2 * 598 + 2 * 498), 1e-12);
    lkctl_json("submit spmv grid:600x500 --alpha 0 --beta 1 --y random:300000 -o y.npy");
    struct array y = must_load_array("random:300000");
    expect_array("y.npy", y.values, y.length);
    array_free(&y);
    daemon_stop(daemon);
}
END_TEST

START_TEST(norms_do_not_overflow_and_json_stays_valid)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    ck_assert_double_eq_tol(number_in(lkctl_json("submit spmv a.mtx --alpha 1e300"), "norm2") / 1e300,
                            sqrt(58), 1e-13);
    static const char *const vectors[] = {"nan 1 1", "inf 1 1"};
    for (size_t i = 0; i < COUNT(vectors); i++) {
        file_write_text("x.txt", vectors[i]);
        json_t *result = json_object_get(lkctl_json("submit spmv a.mtx --x x.txt"), "result");
        ck_assert(json_is_null(json_object_get(result, "norm2")));
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_late_job_is_status_4_and_its_output_is_valid)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    struct outcome late = shell("lkctl submit spmv a.mtx --deadline 1ns -o y.mtx --json");
    ck_assert_int_eq(late.status, 4);
    assert_contains(late.err, "1 of 1 job missed the deadline");
    ck_assert_double_eq(number_in(parse_report(late.out), "missed"), 1);
    ck_assert_str_eq(text_in(parse_report(late.out), "status"), "late");
    expect_array("y.mtx", (double[]){3, 7}, 2);
    ck_assert_double_eq(number_in(lkctl_json("submit spmv a.mtx --deadline 10min"), "missed"), 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_refused_job_is_status_4_and_writes_nothing)
{
    pid_t daemon = daemon_start("");
    json_t *job =
        expect_report(4, "a job was refused",
                      "lkctl --json submit spmv grid:8x8 --deadline 1ns --refuse-late --repeat 100 -o y.npy");
    ck_assert_str_eq(text_in(job, "status"), "refused");
    ck_assert_double_eq(number_in(job, "missed"), number_in(job, "jobs"));
    ck_assert_ptr_null(json_object_get(json_object_get(job, "result"), "norm2"));
    ck_assert_int_ne(shell("test -e y.npy").status, 0);
    job = lkctl_json("submit noop --deadline 10min --refuse-late --time-limit 10min --priority -99");
    ck_assert_str_eq(text_in(job, "status"), "done");
    daemon_stop(daemon);
}
END_TEST

START_TEST(bad_inputs_name_their_cause_and_write_nothing)
{
    pid_t daemon = daemon_start("");
    write_small_matrix();
    file_write_text("bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n");
    file_write_text("two.txt", "1\n2\n");
    file_write_text("huge.txt", "1e300 1 1\n");
    file_write_text("escape.txt", "1\n2\033[2J\n");
    shell("lkctl load a a.mtx && lkctl load two two.txt");
    expect_failure("submit spmv bad.mtx -o y.npy", 2, "bad.mtx:3: row 3 is outside 1..2");
    expect_failure("submit spmv a.mtx --x two.txt -o y.npy", 2, "two.txt: the length is 2 but must be 3");
    expect_failure("submit spmv @a --x @two", 2, "@two: the length is 2 but must be 3");
    expect_failure("submit spmv a.mtx --beta 1 --y random:3", 2, "a value for each row");
    expect_failure("submit spmv a.mtx --beta 1", 2, "give --y");
    expect_failure("submit spmv a.mtx --x huge.txt --precision single", 2, "too large for single precision");
    expect_failure("submit spmv a.mtx --alpha 1e300 --precision single", 2, "--alpha: 1e+300 is too large");
    expect_failure("submit spmv a.mtx --x escape.txt", 2, "escape.txt:2: \"2\\x1b[2J\"");
    expect_failure("submit spmv - --x - < a.mtx", 2, "only one input can be -");
    expect_failure("submit spmv @a --precision single", 2, "@a was loaded in double precision");
    expect_failure("submit spmv @two", 2, "@two is an array, but a matrix is needed");
    expect_failure("submit spmv a.mtx --partition absent -o y.npy", 1, "absent");
    ck_assert_int_ne(shell("test -e y.npy").status, 0);
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_submit)
{
    suite_add(spmv_reports_its_partition_and_writes_y, EACH_BACKEND);
    suite_add(repeats_start_from_the_same_y_and_spare_a_loaded_one, EACH_BACKEND);
    suite_add(large_vectors_make_the_trip_through_the_device, EACH_BACKEND);
    suite_add(norms_do_not_overflow_and_json_stays_valid, ONCE);
    suite_add(a_late_job_is_status_4_and_its_output_is_valid, EACH_BACKEND);
    suite_add(a_refused_job_is_status_4_and_writes_nothing, EACH_BACKEND);
    suite_add(bad_inputs_name_their_cause_and_write_nothing, ONCE);
}
