#include "daemon/server/leases.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <utlist.h>

#include "daemon/server/server.h"

struct lease {
    struct object *buffer;
    int pipe; /* the end for writing, which reports an error once nobody could read */
    struct lease *prev, *next;
};

static void lease_end(struct server *server, struct lease *lease)
{
    /* Closing is not enough while a compiler that is being started has a copy. */
    epoll_ctl(server->leases.pipes, EPOLL_CTL_DEL, lease->pipe, NULL);
    close(lease->pipe);
    server->memory.descriptors--;
    quota_refund(&lease->buffer->account->quotas, QUOTA_OBJECTS, 1);
    object_unref(lease->buffer, &server->dead);
    DL_DELETE(server->leases.all, lease);
    free(lease);
}

void leases_reap(struct server *server)
{
    struct epoll_event event;
    while (server->leases.all && epoll_wait(server->leases.pipes, &event, 1, 0) == 1)
        lease_end(server, event.data.ptr);
}

static void some_have_ended(uv_poll_t *poll, int failure, int events)
{
    (void)failure, (void)events;
    struct server *server = container_of(poll, struct server, leases.poll);
    leases_reap(server);
    server_tidy(server);
}

/* This and the next leave errno set if they fail. */
static bool watch(struct server *server)
{
    struct leases *leases = &server->leases;
    if (leases->watching)
        return true;
    if ((leases->pipes = epoll_create1(EPOLL_CLOEXEC)) < 0)
        return false;
    int error = uv_poll_init(server->loop, &leases->poll, leases->pipes);
    if (error) {
        close(leases->pipes);
        errno = -error;
        return false;
    }
    uv_poll_start(&leases->poll, UV_READABLE, some_have_ended);
    return leases->watching = true;
}

static bool open_pipe(struct server *server, struct lease *lease, int *end)
{
    int ends[2];
    if (!watch(server) || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    if (epoll_ctl(server->leases.pipes, EPOLL_CTL_ADD, ends[1], &(struct epoll_event){.data.ptr = lease})) {
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    *end = ends[0];
    lease->pipe = ends[1];
    return true;
}

lk_status lease_grant(struct server *server, struct object *buffer, int *end, struct cause *cause)
{
    struct quotas *quotas = &buffer->account->quotas;
    if (quota_check(quotas, QUOTA_OBJECTS, 1, cause) || memory_take_descriptor(&server->memory, cause))
        return cause->status;
    struct lease *lease = malloc(sizeof *lease);
    if (!lease || !open_pipe(server, lease, end)) {
        cause_set(cause, LK_ERR_SYSTEM, "cannot export the buffer: %s", strerror(errno));
        free(lease);
        server->memory.descriptors--;
        return cause->status;
    }
    quotas->used[QUOTA_OBJECTS]++;
    lease->buffer = object_ref(buffer);
    DL_APPEND(server->leases.all, lease);
    return LK_OK;
}

void leases_stop(struct server *server)
{
    struct leases *leases = &server->leases;
    while (leases->all)
        lease_end(server, leases->all);
    if (leases->watching) {
        leases->watching = false;
        uv_close((uv_handle_t *)&leases->poll, NULL);
        close(leases->pipes);
    }
}
