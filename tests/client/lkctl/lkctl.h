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

/* A copy of a report's "result", which outlasts later calls, for expect_result() to free. */
json_t *result_of(json_t *report);
void expect_result(json_t *report, json_t *wanted);

/* The item of the answer's `list` that has this name, or NULL. */
json_t *named(json_t *answer, const char *list, const char *name);

/* The shell command must exit with `status`, give `message` on standard error, and print a JSON report. */
json_t *expect_report(int status, const char *message, const char *command);

/* For the shell: a detached job that runs until it is stopped. */
#define SUBMIT_ENDLESS "lkctl submit spmv grid:64x64 --detach --repeat 4000000000"

/* For the shell: waits until the output of `lkctl ARGUMENTS` has a line that matches. */
#define AWAIT(arguments, pattern) "until lkctl " arguments " | grep -Eq '" pattern "'; do sleep 0.01; done; "

/* The command must exit with `status`, print nothing on standard output, and give one line with `message`. */
void expect_failure(const char *arguments, int status, const char *message);

void expect_file(const char *path, const char *text);

/* A .npy in C order, from a type such as "<i2", a shape such as "(2, 3)", and the elements' bytes. */
void write_npy(const char *path, const char *type, const char *shape, const void *elements, size_t bytes);
void expect_npy(const char *path, const char *type, const char *shape, const void *elements, size_t bytes);

/* `values` has two numbers for each element. */
void expect_complex_array(const char *path, const double *values, size_t length);

/* A program's name with all that could break out of a quoted text, a format or a terminal. */
#define AWKWARD_NAME "a\"},\\n%s\033[2J"
#define AWKWARD_NAME_SHOWN "a\"},\\n%s?[2J"

/* A client that goes by that name. */
struct lk_client *connect_awkwardly(void);

/* Starts a daemon, and loads the sample kernels as the module "samples". */
pid_t daemon_with_samples(void);

/* Writes a.mtx, which holds the rows (1 2 0) and (0 3 4). */
void write_small_matrix(void);

#endif
