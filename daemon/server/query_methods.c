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

struct jobs {
    int64_t active, done;
};

/* Adds a partition's jobs to `jobs`. */
static void count_jobs(const struct server *server, unsigned partition, struct jobs *jobs)
{
    /* In this order, a job that begins and ends between the two loads cannot make `active` negative. */
    int64_t ended = (int64_t)server->dispatcher->counts[partition].ended;
    int64_t submitted = (int64_t)server->dispatcher->counts[partition].submitted;
    jobs->active += submitted - ended;
    jobs->done += ended;
}

static void pack_jobs(msgpack_packer *packer, struct jobs jobs)
{
    pack_integer_field(packer, "jobs_active", jobs.active);
    pack_integer_field(packer, "jobs_done", jobs.done);
}

static void pack_partitions(msgpack_packer *packer, const struct server *server)
{
    msgpack_pack_array(packer, server->partitions->count);
    for (unsigned i = 0; i < server->partitions->count; i++) {
        const struct partition *partition = &server->partitions->list[i];
        msgpack_pack_map(packer, 5);
        pack_text_field(packer, "name", partition->name);
        pack_integer_field(packer, "sms", partition->workers);
        pack_array_field(packer, "workers", partition->workers);
        for (unsigned w = 0; w < partition->workers; w++)
            msgpack_pack_unsigned_int(packer, partition->first_worker + w);
        struct jobs jobs = {0};
        count_jobs(server, i, &jobs);
        pack_jobs(packer, jobs);
    }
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
    struct jobs jobs = {0};
    for (unsigned i = 0; i < server->partitions->count; i++)
        count_jobs(server, i, &jobs);

    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 15);
    pack_versions(packer);
    pack_text_field(packer, "backend", server->backend->name);
    pack_text_field(packer, "device", server->backend->device);
    pack_integer_field(packer, "pid", getpid());
    pack_real_field(packer, "uptime_s", (double)(clock_ns() - server->started_ns) / 1e9);
    pack_integer_field(packer, "sms", server->backend->workers);
    pack_integer_field(packer, "connections", connections);
    pack_integer_field(packer, "objects", server->memory.objects);
    pack_integer_field(packer, "plans", server->memory.plans);
    pack_jobs(packer, jobs);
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
    size_t count;
    struct log_entry entries[];
};

static lk_status read_log(struct request *request)
{
    struct backend *backend = request->server->backend;
    struct log *log = request->state =
        malloc(sizeof *log + sizeof *log->entries * backend->workers * LOG_ENTRIES);
    if (!log)
        return out_of_memory(&request->cause);
    return workers_read_log(backend, log->entries, &log->count, &request->cause);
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
    return request_defer(request, read_log, reply_log);
}
