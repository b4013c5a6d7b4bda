/* The methods that make, resize and delete partitions. */
#include <inttypes.h>

#include "daemon/server/methods.h"

enum { SMS, WORKERS, SIZE_FIELDS, GUARD = SIZE_FIELDS, LEND, MAY_IDLE, STAY, FIELDS };
static const struct field fields[FIELDS] = {
    [SMS] = {"sms", .type = FIELD_INTEGER, .optional = true, .min = 1, .max = UINT32_MAX},
    [WORKERS] = {"workers", .optional = true},
    [GUARD] = {"guard", .optional = true},
    [LEND] = {"lend", .optional = true},
    [MAY_IDLE] = {"may_idle", .optional = true},
    [STAY] = {"stay", .optional = true},
};

static lk_status decode_list(const msgpack_object *list, unsigned most, struct size *size,
                             struct cause *cause)
{
    if (list->type != MSGPACK_OBJECT_ARRAY || list->via.array.size == 0)
        return fail(cause, LK_ERR_ARGUMENT, "workers must be an array of one number or more");
    for (uint32_t i = 0; i < list->via.array.size; i++) {
        int64_t worker = 0;
        if (!value_integer(&list->via.array.ptr[i], &worker))
            return fail(cause, LK_ERR_ARGUMENT, "workers must be integers");
        if (worker < 0 || worker >= most)
            return fail(cause, LK_ERR_ARGUMENT, "there is no worker %" PRId64 ": they are 0 to %u", worker,
                        most - 1);
        if (size->list[worker])
            return fail(cause, LK_ERR_ARGUMENT, "worker %" PRId64 " is listed twice", worker);
        size->list[worker] = true;
    }
    size->listed = true;
    size->workers = list->via.array.size;
    return LK_OK;
}

/* Matches the request's options against the first `count` fields, and reads the size. */
static lk_status decode_options(struct request *request, unsigned count, const msgpack_object **given,
                                struct size *size)
{
    struct cause *cause = &request->cause;
    union value sms = {0};
    *size = (struct size){0};
    if (declaration_match(&(struct declaration){.arguments = fields, .argument_count = count},
                          request_param(request, 1), given, cause) ||
        field_decode(&fields[SMS], given[SMS], &sms, cause) ||
        (given[WORKERS] &&
         decode_list(given[WORKERS], request->server->partitions.most_workers, size, cause)))
        return cause->status;
    if (!given[SMS] && !given[WORKERS])
        return fail(cause, LK_ERR_ARGUMENT, "a partition needs sms or workers");
    if (given[SMS] && given[WORKERS] && sms.integer != size->workers)
        return fail(cause, LK_ERR_ARGUMENT, "sms is %" PRId64 ", but %u workers are listed", sms.integer,
                    size->workers);
    size->workers = given[SMS] ? (unsigned)sms.integer : size->workers;
    return LK_OK;
}

/* Takes over a changed copy of the partitions, if it can have its workers. */
static lk_status adopt(struct request *request, const struct partitions *changed, unsigned index)
{
    struct server *server = request->server;
    if (backend_provide(server->backend, changed->layout.workers, &request->cause) != LK_OK)
        return request->cause.status;
    server->partitions = *changed;
    arranging_ask(server, index, request);
    return LK_PENDING;
}

lk_status method_reserve(struct request *request)
{
    const msgpack_object *name = request_param(request, 0), *given[FIELDS];
    struct size size;
    if (decode_options(request, FIELDS, given, &size) != LK_OK)
        return request->cause.status;
    bool flags[FIELDS] = {false};
    for (unsigned i = SIZE_FIELDS; i < FIELDS; i++)
        if (flag_decode(&fields[i], given[i], &flags[i], &request->cause) != LK_OK)
            return request->cause.status;

    struct partitions changed = request->server->partitions;
    struct terms terms = {.guard = flags[GUARD], .lend = flags[LEND], .may_idle = flags[MAY_IDLE]};
    unsigned index = 0;
    if (partitions_reserve(&changed, name->via.str.ptr, value_text_length(name), terms, &size, &index,
                           &request->cause) != LK_OK)
        return request->cause.status;
    changed.list[index].owner = flags[STAY] ? NULL : request->connection;
    return adopt(request, &changed, index);
}

lk_status find_partition(struct request *request, const msgpack_object *name, unsigned *index)
{
    const struct server *server = request->server;
    int found = value_is_text(name)
                    ? partitions_find(&server->partitions, name->via.str.ptr, name->via.str.size)
                    : -1;
    /* One that the dispatcher has yet to hear of is not there yet. */
    if (found < 0 ||
        server->arranging.sent.layout.terms[found].serial != server->partitions.layout.terms[found].serial)
        return fail(&request->cause, LK_ERR_NOT_FOUND,
                    "there is no partition %s (see `lkctl partition list`)", quoted(name).text);
    *index = (unsigned)found;
    return LK_OK;
}

static lk_status find_reserved(struct request *request, unsigned *index)
{
    lk_status status = find_partition(request, request_param(request, 0), index);
    if (status == LK_OK && *index == SHARED_PARTITION)
        return fail(&request->cause, LK_ERR_ARGUMENT,
                    "\"shared\" holds whatever is not reserved: change the others");
    return status;
}

lk_status method_resize(struct request *request)
{
    const msgpack_object *given[SIZE_FIELDS];
    struct partitions changed = request->server->partitions;
    struct size size;
    unsigned index = 0;
    if (find_reserved(request, &index) || decode_options(request, SIZE_FIELDS, given, &size) ||
        partitions_resize(&changed, index, &size, &request->cause))
        return request->cause.status;
    return adopt(request, &changed, index);
}

lk_status method_release(struct request *request)
{
    unsigned index = 0;
    if (find_reserved(request, &index) != LK_OK)
        return request->cause.status;
    /* Jobs that the client has already submitted are outstanding, and must not find the partition gone. */
    session_catch_up(&request->connection->session);
    partitions_release(&request->server->partitions, index);
    arranging_ask(request->server, index, request);
    return LK_PENDING;
}

void release_partitions_of(struct connection *connection)
{
    struct server *server = connection->server;
    for (unsigned index = 0; index < MAX_PARTITIONS; index++) {
        if (server->partitions.list[index].owner != connection)
            continue;
        partitions_release(&server->partitions, index);
        arranging_ask(server, index, NULL);
    }
}
