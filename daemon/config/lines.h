/* An INI file as sections and keys, each with its line. */
#ifndef DAEMON_LINES_H
#define DAEMON_LINES_H

#include <stddef.h>

#include "protocol/cause.h"

enum { MAX_CONFIGURATION_BYTES = 1 << 20 };

struct ini_listener {
    void *context;
    /* "[quota alice]" has the type "quota" and the name "alice". Without a name that is "". */
    lk_status (*section)(void *context, const char *type, const char *name, struct cause *cause);
    lk_status (*key)(void *context, const char *key, const char *value, struct cause *cause);
    unsigned line; /* the one in hand, and so after a failure the one to blame; 0 for the file as a whole */
};

lk_status ini_walk(const char *path, struct ini_listener *listener, struct cause *cause);

/* A file of at most so many bytes, with a NUL after it. The caller frees `text`, also after a failure. */
lk_status read_whole(const char *path, size_t most, char **text, size_t *length, struct cause *cause);

#endif
