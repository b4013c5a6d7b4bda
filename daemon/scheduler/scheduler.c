#include "daemon/scheduler/scheduler.h"

#include <utlist.h>

static void give_orders(struct scheduler *scheduler, unsigned index)
{
    const struct partition *partition = &scheduler->partitions->list[index];
    uint64_t orders = 0;
    for (unsigned rank = ORDER_SLOTS; rank--;)
        orders = orders << 16 | scheduler->rotas[index].ranked[rank]->index;
    scheduler->sink.orders(scheduler->sink.context, partition->first_worker, partition->workers, orders);
}

void scheduler_init(struct scheduler *scheduler, const struct partitions *partitions,
                    struct scheduler_sink sink)
{
    memset(scheduler, 0, sizeof *scheduler);
    scheduler->sink = sink;
    scheduler->partitions = partitions;
    scheduler->next_turn = NEVER;
    for (unsigned index = 0, slot = 1; index < partitions->count; index++) {
        for (unsigned rank = 0; rank < ORDER_SLOTS; rank++, slot++) {
            scheduler->slots[slot].index = slot;
            scheduler->rotas[index].ranked[rank] = &scheduler->slots[slot];
        }
        give_orders(scheduler, index);
    }
}

static void feed(struct scheduler *scheduler, struct held_slot *slot)
{
    struct queue *queue = slot->queue;
    while (queue->waiting && slot->posted - slot->finished < SLOT_DEPTH) {
        struct ticket *ticket = queue->waiting;
        DL_DELETE(queue->waiting, ticket);
        bool idle = slot->posted++ == slot->finished;
        slot->tickets[slot->posted % SLOT_DEPTH] = ticket;
        scheduler->sink.post(scheduler->sink.context, ticket, slot->index, slot->posted, idle);
    }
}

/* Gives a free slot, the best ranked, to the queue that has waited longest. */
static void seat_next(struct scheduler *scheduler, struct rota *rota, uint64_t now)
{
    struct queue *queue = rota->waiting;
    if (!queue || rota->held == ORDER_SLOTS)
        return;
    DL_DELETE(rota->waiting, queue);
    struct held_slot **rank = rota->ranked;
    while ((*rank)->queue)
        rank++;
    queue->slot = *rank;
    queue->slot->queue = queue;
    feed(scheduler, queue->slot);

    DL_APPEND(scheduler->held, queue->slot);
    if (++rota->held == 2 && !rota->turn_ends) {
        rota->turn_ends = now + TURN_NS;
        if (rota->turn_ends < scheduler->next_turn)
            scheduler->next_turn = rota->turn_ends;
    }
}

void scheduler_submit(struct scheduler *scheduler, struct queue *queue, struct ticket *ticket, uint64_t now)
{
    struct rota *rota = &scheduler->rotas[queue->partition];
    bool had_work = queue->slot || queue->waiting;
    DL_APPEND(queue->waiting, ticket);
    if (!had_work) {
        DL_APPEND(rota->waiting, queue);
        seat_next(scheduler, rota, now);
    } else if (queue->slot && !rota->waiting) {
        feed(scheduler, queue->slot);
    }
}

struct ticket *scheduler_finish(struct scheduler *scheduler, struct held_slot *slot, uint64_t now)
{
    struct queue *queue = slot->queue;
    struct rota *rota = &scheduler->rotas[queue->partition];
    struct ticket *ticket = slot->tickets[++slot->finished % SLOT_DEPTH];
    if (!rota->waiting)
        feed(scheduler, slot);
    if (slot->finished < slot->posted)
        return ticket;

    DL_DELETE(scheduler->held, slot);
    rota->held--;
    slot->queue = NULL;
    queue->slot = NULL;
    if (queue->waiting)
        DL_APPEND(rota->waiting, queue);
    seat_next(scheduler, rota, now);
    return ticket;
}

struct ticket *scheduler_cancel(struct scheduler *scheduler, struct queue *queue)
{
    struct ticket *unposted = queue->waiting;
    queue->waiting = NULL;
    if (queue->slot)
        scheduler->sink.cancel(scheduler->sink.context, queue->slot->index, queue->slot->posted);
    else if (unposted)
        DL_DELETE(scheduler->rotas[queue->partition].waiting, queue);
    return unposted;
}

/* Sends the first slot that is held to the back. */
static void rotate(struct rota *rota)
{
    unsigned rank = 0;
    while (!rota->ranked[rank]->queue)
        rank++;
    struct held_slot *front = rota->ranked[rank];
    for (; rank + 1 < ORDER_SLOTS; rank++)
        rota->ranked[rank] = rota->ranked[rank + 1];
    rota->ranked[rank] = front;
}

void scheduler_tick(struct scheduler *scheduler, uint64_t now)
{
    scheduler->next_turn = NEVER;
    for (unsigned index = 0; index < scheduler->partitions->count; index++) {
        struct rota *rota = &scheduler->rotas[index];
        if (rota->held < 2) {
            rota->turn_ends = 0;
            continue;
        }
        if (now >= rota->turn_ends) {
            rotate(rota);
            give_orders(scheduler, index);
            rota->turn_ends = now + TURN_NS;
        }
        if (rota->turn_ends < scheduler->next_turn)
            scheduler->next_turn = rota->turn_ends;
    }
}
