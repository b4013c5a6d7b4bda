/*
 * One client. Its requests are taken in order, and the next is not looked at until the one before is
 * answered, except that `run` is answered when its job has ended.
 */
#ifndef DAEMON_CONNECTION_H
#define DAEMON_CONNECTION_H

#include "daemon/server/server.h"
#include "protocol/message.h"
#include "protocol/stream.h"

struct request;

/* A part of a method. It packs the reply and gives LK_OK, or hands on and gives LK_PENDING, or fails. */
typedef lk_status request_fn(struct request *request);

/* The request in hand. Its params stay valid until it is answered. */
struct request {
    struct connection *connection;
    struct server *server;
    uint32_t id;
    msgpack_object_array params;
    struct cause cause;

    /* For methods that go on later. When the request ends, the first is unreferenced and the second freed. */
    struct object *object;
    void *state;
    void (*let_go)(struct request *request); /* of what else the state holds, just before that */
    uint64_t effort;                         /* of making the object */
    enum lane lane;                          /* or 0 */
    void (*hang_up)(
        struct request *request); /* ends one that could wait for good, if its connection closes */

    uv_work_t work;
    request_fn *slow_part, *then;
    lk_status slow_status;
    uint64_t after_batches;      /* of destruction */
    struct request *prev, *next; /* while it waits for its turn, a reload or an arrangement */
};

struct connection {
    struct server *server;
    struct identity identity;
    struct account *account;
    bool is_admin;
    struct ceilings ceilings;
    struct stream stream;
    uv_poll_t poll;
    int events;
    struct turn turn;

    msgpack_unpacked message;
    struct request request;
    bool busy;      /* with that request */
    bool sent_all;  /* the client has shut its sending side */
    bool read_all;  /* and all of that has been read */
    bool has_asked; /* for anything, so it is too late to name the program */
    bool closed;

    struct handle *handles;
    struct counted_queue *queues;
    struct socket_job *socket_jobs;
    unsigned socket_job_count;
    struct session session;
    struct connection *prev, *next;
};

/* Takes over `fd`. */
void connection_open(struct server *server, int fd);

/* Tells the client `why`, unless that is NULL. What the connection held goes when its jobs have ended. */
void connection_close(struct connection *connection, const struct cause *why);

/* For a daemon that is about to exit: fails all that is unanswered, and tells the client why. Frees nothing.
 */
void connection_abandon(struct connection *connection, const struct cause *why);

/* Sends what has been packed, and goes on with the client's requests. */
void connection_pump(struct connection *connection);

/* The same for one whose turn has come. */
void connection_take_turn(struct turn *turn);

/* Begins the reply. Pack its one value. */
msgpack_packer *request_reply(struct request *request);
lk_status request_reply_nil(struct request *request);

/* Runs `slow_part` in the thread pool, and `then` on the loop if that gave LK_OK. Returns LK_PENDING. */
lk_status request_defer(struct request *request, request_fn *slow_part, request_fn *then);

/* Fails a request whose connection has closed. */
lk_status request_abandon(struct request *request);

/* For a method that gave LK_PENDING: says what its next part came to. */
void request_continue(struct request *request, lk_status status);

/* The i-th param, or NULL if it was left out. */
static inline const msgpack_object *request_param(const struct request *request, unsigned i)
{
    return i < request->params.size ? &request->params.ptr[i] : NULL;
}

#endif
