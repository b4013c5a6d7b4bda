#include "client/formats/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/integers.h"

/* So many digits cannot overflow an int64_t. */
enum { SAFE_DIGITS = 18 };

/* Whether the text from `start` to `end` became infinite without saying "inf". */
static bool overflowed(const char *start, const char *end, double value)
{
    return isinf(value) && end > start && is_digit(start[strspn(start, "+-.")]);
}

/* Gives the end of the number at `text`, or NULL. */
static char *scan(char *text, double *value)
{
    char *end = decimal_read(text, value);
    return end == text || overflowed(text, end, *value) ? NULL : end;
}

static bool is_imaginary_unit(char letter)
{
    return (letter | ' ') == 'i' || (letter | ' ') == 'j';
}

enum width number_parse(char *field, double value[2])
{
    bool bracket = *field == '(';
    char *end = scan(field + bracket, &value[0]);
    value[1] = 0;
    if (!end)
        return 0;
    if (*end == '\0')
        return bracket ? 0 : REAL;
    if (is_imaginary_unit(*end)) {
        value[1] = value[0];
        value[0] = 0;
    } else {
        /* MATLAB and Julia put blanks around the sign, and older NumPy writes 1+-2j. */
        end += strspn(end, " ");
        char sign = *end;
        if (sign != '+' && sign != '-')
            return 0;
        end = scan(end + 1 + strspn(end + 1, " "), &value[1]);
        if (!end || !is_imaginary_unit(*end))
            return 0;
        value[1] = sign == '-' ? -value[1] : value[1];
    }
    return strcmp(end + 1 + (end[1] == 'm'), bracket ? ")" : "") == 0 ? COMPLEX : 0;
}

bool number_may_have_comma(const char *text)
{
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++)
        if (comma > text && is_digit(comma[-1]) && is_digit(comma[1]))
            return true;
    return false;
}

void number_blame(struct input *input, char *field, const char *advice)
{
    double value = 0;
    const char *end = decimal_read(field, &value);
    if (number_may_have_comma(field))
        advice = NUMBER_COMMA_ADVICE;
    if (overflowed(field, end, value))
        input_blame(input, "%.40s is too large for double precision", field);
    else
        input_blame(input, "\"%.40s\" is not a number%s%s", field, advice ? ": " : "", advice ? advice : "");
}

/* A spreadsheet's 1.23457E+11 has lost digits, which numpy.savetxt()'s 1.200000e+01 has not. */
bool number_parse_whole(char *field, int64_t *value)
{
    double real = 0;
    const char *end = decimal_read(field, &real);
    if (end == field || *end != '\0' || !(fabs(real) < 0x1p53) || real != floor(real))
        return false;
    double limit = 1;
    for (const char *next = field; *next && !isalpha((unsigned char)*next); next++)
        limit *= is_digit(*next) ? 10 : 1;
    *value = (int64_t)real;
    /* 1.000 is how much of the world writes a thousand. */
    const char *point = strchr(field, '.');
    return fabs(real) < limit && !(point && end - point == 4);
}

bool number_read_real(struct input *input, char *field, double *value)
{
    const char *end = scan(field, value);
    if (end && *end == '\0')
        return true;
    number_blame(input, field, NULL);
    return false;
}

bool number_read_integer(struct input *input, char *field, const char *what, int64_t min, int64_t max,
                         int64_t *value)
{
    uint64_t plain = 0;
    size_t length = 0;
    for (; is_digit(field[length]); length++)
        plain = 10 * plain + (uint64_t)(field[length] - '0');
    *value = (int64_t)plain;
    if (length > 0 && length <= SAFE_DIGITS && field[length] == '\0' && *value >= min && *value <= max)
        return true;

    char *end = NULL;
    errno = 0;
    *value = strtoll(field, &end, 10);
    bool overflows = errno == ERANGE;
    if ((end == field || *end != '\0') && !number_parse_whole(field, value))
        return INPUT_FAIL(input, "%s \"%.40s\" is not a whole number in plain digits", what, field);
    if (overflows || *value < min || *value > max)
        return INPUT_FAIL(input, "%s %.40s is outside %lld..%lld", what, field, (long long)min,
                          (long long)max);
    return true;
}

void number_write(FILE *file, double value, lk_element precision)
{
    const struct integer_type *integers = integer_type_of(precision);
    if (integers) {
        fprintf(file, "%.0Lf", word_value(value, integers));
        return;
    }
    bool single = precision == LK_F32;
    /* The sign of a NaN tells only which processor made it. */
    if (isnan(value))
        value = NAN;
    fprintf(file, "%.*g", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, single ? (double)(float)value : value);
}
