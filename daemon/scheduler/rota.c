#include "daemon/scheduler/rota.h"

#include <utlist.h>

/* Whether another queue waits for the turn that is being had. */
static bool is_contested(const struct rota *rota)
{
    return rota->turns && rota->turns->next && rota->turns->next->priority == rota->turns->priority;
}

static struct entrant *front(const struct rota *rota)
{
    struct entrant *holder = rota->turns, *dated = rota->dated;
    return dated && dated->priority == holder->priority && holder->passed_over_ns < PASS_OVER_NS ? dated
                                                                                                 : holder;
}

/* The searches here and below start from the end at which a newcomer usually belongs. */
static void join_turns(struct rota *rota, struct entrant *entrant)
{
    entrant->turn_left_ns = TURN_NS;
    entrant->passed_over_ns = 0;
    struct entrant *after =
        rota->turns && rota->turns->priority >= entrant->priority ? rota->turns->prev : NULL;
    while (after && after->priority < entrant->priority)
        after = after->prev;
    DL_APPEND_ELEM(rota->turns, after, entrant);
}

static bool is_sooner(const struct entrant *a, const struct entrant *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->due < b->due;
}

static void join_dated(struct rota *rota, struct entrant *entrant)
{
    if (entrant->due == NEVER)
        return;
    struct entrant *after = rota->dated && !is_sooner(entrant, rota->dated) ? rota->dated->dated_prev : NULL;
    while (after && is_sooner(entrant, after))
        after = after->dated_prev;
    DL_APPEND_ELEM2(rota->dated, after, entrant, dated_prev, dated_next);
}

static void leave_dated(struct rota *rota, struct entrant *entrant)
{
    if (entrant->due != NEVER)
        DL_DELETE2(rota->dated, entrant, dated_prev, dated_next);
}

/* A queue that is alone goes on past its turn, and gives way as soon as another comes. */
static void end_used_turn(struct rota *rota)
{
    struct entrant *holder = rota->turns;
    if (is_contested(rota) && !holder->turn_left_ns) {
        DL_DELETE(rota->turns, holder);
        join_turns(rota, holder);
    }
}

void rota_charge(struct rota *rota, uint64_t now)
{
    uint64_t passed = now - rota->charged;
    struct entrant *holder = rota->turns;
    rota->charged = now;
    if (!holder)
        return;
    struct entrant *first = front(rota);
    first->led_ns += passed;
    if (first != holder)
        holder->passed_over_ns += passed;
    else
        holder->turn_left_ns -= ns_least(passed, holder->turn_left_ns);
    end_used_turn(rota);
}

void rota_enter(struct rota *rota, struct entrant *entrant, int priority, uint64_t due)
{
    rota->count++;
    entrant->priority = priority;
    entrant->due = due;
    join_turns(rota, entrant);
    join_dated(rota, entrant);
    end_used_turn(rota);
}

void rota_leave(struct rota *rota, struct entrant *entrant)
{
    rota->count--;
    DL_DELETE(rota->turns, entrant);
    leave_dated(rota, entrant);
    end_used_turn(rota);
}

void rota_update(struct rota *rota, struct entrant *entrant, int priority, uint64_t due)
{
    if (priority != entrant->priority) {
        rota_leave(rota, entrant);
        rota_enter(rota, entrant, priority, due);
    } else if (due != entrant->due) {
        leave_dated(rota, entrant);
        entrant->due = due;
        join_dated(rota, entrant);
    }
}

static unsigned add_once(struct entrant **ranked, unsigned count, struct entrant *entrant)
{
    for (unsigned i = 0; i < count; i++)
        if (ranked[i] == entrant)
            return count;
    ranked[count] = entrant;
    return count + 1;
}

unsigned rota_rank(const struct rota *rota, struct entrant **ranked, unsigned most)
{
    struct entrant *turn = rota->turns, *dated = rota->dated;
    unsigned count = turn ? add_once(ranked, 0, front(rota)) : 0;
    while (turn && count < most) {
        bool by_deadline = dated && dated->priority >= turn->priority;
        count = add_once(ranked, count, by_deadline ? dated : turn);
        if (by_deadline)
            dated = dated->dated_next;
        else
            turn = turn->next;
    }
    return count;
}

struct entrant *rota_first(const struct rota *rota,
                           bool (*fits)(const struct entrant *entrant, const void *context),
                           const void *context)
{
    struct entrant *turn = rota->turns, *dated = rota->dated;
    while (turn && !fits(turn, context))
        turn = turn->next;
    while (dated && !fits(dated, context))
        dated = dated->dated_next;
    return turn && dated && dated->priority == turn->priority ? dated : turn;
}

uint64_t rota_led_ns(const struct rota *rota, const struct entrant *entrant, uint64_t now)
{
    return entrant->led_ns + (front(rota) == entrant ? now - rota->charged : 0);
}

uint64_t rota_next_change(const struct rota *rota)
{
    const struct entrant *holder = rota->turns;
    if (!is_contested(rota))
        return NEVER;
    return rota->charged +
           (front(rota) == holder ? holder->turn_left_ns : PASS_OVER_NS - holder->passed_over_ns);
}
