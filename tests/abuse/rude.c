/* lkabuse rude: times a polite client alone and beside each rude one. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "protocol/clock.h"
#include "tests/abuse/manners.h"
#include "tests/abuse/processes.h"
#include "tests/abuse/work.h"

#define DEFAULT_SECONDS 2.0
/* Shorter turns cancel more drift, and spend more of the run on starting rude clients. */
#define TURN_SECONDS 0.1
#define MOST_RATIO 2.0

enum { TRANSPORTS = 2, CONTROL_SMS = 8 };
static const char *const transports[TRANSPORTS] = {"ring", "socket"};

struct samples {
    uint64_t *ns;
    size_t count, room;
};

struct trial {
    const struct options *options;
    struct daemon daemon;
    struct work *polite[TRANSPORTS];
    _Atomic uint64_t *deeds;
    double turn_seconds;
    struct samples alone[TRANSPORTS], beside[TRANSPORTS];
};

static void add_sample(struct samples *samples, uint64_t ns)
{
    if (samples->count == samples->room) {
        samples->room = 2 * samples->room + 4096;
        if (!(samples->ns = reallocarray(samples->ns, samples->room, sizeof ns)))
            die("out of memory");
    }
    samples->ns[samples->count++] = ns;
}

static uint64_t time_job(const struct trial *trial, struct work *work)
{
    double posed = work_pose(work);
    lk_completion completion;
    uint64_t began = clock_ns();
    must(work->client, lk_run_for(work->plan, trial->options->patience_us, &completion));
    uint64_t took = clock_ns() - began;
    work_check(work, posed, &completion);
    return took;
}

static void take_turn(struct trial *trial, struct samples samples[TRANSPORTS])
{
    for (unsigned turn = 0, first = pick(TRANSPORTS); turn < TRANSPORTS; turn++) {
        unsigned t = (first + turn) % TRANSPORTS;
        /* The first job wakes what has gone to sleep. */
        time_job(trial, trial->polite[t]);
        uint64_t end = clock_ns() + ns_from_us(trial->turn_seconds * 1e6 / TRANSPORTS);
        do
            add_sample(&samples[t], time_job(trial, trial->polite[t]));
        while (clock_ns() < end);
    }
}

static void take_turn_beside(struct trial *trial, const struct manner *manner)
{
    uint64_t before = *trial->deeds;
    pid_t child = child_fork();
    if (child == 0) {
        manner->behave(&trial->daemon, trial->deeds);
        die("the %s client has given up", manner->name);
    }
    for (uint64_t began = clock_ns(); *trial->deeds == before;)
        if (child_has_ended(child) || !keep_waiting(trial->options, began))
            die("the %s client does not get going", manner->name);
    take_turn(trial, trial->beside);
    child_kill(child);
    for (uint64_t began = clock_ns(); status_integer(trial->polite[0]->client, "connections") > TRANSPORTS;)
        if (!keep_waiting(trial->options, began))
            die("lkd keeps the connections of the %s client, which is dead", manner->name);
}

static struct spread take_spread(struct samples *samples)
{
    struct spread spread = spread_of(samples->ns, samples->count);
    samples->count = 0;
    return spread;
}

/* Prints the manner's rows. False on a miss. */
static bool try_manner(struct trial *trial, const struct manner *manner, unsigned turns)
{
    assert(turns > 0);
    *trial->deeds = 0;
    for (unsigned turn = 0; turn < turns; turn++) {
        take_turn(trial, trial->alone);
        take_turn_beside(trial, manner);
    }
    bool passed = true;
    for (unsigned t = 0; t < TRANSPORTS; t++) {
        size_t jobs = trial->beside[t].count;
        struct spread alone = take_spread(&trial->alone[t]), beside = take_spread(&trial->beside[t]);
        double ratio = beside.p99_us / alone.p99_us;
        bool missed = ratio > MOST_RATIO && !trial->options->untimed;
        printf("%-11s %-7s %9.1f %9.1f %10.1f %10.1f %6.2f %-4s %8zu  %" PRIu64 " %s\n", manner->name,
               transports[t], alone.p50_us, alone.p99_us, beside.p50_us, beside.p99_us, ratio,
               missed ? "MISS" : "", jobs, *trial->deeds / turns, manner->unit);
        passed &= !missed;
    }
    return passed;
}

bool rude(const struct options *options)
{
    double seconds = options->seconds ? options->seconds : DEFAULT_SECONDS;
    unsigned turns = (unsigned)ceil(seconds / TURN_SECONDS);
    struct trial trial = {options, .deeds = allocate_shared(sizeof *trial.deeds),
                          .turn_seconds = seconds / turns};
    bool has_room = options->gpu && (!options->sms || options->sms > CONTROL_SMS);
    lk_policy policy = host_start(&trial.daemon, options, 2, has_room ? CONTROL_SMS : 1);
    for (unsigned t = 0; t < TRANSPORTS; t++)
        trial.polite[t] = work_make(daemon_connect(&trial.daemon, transports[t]), policy,
                                    &work_kinds[SQUARES], LK_DEVICE, 16, 16);

    printf("%-11s %-7s %9s %9s %10s %10s %6s %-4s %8s  %s\n", "rude client", "polite", "alone p50", "p99, us",
           "beside p50", "p99, us", "ratio", "", "jobs", "rudeness in a turn");
    bool passed = true;
    for (unsigned m = 0; m < MANNERS; m++)
        if (!options->manners || options->manners & 1U << m)
            passed &= try_manner(&trial, &manners[m], turns);

    for (unsigned t = 0; t < TRANSPORTS; t++) {
        lk_client *client = trial.polite[t]->client;
        work_free(trial.polite[t]);
        lk_disconnect(client);
        free(trial.alone[t].ns);
        free(trial.beside[t].ns);
    }
    daemon_stop(&trial.daemon);
    return passed;
}
