#include "tests/client/formats/expect.h"

START_TEST(vectors_as_people_save_them_read_like_the_clean_file)
{
    static const char *const cases[] = {
        "1.5; -20; 3;\n",
        "Survey\n\"\"\nDepth\n1.5\n-20\n3\n",
        "\u6DF1\u5EA61\n1.5\n-20\n3\n",
        "Step 0.5\n\nx [m]\n0.15D+01\n-2d1\n3.\n",
        "Results 2024\n1.5\n-20\n3\n",
        "# step 0.5\n1.5\n% note\n-20\n3\n",
        "sep=;\na;b;c\n1.5;-20;3\n",
        "\"x1\",\"x2\",\"x3\"\n\"1.5\",\"-20\",\"3\"\n",
        ",,\n,x,\n,1.5,\n,-20,\n,3,\n,,\n",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("x.csv", cases[i]);
        expect_array("x.csv", (double[]){1.5, -20, 3}, 3);
    }
}
END_TEST

START_TEST(nan_and_infinity_are_values_and_no_header)
{
    file_write_text("x.txt", "NaN\n-inf\n");
    expect_array("x.txt", (double[]){NAN, -INFINITY}, 2);
}
END_TEST

START_TEST(a_decimal_comma_is_named_as_the_cause)
{
    static const char *const cases[] = {"1,5\n2,5\n", "1\n2,5\n",  "1,5\n2\n",    "1,5;2,5\n",
                                        "1,5\t2,5\n", "\"1,5\"\n", "1,234.5\n7\n"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("x.csv", cases[i]);
        expect_array_refused("x.csv", "write a decimal comma as a point");
    }
}
END_TEST

START_TEST(a_bad_value_is_refused_and_never_skipped)
{
    static const struct refusal cases[] = {
        {"", "x.csv: no line starts with a number"},
        {"1.5x\n2\n", "x.csv:1: \"1.5x\" is not a number"},
        {"$1.5\n2\n", "x.csv:1: \"$1.5\" is not a number"},
        {"\xEF\xBC\x91\n2\n", "x.csv:1: \"\xEF\xBC\x91\" is not a number"},
        {"x\nNA\n2\n", "x.csv:2: \"NA\" is not a number"},
        {"1\n#DIV/0!\n", "x.csv:2: \"#DIV/0!\" is not a number"},
        {"x\nabout 1.5\n2\n", "x.csv:2: either a title or a value"},
        {"x\nabout 1\n2\n", "x.csv:2: either a title or a value"},
        {"2024 survey\n1\n", "x.csv:1: \"survey\" is not a number: if the line is a title, put # before it"},
        {"\u22121\n2\n", "x.csv:1: \"\u22121\" is not a number"},
        {"\u3000\u30001.5\n2\n", "x.csv:1: \"\u3000\u30001.5\" is not a number"},
        {"\u30FC15\n2\n", "x.csv:1: \"\u30FC15\" is not a number"},
        {"\u0E3F-.5\n2\n", "x.csv:1: \"\u0E3F-.5\" is not a number"},
        {",v\na,\n1,2.5\n", "x.csv:2: a value is missing"},
        {"1\n2\ntotal\n", "x.csv:3: \"total\" is not a number"},
        {"x\n\"\"\n2\n", "x.csv:2: a value is missing"},
        {"1,,3\n", "x.csv:1: a value is missing"},
        {",2,3\n", "x.csv:1: the row's first value is missing"},
        {"1 2\n3 4\n", "x.csv:2: several rows and columns"},
    };
    expect_refusals(expect_array_refused, "x.csv", cases, COUNT(cases));
}
END_TEST

START_TEST(tables_as_people_save_them_are_full_matrices)
{
    static const char *const cases[] = {
        ",0,1,2\n0,1.5,0,3\n1,4,5,-6\n",
        "Unnamed: 0,a,b,c\n0,1.5,0,3\n1,4,5,-6\n",
        "Unnamed: 0\ta\tb\tc\n0\t1.5\t0\t3\n1\t4\t5\t-6\n",
        "Small matrix\n1.5 0 3\n#why?\n4 5 -6\n",
        "1.5,0,3\n4,5,-6\n,,\n",
        "Unnamed: 0,a,b,Unnamed: 10\n0,1.5,0,3\n1,4,5,-6\n",
        "Unnamed: 0,Unnamed: 1,Unnamed: 2\n1.5,0,3\n4,5,-6\n",
        "# WARNING! generated\n#nv 3\n1.5,0,3\n4,5,-6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"u\",1.5,0,3\n\"v\",4,5,-6\n",
        "\t0\t1\t2\n0\t1.5\t0\t3\n1\t4\t5\t-6\n",
        "\ta\tb\tc\r\nfirst row\t1.5\t0\t3\r\nsecond row\t4\t5\t-6\r\n",
        "\t1.5\t0\t3\n\t4\t5\t-6\n",
        ",,,,\n,1.5,0,3,\n,4,5,-6,\n",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("k.csv", cases[i]);
        expect_matrix("k.csv", 2, 3, (double[]){1.5, 0, 3, 4, 5, -6});
    }
    static const char *const numbered[] = {"t,,y\n0,1.5,2\n1,3,4\n", "t,x,\n0,1.5,2\n1,3,4\n",
                                           "First run\n# t x y\n0 1.5 2\n1 3 4\n"};
    for (size_t i = 0; i < COUNT(numbered); i++) {
        file_write_text("k.csv", numbered[i]);
        expect_matrix("k.csv", 2, 3, (double[]){0, 1.5, 2, 1, 3, 4});
    }
    static const struct refusal faults[] = {
        {"1,2,3\n4,5\n", "k.csv:2: 2 values, but line 1 has 3"},
        {"1,2,\n,4,5\n", "k.csv:2: this row and line 1 start in different columns"},
        {"a,b,c\n1,2,\n4,5,\n", "k.csv:2: a value is missing under the header"},
        {"a\tb\tc\n1\t2\t\n4\t5\t\n", "k.csv:2: a value is missing under the header"},
        {"a,b\n1,2\n,\n3,4\n", "k.csv:3: the row's values are missing"},
        {"1,2\n#SPILL!,5\n3,4\n", "k.csv:2: \"#SPILL!\" is not a number"},
        {"1,2\n#N/A N/A,4\n5,6\n", "k.csv:2: \"#N/A N/A\" is not a number"},
        {"1 2 3\n#DIV/0! nan 4\n5 6 7\n", "k.csv:2: \"#DIV/0!\" is not a number"},
        {"a,b\n# m,s\n1,5,6\n2,7,8\n", "k.csv:1: the header is one name short"},
        {"\"a\" \"b\"\n# made by R\n\"1\" 5 6\n\"2\" 7 8\n", "k.csv:1: the header is one name short"},
        {"1;2\n#NV;5\n3;4\n", "k.csv:2: \"#NV\" is not a number"},
        {"\"a b\" \"c\"\n\"7\" 1.5 2\n\"3\" 4 5\n", "k.csv:1: the header is one name short"},
        {"a\tb\n1\t1.5\t2\n2\t4\t5\n", "k.csv:1: the header is one name short"},
        {"a,b\n1,1.5,2\n2,4,5\n", "k.csv:1: the header is one name short"},
        {"     a  b\n0  1.5  2\n1  4.0  5\n", "k.csv:1: the header is one name short"},
        {"a,b,c\nabout 1.5,2,3\n4,5,6\n", "k.csv:2: either a title or a value"},
        {"l 2 3\n4 5 6\n", "k.csv:1: either a title or a value"},
        {"row,col,value\n1,1,5\n", "k.csv:1: a list of entries"},
        {"# Nodes: 2 Edges: 1\n# FromNodeId\tToNodeId\n1\t2\n", "k.csv:2: a list of entries or edges"},
        {"# row col value\n1 1 5\n", "k.csv:1: a list of entries"},
        {"2 2 1\n1 1 5\n", "k.csv:1: either a row or the sizes of a Matrix Market file"},
    };
    expect_refusals(expect_matrix_refused, "k.csv", faults, COUNT(faults));
}
END_TEST

START_TEST(complex_values_are_read_as_numpy_matlab_and_julia_write_them)
{
    static const char *const cases[] = {"4\n1-2j\n3j\n", " (4+0j)\n (1+-2j)\n (0+3j)\n",
                                        "4,1 - 2i,0 + 3im\n"};
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("x.csv", cases[i]);
        expect_array("x.csv", (double[]){4, 0, 1, -2, 0, 3}, 6);
    }
    file_write_text("x.csv", "1+2\n");
    expect_array_refused("x.csv", "x.csv:1: \"1+2\" is not a number");
}
END_TEST

SUITE(text)
{
    suite_add(vectors_as_people_save_them_read_like_the_clean_file, ONCE);
    suite_add(nan_and_infinity_are_values_and_no_header, ONCE);
    suite_add(a_decimal_comma_is_named_as_the_cause, ONCE);
    suite_add(a_bad_value_is_refused_and_never_skipped, ONCE);
    suite_add(tables_as_people_save_them_are_full_matrices, ONCE);
    suite_add(complex_values_are_read_as_numpy_matlab_and_julia_write_them, ONCE);
}
