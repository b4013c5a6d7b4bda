#include "daemon/server/warden.h"

#include <errno.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/server/fault.h"

enum {
    TICK_MS = 100, /* how soon a fault is noticed, and how often an idle daemon wakes */
    /* Between probes. Each costs a job that runs just then a roll call, which is a microsecond or two. */
    ROUND_MS = 1000,
    ROUNDS_A_WATCHDOG = 4,
};

static void *keep_checking(void *argument)
{
    struct server *server = argument;
    struct warden *warden = &server->warden;
    while (TEMP_FAILURE_RETRY(sem_wait(&warden->bell)) == 0 && warden->checking) {
        warden->health.status = server->backend->ops->check(server->backend, &warden->health);
        dispatcher_return(server->dispatcher, &warden->check);
    }
    return NULL;
}

static void device_checked(struct errand *errand)
{
    struct server *server = container_of(errand, struct server, warden.check);
    struct warden *warden = &server->warden;
    /* A fault poisons the process. */
    if (warden->health.status != LK_OK)
        fault_exit(server, warden->health.text, BLAME_ALL);
    warden->checking = false;
    warden->device_answered = true;
    server_tidy(server);
}

static void workers_failed(struct errand *failing)
{
    struct dispatcher *dispatcher = container_of(failing, struct dispatcher, failing);
    fault_exit(dispatcher->context, dispatcher->presence.failure.text, BLAME_ALL);
}

static void probe_returned(struct errand *errand)
{
    struct server *server = container_of(errand, struct server, warden.probe.errand);
    struct warden *warden = &server->warden;
    if (warden->has_watchdog && (warden->device_answered || !server->backend->ops->check))
        sd_notify(false, "WATCHDOG=1");
    warden->probing = warden->device_answered = false;
}

static void blame_silence(struct server *server, double seconds)
{
    const struct layout *layout = &server->partitions.layout;
    uint64_t roll = server->warden.probe.roll;
    unsigned worker =
        roll ? workers_first_silent(server->backend, roll, 0, layout->workers) : layout->workers;
    struct cause why;
    if (worker < layout->workers)
        cause_set(&why, LK_ERR_FAULT, "a tile on worker %u has not ended in %g s", worker, seconds);
    else
        cause_set(&why, LK_ERR_FAULT, "the dispatcher has been stuck for %g s", seconds);
    fault_exit(server, why.text, BLAME_STUCK);
}

static void tick(uv_timer_t *timer)
{
    struct server *server = container_of(timer, struct server, warden.timer);
    struct warden *warden = &server->warden;
    slicing_sample(&server->slicing, word_load(&server->backend->mailbox->stalled_ns), clock_ns());
    trimming_tend(server);
    if (server->backend->ops->check && !warden->checking) {
        warden->checking = true;
        sem_post(&warden->bell);
    }

    uint64_t limit_ns = server->configuration->settings.tile_limit_ns;
    uint64_t waited_ns = ++warden->ticks * warden->tick_ms * 1000000;
    if (warden->probing && waited_ns >= limit_ns)
        blame_silence(server, (double)limit_ns / 1e9);
    if (!warden->probing && (warden->ticks >= warden->round_ticks || waited_ns >= limit_ns)) {
        warden->probing = true;
        warden->ticks = 0;
        dispatcher_probe(server->dispatcher, &warden->probe, probe_returned);
    }
}

lk_status warden_start(struct server *server, struct cause *cause)
{
    struct warden *warden = &server->warden;
    warden->check.returned = device_checked;
    sem_init(&warden->bell, 0, 0);
    int error = pthread_create(&warden->checker, NULL, keep_checking, server);
    if (error)
        return fail(cause, LK_ERR_SYSTEM, "cannot start a thread: %s", strerror(error));
    pthread_setname_np(warden->checker, "lkd-warden");

    uint64_t watchdog_us = 0, round_ms = ROUND_MS;
    warden->has_watchdog = sd_watchdog_enabled(false, &watchdog_us) > 0;
    if (warden->has_watchdog)
        round_ms = ns_least(round_ms, divide_up(watchdog_us, 1000 * ROUNDS_A_WATCHDOG));
    warden->tick_ms = ns_least(TICK_MS, round_ms);
    warden->round_ticks = round_ms / warden->tick_ms;
    server->dispatcher->failing.returned = workers_failed;
    uv_timer_init(server->loop, &warden->timer);
    uv_timer_start(&warden->timer, tick, warden->tick_ms, warden->tick_ms);
    return LK_OK;
}

void warden_stop(struct server *server, uv_close_cb stopped)
{
    struct warden *warden = &server->warden;
    sem_post(&warden->bell);
    pthread_join(warden->checker, NULL);
    sem_destroy(&warden->bell);
    uv_close((uv_handle_t *)&warden->timer, stopped);
}
