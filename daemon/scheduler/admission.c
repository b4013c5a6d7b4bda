#include "daemon/scheduler/admission.h"

#include "daemon/container.h"

/* The least that the queue's oldest job still needs. One that has overrun is taken to need as much again. */
static uint64_t head_left_ns(const struct rota *rota, const struct queue *queue, uint64_t now)
{
    const struct ticket *head = queue->tickets;
    return head->cancelled ? 0 : ns_apart(head->forecast.least_ns, rota_led_ns(rota, &queue->entrant, now));
}

static uint64_t backlog_left_ns(const struct rota *rota, const struct queue *queue, uint64_t now)
{
    return queue->tickets
               ? queue->backlog_ns - queue->tickets->forecast.least_ns + head_left_ns(rota, queue, now)
               : 0;
}

/* Counts its own queue, all that has a higher priority, and the jobs at its own that are due before it. */
bool admission_allows(const struct rota *rota, const struct queue *queue, const struct ticket *ticket,
                      uint64_t now)
{
    uint64_t end = now + backlog_left_ns(rota, queue, now) + ticket->forecast.least_ns;
    for (const struct entrant *other = rota->turns;
         other && other->priority >= ticket->priority && end <= ticket->due; other = other->next) {
        const struct queue *ahead = container_of(other, struct queue, entrant);
        if (ahead == queue || other->priority > LK_MAX_PRIORITY)
            continue;
        /* A priority that a queue has from a waiting job does not last for its backlog. */
        if (ahead->tickets->priority > ticket->priority)
            end += backlog_left_ns(rota, ahead, now);
        else if (other->priority > ticket->priority || other->due <= ticket->due)
            end += head_left_ns(rota, ahead, now);
    }
    return end <= ticket->due;
}
