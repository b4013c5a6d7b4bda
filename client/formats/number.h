/* Numbers in text files. The whole field must be the number. */
#ifndef FORMATS_NUMBER_H
#define FORMATS_NUMBER_H

#include <stdio.h>

#include "client/formats/input.h"

/* Whether number_read_real() would take the field. */
bool number_is_real(char *field);

/* Takes what strtod() does, and Fortran's 1.0D+00. The field is changed only during the call. */
bool number_read_real(struct input *input, char *field, double *value);

/* A whole number in min..max. `what` names it in the message, as in "row 480 is outside 1..479". */
bool number_read_integer(struct input *input, const char *field, const char *what, int64_t min, int64_t max,
                         int64_t *value);

/* Whether the text has a comma between two digits. */
bool number_may_have_comma(const char *text);

#define NUMBER_COMMA_ADVICE "write a decimal comma as a point, and no thousands separator"

/* Writes the values, one a line, with the digits that bring each back exactly in its precision. */
void number_write_lines(FILE *file, const struct array *array, lk_element precision);

#endif
