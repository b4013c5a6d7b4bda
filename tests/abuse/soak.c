/* lkabuse soak: starts the clients, kills them, resizes partitions under them, and audits lkd afterwards. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "protocol/clock.h"
#include "tests/abuse/holdings.h"
#include "tests/abuse/processes.h"
#include "tests/abuse/sabotage.h"
#include "tests/abuse/user.h"

enum { CPU_SMS = 6, LOOK_US = 4000, RESIZE_US = 20000, NOTE_NS = 1000000000, REPORT_S = 30 };

/* A client that has been still for longer is spared: it may wait for a lost job, which its death would hide.
 */
enum { STILL_NS = 250000000 };

struct resizing {
    _Atomic uint64_t done;
    _Atomic bool leave;
};

struct soak {
    const struct options *options;
    struct daemon daemon;
    lk_client *observer;
    struct seat *seats;
    pid_t *users, resizer;
    struct resizing *resizing;
    struct holdings before, most;
    uint64_t began_ns, kills;
};

static double seconds_since(uint64_t began_ns)
{
    return (double)(clock_ns() - began_ns) / 1e9;
}

/* ---- Setting out ---- */

/* Each kind runs once, so that lkd has started its threads and touched its code before it is measured. */
static void warm_up(lk_client *client)
{
    work_load_module(client);
    lk_policy policy = lk_with_time_limit_us(lk_on_partition(lk_policy_default(), "shared"), 1000);
    for (unsigned k = 0; k < WORK_KINDS; k++) {
        struct work *work = work_make(client, policy, &work_kinds[k], k % 2 ? LK_DEVICE : LK_SHARED, 8, 8);
        work_pose(work);
        lk_status status = lk_run(work->plan, NULL);
        if (status != LK_TIMED_OUT)
            must(client, status);
        work_free(work);
    }
}

static void size_partitions(lk_client *client)
{
    for (unsigned p = 1; p < LASTING; p++)
        must(client, lk_partition_resize(client, lasting_partitions[p], 1, NULL));
}

static void set_out(struct soak *soak)
{
    const struct options *options = soak->options;
    host_start(&soak->daemon, options, CPU_SMS, 0);
    lk_client *observer = soak->observer = daemon_connect(&soak->daemon, "socket");
    for (unsigned p = 1; p < LASTING; p++)
        must(observer, lk_partition_create(observer, lasting_partitions[p],
                                           &(lk_partition){.sms = 1, .lend = p == 1, .guard = p == 2}));
    warm_up(observer);
    /* The one object that stays is the module. */
    for (uint64_t began = clock_ns();
         status_integer(observer, "plans") || status_integer(observer, "objects") > 1;)
        if (!keep_waiting(options, began))
            die("lkd does not free what a client has given up");
    soak->before = soak->most = holdings_take(observer, options->gpu);
    soak->seats = allocate_shared(options->clients * sizeof *soak->seats);
    soak->resizing = allocate_shared(sizeof *soak->resizing);
    soak->users = allocate(options->clients, sizeof *soak->users);
}

/* ---- The other processes ---- */

static void start_user(struct soak *soak, unsigned number)
{
    soak->seats[number].stirred_ns = clock_ns();
    if ((soak->users[number] = child_fork()) != 0)
        return;
    user_run(soak->options, &soak->daemon, &soak->seats[number], number);
    _exit(EXIT_SUCCESS);
}

static void start_resizer(struct soak *soak)
{
    if ((soak->resizer = child_fork()) != 0)
        return;
    lk_client *client = daemon_connect(&soak->daemon, "socket");
    size_t most = (size_t)status_integer(client, "sms") / 2;
    while (!soak->resizing->leave) {
        const char *name = lasting_partitions[1 + pick(LASTING - 1)];
        lk_status status = lk_partition_resize(client, name, 1 + pick(most), NULL);
        if (status != LK_ERR_LIMIT)
            must(client, status);
        soak->resizing->done += status == LK_OK;
        usleep(pick(RESIZE_US));
    }
    _exit(EXIT_SUCCESS);
}

/* Now and then the successor goes too, while it connects or makes its first objects. False if none went. */
static bool kill_some(struct soak *soak)
{
    unsigned number = pick(soak->options->clients);
    if (ns_since(soak->seats[number].stirred_ns, clock_ns()) > STILL_NS)
        return false;
    for (;;) {
        child_kill(soak->users[number]);
        start_user(soak, number);
        if (++soak->kills == soak->options->kills || !one_in(4))
            return true;
        usleep(pick(LOOK_US));
    }
}

/* ---- The run ---- */

static uint64_t right_of_kind(const struct soak *soak, unsigned kind)
{
    uint64_t right = 0;
    for (unsigned i = 0; i < soak->options->clients; i++)
        right += soak->seats[i].right[kind];
    return right;
}

static uint64_t right_answers(const struct soak *soak)
{
    uint64_t right = 0;
    for (unsigned k = 0; k < WORK_KINDS; k++)
        right += right_of_kind(soak, k);
    return right;
}

/* The kills are spread evenly over the jobs, or over the time. */
static void supervise(struct soak *soak)
{
    const struct options *options = soak->options;
    uint64_t right = 0, last_answer_ns = clock_ns(), noted_ns = 0, reports = 0;
    for (double share = 0; share < 1 || soak->kills < options->kills || !soak->resizing->done;) {
        usleep(pick(LOOK_US));
        for (unsigned i = 0; i < options->clients; i++)
            child_has_ended(soak->users[i]);
        child_has_ended(soak->resizer);
        uint64_t before = right, now = clock_ns();
        if ((right = right_answers(soak)) > before)
            last_answer_ns = now;
        /* Twice, so that a client that waits for a job is the first to speak. */
        if ((now - last_answer_ns) / 2 > ns_from_us(options->patience_us))
            die("lkd is stuck: no client gets an answer");

        double seconds = seconds_since(soak->began_ns);
        share = options->seconds ? seconds / options->seconds : (double)right / (double)options->jobs;
        while ((double)soak->kills + 0.5 < fmin(share, 1) * (double)options->kills && kill_some(soak))
            ;
        if (now - noted_ns > NOTE_NS) {
            holdings_note_most(soak->observer, &soak->most);
            noted_ns = now;
        }
        if (seconds > (double)(reports + 1) * REPORT_S)
            printf("after %" PRIu64 " s: %" PRIu64 " answers, %" PRIu64 " kills\n", ++reports * REPORT_S,
                   right, soak->kills);
    }
}

static void await_child(const struct soak *soak, pid_t child)
{
    for (uint64_t began = clock_ns(); !child_has_ended(child);)
        if (!keep_waiting(soak->options, began))
            die("a client cannot finish: a job or a request is lost");
}

static void dismiss(struct soak *soak)
{
    for (unsigned i = 0; i < soak->options->clients; i++)
        soak->seats[i].leave = true;
    for (unsigned i = 0; i < soak->options->clients; i++)
        await_child(soak, soak->users[i]);
    soak->resizing->leave = true;
    await_child(soak, soak->resizer);
}

static void print_counts(const struct soak *soak)
{
    uint64_t stopped = 0, works = 0, visits = 0;
    for (unsigned i = 0; i < soak->options->clients; i++) {
        stopped += soak->seats[i].stopped;
        works += soak->seats[i].works;
        visits += soak->seats[i].visits;
    }
    printf("%" PRIu64 " right answers in %.1f s, from %" PRIu64 " clients at a time:\n", right_answers(soak),
           seconds_since(soak->began_ns), soak->options->clients);
    for (unsigned k = 0; k < WORK_KINDS; k++)
        if (!work_kinds[k].endless)
            printf("  %-10s %10" PRIu64 "\n", work_kinds[k].name, right_of_kind(soak, k));
    printf("%" PRIu64 " more jobs were cancelled, refused, timed out or without their partition\n", stopped);
    printf("%" PRIu64 " plans, %" PRIu64 " connections, %" PRIu64 " resizes, %" PRIu64 " kills\n", works,
           visits, soak->resizing->done, soak->kills);
}

/* ---- The audit ---- */

/* Names and detached jobs are meant to outlive their clients. */
static void clear_away(lk_client *client)
{
    const lk_info *list = NULL;
    must(client, lk_query(client, "objects", &list));
    for (size_t i = 0; i < lk_info_count(list); i++)
        if (lk_info_get(lk_info_at(list, i), "name"))
            must(client, lk_drop(client, lk_info_text(lk_info_get(lk_info_at(list, i), "name"))));
    must(client, lk_query(client, "jobs", &list));
    for (size_t i = 0; i < lk_info_count(list); i++) {
        const lk_info *job = lk_info_at(list, i);
        if (integer_at(job, "detached"))
            must(client, lk_detached_free(client, (uint64_t)integer_at(job, "id")));
    }
}

static bool audit(struct soak *soak)
{
    const struct options *options = soak->options;
    uint64_t began = clock_ns();
    while (status_integer(soak->observer, "connections") > 1 && keep_waiting(options, began))
        ;
    clear_away(soak->observer);
    size_partitions(soak->observer);
    if (options->sabotage == LEAK)
        sabotage_leak(soak->observer);
    struct holdings after;
    const char *out = NULL, *named = NULL;
    do {
        usleep(10 * LOOK_US);
        after = holdings_take(soak->observer, options->gpu);
        out = holdings_first_out(&soak->before, &after);
        if (out && out != named)
            printf("waiting for: %s\n", named = out);
    } while (out && options->sabotage != LEAK && keep_waiting(options, began));
    holdings_print(&soak->before, &soak->most, &after);
    return !out;
}

bool soak(const struct options *options)
{
    struct soak soak = {.options = options};
    set_out(&soak);
    soak.began_ns = clock_ns();
    start_resizer(&soak);
    for (unsigned i = 0; i < options->clients; i++)
        start_user(&soak, i);
    supervise(&soak);
    dismiss(&soak);
    print_counts(&soak);
    bool passed = audit(&soak);
    lk_disconnect(soak.observer);
    daemon_stop(&soak.daemon);
    free(soak.users);
    return passed;
}
