/* The rude clients. */
#ifndef ABUSE_MANNERS_H
#define ABUSE_MANNERS_H

#include <stdatomic.h>

#include "tests/abuse/abuse.h"

struct manner {
    const char *name, *unit;
    /* Goes on until the process is killed. Counts its `deeds` in that unit, from when it is being rude. */
    void (*behave)(const struct daemon *daemon, _Atomic uint64_t *deeds);
};

enum { MANNERS = 6 };
extern const struct manner manners[MANNERS];

#endif
