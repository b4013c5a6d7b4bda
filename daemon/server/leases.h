/*
 * Leases on exported buffers. The driver does not say when another process has unmapped memory, so each
 * export comes with the end of a pipe, and holds its buffer until every copy of that end is closed. A lease
 * thus outlasts the handle and the connection, as a mapping does, and ends with the client's process.
 */
#ifndef DAEMON_LEASES_H
#define DAEMON_LEASES_H

#include <uv.h>

#include "daemon/objects/object.h"

struct server;

/* Starts as zeros. */
struct leases {
    struct lease *all;
    bool watching;
    int pipes; /* an epoll set of them all, so that one call finds those that have ended */
    uv_poll_t poll;
};

/* `end` is for the client. A lease counts as one of the user's objects. */
lk_status lease_grant(struct server *server, struct object *buffer, int *end, struct cause *cause);

/*
 * Ends those that clients have closed. The loop does so too, but perhaps only after a request that counts on
 * their memory. Their buffers go with the next server_tidy(), as at the end of that request.
 */
void leases_reap(struct server *server);

/* Ends them all, for a server that stops. Clients' mappings stay valid. */
void leases_stop(struct server *server);

#endif
