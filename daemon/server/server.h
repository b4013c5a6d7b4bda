/* The server: the libuv loop's side of lkd. It owns connections, partitions, objects and names. */
#ifndef DAEMON_SERVER_H
#define DAEMON_SERVER_H

#include <uv.h>

#include "daemon/modules/catalogue.h"
#include "daemon/objects/names.h"
#include "daemon/partitions.h"
#include "daemon/scheduler/session.h"
#include "daemon/server/arranging.h"
#include "daemon/server/drain.h"
#include "daemon/server/labels.h"
#include "daemon/server/leases.h"
#include "daemon/server/listed.h"
#include "daemon/server/listener.h"
#include "daemon/server/pool.h"
#include "daemon/server/reload.h"
#include "daemon/server/slicing.h"
#include "daemon/server/trimming.h"
#include "daemon/server/turns.h"
#include "daemon/server/warden.h"

struct server {
    uv_loop_t *loop;
    struct backend *backend;
    struct listener *listener;
    const struct sources *sources;
    struct dispatcher *dispatcher;
    uv_async_t errands_returned;

    struct configuration *configuration; /* in force. Its partitions' lists have moved to `allowed` */
    struct fixed_settings started_with;
    struct reloading reloading;
    struct listed listed;

    struct partitions partitions;
    struct allow allowed[MAX_PARTITIONS]; /* beside the owner and administrators */
    struct arranging arranging;

    struct memory memory;
    struct named *names;
    struct leases leases;
    struct catalogue catalogue;
    struct labels labels;
    struct connection *connections;
    struct turns turns;
    struct detached *detached;
    unsigned detached_alive; /* also those that are forgotten, but not yet freed */
    struct waiter *waiters;
    struct request *wide_searches; /* in order. Each user's first is under way */
    uint64_t last_id;              /* of handles, objects and plans, so that none is ever used twice */
    uint64_t started_ns;

    struct object *dead; /* yet to be destroyed */
    struct pool pool;
    struct trimming trimming;

    struct warden warden;
    struct slicing slicing;
    struct drain drain;
    bool stopping, stopped;
};

/*
 * Starts the dispatcher and the workers. The server is zeros but for its first four.
 * It takes the configuration over, whatever the outcome.
 */
lk_status server_start(struct server *server, struct configuration *configuration,
                       const struct realtime *realtime, struct cause *cause);

/* Takes connections from now on. */
void server_listen(struct server *server);

/* After the drain: closes every connection and frees every object. The loop runs dry when that is done. */
void server_stop(struct server *server);

/* Frees what is left after that, or after a start that failed. */
void server_destroy(struct server *server);

/* Call after adding to `dead` or ending a connection. */
void server_tidy(struct server *server);

#endif
