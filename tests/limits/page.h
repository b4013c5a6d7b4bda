/* The limits that docs/limits.md states. Tests take their numbers from here, so the page cannot go stale. */
#ifndef TESTS_LIMITS_PAGE_H
#define TESTS_LIMITS_PAGE_H

#include <stdbool.h>
#include <stdint.h>

struct limit {
    char what[128], past[64];
    int64_t most;
};

/* The rows of all tables of limits, in turn. `*place` starts as NULL. */
bool page_next(const char **place, struct limit *limit);

/* The row whose first cell is those words, or else the only one that starts with them. */
struct limit page_find(const char *words);

#endif
