/* A file that takes its name only when it is complete. liblk and libformats each compile this. */
#ifndef CLIENT_DRAFT_H
#define CLIENT_DRAFT_H

#include <limits.h>
#include <stdio.h>

struct draft {
    FILE *file;
    char path[PATH_MAX], target[PATH_MAX];
};

/* Gives NULL, or why `path` cannot be written. So does draft_commit(). */
const char *draft_open(struct draft *draft, const char *path);

/* Where writing to `path` would put a file, which need not exist yet. Gives NULL, or why that is unknown. */
const char *draft_follow_links(const char *path, char target[PATH_MAX]);

/* One of these two ends an open draft. Unless draft_commit() succeeds, an earlier file stays as it was. */
const char *draft_commit(struct draft *draft);
void draft_discard(struct draft *draft);

#endif
