#include "daemon/scheduler/locks.h"

#include <utlist.h>

#include "daemon/scheduler/scheduler.h"

/*
 * A job passes a bar that is no higher than its level. Levels are even, so a waiting job's level bars lower
 * priorities, and with CLOSED its own too. No level is as low as a bar of zero, closed or not.
 */
enum { CLOSED = 1, NO_PRIORITY = -LK_MAX_PRIORITY - 1 };

static unsigned level_of(int priority)
{
    return 2 * (unsigned)(priority - NO_PRIORITY);
}

static int priority_of(unsigned bar)
{
    return (int)(bar / 2) + NO_PRIORITY;
}

/* Whether another queue is in the job's way, whose oldest job asked before `asked`. */
static bool is_held_up(const struct ticket *ticket, uint64_t asked)
{
    for (unsigned i = 0; i < ticket->holds.count; i++) {
        const struct hold *hold = &ticket->holds.all[i], *other = hold->lock->holds;
        for (; other && (hold->writes || other->writes); other = other->next)
            if (other->queue != ticket->queue && other->queue->tickets->asked < asked)
                return true;
    }
    return false;
}

bool locks_allow(const struct ticket *ticket)
{
    for (unsigned i = 0; i < ticket->holds.count; i++) {
        const struct hold *hold = &ticket->holds.all[i];
        if (level_of(ticket->priority) < hold->lock->bars[hold->writes])
            return false;
    }
    return !is_held_up(ticket, NEVER);
}

void locks_take(struct locks *locks, struct ticket *ticket)
{
    if (!ticket->asked)
        ticket->asked = ++locks->last_asked;
    for (unsigned i = 0; i < ticket->holds.count; i++) {
        struct hold *hold = &ticket->holds.all[i];
        if (hold->jobs++)
            continue;
        hold->queue = ticket->queue;
        if (hold->writes)
            DL_PREPEND(hold->lock->holds, hold);
        else
            DL_APPEND(hold->lock->holds, hold);
    }
}

void locks_release(struct locks *locks, const struct ticket *ticket)
{
    for (unsigned i = 0; i < ticket->holds.count; i++) {
        struct hold *hold = &ticket->holds.all[i];
        struct lock *lock = hold->lock;
        if (!--hold->jobs)
            DL_DELETE(lock->holds, hold);
        if (lock->contested) {
            /* Until the review, or the queue's next job would slip in ahead of those that waited. */
            lock->bars[false] |= CLOSED;
            lock->bars[true] |= CLOSED;
            locks->want_review = true;
        }
    }
}

void locks_wait(struct locks *locks, struct queue *queue)
{
    int priority = queue->tickets->priority;
    queue->tickets->asked = ++locks->last_asked;
    struct queue *after =
        locks->waiting && locks->waiting->tickets->priority >= priority ? locks->waiting->prev : NULL;
    while (after && after->tickets->priority < priority)
        after = after->prev;
    DL_APPEND_ELEM(locks->waiting, after, queue);
    locks->want_review = true;
}

void locks_stop_waiting(struct locks *locks, struct queue *queue)
{
    DL_DELETE(locks->waiting, queue);
    locks->want_review = true;
}

int locks_priority(const struct locks *locks, const struct queue *queue)
{
    int priority = queue->tickets->priority;
    for (const struct ticket *ticket = queue->tickets; locks->contested && ticket != queue->unposted;
         ticket = ticket->next) {
        for (unsigned i = 0; i < ticket->holds.count; i++) {
            const struct hold *hold = &ticket->holds.all[i];
            int waiting = priority_of(hold->lock->bars[hold->writes]);
            priority = waiting > priority ? waiting : priority;
        }
    }
    return priority;
}

static void put_up_bars(struct locks *locks, const struct ticket *ticket)
{
    unsigned bar = level_of(ticket->priority) | (is_held_up(ticket, ticket->asked) ? 0 : CLOSED);
    for (unsigned i = 0; i < ticket->holds.count; i++) {
        const struct hold *hold = &ticket->holds.all[i];
        struct lock *lock = hold->lock;
        if (bar > lock->bars[true])
            lock->bars[true] = bar;
        if (hold->writes && bar > lock->bars[false])
            lock->bars[false] = bar;
        if (!lock->contested)
            LL_PREPEND2(locks->contested, lock, next_contested);
        lock->contested = true;
    }
}

void locks_review(struct locks *locks, struct reviewer reviewer)
{
    locks->want_review = false;
    for (struct lock *lock = locks->contested; lock; lock = lock->next_contested)
        lock->bars[false] = lock->bars[true] = 0;

    struct queue *queue, *later;
    DL_FOREACH_SAFE (locks->waiting, queue, later) {
        bool allowed = locks_allow(queue->tickets);
        if (allowed && reviewer.seat(reviewer.context, queue)) {
            DL_DELETE(locks->waiting, queue);
        } else {
            put_up_bars(locks, queue->tickets);
            /* Any event may bring the slot that it lacks. */
            locks->want_review |= allowed;
        }
    }

    for (struct lock **link = &locks->contested, *lock; (lock = *link);) {
        for (const struct hold *hold = lock->holds; hold; hold = hold->next)
            reviewer.rerank(reviewer.context, hold->queue);
        lock->contested = lock->bars[true] != 0;
        if (lock->contested)
            link = &lock->next_contested;
        else
            *link = lock->next_contested;
    }
}
