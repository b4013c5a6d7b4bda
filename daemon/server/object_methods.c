/* The methods that make, name and free objects. */
#include "daemon/objects/maker.h"
#include "daemon/server/arguments.h"
#include "daemon/server/detached.h"
#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "protocol/name.h"

void pack_object(msgpack_packer *packer, const struct object *object, const char *name, uint64_t handle)
{
    msgpack_pack_map(packer, 4);
    if (name)
        pack_text_field(packer, "name", name);
    else
        pack_integer_field(packer, "handle", (int64_t)handle);
    pack_text_field(packer, "type", object->type->declaration.name);
    pack_integer_field(packer, "bytes", (int64_t)object->bytes);
    pack_text(packer, "properties");
    declaration_pack_results(packer, &object->type->declaration, object->properties);
}

static lk_status hand_out(struct request *request, struct object *object)
{
    struct handle *handle = handle_add(request, object);
    if (!handle)
        return request->cause.status;
    pack_object(request_reply(request), object, NULL, handle->id);
    return LK_OK;
}

struct creation {
    struct request *request;
    union value arguments[MAX_ARGUMENTS];
    struct queue queue;
    struct session_plan plan;
    struct job job;
};

static lk_status make(struct request *request)
{
    return make_object(request->object, ((struct creation *)request->state)->arguments, &request->cause);
}

static lk_status finish_creation(struct request *request)
{
    /* An object copies what it needs from its arguments. */
    object_drop_uses(request->object, &request->server->dead);
    return hand_out(request, request->object);
}

static void set_up_ended(struct errand *errand)
{
    struct creation *creation = container_of(errand, struct creation, job.errand);
    struct request *request = creation->request;
    lk_status status = creation->job.completion.status;
    request_continue(request, status == LK_OK ? finish_creation(request)
                                              : fail(&request->cause, status, "cannot set the object up: %s",
                                                     status_name(status)));
}

static lk_status set_up(struct request *request)
{
    struct creation *creation = request->state;
    if (!request->object->program.steps)
        return finish_creation(request);
    if (request->connection->closed)
        return request_abandon(request);
    creation->queue = (struct queue){
        SHARED_PARTITION, .serial = request->server->partitions.layout.terms[SHARED_PARTITION].serial};
    creation->plan = (struct session_plan){&request->object->program, .policy.priority = SET_UP_PRIORITY,
                                           .queue = &creation->queue};
    creation->job.plan = &creation->plan;
    label_add_kind(labels_add(&request->server->labels, request->object->program.id, "shared",
                              &request->connection->session.client),
                   request->object->outcome->name);
    session_run(&request->connection->session, &creation->job, set_up_ended);
    return LK_PENDING;
}

lk_status method_create(struct request *request)
{
    const struct object_type *const *type = object_types;
    while (*type && !value_equals(request_param(request, 0), (*type)->declaration.name))
        type++;
    if (!*type)
        return fail(&request->cause, LK_ERR_NOT_FOUND, "there is no type of object %s (see `lkctl kinds`)",
                    quoted(request_param(request, 0)).text);

    if (handle_check_room(request) != LK_OK)
        return request->cause.status;
    struct creation *creation = request->state = calloc(1, sizeof *creation);
    request->object = object_new(request->connection->account, *type, ++request->server->last_id);
    if (!creation || !request->object)
        return out_of_memory(&request->cause);
    creation->request = request;
    if (arguments_decode(request, &(*type)->declaration, request_param(request, 1), creation->arguments,
                         NULL))
        return fail(&request->cause, request->cause.status, "%s: %s", (*type)->declaration.name,
                    request->cause.text);
    request->effort = object_effort(*type, creation->arguments);
    return request_defer(request, make, set_up);
}

lk_status method_free(struct request *request)
{
    struct handle *handle = handle_find(request, request_param(request, 0), "free", ANYTHING);
    if (!handle)
        return request->cause.status;
    handle_remove(request->connection, handle);
    return request_reply_nil(request);
}

static lk_status decode_name(struct request *request, const msgpack_object *name, struct name_key *key)
{
    memset(key, 0, sizeof *key);
    key->user = request->connection->account->user;
    return name_copy(key->text, name->via.str.ptr, value_text_length(name), &request->cause);
}

lk_status method_keep(struct request *request)
{
    struct name_key key;
    struct handle *handle = handle_find(request, request_param(request, 0), "what is kept", ANY_OBJECT);
    if (!handle || decode_name(request, request_param(request, 1), &key) != LK_OK ||
        names_add(&request->server->names, &key, handle->object, &request->cause) != LK_OK)
        return request->cause.status;
    return request_reply_nil(request);
}

static struct named *find_named(struct request *request)
{
    struct name_key key;
    if (decode_name(request, request_param(request, 0), &key) != LK_OK)
        return NULL;
    return names_find(request->server->names, &key, &request->cause);
}

lk_status method_open(struct request *request)
{
    if (request_param(request, 1)) {
        struct object *output =
            detached_output(request, request_param(request, 1), request_param(request, 0));
        return output ? hand_out(request, output) : request->cause.status;
    }
    struct named *named = find_named(request);
    return named ? hand_out(request, named->object) : request->cause.status;
}

lk_status method_drop(struct request *request)
{
    struct named *named = find_named(request);
    if (!named)
        return request->cause.status;
    names_remove(&request->server->names, named, &request->server->dead);
    return request_reply_nil(request);
}
