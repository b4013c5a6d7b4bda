#ifndef FORMATS_DECIMAL_H
#define FORMATS_DECIMAL_H

#include <stdbool.h>

static inline bool is_digit(char c)
{
    return (unsigned)(c - '0') < 10;
}

/*
 * Reads a number as strtod() does, with the same bits but several times as fast, and also with Fortran's D
 * for E. Gives where it ends, which is `text` if there is none. The text is changed only during the call.
 */
char *decimal_read(char *text, double *value);

#endif
