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

/* systemd takes connections for a daemon that is not there, and which may never come up. */
enum { GREETING_SECONDS = 30 };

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
    if (errno == EACCES)
        return fail(cause, LK_ERR_DENIED, "you may not use %s: ask to join the socket's group", path);
    return fail(cause, errno == ENOTDIR ? LK_ERR_NO_DAEMON : LK_ERR_SYSTEM, "cannot connect to %s: %s", path,
                strerror(errno));
}

/* The user's socket may lie in /tmp, where anyone could have put one first. */
static bool is_own(int fd)
{
    struct ucred peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static lk_status greet(lk_client *client, const char *path, int gpu)
{
    pack_notification(&client->stream.packer, "program", 1);
    msgpack_pack_str_with_body(&client->stream.packer, program_invocation_short_name,
                               strnlen(program_invocation_short_name, MAX_PROGRAM));
    const msgpack_object *reply = NULL;
    call_begin(client, "version", 0);
    lk_status status = call_end_by(client, clock_ns() + ns_from_us(GREETING_SECONDS * 1e6), &reply);
    if (status == LK_PENDING)
        return fail(&client->cause, LK_ERR_NO_DAEMON, "no daemon has answered on %s for %d s: see its log",
                    path, GREETING_SECONDS);
    if (status != LK_OK)
        return status;
    int64_t version = 0, its_gpu = ANY_GPU;
    if (!value_integer(value_get(reply, "protocol"), &version) || version < PROTOCOL_VERSION)
        return fail(&client->cause, LK_ERR_PROTOCOL,
                    "the daemon speaks protocol %d, and liblk needs %d: update lkd", (int)version,
                    PROTOCOL_VERSION);
    client->on_gpu = value_equals(value_get(reply, "backend"), "cuda");
    value_integer(value_get(reply, "gpu"), &its_gpu);
    return gpu == ANY_GPU || gpu == its_gpu
               ? LK_OK
               : fail(&client->cause, LK_ERR_NOT_FOUND, "the daemon on %s has another GPU", path);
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

/* Takes over `fd`. */
static lk_status open_client(int fd, const char *path, int gpu, lk_client **client, struct cause *cause)
{
    lk_client *made = calloc(1, sizeof *made);
    if (!made) {
        close(fd);
        return out_of_memory(cause);
    }
    stream_open(&made->stream, fd, (struct frame_limits){MAX_REPLY_BYTES, MAX_REPLY_BYTES});
    msgpack_unpacked_init(&made->message);
    made->bell = -1;
    made->serial = arg_next_serial();
    if (greet(made, path, gpu) != LK_OK || open_ring(made) != LK_OK) {
        *cause = made->cause;
        lk_disconnect(made);
        return cause->status;
    }
    /* Without a ring every job wakes the server, and Linux often wakes it on this very core. */
    made->patience_ns = made->ring ? spin_patience_ns() : 0;
    *client = made;
    return LK_OK;
}

struct search {
    int gpu;
    lk_client **client;
    lk_status status;
};

/* Passes over what is dead, another's or for another GPU. A daemon that fails to answer ends the search. */
static bool try_socket(void *context, const char *path, bool own)
{
    struct search *search = context;
    int fd = -1;
    lk_status status = connect_to(path, &fd, &connect_cause);
    if (status == LK_ERR_NO_DAEMON || (own && (status != LK_OK || !is_own(fd)))) {
        if (fd >= 0)
            close(fd);
        return true;
    }
    search->status =
        status != LK_OK ? status : open_client(fd, path, search->gpu, search->client, &connect_cause);
    return search->status == LK_ERR_NOT_FOUND;
}

static lk_status find_daemon(int gpu, lk_client **client)
{
    struct search search = {gpu, client, LK_ERR_NOT_FOUND};
    address_each(gpu, try_socket, &search);
    if (search.status != LK_ERR_NOT_FOUND)
        return search.status;
    if (gpu != ANY_GPU)
        return fail(&connect_cause, LK_ERR_NO_DAEMON,
                    "no daemon answers for GPU %d (see `lkctl status --all`)", gpu);
    char own[PATH_MAX];
    address_of_user(ANY_GPU, own, sizeof own);
    return fail(&connect_cause, LK_ERR_NO_DAEMON,
                "no daemon listens on %s or %s: start lkd, or set LK_SOCKET", own, SYSTEM_SOCKET);
}

lk_status lk_connect(const char *path, lk_client **client)
{
    *client = NULL;
    const char *named = secure_getenv("LK_SOCKET"), *index = secure_getenv("LK_GPU");
    if (!path && named && *named)
        path = named;
    int fd = -1, gpu = ANY_GPU;
    if (path)
        return connect_to(path, &fd, &connect_cause) != LK_OK
                   ? connect_cause.status
                   : open_client(fd, path, ANY_GPU, client, &connect_cause);
    if (index && *index && !address_parse_gpu(index, &gpu))
        return fail(&connect_cause, LK_ERR_ARGUMENT, "LK_GPU is an index from 0 to %d, not \"%s\"",
                    MAX_GPUS - 1, index);
    return find_daemon(gpu, client);
}

lk_status lk_connect_gpu(unsigned gpu, lk_client **client)
{
    *client = NULL;
    if (gpu >= MAX_GPUS)
        return fail(&connect_cause, LK_ERR_ARGUMENT, "a GPU's index is 0 to %d, not %u", MAX_GPUS - 1, gpu);
    return find_daemon((int)gpu, client);
}

void lk_hang_up(lk_client *client)
{
    if (!client || client->stream.fd < 0)
        return;
    /* No shutdown(), which would also end the connection of a process that this one was forked from. */
    close(client->stream.fd);
    if (client->ring) {
        munmap(client->ring, sizeof *client->ring);
        close(client->bell);
    }
    client->stream.fd = client->bell = -1;
    client->ring = NULL;
    cause_set(&client->lost, LK_ERR_DISCONNECTED, "this client is closed");
}

void lk_disconnect(lk_client *client)
{
    if (!client)
        return;
    lk_hang_up(client);
    while (client->held)
        held_forget(client->held);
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

bool lk_is_restart(lk_status status)
{
    return status == LK_ERR_DISCONNECTED || status == LK_ERR_FAULT;
}
