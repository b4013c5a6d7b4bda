#include "daemon/backend/workers.h"

#include <assert.h>
#include <stdlib.h>

#include "kernels/worker/sequencer.h"

static_assert(SCALARS == LK_MAX_INPUTS, "a note carries them all");
static_assert(SCALARS == LK_MAX_RESULTS, "a report carries them all");
static_assert(SLOT_DEPTH == 8, "a byte says which of a slot's jobs are cancelled");
static_assert(sizeof(struct step) == STEP_BYTES, "a step's address is a multiple of its size");

void workers_post_job(struct backend *backend, struct seat seat, bool idle, const struct program *program,
                      const double *inputs)
{
    uint64_t scalars[SCALARS],
        note[LINE_WORDS] = {
            [NOTE_HEAD] = note_head(idle ? NOTE_START : NOTE_APPEND, seat.slot, program->tiles),
            [NOTE_STEP] = (uintptr_t)program->steps / STEP_BYTES,
            [NOTE_PLAN] = program->id,
            [NOTE_JOB] = seat.number,
        };
    memcpy(scalars, inputs, sizeof scalars);
    scalars_spread(scalars, &note[NOTE_SCALARS]);
    backend->ops->post(backend, note);
}

static void post_scalars(struct backend *backend, uint64_t head, uint64_t first, uint64_t second)
{
    uint64_t note[LINE_WORDS] = {[NOTE_HEAD] = head};
    scalars_spread((const uint64_t[SCALARS]){first, second}, &note[NOTE_SCALARS]);
    backend->ops->post(backend, note);
}

void workers_post_cancel(struct backend *backend, struct seat first, uint8_t jobs)
{
    post_scalars(backend, note_head(NOTE_CANCEL, first.slot, 0), cancelled_of(first.number, jobs), 0);
}

void workers_post_orders(struct backend *backend, unsigned partition, const uint64_t orders[ORDERS_WORDS])
{
    post_scalars(backend, note_head(NOTE_ORDERS, partition, 0), orders[ORDERS_SLOTS], orders[ORDERS_PACES]);
}

void workers_post_places(struct backend *backend, unsigned first_worker, unsigned workers,
                         uint32_t first_place)
{
    post_scalars(backend, note_head(NOTE_PLACES, first_worker, workers), first_place, 0);
}

void workers_post_roll(struct backend *backend, uint64_t roll)
{
    post_scalars(backend, note_head(NOTE_ROLL, 0, 0), roll, 0);
}

unsigned workers_first_silent(const struct backend *backend, uint64_t roll, unsigned from, unsigned workers)
{
    while (from < workers && word_load(&backend->mailbox->answers[from]) >= roll)
        from++;
    return from;
}

static uint64_t *report_words(const struct backend *backend, struct seat seat)
{
    return backend->mailbox->reports[seat.slot][seat.number % SLOT_DEPTH].word;
}

/* A report's words arrive in any order. */
static bool read_report(const uint64_t *words, uint64_t *contents)
{
    return words_read(words, contents, REPORT_SCALARS, REPORT_TAG) &&
           ((contents[REPORT_OUTCOME] & OUTCOME_MASK) != OUTCOME_RESULTS ||
            words_read(&words[REPORT_SCALARS], &contents[REPORT_SCALARS], SCALAR_WORDS, REPORT_TAG));
}

bool workers_have_started(const struct backend *backend, struct seat seat)
{
    return word_load(&report_words(backend, seat)[REPORT_STARTED]) >> TAG_SHIFT == REPORT_TAG;
}

bool workers_take_report(struct backend *backend, struct seat seat, struct report *report)
{
    uint64_t *words = report_words(backend, seat), contents[LINE_WORDS] = {0};
    if (!read_report(words, contents))
        return false;
    words_write(words, (const uint64_t[LINE_WORDS]){0}, LINE_WORDS, 0);
    report->waited_ns = contents[REPORT_WAITED];
    report->run_ns = (contents[REPORT_ENDED] - contents[REPORT_STARTED]) & CONTENT_MASK;
    report->cancelled = contents[REPORT_OUTCOME] == OUTCOME_CANCELLED;
    report->verdict = (lk_status)(contents[REPORT_OUTCOME] >> OUTCOME_BITS);
    scalars_gather(&contents[REPORT_SCALARS], report->results);
    return true;
}

static int by_worker_and_time(const void *left, const void *right)
{
    const struct log_entry *a = left, *b = right;
    if (a->worker != b->worker)
        return a->worker < b->worker ? -1 : 1;
    return (a->began_ns > b->began_ns) - (a->began_ns < b->began_ns);
}

lk_status workers_read_log(struct backend *backend, unsigned workers, struct log_entry *entries,
                           size_t *count, struct cause *cause)
{
    size_t lines = (size_t)workers * LOG_ENTRIES;
    struct line *copy = aligned_alloc(alignof(struct line), lines * sizeof *copy);
    *count = 0;
    lk_status status = copy ? backend->ops->read_board(backend, copy, offsetof(struct board, log),
                                                       lines * sizeof *copy, cause)
                            : out_of_memory(cause);
    for (size_t i = 0; status == LK_OK && i < lines; i++) {
        /* Leaves out entries that were never written, or were being replaced just then. */
        uint64_t *word = copy[i].word, run = word[0] >> TAG_SHIFT;
        if (words_accept(word, LOG_WORDS, run) && word[LOG_TILES])
            entries[(*count)++] = (struct log_entry){(unsigned)(i / LOG_ENTRIES),
                                                     (unsigned)run,
                                                     word[LOG_PLAN],
                                                     word[LOG_SLOT],
                                                     word[LOG_JOB],
                                                     word[LOG_TILES],
                                                     word[LOG_BEGAN],
                                                     word[LOG_ENDED]};
    }
    qsort(entries, *count, sizeof *entries, by_worker_and_time);
    free(copy);
    return status;
}

lk_status workers_read_busy(struct backend *backend, unsigned workers, uint64_t *busy_ns, struct cause *cause)
{
    struct line tallies[MAX_WORKERS];
    lk_status status = backend->ops->read_board(backend, tallies, offsetof(struct board, tallies),
                                                workers * sizeof *tallies, cause);
    for (unsigned worker = 0; status == LK_OK && worker < workers; worker++)
        busy_ns[worker] = tallies[worker].word[TALLY_BUSY_NS];
    return status;
}

lk_status workers_glimpse(struct backend *backend, unsigned slot, struct glimpse *glimpse,
                          struct cause *cause)
{
    struct slot copy;
    if (backend->ops->read_board(backend, &copy, offsetof(struct board, slots) + slot * sizeof copy,
                                 sizeof copy, cause) != LK_OK)
        return cause->status;
    glimpse->finished = copy.finished;
    glimpse->is_held = (!claim_left(copy.claim) || tiles_under_way(copy.claim, copy.finished)) &&
                       copy.ended < (copy.phase.word[OPEN_JOB] & CONTENT_MASK);
    memcpy(glimpse->phase, copy.phase.word, sizeof glimpse->phase);
    return LK_OK;
}
