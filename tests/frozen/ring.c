/* The ring of version 1. Every number here is published: if a test fails, mend the daemon. */
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <time.h>

#include "tests/daemon/scene.h"

#define SECOND_NS UINT64_C(1000000000)

static struct wire *wire;
static char *ring;
static uint32_t position;
static pid_t lkd;

#define AT(type, base, offset) (*(type *)((base) + (offset)))
#define DAEMON_SLEEPS AT(_Atomic uint32_t, ring, 0)
#define CLIENT_SLEEPS AT(_Atomic uint32_t, ring, 128)
#define SUBMISSION(p) (ring + 256 + (size_t)64 * ((p) % 1024))
#define COMPLETION(p) (ring + 65792 + (size_t)64 * ((p) % 1024))
#define SEQUENCE(entry) AT(_Atomic uint32_t, entry, 60)
#define BELL (wire->received.fd[1])

/* Its jobs give their inputs back as results, the second as an integer. */
static uint64_t begin_with_echo(const char *policy)
{
    lkd = daemon_start("--sms 2");
    wire = wire_open();
    wire_call(wire, "ring", "[]");
    ring = mmap(NULL, 131328, PROT_READ | PROT_WRITE, MAP_SHARED, wire->received.fd[0], 0);
    ck_assert(ring != MAP_FAILED);
    return (uint64_t)wire_handle(
        wire, "plan", "[[{'set': 'a = input0; b = input1; c = input2'}, {'results': 'a, int b, c'}], {%s}]",
        policy);
}

static void end(void)
{
    munmap(ring, 131328);
    wire_close(wire);
    daemon_stop(lkd);
}

static char *fill_in(uint64_t plan, uint64_t age_ns)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    char *entry = memset(SUBMISSION(position), 0, 60);
    AT(uint64_t, entry, 0) = plan;
    AT(uint64_t, entry, 8) = 0xfedcba9800000000 + position;
    AT(uint64_t, entry, 16) = (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec - age_ns;
    return entry;
}

/* Sends what fill_in() began, and gives its completion, which must have that status. */
static const char *exchange(uint32_t status)
{
    const char *entry = COMPLETION(position);
    ck_assert_uint_eq(SEQUENCE(entry), position + 1 - 1024);
    SEQUENCE(SUBMISSION(position)) = position + 1;
    if (atomic_exchange(&DAEMON_SLEEPS, 0))
        ck_assert_int_eq(send(BELL, "", 1, 0), 1);
    await_that(SEQUENCE(entry) == position + 1);
    ck_assert_uint_eq(AT(const uint64_t, entry, 0), 0xfedcba9800000000 + position);
    ck_assert_uint_eq(AT(const uint32_t, entry, 56), status);
    position++;
    return entry;
}

START_TEST(a_new_ring_is_sealed_and_says_not_yet)
{
    begin_with_echo("");
    ck_assert_int_eq(lseek(wire->received.fd[0], 0, SEEK_END), 131328);
    ck_assert(fcntl(wire->received.fd[0], F_GET_SEALS) & F_SEAL_SHRINK);
    for (uint32_t p = 0; p < 1024; p++)
        ck_assert(SEQUENCE(SUBMISSION(p)) == p + 1 - 1024 && SEQUENCE(COMPLETION(p)) == p + 1 - 1024);
    end();
}
END_TEST

START_TEST(inputs_results_and_times_are_where_they_were)
{
    char *submission = fill_in(begin_with_echo(""), 5 * SECOND_NS);
    AT(double, submission, 32) = 1.5;
    AT(double, submission, 40) = -2;
    AT(double, submission, 48) = 3.25;
    const char *completion = exchange(0);
    ck_assert_double_eq(AT(const double, completion, 32), 1.5);
    ck_assert_int_eq(AT(const int64_t, completion, 40), -2);
    ck_assert_double_eq(AT(const double, completion, 48), 3.25);

    /* The job's age counts as queueing, and only as that. lkd's last look at the clock may predate the entry.
     */
    uint64_t queue = AT(const uint64_t, completion, 8), run = AT(const uint64_t, completion, 16),
             total = AT(const uint64_t, completion, 24);
    ck_assert_uint_ge(queue, 4 * SECOND_NS);
    ck_assert_uint_lt(queue, total);
    ck_assert_uint_le(run, total - 4 * SECOND_NS);
    end();
}
END_TEST

START_TEST(deadlines_flags_and_handles_give_the_statuses_that_they_did)
{
    uint64_t plan = begin_with_echo("'deadline_us': 3600000000");
    fill_in(plan, SECOND_NS);
    exchange(0);
    AT(uint64_t, fill_in(plan, SECOND_NS), 24) = SECOND_NS / 2;
    exchange(1);
    /* The highest flag, since a later version may define the others. */
    AT(uint32_t, fill_in(plan, 0), 56) = 0x80000000;
    exchange(4);
    fill_in(plan + (UINT64_C(1) << 40), 0);
    exchange(5);
    plan =
        (uint64_t)wire_handle(wire, "plan", "[[{'kind': 'noop'}], {'deadline_us': 1, 'if_late': 'refuse'}]");
    fill_in(plan, 10 * SECOND_NS);
    exchange(16);
    end();
}
END_TEST

START_TEST(each_side_announces_its_sleep_where_it_did)
{
    uint64_t plan = begin_with_echo("");
    await_that(DAEMON_SLEEPS == 1);
    CLIENT_SLEEPS = 1;
    fill_in(plan, 0);
    exchange(0);
    ck_assert_int_eq(poll(&(struct pollfd){BELL, POLLIN, 0}, 1, PATIENCE_US / 1000), 1);
    ck_assert_uint_eq(CLIENT_SLEEPS, 0);
    end();
}
END_TEST

START_TEST(positions_go_round_after_1024)
{
    begin_with_echo("");
    for (; position < 1024; position++) {
        fill_in(0, 0);
        SEQUENCE(SUBMISSION(position)) = position + 1;
    }
    ck_assert_int_eq(send(BELL, "", 1, 0), 1);
    await_that(SEQUENCE(COMPLETION(1023)) == 1024);
    fill_in(0, 0);
    ck_assert_ptr_eq(exchange(5), ring + 65792);
    end();
}
END_TEST

SUITE(frozen_ring)
{
    suite_add(a_new_ring_is_sealed_and_says_not_yet, ONCE);
    suite_add(inputs_results_and_times_are_where_they_were, ONCE);
    suite_add(deadlines_flags_and_handles_give_the_statuses_that_they_did, ONCE);
    suite_add(each_side_announces_its_sleep_where_it_did, ONCE);
    suite_add(positions_go_round_after_1024, ONCE);
}
