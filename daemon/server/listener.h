/* lkd's socket: claiming its path, and accepting connections. */
#ifndef DAEMON_LISTENER_H
#define DAEMON_LISTENER_H

#include <stdbool.h>
#include <uv.h>

#include "daemon/access/identity.h"
#include "protocol/address.h"

struct listener {
    struct sockaddr_un address;
    char lock_path[sizeof(struct sockaddr_un) + 8];
    char folder[sizeof(struct sockaddr_un)]; /* of a private socket */
    int fd, lock;
    int spare; /* given up for a moment to tell a caller that there are no descriptors left */
    bool bound, watched;
    uv_poll_t poll;
    uv_timer_t pause;
    void (*accepted)(void *context, int fd);
    void *context;
};

/*
 * Takes the socket that systemd has passed, if there is one. Else listens at `path`, or with NULL in a new
 * folder, for this user and `group`. Replaces a socket that a dead daemon left, and refuses one that a live
 * daemon holds.
 */
lk_status listener_open(struct listener *listener, const char *path, gid_t group, struct cause *cause);

void listener_watch(struct listener *listener, uv_loop_t *loop, void (*accepted)(void *context, int fd),
                    void *context);

/* Tells an accepted caller why it is not served, and closes `fd`. It needs no memory. */
void listener_turn_away(int fd, const struct cause *why);

/* Removes what listener_open() made. systemd's socket stays, and keeps callers for the next daemon. Harmless
 * a second time. */
void listener_close(struct listener *listener);

#endif
