#include "daemon/server/listed.h"

#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/config/module_files.h"
#include "daemon/log.h"
#include "daemon/server/server.h"

/* What systemd is asked to wait for each compiling and each installing. It is more than cc may take. */
enum { STEP_SECONDS = 90 };

/* The line of the configuration in force that this very module was made from, or NULL. */
static const struct wanted_module *origin(const struct server *server, const struct object *module)
{
    const struct wanted_module *wanted = module_files_find(server->configuration, module_of(module)->name);
    return wanted && wanted->object_id == module->program.id ? wanted : NULL;
}

static lk_status keep_or_make(struct server *server, unsigned index, struct cause *cause)
{
    struct listed *listed = &server->listed;
    struct wanted_module *wanted = &listed->configuration->modules[index];
    struct text name = {wanted->name, strlen(wanted->name)}, file = {wanted->path, strlen(wanted->path)};
    struct object *module = catalogue_find(&server->catalogue, name.at, name.length);
    const struct wanted_module *former = module ? origin(server, module) : NULL;
    listed->fresh[index] = !former || former->length != wanted->length ||
                           memcmp(former->source, wanted->source, wanted->length) != 0;
    struct account *account = memory_account(&server->memory, geteuid());
    if (!account)
        return out_of_memory(cause);
    module =
        listed->fresh[index] ? module_new(account, ++server->last_id, name, file, cause) : object_ref(module);
    if (!module)
        return cause->status;
    listed->modules[index] = module;
    wanted->object_id = module->program.id;
    return LK_OK;
}

/* A client's module gives way only if it stands in for one that was listed. */
static lk_status join_next(struct server *server, unsigned index, struct cause *cause)
{
    struct listed *listed = &server->listed;
    const char *name = listed->configuration->modules[index].name;
    if (catalogue_find(&server->catalogue, name, strlen(name)) &&
        !module_files_find(server->configuration, name))
        return fail(cause, LK_ERR_EXISTS,
                    "a client has loaded a module \"%s\": unload that, or rename the file", name);
    if (catalogue_check(&listed->next, listed->modules[index], cause) != LK_OK)
        return cause->status;
    catalogue_add(&listed->next, listed->modules[index], &server->dead);
    return LK_OK;
}

static lk_status build_one(struct server *server, unsigned index, struct cause *cause)
{
    const struct listed *listed = &server->listed;
    const struct wanted_module *wanted = &listed->configuration->modules[index];
    if (!listed->fresh[index])
        return LK_OK;
    if (listed->abandoned)
        return refuse_in_stop(cause);
    sd_notifyf(false, "EXTEND_TIMEOUT_USEC=%d", STEP_SECONDS * 1000000);
    if (listed->compiled)
        return module_install(listed->modules[index], cause);
    return module_compile(listed->modules[index], (struct text){wanted->source, wanted->length}, cause);
}

/* Stops at the first failure, and blames its line. */
static bool for_each(struct server *server, lk_status (*step)(struct server *, unsigned, struct cause *))
{
    struct listed *listed = &server->listed;
    for (unsigned i = 0; listed->cause.status == LK_OK && i < listed->configuration->module_count; i++)
        if ((listed->cause.status = step(server, i, &listed->cause)) != LK_OK)
            configuration_blame(listed->configuration, listed->configuration->modules[i].line,
                                &listed->cause);
    return listed->cause.status == LK_OK;
}

/* Afresh after each slow part, since clients load and unload meanwhile. */
static bool compose_next(struct server *server)
{
    struct listed *listed = &server->listed;
    catalogue_clear(&listed->next, &server->dead);
    for (unsigned i = 0; i < server->catalogue.count; i++) {
        struct object *module = server->catalogue.modules[i];
        if (!origin(server, module) && !module_files_find(listed->configuration, module_of(module)->name))
            catalogue_add(&listed->next, module, &server->dead);
    }
    return for_each(server, join_next);
}

static void build_all(uv_work_t *work)
{
    for_each(container_of(work, struct server, listed.work), build_one);
}

/* All are compiled and checked before any is installed, which pauses a GPU's workers. */
static void all_built(uv_work_t *work, int failure)
{
    (void)failure;
    struct server *server = container_of(work, struct server, listed.work);
    struct listed *listed = &server->listed;
    if (compose_next(server) && !listed->compiled) {
        listed->compiled = true;
        uv_queue_work(server->loop, work, build_all, all_built);
    } else {
        listed->built(server, &listed->cause);
    }
}

void listed_build(struct server *server, struct configuration *configuration,
                  void (*built)(struct server *server, struct cause *cause))
{
    struct listed *listed = &server->listed;
    *listed = (struct listed){.configuration = configuration, .built = built, .abandoned = listed->abandoned};
    if (for_each(server, keep_or_make) && memchr(listed->fresh, true, sizeof listed->fresh)) {
        uv_queue_work(server->loop, &listed->work, build_all, all_built);
    } else {
        compose_next(server);
        built(server, &listed->cause);
    }
}

static void log_changes(const struct catalogue *old, const struct listed *listed)
{
    for (unsigned i = 0; i < old->count; i++) {
        const char *name = module_of(old->modules[i])->name;
        if (!catalogue_find(&listed->next, name, strlen(name)))
            log_info("the configuration unloaded the module %s", name);
    }
    for (unsigned i = 0; i < listed->configuration->module_count; i++) {
        const struct module *module = module_of(listed->modules[i]);
        if (listed->fresh[i])
            log_info("the configuration loaded the module %s, which paused the workers for %.0f us",
                     module->name, (double)module->code.pause_ns / 1000);
    }
}

void listed_finish(struct server *server, bool in_force)
{
    struct listed *listed = &server->listed;
    if (in_force) {
        struct catalogue old = server->catalogue;
        log_changes(&old, listed);
        server->catalogue = listed->next;
        listed->next = old;
    }
    catalogue_clear(&listed->next, &server->dead);
    for (unsigned i = 0; i < MAX_MODULES; i++) {
        object_unref(listed->modules[i], &server->dead);
        listed->modules[i] = NULL;
    }
}
