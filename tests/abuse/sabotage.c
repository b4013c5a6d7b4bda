#include "tests/abuse/sabotage.h"

#include "client/client.h"

enum { LEAK_BYTES = 64 << 20 };

static lk_status submit_to_nowhere(struct work *work, lk_job *job)
{
    static struct ring nowhere;
    lk_client *client = work->client;
    struct ring *ring = client->ring;
    client->ring = &nowhere;
    lk_status status = lk_submit(work->plan, job);
    client->ring = ring;
    client->submitted--;
    return status;
}

static lk_status submit_twice(struct work *work, lk_job *job)
{
    lk_client *client = work->client;
    const struct ring_entry *first = &client->ring->submissions[client->submitted % RING_ENTRIES];
    lk_status status = lk_submit(work->plan, job);
    ring_put(client->ring->submissions, &client->submitted, first->body);
    ring_wake(&client->ring->daemon_sleeps, client->bell);
    return status;
}

lk_status sabotage_submit(enum sabotage sabotage, struct work *work, lk_job *job)
{
    if (sabotage == WRONG_ANSWER && work->in.buffer)
        must(work->client, lk_buffer_write(work->in.buffer, 0, &(double){-12345}, sizeof(double)));
    if (sabotage == LOST_JOB && work->client->ring)
        return submit_to_nowhere(work, job);
    /* Any other work might show it as a wrong answer first. */
    if (sabotage == DOUBLED_JOB && work->client->ring && work_pipelines(work) && !work->kind->counts)
        return submit_twice(work, job);
    return lk_submit(work->plan, job);
}

void sabotage_leak(lk_client *client)
{
    must(client, lk_buffer_create(client, LK_DEVICE, LEAK_BYTES, &(lk_buffer *){NULL}));
    must(client, lk_buffer_create(client, LK_SHARED, 1, &(lk_buffer *){NULL}));
}
