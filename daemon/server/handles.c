#include "daemon/server/handles.h"

#include <inttypes.h>
#include <utlist.h>

const char ANYTHING[] = "handle", ANY_OBJECT[] = "buffer or other object", A_PLAN[] = "plan";

static lk_status check_count(struct request *request)
{
    if (HASH_COUNT(request->connection->handles) < MAX_HANDLES)
        return LK_OK;
    return fail(&request->cause, LK_ERR_LIMIT, "a connection holds at most %d objects and plans: free some",
                MAX_HANDLES);
}

lk_status handle_check_room(struct request *request)
{
    lk_status status = check_count(request);
    return status != LK_OK
               ? status
               : quota_check(&request->connection->account->quotas, QUOTA_OBJECTS, 1, &request->cause);
}

/* A plan outlives its handle only by its jobs, which have a quota of their own. So it is the handle that
 * counts. */
static void count_plan(struct connection *connection, const struct handle *handle, int more)
{
    if (!handle->object->type)
        connection->account->quotas.used[QUOTA_OBJECTS] += (uint64_t)more;
}

struct handle *handle_add(struct request *request, struct object *object)
{
    struct connection *connection = request->connection;
    if ((object->type ? check_count(request) : handle_check_room(request)) != LK_OK)
        return NULL;
    struct handle *handle = calloc(1, sizeof *handle);
    if (handle) {
        handle->id = object->type ? ++request->server->last_id : object->program.id;
        HASH_ADD(hh, connection->handles, id, sizeof handle->id, handle);
    }
    if (!handle || !HASH_ADDED(handle)) {
        free(handle);
        out_of_memory(&request->cause);
        return NULL;
    }
    handle->object = object_ref(object);
    count_plan(connection, handle, 1);
    return handle;
}

/* A connection's queue on a partition. It lasts while plans use it. */
struct counted_queue {
    struct queue queue;
    unsigned plans;
    struct counted_queue *next;
};

static struct counted_queue *queue_ref(struct connection *connection, const struct policy *policy)
{
    struct counted_queue *counted = NULL;
    LL_SEARCH_SCALAR(connection->queues, counted, queue.serial, policy->serial);
    if (!counted && (counted = malloc(sizeof *counted))) {
        *counted = (struct counted_queue){
            .queue = {policy->partition, policy->serial, .ceilings = &connection->ceilings}};
        LL_PREPEND(connection->queues, counted);
    }
    if (counted)
        counted->plans++;
    return counted;
}

static void queue_unref(struct connection *connection, struct counted_queue *counted)
{
    if (--counted->plans)
        return;
    LL_DELETE(connection->queues, counted);
    free(counted);
}

struct handle *handle_add_plan(struct request *request, struct object *plan, const struct policy *policy)
{
    struct counted_queue *counted = queue_ref(request->connection, policy);
    if (!counted) {
        out_of_memory(&request->cause);
        return NULL;
    }
    struct handle *handle = handle_add(request, plan);
    if (handle)
        handle->plan =
            (struct session_plan){&plan->program, plan->outcome->name, *policy, .queue = &counted->queue};
    else
        queue_unref(request->connection, counted);
    return handle;
}

struct handle *handle_find(struct request *request, const msgpack_object *value, const char *what,
                           const char *wanted)
{
    int64_t id = 0;
    if (!value_integer(value, &id)) {
        cause_set(&request->cause, LK_ERR_ARGUMENT, "%s must be a handle, which is an integer", what);
        return NULL;
    }
    struct handle *handle = NULL;
    HASH_FIND(hh, request->connection->handles, &id, sizeof id, handle);
    if (!handle) {
        cause_set(&request->cause, LK_ERR_HANDLE, "%s: this connection has no handle %" PRId64, what, id);
        return NULL;
    }
    const struct object_type *type = handle->object->type;
    const char *is = type ? type->declaration.name : A_PLAN;
    if (wanted == ANYTHING || (wanted == ANY_OBJECT && type) || strcmp(is, wanted) == 0)
        return handle;
    cause_set(&request->cause, LK_ERR_ARGUMENT, "%s is a %s, but must be a %s", what, is, wanted);
    return NULL;
}

static void release(struct connection *connection, struct handle *handle)
{
    if (handle->plan.queue)
        queue_unref(connection, container_of(handle->plan.queue, struct counted_queue, queue));
    object_unref(handle->object, &connection->server->dead);
    free(handle);
}

static void plan_dropped(struct errand *dropping)
{
    struct handle *handle = container_of(dropping, struct handle, plan.dropping);
    struct connection *connection = container_of(handle->plan.session, struct connection, session);
    release(connection, handle);
    server_tidy(connection->server);
}

/* The refund comes at once, so that the client's next request can count on it. */
static void take_out(struct connection *connection, struct handle *handle)
{
    HASH_DEL(connection->handles, handle);
    count_plan(connection, handle, -1);
}

void handle_remove(struct connection *connection, struct handle *handle)
{
    take_out(connection, handle);
    if (handle->object->type)
        release(connection, handle);
    else
        session_drop_plan(&handle->plan, DROP_AFTER_JOBS, plan_dropped);
}

void handle_remove_dropped(struct connection *connection, struct handle *handle)
{
    take_out(connection, handle);
    release(connection, handle);
}

void handles_release(struct connection *connection)
{
    struct handle *handle = connection->handles;
    HASH_CLEAR(hh, connection->handles);
    while (handle) {
        struct handle *later = handle->hh.next;
        count_plan(connection, handle, -1);
        release(connection, handle);
        handle = later;
    }
}
