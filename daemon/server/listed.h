/* Bringing the modules in line with a configuration: building them off the loop, then all or none. */
#ifndef DAEMON_LISTED_H
#define DAEMON_LISTED_H

#include <uv.h>

#include "daemon/config/configuration.h"
#include "daemon/modules/catalogue.h"

struct server;

/* Starts as zeros. One build at a time. */
struct listed {
    uv_work_t work;
    struct configuration *configuration;
    void (*built)(struct server *server, struct cause *cause);
    struct object *modules[MAX_MODULES]; /* a reference to one for each of the configuration's */
    bool fresh[MAX_MODULES];             /* else it is loaded, and its source has not changed */
    bool compiled;                       /* and so to be installed next */
    struct catalogue next;               /* those, and the ones that clients loaded */
    struct cause cause;
    _Atomic bool abandoned; /* for good: no further module is begun */
};

/* Changes nothing yet. Calls `built`, perhaps at once, which must call listed_finish() before it returns. */
void listed_build(struct server *server, struct configuration *configuration,
                  void (*built)(struct server *server, struct cause *cause));

/* Puts what was built in force, or drops it. */
void listed_finish(struct server *server, bool in_force);

#endif
