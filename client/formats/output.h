/* A file being written. It takes its name only when it is complete. */
#ifndef FORMATS_OUTPUT_H
#define FORMATS_OUTPUT_H

#include <stdio.h>

#include "client/draft.h"
#include "client/formats/formats.h"

struct output {
    FILE *file;
    const char *name;
    struct draft draft;
};

/* Whether it can be opened. Nothing is left behind. */
bool output_check(const char *path, struct format_error *error);

bool output_open(struct output *output, const char *path, struct format_error *error);

/* One of these two ends an open output. Unless output_commit() succeeds, an earlier file stays as it was. */
bool output_commit(struct output *output, struct format_error *error);
void output_discard(struct output *output);

/* For a signal handler: removes the output that was opened last, unless it has been committed. */
void output_abandon(void);

/* Commits what was `written`. Otherwise discards it, and fails with the cause in errno. */
bool output_end(struct output *output, bool written, struct format_error *error);

/* Whether writing to either would reach the same file, however they are spelt. */
bool output_is_same(const char *path, const char *other);

#endif
