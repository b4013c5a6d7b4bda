/* The kinds that a plan can name: lkd's own, and those of the modules that are loaded. One thread only. */
#ifndef DAEMON_CATALOGUE_H
#define DAEMON_CATALOGUE_H

#include "daemon/modules/module.h"

/* Starts as zeros. It holds a reference to each module. */
struct catalogue {
    struct object *modules[MAX_MODULES];
    unsigned count;
};

/* Goes through the kinds. Starts as zeros. */
struct kind_walk {
    unsigned built_in, modules, kernels; /* how many it has passed */
    struct object *module;               /* of the last kind, or NULL */
};

/* NULL after the last. */
const struct kind *catalogue_next_kind(const struct catalogue *catalogue, struct kind_walk *walk);

/* Also gives its module, or NULL for a kind that is built in. */
const struct kind *catalogue_find_kind(const struct catalogue *catalogue, const char *name, size_t length,
                                       struct object **module);

struct object *catalogue_find(const struct catalogue *catalogue, const char *name, size_t length);

/* Whether a compiled module can be added, in place of any that has its name. */
lk_status catalogue_check(const struct catalogue *catalogue, const struct object *module,
                          struct cause *cause);

/* For an installed module that has just passed that check. */
void catalogue_add(struct catalogue *catalogue, struct object *module, struct object **dead);

void catalogue_remove(struct catalogue *catalogue, struct object *module, struct object **dead);
void catalogue_clear(struct catalogue *catalogue, struct object **dead);

#endif
