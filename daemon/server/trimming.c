#include "daemon/server/trimming.h"

#include "daemon/container.h"
#include "daemon/server/connection.h"

/* A trim holds up others' allocations, so it waits for a lull, though not for ever. */
enum { LULL_MS = 1000, MOST_TRIM_DELAY_MS = 60000 };

/* A connection keeps an unneeded large buffer for once to twice this, so that steady bulk allocates nothing.
 */
enum { SHED_MS = 1000 };

static void trim(uv_work_t *work)
{
    (void)work;
    malloc_trim(0);
}

static void trimmed(uv_work_t *work, int status)
{
    (void)status;
    container_of(work, struct trimming, work)->under_way = false;
}

static void start_trim(struct server *server)
{
    struct trimming *trimming = &server->trimming;
    trimming->under_way = true;
    trimming->first_ms = 0;
    uv_queue_work(server->loop, &trimming->work, trim, trimmed);
}

void trimming_start(struct server *server)
{
    trimming_tune_heap();
    start_trim(server);
}

/* True if it freed any. */
static bool shed_buffers(struct server *server, uint64_t now)
{
    struct trimming *trimming = &server->trimming;
    if (!trimming->has_large_streams || now - trimming->shed_ms < SHED_MS)
        return false;
    trimming->shed_ms = now;
    trimming->has_large_streams = false;
    bool freed = false;
    for (struct connection *connection = server->connections; connection; connection = connection->next) {
        /* The params of the request in hand point into it. */
        if (!connection->busy)
            freed |= bytes_shed(&connection->stream.in);
        freed |= bytes_shed(&connection->stream.out);
        trimming->has_large_streams |= stream_is_large(&connection->stream);
    }
    return freed;
}

void trimming_tend(struct server *server)
{
    struct trimming *trimming = &server->trimming;
    uint64_t now = uv_now(server->loop), connections = 0;
    for (const struct account *account = server->memory.accounts; account; account = account->next)
        connections += account->quotas.used[QUOTA_CONNECTIONS];
    if (shed_buffers(server, now) || server->pool.batches_destroyed != trimming->batches ||
        connections < trimming->connections) {
        trimming->last_ms = now;
        if (!trimming->first_ms)
            trimming->first_ms = now;
    }
    trimming->batches = server->pool.batches_destroyed;
    trimming->connections = connections;
    if (trimming->first_ms && !trimming->under_way &&
        (now - trimming->last_ms >= LULL_MS || now - trimming->first_ms >= MOST_TRIM_DELAY_MS))
        start_trim(server);
}
