/* The client's side of the socket: requests, their replies, and noticing that the daemon has gone. */
#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>

#include "client/client.h"
#include "protocol/clock.h"

/* Most replies come within this, and waking up would add half as much again. */
enum { CALL_SPIN_NS = 100000 };

lk_status client_lose(lk_client *client)
{
    if (client->lost.status == LK_OK) {
        client->lost = client->cause;
        shutdown(client->stream.fd, SHUT_RDWR);
    }
    /* Callers return this as their failure. */
    assert(client->lost.status != LK_OK);
    client->cause = client->lost;
    return client->lost.status;
}

static lk_status lose_socket(lk_client *client)
{
    if (client->cause.status == LK_ERR_DISCONNECTED)
        cause_set(&client->cause, LK_ERR_DISCONNECTED, "lost the daemon: %s", client->cause.text);
    return client_lose(client);
}

/* Handles messages until a call's reply comes (LK_OK) or the socket runs dry (LK_PENDING). */
static lk_status read_messages(lk_client *client, struct message *reply)
{
    struct cause *cause = &client->cause;
    if (client->lost.status != LK_OK)
        return client_lose(client);
    for (;;) {
        lk_status status = stream_next(&client->stream, &client->message, cause);
        if (status == LK_PENDING) {
            status = stream_receive(&client->stream, &client->received, cause);
            if (status == LK_OK)
                continue;
            return status == LK_PENDING ? status : lose_socket(client);
        }
        if (status != LK_OK || message_parse(&client->message.data, reply, cause) != LK_OK)
            return client_lose(client);
        if (reply->type == MESSAGE_NOTIFICATION && value_equals(reply->method, "closing")) {
            cause_from_message(&reply->params, cause);
            return client_lose(client);
        }
        if (reply->type == MESSAGE_REPLY && reply->id >= FIRST_CALL_ID)
            return LK_OK;
        if (reply->type == MESSAGE_REPLY && job_answered(client, reply) != LK_OK)
            return client_lose(client);
    }
}

static lk_status lose_to_stray_reply(lk_client *client)
{
    cause_set(&client->cause, LK_ERR_PROTOCOL, "the daemon answered what was not asked");
    return client_lose(client);
}

lk_status client_drain(lk_client *client)
{
    struct message reply;
    lk_status status = read_messages(client, &reply);
    if (status == LK_OK)
        return lose_to_stray_reply(client);
    return status == LK_PENDING ? LK_OK : status;
}

void client_sleep(lk_client *client, int fd, uint64_t deadline)
{
    struct pollfd watched[] = {{client->stream.fd, POLLIN, 0}, {fd, POLLIN, 0}};
    struct timespec left;
    ppoll(watched, 2, time_until(deadline, &left), NULL);
}

lk_status client_send(lk_client *client)
{
    for (;;) {
        struct cause why;
        lk_status status =
            client->lost.status == LK_OK ? stream_send(&client->stream, &why) : client->lost.status;
        if (status == LK_OK)
            return LK_OK;
        /* The daemon may be waiting for us to read, or may have said why it closed. */
        if (client_drain(client) != LK_OK) {
            client->stream.out.start = client->stream.out.end;
            return client->lost.status;
        }
        if (status != LK_PENDING) {
            client->cause = why;
            return lose_socket(client);
        }
        poll(&(struct pollfd){client->stream.fd, POLLIN | POLLOUT, 0}, 1, -1);
    }
}

msgpack_packer *call_begin(lk_client *client, const char *method, unsigned params)
{
    if (++client->last_request < FIRST_CALL_ID)
        client->last_request = FIRST_CALL_ID;
    pack_request(&client->stream.packer, client->last_request, method, params);
    return &client->stream.packer;
}

void pack_name(msgpack_packer *packer, const char *name)
{
    msgpack_pack_str_with_body(packer, name, name ? strnlen(name, LK_MAX_NAME + 1) : 0);
}

lk_status call_end(lk_client *client, const msgpack_object **result)
{
    return call_end_by(client, NEVER, result);
}

lk_status call_end_by(lk_client *client, uint64_t deadline, const msgpack_object **result)
{
    lk_status status = client_send(client);
    if (status != LK_OK)
        return status;
    struct message reply;
    for (uint64_t began = clock_ns(); (status = read_messages(client, &reply)) == LK_PENDING;) {
        uint64_t now = clock_ns();
        if (now >= deadline)
            return LK_PENDING;
        /* Linux often wakes the daemon's thread on this very core. */
        if (now - began < CALL_SPIN_NS)
            sched_yield();
        else
            client_sleep(client, -1, deadline);
    }
    if (status != LK_OK)
        return status;
    if (reply.id != client->last_request)
        return lose_to_stray_reply(client);
    if (reply.error->type == MSGPACK_OBJECT_ARRAY)
        return cause_from_message(&reply.error->via.array, &client->cause);
    if (result)
        *result = reply.result;
    return LK_OK;
}

lk_status client_expect_descriptors(lk_client *client, unsigned count)
{
    if (client->received.count == count)
        return LK_OK;
    return fail(&client->cause, LK_ERR_SYSTEM,
                "the daemon's descriptors did not arrive: too many files are open, or lkd's clients "
                "have left too many unread");
}

lk_status client_map(lk_client *client, unsigned count, size_t bytes, void **mapping)
{
    if (client_expect_descriptors(client, count) != LK_OK)
        return client->cause.status;
    void *mapped =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, client->received.fd[0], 0);
    if (mapped == MAP_FAILED)
        return fail(&client->cause, LK_ERR_MEMORY, "cannot map %zu bytes: %s", bytes, strerror(errno));
    *mapping = mapped;
    return LK_OK;
}
