#include "tests/abuse/user.h"

#include <stdio.h>

#include "protocol/clock.h"
#include "tests/abuse/sabotage.h"

enum {
    WORKS = 6,       /* that a client has at a time */
    MOST_JOBS = 32,  /* that it has outstanding */
    SMALL_SIDE = 16, /* a job of such a grid has a tile or so in each phase */
    LARGE_SIDE = 160,
    KEPT_LENGTH = 1000,
};

const char *const lasting_partitions[LASTING] = {"shared", "lending", "guarded"};

/* A work, and the terms on which its jobs run. */
struct booking {
    struct work *work;
    lk_policy policy;
    bool brief;
    unsigned jobs_left, outstanding;
};

struct started {
    lk_job job;
    struct booking *booking;
    double posed;
    bool cancelled;
};

struct user {
    const struct options *options;
    struct seat *seat;
    unsigned number;
    lk_client *client;
    struct booking bookings[WORKS];
    struct started jobs[MOST_JOBS];
    unsigned job_count;
};

/* ---- Jobs ---- */

static bool may_end_as(const struct started *started, lk_status status)
{
    const struct booking *booking = started->booking;
    switch (status) {
    case LK_OK:
        return !booking->work->kind->endless;
    case LK_LATE:
        return !booking->work->kind->endless && booking->policy.deadline_us > 0;
    case LK_CANCELLED:
        return started->cancelled;
    case LK_REFUSED:
        return booking->policy.refuse_late;
    case LK_TIMED_OUT:
        return booking->policy.time_limit_us > 0;
    case LK_ERR_NOT_FOUND:
        return booking->brief;
    default:
        return false;
    }
}

static void settle(struct user *user, const struct started *started, const lk_completion *completion)
{
    struct work *work = started->booking->work;
    if (!may_end_as(started, completion->status))
        die("a job of a %s has no reason to end as \"%s\"", work->kind->name,
            lk_status_name(completion->status));
    if (completion->status == LK_OK || completion->status == LK_LATE) {
        work_check(work, started->posed, completion);
        user->seat->right[work->kind - work_kinds]++;
    } else {
        user->seat->stopped++;
    }
}

/* liblk refuses a completion for a job that is not outstanding, so this also finds one that comes twice. */
static void collect(struct user *user)
{
    lk_completion completion = {0};
    double patience_us =
        user->options->sabotage == LOST_JOB ? SABOTAGE_PATIENCE_US : user->options->patience_us;
    lk_status status = lk_wait(user->client, LK_ANY_JOB, patience_us, &completion);
    if (status == LK_PENDING)
        die("a job of a %s is lost", user->jobs[0].booking->work->kind->name);
    struct started *started = user->jobs, *end = started + user->job_count;
    while (started < end && started->job != completion.job)
        started++;
    if (started == end)
        die("%s", lk_last_error(user->client));
    user->seat->stirred_ns = clock_ns();
    settle(user, started, &completion);
    started->booking->outstanding--;
    *started = user->jobs[--user->job_count];
}

static void submit(struct user *user, struct booking *booking)
{
    struct work *work = booking->work;
    while (user->job_count == MOST_JOBS || (booking->outstanding && !work_pipelines(work)))
        collect(user);
    struct started *started = &user->jobs[user->job_count++];
    *started = (struct started){.booking = booking, .posed = work_pose(work)};
    must(user->client, sabotage_submit(user->options->sabotage, work, &started->job));
    booking->outstanding++;
    booking->jobs_left--;
}

static void cancel_one(struct user *user)
{
    struct started *started = &user->jobs[pick(user->job_count)];
    if (started->booking->work->kind->counts)
        return;
    must(user->client, lk_cancel(user->client, started->job));
    started->cancelled = true;
}

/* ---- Works ---- */

static void choose_terms(struct booking *booking, const struct work_kind *kind)
{
    booking->brief = !kind->counts && one_in(8);
    lk_policy policy = lk_on_partition(lk_policy_default(),
                                       booking->brief ? BRIEF_PARTITION : lasting_partitions[pick(LASTING)]);
    policy = lk_with_priority(lk_with_spin_us(policy, one_in(16) ? 20 : 0), (int)pick(3));
    if (one_in(4))
        policy = lk_with_deadline_us(policy, 100 + pick(10000));
    if (!kind->counts && policy.deadline_us > 0 && one_in(4))
        policy = lk_refusing_late(policy);
    if (kind->endless || (!kind->counts && one_in(16)))
        policy = lk_with_time_limit_us(policy, 20 + pick(200));
    booking->policy = policy;
}

/* Large and endless works get fewer jobs, or they would take all of the time. */
static void replace_work(struct user *user, struct booking *booking)
{
    while (booking->outstanding)
        collect(user);
    do {
        work_free(booking->work);
        const struct work_kind *kind = &work_kinds[pick(WORK_KINDS)];
        bool large = one_in(8);
        unsigned side = large ? LARGE_SIDE : SMALL_SIDE, rows = 2 + pick(side), cols = 2 + pick(side);
        lk_place place = one_in(4) ? LK_DEVICE : one_in(32) ? LK_EXPORTABLE : LK_SHARED;
        choose_terms(booking, kind);
        booking->work = work_make(user->client, booking->policy, kind, place, rows, cols);
        booking->jobs_left = 1 + pick(large || kind->endless ? 8 : 400);
        if (!booking->work && !booking->brief)
            die("%s", lk_last_error(user->client));
    } while (!booking->work);
    user->seat->works++;
}

/* ---- What outlives a client ---- */

static void reserve_or_release(struct user *user)
{
    lk_partition terms = {.sms = 1, .guard = one_in(4), .lend = one_in(2)};
    lk_status status = lk_partition_create(user->client, BRIEF_PARTITION, &terms);
    if (status == LK_ERR_EXISTS && one_in(4))
        status = lk_partition_delete(user->client, BRIEF_PARTITION);
    if (status != LK_ERR_EXISTS && status != LK_ERR_LIMIT && status != LK_ERR_NOT_FOUND)
        must(user->client, status);
}

static void run_detached(struct user *user)
{
    lk_policy policy = lk_with_priority(lk_on_partition(lk_policy_default(), "shared"), 2);
    struct booking booking = {work_make(user->client, policy, &work_kinds[SQUARES], LK_DEVICE, 9, 9),
                              .policy = policy};
    struct started started = {.booking = &booking, .posed = work_pose(booking.work)};
    uint64_t id = 0;
    lk_completion completion;
    must(user->client, lk_detach(booking.work->plan, NULL, 0, NULL, &id));
    must(user->client, lk_detached_wait(user->client, id, user->options->patience_us, &completion, NULL));
    settle(user, &started, &completion);
    must(user->client, lk_detached_free(user->client, id));
    work_free(booking.work);
}

/* A seat's named buffer passes from each client to the next, however the last has ended. */
static void inherit(struct user *user)
{
    lk_client *client = user->client;
    char name[32];
    snprintf(name, sizeof name, "seat-%u", user->number);
    uint32_t words[KEPT_LENGTH];
    lk_buffer *buffer = NULL;
    lk_status status = lk_buffer_open(client, name, &buffer);
    if (status != LK_ERR_NOT_FOUND) {
        must(client, status);
        must(client, lk_buffer_read(buffer, 0, words, sizeof words));
        for (unsigned i = 0; i < KEPT_LENGTH; i++)
            if (words[i] != user->number * KEPT_LENGTH + i)
                die("a wrong answer: the buffer %s has changed at %u", name, i);
        /* A killed client's last request may be carried out after its successor's first. */
        if ((status = lk_drop(client, name)) != LK_ERR_NOT_FOUND)
            must(client, status);
        lk_buffer_free(buffer);
    }
    for (unsigned i = 0; i < KEPT_LENGTH; i++)
        words[i] = user->number * KEPT_LENGTH + i;
    must(client, lk_buffer_create(client, one_in(2) ? LK_DEVICE : LK_SHARED, sizeof words, &buffer));
    must(client, lk_buffer_write(buffer, 0, words, sizeof words));
    if ((status = lk_buffer_keep(buffer, name)) != LK_ERR_EXISTS)
        must(client, status);
    lk_buffer_free(buffer);
}

static void ask(struct user *user)
{
    static const char *const topics[] = {"status", "jobs", "objects", "quotas", "metrics", "log"};
    must(user->client, lk_query(user->client, topics[pick(COUNT(topics))], &(const lk_info *){NULL}));
}

/* ---- A connection's life ---- */

static void act(struct user *user)
{
    static void (*const rare_acts[])(struct user *) = {reserve_or_release, run_detached, inherit, ask};
    struct booking *booking = &user->bookings[pick(WORKS)];
    if (!booking->jobs_left)
        replace_work(user, booking);
    for (unsigned more = work_pipelines(booking->work) ? 1 + pick(8) : 1; more && booking->jobs_left; more--)
        submit(user, booking);
    if (one_in(50))
        cancel_one(user);
    if (one_in(200))
        rare_acts[pick(COUNT(rare_acts))](user);
}

static void visit(struct user *user)
{
    user->seat->visits++;
    inherit(user);
    for (unsigned acts = pick(10000); acts && !user->seat->leave; acts--)
        act(user);
    while (user->job_count)
        collect(user);
    /* A call comes after all that was submitted, so a second completion has had its chance to show. */
    must(user->client, lk_cancel(user->client, LK_ANY_JOB));
    if (lk_poll(user->client, LK_ANY_JOB, NULL) != LK_PENDING)
        die("%s", lk_last_error(user->client));
    for (unsigned i = 0; i < WORKS; i++)
        work_free(user->bookings[i].work);
}

void user_run(const struct options *options, const struct daemon *daemon, struct seat *seat, unsigned number)
{
    while (!seat->leave) {
        struct user user = {options, seat, number,
                            .client = daemon_connect(daemon, number % 4 == 1 ? "socket" : "ring")};
        visit(&user);
        lk_disconnect(user.client);
    }
}
