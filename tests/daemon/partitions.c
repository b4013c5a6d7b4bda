/* Partitions that come, change and go while jobs run. */
#include <signal.h>
#include <sys/prctl.h>

#include "tests/daemon/scene.h"
#include "tests/daemon/trace.h"

static const lk_info *listed(lk_client *client, const char *name)
{
    return info_named(answer_to(client, "partitions"), name);
}

static uint32_t workers_in(const lk_info *partition)
{
    const lk_info *list = lk_info_get(partition, "workers");
    uint32_t workers = 0;
    for (size_t i = 0; i < lk_info_count(list); i++)
        workers |= WORKER(lk_info_integer(lk_info_at(list, i)));
    ck_assert_int_eq(__builtin_popcount(workers), integer_at(partition, "sms"));
    return workers;
}

static void reserve(lk_client *client, const char *name, unsigned sms)
{
    assert_ok(client, lk_partition_create(client, name, &(lk_partition){.sms = sms}));
}

CLIENT_TEST(running_jobs_follow_their_partitions_as_these_change, "--sms 4")
{
    enum { ALL = 0xf };
    lk_plan *outer = wide_endless_plan(client, policy_on("shared"));
    submit(client, outer);
    assert_runs_on(client, outer, ALL);

    reserve(client, "live", 1);
    lk_plan *inner = wide_endless_plan(client, policy_on("live"));
    lk_job job = submit(client, inner);
    static const unsigned sizes[] = {1, 3, 2};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        assert_ok(client, lk_partition_resize(client, "live", sizes[i], NULL));
        uint32_t workers = workers_in(listed(client, "live"));
        ck_assert_int_eq(__builtin_popcount(workers), sizes[i]);
        ck_assert_double_gt(real_at(listed(client, "live"), "settle_us"), 0);
        assert_runs_on(client, inner, workers);
        assert_runs_on(client, outer, ALL & ~workers);
    }

    assert_ok(client, lk_partition_delete(client, "live"));
    assert_runs_on(client, inner, ALL);
    cancel_and_collect(client, job);
    assert_runs_on(client, outer, ALL);
}

CLIENT_TEST(a_partition_has_just_the_workers_that_were_listed, "--sms 5")
{
    assert_ok(client,
              lk_partition_create(client, "placed", &(lk_partition){2, .workers = (unsigned[]){4, 1}}));
    ck_assert_uint_eq(workers_in(listed(client, "placed")), WORKER(1) | WORKER(4));
    lk_plan *plan = wide_endless_plan(client, policy_on("placed"));
    submit(client, plan);
    assert_runs_on(client, plan, WORKER(1) | WORKER(4));

    assert_ok(client, lk_partition_resize(client, "placed", 2, (unsigned[]){0, 3}));
    assert_runs_on(client, plan, WORKER(0) | WORKER(3));
    assert_refused(client,
                   lk_partition_create(client, "other", &(lk_partition){2, .workers = (unsigned[]){2, 3}}),
                   LK_ERR_LIMIT, "cannot reserve worker 3 for \"other\": \"placed\" has it");
    ck_assert_uint_eq(workers_in(listed(client, "shared")), WORKER(1) | WORKER(2) | WORKER(4));
}

CLIENT_TEST(a_request_that_does_not_fit_says_how_many_sms_are_free, "--sms 6")
{
    assert_refused(client, lk_partition_create(client, "a", &(lk_partition){.sms = 6}), LK_ERR_LIMIT,
                   "cannot reserve 6 SMs for \"a\": 5 are free");
    reserve(client, "a", 2);
    reserve(client, "b", 2);
    assert_refused(client, lk_partition_create(client, "c", &(lk_partition){.sms = 2}), LK_ERR_LIMIT,
                   "1 is free");
    assert_refused(client, lk_partition_resize(client, "a", 4, NULL), LK_ERR_LIMIT,
                   "it has 2, and 1 more is free");
    ck_assert_uint_eq(lk_info_count(answer_to(client, "partitions")), 3);
    ck_assert_int_eq(status_integer(client, "free_sms"), 1);

    assert_ok(client, lk_partition_resize(client, "a", 3, NULL));
    ck_assert_int_eq(status_integer(client, "free_sms"), 0);
    assert_served(client);
}

static void hold_partitions(int ready)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lk_client *client = client_connect("ring");
    reserve(client, "passing", 2);
    assert_ok(client, lk_partition_create(client, "staying", &(lk_partition){.sms = 1, .stay = true}));
    lk_job job = start_running(client, endless_plan(client, policy_on("passing")));
    if (write(ready, "", 1) == 1)
        lk_wait(client, job, LK_FOREVER, NULL);
    _exit(1);
}

CLIENT_TEST(a_partition_ends_with_its_connection_unless_it_stays, "--sms 4")
{
    lk_client *owner = client_connect("ring");
    reserve(owner, "passing", 3);
    ck_assert(!integer_at(listed(client, "passing"), "stay"));
    lk_disconnect(owner);
    await_that(!listed(client, "passing"));

    int ready[2];
    ck_assert_int_eq(pipe(ready), 0);
    pid_t victim = fork();
    ck_assert_int_ge(victim, 0);
    if (victim == 0)
        hold_partitions(ready[1]);
    close(ready[1]);
    ck_assert_int_eq(read(ready[0], &(char){0}, 1), 1);
    close(ready[0]);
    ck_assert_int_eq(status_integer(client, "free_sms"), 0);
    kill(victim, SIGKILL);
    ck_assert_int_eq(child_wait(victim), 128 + SIGKILL);

    await_empty(client);
    ck_assert(!listed(client, "passing"));
    ck_assert_int_eq(status_integer(client, "free_sms"), 2);
    run_patiently(client, noop_plan(client, policy_on("staying")));
    assert_ok(client, lk_partition_delete(client, "staying"));
}

CLIENT_TEST(a_partition_does_not_end_with_the_owner_of_an_earlier_one_of_its_name, "--sms 2")
{
    lk_client *first = client_connect("socket");
    reserve(first, "twice", 1);
    assert_ok(client, lk_partition_delete(client, "twice"));
    reserve(client, "twice", 1);
    lk_disconnect(first);
    await_status(client, "connections", 1);
    run_patiently(client, noop_plan(client, policy_on("twice")));
}

TRANSPORT_TEST(a_deleted_partitions_jobs_finish_and_its_plans_then_fail, "--sms 3")
{
    enum { JOBS = 500 };
    reserve(client, "doomed", 2);
    lk_buffer *x = buffer_new(client, LK_SHARED, LK_F64, 2, (double[]){3, 4});
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_dot(client, policy_on("doomed"), x, x, &plan));
    lk_job blocker = start_running(client, endless_plan(client, policy_on("doomed")));
    for (int job = 0; job < JOBS; job++)
        submit(client, plan);
    assert_ok(client, lk_partition_delete(client, "doomed"));
    ck_assert_int_eq(integer_at(listed(client, "shared"), "jobs_active"), JOBS + 1);
    assert_refused(client, lk_run(plan, NULL), LK_ERR_NOT_FOUND, "partition has been deleted");

    cancel_and_collect(client, blocker);
    for (int job = 0; job < JOBS; job++) {
        lk_completion done;
        assert_ok(client, lk_wait(client, LK_ANY_JOB, PATIENCE_US, &done));
        ck_assert_double_eq(done.results[0].real, 25);
    }
    assert_refused(client, lk_plan_noop(client, policy_on("doomed"), &(lk_plan *){NULL}), LK_ERR_NOT_FOUND,
                   "no partition \"doomed\"");

    reserve(client, "doomed", 1);
    assert_refused(client, lk_run(plan, NULL), LK_ERR_NOT_FOUND, "partition has been deleted");
    assert_refused(client, lk_detach(plan, NULL, 0, NULL, &(uint64_t){0}), LK_ERR_NOT_FOUND,
                   "partition has been deleted");
    run_patiently(client, noop_plan(client, policy_on("doomed")));
    assert_ok(client, lk_partition_delete(client, "doomed"));
}

static void assert_each_worker_has_one_partition(lk_client *client, unsigned workers)
{
    const lk_info *partitions = answer_to(client, "partitions");
    uint32_t seen = 0;
    for (size_t i = 0; i < lk_info_count(partitions); i++) {
        uint32_t own = workers_in(lk_info_at(partitions, i));
        ck_assert(own && !(own & seen));
        seen |= own;
    }
    ck_assert_uint_eq(seen, WORKER(workers) - 1);
}

CLIENT_TEST(several_clients_change_partitions_at_once, "--sms 7")
{
    enum { CLIENTS = 3, ROUNDS = 10 };
    struct wire *wires[CLIENTS];
    for (int c = 0; c < CLIENTS; c++)
        wires[c] = wire_open();
    lk_plan *plan = noop_plan(client, lk_policy_default());
    for (int round = 0; round < ROUNDS; round++) {
        for (int c = 0; c < CLIENTS; c++) {
            wire_ask(wires[c], "reserve", "['p%d', {'sms': %d}]", c, 1 + round % 2);
            wire_ask(wires[c], "resize", "['p%d', {'sms': %d}]", c, 2 - round % 2);
            wire_ask(wires[c], "plan", "[[{'kind': 'noop'}], {'partition': 'p%d'}]", c);
        }
        assert_each_worker_has_one_partition(client, 7);
        for (int c = 0; c < CLIENTS; c++) {
            wire_result(wires[c]);
            wire_result(wires[c]);
            wire_ask(wires[c], "run", "[%ld]", wire_integer(wire_result(wires[c]), "handle"));
            wire_ask(wires[c], "release", "['p%d']", c);
        }
        run_patiently(client, plan);
        /* The job and the deletion may end in either order. */
        for (int i = 0; i < 2 * CLIENTS; i++) {
            const msgpack_object *result = wire_result(wires[i / 2]);
            ck_assert(result->type == MSGPACK_OBJECT_NIL || wire_integer(result, "status") == LK_OK);
        }
    }
    /* These go without waiting for their partitions. */
    for (int c = 0; c < CLIENTS; c++) {
        wire_ask(wires[c], "reserve", "['p%d', {'sms': 2}]", c);
        wire_close(wires[c]);
    }
    await_status(client, "connections", 1);
    ck_assert_int_eq(status_integer(client, "free_sms"), 6);
    run_patiently(client, plan);
}

CLIENT_TEST(the_cpu_back_end_adds_workers_when_their_number_was_left_open, "")
{
    unsigned cores = (unsigned)status_integer(client, "sms"), wanted = cores < 200 ? cores + 2 : cores - 1;
    reserve(client, "wide", wanted);
    ck_assert_int_eq(status_integer(client, "sms"), wanted + 1);
    assert_served(client);

    assert_ok(client, lk_partition_resize(client, "wide", 1, &wanted));
    ck_assert_int_eq(status_integer(client, "sms"), cores > 1 ? cores : 2);
    run_patiently(client, noop_plan(client, policy_on("wide")));
    assert_ok(client, lk_partition_delete(client, "wide"));
    ck_assert_int_eq(status_integer(client, "sms"), cores);
    assert_served(client);
}

CLIENT_TEST(terms_are_the_same_from_the_command_line_and_from_a_client,
            "--partition guard=1,guard --partition lend=1,lend --partition may_idle=1,may-idle "
            "--partition all=2,may-idle,lend,guard")
{
    static const char *const terms[] = {"guard", "lend", "may_idle"};
    for (int from_client = 0; from_client < 2; from_client++) {
        for (int p = 0; p < 3; p++) {
            ck_assert(integer_at(listed(client, "all"), terms[p]));
            for (int term = 0; term < 3; term++)
                ck_assert_int_eq(integer_at(listed(client, terms[p]), terms[term]), p == term);
            ck_assert_int_eq(integer_at(listed(client, terms[p]), "stay"), !from_client);
            assert_ok(client, lk_partition_delete(client, terms[p]));
            lk_partition asked = {.sms = 1, .guard = p == 0, .lend = p == 1, .may_idle = p == 2};
            assert_ok(client, lk_partition_create(client, terms[p], &asked));
        }
    }
}

SUITE(daemon_partitions)
{
    suite_add(running_jobs_follow_their_partitions_as_these_change, EACH_BACKEND);
    suite_add(a_partition_has_just_the_workers_that_were_listed, EACH_BACKEND);
    suite_add(a_request_that_does_not_fit_says_how_many_sms_are_free, ONCE);
    suite_add(a_partition_ends_with_its_connection_unless_it_stays, ONCE);
    suite_add(a_partition_does_not_end_with_the_owner_of_an_earlier_one_of_its_name, ONCE);
    suite_add(a_deleted_partitions_jobs_finish_and_its_plans_then_fail, EACH_BACKEND);
    suite_add(several_clients_change_partitions_at_once, EACH_BACKEND);
    suite_add(the_cpu_back_end_adds_workers_when_their_number_was_left_open, ONCE);
    suite_add(terms_are_the_same_from_the_command_line_and_from_a_client, ONCE);
}
