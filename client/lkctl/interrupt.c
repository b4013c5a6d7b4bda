#include "client/lkctl/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "client/formats/output.h"
#include "client/lkctl/progress.h"
#include "protocol/clock.h"

/* timeout(1) and shells may deliver one request twice, to the process and to its group. */
enum { SAME_REQUEST_NS = 1000000000 };

static _Atomic uint64_t first_ns;

static void end_by(int number)
{
    progress_hide();
    output_abandon();
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, number);
    pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
    signal(number, SIG_DFL);
    raise(number);
    /* A container's first process survives that. */
    _exit(128 + number);
}

static void handle_unless_ignored(int number, const struct sigaction *action)
{
    struct sigaction now;
    if (sigaction(number, NULL, &now) == 0 && now.sa_handler != SIG_IGN)
        sigaction(number, action, NULL);
}

void interrupt_end_tidily(void)
{
    struct sigaction action = {.sa_handler = end_by};
    handle_unless_ignored(SIGINT, &action);
    handle_unless_ignored(SIGTERM, &action);
    handle_unless_ignored(SIGHUP, &action);
}

static void on_signal(int number)
{
    uint64_t now = clock_ns(), first = 0;
    if (atomic_compare_exchange_strong(&first_ns, &first, now) || now < first + SAME_REQUEST_NS)
        return;
    /* A terminal that closes says so more than once, and nobody there is tired of waiting. */
    if (number != SIGHUP)
        end_by(number);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    handle_unless_ignored(SIGHUP, &action);
    /* The same signal may end the reader of a pipe, and a message to it must not cost the files. */
    signal(SIGPIPE, SIG_IGN);
}

bool interrupted(void)
{
    return atomic_load_explicit(&first_ns, memory_order_relaxed) != 0;
}

lk_status interruptible_run(lk_client *client, lk_plan *plan, lk_completion *completion)
{
    lk_job job = 0;
    lk_status status = lk_submit(plan, &job);
    if (status != LK_OK)
        return status;
    while ((status = lk_wait(client, job, INTERRUPT_CHECK_US, completion)) == LK_PENDING)
        if (interrupted() && (status = lk_cancel(client, job)) != LK_OK)
            break;
    return status;
}
