/* The server: the libuv loop's side of lkd. It owns connections, partitions, objects and names. */
#ifndef DAEMON_SERVER_H
#define DAEMON_SERVER_H

#include <uv.h>

#include "daemon/objects/names.h"
#include "daemon/partitions.h"
#include "daemon/scheduler/session.h"
#include "daemon/server/arranging.h"
#include "daemon/server/listener.h"
#include "daemon/server/pool.h"
#include "daemon/server/slicing.h"

struct server {
    uv_loop_t *loop;
    struct backend *backend;
    struct listener *listener;
    struct dispatcher *dispatcher;
    uv_async_t errands_returned;

    struct partitions partitions;
    struct arranging arranging;

    struct memory memory;
    struct named *names;
    struct connection *connections;
    struct detached *detached;
    unsigned detached_alive; /* also those that are forgotten, but not yet freed */
    struct waiter *waiters;
    uint64_t last_id; /* of handles, objects and plans, so that none is ever used twice */
    uint64_t started_ns;

    struct object *dead; /* yet to be destroyed */
    struct pool pool;

    uv_timer_t check_timer;
    uv_work_t check;
    struct cause health;
    struct slicing slicing;
    bool checking, stopping, stopped;
};

/* Starts the dispatcher and the workers, and takes connections from `listener`. */
lk_status server_start(struct server *server, uv_loop_t *loop, struct backend *backend,
                       const struct partitions *partitions, const struct dispatcher_options *options,
                       struct listener *listener, struct cause *cause);

/* Closes every connection and frees every object. The loop runs dry when that is done. */
void server_stop(struct server *server);

/* Call after adding to `dead` or ending a connection. */
void server_tidy(struct server *server);

#endif
