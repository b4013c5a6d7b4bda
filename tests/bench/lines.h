/* Reads the lines of JSON that lkbench prints. */
#ifndef TESTS_LINES_H
#define TESTS_LINES_H

#include <jansson.h>

#include "tests/support/client.h"

#define QUICK_ON_CPU "CUDA_VISIBLE_DEVICES= lkbench --json --seconds 0.02 "

/* The lines of a run that succeeded, as an array. */
json_t *lines_of(struct outcome run);

const char *line_text(const json_t *array, size_t index, const char *key);
double line_number(const json_t *array, size_t index, const char *key);

/* The time of one of a line's ways, or 0 if it has none of that name. */
double line_way_us(const json_t *lines, size_t index, const char *way);

#endif
