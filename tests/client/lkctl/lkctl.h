/* What the tests of lkctl share. */
#ifndef TESTS_LKCTL_H
#define TESTS_LKCTL_H

#include <jansson.h>

#include "tests/client/formats/expect.h"

/* Runs `lkctl --json ARGUMENTS`, which must exit with 0. The object is valid until the next call. */
json_t *lkctl_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Parses output that must be one object and nothing more, valid until the next call of either. */
json_t *parse_report(const char *text);

/* A number or a text in the object, or in its "result". The test fails if there is none. */
double number_in(json_t *object, const char *key);
const char *text_in(json_t *object, const char *key);

/* The command must exit with `status`, print nothing on standard output, and give one line with `message`. */
void expect_failure(const char *arguments, int status, const char *message);

/* Writes a.mtx, which holds the rows (1 2 0) and (0 3 4). */
void write_small_matrix(void);

#endif
