#include "daemon/server/server.h"

#include <unistd.h>
#include <utlist.h>

#include "daemon/log.h"
#include "daemon/server/detached.h"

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

/* Its jobs will never end: tell the clients, and leave at once. */
static void give_up(struct server *server, const struct cause *why)
{
    log_line("%s", why->text);
    close_connections(server, why);
    listener_close(server->listener);
    _exit(EXIT_FAILURE);
}

static void workers_failed(struct errand *failing)
{
    struct dispatcher *dispatcher = container_of(failing, struct dispatcher, failing);
    give_up(dispatcher->context, &dispatcher->presence.failure);
}

static void device_checked(uv_work_t *work, int status)
{
    (void)status;
    struct server *server = container_of(work, struct server, check);
    server->checking = false;
    /* A fault poisons the process. */
    if (server->health.status != LK_OK)
        give_up(server, &server->health);
    server_tidy(server);
}

static void check_soon(uv_timer_t *timer)
{
    struct server *server = container_of(timer, struct server, check_timer);
    slicing_sample(&server->slicing, word_load(&server->backend->mailbox->stalled_ns), clock_ns());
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
    uv_close((uv_handle_t *)&server->arranging.vigil, NULL);
}

void server_tidy(struct server *server)
{
    /* Not sooner: a request that was under way may still have named something. */
    bool deserted = server->stopping && !server->connections;
    while (deserted && server->names)
        names_remove(&server->names, server->names, &server->dead);
    while (deserted && server->detached)
        detached_forget(server->detached);

    pool_advance(server);
    bool pending = server->pool.being_destroyed || server->checking || server->detached_alive ||
                   server->arranging.under_way;
    if (deserted && !pending && !server->stopped) {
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
                       const struct partitions *partitions, const struct dispatcher_options *options,
                       struct listener *listener, struct cause *cause)
{
    *server = (struct server){.loop = loop,
                              .backend = backend,
                              .partitions = *partitions,
                              .arranging.sent.layout = partitions->layout,
                              .listener = listener,
                              .started_ns = clock_ns()};
    memory_init(&server->memory, backend);
    uv_async_init(loop, &server->errands_returned, collect_errands);
    uv_timer_init(loop, &server->check_timer);
    uv_idle_init(loop, &server->arranging.vigil);
    if (dispatcher_start(backend, options, &partitions->layout, wake_server, server, &server->dispatcher,
                         cause))
        return cause->status;
    server->dispatcher->failing.returned = workers_failed;
    if (backend->ops->check)
        uv_timer_start(&server->check_timer, check_soon, CHECK_MS, CHECK_MS);
    listener_watch(listener, loop, accepted, server);
    return LK_OK;
}
