#include "daemon/server/server.h"

#include <utlist.h>

#include "daemon/server/detached.h"

static void wake_server(void *context)
{
    uv_async_send(&((struct server *)context)->errands_returned);
}

static void collect_errands(uv_async_t *async)
{
    dispatcher_collect(container_of(async, struct server, errands_returned)->dispatcher);
}

static void finish_stopping(uv_handle_t *timer)
{
    struct server *server = container_of(timer, struct server, warden.timer);
    dispatcher_stop(server->dispatcher);
    uv_close((uv_handle_t *)&server->errands_returned, NULL);
    uv_close((uv_handle_t *)&server->arranging.vigil, NULL);
    turns_stop(&server->turns);
}

void server_tidy(struct server *server)
{
    /* Not sooner: a request that was under way may still have named something. */
    bool deserted = server->stopping && !server->connections;
    while (deserted && server->names)
        names_remove(&server->names, server->names, &server->dead);
    while (deserted && server->detached)
        detached_forget(server->detached);
    if (deserted) {
        catalogue_clear(&server->catalogue, &server->dead);
        leases_stop(server);
    }

    pool_advance(server);
    bool pending = server->pool.being_destroyed || server->warden.checking || server->detached_alive ||
                   server->arranging.under_way || server->reloading.under_way;
    if (deserted && !pending && !server->stopped) {
        server->stopped = true;
        warden_stop(server, finish_stopping);
    }
}

void server_stop(struct server *server)
{
    server->stopping = true;
    server->backend->closing = true;
    struct connection *connection, *later;
    DL_FOREACH_SAFE (server->connections, connection, later)
        connection_close(connection, &(struct cause){LK_ERR_DISCONNECTED, "lkd is stopping"});
    server_tidy(server);
}

void server_destroy(struct server *server)
{
    memory_destroy(&server->memory);
    labels_destroy(&server->labels);
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        allow_clear(&server->allowed[index]);
    configuration_free(server->configuration);
}

static void accepted(void *server, int fd)
{
    connection_open(server, fd);
}

void server_listen(struct server *server)
{
    listener_watch(server->listener, server->loop, accepted, server);
}

lk_status server_start(struct server *server, struct configuration *configuration,
                       const struct realtime *realtime, struct cause *cause)
{
    struct backend *backend = server->backend;
    server->started_ns = clock_ns();
    server->started_with = configuration->settings.fixed;
    memory_init(&server->memory, backend);
    partitions_init(&server->partitions, backend->workers, backend->most_workers);
    if (reload_adopt(server, configuration, cause) != LK_OK) {
        configuration_free(configuration);
        return cause->status;
    }
    struct arrangement *first = &server->arranging.sent;
    first->layout = server->partitions.layout;
    first->tuning = configuration->settings.tuning;
    uv_async_init(server->loop, &server->errands_returned, collect_errands);
    uv_idle_init(server->loop, &server->arranging.vigil);
    if (turns_start(&server->turns, server->loop, connection_take_turn, cause) != LK_OK ||
        dispatcher_start(backend, realtime, first, wake_server, server, &server->dispatcher, cause) != LK_OK)
        return cause->status;
    if (warden_start(server, cause) != LK_OK) {
        dispatcher_stop(server->dispatcher);
        return cause->status;
    }
    return LK_OK;
}
