/* The methods that only tell. */
#include "config.h"

#include <unistd.h>
#include <utlist.h>

#include "daemon/server/handles.h"
#include "daemon/server/methods.h"

static void pack_versions(msgpack_packer *packer)
{
    pack_text_field(packer, "version", PACKAGE_VERSION);
    pack_integer_field(packer, "protocol", PROTOCOL_VERSION);
}

lk_status method_version(struct request *request)
{
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 2);
    pack_versions(packer);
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
    msgpack_pack_map(packer, 10);
    pack_text_field(packer, "name", partition->name);
    pack_integer_field(packer, "sms", terms->workers);
    pack_array_field(packer, "workers", terms->workers);
    for (unsigned worker = 0; worker < layout->workers; worker++)
        if (layout->partition_of[worker] == index)
            msgpack_pack_unsigned_int(packer, worker);
    pack_boolean_field(packer, "guard", terms->guard);
    pack_boolean_field(packer, "lend", terms->lend);
    pack_boolean_field(packer, "may_idle", terms->may_idle);
    pack_boolean_field(packer, "stay", !partition->owner);
    pack_real_field(packer, "settle_us", (double)partition->settle_ns / 1000);
    pack_jobs(packer, &server->dispatcher->scheduler.partitions[index].counts);
}

static void pack_partitions(msgpack_packer *packer, const struct server *server)
{
    const struct terms *terms = server->partitions.layout.terms;
    size_t count = 0;
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        count += terms[index].serial != 0;
    msgpack_pack_array(packer, count);
    for (unsigned index = 0; index < MAX_PARTITIONS; index++)
        if (terms[index].serial)
            pack_partition(packer, server, index);
}

static void pack_warnings(msgpack_packer *packer, const struct server *server)
{
    const struct realtime *realtime = &server->dispatcher->realtime;
    unsigned sliced = slicing_percent(&server->slicing, clock_ns());
    pack_array_field(packer, "warnings", realtime->warning_count + (sliced > 0));
    for (unsigned i = 0; i < realtime->warning_count; i++)
        pack_text(packer, realtime->warnings[i].text);
    if (!sliced)
        return;
    char text[160];
    snprintf(text, sizeof text,
             "another process time-slices with lkd, and had the GPU for %u%% of the time: run both under MPS",
             sliced);
    pack_text(packer, text);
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
    msgpack_pack_map(packer, 17 + DISPATCHER_KEYS);
    pack_versions(packer);
    pack_text_field(packer, "backend", server->backend->name);
    pack_text_field(packer, "device", server->backend->device);
    pack_integer_field(packer, "pid", getpid());
    pack_real_field(packer, "uptime_s", (double)(clock_ns() - server->started_ns) / 1e9);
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
    pack_text(packer, "partitions");
    pack_partitions(packer, server);
    return LK_OK;
}

lk_status method_kinds(struct request *request)
{
    size_t kind_count = 0, type_count = 0;
    while (kinds[kind_count])
        kind_count++;
    while (object_types[type_count])
        type_count++;

    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 2);
    pack_array_field(packer, "kinds", kind_count);
    for (size_t i = 0; i < kind_count; i++)
        declaration_pack(packer, &kinds[i]->declaration);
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

struct log {
    unsigned workers;
    size_t count;
    struct log_entry entries[];
};

static lk_status read_log(struct request *request)
{
    struct log *log = request->state;
    return workers_read_log(request->server->backend, log->workers, log->entries, &log->count,
                            &request->cause);
}

static lk_status reply_log(struct request *request)
{
    const struct log *log = request->state;
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_array(packer, log->count);
    for (const struct log_entry *entry = log->entries; entry < log->entries + log->count; entry++) {
        msgpack_pack_map(packer, 7);
        pack_integer_field(packer, "worker", entry->worker);
        pack_integer_field(packer, "plan", (int64_t)entry->plan);
        pack_integer_field(packer, "slot", (int64_t)entry->slot);
        pack_integer_field(packer, "job", (int64_t)entry->job);
        pack_integer_field(packer, "tiles", (int64_t)entry->tiles);
        pack_integer_field(packer, "began_ns", (int64_t)entry->began_ns);
        pack_integer_field(packer, "ended_ns", (int64_t)entry->ended_ns);
    }
    return LK_OK;
}

lk_status method_log(struct request *request)
{
    unsigned workers = request->server->partitions.layout.workers;
    struct log *log = request->state = malloc(sizeof *log + sizeof *log->entries * workers * LOG_ENTRIES);
    if (!log)
        return out_of_memory(&request->cause);
    log->workers = workers;
    return request_defer(request, read_log, reply_log);
}
