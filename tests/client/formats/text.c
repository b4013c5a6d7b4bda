#include "tests/client/formats/expect.h"

START_TEST(vectors_as_people_save_them_read_like_the_clean_file)
{
    static const char *const cases[] = {
        "1.5\n-20\n3\n",
        "1.5,-20,3",
        " 1.5 \t -20   3 \n",
        "1.5; -20; 3;\r\n",
        "\357\273\2771.5\r\n\r\n-20\r\n3\r\n",
        "1.5\r-20\r3\r",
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
        {"1\n2\ntotal\n", "x.csv:3: \"total\" is not a number"},
        {"x\n\"\"\n2\n", "x.csv:2: a value is missing"},
        {"1,,3\n", "x.csv:1: a value is missing"},
        {",2,3\n", "x.csv:1: the row's first value is missing"},
        {"1 2\n3 4\n", "x.csv:2: several rows and columns"},
    };
    expect_refusals(expect_array_refused, "x.csv", cases, COUNT(cases));
}
END_TEST

SUITE(text)
{
    suite_add(vectors_as_people_save_them_read_like_the_clean_file, ONCE);
    suite_add(nan_and_infinity_are_values_and_no_header, ONCE);
    suite_add(a_decimal_comma_is_named_as_the_cause, ONCE);
    suite_add(a_bad_value_is_refused_and_never_skipped, ONCE);
}
