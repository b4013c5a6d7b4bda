/* Finding the daemon, connecting, and leaving. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client/client.h"
#include "protocol/address.h"
#include "protocol/clock.h"

static _Thread_local struct cause connect_cause;

static lk_status connect_to(const char *path, int *fd, struct cause *cause)
{
    struct sockaddr_un address;
    if (address_from_path(path, &address, cause) != LK_OK)
        return cause->status;
    *fd = address_connect(&address);
    if (*fd >= 0)
        return LK_OK;
    if (errno == ENOENT || errno == ECONNREFUSED)
        return fail(cause, LK_ERR_NO_DAEMON, "no daemon listens on %s: start lkd", path);
    return fail(cause, errno == EACCES || errno == ENOTDIR ? LK_ERR_NO_DAEMON : LK_ERR_SYSTEM,
                "cannot connect to %s: %s", path, strerror(errno));
}

/* The user's socket may lie in /tmp, where anyone could have put one first. */
static bool is_own(int fd)
{
    struct ucred peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static lk_status find_daemon(const char *path, int *fd, struct cause *cause)
{
    const char *named = secure_getenv("LK_SOCKET");
    if (path || (named && *named))
        return connect_to(path ? path : named, fd, cause);
    char own[PATH_MAX];
    address_of_user(own, sizeof own);
    if (connect_to(own, fd, cause) == LK_OK) {
        if (is_own(*fd))
            return LK_OK;
        close(*fd);
    }
    lk_status status = connect_to(SYSTEM_SOCKET, fd, cause);
    if (status == LK_ERR_NO_DAEMON && access(SYSTEM_SOCKET, F_OK) != 0 && errno == ENOENT)
        return fail(cause, status, "no daemon listens on %s or %s: start lkd, or set LK_SOCKET", own,
                    SYSTEM_SOCKET);
    return status;
}

static lk_status check_version(lk_client *client)
{
    const msgpack_object *reply = NULL;
    call_begin(client, "version", 0);
    lk_status status = call_end(client, &reply);
    int64_t version = 0;
    if (status == LK_OK &&
        (!value_integer(value_get(reply, "protocol"), &version) || version < PROTOCOL_VERSION))
        return fail(&client->cause, LK_ERR_PROTOCOL,
                    "the daemon speaks protocol %d, and liblk needs %d: update lkd", (int)version,
                    PROTOCOL_VERSION);
    return status;
}

static lk_status open_ring(lk_client *client)
{
    const char *transport = secure_getenv("LK_TRANSPORT");
    if (transport && strcmp(transport, "socket") == 0)
        return LK_OK;
    if (transport && *transport && strcmp(transport, "ring") != 0)
        return fail(&client->cause, LK_ERR_ARGUMENT, "LK_TRANSPORT is ring or socket, not \"%s\"", transport);
    call_begin(client, "ring", 0);
    void *ring = NULL;
    lk_status status = call_end(client, NULL);
    if (status == LK_OK && (status = client_map(client, 2, sizeof(struct ring), &ring)) == LK_OK) {
        client->ring = ring;
        client->bell = client->received.fd[--client->received.count];
    }
    descriptors_close(&client->received);
    return status;
}

lk_status lk_connect(const char *path, lk_client **client)
{
    *client = NULL;
    int fd = -1;
    if (find_daemon(path, &fd, &connect_cause) != LK_OK)
        return connect_cause.status;
    lk_client *made = calloc(1, sizeof *made);
    if (!made) {
        close(fd);
        return out_of_memory(&connect_cause);
    }
    stream_open(&made->stream, fd, (struct frame_limits){MAX_REPLY_BYTES, MAX_REPLY_BYTES});
    msgpack_unpacked_init(&made->message);
    made->bell = -1;
    made->patience_ns = spin_patience_ns();
    if (check_version(made) != LK_OK || open_ring(made) != LK_OK) {
        connect_cause = made->cause;
        lk_disconnect(made);
        return connect_cause.status;
    }
    *client = made;
    return LK_OK;
}

void lk_disconnect(lk_client *client)
{
    if (!client)
        return;
    while (client->held)
        held_forget(client->held);
    if (client->ring) {
        munmap(client->ring, sizeof *client->ring);
        close(client->bell);
    }
    if (client->answer)
        msgpack_zone_free(client->answer);
    descriptors_close(&client->received);
    msgpack_unpacked_destroy(&client->message);
    stream_close(&client->stream);
    free(client);
}

const char *lk_last_error(const lk_client *client)
{
    return client ? client->cause.text : connect_cause.text;
}

const char *lk_status_name(lk_status status)
{
    return status_name(status);
}
