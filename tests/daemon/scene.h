/* What the tests of the daemon and of liblk set up and check again and again. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include <unistd.h>

#include "tests/daemon/wire.h"
#include "tests/support/client.h"

enum { TRANSPORTS = 2, RANKS = 4 /* queues that a partition's workers look at */ };
extern const char *const transports[TRANSPORTS];

/* For a wait that must succeed: long enough for a loaded machine, and over before an endless job is. */
#define PATIENCE_US 30e6

double seconds_now(void);

/* Waits until the condition holds, which it must within PATIENCE_US. */
#define await_that(condition)                                      \
    for (double began_ = seconds_now(); !(condition); usleep(500)) \
    ck_assert_msg(seconds_now() - began_ < PATIENCE_US / 1e6, "it never comes to %s", #condition)

/* Starts a daemon with those options, and calls `check` with a new client on each of the first transports. */
void with_clients(const char *options, int transport_count, void (*check)(lk_client *client));

#define TEST_WITH_CLIENTS(name, options, transport_count)     \
    static void check_##name(lk_client *client);              \
    START_TEST(name)                                          \
    {                                                         \
        with_clients(options, transport_count, check_##name); \
    }                                                         \
    END_TEST                                                  \
    static void check_##name(lk_client *client)

/* A test whose body has a daemon and a `client`. The second kind runs once for each transport. */
#define CLIENT_TEST(name, options) TEST_WITH_CLIENTS(name, options, 1)
#define TRANSPORT_TEST(name, options) TEST_WITH_CLIENTS(name, options, TRANSPORTS)

/* Options for the partitions "one" and "eight", and a `shared` of yet another size. */
#define ONE_AND_EIGHT                                                                      \
    (strcmp(test_backend(), "cpu") == 0 ? "--partition one=1 --partition eight=8 --sms 12" \
                                        : "--partition one=1 --partition eight=8")

lk_policy policy_on(const char *partition);
lk_policy policy_at(const char *partition, int priority);
lk_plan *noop_plan(lk_client *client, lk_policy policy);

/* Its jobs outlast any test. */
lk_plan *endless_plan(lk_client *client, lk_policy policy);

/* Likewise, with tiles for many workers at a time. */
lk_plan *wide_endless_plan(lk_client *client, lk_policy policy);

lk_job submit(lk_client *client, lk_plan *plan);

/* Submits a job, and returns once the workers' log shows that the plan has begun to run. */
lk_job start_running(lk_client *client, lk_plan *plan);

/* Runs a job of the plan, which must end well within PATIENCE_US. */
lk_completion run_patiently(lk_client *client, lk_plan *plan);

/* Cancels a job that cannot have got to its end, and collects it. */
lk_completion cancel_and_collect(lk_client *client, lk_job job);

/* Starts an endless job that outlives the client, and gives its id. */
uint64_t detach_endless(lk_client *client, lk_policy policy);

/*
 * Endless jobs in every rank of a partition, so that no lower priority gets a tile. One would not do: between
 * its phases, workers go on to the next queue.
 */
struct blockade {
    uint64_t ids[RANKS];
};

struct blockade blockade_begin(lk_client *client, lk_policy policy);
void blockade_end(lk_client *client, struct blockade blockade);

/* Opens a connection that has an endless job of its own, and is left in a `wait` for the detached job `id`.
 */
struct wire *open_waiter(lk_client *observer, uint64_t id);

/* Asks for a matrix of so many empty rows, which lkd takes long over and the test does not. */
void ask_for_tall_matrix(struct wire *wire, long rows);

/* The client can still plan and run a job. */
void assert_served(lk_client *client);

/* Waits until the daemon has nothing but this one connection, which must hold nothing. */
void await_empty(lk_client *client);

#endif
