/* Idle workers of a partition that lends run the tiles of `shared`, and no others. */
#include "tests/daemon/scene.h"
#include "tests/daemon/trace.h"

/* Partitions take the lowest workers that are free. */
#define OPTIONS "--sms 3 --partition lender=1,lend --partition keeper=1"
enum { LENDER = WORKER(0), KEEPER = WORKER(1), SHARED = WORKER(2) };

CLIENT_TEST(only_a_lenders_workers_help_shared_and_they_come_home_for_their_own_jobs, OPTIONS)
{
    /* Not even the highest priority keeps a lent worker. */
    lk_plan *borrower = wide_endless_plan(client, policy_at("shared", LK_MAX_PRIORITY));
    lk_plan *own = endless_plan(client, policy_at("lender", -LK_MAX_PRIORITY));
    submit(client, borrower);
    assert_runs_on(client, borrower, SHARED | LENDER);

    /* With two jobs of its own it has a tile even while one is between phases. */
    uint64_t second = detach_endless(client, policy_at("lender", -LK_MAX_PRIORITY));
    answer_to(client, "jobs");
    lk_job job = start_running(client, own);
    assert_runs_on(client, borrower, SHARED);
    assert_runs_on(client, own, LENDER);

    cancel_and_collect(client, job);
    assert_ok(client, lk_detached_free(client, second));
    assert_runs_on(client, borrower, SHARED | LENDER);
    ck_assert(!(workers_since(client, borrower, NULL) & KEEPER));
}

CLIENT_TEST(a_reserved_partition_never_borrows, OPTIONS)
{
    for (int lends = 0; lends < 2; lends++) {
        lk_plan *plan = wide_endless_plan(client, policy_on(lends ? "lender" : "keeper"));
        lk_job job = submit(client, plan);
        assert_runs_on(client, plan, lends ? LENDER : KEEPER);
        cancel_and_collect(client, job);
        ck_assert_uint_eq(workers_since(client, plan, NULL), lends ? LENDER : KEEPER);
    }
}

CLIENT_TEST(a_new_lender_joins_a_running_job_and_its_successor_does_not, "--sms 2")
{
    lk_plan *borrower = wide_endless_plan(client, policy_on("shared"));
    start_running(client, borrower);
    for (int round = 0; round < 4; round++) {
        bool lend = round % 2 == 0;
        assert_ok(client, lk_partition_create(client, "fickle", &(lk_partition){.sms = 1, .lend = lend}));
        assert_runs_on(client, borrower, WORKER(1) | (lend ? WORKER(0) : 0));
        run_patiently(client, noop_plan(client, policy_on("fickle")));
        assert_ok(client, lk_partition_delete(client, "fickle"));
    }
}

SUITE(daemon_lending)
{
    suite_add(only_a_lenders_workers_help_shared_and_they_come_home_for_their_own_jobs, EACH_BACKEND);
    suite_add(a_reserved_partition_never_borrows, EACH_BACKEND);
    suite_add(a_new_lender_joins_a_running_job_and_its_successor_does_not, EACH_BACKEND);
}
