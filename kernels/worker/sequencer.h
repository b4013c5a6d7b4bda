/*
 * The one sequencer: how jobs enter slots, and how workers claim tiles, finish them and advance jobs. On the
 * GPU two threads of each block run it, and on the CPU each worker thread.
 *
 * Each trip to the GPU's L2 cache costs a quarter of a microsecond, so loads that can travel together are
 * issued together and checked afterwards, by their tags. The spins here wait only for stores that have
 * already been issued, or in a series for tiles that have already been claimed.
 *
 * Every write of a tile is fenced by its own worker before it counts. Whoever then opens a job, or a phase
 * after a step or a `next` that wrote nothing, does not fence again. That rests on a fence having put the
 * writes where all SMs read, as NVIDIA's do, which is more than PTX's memory model promises.
 */
#ifndef KERNELS_SEQUENCER_H
#define KERNELS_SEQUENCER_H

#include "kernels/kinds.h"
#include "kernels/worker/board.h"
#include "kernels/worker/script.h"

/* The words of a slot's open phase. A job's round counts the steps that it has finished. */
enum { OPEN_STEP, OPEN_PLAN, OPEN_JOB, OPEN_PHASE, OPEN_ROUND, OPEN_ARRIVED, OPEN_WORDS };
#define FIRST_OF_JOB (UINT64_C(1) << 32) /* in OPEN_PHASE */

/* A claim word is {epoch: 16, count: 24, next: 24}. */
enum { CLAIM_BITS = 24, CLAIM_MASK = (1 << CLAIM_BITS) - 1 };

/* The tile in hand: all that a GPU worker's other threads need, in one load. */
struct task {
    alignas(16) uint16_t kind;
    uint16_t ahead; /* as in the step's head */
    uint32_t phase, tile;
    uint32_t tiles; /* that were opened with it */
};

/* In place of a kind: the tile's job is cancelled, so finish it without running it; there is no tile. */
enum { TASK_SKIP = 0xfffe, TASK_STOP };

/* All that finishing a tile needs. */
struct hand {
    struct step step;
    alignas(16) uint64_t open[OPEN_WORDS];
    struct task task;
    uint32_t slot, epoch;
    uint32_t number; /* among the tiles that were opened with it */
    /* Of the tiles that the worker has run in a row, going straight on from the one that it claimed. */
    uint64_t began;
    uint32_t tiles_before, unfenced; /* the second is the reach of their writes */
};

/* A worker's own state. Between tiles it holds nothing that a job needs. */
struct worker {
    struct hand hand;
    uint64_t staged_step, staged_plan; /* which step the hand has a copy of */
    uint64_t slots, roll;              /* `slots` as in the last orders that it saw */
    uint64_t lingers_from;             /* when its last tile began, or last asked whether to go on */
    uint64_t last_asked;               /* whether to go straight on */
    uint32_t index, place;
    uint64_t log[LOG_WORDS], log_count, busy_ns; /* only finishing touches these */
};

/* What an action has made available, for a back end whose threads may sleep. */
struct stir {
    uint32_t tiles; /* opened in the slot */
    bool reported;  /* a report may have become whole */
    bool goes_on;   /* the worker has the job's next tile in hand */
};

PORTABLE uint32_t claim_left(uint64_t claim)
{
    uint32_t next = claim & CLAIM_MASK, count = claim >> CLAIM_BITS & CLAIM_MASK;
    return next < count ? count - next : 0;
}

PORTABLE void phase_open(struct slot *slot, const uint64_t *open, uint64_t epoch, uint32_t tiles)
{
    words_write(slot->phase.word, open, OPEN_WORDS, epoch);
    word_store(&slot->claim, tagged((uint64_t)tiles << CLAIM_BITS, epoch));
}

/* An epoch is the job's number over a count of its phases, a byte each, so it differs from the one before. */
PORTABLE uint32_t job_open(struct slot *slot, const uint64_t *note, uint64_t arrived)
{
    uint64_t open[OPEN_WORDS] = {note[NOTE_STEP], note[NOTE_PLAN], note[NOTE_JOB], FIRST_OF_JOB, 0, arrived};
    phase_open(slot, open, note[NOTE_JOB] << 8 & TAG_MASK, note_count(note));
    return note_count(note);
}

/* An appended job needs two events: its arrival, and the end of the job before. True for the second. */
PORTABLE bool gate_pass(struct slot *slot, uint64_t job)
{
    return word_max(&slot->gate[job % SLOT_DEPTH], job) == job;
}

/* ---- The relay's side ---- */

PORTABLE uint32_t deliver_job(struct slot *slot, uint64_t *note)
{
    uint64_t job = note[NOTE_JOB], now = worker_clock_ns();
    bool start = note_type(note) == NOTE_START;
    uint32_t opened = start ? job_open(slot, note, now) : 0;

    /* The tag and the place say which job this is, which leaves its word for the time of arrival. */
    note[NOTE_JOB] = now;
    words_write(slot->jobs[job % SLOT_DEPTH].word, note, LINE_WORDS, job & TAG_MASK);
    note[NOTE_JOB] = job;
    return !start && gate_pass(slot, job) ? job_open(slot, note, now) : opened;
}

/* Acts on a note from the host. Returns the number of tiles that this opened. */
PORTABLE uint32_t sequencer_deliver(struct board *board, uint64_t *note)
{
    unsigned where = note_where(note);
    if (note_type(note) <= NOTE_APPEND)
        return deliver_job(&board->slots[where], note);
    uint64_t scalars[SCALARS];
    scalars_gather(&note[NOTE_SCALARS], scalars);
    if (note_type(note) == NOTE_ORDERS) {
        pair_store(board->orders[where], scalars[ORDERS_SLOTS], scalars[ORDERS_PACES]);
    } else if (note_type(note) == NOTE_CANCEL) {
        word_store(&board->slots[where].cancelled, scalars[0]);
    } else if (note_type(note) == NOTE_PLACES) {
        for (uint32_t i = 0; i < note_count(note); i++)
            word_store(&board->places[where + i], scalars[0] + place_of(0, i));
    } else {
        /* Release: earlier notes come before the roll call. Pairs with the fence in answer_roll(). */
        fence_writes(REACH_DEVICE);
        word_store(&board->signals[SIGNAL_ROLL], scalars[0]);
    }
    return 0;
}

/* ---- A worker's side ---- */

PORTABLE void sequencer_join(struct worker *worker, struct board *board, uint32_t index)
{
    memset(worker, 0, sizeof *worker);
    worker->index = index;
    worker->log_count = word_load(&board->tallies[index].word[TALLY_RUNS]);
    worker->busy_ns = word_load(&board->tallies[index].word[TALLY_BUSY_NS]);
}

enum {
    LOOK_STOP = MAX_SLOTS,
    /* Longer carries a job over more uneven phases, and leaves workers idle for it.
     */
    LINGER_NS = 30000,
    /* Of a tile that goes on until its worker is wanted. Longer saves phases; shorter keeps the log fresh. */
    LONGEST_TILE_NS = 250000,
    /* A worker that goes straight on asks this often whether it is wanted. Asking takes 0.5 us on a GPU. */
    ASK_NS = 8000,
};

PORTABLE void answer_roll(struct worker *worker, struct mailbox *mailbox, uint64_t roll)
{
    worker->roll = roll;
    word_store(&mailbox->answers[worker->index], roll);
    /* Acquire: the next look must see the notes before the roll call. Pairs with the fence in delivering it.
     */
    fence_writes(REACH_DEVICE);
}

/*
 * Whether the job of the worker's last tile may be about to open a phase. That phase would have to wait for
 * any tile that the worker took from further down its orders meanwhile.
 */
PORTABLE bool is_worth_a_wait(const struct worker *worker, const struct board *board)
{
    const struct hand *last = &worker->hand;
    return worker_clock_ns() - worker->lingers_from < LINGER_NS &&
           word_load(&board->slots[last->slot].ended) < last->open[OPEN_JOB];
}

/* The first slot in the worker's orders that has tiles left for it, or 0, or LOOK_STOP. */
PORTABLE unsigned sequencer_look(struct worker *worker, const struct board *board, struct mailbox *mailbox,
                                 uint64_t generation)
{
    for (;;) {
        /* The place and the slots are those of the last look, which have seldom changed. */
        uint32_t place = worker->place, last_slot = worker->hand.slot;
        uint64_t slots = worker->slots, roll = worker->roll;
        uint64_t claims[ORDER_SLOTS], orders[ORDERS_WORDS], signals[SIGNALS];
        UNROLL
        for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
            claims[rank] = word_load(&board->slots[at_rank(slots, rank)].claim);
        pair_load(board->orders[place_partition(place)], orders);
        pair_load(board->signals, signals);
        uint32_t new_place = (uint32_t)word_load(&board->places[worker->index]);
        if (signals[SIGNAL_STOP] == generation)
            return LOOK_STOP;
        if (signals[SIGNAL_ROLL] != roll || new_place != place || orders[ORDERS_SLOTS] != slots) {
            if (signals[SIGNAL_ROLL] != roll)
                answer_roll(worker, mailbox, signals[SIGNAL_ROLL]);
            worker->place = new_place;
            worker->slots = orders[ORDERS_SLOTS];
            continue;
        }
        bool passed_last = false;
        UNROLL
        for (unsigned rank = 0; rank < ORDER_SLOTS; rank++) {
            if (!place_keeps_pace(place, orders[ORDERS_PACES], rank))
                continue;
            if (claim_left(claims[rank]))
                return passed_last && is_worth_a_wait(worker, board) ? 0 : at_rank(slots, rank);
            passed_last |= at_rank(slots, rank) == last_slot;
        }
        return 0;
    }
}

/* Whether a look would now find something other than more of the job in hand. */
PORTABLE bool sequencer_is_wanted(struct worker *worker, const struct board *board, uint64_t generation)
{
    const struct hand *hand = &worker->hand;
    uint64_t claims[ORDER_SLOTS], orders[ORDERS_WORDS], signals[SIGNALS];
    UNROLL
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
        claims[rank] = word_load(&board->slots[at_rank(worker->slots, rank)].claim);
    pair_load(board->orders[place_partition(worker->place)], orders);
    pair_load(board->signals, signals);
    uint32_t place = (uint32_t)word_load(&board->places[worker->index]);
    uint64_t cancelled = word_load(&board->slots[hand->slot].cancelled);
    worker->lingers_from = worker_clock_ns();
    if (signals[SIGNAL_STOP] == generation || signals[SIGNAL_ROLL] != worker->roll ||
        place != worker->place || orders[ORDERS_SLOTS] != worker->slots ||
        cancelled_has(cancelled, hand->open[OPEN_JOB]) ||
        worker->lingers_from - hand->began > LONGEST_TILE_NS)
        return true;
    UNROLL
    for (unsigned rank = 0; rank < ORDER_SLOTS; rank++)
        if (place_keeps_pace(place, orders[ORDERS_PACES], rank) &&
            (at_rank(worker->slots, rank) == hand->slot || claim_left(claims[rank])))
            return at_rank(worker->slots, rank) != hand->slot;
    return true;
}

PORTABLE void bind_inputs(struct worker *worker, const struct slot *slot)
{
    uint64_t inputs[SCALARS];
    inputs_read(slot->jobs, worker->hand.open[OPEN_JOB], inputs);
    struct step *step = &worker->hand.step;
    NO_UNROLL
    for (unsigned b = 0; b < step->head.binding_count; b++) {
        double input = real_of(one_of(inputs, step->bindings[b].input));
        *(double *)&step->params[step->bindings[b].offset] = input;
    }
}

PORTABLE void stage_step(struct worker *worker, uint64_t step, uint64_t plan)
{
    fetch_now(&worker->hand.step, step_at(step), STEP_BYTES);
    worker->staged_step = step;
    worker->staged_plan = plan;
}

PORTABLE void phase_load(const struct slot *slot, uint64_t *open)
{
    words_load(slot->phase.word, open, OPEN_WORDS - 2);
    open[OPEN_WORDS - 2] = word_load(&slot->phase.word[OPEN_WORDS - 2]);
    /* Acquire: the tile must see all that came before its phase opened. Pairs with the fences in finishing.
     */
    open[OPEN_WORDS - 1] = word_load_acquire(&slot->phase.word[OPEN_WORDS - 1]);
}

/*
 * Finds the claimed tile's place in a series, and waits for the phases before it, by the word that
 * count_tile() keeps. Tiles are claimed in order, so all of those have workers. False if one was skipped,
 * which spoils the count.
 */
PORTABLE bool await_earlier_phases(struct worker *worker, const struct slot *slot)
{
    struct hand *hand = &worker->hand;
    struct location at = {hand->task.phase, hand->number};
    at = kind_locate(hand->step.head.kind, hand->step.params, at);
    uint32_t earlier = hand->number - at.tile, enough = earlier - hand->task.tiles;
    if (!earlier)
        return true;
    hand->task.phase = at.phase;
    hand->task.tile = at.tile;
    /* Acquire: the tile must see their writes. Pairs with the fence in sequencer_finish(). */
    uint64_t sum = word_load_acquire(&slot->finished);
    for (; !(uint32_t)sum && sum >> 32 < enough; sum = word_load_acquire(&slot->finished))
        worker_yield();
    hand->began = worker->lingers_from = worker_clock_ns();
    return !(uint32_t)sum;
}

/*
 * Tries to claim a tile. The claim may land in a later phase or job than the look saw, which is as good.
 * While the worker holds the tile its phase cannot end, so the slot's words and the step stay put.
 */
PORTABLE bool sequencer_claim(struct worker *worker, struct board *board, unsigned index)
{
    struct slot *slot = &board->slots[index];
    uint64_t claim = word_add(&slot->claim, 1), cancelled = word_load(&slot->cancelled), open[OPEN_WORDS];
    uint64_t staged_step = worker->staged_step, staged_plan = worker->staged_plan;
    struct step_head head = worker->hand.step.head;
    phase_load(slot, open);
    if (!claim_left(claim))
        return false;
    while (!words_accept(open, OPEN_WORDS, claim >> TAG_SHIFT))
        phase_load(slot, open);

    UNROLL
    for (unsigned i = 0; i < OPEN_WORDS; i++)
        worker->hand.open[i] = open[i];
    worker->hand.began = worker->lingers_from = worker_clock_ns();
    worker->hand.slot = index;
    worker->hand.epoch = (uint32_t)(claim >> TAG_SHIFT);
    worker->hand.tiles_before = worker->hand.unfenced = 0;
    struct task task = {TASK_SKIP, 0, (uint32_t)open[OPEN_PHASE], (uint32_t)(claim & CLAIM_MASK),
                        (uint32_t)(claim >> CLAIM_BITS & CLAIM_MASK)};
    worker->hand.task = task;
    worker->hand.number = task.tile;
    bool wanted = !cancelled_has(cancelled, open[OPEN_JOB]);
    if (staged_step != open[OPEN_STEP] || staged_plan != open[OPEN_PLAN] || head.is_live) {
        stage_step(worker, open[OPEN_STEP], open[OPEN_PLAN]);
        head = worker->hand.step.head;
    }
    if (head.binding_count)
        bind_inputs(worker, slot);
    if (wanted && (!head.has_series || await_earlier_phases(worker, slot))) {
        worker->hand.task.kind = head.kind;
        worker->hand.task.ahead = head.ahead;
    }
    return true;
}

PORTABLE void log_tile(struct worker *worker, const struct hand *hand, struct board *board, uint64_t now)
{
    uint64_t *entry = worker->log;
    /* On the GPU a tile is claimed while the one before is being finished. */
    uint64_t began = hand->began > entry[LOG_ENDED] ? hand->began : entry[LOG_ENDED];
    worker->busy_ns += now > began ? now - began : 0;
    if (entry[LOG_SLOT] != hand->slot || entry[LOG_JOB] != hand->open[OPEN_JOB]) {
        entry[LOG_PLAN] = hand->open[OPEN_PLAN];
        entry[LOG_SLOT] = hand->slot;
        entry[LOG_JOB] = hand->open[OPEN_JOB];
        entry[LOG_TILES] = 0;
        entry[LOG_BEGAN] = hand->began;
        worker->log_count++;
    }
    entry[LOG_TILES] += hand->tiles_before + 1;
    entry[LOG_ENDED] = now;
    words_write(board->log[worker->index][worker->log_count % LOG_ENTRIES].word, entry, LOG_WORDS,
                worker->log_count & TAG_MASK);
    pair_store(board->tallies[worker->index].word, worker->log_count, worker->busy_ns);
}

enum count { PHASE_GOES_ON, PHASE_DONE, PHASE_CANCELLED };

/*
 * Counts the tile finished. Tile 0 also takes the phase's count off the word's upper half, so that reaches
 * zero just when all are in, and needs no reset. The lower half counts tiles that were skipped.
 */
PORTABLE enum count count_tile(struct slot *slot, struct task task, uint32_t number)
{
    bool skipped = task.kind == TASK_SKIP;
    if (task.tiles == 1)
        return skipped ? PHASE_CANCELLED : PHASE_DONE;
    uint32_t count = number == 0 ? 1 - task.tiles : 1;
    /* Cancelling closes the claims, and whoever does it answers for the tiles that were left. */
    if (skipped)
        count += claim_left(word_exchange(&slot->claim, 0));
    uint64_t mine = (uint64_t)count << 32 | (skipped ? 1 : 0);
    /* Acquire: `next` must see every tile's writes. Pairs with the fence in sequencer_finish(). */
    uint64_t sum = word_add_acquire(&slot->finished, mine) + mine;
    if (sum >> 32)
        return PHASE_GOES_ON;
    if (!sum)
        return PHASE_DONE;
    word_store(&slot->finished, 0);
    /* Release: the reset comes before the slot's next job can count. */
    fence_writes(REACH_DEVICE);
    return PHASE_CANCELLED;
}

/* For an onlooker: how many of the tiles that are open have been claimed, and not yet counted. */
PORTABLE uint32_t tiles_under_way(uint64_t claim, uint64_t finished)
{
    uint32_t count = claim >> CLAIM_BITS & CLAIM_MASK, counted = (uint32_t)(finished >> 32);
    return count - claim_left(claim) - ((int32_t)counted < 0 ? counted + count : counted);
}

/* What follows a tile: nothing yet, a phase, or the job's end. */
struct sequel {
    enum count count;
    struct phase phase; /* without tiles there is none */
    uint64_t step;      /* that it belongs to, if that is a new one; else 0 */
    uint64_t outcome, results[SCALARS];
};

/* For the last tile of a phase. */
PORTABLE void advance(const struct hand *hand, const struct board *board, union ahead *ahead,
                      struct sequel *sequel)
{
    sequel->phase = kind_next(hand->task.kind, hand->step.params, hand->task.phase, sequel->results);
    if (sequel->phase.tiles)
        return;
    struct step_head head = hand->step.head;
    if (!head.code) {
        sequel->phase = phase_of(0, head.next_tiles);
        sequel->step = hand->open[OPEN_STEP] + 1;
        sequel->outcome = head.has_results ? OUTCOME_RESULTS : OUTCOME_DONE;
        return;
    }
    struct passage passage = {hand->open[OPEN_STEP] + head.ahead,
                              ahead->cells,
                              board->slots[hand->slot].jobs,
                              &hand->open[OPEN_JOB],
                              &hand->open[OPEN_ARRIVED],
                              0,
                              0};
    sequel->phase = phase_of(0, script_run(&passage, head.code, sequel->results));
    sequel->step = passage.script - passage.back;
    sequel->outcome = passage.status << OUTCOME_BITS | OUTCOME_RESULTS;
}

PORTABLE void open_sequel(const struct hand *hand, struct slot *slot, const struct sequel *sequel)
{
    uint64_t open[OPEN_WORDS];
    memcpy(open, hand->open, sizeof open);
    open[OPEN_PHASE] = sequel->phase.id;
    open[OPEN_STEP] = sequel->step ? sequel->step : open[OPEN_STEP];
    open[OPEN_ROUND] += sequel->step != 0;
    phase_open(slot, open, (hand->epoch & 0xff00) | ((hand->epoch + 1) & 0xff), sequel->phase.tiles);
}

/*
 * Whether the worker may have to go straight on: from a phase of one tile to a step that begins with one. It
 * then neither fences nor opens nor claims, and must not look for other work until it has finished.
 */
PORTABLE bool task_may_go_on(struct task task)
{
    return task.ahead && task.tiles == 1;
}

PORTABLE bool is_free_to_go_on(struct worker *worker, const struct board *board, uint64_t generation)
{
    uint64_t now = worker_clock_ns();
    if (now - worker->hand.began < ASK_NS || now - worker->last_asked < ASK_NS)
        return true;
    worker->last_asked = now;
    return !sequencer_is_wanted(worker, board, generation);
}

/* `fetched` is the next step, or NULL. */
PORTABLE void go_straight_on(struct worker *worker, const struct slot *slot, uint64_t step,
                             const struct step *fetched, unsigned unfenced)
{
    struct hand *hand = &worker->hand;
    if (fetched) {
        copy_near(&hand->step, fetched, STEP_BYTES);
        worker->staged_step = step;
    } else if (worker->staged_step != step || hand->step.head.is_live) {
        stage_step(worker, step, hand->open[OPEN_PLAN]);
    }
    struct step_head head = hand->step.head;
    struct task task = {head.kind, head.ahead, 0, 0, 1};
    hand->task = task;
    hand->open[OPEN_STEP] = step;
    hand->open[OPEN_PHASE] = 0;
    hand->open[OPEN_ROUND]++;
    hand->tiles_before++;
    hand->unfenced = unfenced;
    if (head.binding_count)
        bind_inputs(worker, slot);
}

PORTABLE void report_start(uint64_t *report, const struct hand *hand)
{
    uint64_t start[] = {hand->began, hand->began - hand->open[OPEN_ARRIVED]};
    words_write(&report[REPORT_STARTED], start, 2, REPORT_TAG);
}

/* Once its report is whole, the host may free the plan and reuse the job's places. */
PORTABLE void report_end(uint64_t *report, const struct sequel *sequel, uint64_t now)
{
    uint64_t end[] = {now, sequel->outcome}, words[SCALAR_WORDS];
    words_write(&report[REPORT_ENDED], end, 2, REPORT_TAG);
    if ((sequel->outcome & OUTCOME_MASK) == OUTCOME_RESULTS) {
        scalars_spread(sequel->results, words);
        words_write(&report[REPORT_SCALARS], words, SCALAR_WORDS, REPORT_TAG);
    }
}

PORTABLE uint32_t open_appended(struct slot *slot, uint64_t job)
{
    const uint64_t *line = slot->jobs[job % SLOT_DEPTH].word;
    uint64_t note[NOTE_SCALARS];
    bool second = gate_pass(slot, job);
    words_load(line, note, NOTE_SCALARS);
    if (!second)
        return 0;
    while (!words_accept(note, NOTE_SCALARS, job & TAG_MASK))
        words_load(line, note, NOTE_SCALARS);
    uint64_t arrived = note[NOTE_JOB];
    note[NOTE_JOB] = job;
    return job_open(slot, note, arrived);
}

PORTABLE unsigned reach_of_tile(const struct hand *hand)
{
    struct step_head head = hand->step.head;
    /* PHASE_INNER is the sign. */
    return (int32_t)hand->task.phase < head.inner_phases ? (unsigned)REACH_DEVICE : head.reach;
}

/*
 * Gives the tile up. The last worker to finish a phase opens the next, or ends the job. What others wait for
 * comes first, and a fence would wait for a word to the host, so the log and the job's start come last.
 *
 * Given a copy of the hand, this may run alongside the worker's next look and claim, unless task_may_go_on().
 * `ahead` is what the task names so, or a copy that was made since the claim.
 */
PORTABLE struct stir sequencer_finish(struct worker *worker, const struct hand *hand, union ahead *ahead,
                                      struct board *board, struct mailbox *mailbox, uint64_t generation)
{
    /* Release: the tile's writes come before it counts. Pairs with the acquires in counting and claiming. A
     * phase's only tile is not counted, so its one fence comes below. */
    fence_writes(hand->task.tiles == 1 ? (unsigned)REACH_NOWHERE : reach_of_tile(hand));
    struct sequel sequel = {count_tile(&board->slots[hand->slot], hand->task, hand->number),
                            {0, 0},
                            0,
                            OUTCOME_CANCELLED,
                            {0, 0, 0}};
    if (sequel.count == PHASE_DONE)
        advance(hand, board, ahead, &sequel);

    /* Read at once, since a GPU thread would wait for each in turn. Not sooner, or they would be spilt. */
    read_anew();
    struct task task = hand->task;
    struct step_head head = hand->step.head;
    struct slot *slot = &board->slots[hand->slot];
    uint64_t job = hand->open[OPEN_JOB], *report = mailbox->reports[hand->slot][job % SLOT_DEPTH].word;
    bool started = hand->number == 0 && hand->open[OPEN_PHASE] & FIRST_OF_JOB;
    unsigned reach = reach_of_tile(hand),
             unfenced = task.tiles == 1 ? reach_widest(reach, hand->unfenced) : 0;
    if ((sequel.phase.tiles && reach && !head.next_only_reads) || (sequel.step && head.code))
        unfenced = reach_widest(unfenced, REACH_DEVICE);

    struct stir stir = {sequel.phase.tiles, started, false};
    if (task_may_go_on(task) && sequel.step && stir.tiles == 1 &&
        is_free_to_go_on(worker, board, generation)) {
        if (started)
            report_start(report, hand);
        go_straight_on(worker, slot, sequel.step, head.code ? NULL : &ahead->step, unfenced);
        stir.goes_on = true;
        return stir;
    }
    /* Release: passes on what this worker acquired, and what `next` or the script wrote. Pairs with the
     * acquire in claiming. */
    fence_writes(unfenced);
    if (stir.tiles)
        open_sequel(hand, slot, &sequel);

    uint64_t now = worker_clock_ns();
    if (started)
        report_start(report, hand);
    if (sequel.count != PHASE_GOES_ON && !stir.tiles) {
        report_end(report, &sequel, now);
        word_store(&slot->ended, job);
        stir.tiles = open_appended(slot, job + 1);
        stir.reported = true;
    }
    if (task.kind != TASK_SKIP)
        log_tile(worker, hand, board, now);
    return stir;
}

#endif
