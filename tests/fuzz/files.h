/* Whole files, and the inputs that are kept in tests/fuzz/inputs/. */
#ifndef FUZZ_FILES_H
#define FUZZ_FILES_H

#include "tests/fuzz/targets.h"

void file_put(const char *path, struct span bytes);

/* The caller frees its bytes. */
struct span file_get(const char *path);

struct seeds {
    size_t count;
    struct seed {
        char *path;
        struct span bytes;
    } * list;
};

/* A target's seeds and kept findings, from $LK_TEST_FILES, in the order of their names. */
struct seeds seeds_read(const struct target *target);
void seeds_free(struct seeds *seeds);

#endif
