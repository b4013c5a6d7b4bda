#include "daemon/server/reload.h"

#include <systemd/sd-daemon.h>
#include <utlist.h>

#include "daemon/config/fit.h"
#include "daemon/log.h"
#include "daemon/server/methods.h"
#include "daemon/server/rights.h"

lk_status reload_adopt(struct server *server, struct configuration *configuration, struct cause *cause)
{
    struct partitions changed = server->partitions;
    if (fit_partitions(&changed, configuration, cause) != LK_OK ||
        backend_provide(server->backend, changed.layout.workers, cause) != LK_OK)
        return cause->status;
    server->partitions = changed;
    for (unsigned i = 0; i < configuration->partition_count; i++) {
        struct wanted_partition *wanted = &configuration->partitions[i];
        partition_take_allow(server, (unsigned)partitions_find(&changed, wanted->name, strlen(wanted->name)),
                             &wanted->allow);
    }
    configuration_free(server->configuration);
    server->configuration = configuration;
    log_set_level((enum log_level)configuration->settings.log_level);
    rights_review(server);
    return LK_OK;
}

bool reload_awaits_restart(const struct server *server, const struct setting *row, struct cause *warning)
{
    if (!setting_needs_restart(row, &server->started_with, &server->configuration->settings.fixed))
        return false;
    cause_set(warning, LK_OK, "the configuration's new %s waits for a restart", row->name);
    return true;
}

static void read_configuration(uv_work_t *work)
{
    struct server *server = container_of(work, struct server, reloading.work);
    struct reloading *reloading = &server->reloading;
    reloading->cause.status = configuration_load(server->sources, &reloading->read, &reloading->cause);
}

/* `cause` comes with the outcome so far. */
static lk_status put_in_force(struct server *server, struct cause *cause)
{
    struct reloading *reloading = &server->reloading;
    if (server->drain.begun) {
        configuration_free(reloading->read);
        return refuse_in_stop(cause);
    }
    if (cause->status != LK_OK || reload_adopt(server, reloading->read, cause) != LK_OK) {
        configuration_free(reloading->read);
        reloading->failed++;
        cause_set(cause, cause->status, "%s; the old settings stay in force", cause->text);
        log_error("cannot reload: %s", cause->text);
        return cause->status;
    }
    reloading->done++;
    log_info("reloaded %s", server->sources->path);
    struct cause warning;
    for (unsigned i = 0; i < SETTINGS; i++)
        if (reload_awaits_restart(server, &setting_rows[i], &warning))
            log_warning("%s", warning.text);
    return LK_OK;
}

static void begin(struct server *server);

static void make_way(struct server *server)
{
    server->reloading.in_this = NULL;
    server->reloading.under_way = false;
    if (server->reloading.wanted)
        begin(server);
}

static void conclude(struct server *server, struct cause *outcome)
{
    struct cause cause = *outcome;
    lk_status status = put_in_force(server, &cause);
    listed_finish(server, status == LK_OK);
    if (!server->drain.begun)
        sd_notify(false, "READY=1");
    struct request *waiting = server->reloading.in_this, *request, *later;
    make_way(server);
    if (status == LK_OK && !waiting)
        arranging_ask(server, SHARED_PARTITION, NULL);
    DL_FOREACH_SAFE (waiting, request, later) {
        request->cause = cause;
        if (status == LK_OK)
            arranging_ask(server, SHARED_PARTITION, request);
        else
            request_continue(request, status);
    }
    server_tidy(server);
}

static void configuration_read(uv_work_t *work, int failure)
{
    (void)failure;
    struct server *server = container_of(work, struct server, reloading.work);
    struct reloading *reloading = &server->reloading;
    /* Partitions that do not fit should not cost the workers a pause first. */
    struct partitions trial = server->partitions;
    if (reloading->cause.status == LK_OK &&
        fit_partitions(&trial, reloading->read, &reloading->cause) == LK_OK)
        listed_build(server, reloading->read, conclude);
    else
        conclude(server, &reloading->cause);
}

static void begin(struct server *server)
{
    struct reloading *reloading = &server->reloading;
    reloading->in_this = reloading->in_next;
    reloading->in_next = NULL;
    reloading->under_way = true;
    reloading->wanted = false;
    if (!server->drain.begun)
        sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%ju", (uintmax_t)(clock_ns() / 1000));
    uv_queue_work(server->loop, &reloading->work, read_configuration, configuration_read);
}

static void conclude_start(struct server *server, struct cause *cause)
{
    bool goes_on = !server->drain.begun;
    listed_finish(server, goes_on && cause->status == LK_OK);
    if (goes_on)
        server->reloading.started(cause);
    make_way(server);
    server_tidy(server);
}

void reload_start(struct server *server, void (*started)(const struct cause *cause))
{
    server->reloading.started = started;
    server->reloading.under_way = true;
    listed_build(server, server->configuration, conclude_start);
}

void reload_abandon(struct server *server)
{
    struct reloading *reloading = &server->reloading;
    struct request *waiting = reloading->in_this, *request, *later;
    DL_CONCAT(waiting, reloading->in_next);
    reloading->in_this = reloading->in_next = NULL;
    reloading->wanted = false;
    server->listed.abandoned = true;
    DL_FOREACH_SAFE (waiting, request, later)
        request_continue(request, refuse_in_stop(&request->cause));
}

void reload_ask(struct server *server, struct request *request)
{
    struct reloading *reloading = &server->reloading;
    if (request)
        DL_APPEND(reloading->in_next, request);
    reloading->wanted = true;
    if (!reloading->under_way)
        begin(server);
}

lk_status method_reload(struct request *request)
{
    if (!request->connection->is_admin)
        return fail(&request->cause, LK_ERR_DENIED, "only an administrator may reload");
    if (!request->server->sources->path)
        return fail(&request->cause, LK_ERR_NOT_FOUND,
                    "lkd has no file to reload: start it with --config FILE");
    if (request->server->drain.begun)
        return refuse_in_stop(&request->cause);
    reload_ask(request->server, request);
    return LK_PENDING;
}
