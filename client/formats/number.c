#include "client/formats/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Gives 0, EINVAL or ERANGE. */
static int parse_real(char *field, double *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtod(field, &end);
    if (end > field && (*end == 'D' || *end == 'd')) {
        char *exponent = end, letter = *end;
        *exponent = 'e';
        errno = 0;
        *value = strtod(field, &end);
        *exponent = letter;
    }
    if (end == field || *end != '\0')
        return EINVAL;
    return errno == ERANGE && isinf(*value) ? ERANGE : 0;
}

bool number_is_real(char *field)
{
    double value = 0;
    return parse_real(field, &value) == 0;
}

bool number_may_have_comma(const char *text)
{
    for (; *text; text++)
        if (isdigit((unsigned char)text[0]) && text[1] == ',' && isdigit((unsigned char)text[2]))
            return true;
    return false;
}

bool number_read_real(struct input *input, char *field, double *value)
{
    int fault = parse_real(field, value);
    if (fault == ERANGE)
        return INPUT_FAIL(input, "%.40s is too large for double precision", field);
    return fault == 0 || INPUT_FAIL(input, "\"%.40s\" is not a number%s", field,
                                    number_may_have_comma(field) ? ": " NUMBER_COMMA_ADVICE : "");
}

bool number_read_integer(struct input *input, const char *field, const char *what, int64_t min, int64_t max,
                         int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(field, &end, 10);
    if (end == field || *end != '\0')
        return INPUT_FAIL(input, "%s \"%.40s\" is not a whole number", what, field);
    if (errno == ERANGE || *value < min || *value > max)
        return INPUT_FAIL(input, "%s %.40s is outside %lld..%lld", what, field, (long long)min,
                          (long long)max);
    return true;
}

void number_write_lines(FILE *file, const struct array *array, lk_element precision)
{
    bool single = precision == LK_F32;
    for (size_t i = 0; i < array->length; i++)
        fprintf(file, "%.*g\n", single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG,
                single ? (double)(float)array->values[i] : array->values[i]);
}
