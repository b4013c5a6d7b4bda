/* Reading the configuration again, off the loop, and putting all of it in force or none. */
#ifndef DAEMON_RELOAD_H
#define DAEMON_RELOAD_H

#include <uv.h>

#include "daemon/config/configuration.h"

struct server;
struct request;

/* One at a time. Those that are asked for meanwhile go together, and read the file afresh. */
struct reloading {
    uv_work_t work;
    bool under_way, wanted;
    struct request *in_this, *in_next;
    struct configuration *read;
    struct cause cause;
    uint64_t done, failed;
    void (*started)(const struct cause *cause);
};

/* Loads the first configuration's modules, and then calls `started` unless lkd is stopping. Reloads wait. */
void reload_start(struct server *server, void (*started)(const struct cause *cause));

/* For a stop, which should not wait for a compiler: refuses those who wait, and builds no more. */
void reload_abandon(struct server *server);

/* `request`, which may be NULL, is answered once the workers follow the new configuration. */
void reload_ask(struct server *server, struct request *request);

/* Takes over the configuration, unless it fails. The caller has still to tell the dispatcher. */
lk_status reload_adopt(struct server *server, struct configuration *configuration, struct cause *cause);

/* Says so if the configuration has a value for that row which only a restart would take up. */
bool reload_awaits_restart(const struct server *server, const struct setting *row, struct cause *warning);

#endif
