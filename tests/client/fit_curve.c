/* The example that fits a curve to a CSV file. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/client/census.h"

enum { OFFSET, AMPLITUDE, DECAY, FREQUENCY, PHASE, PARAMETERS };

/* x starts at 100. The noise is uniform, with that RMS. */
static void write_curve(const double *p, int points, double noise, const char *head, const char *between,
                        const char *after)
{
    FILE *file = fopen("curve.csv", "we");
    ck_assert_ptr_nonnull(file);
    fputs(head, file);
    unsigned short random[3] = {1, 2, 3};
    for (int k = 0; k < points; k++) {
        double t = 5.0 * k / points, y = p[AMPLITUDE] * exp(-p[DECAY] * t) * cos(p[FREQUENCY] * t + p[PHASE]);
        fprintf(file, "%.9g%s%.9g%s", 100 + t, between,
                p[OFFSET] + y + noise * sqrt(12) * (erand48(random) - 0.5), after);
    }
    ck_assert_int_eq(fclose(file), 0);
}

/* Returns the error that it reports. */
static double assert_finds(const double *wanted, int points, double tolerance)
{
    struct outcome fit = shell("fit_curve curve.csv");
    ck_assert_msg(fit.status == 0, "%.2000s", fit.err);
    double got[PARAMETERS], error;
    int counted;
    /* NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count shows a failure */
    int fields =
        sscanf(fit.out,
               "%*[^,], with t = x - 100 offset %lf, amplitude %lf, decay %lf, frequency %lf, "
               "phase %lf RMS error %lf over %d",
               &got[OFFSET], &got[AMPLITUDE], &got[DECAY], &got[FREQUENCY], &got[PHASE], &error, &counted);
    ck_assert_msg(fields == PARAMETERS + 2 && counted == points, "%s", fit.out);
    for (int i = 0; i < PARAMETERS; i++)
        ck_assert_double_eq_tol(got[i], wanted[i], tolerance);
    return error;
}

static const double curves[][PARAMETERS] = {{1, 2, 0.5, 7, 0.8}, {-40, 3, 0.1, 31, -2}, {0, 1, -0.2, 2, 3}};

START_TEST(example_finds_the_parameters_and_the_noise)
{
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(curves); i++) {
        write_curve(curves[i], 100, 0.01, "", ",", "\n");
        ck_assert_double_eq_tol(assert_finds(curves[i], 100, 0.02), 0.01, 0.002);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(example_reads_files_as_people_save_them)
{
    static const struct {
        const char *head, *between, *after, *edit;
    } forms[] = {
        {"\xEF\xBB\xBF", ", ", "\r\n\r\n", ""},
        {"Pendulum\n\ntime (s);angle, left\n", ";", ";\n;;\n", "s/\\./,/g"},
        {"x\ty\r", "\t", "\r", "s/\\(\\.[0-9]*\\)\\t/\\1D+00\\t/g"},
        {"# run 7, 12\nx,y\n", ",", "\n", "/^[^#]/ s/[^,]*/\"&\"/g"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(forms); i++) {
        write_curve(curves[0], 24, 0, forms[i].head, forms[i].between, forms[i].after);
        ck_assert_int_eq(shell("sed -i '%s' curve.csv", forms[i].edit).status, 0);
        assert_finds(curves[0], 24, 0.01);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(example_says_what_is_wrong_with_a_file)
{
    static const char *const cases[][2] = {
        {"printf 'x,y\\r\\n1,2\\r\\n2,n/a\\r\\n'", "a.csv:3: x and y must both be finite numbers"},
        {"printf '#N/A,2\\n'", "a.csv:1: x and y must both be finite numbers"},
        {"printf '1,2x\\n'", "a.csv:1: x and y must both be finite numbers"},
        {"printf '1,2\\n2,nan\\n'", "a.csv:2: x and y must both be finite numbers"},
        {"printf '1,2\\n\\n2,\\n'", "a.csv:3: expected two columns"},
        {"printf ',x,y\\n0,1,2\\n'", "a.csv:2: expected two columns"},
        {"printf '0,,2\\n'", "a.csv:1: expected two columns"},
        {"printf '1\\t1,234\\n'", "a.csv:1: between tabs a comma is ambiguous"},
        {"printf '\\377\\376x\\0'", "a.csv:1: this is not plain text"},
        {"printf %2000d 1", "a.csv:1: the line is too long"},
        {"seq -f %g,1 10001", "a.csv:10001: there are more than 10000 points"},
        {"seq -f %g,1 5", "a.csv has 5 lines of x and y, and a fit needs 6"},
        {"seq -f 1,%g 6", "a.csv has the same x on every line"},
        {"rm a.csv", "cannot read a.csv: No such file"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outcome fit = shell("%s >a.csv; fit_curve a.csv", cases[i][0]);
        ck_assert_int_eq(fit.status, 1);
        assert_contains(fit.err, cases[i][1]);
    }
}
END_TEST

SUITE(client_fit_curve)
{
    suite_add(example_finds_the_parameters_and_the_noise, EACH_BACKEND);
    suite_add(example_reads_files_as_people_save_them, ONCE);
    suite_add(example_says_what_is_wrong_with_a_file, ONCE);
}
