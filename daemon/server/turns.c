#include "daemon/server/turns.h"

#include <errno.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <utlist.h>

#include "daemon/container.h"
#include "protocol/clock.h"

/* Long enough for another client's small job to come and go, and what a request sent in pieces may lose. */
enum { REST_NS = 80000 };

static void call_first(uv_idle_t *idle)
{
    struct turns *turns = container_of(idle, struct turns, idle);
    struct turn *first = turns->line;
    if (first && first->due_ns <= clock_ns()) {
        turn_forgo(turns, first);
        turns->give(first);
        return;
    }
    uv_idle_stop(idle);
    if (first) {
        struct timespec due = {(time_t)(first->due_ns / 1000000000), (long)(first->due_ns % 1000000000)};
        timerfd_settime(turns->timer, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = due}, NULL);
    }
}

static void alarm_rang(uv_poll_t *alarm, int failure, int events)
{
    (void)failure, (void)events;
    struct turns *turns = container_of(alarm, struct turns, alarm);
    uint64_t rings;
    if (read(turns->timer, &rings, sizeof rings) > 0)
        uv_idle_start(&turns->idle, call_first);
}

static void line_up(struct turns *turns, struct turn *turn, uint64_t due_ns)
{
    turn->due_ns = due_ns;
    turn->arrivals = turns->arrivals;
    DL_APPEND(turns->line, turn);
    uv_idle_start(&turns->idle, call_first);
}

void turn_arrive(struct turns *turns, struct turn *turn)
{
    turn->arrivals = ++turns->arrivals;
}

void turn_await(struct turns *turns, struct turn *turn)
{
    line_up(turns, turn, turn->arrivals == turns->arrivals ? 0 : clock_ns() + REST_NS);
}

void turn_rest(struct turns *turns, struct turn *turn)
{
    line_up(turns, turn, clock_ns() + REST_NS);
}

void turn_forgo(struct turns *turns, struct turn *turn)
{
    if (!turn_is_awaited(turn))
        return;
    DL_DELETE(turns->line, turn);
    turn->prev = NULL;
}

lk_status turns_start(struct turns *turns, uv_loop_t *loop, void (*give)(struct turn *turn),
                      struct cause *cause)
{
    *turns = (struct turns){give, .timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)};
    int error = turns->timer < 0 ? errno : -uv_poll_init(loop, &turns->alarm, turns->timer);
    if (error)
        return fail(cause, LK_ERR_SYSTEM, "cannot make a timer: %s", strerror(error));
    uv_poll_start(&turns->alarm, UV_READABLE, alarm_rang);
    uv_idle_init(loop, &turns->idle);
    return LK_OK;
}

void turns_stop(struct turns *turns)
{
    uv_close((uv_handle_t *)&turns->idle, NULL);
    uv_close((uv_handle_t *)&turns->alarm, NULL);
    close(turns->timer);
}
