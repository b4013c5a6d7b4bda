/* The methods that tell what there is. */
#include "config.h"

#include <unistd.h>
#include <utlist.h>

#include "daemon/server/handles.h"
#include "daemon/server/methods.h"

enum { VERSION_KEYS = 4 };

static void pack_versions(msgpack_packer *packer, const struct server *server)
{
    pack_text_field(packer, "version", PACKAGE_VERSION);
    pack_integer_field(packer, "protocol", PROTOCOL_VERSION);
    pack_integer_field(packer, "gpu", server->backend->gpu);
    pack_text_field(packer, "backend", server->backend->name);
}

lk_status method_version(struct request *request)
{
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, VERSION_KEYS);
    pack_versions(packer, request->server);
    return LK_OK;
}

static void pack_jobs(msgpack_packer *packer, const struct job_counts *counts)
{
    pack_integer_field(packer, "jobs_active", (int64_t)counts->active);
    pack_integer_field(packer, "jobs_done", (int64_t)counts->done);
}

static void pack_partition(msgpack_packer *packer, const struct server *server, unsigned index)
{
    const struct layout *layout = &server->partitions.layout;
    const struct partition *partition = &server->partitions.list[index];
    const struct terms *terms = &layout->terms[index];
    msgpack_pack_map(packer, 12);
    pack_text_field(packer, "name", partition->name);
    pack_integer_field(packer, "sms", terms->workers);
    pack_array_field(packer, "workers", terms->workers);
    for (unsigned worker = 0; worker < layout->workers; worker++)
        if (layout->partition_of[worker] == index)
            msgpack_pack_unsigned_int(packer, worker);
    pack_boolean_field(packer, "guard", terms->guard);
    pack_boolean_field(packer, "lend", terms->lend);
    pack_boolean_field(packer, "may_idle", terms->may_idle);
    pack_boolean_field(packer, "stay", !partition->connection);
    if (partition->account)
        pack_integer_field(packer, "owner", partition->account->user);
    else
        pack_text_field(packer, "owner", NULL);
    const struct allow *allow = &server->allowed[index];
    pack_array_field(packer, "allow", allow->count);
    for (unsigned i = 0; i < allow->count; i++)
        pack_text(packer, allow->entries[i].text);
    pack_real_field(packer, "settle_us", (double)partition->settle_ns / 1000);
    pack_jobs(packer, &server->dispatcher->scheduler.partitions[index].counts);
}

static void pack_partitions(msgpack_packer *packer, const struct server *server)
{
    const struct terms *terms = server->partitions.layout.terms;
    msgpack_pack_array(packer, partitions_count(&server->partitions));
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        if (terms[index].serial)
            pack_partition(packer, server, index);
}

static void pack_warnings(msgpack_packer *packer, const struct server *server)
{
    const struct realtime *realtime = &server->dispatcher->realtime;
    struct cause warnings[REALTIME_WARNINGS + SETTINGS + 1];
    unsigned count = realtime->warning_count, sliced = slicing_percent(&server->slicing, clock_ns());
    memcpy(warnings, realtime->warnings, sizeof realtime->warnings);
    for (unsigned i = 0; i < SETTINGS; i++)
        count += reload_awaits_restart(server, &setting_rows[i], &warnings[count]);
    if (sliced)
        cause_set(
            &warnings[count++], LK_OK,
            "another process time-slices with lkd, and had the GPU for %u%% of the time: run both under MPS",
            sliced);
    pack_array_field(packer, "warnings", count);
    for (unsigned i = 0; i < count; i++)
        pack_text(packer, warnings[i].text);
}

enum { DISPATCHER_KEYS = 5 };

static void pack_dispatcher(msgpack_packer *packer, const struct dispatcher *dispatcher)
{
    pack_boolean_field(packer, "resident", dispatcher->presence.resident);
    pack_integer_field(packer, "launches", (int64_t)dispatcher->presence.launches);
    pack_real_field(packer, "guard_us", (double)dispatcher->scheduler.paused_ns / 1000);
    if (dispatcher->realtime.core == NO_CORE)
        pack_text_field(packer, "dispatcher_core", NULL);
    else
        pack_integer_field(packer, "dispatcher_core", dispatcher->realtime.core);
    pack_integer_field(packer, "dispatcher_priority", dispatcher->realtime.priority);
}

lk_status method_partitions(struct request *request)
{
    pack_partitions(request_reply(request), request->server);
    return LK_OK;
}

lk_status method_status(struct request *request)
{
    const struct server *server = request->server;
    int64_t connections = 0;
    const struct connection *connection;
    DL_COUNT(server->connections, connection, connections);
    int64_t sms = 0;
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        sms += server->partitions.layout.terms[index].workers;

    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 20 + VERSION_KEYS + DISPATCHER_KEYS);
    pack_versions(packer, server);
    pack_text_field(packer, "device", server->backend->device);
    pack_integer_field(packer, "pid", getpid());
    pack_real_field(packer, "uptime_s", (double)(clock_ns() - server->started_ns) / 1e9);
    pack_text_field(packer, "config", server->sources->path);
    pack_integer_field(packer, "reloads", (int64_t)server->reloading.done);
    pack_integer_field(packer, "failed_reloads", (int64_t)server->reloading.failed);
    pack_boolean_field(packer, "admin", request->connection->is_admin);
    pack_integer_field(packer, "sms", sms);
    pack_integer_field(packer, "free_sms", partitions_free(&server->partitions));
    pack_dispatcher(packer, server->dispatcher);
    pack_warnings(packer, server);
    pack_integer_field(packer, "connections", connections);
    pack_integer_field(packer, "objects", server->memory.objects);
    pack_integer_field(packer, "plans", server->memory.plans);
    pack_jobs(packer, &server->dispatcher->scheduler.counts);
    pack_integer_field(packer, "device_bytes", (int64_t)server->memory.used[LK_DEVICE]);
    pack_integer_field(packer, "shared_bytes", (int64_t)server->memory.used[LK_SHARED]);
    pack_integer_field(packer, "device_limit_bytes", (int64_t)server->memory.limit[LK_DEVICE]);
    pack_integer_field(packer, "shared_limit_bytes", (int64_t)server->memory.limit[LK_SHARED]);
    pack_text(packer, "partitions");
    pack_partitions(packer, server);
    return LK_OK;
}

lk_status method_kinds(struct request *request)
{
    size_t kind_count = 0, type_count = 0;
    const struct catalogue *catalogue = &request->server->catalogue;
    for (struct kind_walk walk = {0}; catalogue_next_kind(catalogue, &walk);)
        kind_count++;
    while (object_types[type_count])
        type_count++;

    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 2);
    pack_array_field(packer, "kinds", kind_count);
    struct kind_walk walk = {0};
    for (size_t i = 0; i < kind_count; i++)
        declaration_pack(packer, &catalogue_next_kind(catalogue, &walk)->declaration);
    pack_array_field(packer, "types", type_count);
    for (size_t i = 0; i < type_count; i++)
        declaration_pack(packer, &object_types[i]->declaration);
    return LK_OK;
}

/* Counts the user's named objects and the connection's own, and packs them if there is a packer. */
static size_t list_objects(const struct connection *connection, msgpack_packer *packer)
{
    size_t count = 0;
    for (const struct named *named = connection->server->names; named; named = named->hh.next) {
        if (named->key.user != connection->account->user)
            continue;
        count++;
        if (packer)
            pack_object(packer, named->object, named->key.text, 0);
    }
    for (const struct handle *handle = connection->handles; handle; handle = handle->hh.next) {
        if (!handle->object->type)
            continue;
        count++;
        if (packer)
            pack_object(packer, handle->object, NULL, handle->id);
    }
    return count;
}

lk_status method_objects(struct request *request)
{
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_array(packer, list_objects(request->connection, NULL));
    list_objects(request->connection, packer);
    return LK_OK;
}
