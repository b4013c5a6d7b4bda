/* The methods that load, unload and list modules. */
#include <stdlib.h>

#include "daemon/log.h"
#include "daemon/server/arguments.h"
#include "daemon/server/methods.h"
#include "daemon/server/rights.h"

static void pack_module(msgpack_packer *packer, const struct object *object, const struct own_watch *watches)
{
    const struct module *module = module_of(object);
    msgpack_pack_map(packer, 6);
    pack_text_field(packer, "name", module->name);
    pack_text_field(packer, "file", module->code.file);
    pack_integer_field(packer, "owner", object->account->user);
    pack_real_field(packer, "build_us", (double)module->build_ns / 1000);
    pack_real_field(packer, "pause_us", (double)module->code.pause_ns / 1000);
    pack_array_field(packer, "kernels", module->code.count);
    for (unsigned i = 0; i < module->code.count; i++) {
        msgpack_pack_map(packer, 6);
        pack_text_field(packer, "name", module->code.names[i]);
        pack_integer_field(packer, "tiles", (int64_t)watches[i].tiles);
        pack_real_field(packer, "mean_us",
                        watches[i].tiles ? (double)watches[i].total_ns / 1000 / (double)watches[i].tiles : 0);
        pack_integer_field(packer, "long_tiles", (int64_t)watches[i].long_tiles);
        pack_real_field(packer, "longest_us", (double)watches[i].longest_ns / 1000);
        pack_boolean_field(packer, "hurts", watch_shows_harm(watches[i]));
    }
}

/* ---- Loading. Others may load, and rights may change, while a slow part runs. ---- */

static lk_status compile(struct request *request)
{
    struct text source;
    if (text_decode("the source", request_param(request, 1), &source, &request->cause) != LK_OK)
        return request->cause.status;
    return module_compile(request->object, source, &request->cause);
}

static lk_status install(struct request *request)
{
    return module_install(request->object, &request->cause);
}

static lk_status check(struct request *request)
{
    if (rights_check_modules(request) != LK_OK)
        return request->cause.status;
    return catalogue_check(&request->server->catalogue, request->object, &request->cause);
}

static lk_status publish(struct request *request)
{
    static const struct own_watch unused[MAX_KERNELS];
    if (check(request) != LK_OK)
        return request->cause.status;
    const struct module *module = module_of(request->object);
    catalogue_add(&request->server->catalogue, request->object, &request->server->dead);
    log_info("%s loaded the module %s, which paused the workers for %.0f us",
             client_words(&request->connection->session.client).text, module->name,
             (double)module->code.pause_ns / 1000);
    pack_module(request_reply(request), request->object, unused);
    return LK_OK;
}

static lk_status compiled(struct request *request)
{
    return check(request) == LK_OK ? request_defer(request, install, publish) : request->cause.status;
}

static void abandon(struct request *request)
{
    module_of(request->object)->code.abandoned = true;
}

lk_status method_load(struct request *request)
{
    struct cause *cause = &request->cause;
    struct account *account = request->connection->account;
    struct text name, file = {0};
    if (rights_check_modules(request) || quota_check(&account->quotas, QUOTA_OBJECTS, 1, cause) ||
        text_decode("the name", request_param(request, 0), &name, cause) ||
        (request_param(request, 2) &&
         text_decode("the file's name", request_param(request, 2), &file, cause)) ||
        !(request->object = module_new(account, ++request->server->last_id, name, file, cause)))
        return cause->status;
    request->lane = LANE_BUILDING;
    request->hang_up = abandon;
    return request_defer(request, compile, compiled);
}

lk_status method_unload(struct request *request)
{
    struct server *server = request->server;
    struct text name;
    if (rights_check_modules(request) ||
        text_decode("the name", request_param(request, 0), &name, &request->cause))
        return request->cause.status;
    struct object *module = catalogue_find(&server->catalogue, name.at, name.length);
    if (!module)
        return fail(&request->cause, LK_ERR_NOT_FOUND, "there is no module %s (see `lkctl module list`)",
                    quoted(request_param(request, 0)).text);
    log_info("%s unloaded the module %s", client_words(&request->connection->session.client).text,
             module_of(module)->name);
    catalogue_remove(&server->catalogue, module, &server->dead);
    return request_reply_nil(request);
}

/* ---- Listing ---- */

struct survey {
    struct catalogue held;
    struct own_watch watches[MAX_MODULES][MAX_KERNELS];
};

static lk_status read_watches(struct request *request)
{
    struct survey *survey = request->state;
    lk_status status = LK_OK;
    for (unsigned i = 0; status == LK_OK && i < survey->held.count; i++)
        status = module_read_watches(survey->held.modules[i], survey->watches[i], &request->cause);
    return status;
}

static lk_status list_modules(struct request *request)
{
    const struct survey *survey = request->state;
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_array(packer, survey->held.count);
    for (unsigned i = 0; i < survey->held.count; i++)
        pack_module(packer, survey->held.modules[i], survey->watches[i]);
    return LK_OK;
}

static void let_go(struct request *request)
{
    catalogue_clear(&((struct survey *)request->state)->held, &request->server->dead);
}

lk_status method_modules(struct request *request)
{
    struct survey *survey = request->state = calloc(1, sizeof *survey);
    if (!survey)
        return out_of_memory(&request->cause);
    survey->held = request->server->catalogue;
    for (unsigned i = 0; i < survey->held.count; i++)
        object_ref(survey->held.modules[i]);
    request->let_go = let_go;
    return survey->held.count ? request_defer(request, read_watches, list_modules) : list_modules(request);
}
