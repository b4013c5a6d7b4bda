/* Times as people type them, for lkd's and lkctl's options alike. */
#ifndef PROTOCOL_DURATION_H
#define PROTOCOL_DURATION_H

#include <stdbool.h>

#define DURATION_EXPECTED "a time from 1ns to 1000000s with its unit, such as 200us or 5ms"

bool duration_parse(const char *text, double *us);

#endif
