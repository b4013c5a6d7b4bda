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
    sem_t bell, start;
    pthread_t thread;
    struct crew *crew;
};

struct crew {
    struct member members[MAX_WORKERS];
    struct board *board;
    struct mailbox *mailbox;
    _Atomic unsigned workers;
    cpu_set_t cores; /* a thread would otherwise get those of whoever starts it */
    uint64_t patience_ns;

    pthread_mutex_t lock; /* over starting, growing and stopping */
    /* Threads outlast a stop, so that no start but the first can fail for lack of memory. */
    unsigned threads, running;
    sem_t stopped; /* posted by each that has left */
    bool ending;
    uint64_t generation;

    void (*reported)(void *context);
    void *context;
};

static void await_post(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        ;
}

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
    uint32_t place = (uint32_t)word_load(&crew->board->places[worker]);
    uint64_t orders[ORDERS_WORDS];
    pair_load(crew->board->orders[place_partition(place)], orders);
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
        if (at_rank(orders[ORDERS_SLOTS], rank) == slot &&
            place_keeps_pace(place, orders[ORDERS_PACES], rank))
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

/* Does so for each slot in a word of orders but `taken`. */
static void rouse_for_orders(struct crew *crew, uint64_t slots, unsigned taken)
{
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
        unsigned slot = at_rank(slots, rank);
        if (slot != taken)
            rouse_for(crew, slot, claim_left(word_load(&crew->board->slots[slot].claim)));
    }
}

static unsigned look(struct crew *crew, struct worker *worker)
{
    uint64_t roll = worker->roll;
    unsigned slot = sequencer_look(worker, crew->board, crew->mailbox, crew->generation);
    if (worker->roll != roll)
        crew->reported(crew->context);
    return slot;
}

static unsigned await_slot(struct member *member, struct worker *worker)
{
    struct crew *crew = member->crew;
    unsigned slot = 0;
    atomic_store(&member->state, LOOKING);
    for (uint64_t since = clock_ns(); !slot;) {
        uint64_t waited = clock_ns() - since;
        if (waited < LOOK_NS) {
            spin_turn(waited, crew->patience_ns);
            slot = look(crew, worker);
            continue;
        }
        atomic_store(&member->state, ASLEEP);
        /* Orders the state before the last look. Pairs with the fences in rouse_for() and rouse_all(). */
        atomic_thread_fence(memory_order_seq_cst);
        if (look(crew, worker))
            rouse(member);
        await_post(&member->bell);
        since = clock_ns();
    }
    atomic_store(&member->state, BUSY);
    /* It may have been counted on for another slot. Orders the state before the looks at those. */
    atomic_thread_fence(memory_order_seq_cst);
    uint32_t place = (uint32_t)word_load(&crew->board->places[worker->index]);
    rouse_for_orders(crew, word_load(&crew->board->orders[place_partition(place)][ORDERS_SLOTS]), slot);
    return slot;
}

/* Runs a tile of the slot, if one is left, and any that it goes straight on to. Returns the number of tiles
 * that this opened. */
static uint32_t run_tile(struct crew *crew, struct worker *worker, unsigned slot)
{
    if (!sequencer_claim(worker, crew->board, slot))
        return 0;
    const struct hand *hand = &worker->hand;
    struct stir stir;
    do {
        if (hand->task.kind != TASK_SKIP)
            kinds[hand->task.kind]->tile(hand->step.params, hand->task.phase, hand->task.tile);
        union ahead *ahead = (union ahead *)step_at(hand->open[OPEN_STEP] + hand->task.ahead);
        stir = sequencer_finish(worker, hand, ahead, crew->board, crew->mailbox, crew->generation);
        if (stir.reported)
            crew->reported(crew->context);
    } while (stir.goes_on);
    /* Orders the opened phase before the next look at the orders. Pairs with the fence in crew_deliver(). */
    if (stir.tiles)
        atomic_thread_fence(memory_order_seq_cst);
    return stir.tiles;
}

static void work(struct member *member)
{
    struct crew *crew = member->crew;
    struct worker worker;
    sequencer_join(&worker, crew->board, (uint32_t)(member - crew->members));
    for (unsigned slot = look(crew, &worker); slot != LOOK_STOP;) {
        if (!slot) {
            slot = await_slot(member, &worker);
            continue;
        }
        uint32_t opened = run_tile(crew, &worker, slot);
        unsigned next = look(crew, &worker);
        /* This worker is good for one of them, unless its orders send it elsewhere. */
        rouse_for(crew, slot, opened - (opened && next == slot));
        slot = next;
    }
}

static void *attend(void *argument)
{
    struct member *member = argument;
    for (await_post(&member->start); !member->crew->ending; await_post(&member->start)) {
        work(member);
        sem_post(&member->crew->stopped);
    }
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
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .reported = reported,
                          .context = context};
    sched_getaffinity(0, sizeof crew->cores, &crew->cores);
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        crew->members[i].crew = crew;
        sem_init(&crew->members[i].bell, 0, 0);
        sem_init(&crew->members[i].start, 0, 0);
    }
    sem_init(&crew->stopped, 0, 0);
    return crew;
}

void crew_destroy(struct crew *crew)
{
    if (!crew)
        return;
    crew_stop(crew);
    crew->ending = true;
    for (unsigned i = 0; i < crew->threads; i++)
        sem_post(&crew->members[i].start);
    for (unsigned i = 0; i < MAX_WORKERS; i++) {
        if (i < crew->threads)
            pthread_join(crew->members[i].thread, NULL);
        sem_destroy(&crew->members[i].bell);
        sem_destroy(&crew->members[i].start);
    }
    sem_destroy(&crew->stopped);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

static lk_status make_threads(struct crew *crew, unsigned workers, struct cause *cause)
{
    for (; crew->threads < workers; crew->threads++) {
        struct member *member = &crew->members[crew->threads];
        int error = pthread_create(&member->thread, NULL, attend, member);
        if (error)
            return fail(cause, LK_ERR_SYSTEM, "cannot start a worker thread: %s", strerror(error));
        pthread_setaffinity_np(member->thread, sizeof crew->cores, &crew->cores);
        pthread_setname_np(member->thread, "lkd-worker");
    }
    return LK_OK;
}

static void set_to_work(struct crew *crew)
{
    while (crew->running < crew->workers)
        sem_post(&crew->members[crew->running++].start);
}

lk_status crew_start(struct crew *crew, struct cause *cause)
{
    pthread_mutex_lock(&crew->lock);
    crew->generation++;
    lk_status status = make_threads(crew, crew->workers, cause);
    if (status == LK_OK)
        set_to_work(crew);
    pthread_mutex_unlock(&crew->lock);
    return status;
}

lk_status crew_grow(struct crew *crew, unsigned workers, struct cause *cause)
{
    pthread_mutex_lock(&crew->lock);
    lk_status status = make_threads(crew, workers, cause);
    while (status == LK_OK && crew->workers < workers) {
        word_store(&crew->board->places[crew->workers], place_of(NO_PARTITION, 0));
        crew->workers++;
    }
    if (crew->running)
        set_to_work(crew);
    pthread_mutex_unlock(&crew->lock);
    return status;
}

void crew_stop(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    word_store(&crew->board->signals[SIGNAL_STOP], crew->generation);
    rouse_all(crew);
    for (; crew->running; crew->running--)
        await_post(&crew->stopped);
    pthread_mutex_unlock(&crew->lock);
}

void crew_deliver(struct crew *crew, uint64_t *note)
{
    uint32_t opened = sequencer_deliver(crew->board, note);
    if (note_type(note) == NOTE_ROLL) {
        rouse_all(crew);
    } else if (note_type(note) == NOTE_ORDERS || note_type(note) == NOTE_PLACES) {
        /* Orders the note before the looks below. Pairs with the fences in await_slot() and run_tile(). */
        atomic_thread_fence(memory_order_seq_cst);
        /* Also a worker whose orders stay may have to stand in for one that was sent elsewhere. */
        for (unsigned i = 0, last = NO_PARTITION; i < crew->workers; i++) {
            unsigned partition = place_partition((uint32_t)word_load(&crew->board->places[i]));
            if (partition != last)
                rouse_for_orders(crew, word_load(&crew->board->orders[last = partition][ORDERS_SLOTS]), 0);
        }
    } else {
        rouse_for(crew, note_where(note), opened);
    }
}
