/* What `submit poisson` refuses of its grids and its problem. */
#include <stdio.h>

#include "tests/client/lkctl/lkctl.h"

START_TEST(bad_grids_and_problems_are_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"nan.txt", "nan.txt: the value at [1, 2], counted from 0, is nan"},
        {"- --shape 3x1x2 < inf.txt", "standard input: the value at [2, 0, 0], counted from 0, is -inf"},
        {"huge.txt --precision single", "[0, 1], counted from 0, is 1e+39, too large for single"},
        {"complex.txt", "the values are complex"},
        {"empty.mtx", "the shape is 0x3, which has no points"},
        {"slices.txt", "give --shape 2x2x2 if those are slices, or --shape 4x2 if not"},
        {"@f", "@f is 6 values without a shape"},
        {"grid:2x3 --shape 2x4", "6 values, but --shape 2x4 has 8 points"},
        {"grid:2x3 --shape 3x2", "would cut across its rows"},
        {"grid:2x3 --shape 6", "--shape takes"},
        {"grid:2x3 --batch", "--batch needs a third axis"},
        {"grid:2x3 --spacing 1,2,3", "--spacing has 3 values, but the grid has 2 axes"},
        {"grid:2x3x4 --boundary neumann,periodic", "--boundary has 2 values, but the grid has 3 axes"},
        {"grid:2x3 --spacing 1,0", "--spacing takes"},
        {"grid:2x3 --spacing nan", "--spacing takes"},
        {"grid:2x3 --spacing 1,1,1,1", "--spacing takes"},
        {"grid:2x3 --shift -1", "--shift takes"},
        {"grid:2x3 --shift nan", "--shift takes"},
        {"grid:2x3 --shift 1e39 --precision single", "--shift: 1e+39 is too large"},
        {"grid:2x3 --boundary periodic:neumann", "--boundary takes"},
        {"grid:2x3 --boundary neumann,", "--boundary takes"},
        {"grid:2x3 --boundary-values grid:5x4", "an array of 4x5 with a rim, 4 constants, or the walls' 10"},
        {"grid:1x2 --boundary-values inf.txt", "inf.txt: the value at [0, 4]"},
        {"- --boundary-values -", "only one input can be -"},
        {"absent.txt -o u.jpg", "or .png for a picture"},
        {"absent.txt -o nowhere/u.png", "nowhere/u.png: cannot write"},
    };
    pid_t daemon = daemon_start("");
    file_write_text("nan.txt", "1 2 3\n4 5 nan\n");
    file_write_text("inf.txt", "1 2 3 4 -inf 6\n");
    file_write_text("huge.txt", "1 1e39\n");
    file_write_text("complex.txt", "1 2j\n");
    file_write_text("empty.mtx", "%%MatrixMarket matrix array real general\n0 3\n");
    file_write_text("slices.txt", "1 2\n3 4\n\n5 6\n7 8\n");
    lkctl_json("load f grid:2x3 --as array");
    for (size_t i = 0; i < COUNT(cases); i++) {
        char arguments[200];
        snprintf(arguments, sizeof arguments, "submit poisson %s", cases[i][0]);
        expect_failure(arguments, 2, cases[i][1]);
    }
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_grids)
{
    suite_add(bad_grids_and_problems_are_refused_with_the_cause, ONCE);
}
