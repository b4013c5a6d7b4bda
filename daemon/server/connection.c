#include "daemon/server/connection.h"

#include <poll.h>
#include <sys/param.h>
#include <unistd.h>
#include <utlist.h>

#include "daemon/log.h"
#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "daemon/server/rights.h"
#include "daemon/via_client.h"

/* A client that leaves this much unread gets no more answers until it reads. */
enum { MAX_UNSENT = 256 * 1024 };

/* ---- Closing: jobs are cancelled, then the request in hand ends, the session, and the handle. ---- */

static void release(uv_handle_t *poll)
{
    struct connection *connection = container_of(poll, struct connection, poll);
    struct server *server = connection->server;
    session_destroy(&connection->session);
    handles_release(connection);
    msgpack_unpacked_destroy(&connection->message);
    stream_close(&connection->stream);
    DL_DELETE(server->connections, connection);
    identity_destroy(&connection->identity);
    free(connection);
    server_tidy(server);
}

static void session_closed(struct errand *closing)
{
    uv_close((uv_handle_t *)&container_of(closing, struct connection, session.closing)->poll, release);
}

/* The connection has closed, and its last request has ended. Until then it counts. */
static void close_session(struct connection *connection)
{
    quota_refund(&connection->account->quotas, QUOTA_CONNECTIONS, 1);
    session_close(&connection->session, session_closed);
}

static void hang_up(struct connection *connection, const struct cause *why)
{
    struct cause ignored;
    if (why)
        pack_farewell(&connection->stream.packer, why);
    stream_send(&connection->stream, &ignored);
    shutdown(connection->stream.fd, SHUT_RDWR);
}

void connection_abandon(struct connection *connection, const struct cause *why)
{
    if (connection->closed)
        return;
    socket_jobs_fail(connection, why);
    if (connection->busy)
        pack_error(&connection->stream.packer, connection->request.id, why);
    hang_up(connection, why);
}

void connection_close(struct connection *connection, const struct cause *why)
{
    if (connection->closed)
        return;
    connection->closed = true;
    if (why && why->status != LK_ERR_DISCONNECTED)
        log_warning("closed the connection of %s: %s", client_words(&connection->session.client).text,
                    why->text);
    else
        log_debug("%s has left", client_words(&connection->session.client).text);
    uv_poll_stop(&connection->poll);
    turn_forgo(&connection->server->turns, &connection->turn);
    hang_up(connection, why);
    session_cancel(&connection->session, LK_ERR_DISCONNECTED);
    release_partitions_of(connection);
    if (!connection->busy)
        close_session(connection);
    else if (connection->request.hang_up)
        connection->request.hang_up(&connection->request);
    pool_advance(connection->server);
}

static void ring_broke(struct errand *breaking)
{
    connection_close(container_of(breaking, struct connection, session.breaking),
                     &(struct cause){LK_ERR_PROTOCOL, "an entry in the ring is out of sequence"});
}

/* ---- Requests ---- */

msgpack_packer *request_reply(struct request *request)
{
    via_client_release(SOCKET_TO_RING);
    pack_reply(&request->connection->stream.packer, request->id);
    return &request->connection->stream.packer;
}

lk_status request_reply_nil(struct request *request)
{
    msgpack_pack_nil(request_reply(request));
    return LK_OK;
}

static void request_end(struct request *request, lk_status status)
{
    if (status != LK_OK)
        pack_error(&request->connection->stream.packer, request->id, &request->cause);
    if (status == LK_ERR_DENIED || status == LK_ERR_QUOTA)
        log_info("refused %s: %s", client_words(&request->connection->session.client).text,
                 request->cause.text);
    request->server->drain.last_stir = uv_now(request->server->loop);
    object_unref(request->object, &request->server->dead);
    if (request->let_go)
        request->let_go(request);
    free(request->state);
    request->connection->busy = false;
    server_tidy(request->server);
}

void request_continue(struct request *request, lk_status status)
{
    if (status == LK_PENDING)
        return;
    struct connection *connection = request->connection;
    request_end(request, status);
    if (connection->closed)
        close_session(connection);
    connection_pump(connection);
}

lk_status request_abandon(struct request *request)
{
    return fail(&request->cause, LK_ERR_DISCONNECTED, "the connection has closed");
}

lk_status request_defer(struct request *request, request_fn *slow_part, request_fn *then)
{
    request->slow_part = slow_part;
    request->then = then;
    pool_add(request);
    return LK_PENDING;
}

/* Only before the first request, since the dispatcher may read it from then on. */
static void take_program(struct connection *connection, msgpack_object_array params)
{
    if (connection->has_asked || params.size != 1 || !value_is_text(params.ptr))
        return;
    value_printable(params.ptr, connection->session.client.program, MAX_PROGRAM + 1);
}

/* LK_PENDING if no whole message has arrived. A failure ends the connection. */
static lk_status take_message(struct connection *connection, struct cause *cause)
{
    struct message message;
    lk_status status = stream_next(&connection->stream, &connection->message, cause);
    if (status != LK_OK || (status = message_parse(&connection->message.data, &message, cause)) != LK_OK)
        return status;
    if (message.type == MESSAGE_REPLY)
        return fail(cause, LK_ERR_PROTOCOL, "lkd makes no requests, and takes no replies");
    /* General RPC clients introduce themselves with notifications of their own. */
    if (message.type == MESSAGE_NOTIFICATION) {
        if (value_equals(message.method, "program"))
            take_program(connection, message.params);
        return LK_OK;
    }
    if (!connection->has_asked)
        log_debug("%s has connected", client_words(&connection->session.client).text);
    connection->has_asked = true;

    via_client_acquire(RING_TO_SOCKET);
    leases_reap(connection->server);
    struct request *request = &connection->request;
    *request = (struct request){
        .connection = connection, .server = connection->server, .id = message.id, .params = message.params};
    connection->busy = true;
    status = method_call(request, message.method);
    if (status != LK_PENDING)
        request_end(request, status);
    return LK_OK;
}

/* ---- The socket ---- */

static bool has_turn(const struct connection *connection)
{
    return !connection->closed && !connection->busy && !turn_is_awaited(&connection->turn);
}

static bool takes_requests(const struct connection *connection)
{
    return has_turn(connection) && stream_unsent(&connection->stream) < MAX_UNSENT &&
           !connection->stream.outgoing.count;
}

static bool has_hung_up(const struct connection *connection)
{
    struct pollfd watched = {.fd = connection->stream.fd};
    return poll(&watched, 1, 0) == 1;
}

/* A client that has only shut its sending side still gets its answers, but for those of unfinished runs. */
static bool has_gone(struct connection *connection)
{
    connection->sent_all = true;
    return has_hung_up(connection);
}

/*
 * Nothing is read during a request, however long it takes, so a death must show otherwise. Once the client
 * has shut its sending side UV_DISCONNECT holds for good. libuv reports a hang-up as whichever event was
 * asked for, though, and the protocol has no urgent data.
 */
static int sign_of_death(const struct connection *connection)
{
    return connection->sent_all ? UV_PRIORITIZED : UV_DISCONNECT;
}

/* What a system call takes at the moment. */
static uint64_t time_a_call(const struct connection *connection)
{
    uint64_t began_ns = clock_ns();
    has_hung_up(connection);
    return clock_ns() - began_ns;
}

/* Reads no more than fits a turn. */
static lk_status read_ration(struct connection *connection, bool *ran_dry, struct cause *cause)
{
    struct stream *stream = &connection->stream;
    size_t before = stream_unread(stream);
    uint64_t began_ns = clock_ns();
    lk_status status = stream_receive(stream, NULL, cause);
    connection->read_all = status == LK_ERR_DISCONNECTED;
    if (status != LK_OK)
        return connection->read_all ? LK_PENDING : status;
    size_t got = stream_unread(stream) - before;
    *ran_dry = got < MIN(stream->most_read, STREAM_AHEAD);
    uint64_t took_ns = clock_ns() - began_ns,
             call_ns = took_ns > SERVER_TURN_NS / 2 ? time_a_call(connection) : 0;
    stream->most_read = turn_ration(stream->most_read, got, took_ns, call_ns);
    return LK_OK;
}

/* Takes requests until `ends_ns`, and if it `may_read` also new ones. LK_PENDING if it wants input. */
static lk_status take_requests(struct connection *connection, uint64_t ends_ns, bool may_read,
                               struct cause *cause)
{
    bool ran_dry = false;
    while (takes_requests(connection)) {
        lk_status status = take_message(connection, cause);
        size_t unread = stream_unread(&connection->stream);
        if (status == LK_OK) {
            if ((unread || may_read) && has_turn(connection) && clock_ns() >= ends_ns)
                turn_await(&connection->server->turns, &connection->turn);
        } else if (status == LK_PENDING && may_read) {
            if ((status = read_ration(connection, &ran_dry, cause)) != LK_OK)
                return status;
            may_read = !ran_dry && clock_ns() < ends_ns;
        } else if (status == LK_PENDING && ran_dry && unread) {
            /* It sends in scraps, each of which would wake the loop. */
            turn_rest(&connection->server->turns, &connection->turn);
        } else {
            return status;
        }
    }
    return LK_OK;
}

static void socket_ready(uv_poll_t *poll, int failure, int events);

/* One turn, and its answers. */
static void serve(struct connection *connection, bool may_read)
{
    struct cause cause;
    uint64_t ends_ns = clock_ns() + SERVER_TURN_NS;
    for (; !connection->closed; may_read = false) {
        lk_status status = take_requests(connection, ends_ns, may_read, &cause);
        bool starved = status == LK_PENDING;
        if (status == LK_OK || starved)
            status = stream_send(&connection->stream, &cause);
        if (status != LK_OK && status != LK_PENDING) {
            connection_close(connection, &cause);
        } else if (connection->read_all && status == LK_OK) {
            connection_close(connection, NULL);
        } else if (starved || !takes_requests(connection)) {
            int events = (starved && !connection->read_all ? UV_READABLE : 0) |
                         (status == LK_PENDING ? UV_WRITABLE : 0);
            if (connection->busy)
                events |= sign_of_death(connection);
            if (events != connection->events)
                uv_poll_start(&connection->poll, connection->events = events, socket_ready);
            connection->server->trimming.has_large_streams |= stream_is_large(&connection->stream);
            return;
        }
    }
}

static void socket_ready(uv_poll_t *poll, int failure, int events)
{
    struct connection *connection = container_of(poll, struct connection, poll);
    if (failure || events & UV_PRIORITIZED || (events & UV_DISCONNECT && has_gone(connection))) {
        connection_close(connection, NULL);
    } else if (events & UV_READABLE && takes_requests(connection)) {
        turn_arrive(&connection->server->turns, &connection->turn);
        serve(connection, true);
    } else {
        connection_pump(connection);
    }
}

void connection_pump(struct connection *connection)
{
    serve(connection, false);
}

void connection_take_turn(struct turn *turn)
{
    serve(container_of(turn, struct connection, turn), true);
}

static lk_status check_quota(struct connection *connection, struct cause *cause)
{
    struct quotas *quotas = &connection->account->quotas;
    if (quota_check(quotas, QUOTA_CONNECTIONS, 1, cause) == LK_OK)
        return LK_OK;
    /* The loop may hear of a client's next connection before it hears that the last has closed. */
    for (struct connection *other = connection->server->connections; other; other = other->next)
        if (other->account == connection->account && !other->closed && has_hung_up(other))
            connection_close(other, NULL);
    return quota_check(quotas, QUOTA_CONNECTIONS, 1, cause);
}

void connection_open(struct server *server, int fd)
{
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection || !identity_of_peer(fd, &connection->identity) ||
        !(connection->account = memory_account(&server->memory, connection->identity.user)) ||
        uv_poll_init(server->loop, &connection->poll, fd) != 0) {
        if (connection)
            identity_destroy(&connection->identity);
        free(connection);
        listener_turn_away(fd, &(struct cause){LK_ERR_MEMORY, "lkd has no memory for another connection"});
        return;
    }
    connection->server = server;
    struct quotas *quotas = &connection->account->quotas;
    struct client client = {.user = connection->identity.user, .pid = connection->identity.pid};
    connection->session =
        (struct session){server->dispatcher, client, quotas, .breaking.returned = ring_broke};
    stream_open(&connection->stream, fd, (struct frame_limits){MAX_REQUEST_BYTES, MAX_REQUEST_ITEMS});
    msgpack_unpacked_init(&connection->message);
    rights_grant(connection);
    struct cause cause;
    lk_status status = check_quota(connection, &cause);
    quotas->used[QUOTA_CONNECTIONS]++;
    DL_APPEND(server->connections, connection);
    if (status == LK_OK)
        connection_pump(connection);
    else
        connection_close(connection, &cause);
}
