#include "tests/fuzz/host.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "daemon/server/server.h"
#include "tests/fuzz/files.h"

enum { WORKERS = 3 };

/* A tile that never ends shows as an input that never does. */
#define CONFIGURATION                                               \
    "[daemon]\nlog-level = error\ndrain = 0s\ntile-limit = never\n" \
    "[quota %u]\ndevice-memory = 4MiB\npinned-memory = 4MiB\n"      \
    "objects = 100\njobs = 1100\nconnections = 3\n"

static struct {
    uv_loop_t loop;
    uv_async_t stopping;
    pthread_t thread;
    struct backend_ops ops;
    struct listener listener;
    struct server server;
} host;

static lk_status refuse_to_compile(struct backend *backend, const char *text, struct code *code,
                                   struct cause *cause)
{
    (void)backend, (void)text, (void)code;
    return fail(cause, LK_ERR_ARGUMENT, "a module is trusted code, so none is fuzzed");
}

static void drained(void)
{
    server_stop(&host.server);
}

static void stop(uv_async_t *stopping)
{
    uv_close((uv_handle_t *)stopping, NULL);
    drain_begin(&host.server, drained);
    reload_abandon(&host.server);
}

static void *serve(void *loop)
{
    uv_run(loop, UV_RUN_DEFAULT);
    return NULL;
}

static void insist(lk_status status, const struct cause *cause)
{
    if (status != LK_OK)
        errx(2, "cannot start the server: %s", cause->text);
}

void host_start(void)
{
    static const struct sources sources = {.path = "host.conf"};
    char text[sizeof CONFIGURATION + 16];
    file_put(sources.path, (struct span){text, snprintf(text, sizeof text, CONFIGURATION, geteuid())});
    signal(SIGPIPE, SIG_IGN);
    /* This is not the service that systemd may have started. */
    unsetenv("NOTIFY_SOCKET");

    struct server *server = &host.server;
    struct configuration *configuration = NULL;
    struct cause cause;
    *server = (struct server){&host.loop, .listener = &host.listener, .sources = &sources};
    require(uv_loop_init(&host.loop) == 0 && uv_async_init(&host.loop, &host.stopping, stop) == 0);
    insist(configuration_load(&sources, &configuration, &cause), &cause);
    insist(listener_open(&host.listener, HOST_SOCKET, NO_GROUP, &cause), &cause);
    insist(cpu_open(&(struct backend_request){.workers = WORKERS}, &server->backend, &cause), &cause);
    host.ops = *server->backend->ops;
    host.ops.compile = refuse_to_compile;
    server->backend->ops = &host.ops;
    insist(server_start(server, configuration, &(struct realtime){.core = NO_CORE}, &cause), &cause);
    server_listen(server);
    require(pthread_create(&host.thread, NULL, serve, &host.loop) == 0);
}

void host_stop(void)
{
    uv_async_send(&host.stopping);
    pthread_join(host.thread, NULL);
    const struct memory *memory = &host.server.memory;
    require(!memory->used[LK_SHARED] && !memory->used[LK_DEVICE]);
    require(!memory->objects && !memory->plans && !memory->descriptors);
    /* Partitions that were asked to stay are still there. */
    for (const struct account *account = memory->accounts; account; account = account->next)
        for (unsigned quota = 0; quota < QUOTAS; quota++)
            require(quota == QUOTA_SMS || !account->quotas.used[quota]);
    server_destroy(&host.server);
    backend_close(host.server.backend);
    require(uv_loop_close(&host.loop) == 0);
}
