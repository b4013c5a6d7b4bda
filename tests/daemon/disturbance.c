/* Whatever the scheduler does to a job, it gives the same bits as an undisturbed one. */
#include <math.h>

#include "daemon/traffic.h"
#include "tests/daemon/scene.h"
#include "tests/daemon/trace.h"
#include "tests/kernels/sample.h"

enum { ROWS = 10000, FIRST_ROUNDS = 16, MOST_ROUNDS = 1 << 20 };

/*
 * Each round does y += h A x and x -= h A y, so a tile that is lost, run twice or run early leaves its mark.
 * It also counts itself in shared memory, which shows from outside whether the job is under way.
 */
struct subject {
    lk_client *client;
    lk_plan *plan;
    lk_buffer *x, *y;
    const volatile double *rounds_done;
    uint32_t rounds;
};

struct bits {
    double *x, *y, dot;
};

static lk_matrix *upload(lk_client *client, const lk_csr *csr)
{
    lk_matrix *matrix = NULL;
    assert_ok(client, lk_matrix_from_csr(client, csr, &matrix));
    return matrix;
}

static struct subject subject_make(const char *partition, uint32_t rounds)
{
    lk_client *client = client_connect("ring");
    /* The longest rows are split over tiles, which gives each product a second phase. */
    struct sample sample =
        sample_make((struct shape){ROWS, ROWS, .usual = 6, .longest = 16000, .every = 6000}, LK_F64, 1);
    lk_arg a = lk_arg_matrix("a", upload(client, &sample.csr));
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, ROWS, sample.x);
    lk_buffer *y = buffer_new(client, LK_DEVICE, LK_F64, ROWS, NULL);
    sample_free(&sample);

    lk_csr unit = {1, 1, (int64_t[]){0, 1}, (int32_t[]){0}, .values = (double[]){1}};
    lk_buffer *one = buffer_new(client, LK_DEVICE, LK_F64, 1, unit.values);
    lk_buffer *count = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    /* It makes the job heavy enough for a guard to pause it. */
    lk_buffer *ballast = buffer_new(client, LK_DEVICE, LK_F64, HEAVY_NEAR_BYTES / sizeof(double), NULL);
    lk_arg add = lk_arg_real("beta", 1);
    lk_step steps[] = {
        {STEP("fill", lk_arg_buffer("y", ballast))},
        lk_step_loop(rounds),
        {STEP("spmv", a, lk_arg_buffer("x", x), lk_arg_buffer("y", y), lk_arg_real("alpha", 1.0 / rounds),
              add)},
        {STEP("spmv", a, lk_arg_buffer("x", y), lk_arg_buffer("y", x), lk_arg_real("alpha", -1.0 / rounds),
              add)},
        {STEP("spmv", lk_arg_matrix("a", upload(client, &unit)), lk_arg_buffer("x", one),
              lk_arg_buffer("y", count), add)},
        lk_step_end(),
        {STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", y))},
    };
    lk_plan *plan = NULL;
    assert_ok(client,
              lk_plan_create(client, policy_on(partition), steps, sizeof steps / sizeof *steps, &plan));
    return (struct subject){client, plan, x, y, lk_buffer_data(count), rounds};
}

static void subject_start(const struct subject *subject)
{
    submit(subject->client, subject->plan);
    await_that(*subject->rounds_done > 0);
}

/* Whether a whole round is still to begin. */
static bool has_far_to_go(const struct subject *subject)
{
    return *subject->rounds_done + 1 < subject->rounds;
}

/* Waits for the job, and frees the subject. */
static struct bits subject_end(const struct subject *subject)
{
    lk_client *client = subject->client;
    lk_completion done;
    assert_ok(client, lk_wait(client, LK_ANY_JOB, LK_FOREVER, &done));
    ck_assert_double_eq(*subject->rounds_done, subject->rounds);
    struct bits bits = {buffer_contents(client, subject->x), buffer_contents(client, subject->y),
                        done.results[0].real};
    lk_disconnect(client);
    return bits;
}

static void bits_free(struct bits bits)
{
    free(bits.x);
    free(bits.y);
}

/* Runs the job on a daemon that has nothing else to do. Frees `got`. */
static void assert_as_undisturbed(struct bits got, uint32_t rounds)
{
    pid_t daemon = daemon_start("--sms 1 --relaunch never");
    struct subject subject = subject_make("shared", rounds);
    subject_start(&subject);
    struct bits expected = subject_end(&subject);
    daemon_stop(daemon);
    ck_assert(isfinite(expected.dot) && expected.dot != 0);
    ck_assert_double_eq(got.dot, expected.dot);
    ck_assert(memcmp((void *)got.x, (void *)expected.x, ROWS * sizeof(double)) == 0);
    ck_assert(memcmp((void *)got.y, (void *)expected.y, ROWS * sizeof(double)) == 0);
    bits_free(expected);
    bits_free(got);
}

/* ---- Disturbances. Each says whether it has seen its effect. ---- */

struct meddler {
    lk_client *client;
    const struct subject *subject;
    lk_plan *urgent, *guarded;
    unsigned seed;
};

/* Worker 0 is guarded, `moving` has some of the next three, worker 4 is lent at times, and `shared` has the
 * rest. */
#define OPTIONS "--sms 6 --partition guarded=1,guard --partition moving=1"
enum { FIRST_MOVING = 1, MOST_MOVING = 3, LENT = 4 };

static void dawdle(struct meddler *meddler)
{
    usleep((unsigned)rand_r(&meddler->seed) % 300);
}

static bool preempt(struct meddler *meddler)
{
    run_patiently(meddler->client, meddler->urgent);
    return true;
}

static bool resize(struct meddler *meddler)
{
    unsigned workers[MOST_MOVING], count = 0,
                                   chosen = 1 + (unsigned)rand_r(&meddler->seed) % ((1 << MOST_MOVING) - 1);
    for (unsigned i = 0; i < MOST_MOVING; i++)
        if (chosen >> i & 1)
            workers[count++] = FIRST_MOVING + i;
    assert_ok(meddler->client, lk_partition_resize(meddler->client, "moving", count, workers));
    return true;
}

static bool pause_by_guard(struct meddler *meddler)
{
    lk_client *client = meddler->client;
    double before = real_at(answer_to(client, "status"), "guard_us");
    lk_job job = submit(client, meddler->guarded);
    dawdle(meddler);
    cancel_and_collect(client, job);
    return real_at(answer_to(client, "status"), "guard_us") > before;
}

static bool lend_and_recall(struct meddler *meddler)
{
    lk_client *client = meddler->client;
    const lk_plan *plan = meddler->subject->plan;
    assert_ok(client,
              lk_partition_create(client, "lender", &(lk_partition){1, (unsigned[]){LENT}, .lend = true}));
    struct trace before = trace_of(client, plan);
    bool helped = false;
    await_that((helped = workers_since(client, plan, &before) & WORKER(LENT)) ||
               !has_far_to_go(meddler->subject));
    lk_plan *own = noop_plan(client, policy_on("lender"));
    run_patiently(client, own);
    lk_plan_free(own);
    assert_ok(client, lk_partition_delete(client, "lender"));
    return helped;
}

/* The last is only for jobs of `shared`. */
static bool (*const disturbances[])(struct meddler *) = {preempt, resize, pause_by_guard, lend_and_recall};
enum { DISTURBANCES = sizeof disturbances / sizeof *disturbances, LEAST_OF_EACH = 8 };

/* True if enough of each of the first `count` disturbances began after the first round and ended before the
 * last. */
static bool disturb(struct meddler *meddler, unsigned count)
{
    unsigned inside[DISTURBANCES] = {0}, enough = 0;
    while (enough < count && has_far_to_go(meddler->subject)) {
        unsigned which = (unsigned)rand_r(&meddler->seed) % count;
        if (disturbances[which](meddler) && has_far_to_go(meddler->subject))
            enough += ++inside[which] == LEAST_OF_EACH;
        dawdle(meddler);
    }
    return enough == count;
}

/* Tiles enough to call every worker of the partition away. */
static lk_plan *urgent_plan(lk_client *client, const char *partition)
{
    lk_plan *plan = NULL;
    lk_buffer *y = buffer_new(client, LK_DEVICE, LK_F64, 1 << 17, NULL);
    assert_ok(client, lk_plan_fill(client, policy_at(partition, 1), y, 1, &plan));
    return plan;
}

static bool meddle(const struct subject *subject, const char *partition, unsigned count)
{
    lk_client *client = client_connect("ring");
    struct meddler meddler = {client, subject, urgent_plan(client, partition),
                              endless_plan(client, policy_on("guarded")), .seed = subject->rounds};
    subject_start(subject);
    bool enough = disturb(&meddler, count);
    lk_disconnect(client);
    return enough;
}

static bool meddle_with_shared(const struct subject *subject)
{
    return meddle(subject, "shared", DISTURBANCES);
}

static bool meddle_with_reserved(const struct subject *subject)
{
    return meddle(subject, "moving", DISTURBANCES - 1);
}

static bool watch_relaunches(const struct subject *subject)
{
    subject_start(subject);
    int64_t wanted = status_integer(subject->client, "launches") + LEAST_OF_EACH;
    await_that(status_integer(subject->client, "launches") >= wanted || !has_far_to_go(subject));
    return has_far_to_go(subject);
}

/*
 * `trouble` starts the job, and says whether enough befell it. How long a job that takes depends on the
 * machine, so it grows until it will do.
 */
static void check_same_bits(const char *options, const char *partition,
                            bool (*trouble)(const struct subject *))
{
    pid_t daemon = daemon_start(options);
    for (uint32_t rounds = FIRST_ROUNDS; rounds <= MOST_ROUNDS; rounds *= 2) {
        struct subject subject = subject_make(partition, rounds);
        bool enough = trouble(&subject);
        struct bits bits = subject_end(&subject);
        if (enough) {
            daemon_stop(daemon);
            assert_as_undisturbed(bits, rounds);
            return;
        }
        bits_free(bits);
    }
    ck_abort_msg("too little befalls even the longest job");
}

START_TEST(a_job_that_is_preempted_resized_paused_and_lent_sms_gives_the_same_bits)
{
    check_same_bits(OPTIONS, "shared", meddle_with_shared);
}
END_TEST

START_TEST(a_job_whose_reserved_workers_keep_changing_gives_the_same_bits)
{
    check_same_bits(OPTIONS, "moving", meddle_with_reserved);
}
END_TEST

START_TEST(a_job_whose_workers_are_relaunched_gives_the_same_bits)
{
    check_same_bits("--sms 3 --relaunch 2ms", "shared", watch_relaunches);
}
END_TEST

SUITE(daemon_disturbance)
{
    suite_add(a_job_that_is_preempted_resized_paused_and_lent_sms_gives_the_same_bits, EACH_BACKEND);
    suite_add(a_job_whose_reserved_workers_keep_changing_gives_the_same_bits, EACH_BACKEND);
    suite_add(a_job_whose_workers_are_relaunched_gives_the_same_bits, EACH_BACKEND);
}
