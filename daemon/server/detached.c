#include "daemon/server/detached.h"

#include <inttypes.h>
#include <math.h>
#include <utlist.h>

#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "daemon/server/rights.h"
#include "daemon/server/running.h"
#include "protocol/name.h"

struct detached *detached_by_id(const struct server *server, uint64_t id)
{
    struct detached *detached = NULL;
    HASH_FIND(hh, server->detached, &id, sizeof id, detached);
    return detached;
}

struct detached *detached_find(struct request *request, uint64_t id)
{
    struct detached *detached = detached_by_id(request->server, id);
    if (detached && detached->plan->account == request->connection->account)
        return detached;
    cause_set(&request->cause, LK_ERR_NOT_FOUND, "you have no detached job %" PRIu64 " (see `lkctl jobs`)",
              id);
    return NULL;
}

static struct detached *find_by_value(struct request *request, const msgpack_object *id)
{
    if (id->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        return detached_find(request, id->via.u64);
    cause_set(&request->cause, LK_ERR_ARGUMENT, "a job's id is a positive integer");
    return NULL;
}

struct object *detached_output(struct request *request, const msgpack_object *id, const msgpack_object *name)
{
    struct detached *detached = find_by_value(request, id);
    if (!detached)
        return NULL;
    for (unsigned i = 0; i < detached->output_count; i++)
        if (value_equals(name, detached->outputs[i].name))
            return detached->outputs[i].object;
    cause_set(&request->cause, LK_ERR_NOT_FOUND, "job %" PRIu64 " has no output %s", detached->id,
              quoted(name).text);
    return NULL;
}

struct job_view detached_view(const struct detached *detached)
{
    struct job_view view = job_outline(&detached->job);
    view.state = status_name(detached->job.completion.status);
    return view;
}

/* ---- wait ---- */

/* A `wait` for a job that has not ended. */
struct waiter {
    uv_timer_t timer;
    struct request *request;
    struct detached *detached;
    struct waiter *prev, *next;
};

static lk_status reply_outcome(struct request *request, const struct detached *detached)
{
    msgpack_packer *packer = request_reply(request);
    pack_completion(packer,
                    detached->ended ? &detached->job.completion : &(struct completion){.status = LK_PENDING},
                    detached->plan->outcome, 4);
    pack_text_field(packer, "kind", detached->plan->outcome->name);
    pack_text_field(packer, "partition", detached->partition);
    pack_integer_field(packer, "sms", detached->sms);
    pack_text_field(packer, "note", detached->note);
    return LK_OK;
}

static void free_waiter(uv_handle_t *timer)
{
    free(container_of(timer, struct waiter, timer));
}

static void answer(struct waiter *waiter)
{
    DL_DELETE(waiter->detached->server->waiters, waiter);
    uv_close((uv_handle_t *)&waiter->timer, free_waiter);
    request_continue(waiter->request, reply_outcome(waiter->request, waiter->detached));
}

static void time_is_up(uv_timer_t *timer)
{
    answer(container_of(timer, struct waiter, timer));
}

static void hang_up(struct request *request)
{
    struct waiter *waiter = NULL;
    DL_SEARCH_SCALAR(request->server->waiters, waiter, request, request);
    if (waiter)
        answer(waiter);
}

lk_status method_wait(struct request *request)
{
    static const struct field timeout = {"timeout_us", .type = FIELD_REAL, .fallback.real = INFINITY};
    struct detached *detached = find_by_value(request, request_param(request, 0));
    uint64_t timeout_ns = 0;
    if (!detached || decode_span(&timeout, request_param(request, 1), &timeout_ns, &request->cause) != LK_OK)
        return request->cause.status;
    if (detached->ended || !timeout_ns)
        return reply_outcome(request, detached);
    struct waiter *waiter = malloc(sizeof *waiter);
    if (!waiter)
        return out_of_memory(&request->cause);
    *waiter = (struct waiter){.request = request, .detached = detached};
    DL_APPEND(request->server->waiters, waiter);
    request->hang_up = hang_up;
    uv_timer_init(request->server->loop, &waiter->timer);
    /* The loop's clock is cut down to milliseconds, which takes one more. */
    uv_update_time(request->server->loop);
    if (timeout_ns != NEVER)
        uv_timer_start(&waiter->timer, time_is_up, divide_up(timeout_ns, 1000000) + 1, 0);
    return LK_PENDING;
}

/* ---- detach ---- */

static void job_returned(struct errand *errand)
{
    struct detached *detached = container_of(errand, struct detached, job.errand);
    detached->ended = true;
    /* From the start each time: an answer lets its client go on, which may change the list. */
    for (struct waiter *waiter = NULL;; answer(waiter)) {
        DL_SEARCH_SCALAR(detached->server->waiters, waiter, detached, detached);
        if (!waiter)
            return;
    }
}

/* Takes no references yet. */
static lk_status decode_outputs(struct request *request, const msgpack_object *map, struct detached *detached)
{
    if (!map)
        return LK_OK;
    if (map->type != MSGPACK_OBJECT_MAP || map->via.map.size > MAX_ARGUMENTS)
        return fail(&request->cause, LK_ERR_ARGUMENT, "outputs must be a map of at most %d handles",
                    MAX_ARGUMENTS);
    for (const msgpack_object_kv *pair = map->via.map.ptr; pair < map->via.map.ptr + map->via.map.size;
         pair++) {
        struct output *output = &detached->outputs[detached->output_count++];
        if (name_copy(output->name, pair->key.via.str.ptr, value_text_length(&pair->key), &request->cause) !=
            LK_OK)
            return request->cause.status;
        if (value_get(map, output->name) != &pair->val)
            return fail(&request->cause, LK_ERR_ARGUMENT, "%s is given twice", output->name);
        struct handle *handle = handle_find(request, &pair->val, output->name, ANY_OBJECT);
        if (!handle)
            return request->cause.status;
        output->object = handle->object;
    }
    return LK_OK;
}

static lk_status start(struct request *request, struct handle *handle)
{
    struct server *server = request->server;
    struct detached *detached = request->state;
    detached->id = ++server->dispatcher->last_job_id;
    HASH_ADD(hh, server->detached, id, sizeof detached->id, detached);
    if (!HASH_ADDED(detached))
        return out_of_memory(&request->cause);
    request->state = NULL;
    server->detached_alive++;
    detached->server = server;
    detached->plan = object_ref(handle->object);
    for (unsigned i = 0; i < detached->output_count; i++)
        object_ref(detached->outputs[i].object);

    const struct session_plan *plan = &handle->plan;
    const struct session *from = plan->session;
    /* It takes the place of the plan's handle. */
    from->quotas->used[QUOTA_OBJECTS]++;
    detached->session = (struct session){server->dispatcher, from->client, from->quotas, .detached = true};
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        atomic_init(&detached->ceilings.on[index], request->connection->ceilings.on[index]);
    detached->queue =
        (struct queue){plan->policy.partition, plan->policy.serial, .ceilings = &detached->ceilings};
    detached->session_plan = (struct session_plan){plan->program, plan->kind, plan->policy, &detached->queue,
                                                   .history = plan->history};
    detached->job.plan = &detached->session_plan;
    detached->job.id = detached->id;
    session_run(&detached->session, &detached->job, job_returned);

    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 1);
    pack_integer_field(packer, "id", (int64_t)detached->id);
    return LK_OK;
}

/* Two queues would run the plan at once on its one scratch memory, so the job takes it from the connection.
 */
static void plan_taken(struct errand *dropping)
{
    struct handle *handle = container_of(dropping, struct handle, plan.dropping);
    struct request *request = &container_of(handle->plan.session, struct connection, session)->request;
    if (!handle->plan.dropped) {
        request_continue(
            request, fail(&request->cause, LK_ERR_ARGUMENT,
                          "the plan has jobs that have not ended: wait for them, or detach another plan"));
        return;
    }
    lk_status status = start(request, handle);
    handle_remove_dropped(request->connection, handle);
    request_continue(request, status);
}

lk_status method_detach(struct request *request)
{
    struct server *server = request->server;
    struct cause *cause = &request->cause;
    const msgpack_object *given[DETACH_FIELDS];
    struct submission submission;
    struct handle *handle = handle_find(request, request_param(request, 0), "plan", A_PLAN);
    if (!handle ||
        decode_run_options(request_param(request, 1), DETACH_FIELDS, given, &submission, cause) != LK_OK)
        return cause->status;
    const msgpack_object *note = given[DETACH_NOTE];
    if (note && (!value_is_text(note) || note->via.str.size > MAX_NOTE))
        return fail(cause, LK_ERR_ARGUMENT, "a note is text of at most %d bytes", MAX_NOTE);
    unsigned partition = handle->plan.policy.partition;
    if (server->partitions.layout.terms[partition].serial != handle->plan.policy.serial)
        return fail(cause, LK_ERR_NOT_FOUND, "the plan's partition has been deleted: make the plan again");
    if (HASH_COUNT(server->detached) >= MAX_DETACHED)
        return fail(cause, LK_ERR_FULL, "lkd keeps at most %d detached jobs: collect some with `lkctl wait`",
                    MAX_DETACHED);
    /* The dispatcher would refuse these too, but the client would hear of it only from `wait`. */
    if (server->drain.begun)
        return refuse_in_stop(cause);
    if (rights_check_policy(request, &handle->plan.policy) != LK_OK ||
        quota_check(&request->connection->account->quotas, QUOTA_JOBS, 1, cause) != LK_OK)
        return cause->status;

    size_t note_bytes = note ? note->via.str.size : 0;
    struct detached *detached = request->state = calloc(1, sizeof *detached + note_bytes + 1);
    if (!detached)
        return out_of_memory(cause);
    if (decode_outputs(request, given[DETACH_OUTPUTS], detached) != LK_OK)
        return cause->status;
    memcpy(detached->note, note_bytes ? note->via.str.ptr : "", note_bytes);
    detached->job.submission = submission;
    memcpy(detached->partition, server->partitions.list[partition].name, sizeof detached->partition);
    detached->sms = server->partitions.layout.terms[partition].workers;
    session_drop_plan(&handle->plan, DROP_IF_IDLE, plan_taken);
    return LK_PENDING;
}

/* ---- forget ---- */

static void session_closed(struct errand *closing)
{
    struct detached *detached = container_of(closing, struct detached, session.closing);
    struct server *server = detached->server;
    for (unsigned i = 0; i < detached->output_count; i++)
        object_unref(detached->outputs[i].object, &server->dead);
    object_unref(detached->plan, &server->dead);
    session_destroy(&detached->session);
    free(detached);
    server->detached_alive--;
    server_tidy(server);
}

void detached_forget(struct detached *detached)
{
    HASH_DEL(detached->server->detached, detached);
    quota_refund(detached->session.quotas, QUOTA_OBJECTS, 1);
    session_cancel(&detached->session, LK_CANCELLED);
    session_close(&detached->session, session_closed);
}

lk_status method_forget(struct request *request)
{
    struct detached *detached = find_by_value(request, request_param(request, 0));
    if (!detached)
        return request->cause.status;
    detached_forget(detached);
    return request_reply_nil(request);
}
