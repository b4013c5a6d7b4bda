#include <stdio.h>

#include "client/formats/decimal.h"
#include "client/formats/mix.h"
#include "tests/client/formats/expect.h"

static void expect_as_strtod(char *text)
{
    char *end = NULL;
    double value = 0, wanted = strtod(text, &end);
    if (decimal_read(text, &value) != end || value != wanted || signbit(value) != signbit(wanted))
        ck_abort_msg("%s is read as %a, not %a", text, value, wanted);
}

START_TEST(numbers_are_rounded_as_strtod_rounds_them)
{
    char cases[][40] = {"-0",
                        "1e",
                        "1e+",
                        ".",
                        "-.5",
                        "5.",
                        "0x1p3",
                        "1e23",
                        "9007199254740993",
                        "1e400",
                        "0e999",
                        "2.4703282292062327e-324",
                        "2.4703282292062328e-324",
                        "1.7976931348623158e308",
                        "1e-99999999999999999999",
                        "9007199254740993.0000000000000000001"};
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_as_strtod(cases[i]);
    for (uint64_t i = 1; i <= 100000; i++) {
        double low = ldexp((double)(mix(i) >> 11), i % 2 ? (int)(i % 120) - 110 : (int)(i % 2080) - 1110);
        /* The middle between two doubles is where a shortcut would go wrong. */
        long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
        char text[64];
        snprintf(text, sizeof text, "%.*Lg", 1 + (int)(mix(i) % 30), middle);
        expect_as_strtod(text);
    }
}
END_TEST

SUITE(decimal)
{
    suite_add(numbers_are_rounded_as_strtod_rounds_them, ONCE);
}
