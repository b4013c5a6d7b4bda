#include <stdio.h>

#include "tests/client/formats/expect.h"

static const double counting[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,
                                  13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24};

static void expect_grid_refused(const char *source, const char *message)
{
    struct grid grid;
    struct format_error error = {""};
    ck_assert_msg(!grid_load(source, &grid, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
}

START_TEST(tables_as_people_save_them_are_grids)
{
    static const char *const cases[] = {
        "1 2 3\n4 5 6\n",
        ",0,1,2\n0,1,2,3\n1,4,5,6\n",
        "# shape of the plate\n1\t2\t3\n% note\n4\t5\t6\n\n\n",
        "%%MatrixMarket matrix array integer general\n2 3\n1\n4\n2\n5\n3\n6\n",
        "%%MatrixMarket matrix coordinate real general\n2 3 6\n2 3 6\n1 1 1\n1 2 2\n1 3 3\n2 1 4\n2 2 5\n",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("f.csv", cases[i]);
        expect_grid("f.csv", "2x3", counting, 0);
    }
    static const char *const pairs[] = {"1,2\n3,4\n", "a,b\n1,02\n3,04\n", "Plate\n1,2.0\n3,4\n",
                                        "# a; b\n1,2\n3,4\n"};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        file_write_text("f.csv", pairs[i]);
        expect_grid("f.csv", "2x2", counting, 0);
    }
    file_write_text("f.mtx", "%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 7\n");
    expect_grid("f.mtx", "2x2", (double[]){0, 7, 7, 0}, 0);
}
END_TEST

START_TEST(bad_grids_are_refused_with_the_cause)
{
    static const struct refusal cases[] = {
        {"", "f.csv: no line starts with a number: a grid has"},
        {"1,05\n2,5\n", "f.csv:1: a comma may lie between two values or within one"},
        {"1.234,5;\n-2,5E-01;\n", "f.csv:1: a comma may lie"},
        {"sep=;\n1,5\n2,5\n", "f.csv:2: a comma may lie"},
        {"Depth\n1,5\n2,5\n", "f.csv:2: a comma may lie"},
        {"1,5, 2,5\n3,5, 4,5\n", "f.csv:1: a comma may lie"},
        {"a,b\nx,3\n1,2\n", "f.csv:2: either a title or a value"},
        {"1,2,3\n4,5\n", "f.csv:2: 2 values, but line 1 has 3"},
        {"i,j,f\n0,0,1\n", "f.csv:1: a list of entries or edges, but a table is read as a full grid"},
        {"# shape 2x2x2\n1 2\n3 4\n", "gives the shape 2x2x2, but there are 2 rows of 2"},
        {"%%MatrixMarket matrix coordinate real general\n2000000000 2000000000 0\n", "GiB of memory"},
        {"p sp 2 1\na 1 2 1\n", "a grid cannot be read from"},
    };
    expect_refusals(expect_grid_refused, "f.csv", cases, COUNT(cases));
    expect_grid_refused("kronecker:4", "for a grid, use grid:64x64");
    expect_grid_refused("grid:4x0", "up to four sides from 1 up");
    expect_grid_refused("random:4294967296x4294967296", "up to four sides from 1 up");
}
END_TEST

START_TEST(only_even_gaps_between_several_rows_may_be_slices)
{
    static const struct {
        const char *text;
        size_t slice_rows;
    } cases[] = {
        {"\n1 2\n3 4\n\n\n5 6\n7 8\n\n", 2},        {"1 2\n3 4\n# next\n5 6\n7 8\n", 2},
        {"1 2\n\n3 4\n\n5 6\n\n7 8\n\n", 0},        {"1 2\n3 4\n5 6\n\n7 8\n", 0},
        {"1 2\n3 4\n\n5 6\n7 8\n9 0\n1 2\n", 0},    {"1\n2\n\n3\n4\n", 0},
        {"# shape 2x2x2\n1 2\n3 4\n\n5 6\n7 8", 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("f.txt", cases[i].text);
        struct grid grid = must_load_grid("f.txt");
        ck_assert_uint_eq(grid.slice_rows, cases[i].slice_rows);
        array_free(&grid.array);
    }
}
END_TEST

/* The values count from 1 in C order. */
static void write_fortran_npy(const char *shape, const int sides[4])
{
    char header[128];
    int length =
        snprintf(header, sizeof header, "{'descr': '|u1', 'fortran_order': True, 'shape': %s}\n", shape);
    FILE *file = fopen("f.npy", "we");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "\223NUMPY%c%c%c%c%s", 1, 0, length, 0, header);
    for (int l = 0; l < sides[3]; l++)
        for (int k = 0; k < sides[2]; k++)
            for (int j = 0; j < sides[1]; j++)
                for (int i = 0; i < sides[0]; i++)
                    putc(1 + ((i * sides[1] + j) * sides[2] + k) * sides[3] + l, file);
    fclose(file);
}

START_TEST(fortran_order_becomes_row_major)
{
    static const struct {
        const char *tuple, *shape;
        int sides[4];
    } cases[] = {{"(24,)", "24", {24, 1, 1, 1}},
                 {"(4, 6)", "4x6", {4, 6, 1, 1}},
                 {"(2, 3, 4)", "2x3x4", {2, 3, 4, 1}},
                 {"(4, 6, 1)", "4x6x1", {4, 6, 1, 1}},
                 {"(2, 2, 3, 2)", "2x2x3x2", {2, 2, 3, 2}},
                 {"(1, 4, 6, 1)", "1x4x6x1", {1, 4, 6, 1}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_fortran_npy(cases[i].tuple, cases[i].sides);
        expect_grid("f.npy", cases[i].shape, counting, 0);
    }
    write_fortran_npy("(1, 1, 1, 2, 2)", (int[]){1, 1, 2, 2});
    expect_grid_refused("f.npy", "the shape is (1, 1, 1, 2, 2)");
}
END_TEST

START_TEST(grids_are_written_as_other_programs_expect_and_read_back)
{
    static const char *const files[][2] = {
        {"u.csv", "# shape 2x1x3\n1,2,3\n\n4,5,6\n"},
        {"u.tsv", "# shape 2x1x3\n1\t2\t3\n\n4\t5\t6\n"},
        {"u.txt", "# shape 2x1x3\n1 2 3\n\n4 5 6\n"},
        {"u.mtx", "%%MatrixMarket matrix array real general\n% shape 2x1x3\n2 3\n1\n4\n2\n5\n3\n6\n"},
        {"u.npy", "'<f4', 'fortran_order': False, 'shape': (2, 1, 3), }"}};
    struct grid grid = {{6, (double[]){1, 2, 3, 4, 5, 6}, false}, .shape = {3, .sides = {2, 1, 3}}};
    for (size_t i = 0; i < COUNT(files); i++) {
        size_t bytes = 0;
        ck_assert(grid_save(files[i][0], &grid, LK_F32, &(struct format_error){""}));
        char *found = file_read(files[i][0], &bytes);
        ck_assert_msg(memmem(found, bytes, files[i][1], strlen(files[i][1])), "%s: %s", files[i][0], found);
        free(found);
        expect_grid(files[i][0], "2x1x3", counting, 0);
    }
}
END_TEST

START_TEST(generated_grids_have_their_sides_as_written)
{
    expect_grid("grid:1x2x3", "1x2x3", (double[]){1, 1, 1, 1, 1, 1}, 0);
    struct array noise = must_load_array("random:35");
    expect_grid("random:5x7", "5x7", noise.values, 0);
    array_free(&noise);
}
END_TEST

SUITE(grids)
{
    suite_add(tables_as_people_save_them_are_grids, ONCE);
    suite_add(bad_grids_are_refused_with_the_cause, ONCE);
    suite_add(only_even_gaps_between_several_rows_may_be_slices, ONCE);
    suite_add(fortran_order_becomes_row_major, ONCE);
    suite_add(grids_are_written_as_other_programs_expect_and_read_back, ONCE);
    suite_add(generated_grids_have_their_sides_as_written, ONCE);
}
