/* A module on its way from source to the workers. */
#ifndef DAEMON_CODE_H
#define DAEMON_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/bounds.h"
#include "protocol/cause.h"

/* Starts as zeros, but for its first two. */
struct code {
    uint32_t id;    /* no other module has had it */
    char file[128]; /* for messages. It is fit to stand in a C string */

    _Atomic bool abandoned; /* nobody waits for it any more, so a compiler may give up */

    /* From compiling. `image` is for its owner to free. */
    char *image;
    size_t bytes;

    /* For installing. */
    unsigned count;
    const char *names[MAX_KERNELS];

    /* From installing. */
    uint64_t entries[MAX_KERNELS];
    uint64_t pause_ns; /* for which the workers were away */
    void *library;
    int fd;
    struct code *prev, *next;
};

/* What a compiler is given, to be freed: the user's text between lkd's own lines. NULL and a cause on
 * failure. */
char *code_wrap(const struct code *code, const char *source, size_t length, struct cause *cause);

struct symbol {
    char text[96];
};

/* The name of a kernel's entry. */
struct symbol code_symbol(const struct code *code, unsigned kernel);

/* Makes a cause of the first error in a compiler's or linker's log, with the line of the user's file. */
lk_status code_blame(const struct code *code, const char *log, struct cause *cause);

#endif
