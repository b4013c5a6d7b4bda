/* A pinned and a real-time dispatcher. All on the CPU back end, where the dispatcher does not spin for long.
 */
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "tests/daemon/scene.h"

/* The id of one of the daemon's threads that has that name. */
static pid_t thread_named(lk_client *client, const char *name)
{
    struct outcome found =
        shell("cd /proc/%d/task && grep -lsx %s */comm", (int)status_integer(client, "pid"), name);
    pid_t thread = (pid_t)strtol(found.out, NULL, 10);
    ck_assert_msg(thread > 0, "lkd has no thread %s", name);
    return thread;
}

static cpu_set_t cores_of(pid_t thread)
{
    cpu_set_t cores;
    ck_assert_int_eq(sched_getaffinity(thread, sizeof cores, &cores), 0);
    return cores;
}

/* A worker that the dispatcher itself has started, and that stays. */
static pid_t woken_worker(lk_client *client)
{
    await_status(client, "resident", false);
    assert_ok(client, lk_partition_create(client, "awake", &(lk_partition){.sms = 1}));
    return thread_named(client, "lkd-worker");
}

static void assert_warns(lk_client *client, const char *words)
{
    const lk_info *warnings = lk_info_get(answer_to(client, "status"), "warnings");
    ck_assert_uint_eq(lk_info_count(warnings), 1);
    assert_contains(lk_info_text(lk_info_at(warnings, 0)), words);
    char *log = file_read("lkd.log", NULL);
    assert_contains(log, words);
    free(log);
    assert_served(client);
}

static void assert_pinned(lk_client *client, int core)
{
    ck_assert_int_eq(status_integer(client, "dispatcher_core"), core);
    cpu_set_t own = cores_of(0), dispatcher = cores_of(thread_named(client, "lkd-dispatcher"));
    ck_assert(CPU_COUNT(&dispatcher) == 1 && CPU_ISSET(core, &dispatcher));
    pid_t others[] = {(pid_t)status_integer(client, "pid"), woken_worker(client)};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        cpu_set_t cores = cores_of(others[i]);
        ck_assert(CPU_COUNT(&own) == 1 || !CPU_ISSET(core, &cores));
    }
    assert_served(client);
}

START_TEST(a_pinned_dispatcher_has_its_core_to_itself)
{
    int core = sched_getcpu();
    char options[64];
    snprintf(options, sizeof options, "--dispatcher-core %d --idle 1ms", core);
    pid_t daemon = daemon_start(options);
    lk_client *client = client_connect("ring");
    assert_pinned(client, core);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

CLIENT_TEST(a_core_that_does_not_exist_is_a_warning, "--dispatcher-core 1023")
{
    ck_assert_int_eq(lk_info_type_of(lk_info_get(answer_to(client, "status"), "dispatcher_core")),
                     LK_INFO_NONE);
    assert_warns(client, "the dispatcher is not pinned: core 1023");
}

static bool may_be_real_time(void)
{
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0)
        _exit(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){.sched_priority = 3}) != 0);
    return child_wait(child) == 0;
}

static void check_refused(lk_client *client)
{
    ck_assert_int_eq(status_integer(client, "dispatcher_priority"), 0);
    ck_assert_int_eq(sched_getscheduler(thread_named(client, "lkd-dispatcher")), SCHED_OTHER);
    assert_warns(client, "CAP_SYS_NICE, or `ulimit -r 3`");
}

CLIENT_TEST(real_time_priority_is_granted_where_permitted_and_workers_do_not_inherit_it,
            "--dispatcher-priority 3 --idle 1ms")
{
    if (!may_be_real_time()) {
        check_refused(client);
        return;
    }
    pid_t dispatcher = thread_named(client, "lkd-dispatcher");
    struct sched_param given;
    ck_assert_int_eq(sched_getscheduler(dispatcher) & ~SCHED_RESET_ON_FORK, SCHED_FIFO);
    ck_assert(sched_getparam(dispatcher, &given) == 0 && given.sched_priority == 3);
    ck_assert_int_eq(status_integer(client, "dispatcher_priority"), 3);
    ck_assert_int_eq(sched_getscheduler(woken_worker(client)), SCHED_OTHER);
    assert_served(client);
}

START_TEST(real_time_priority_that_is_not_permitted_is_a_warning)
{
    ck_assert_int_eq(setrlimit(RLIMIT_RTPRIO, &(struct rlimit){0, 0}), 0);
    /* This fails for a plain user, whose programs do not get the capability anyway. */
    prctl(PR_CAPBSET_DROP, CAP_SYS_NICE);
    with_clients("--dispatcher-priority 3", 1, check_refused);
}
END_TEST

SUITE(daemon_realtime)
{
    suite_add(a_pinned_dispatcher_has_its_core_to_itself, ONCE);
    suite_add(a_core_that_does_not_exist_is_a_warning, ONCE);
    suite_add(real_time_priority_is_granted_where_permitted_and_workers_do_not_inherit_it, ONCE);
    suite_add(real_time_priority_that_is_not_permitted_is_a_warning, ONCE);
}
