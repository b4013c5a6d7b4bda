/* Numbers in text files. The whole field must be the number. It is changed only during a call. */
#ifndef FORMATS_NUMBER_H
#define FORMATS_NUMBER_H

#include <stdio.h>

#include "client/formats/decimal.h"
#include "client/formats/input.h"
#include "protocol/cause.h"

/* Takes what strtod() does, and Fortran's 1.0D+00. */
bool number_read_real(struct input *input, char *field, double *value);

/* Takes a real, or a complex number as NumPy and MATLAB write it: 1-2j, (1-2j), 2j, 1-2i. Gives 0 if neither.
 */
enum width number_parse(char *field, double value[2]);

/* Says why the field is no number, with `advice` (or NULL) where the field shows no cause. */
void number_blame(struct input *input, char *field, const char *advice);

/* Takes a whole number that is written as a real, such as 12.0 or 1.2D+01, unless it may stand for another.
 */
bool number_parse_whole(char *field, int64_t *value);

/* A whole number in min..max. `what` names it in the message, as in "row 480 is outside 1..479". */
bool number_read_integer(struct input *input, char *field, const char *what, int64_t min, int64_t max,
                         int64_t *value);

/* Whether the text has a comma between two digits. */
bool number_may_have_comma(const char *text);

#define NUMBER_COMMA_ADVICE DECIMAL_COMMA_ADVICE ", and no thousands separator"

/* Writes a number with the digits that bring it back exactly in its precision, or a word of an integer type.
 */
void number_write(FILE *file, double value, lk_element precision);

#endif
