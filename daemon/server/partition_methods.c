/* The methods that make, resize and delete partitions. */
#include <inttypes.h>

#include "daemon/log.h"
#include "daemon/server/methods.h"
#include "daemon/server/rights.h"

enum { SMS, WORKERS, SIZE_FIELDS, GUARD = SIZE_FIELDS, LEND, MAY_IDLE, STAY, ALLOW, FIELDS };
static const struct field fields[FIELDS] = {
    [SMS] = {"sms", .type = FIELD_INTEGER, .optional = true, .min = 1, .max = UINT32_MAX},
    [WORKERS] = {"workers", .optional = true},
    [GUARD] = {"guard", .optional = true},
    [LEND] = {"lend", .optional = true},
    [MAY_IDLE] = {"may_idle", .optional = true},
    [STAY] = {"stay", .optional = true},
    [ALLOW] = {"allow", .optional = true},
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

void partition_take_allow(struct server *server, unsigned index, struct allow *allow)
{
    allow_clear(&server->allowed[index]);
    server->allowed[index] = *allow;
    *allow = (struct allow){0};
}

/* Call it after changing a partition, with its owner. */
static void announce(struct server *server, unsigned index, struct account *owner, struct request *request)
{
    if (owner)
        owner->quotas.used[QUOTA_SMS] = partitions_reserved_by(&server->partitions, owner);
    arranging_ask(server, index, request);
}

/* Takes over a changed copy of the partitions, if it can have its workers. */
static lk_status adopt(struct request *request, const struct partitions *changed, unsigned index)
{
    struct server *server = request->server;
    struct account *owner = changed->list[index].account;
    unsigned had = server->partitions.layout.terms[index].workers, has = changed->layout.terms[index].workers;
    /* An administrator may give a user more than the user could take. */
    bool rationed = owner == request->connection->account && has > had;
    if ((rationed && quota_check(&owner->quotas, QUOTA_SMS, has - had, &request->cause) != LK_OK) ||
        backend_provide(server->backend, changed->layout.workers, &request->cause) != LK_OK)
        return request->cause.status;
    server->partitions = *changed;
    announce(server, index, owner, request);
    log_info("%s %s \"%s\": its size is %u", client_words(&request->connection->session.client).text,
             had ? "resized" : "made", changed->list[index].name, has);
    return LK_PENDING;
}

struct reservation {
    struct size size;
    struct terms terms;
    bool stay;
    struct allow allow;
    char allow_text[];
};

static lk_status make_partition(struct request *request)
{
    struct reservation *reservation = request->state;
    const msgpack_object *name = request_param(request, 0);
    struct partitions changed = request->server->partitions;
    unsigned index = 0;
    /* Its partitions have been released already, and this one would stay for good. */
    if (request->connection->closed)
        return request_abandon(request);
    if (partitions_reserve(&changed, name->via.str.ptr, value_text_length(name), reservation->terms,
                           &reservation->size, &index, &request->cause) != LK_OK)
        return request->cause.status;
    changed.list[index].account = request->connection->account;
    changed.list[index].connection = reservation->stay ? NULL : request->connection;
    lk_status status = adopt(request, &changed, index);
    if (status == LK_PENDING)
        partition_take_allow(request->server, index, &reservation->allow);
    return status;
}

static lk_status reserve(struct request *request)
{
    lk_status status = make_partition(request);
    allow_clear(&((struct reservation *)request->state)->allow);
    return status;
}

static lk_status read_allow(struct request *request)
{
    struct reservation *reservation = request->state;
    if (allow_add(&reservation->allow, reservation->allow_text, true, &request->cause) == LK_OK)
        return LK_OK;
    allow_clear(&reservation->allow);
    return fail(&request->cause, request->cause.status, "allow: %s", request->cause.text);
}

lk_status method_reserve(struct request *request)
{
    const msgpack_object *given[FIELDS];
    struct size size;
    if (decode_options(request, FIELDS, given, &size) != LK_OK)
        return request->cause.status;
    bool flags[FIELDS] = {false};
    for (unsigned i = SIZE_FIELDS; i < ALLOW; i++)
        if (flag_decode(&fields[i], given[i], &flags[i], &request->cause) != LK_OK)
            return request->cause.status;
    size_t length = value_text_length(given[ALLOW]);
    if (given[ALLOW] && (!value_is_text(given[ALLOW]) || length > MAX_ALLOW ||
                         memchr(given[ALLOW]->via.str.ptr, '\0', length)))
        return fail(&request->cause, LK_ERR_ARGUMENT, "allow is text of at most %d bytes", MAX_ALLOW);

    struct reservation *reservation = request->state = calloc(1, sizeof *reservation + length + 1);
    if (!reservation)
        return out_of_memory(&request->cause);
    reservation->size = size;
    reservation->terms =
        (struct terms){.guard = flags[GUARD], .lend = flags[LEND], .may_idle = flags[MAY_IDLE]};
    reservation->stay = flags[STAY];
    memcpy(reservation->allow_text, length ? given[ALLOW]->via.str.ptr : "", length);
    if (!has_names(reservation->allow_text))
        return read_allow(request) == LK_OK ? reserve(request) : request->cause.status;
    if (quota_check(&request->connection->account->quotas, QUOTA_SMS, size.workers, &request->cause) != LK_OK)
        return request->cause.status;
    request->lane = LANE_LOOKING_UP;
    return request_defer(request, read_allow, reserve);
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

static lk_status find_changeable(struct request *request, unsigned *index)
{
    if (find_partition(request, request_param(request, 0), index) != LK_OK)
        return request->cause.status;
    if (*index == SHARED_PARTITION)
        return fail(&request->cause, LK_ERR_ARGUMENT,
                    "\"shared\" holds whatever is not reserved: change the others");
    const struct partition *partition = &request->server->partitions.list[*index];
    if (!rights_cover(request->connection, partition->account))
        return fail(&request->cause, LK_ERR_DENIED,
                    "\"%s\" is not yours: only an administrator may change it", partition->name);
    return LK_OK;
}

lk_status method_resize(struct request *request)
{
    const msgpack_object *given[SIZE_FIELDS];
    struct partitions changed = request->server->partitions;
    struct size size;
    unsigned index = 0;
    if (find_changeable(request, &index) || decode_options(request, SIZE_FIELDS, given, &size) ||
        partitions_resize(&changed, index, &size, &request->cause))
        return request->cause.status;
    return adopt(request, &changed, index);
}

static void release(struct connection *connection, unsigned index, struct request *request)
{
    struct server *server = connection->server;
    struct partition gone = server->partitions.list[index];
    partitions_release(&server->partitions, index);
    announce(server, index, gone.account, request);
    log_info("%s gave up \"%s\"", client_words(&connection->session.client).text, gone.name);
}

lk_status method_release(struct request *request)
{
    unsigned index = 0;
    if (find_changeable(request, &index) != LK_OK)
        return request->cause.status;
    /* Jobs that the client has already submitted are outstanding, and must not find the partition gone. */
    session_catch_up(&request->connection->session);
    release(request->connection, index, request);
    return LK_PENDING;
}

void release_partitions_of(struct connection *connection)
{
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        if (connection->server->partitions.list[index].connection == connection)
            release(connection, index, NULL);
}
