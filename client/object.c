/* What objects of every type, and plans, have in common: a handle in the daemon. */
#include <stdlib.h>
#include <sys/mman.h>
#include <utlist.h>

#include "client/client.h"

static void free_handle(lk_client *client, const msgpack_object *handle)
{
    struct cause before = client->cause;
    msgpack_pack_object(call_begin(client, "free", 1), *handle);
    call_end(client, NULL);
    client->cause = before;
}

lk_status held_adopt(lk_client *client, const msgpack_object *reply, size_t size, void **held)
{
    const msgpack_object *handle = value_get(reply, "handle");
    int64_t id = 0;
    if (!value_integer(handle, &id))
        return fail(&client->cause, LK_ERR_PROTOCOL, "the daemon's reply has no handle");
    struct held *made = calloc(1, size);
    if (!made) {
        free_handle(client, handle);
        return out_of_memory(&client->cause);
    }
    made->client = client;
    made->handle = (uint64_t)id;
    DL_APPEND(client->held, made);
    *held = made;
    return LK_OK;
}

void held_forget(struct held *held)
{
    if (held->mapping)
        munmap(held->mapping, held->mapped_bytes);
    DL_DELETE(held->client->held, held);
    free(held);
}

lk_status held_refuse_foreign(lk_client *client, const char *name)
{
    return fail(&client->cause, LK_ERR_HANDLE, "%s belongs to another client", name);
}

lk_status held_check_owner(lk_client *client, const char *name, const void *object)
{
    const struct held *held = object;
    return held && held->client != client ? held_refuse_foreign(client, name) : LK_OK;
}

void held_share(struct held *held)
{
    held->sharers++;
}

void held_free(struct held *held)
{
    if (!held)
        return;
    if (held->sharers) {
        held->sharers--;
        return;
    }
    free_handle(held->client, &(msgpack_object){MSGPACK_OBJECT_POSITIVE_INTEGER, {.u64 = held->handle}});
    held_forget(held);
}

lk_status object_create(lk_client *client, const char *type, const lk_arg *args, size_t count,
                        const msgpack_object **reply)
{
    msgpack_packer *packer = call_begin(client, "create", 2);
    pack_text(packer, type);
    args_pack(packer, args, count);
    return call_end(client, reply);
}

lk_status object_open(lk_client *client, const char *type, const char *name, uint64_t job,
                      const msgpack_object **reply)
{
    msgpack_packer *packer = call_begin(client, "open", job ? 2 : 1);
    pack_name(packer, name);
    if (job)
        msgpack_pack_uint64(packer, job);
    lk_status status = call_end(client, reply);
    if (status != LK_OK || value_equals(value_get(*reply, "type"), type))
        return status;
    cause_set(&client->cause, LK_ERR_ARGUMENT, "\"%s\" is of the type %s, not a %s", name,
              quoted(value_get(*reply, "type")).text, type);
    const msgpack_object *handle = value_get(*reply, "handle");
    if (handle)
        free_handle(client, handle);
    return LK_ERR_ARGUMENT;
}

lk_status object_keep(struct held *held, const char *name)
{
    msgpack_packer *packer = call_begin(held->client, "keep", 2);
    msgpack_pack_uint64(packer, held->handle);
    pack_name(packer, name);
    return call_end(held->client, NULL);
}

lk_status lk_drop(lk_client *client, const char *name)
{
    pack_name(call_begin(client, "drop", 1), name);
    return call_end(client, NULL);
}

int64_t object_integer(const msgpack_object *reply, const char *property)
{
    int64_t value = 0;
    value_integer(value_get(value_get(reply, "properties"), property), &value);
    return value;
}

int object_choice(const msgpack_object *reply, const char *property, const char *const *names)
{
    return value_choice(value_get(value_get(reply, "properties"), property), names);
}
