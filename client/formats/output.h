/* A file being written. It takes its name only when it is complete. */
#ifndef FORMATS_OUTPUT_H
#define FORMATS_OUTPUT_H

#include <limits.h>
#include <stdio.h>

#include "client/formats/formats.h"

struct output {
    FILE *file;
    const char *name;
    char target[PATH_MAX], draft[PATH_MAX];
};

bool output_open(struct output *output, const char *path, struct format_error *error);

/* One of these two ends an open output. Unless output_commit() succeeds, an earlier file stays as it was. */
bool output_commit(struct output *output, struct format_error *error);
void output_discard(struct output *output);

#endif
