/* lkd: sets the parts up, runs the loop until a signal comes or the command ends, and takes them down. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/options.h"
#include "daemon/server/server.h"

/* As in a shell. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL = 128 };

/* How long stopping waits for work in the thread pool. The driver needs the rest of a second to let go. */
enum { STOP_MS = 400 };

/* Then SIGALRM ends a daemon whose driver never lets go. */
enum { LAST_RESORT_S = 8 };

static const int stop_signals[] = {SIGTERM, SIGINT, SIGHUP};
enum { STOP_SIGNALS = sizeof stop_signals / sizeof *stop_signals };

static struct {
    struct options options;
    struct listener listener;
    struct server server;
    uv_signal_t signals[STOP_SIGNALS];
    uv_process_t command;
    uv_timer_t patience;
    bool command_tried, command_runs;
    int exit_status;
} lkd;

/* The socket is gone and the clients know. What is still being converted or freed ends with the process. */
static void stop_waiting(uv_timer_t *timer)
{
    (void)timer;
    log_close();
    backend_abandon(lkd.server.backend);
    _exit(lkd.exit_status);
}

static void drained(void)
{
    alarm(LAST_RESORT_S);
    server_stop(&lkd.server);
    uv_timer_init(lkd.server.loop, &lkd.patience);
    uv_timer_start(&lkd.patience, stop_waiting, STOP_MS, 0);
    uv_unref((uv_handle_t *)&lkd.patience);
}

static void stop(int exit_status)
{
    if (!lkd.server.drain.begun) {
        lkd.exit_status = exit_status;
        if (lkd.command_tried)
            uv_close((uv_handle_t *)&lkd.command, NULL);
    }
    drain_begin(&lkd.server, drained);
    reload_abandon(&lkd.server);
}

static bool means_reload(int number)
{
    return number == SIGHUP && lkd.options.sources.path;
}

static void signalled(uv_signal_t *handle, int number)
{
    (void)handle;
    if (means_reload(number)) {
        if (!lkd.server.drain.begun)
            reload_ask(&lkd.server, NULL);
        return;
    }
    if (lkd.command_runs)
        uv_process_kill(&lkd.command, number);
    stop(lkd.options.command ? EXIT_SIGNAL + number : EXIT_SUCCESS);
}

static void command_ended(uv_process_t *process, int64_t status, int signal)
{
    (void)process;
    lkd.command_runs = false;
    stop(signal ? EXIT_SIGNAL + signal : (int)status);
}

static void run_command(uv_loop_t *loop, char **command)
{
    uv_stdio_container_t stdio[3];
    for (int fd = 0; fd < 3; fd++)
        stdio[fd] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = fd};
    uv_process_options_t options = {
        .exit_cb = command_ended, .file = command[0], .args = command, .stdio = stdio, .stdio_count = 3};
    int error = uv_spawn(loop, &lkd.command, &options);
    lkd.command_tried = true;
    lkd.command_runs = !error;
    if (error) {
        log_error("cannot run %s: %s", command[0], uv_strerror(error));
        stop(error == UV_ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
    }
}

/* Each connection takes two descriptors, and each shared buffer one. */
static void allow_all_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static void watch_signals(uv_loop_t *loop)
{
    signal(SIGPIPE, SIG_IGN);
    /* If it were ignored, a compiler's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    for (unsigned i = 0; i < STOP_SIGNALS; i++) {
        /* What was ignored, as by nohup, stays so. */
        struct sigaction before;
        if (!means_reload(stop_signals[i]) && sigaction(stop_signals[i], NULL, &before) == 0 &&
            before.sa_handler == SIG_IGN)
            continue;
        uv_signal_init(loop, &lkd.signals[i]);
        uv_signal_start(&lkd.signals[i], signalled, stop_signals[i]);
        uv_unref((uv_handle_t *)&lkd.signals[i]);
    }
}

static lk_status listen_as_set(const struct fixed_settings *fixed, struct cause *cause)
{
    int gpu = ANY_GPU;
    address_parse_gpu(fixed->device, &gpu);
    char own_socket[PATH_MAX];
    address_of_user(gpu, own_socket, sizeof own_socket);
    const char *path = *fixed->socket ? fixed->socket : lkd.options.command ? NULL : own_socket;
    if (listener_open(&lkd.listener, path, fixed->socket_group, cause) != LK_OK)
        return cause->status;
    if (lkd.options.command)
        setenv("LK_SOCKET", lkd.listener.address.sun_path, 1);
    return LK_OK;
}

/* Takes the configuration over. */
static lk_status start(struct configuration *configuration, struct cause *cause)
{
    const struct fixed_settings *fixed = &configuration->settings.fixed;
    struct realtime realtime = {fixed->core, .priority = fixed->priority};
    struct backend_request request = {*fixed->device ? fixed->device : NULL, fixed->sms};
    struct server *server = &lkd.server;
    *server = (struct server){uv_default_loop(), .listener = &lkd.listener, .sources = &lkd.options.sources};
    log_set_level((enum log_level)configuration->settings.log_level);
    watch_signals(server->loop);
    realtime_clear_core(&realtime);
    pool_start(server->loop);
    if (listen_as_set(fixed, cause) == LK_OK &&
        backend_open(backend_names[fixed->backend], &request, &server->backend, cause) == LK_OK)
        return server_start(server, configuration, &realtime, cause);
    configuration_free(configuration);
    return cause->status;
}

static void serve(void)
{
    struct cause state;
    server_listen(&lkd.server);
    cause_set(&state, LK_OK, "listening on %s, with %u workers on %s", lkd.listener.address.sun_path,
              lkd.server.partitions.layout.workers, lkd.server.backend->device);
    log_info("%s", state.text);
    sd_notifyf(false, "READY=1\nSTATUS=%s", state.text);
    if (lkd.options.command)
        run_command(lkd.server.loop, lkd.options.command);
    /* After the command has started, which should not inherit it. */
    allow_all_descriptors();
    log_open();
}

/* systemd does not restart after a mistake, but a directory server, a compiler or a device may come back. */
static int exit_status_for(const struct cause *cause)
{
    lk_status status = cause->status;
    return status == LK_ERR_SYSTEM || status == LK_ERR_MEMORY || status == LK_ERR_DEVICE ? EXIT_FAILURE
                                                                                         : EXIT_USAGE;
}

static void report_failure(const struct cause *cause)
{
    log_error("%s", cause->text);
    sd_notifyf(false, "STATUS=%s", cause->text);
}

static void started(const struct cause *cause)
{
    if (cause->status == LK_OK) {
        serve();
        return;
    }
    report_failure(cause);
    /* That stays the last line. */
    log_set_level(LEVEL_ERROR);
    stop(exit_status_for(cause));
}

int main(int argc, char **argv)
{
    options_parse(&lkd.options, argc, argv);
    struct configuration *configuration = NULL;
    struct cause cause;
    if (configuration_load(&lkd.options.sources, &configuration, &cause) != LK_OK) {
        log_error("%s", cause.text);
        return exit_status_for(&cause);
    }
    if (lkd.options.only_check) {
        printf("%s is good\n", configuration->path);
        configuration_free(configuration);
        return EXIT_SUCCESS;
    }
    if (start(configuration, &cause) == LK_OK) {
        trimming_start(&lkd.server);
        reload_start(&lkd.server, started);
        uv_run(lkd.server.loop, UV_RUN_DEFAULT);
        log_close();
    } else {
        report_failure(&cause);
        lkd.exit_status = EXIT_FAILURE;
    }
    server_destroy(&lkd.server);
    listener_close(&lkd.listener);
    backend_close(lkd.server.backend);
    return lkd.exit_status;
}
