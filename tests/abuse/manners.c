#include "tests/abuse/manners.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "client/client.h"
#include "protocol/clock.h"
#include "tests/abuse/work.h"

enum {
    MOST_DESCRIPTORS = 253, /* that Linux lets one message carry */
    USUAL_DESCRIPTORS = 1024,
    IDLE_CONNECTIONS = 1000,
    SCRIBBLER_DEPTH = 32,
    SCRIBBLER_LIFE_NS = 20000000,
};

static void limit_descriptors(rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){MIN(most, limit.rlim_max), limit.rlim_max});
}

/* ---- Those that pour the same requests into a socket, round and round ---- */

struct pourer {
    lk_client *client;
    msgpack_sbuffer requests;
    msgpack_packer packer;
    size_t piece; /* the most bytes in one send */
    bool deaf, floods;
};

static void pourer_open(struct pourer *pourer, const struct daemon *daemon)
{
    pourer->client = daemon_connect(daemon, "socket");
    msgpack_packer_init(&pourer->packer, &pourer->requests, msgpack_sbuffer_write);
}

static void add_query(struct pourer *pourer, const char *method)
{
    pack_request(&pourer->packer, 0, method, 0);
}

/* Begins a request whose first param is a plan or an object. */
static void add_request(struct pourer *pourer, const char *method, const void *held, unsigned params)
{
    pack_request(&pourer->packer, 0, method, params);
    msgpack_pack_uint64(&pourer->packer, ((const struct held *)held)->handle);
}

static lk_buffer *shared_buffer(lk_client *client, size_t bytes)
{
    lk_buffer *buffer = NULL;
    must(client, lk_buffer_create(client, LK_SHARED, bytes, &buffer));
    return buffer;
}

/* Gives how many bytes went. */
static size_t send_some(int fd, struct iovec bytes, int descriptor)
{
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
    } control = {{CMSG_LEN(MOST_DESCRIPTORS * sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &bytes, .msg_iovlen = 1};
    if (descriptor >= 0) {
        for (size_t i = 0; i < MOST_DESCRIPTORS; i++)
            memcpy(CMSG_DATA(&control.header) + i * sizeof descriptor, &descriptor, sizeof descriptor);
        message.msg_control = &control;
        message.msg_controllen = control.header.cmsg_len;
    }
    ssize_t sent = sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != ETOOMANYREFS)
        die("a rude client cannot send: %s", strerror(errno));
    return sent < 0 ? 0 : (size_t)sent;
}

static void pour(struct pourer *pourer, _Atomic uint64_t *deeds)
{
    static char answers[1 << 16];
    int descriptor = pourer->floods ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    if (pourer->floods && descriptor < 0)
        die("cannot open /dev/null: %s", strerror(errno));
    struct pollfd watched = {lk_descriptor(pourer->client),
                             .events = pourer->deaf ? POLLOUT : POLLOUT | POLLIN};
    for (size_t at = 0; poll(&watched, 1, -1) >= 0; at %= pourer->requests.size) {
        if (watched.revents & POLLHUP)
            die("lkd has hung up on a client that broke no rule");
        if (watched.revents & POLLIN)
            recv(watched.fd, answers, sizeof answers, MSG_DONTWAIT);
        struct iovec bytes = {pourer->requests.data + at, MIN(pourer->piece, pourer->requests.size - at)};
        size_t sent = send_some(watched.fd, bytes, descriptor);
        at += sent;
        *deeds += pourer->floods && sent ? MOST_DESCRIPTORS : sent;
    }
}

static void pour_small_requests(const struct daemon *daemon, _Atomic uint64_t *deeds, bool deaf)
{
    struct pourer pourer = {.piece = SIZE_MAX, .deaf = deaf};
    pourer_open(&pourer, daemon);
    lk_plan *plan = NULL;
    must(pourer.client, lk_plan_noop(pourer.client, lk_on_partition(lk_policy_default(), "shared"), &plan));
    for (int i = 0; i < 1024; i++) {
        if (one_in(4))
            add_request(&pourer, "run", plan, 1);
        else
            add_query(&pourer, one_in(4) ? "status" : "version");
    }
    pour(&pourer, deeds);
}

static void never_read(const struct daemon *daemon, _Atomic uint64_t *deeds)
{
    pour_small_requests(daemon, deeds, true);
}

static void chatter(const struct daemon *daemon, _Atomic uint64_t *deeds)
{
    pour_small_requests(daemon, deeds, false);
}

/* Short requests, and a long one that is incomplete most of the time. */
static void dribble(const struct daemon *daemon, _Atomic uint64_t *deeds)
{
    static const char data[4096];
    struct pourer pourer = {.piece = 1};
    pourer_open(&pourer, daemon);
    for (int i = 0; i < 64; i++)
        add_query(&pourer, "version");
    add_request(&pourer, "write", shared_buffer(pourer.client, sizeof data), 3);
    msgpack_pack_int(&pourer.packer, 0);
    msgpack_pack_bin_with_body(&pourer.packer, data, sizeof data);
    pour(&pourer, deeds);
}

/* Each request brings descriptors, and asks for one. */
static void flood(const struct daemon *daemon, _Atomic uint64_t *deeds)
{
    /* The limit also holds for a user's descriptors in flight, and lkd is the same user here. */
    limit_descriptors(USUAL_DESCRIPTORS);
    struct pourer pourer = {.piece = SIZE_MAX, .floods = true};
    pourer_open(&pourer, daemon);
    add_request(&pourer, "map", shared_buffer(pourer.client, 1), 1);
    pour(&pourer, deeds);
}

/* ---- The scribbler ---- */

static void scribble_over(void *memory, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        ((volatile char *)memory)[i] = (char)random();
}

static void scribble_within(void *memory, size_t bytes)
{
    size_t at = pick(bytes), length = 1 + pick(64);
    scribble_over((char *)memory + at, MIN(length, bytes - at));
}

/* Spares the sequences, so that lkd goes on taking entries. */
static void scribble_once(lk_client *client, const struct work *work)
{
    struct ring *ring = client->ring;
    const lk_buffer *buffer = one_in(2) ? work->in.buffer : work->out.buffer;
    if (buffer)
        scribble_within(lk_buffer_data(buffer), lk_buffer_size(buffer));
    scribble_within(ring->submissions[(client->submitted - pick(SCRIBBLER_DEPTH)) % RING_ENTRIES].body,
                    ENTRY_BODY);
    scribble_within(ring->completions[pick(RING_ENTRIES)].body, ENTRY_BODY);
    scribble_over(one_in(2) ? &ring->daemon_sleeps : &ring->client_sleeps, sizeof(uint32_t));
}

/* It keeps jobs running under its scribbles for a while, and then wrecks the whole ring, and starts anew. */
static void scribble(const struct daemon *daemon, _Atomic uint64_t *deeds)
{
    for (;;) {
        lk_client *client = daemon_connect(daemon, "ring");
        const struct work_kind *kind = &work_kinds[pick(WORK_KINDS)];
        struct work *work = work_make(client, lk_on_partition(lk_policy_default(), "shared"),
                                      kind->own || kind->endless ? &work_kinds[SQUARES] : kind, LK_SHARED,
                                      2 + pick(100), 2 + pick(100));
        work_pose(work);
        for (uint64_t began = clock_ns(); clock_ns() - began < SCRIBBLER_LIFE_NS;) {
            struct submission submission = {work->plan->held.handle, .submitted_ns = clock_ns()};
            if (client->submitted - client->completed < SCRIBBLER_DEPTH) {
                ring_put(client->ring->submissions, &client->submitted, &submission);
                send(client->bell, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
            }
            scribble_once(client, work);
            while (ring_take(client->ring->completions, &client->completed, &(struct completion){0}) == LK_OK)
                ++*deeds;
        }
        scribble_over(client->ring, sizeof *client->ring);
        send(client->bell, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
        work_free(work);
        lk_disconnect(client);
    }
}

/* ---- The idle ---- */

/* Every other one has a ring. */
static void idle(const struct daemon *daemon, _Atomic uint64_t *deeds)
{
    limit_descriptors(RLIM_INFINITY);
    for (int i = 0; i < IDLE_CONNECTIONS; i++)
        daemon_connect(daemon, i % 2 ? "socket" : "ring");
    *deeds += IDLE_CONNECTIONS;
    for (;;)
        pause();
}

const struct manner manners[MANNERS] = {
    {"deaf", "bytes", never_read},    {"dribbling", "bytes", dribble},    {"chattering", "bytes", chatter},
    {"scribbling", "jobs", scribble}, {"flooding", "descriptors", flood}, {"idle", "connections", idle},
};
