#include "daemon/server/server.h"

#include <unistd.h>
#include <utlist.h>

#include "daemon/log.h"
#include "daemon/server/connection.h"

enum { CHECK_MS = 100 };

static void wake_server(void *context)
{
    uv_async_send(&((struct server *)context)->errands_returned);
}

static void collect_errands(uv_async_t *async)
{
    dispatcher_collect(container_of(async, struct server, errands_returned)->dispatcher);
}

static void close_connections(struct server *server, const struct cause *why)
{
    struct connection *connection, *later;
    DL_FOREACH_SAFE (server->connections, connection, later)
        connection_close(connection, why);
}

/* ---- Watching the device ---- */

static void check_device(uv_work_t *work)
{
    struct server *server = container_of(work, struct server, check);
    server->health.status = server->backend->ops->check(server->backend, &server->health);
}

static void device_checked(uv_work_t *work, int status)
{
    (void)status;
    struct server *server = container_of(work, struct server, check);
    server->checking = false;
    if (server->health.status == LK_OK) {
        server_tidy(server);
        return;
    }
    /* A fault poisons the process, and its jobs will never end: tell the clients, and leave at once. */
    log_line("%s", server->health.text);
    close_connections(server, &server->health);
    listener_close(server->listener);
    _exit(EXIT_FAILURE);
}

static void check_soon(uv_timer_t *timer)
{
    struct server *server = container_of(timer, struct server, check_timer);
    if (!server->checking)
        server->checking = uv_queue_work(server->loop, &server->check, check_device, device_checked) == 0;
}

/* ---- Stopping ---- */

static void finish_stopping(uv_handle_t *check_timer)
{
    struct server *server = container_of(check_timer, struct server, check_timer);
    dispatcher_stop(server->dispatcher);
    memory_destroy(&server->memory);
    uv_close((uv_handle_t *)&server->errands_returned, NULL);
}

void server_tidy(struct server *server)
{
    /* Not sooner: a request that was under way may still have named something. */
    bool deserted = server->stopping && !server->connections;
    while (deserted && server->names)
        names_remove(&server->names, server->names, &server->dead);

    pool_advance(server);
    if (deserted && !server->pool.being_destroyed && !server->checking && !server->stopped) {
        server->stopped = true;
        uv_close((uv_handle_t *)&server->check_timer, finish_stopping);
    }
}

void server_stop(struct server *server)
{
    if (server->stopping)
        return;
    server->stopping = true;
    server->memory.closing = true;
    listener_close(server->listener);
    close_connections(server, &(struct cause){LK_ERR_DISCONNECTED, "lkd is stopping"});
    server_tidy(server);
}

static void accepted(void *server, int fd)
{
    connection_open(server, fd);
}

lk_status server_start(struct server *server, uv_loop_t *loop, struct backend *backend,
                       const struct partitions *partitions, struct listener *listener, struct cause *cause)
{
    *server = (struct server){.loop = loop,
                              .backend = backend,
                              .partitions = partitions,
                              .listener = listener,
                              .started_ns = clock_ns()};
    memory_init(&server->memory, backend);
    uv_async_init(loop, &server->errands_returned, collect_errands);
    uv_timer_init(loop, &server->check_timer);
    if (dispatcher_start(backend, partitions, wake_server, server, &server->dispatcher, cause) != LK_OK)
        return cause->status;
    if (backend->ops->check)
        uv_timer_start(&server->check_timer, check_soon, CHECK_MS, CHECK_MS);
    listener_watch(listener, loop, accepted, server);
    return LK_OK;
}
