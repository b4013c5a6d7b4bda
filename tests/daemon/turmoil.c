/* Several processes do everything at once, at random. No job may be lost or wrong, and nothing left behind.
 */
#include <signal.h>
#include <sys/prctl.h>

#include "tests/daemon/scene.h"

enum { USERS = 3, VISITS = 12, ACTS = 40, NAMES = 3, MOST_JOBS = 16, LENGTH = 20000 };

struct user {
    unsigned seed;
    lk_client *client;
    lk_plan *plan; /* NULL, or one that gives LENGTH times the square of its input, unless it is endless */
    bool endless;
    struct started {
        lk_job job;
        int input;
        bool endless, cancelled;
    } jobs[MOST_JOBS];
    unsigned job_count;
};

static unsigned pick(struct user *user, unsigned choices)
{
    return (unsigned)rand_r(&user->seed) % choices;
}

static const char *pick_partition(struct user *user)
{
    static const char *const names[NAMES] = {"a", "b", "c"};
    return names[pick(user, NAMES)];
}

/* All users change the same few partitions. */
static void change_partition(struct user *user)
{
    const char *name = pick_partition(user);
    lk_partition asked = {.sms = 1 + pick(user, 2)};
    asked.guard = pick(user, 3) == 0;
    asked.lend = pick(user, 2);
    asked.may_idle = pick(user, 2);
    lk_status status = lk_partition_create(user->client, name, &asked);
    if (status == LK_ERR_EXISTS)
        status = pick(user, 2) ? lk_partition_resize(user->client, name, asked.sms, NULL)
                               : lk_partition_delete(user->client, name);
    ck_assert_msg(status == LK_OK || status == LK_ERR_LIMIT || status == LK_ERR_NOT_FOUND, "%s",
                  lk_last_error(user->client));
}

/* Endless jobs have a time limit, so that nobody waits for good behind another user's. */
static void replace_plan(struct user *user)
{
    lk_plan_free(user->plan);
    user->endless = pick(user, 4) == 0;
    lk_policy policy = policy_on(pick(user, 2) ? "shared" : pick_partition(user));
    policy = lk_with_priority(policy, (int)pick(user, 3));
    policy = lk_with_deadline_us(policy, pick(user, 2) ? 0 : 300);
    policy =
        lk_with_time_limit_us(pick(user, 4) ? policy : lk_refusing_late(policy), user->endless ? 500 : 0);
    lk_buffer *x = buffer_new(user->client, LK_DEVICE, LK_F64, LENGTH, NULL);
    lk_step steps[] = {{STEP("fill", lk_arg_buffer("y", x), lk_arg_input("value", 0)),
                        .repeat = user->endless ? UINT32_MAX : 1},
                       {STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", x))}};
    lk_status status = lk_plan_create(user->client, policy, steps, 2, &user->plan);
    ck_assert_msg(status == LK_OK || status == LK_ERR_NOT_FOUND, "%s", lk_last_error(user->client));
    lk_buffer_free(x);
}

static void submit_some(struct user *user)
{
    for (unsigned more = 1 + pick(user, 6); user->plan && more && user->job_count < MOST_JOBS; more--) {
        int input = (int)pick(user, 1000);
        lk_plan_set_input(user->plan, 0, input);
        user->jobs[user->job_count++] =
            (struct started){submit(user->client, user->plan), input, user->endless, false};
    }
}

static void cancel_one(struct user *user)
{
    if (!user->job_count)
        return;
    struct started *started = &user->jobs[pick(user, user->job_count)];
    assert_ok(user->client, lk_cancel(user->client, started->job));
    started->cancelled = true;
}

static void collect_all(struct user *user)
{
    while (user->job_count) {
        const struct started *started = &user->jobs[--user->job_count];
        lk_completion done;
        lk_status status = lk_wait(user->client, started->job, PATIENCE_US, &done);
        if (status == LK_OK || status == LK_LATE)
            ck_assert_double_eq(done.results[0].real, (double)LENGTH * started->input * started->input);
        else
            ck_assert_msg(status == LK_REFUSED || status == LK_ERR_NOT_FOUND ||
                              (status == LK_TIMED_OUT && started->endless) ||
                              (status == LK_CANCELLED && started->cancelled),
                          "a job ends as: %s", lk_status_name(status));
    }
}

static void detach_and_forget(struct user *user)
{
    lk_plan *plan = endless_plan(user->client, policy_at("shared", (int)pick(user, 3)));
    uint64_t id = 0;
    assert_ok(user->client, lk_detach(plan, NULL, 0, NULL, &id));
    lk_plan_free(plan);
    answer_to(user->client, pick(user, 2) ? "jobs" : "status");
    assert_ok(user->client, lk_detached_free(user->client, id));
}

static void rest(struct user *user)
{
    usleep(pick(user, 1000));
}

static void use(unsigned seed)
{
    static void (*const acts[])(struct user *) = {change_partition,  replace_plan, submit_some,
                                                  submit_some,       cancel_one,   collect_all,
                                                  detach_and_forget, rest};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (unsigned visit = 0; visit < VISITS; visit++) {
        struct user user = {seed * VISITS + visit, .client = client_connect(transports[visit % TRANSPORTS])};
        for (int act = 0; act < ACTS; act++)
            acts[pick(&user, sizeof acts / sizeof *acts)](&user);
        lk_disconnect(user.client);
    }
    _exit(0);
}

CLIENT_TEST(random_use_by_several_processes_loses_no_job_and_leaves_nothing,
            "--sms 5 --idle 200us --relaunch 10ms")
{
    pid_t users[USERS];
    for (unsigned u = 0; u < USERS; u++) {
        ck_assert_int_ge(users[u] = fork(), 0);
        if (users[u] == 0)
            use(u);
    }
    for (unsigned u = 0; u < USERS; u++)
        ck_assert_int_eq(child_wait(users[u]), 0);
    await_empty(client);
    ck_assert_int_eq(status_integer(client, "free_sms"), 4);
    await_status(client, "resident", false);
}

SUITE(daemon_turmoil)
{
    suite_add(random_use_by_several_processes_loses_no_job_and_leaves_nothing, EACH_BACKEND);
}
