/* The object type "module": a user's kernels. Clients have no handles on these, but plans hold references. */
#ifndef DAEMON_MODULE_H
#define DAEMON_MODULE_H

#include "daemon/chain/recipe.h"
#include "daemon/objects/object.h"
#include "kernels/own/kernel.h"

struct module {
    char name[LK_MAX_NAME + 1];
    struct backend *backend;
    struct code code;
    bool installed;
    struct kernel *kernels;      /* code.count of them */
    const struct block *watches; /* a struct own_watch for each */
    uint64_t build_ns;           /* to compile, link and load it */
};

static inline struct module *module_of(const struct object *object)
{
    return object->body;
}

/* On the server's thread. `file` is what messages call the source. NULL and a cause on failure. */
struct object *module_new(struct account *account, uint64_t id, struct text name, struct text file,
                          struct cause *cause);

/* These are slow, and for any thread. The first declares its kernels, and the second lets workers run them.
 */
lk_status module_compile(struct object *object, struct text source, struct cause *cause);
lk_status module_install(struct object *object, struct cause *cause);

/* Slow too. `watches` has MAX_KERNELS places. */
lk_status module_read_watches(const struct object *object, struct own_watch *watches, struct cause *cause);

/* Whether enough of a kernel's tiles run long to hurt others. */
bool watch_shows_harm(struct own_watch watch);

#endif
