#include <stdio.h>

#include "tests/client/formats/expect.h"

#define BANNER(words) "%%MatrixMarket matrix " words "\n"
#define GENERAL BANNER("coordinate real general")
#define SYMMETRIC BANNER("coordinate real symmetric")

START_TEST(each_layout_field_and_symmetry_gives_its_matrix)
{
    static const struct {
        const char *content;
        int64_t rows, cols;
        double dense[9];
    } cases[] = {
        {GENERAL "2 3 3\n2 3 6\n1 2 -1.5\n2 1 4\n", 2, 3, {0, -1.5, 0, 4, 0, 6}},
        {GENERAL "2 2 0\n", 2, 2, {0}},
        {SYMMETRIC "2 2 3\n1 1 4\n2 1 8\n2 2 16\n", 2, 2, {4, 8, 8, 16}},
        {SYMMETRIC "2 2 2\n1 1 4\n1 2 8\n", 2, 2, {4, 8, 8, 0}},
        {BANNER("coordinate integer skew-symmetric") "2 2 1\n2 1 7\n", 2, 2, {0, -7, 7, 0}},
        {BANNER("coordinate pattern symmetric") "2 2 2\n2 1\n2 2\n", 2, 2, {0, 1, 1, 1}},
        {BANNER("array real general") "2 3\n1\n2\n3\n4\n5\n6\n", 2, 3, {1, 3, 5, 2, 4, 6}},
        {BANNER("array integer symmetric") "3 3\n1\n2\n3\n4\n5\n6\n", 3, 3, {1, 2, 3, 2, 4, 5, 3, 5, 6}},
        {BANNER("array real skew-symmetric") "3 3\n1\n2\n3\n", 3, 3, {0, -1, -2, 1, 0, -3, 2, 3, 0}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("a.mtx", cases[i].content);
        expect_matrix("a.mtx", cases[i].rows, cases[i].cols, cases[i].dense);
    }
}
END_TEST

START_TEST(duplicates_are_summed_in_order_and_zeros_kept)
{
    /* More entries than cells. In any other order the 1 would not be absorbed by 1e17. */
    file_write_text("a.mtx", GENERAL "1 3 5\n1 3 1\n1 2 0\n1 3 1e17\n1 1 2\n1 3 -1e17\n");
    expect_matrix("a.mtx", 1, 3, (double[]){2, 0, 0});
    struct sparse matrix = must_load_sparse("a.mtx");
    ck_assert_int_eq(matrix.offsets[1], 3);
    sparse_free(&matrix);
}
END_TEST

START_TEST(a_loose_banner_and_comments_among_the_entries_are_taken)
{
    file_write_text("a.mtx",
                    "%MatrixMarket matrix coordinate double general\n2 2 2\n1 1 +1.5\n% note\n2.0 2 -2.d1\n");
    expect_matrix("a.mtx", 2, 2, (double[]){1.5, 0, 0, -20});
}
END_TEST

START_TEST(bad_matrices_are_refused_with_line_and_cause)
{
    static const struct refusal cases[] = {
        {"", "a.mtx: expected a Matrix Market banner"},
        {"2 2 1\n1 1 1\n", "a.mtx:1: expected a Matrix Market banner"},
        {BANNER("sparse real general"), "a.mtx:1: the banner says \"sparse\" where coordinate or array"},
        {BANNER("array pattern general") "1 1\n", "a.mtx:1: a pattern can be neither"},
        {GENERAL "% only this\n", "a.mtx:2: the file ends before the line of sizes"},
        {GENERAL "2 2\n", "a.mtx:2: expected the numbers of rows, columns and entries, but found 2"},
        {GENERAL "2147483648 2 0\n", "a.mtx:2: the number of rows 2147483648 is outside 0..2147483647"},
        {GENERAL "2 2 -1\n", "a.mtx:2: the number of entries -1 is outside"},
        {GENERAL "2 2 18446744073709551617\n1 1 1\n", "a.mtx:2: the number of entries"},
        {SYMMETRIC "2 3 0\n", "a.mtx:2: a symmetric matrix is square, not 2 x 3"},
        {GENERAL "479 2 1\r\n\r\n480 1 1\r\n", "a.mtx:4: row 480 is outside 1..479"},
        {GENERAL "2 2 1\n1 0 1\n", "a.mtx:3: column 0 is outside 1..2"},
        {GENERAL "2 2 1\n4294967297 1 1\n", "a.mtx:3: row 4294967297 is outside 1..2"},
        {GENERAL "2 2 1\n1.5 1 1\n", "a.mtx:3: row \"1.5\" is not a whole number"},
        {GENERAL "2 2 1\n1 1\n", "a.mtx:3: expected a row, a column and a value, but found 2"},
        {GENERAL "2 2 1\n1 1 1 0\n", "a.mtx:3: expected a row, a column and a value, but found 4"},
        {GENERAL "2000 2 1\n1.000 1 1\n", "a.mtx:3: row \"1.000\" is not a whole number"},
        {GENERAL "2 2 1\n1 1 1e999\n", "a.mtx:3: 1e999 is too large"},
        {GENERAL "2 2 2\n1 1 1\n", "a.mtx:3: the file ends after 1 of the 2 entries that line 2 promises"},
        {GENERAL "2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4: more than the 1 entries that line 2 promises"},
        {SYMMETRIC "2 2 2\n2 1 5\n1 2 5\n", "a.mtx:4: this entry and that of line 3 lie on both sides"},
        {BANNER("coordinate real skew-symmetric") "2 2 1\n1 1 5\n", "a.mtx:3: a skew-symmetric matrix"},
        {BANNER("array real general") "2 2\n1 2\n3 4\n", "a.mtx:3: expected one value a line"},
    };
    expect_refusals(expect_matrix_refused, "a.mtx", cases, COUNT(cases));
}
END_TEST

/* Allocating what these promise would fail, with another message. */
START_TEST(false_counts_are_refused_for_what_the_file_holds)
{
    static const struct refusal cases[] = {
        {GENERAL "9 9 4294967297\n1 1 1\n", "a.mtx:3: the file ends after 1 of the 4294967297"},
        {GENERAL "2147483647 9 9223372036854775807\n", "a.mtx:2: the file ends after 0"},
        {BANNER("array real general") "2147483647 2147483647\n1\n", "a.mtx:3: the file ends after 1"},
    };
    expect_refusals(expect_matrix_refused, "a.mtx", cases, COUNT(cases));
}
END_TEST

START_TEST(one_huge_row_in_falling_order_is_sorted)
{
    enum { LENGTH = 200000 };
    FILE *file = fopen("a.mtx", "we");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s1 %d %d\n", GENERAL, LENGTH, LENGTH);
    for (int column = LENGTH; column > 0; column--)
        fprintf(file, "1 %d %d\n", column, column);
    fclose(file);
    struct sparse matrix = must_load_sparse("a.mtx");
    ck_assert_int_eq(matrix.offsets[1], LENGTH);
    int wrong = 0;
    for (int i = 0; i < LENGTH; i++)
        wrong += matrix.values[i] != i + 1;
    ck_assert_int_eq(wrong, 0);
    sparse_free(&matrix);
}
END_TEST

START_TEST(a_pattern_counts_its_repeats_in_rows_of_every_length)
{
    enum { COLS = 150 };
    static double dense[COLS][COLS];
    FILE *file = fopen("a.mtx", "we");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s%d %d %d\n", BANNER("coordinate pattern general"), COLS, COLS, COLS * (COLS - 1) / 2);
    for (int row = 0; row < COLS; row++) {
        for (int i = 0; i < row; i++) {
            int column = (37 * i * i + 11 * row) % COLS;
            dense[row][column]++;
            fprintf(file, "%d %d\n", row + 1, column + 1);
        }
    }
    fclose(file);
    expect_matrix("a.mtx", COLS, COLS, (const double *)dense);
}
END_TEST

START_TEST(one_column_or_one_row_is_a_vector)
{
    file_write_text("x.mtx", BANNER("array real general") "3 1\n1\n-0\n3\n");
    expect_array("x.mtx", (double[]){1, -0.0, 3}, 3);
    file_write_text("x.mtx", GENERAL "1 3 1\n1 2 5\n");
    expect_array("x.mtx", (double[]){0, 5, 0}, 3);
    file_write_text("x.mtx", GENERAL "2 3 0\n");
    expect_array_refused("x.mtx", "x.mtx:2: a 2 x 3 matrix, but a vector has one column or one row");
}
END_TEST

START_TEST(complex_matrices_are_mirrored_as_their_symmetry_says)
{
    static const struct {
        const char *content;
        double dense[8];
    } cases[] = {
        {BANNER("coordinate complex general") "2 2 3\n1 2 1 2\n1 1 0 7\n1 2 3 4\n", {0, 7, 4, 6, 0, 0, 0, 0}},
        {BANNER("coordinate complex symmetric") "2 2 2\n1 1 1 2\n2 1 3 4\n", {1, 2, 3, 4, 3, 4, 0, 0}},
        {BANNER("coordinate complex hermitian") "2 2 2\n1 1 1 0\n2 1 3 4\n", {1, 0, 3, -4, 3, 4, 0, 0}},
        {BANNER("coordinate complex skew-symmetric") "2 2 1\n2 1 3 4\n", {0, 0, -3, -4, 3, 4, 0, 0}},
        {BANNER("array complex general") "2 2\n1 2\n3 4\n5 6\n7 8\n", {1, 2, 5, 6, 3, 4, 7, 8}},
        {BANNER("array complex hermitian") "2 2\n1 0\n3 4\n5 0\n", {1, 0, 3, -4, 3, 4, 5, 0}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("a.mtx", cases[i].content);
        expect_matrix("a.mtx", 2, 2, cases[i].dense);
    }
    static const struct refusal faults[] = {
        {BANNER("coordinate complex general") "1 1 1\n1 1 1\n",
         "a.mtx:3: expected a row, a column, a real and"},
        {BANNER("coordinate complex hermitian") "1 1 1\n1 1 1 2\n", "a.mtx:3: a Hermitian matrix"},
        {BANNER("array complex hermitian") "2 2\n1 0\n3 4\n5 6\n", "a.mtx:5: a Hermitian matrix"},
    };
    expect_refusals(expect_matrix_refused, "a.mtx", faults, COUNT(faults));
}
END_TEST

START_TEST(an_entry_is_an_arc_but_a_zero_of_an_array_is_none)
{
    file_write_text("a.mtx", GENERAL "3 3 2\n1 2 0\n3 1 5\n");
    expect_arcs("a.mtx", "1:2 2: 3:1");
    file_write_text("a.mtx", SYMMETRIC "3 3 2\n2 1 1\n2 2 1\n");
    expect_arcs("a.mtx", "1:2 2:1,2 3:");
    file_write_text("a.mtx", BANNER("array real general") "2 2\n0\n0\n1\n0\n");
    expect_arcs("a.mtx", "1:2 2:");
    file_write_text("a.mtx", GENERAL "2 3 0\n");
    expect_graph_refused("a.mtx", "a.mtx:2: the matrix of a graph is square, not 2 x 3");
}
END_TEST

SUITE(mtx)
{
    suite_add(each_layout_field_and_symmetry_gives_its_matrix, ONCE);
    suite_add(duplicates_are_summed_in_order_and_zeros_kept, ONCE);
    suite_add(a_loose_banner_and_comments_among_the_entries_are_taken, ONCE);
    suite_add(bad_matrices_are_refused_with_line_and_cause, ONCE);
    suite_add(false_counts_are_refused_for_what_the_file_holds, ONCE);
    suite_add(one_huge_row_in_falling_order_is_sorted, ONCE);
    suite_add(a_pattern_counts_its_repeats_in_rows_of_every_length, ONCE);
    suite_add(one_column_or_one_row_is_a_vector, ONCE);
    suite_add(complex_matrices_are_mirrored_as_their_symmetry_says, ONCE);
    suite_add(an_entry_is_an_arc_but_a_zero_of_an_array_is_none, ONCE);
}
