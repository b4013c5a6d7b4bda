#include "daemon/server/listener.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "daemon/log.h"
#include "protocol/message.h"

enum { PAUSE_MS = 100 };

static lk_status refuse(const char *doing, const char *path, struct cause *cause)
{
    return fail(cause, LK_ERR_SYSTEM, "cannot %s %s: %s", doing, path, strerror(errno));
}

static lk_status refuse_live(const struct listener *listener, struct cause *cause)
{
    return fail(cause, LK_ERR_EXISTS, "a daemon already listens on %s: stop it, or pick another --socket",
                listener->address.sun_path);
}

/* Without the lock, two daemons that start together could each take the other's socket for a stale one. */
static lk_status take_lock(struct listener *listener, struct cause *cause)
{
    snprintf(listener->lock_path, sizeof listener->lock_path, "%s.lock", listener->address.sun_path);
    for (;;) {
        int fd = open(listener->lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
        if (fd < 0)
            return refuse("create", listener->lock_path, cause);
        struct stat held;
        if (flock(fd, LOCK_EX | LOCK_NB) != 0 || fstat(fd, &held) != 0) {
            lk_status status = errno == EWOULDBLOCK ? refuse_live(listener, cause)
                                                    : refuse("lock", listener->lock_path, cause);
            close(fd);
            return status;
        }
        if (held.st_nlink > 0) {
            listener->lock = fd;
            return LK_OK;
        }
        /* A daemon that was stopping removed the file meanwhile. */
        close(fd);
    }
}

static lk_status clear_stale(struct listener *listener, struct cause *cause)
{
    const char *path = listener->address.sun_path;
    struct stat about;
    if (lstat(path, &about) != 0)
        return LK_OK;
    if (!S_ISSOCK(about.st_mode))
        return fail(cause, LK_ERR_EXISTS, "%s exists and is not a socket: pick another --socket", path);
    int fd = address_connect(&listener->address);
    if (fd >= 0) {
        close(fd);
        return refuse_live(listener, cause);
    }
    return errno == ECONNREFUSED && unlink(path) == 0 ? LK_OK : refuse("replace", path, cause);
}

static lk_status bind_socket(struct listener *listener, gid_t group, struct cause *cause)
{
    const char *path = listener->address.sun_path;
    listener->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    listener->bound = listener->fd >= 0 && bind(listener->fd, (struct sockaddr *)&listener->address,
                                                sizeof listener->address) == 0;
    /* Nobody can connect before listen(), so the group and the mode are in time. */
    if (listener->bound && group != NO_GROUP && lchown(path, (uid_t)-1, group) != 0)
        return refuse("set the group of", path, cause);
    if (!listener->bound || chmod(path, group == NO_GROUP ? 0600 : 0660) != 0 ||
        listen(listener->fd, SOMAXCONN) != 0)
        return refuse("listen on", path, cause);
    return LK_OK;
}

static lk_status choose_private(struct listener *listener, gid_t group, struct cause *cause)
{
    char folder[] = "/tmp/lkd-XXXXXX", path[sizeof folder + 16];
    if (!mkdtemp(folder))
        return refuse("create", folder, cause);
    memcpy(listener->folder, folder, sizeof folder);
    if (group != NO_GROUP && chmod(folder, 0711) != 0)
        return refuse("open up", folder, cause);
    snprintf(path, sizeof path, "%s/lkd.sock", folder);
    return address_from_path(path, &listener->address, cause);
}

static lk_status take_passed(struct listener *listener, int count, struct cause *cause)
{
    int fd = SD_LISTEN_FDS_START;
    if (count != 1 || sd_is_socket_unix(fd, SOCK_STREAM, true, NULL, 0) <= 0)
        return fail(cause, LK_ERR_ARGUMENT,
                    "systemd must pass one socket: a ListenStream= path, with Accept=no");
    /* One byte less, so that the path keeps its NUL. */
    if (getsockname(fd, (struct sockaddr *)&listener->address, &(socklen_t){sizeof listener->address - 1}) !=
            0 ||
        fcntl(fd, F_SETFL, O_NONBLOCK) != 0)
        return refuse("use", "systemd's socket", cause);
    listener->fd = fd;
    return LK_OK;
}

lk_status listener_open(struct listener *listener, const char *path, gid_t group, struct cause *cause)
{
    *listener = (struct listener){.fd = -1, .lock = -1, .spare = -1};
    int passed = sd_listen_fds(true);
    if (passed)
        return take_passed(listener, passed, cause);
    lk_status status =
        path ? address_from_path(path, &listener->address, cause) : choose_private(listener, group, cause);
    if (status == LK_OK && take_lock(listener, cause) == LK_OK && clear_stale(listener, cause) == LK_OK &&
        bind_socket(listener, group, cause) == LK_OK)
        return LK_OK;
    listener_close(listener);
    return cause->status;
}

static void resume(uv_timer_t *timer);

static int take_caller(const struct listener *listener)
{
    return accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

static void keep_spare(struct listener *listener)
{
    if (listener->spare < 0)
        listener->spare = eventfd(0, EFD_CLOEXEC);
}

static int send_part(void *fd, const char *data, size_t size)
{
    return send(*(int *)fd, data, size, MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)size ? 0 : -1;
}

void listener_turn_away(int fd, const struct cause *why)
{
    log_warning("turned a client away: %s", why->text);
    pack_farewell(&(msgpack_packer){&fd, send_part}, why);
    close(fd);
}

/* False if the caller still waits. */
static bool turn_away_by_spare(struct listener *listener)
{
    if (listener->spare < 0)
        return false;
    close(listener->spare);
    listener->spare = -1;
    int fd = take_caller(listener);
    if (fd >= 0)
        listener_turn_away(fd,
                           &(struct cause){LK_ERR_LIMIT, "lkd has run out of descriptors: close some "
                                                         "connections, or raise its limit on open files"});
    keep_spare(listener);
    return fd >= 0;
}

static void accept_one(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    struct listener *listener = poll->data;
    keep_spare(listener);
    int fd = take_caller(listener);
    if (fd >= 0) {
        listener->accepted(listener->context, fd);
        return;
    }
    if (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED ||
        ((errno == EMFILE || errno == ENFILE) && turn_away_by_spare(listener)))
        return;
    /* The socket stays readable, and would keep the loop busy. */
    uv_poll_stop(poll);
    uv_timer_start(&listener->pause, resume, PAUSE_MS, 0);
}

static void resume(uv_timer_t *timer)
{
    uv_poll_start(&((struct listener *)timer->data)->poll, UV_READABLE, accept_one);
}

void listener_watch(struct listener *listener, uv_loop_t *loop, void (*accepted)(void *context, int fd),
                    void *context)
{
    listener->accepted = accepted;
    listener->context = context;
    listener->watched = true;
    keep_spare(listener);
    uv_poll_init(loop, &listener->poll, listener->fd);
    uv_timer_init(loop, &listener->pause);
    listener->poll.data = listener->pause.data = listener;
    resume(&listener->pause);
}

void listener_close(struct listener *listener)
{
    if (listener->watched) {
        uv_close((uv_handle_t *)&listener->poll, NULL);
        uv_close((uv_handle_t *)&listener->pause, NULL);
        if (listener->spare >= 0)
            close(listener->spare);
    }
    if (listener->bound)
        unlink(listener->address.sun_path);
    if (listener->fd >= 0)
        close(listener->fd);
    if (listener->lock >= 0) {
        unlink(listener->lock_path);
        close(listener->lock);
    }
    if (*listener->folder)
        rmdir(listener->folder);
    listener->watched = listener->bound = false;
    listener->fd = listener->lock = -1;
    *listener->folder = '\0';
}
