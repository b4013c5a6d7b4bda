/* A maker in the test's own process, for what no job shows. It has no set_up(). */
#ifndef TESTS_HOST_MAKER_H
#define TESTS_HOST_MAKER_H

#include "kernels/worker/kind.h"

struct host_maker {
    struct maker maker;
    struct cause cause;
    struct block blocks[256];
    unsigned count;
    size_t borrowed, peak; /* bytes */
};

void host_maker_init(struct host_maker *host);
void host_maker_destroy(struct host_maker *host);

/* The place of the argument that has that name. */
union value *argument_named(const struct declaration *declaration, union value *arguments, const char *name);

#endif
