#include "daemon/server/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "daemon/server/connection.h"
#include "daemon/server/fault.h"

/* A request of more effort is bulky. Only so many run, which leaves threads free. */
enum { BULKY_EFFORT = 4 << 20, MOST_BULKY = 2 };

/* One for all that may take long at one time, and some for the rest. Each costs a stack and a heap. */
enum { RELOADS = 1, FREE_THREADS = 2, THREADS = MOST_BULKY + LANES + RELOADS + FREE_THREADS };

static void do_nothing(uv_work_t *work)
{
    (void)work;
}

void pool_start(uv_loop_t *loop)
{
    static uv_work_t first;
    char threads[16];
    snprintf(threads, sizeof threads, "%d", THREADS);
    /* libuv reads it at the first work. A command that lkd runs must not inherit it. */
    const char *variable = "UV_THREADPOOL_SIZE", *before = getenv(variable);
    setenv(variable, threads, 1);
    uv_queue_work(loop, &first, do_nothing, NULL);
    before ? setenv(variable, before, 1) : unsetenv(variable);
}

static bool is_bulky(const struct request *request)
{
    return request->object && request->effort > BULKY_EFFORT;
}

static void destroy_batch(uv_work_t *work)
{
    objects_destroy(container_of(work, struct pool, destruction)->being_destroyed);
}

static void batch_destroyed(uv_work_t *work, int status)
{
    (void)status;
    struct server *server = container_of(work, struct server, pool.destruction);
    server->pool.being_destroyed = NULL;
    server->pool.batches_destroyed++;
    server_tidy(server);
}

static void run_slow_part(uv_work_t *work)
{
    struct request *request = container_of(work, struct request, work);
    request->slow_status = request->slow_part(request);
    /* The warden may not have seen a fault yet, and the client must not take it for a failure of its own. */
    struct backend *backend = request->server->backend;
    if (request->slow_status == LK_ERR_DEVICE && backend->ops->check &&
        backend->ops->check(backend, &request->cause))
        request->slow_status = LK_ERR_FAULT;
}

static void slow_part_done(uv_work_t *work, int status)
{
    (void)status;
    struct request *request = container_of(work, struct request, work);
    if (request->slow_status == LK_ERR_FAULT)
        fault_exit(request->server, request->cause.text, BLAME_ALL);
    request->server->pool.bulky -= is_bulky(request);
    request->server->pool.lanes &= ~request->lane;
    pool_advance(request->server);
    request_continue(request, request->slow_status == LK_OK ? request->then(request) : request->slow_status);
}

void pool_advance(struct server *server)
{
    struct pool *pool = &server->pool;
    if (server->dead && !pool->being_destroyed) {
        pool->being_destroyed = server->dead;
        server->dead = NULL;
        for (const struct object *object = pool->being_destroyed; object; object = object->next_dead)
            labels_retire(&server->labels, object->program.id);
        uv_queue_work(server->loop, &pool->destruction, destroy_batch, batch_destroyed);
    }
    struct request *request, *later;
    DL_FOREACH_SAFE (pool->waiting, request, later) {
        /* It has nothing left to wait for, and until it ends its client's memory stays. */
        if (request->connection->closed) {
            request->slow_part = request_abandon;
            request->after_batches = request->effort = 0;
            request->lane = 0;
        }
        if (request->after_batches > pool->batches_destroyed ||
            (is_bulky(request) && pool->bulky == MOST_BULKY) || request->lane & pool->lanes)
            continue;
        DL_DELETE(pool->waiting, request);
        pool->bulky += is_bulky(request);
        pool->lanes |= request->lane;
        uv_queue_work(server->loop, &request->work, run_slow_part, slow_part_done);
    }
}

void pool_add(struct request *request)
{
    struct server *server = request->server;
    struct pool *pool = &server->pool;
    if (request->object) {
        /* It allocates, and can count on the memory of all that was freed before it came. */
        request->after_batches =
            pool->batches_destroyed + (pool->being_destroyed != NULL) + (server->dead != NULL);
    }
    DL_APPEND(pool->waiting, request);
    pool_advance(server);
}
