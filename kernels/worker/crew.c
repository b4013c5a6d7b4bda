#include "kernels/worker/crew.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "kernels/worker/kind.h"
#include "kernels/worker/sequencer.h"

/* How long an idle worker looks before it sleeps. Longer spares more jobs a wake-up, and burns more. */
enum { LOOK_NS = 200000 };

enum state { BUSY, LOOKING, ASLEEP };

struct member {
    alignas(128) _Atomic enum state state;
    sem_t bell;
    pthread_t thread;
    struct crew *crew;
};

struct crew {
    struct member members[MAX_WORKERS];
    struct board *board;
    struct mailbox *mailbox;
    unsigned workers, running;
    uint64_t generation, patience_ns;
    void (*reported)(void *context);
    void *context;
};

static bool rouse(struct member *member)
{
    enum state asleep = ASLEEP;
    if (!atomic_compare_exchange_strong(&member->state, &asleep, LOOKING))
        return false;
    sem_post(&member->bell);
    return true;
}

static void rouse_all(struct crew *crew)
{
    /* Orders the news before the look at who sleeps. Pairs with the fence in await_slot(). */
    atomic_thread_fence(memory_order_seq_cst);
    for (unsigned i = 0; i < crew->workers; i++)
        rouse(&crew->members[i]);
}

static bool serves(const struct crew *crew, unsigned worker, unsigned slot)
{
    uint64_t orders = word_load(&crew->board->orders[worker]);
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
        if (orders_slot(orders, rank) == slot)
            return true;
    return false;
}

/* Sees to it that a worker is on its way for each of `tiles`, as far as the slot has idle ones. */
static void rouse_for(struct crew *crew, unsigned slot, uint32_t tiles)
{
    if (!tiles)
        return;
    /* Orders the opened phase before the look at who sleeps. Pairs with the fence in await_slot(). */
    atomic_thread_fence(memory_order_seq_cst);
    for (unsigned i = 0; i < crew->workers && tiles; i++)
        tiles -= serves(crew, i, slot) && atomic_load(&crew->members[i].state) == LOOKING;
    for (unsigned i = 0; i < crew->workers && tiles; i++)
        tiles -= serves(crew, i, slot) && rouse(&crew->members[i]);
}

static unsigned await_slot(struct member *member, struct worker *worker)
{
    struct crew *crew = member->crew;
    unsigned slot = sequencer_look(worker, crew->board, crew->generation);
    if (slot)
        return slot;

    atomic_store(&member->state, LOOKING);
    for (uint64_t since = clock_ns(); !slot;) {
        uint64_t waited = clock_ns() - since;
        if (waited < LOOK_NS) {
            spin_turn(waited, crew->patience_ns);
            slot = sequencer_look(worker, crew->board, crew->generation);
            continue;
        }
        atomic_store(&member->state, ASLEEP);
        /* Orders the state before the last look. Pairs with the fences in rouse_for() and rouse_all(). */
        atomic_thread_fence(memory_order_seq_cst);
        if (sequencer_look(worker, crew->board, crew->generation))
            rouse(member);
        while (sem_wait(&member->bell) != 0)
            ;
        since = clock_ns();
    }
    atomic_store(&member->state, BUSY);
    return slot;
}

static void *work(void *argument)
{
    struct member *member = argument;
    struct crew *crew = member->crew;
    struct worker worker;
    sequencer_join(&worker, crew->board, (uint32_t)(member - crew->members));
    for (unsigned slot; (slot = await_slot(member, &worker)) != LOOK_STOP;) {
        if (!sequencer_claim(&worker, crew->board, slot))
            continue;
        if (worker.task.kind != TASK_SKIP)
            kinds[worker.task.kind]->tile(worker.step.params, worker.task.phase, worker.task.tile);
        struct stir stir = sequencer_finish(&worker, crew->board, crew->mailbox);
        if (stir.reported)
            crew->reported(crew->context);
        /* This worker is good for one of them. */
        rouse_for(crew, slot, stir.tiles ? stir.tiles - 1 : 0);
    }
    sequencer_leave(&worker, crew->board);
    return NULL;
}

struct crew *crew_create(struct board *board, struct mailbox *mailbox, unsigned workers,
                         void (*reported)(void *context), void *context)
{
    struct crew *crew = aligned_alloc(alignof(struct crew), sizeof *crew);
    if (!crew)
        return NULL;
    *crew = (struct crew){.board = board,
                          .mailbox = mailbox,
                          .workers = workers,
                          .patience_ns = spin_patience_ns(),
                          .reported = reported,
                          .context = context};
    for (unsigned i = 0; i < workers; i++) {
        crew->members[i].crew = crew;
        sem_init(&crew->members[i].bell, 0, 0);
    }
    return crew;
}

void crew_destroy(struct crew *crew)
{
    if (!crew)
        return;
    crew_stop(crew);
    for (unsigned i = 0; i < crew->workers; i++)
        sem_destroy(&crew->members[i].bell);
    free(crew);
}

lk_status crew_start(struct crew *crew, struct cause *cause)
{
    crew->generation++;
    for (; crew->running < crew->workers; crew->running++) {
        struct member *member = &crew->members[crew->running];
        int error = pthread_create(&member->thread, NULL, work, member);
        if (error) {
            crew_stop(crew);
            return fail(cause, LK_ERR_SYSTEM, "cannot start a worker thread: %s", strerror(error));
        }
        pthread_setname_np(member->thread, "lkd-worker");
    }
    return LK_OK;
}

void crew_stop(struct crew *crew)
{
    word_store(&crew->board->stop, crew->generation);
    rouse_all(crew);
    while (crew->running)
        pthread_join(crew->members[--crew->running].thread, NULL);
}

void crew_deliver(struct crew *crew, uint64_t *note)
{
    uint32_t opened = sequencer_deliver(crew->board, note);
    if (note_type(note) != NOTE_ORDERS) {
        rouse_for(crew, note_where(note), opened);
        return;
    }
    /* Orders the new orders before the looks below. Pairs with the fences in await_slot() and rouse_for(). */
    atomic_thread_fence(memory_order_seq_cst);
    /* Also a worker whose orders stay may have to stand in for one that was sent elsewhere. */
    for (unsigned i = 0; i < crew->workers; i++) {
        uint64_t orders = word_load(&crew->board->orders[i]), claimable = 0;
        for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
            claimable += claim_left(word_load(&crew->board->slots[orders_slot(orders, rank)].claim));
        if (claimable)
            rouse(&crew->members[i]);
    }
}
