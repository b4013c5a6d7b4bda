/* lkd runs out of something. It says so, goes on with the plans that it has, and recovers. */
#include <pthread.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "daemon/server/labels.h"
#include "daemon/server/trimming.h"
#include "tests/daemon/service/service.h"

enum { MIB = 1 << 20, LENGTH = 4096, CRUMB = 16 << 10, MOST_HELD = 10000 };

/* ---- Clients that were there before ---- */

struct bystanders {
    lk_client *clients[TRANSPORTS];
    lk_plan *plans[TRANSPORTS];
    int count, runs;
};

static void assert_undisturbed(struct bystanders *bystanders)
{
    for (int t = 0; t < bystanders->count; t++) {
        int value = ++bystanders->runs;
        lk_plan_set_input(bystanders->plans[t], 0, value);
        lk_completion done = run_patiently(bystanders->clients[t], bystanders->plans[t]);
        ck_assert_double_eq(done.results[0].real, (double)LENGTH * value * value);
    }
}

/* One on each of the first transports. */
static struct bystanders bystanders_arrive(int count)
{
    struct bystanders bystanders = {.count = count};
    for (int t = 0; t < count; t++) {
        lk_client *client = bystanders.clients[t] = client_connect(transports[t]);
        lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, LENGTH, NULL);
        lk_step steps[] = {LK_STEP("fill", lk_arg_buffer("y", x), lk_arg_input("value", 0)),
                           LK_STEP("dot", lk_arg_buffer("x", x), lk_arg_buffer("y", x))};
        assert_ok(client, lk_plan_create(client, lk_policy_default(), steps, 2, &bystanders.plans[t]));
    }
    assert_undisturbed(&bystanders);
    return bystanders;
}

/* A newcomer is served, and lkd has kept nothing of the requests that failed. */
static void assert_recovered(struct bystanders *bystanders, pid_t daemon)
{
    assert_undisturbed(bystanders);
    for (int t = 0; t < bystanders->count; t++)
        lk_disconnect(bystanders->clients[t]);
    lk_client *newcomer = client_connect("ring");
    lk_buffer_free(buffer_new(newcomer, LK_SHARED, LK_U8, MIB, NULL));
    assert_served(newcomer);
    await_empty(newcomer);
    lk_disconnect(newcomer);
    daemon_stop(daemon);
}

/* The number after a key such as "VmSize:". */
static long process_figure(pid_t process, const char *key)
{
    const char *line = strstr(shell("cat /proc/%d/status", (int)process).out, key);
    ck_assert_ptr_nonnull(line);
    return strtol(line + strlen(key), NULL, 10);
}

/* Gives the limit that it replaces. */
static rlim_t set_limit(pid_t process, int resource, rlim_t limit)
{
    struct rlimit was;
    ck_assert_int_eq(prlimit(process, resource, NULL, &was), 0);
    ck_assert_int_eq(prlimit(process, resource, &(struct rlimit){limit, was.rlim_max}, NULL), 0);
    return was.rlim_cur;
}

/* ---- Descriptors ---- */

START_TEST(without_descriptors_lkd_turns_newcomers_away_with_the_reason)
{
    enum { DESCRIPTORS = 128 };
    pid_t daemon = daemon_start_as("prlimit --nofile=128 lkd", "--sms 2");
    struct bystanders bystanders = bystanders_arrive(TRANSPORTS);
    struct wire *wire = wire_open();
    long shared = wire_handle(wire, "create", "['buffer', {'place': 'shared', 'length': 1}]");
    long exportable = wire_handle(wire, "create", "['buffer', {'place': 'exportable', 'length': 1}]");

    lk_client *crowd[DESCRIPTORS];
    int count = 0;
    setenv("LK_TRANSPORT", "socket", 1);
    while (lk_connect(NULL, &crowd[count]) == LK_OK)
        ck_assert_int_lt(++count, DESCRIPTORS);
    for (int again = 0; again < 3; again++)
        assert_refused(NULL, lk_connect(NULL, &crowd[count]), LK_ERR_LIMIT, "lkd has run out of descriptors");
    await_log("run out of descriptors");

    wire_ask(wire, "ring", "[]");
    wire_ask(wire, "create", "['buffer', {'place': 'shared', 'length': 1}]");
    wire_ask(wire, "map", "[%ld]", shared);
    wire_ask(wire, "export", "[%ld]", exportable);
    for (int request = 0; request < 4; request++)
        wire_expect_error(wire, LK_ERR_SYSTEM, "Too many open files");
    assert_undisturbed(&bystanders);

    while (count)
        lk_disconnect(crowd[--count]);
    await_status(bystanders.clients[0], "connections", TRANSPORTS + 1);
    wire_call(wire, "ring", "[]");
    wire_close(wire);
    assert_recovered(&bystanders, daemon);
}
END_TEST

START_TEST(where_lkd_cannot_even_turn_a_newcomer_away_it_sleeps_and_takes_it_later)
{
    pid_t daemon = daemon_start("--sms 2");
    struct bystanders bystanders = bystanders_arrive(TRANSPORTS);
    rlim_t usual = set_limit(daemon, RLIMIT_NOFILE, 3);
    struct wire *wire = wire_open();
    wire_ask(wire, "version", "[]");
    assert_undisturbed(&bystanders);
    /* A loop that spun on accept() would never sleep. */
    long sleeps = process_figure(daemon, "\nvoluntary_ctxt_switches:");
    await_that(process_figure(daemon, "\nvoluntary_ctxt_switches:") > sleeps + 4);
    ck_assert(!wire_has_news(wire));

    set_limit(daemon, RLIMIT_NOFILE, usual);
    wire_result(wire);
    wire_close(wire);
    assert_recovered(&bystanders, daemon);
}
END_TEST

/* Linux holds all of a user's unread descriptors against the sender's limit, unless that is privileged. */
START_TEST(with_too_many_descriptors_in_flight_a_message_goes_without_its_own)
{
    enum { LIMIT = 64, MESSAGES = 2 * LIMIT };
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    struct stream sender;
    stream_open(&sender, ends[0], (struct frame_limits){1, 1});
    uid_t user = geteuid();
    rlim_t usual = set_limit(0, RLIMIT_NOFILE, LIMIT);
    ck_assert_int_eq(seteuid(user ? user : ALICE), 0);
    struct cause cause = {0};
    for (int i = 0; i < MESSAGES && cause.status == LK_OK; i++) {
        stream_attach(&sender, (struct descriptors){{dup(STDERR_FILENO)}, 1});
        msgpack_pack_nil(&sender.packer);
        stream_send(&sender, &cause);
    }
    ck_assert_int_eq(seteuid(user), 0);
    set_limit(0, RLIMIT_NOFILE, usual);
    ck_assert_msg(cause.status == LK_OK, "%s", cause.text);

    int reads = 0, bytes = 0;
    char data[MESSAGES];
    /* A read ends at each message that has descriptors. */
    for (ssize_t got; (got = recv(ends[1], data, sizeof data, MSG_DONTWAIT)) > 0; reads++)
        bytes += (int)got;
    ck_assert_int_eq(bytes, MESSAGES);
    ck_assert_int_lt(reads, MESSAGES);
    stream_close(&sender);
    close(ends[1]);
}
END_TEST

/* ---- Memory ---- */

/* A set of statuses. */
#define ONLY(status) (1U << (status))

static bool is_refused(lk_client *client, lk_status status, unsigned refusals)
{
    ck_assert_msg(status == LK_OK || ONLY(status) & refusals, "%s: %s", lk_status_name(status),
                  lk_last_error(client));
    return status != LK_OK;
}

/* Takes device buffers, ever smaller, until not even a crumb is left. */
static void hoard(lk_client *client, size_t most, unsigned refusals)
{
    for (size_t bytes = most, held = 0; bytes >= CRUMB; bytes /= 2)
        while (
            !is_refused(client, lk_buffer_create(client, LK_DEVICE, bytes, &(lk_buffer *){NULL}), refusals))
            ck_assert_uint_lt(++held, MOST_HELD);
}

enum { ERRANDS = 6 };

/* Each makes its objects and a plan, runs that, and checks the answer if it gets one. */
static lk_status run_errand(lk_client *client, int errand)
{
    static int64_t offsets[LENGTH + 1];
    static int32_t next[LENGTH], same[LENGTH], depths[LENGTH];
    static double x[LENGTH], y[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        offsets[i + 1] = i + 1;
        next[i] = (i + 1) % LENGTH;
        same[i] = i;
        x[i] = y[i] = LENGTH - i;
    }
    lk_policy policy = lk_policy_default();
    lk_csr a = {LENGTH, LENGTH, offsets, same, .values = x};
    lk_arcs ring = {LENGTH, .to = next, .offsets = offsets};
    lk_poisson_problem grid = {{64, LENGTH / 64}, .shift = 1e9};
    lk_ga_reading reading = {0};
    lk_status status;
    bool right;
    if (errand == 0) {
        status = lk_spmv_once(client, policy, &a, 1, x, 0, y);
        right = y[0] == LENGTH * LENGTH;
    } else if (errand == 1) {
        status = lk_sort_once(client, policy, LENGTH, LK_F64, y, LK_BYTES, NULL, false);
        right = y[0] == 1;
    } else if (errand == 2) {
        status = lk_bfs_once(client, policy, &ring, LENGTH - 1, depths, NULL);
        right = depths[9] == 10;
    } else if (errand == 3) {
        status = lk_poisson_once(client, policy, &grid, y, 0, NULL);
        right = (int)(y[0] * 1e9 + 0.5) == LENGTH;
    } else if (errand == 4) {
        status = lk_cg_once(client, policy, &a, x, y, &(lk_cg){.jacobi = true}, NULL);
        right = (int)(y[0] * 1000 + 0.5) == 1000;
    } else {
        status = lk_ga_once(client, policy, &(lk_ga_problem){LK_FITNESS_ONEMAX, .genes = 64, .size = 256},
                            &(lk_ga){.generations = 2}, &reading);
        right = reading.generation == 2;
    }
    ck_assert_msg(status != LK_OK || right, "errand %d has a wrong answer", errand);
    return status;
}

/* Gives how many were refused. */
static int run_errands(lk_client *client, unsigned refusals)
{
    int refused = 0;
    for (int errand = 0; errand < ERRANDS; errand++)
        refused += is_refused(client, run_errand(client, errand), refusals);
    return refused;
}

/* Memory comes back a little at a time, so that each errand fails at one allocation after another. */
static void run_out_of_memory(struct bystanders *bystanders, size_t most, unsigned refusals)
{
    enum { CRUMBS = 24 };
    lk_client *greedy = client_connect("ring"), *needy = client_connect("ring");
    lk_buffer *crumbs[CRUMBS];
    for (int i = 0; i < CRUMBS; i++)
        crumbs[i] = buffer_new(needy, LK_DEVICE, LK_U8, CRUMB, NULL);
    hoard(greedy, most, refusals);
    for (int i = 0; i < CRUMBS; i++) {
        int refused = run_errands(needy, refusals);
        ck_assert(refused || i > 0 || refusals & ONLY(LK_ERR_DISCONNECTED));
        assert_undisturbed(bystanders);
        lk_buffer_free(crumbs[i]);
    }
    lk_disconnect(needy);
    lk_disconnect(greedy);
}

/* The CPU's device memory is much of the host's, so there a quota stands in for its end. */
START_TEST(without_device_memory_requests_are_refused_and_plans_go_on)
{
    bool on_cpu = strcmp(test_backend(), "cpu") == 0;
    char quota[64];
    snprintf(quota, sizeof quota, "[quota %u]\ndevice-memory = 16M\n", (unsigned)geteuid());
    pid_t daemon = on_cpu ? service_start(quota) : daemon_start("");
    struct bystanders bystanders = bystanders_arrive(TRANSPORTS);
    run_out_of_memory(&bystanders, (size_t)(on_cpu ? 16 : 1 << 16) * MIB,
                      ONLY(on_cpu ? LK_ERR_QUOTA : LK_ERR_MEMORY));
    await_status(bystanders.clients[0], "objects", TRANSPORTS);
    run_errands(bystanders.clients[0], 0);
    assert_recovered(&bystanders, daemon);
}
END_TEST

START_TEST(the_labels_of_ended_plans_make_way_for_newer_ones)
{
    enum { PLANS = 10000, KEPT = 4096 };
    struct labels labels = {0};
    for (uint64_t plan = 1; plan <= PLANS; plan++) {
        labels_add(&labels, plan, "shared", &(struct client){.pid = (pid_t)plan});
        if (plan > 1)
            labels_retire(&labels, plan);
    }
    for (uint64_t plan = 1; plan <= PLANS; plan++) {
        const struct label *label = labels_find(&labels, plan);
        ck_assert_int_eq(label ? label->client.pid : 0, plan == 1 || plan > PLANS - KEPT ? plan : 0);
    }
    labels_destroy(&labels);
}
END_TEST

/* A sanitizer cannot live under a limit on memory, and keeps what is freed. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

/* Of the two limits, only the first covers shared memory, and only the second a heap that grows in place. */
static rlim_t cap_memory(pid_t daemon, int resource, size_t room)
{
    long kib = process_figure(daemon, resource == RLIMIT_AS ? "VmSize:" : "VmData:");
    return set_limit(daemon, resource, (rlim_t)kib * 1024 + room);
}

START_TEST(what_the_host_has_no_room_for_is_refused_and_all_else_goes_on)
{
    pid_t daemon = daemon_start("--sms 2");
    struct bystanders bystanders = bystanders_arrive(TRANSPORTS);
    rlim_t usual = cap_memory(daemon, RLIMIT_AS, 200 * MIB);
    lk_client *client = bystanders.clients[0];
    assert_refused(client, lk_buffer_create(client, LK_SHARED, 256 * MIB, &(lk_buffer *){NULL}),
                   LK_ERR_MEMORY, "cannot make shared memory");
    assert_refused(client, lk_buffer_create(client, LK_DEVICE, 256 * MIB, &(lk_buffer *){NULL}),
                   LK_ERR_MEMORY, "the host has no 268435456 bytes");
    assert_undisturbed(&bystanders);
    set_limit(daemon, RLIMIT_AS, usual);
    assert_recovered(&bystanders, daemon);
}
END_TEST

/* A client whose message finds no room loses its connection. A job through the ring needs none. */
START_TEST(without_any_host_memory_lkd_lives_and_rings_go_on)
{
    pid_t daemon = daemon_start("--sms 2");
    struct bystanders bystanders = bystanders_arrive(1);
    rlim_t usual = cap_memory(daemon, RLIMIT_DATA, 16 * MIB);
    run_out_of_memory(&bystanders, 16 * MIB, ONLY(LK_ERR_MEMORY) | ONLY(LK_ERR_DISCONNECTED));
    set_limit(daemon, RLIMIT_DATA, usual);
    run_errands(bystanders.clients[0], 0);
    assert_recovered(&bystanders, daemon);
}
END_TEST

/* Neither the first slow request nor the return of idle workers may need room for a thread's stack. */
START_TEST(lkd_starts_no_thread_that_it_cannot_do_without_once_it_serves)
{
    pid_t daemon = daemon_start("--sms 16 --idle 1ms");
    lk_client *client = client_connect("ring");
    await_status(client, "resident", false);
    rlim_t usual = cap_memory(daemon, RLIMIT_DATA, 4 * MIB);
    assert_served(client);
    set_limit(daemon, RLIMIT_DATA, usual);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(memory_that_a_client_has_freed_goes_back_to_the_system)
{
    enum { PIECE = 64 << 10, PIECES = 1024 };
    pid_t daemon = daemon_start("--sms 2");
    lk_client *client = client_connect("ring");
    long before_kib = process_figure(daemon, "RssAnon:"), half_kib = (long)PIECES * PIECE / 2 / 1024;
    static lk_buffer *pieces[PIECES];
    for (int i = 0; i < PIECES; i++)
        pieces[i] = buffer_new(client, LK_DEVICE, LK_U8, PIECE, NULL);
    ck_assert_int_gt(process_figure(daemon, "RssAnon:"), before_kib + half_kib);
    /* Those that stay hold the ends of the heaps up. */
    for (int i = 0; i < PIECES - 32; i++)
        lk_buffer_free(pieces[i]);
    await_that(process_figure(daemon, "RssAnon:") < before_kib + half_kib);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

enum { LARGE_BLOCKS = 512, BLOCKS = LARGE_BLOCKS + 64, LARGE_KIB = 64 };

static void *fill_own_heap(void *blocks)
{
    for (int i = 0; i < BLOCKS; i++) {
        size_t bytes = i < LARGE_BLOCKS ? LARGE_KIB << 10 : 40;
        char *block = ((char **)blocks)[i] = malloc(bytes);
        ck_assert_ptr_nonnull(block);
        memset(block, 1, bytes);
    }
    return NULL;
}

START_TEST(a_threads_heap_goes_back_although_small_blocks_at_its_end_were_freed_last)
{
    trimming_tune_heap();
    long before_kib = process_figure(getpid(), "RssAnon:"), half_kib = (long)LARGE_BLOCKS * LARGE_KIB / 2;
    char *blocks[BLOCKS], *cached[16];
    for (size_t i = 0; i < sizeof cached / sizeof *cached; i++)
        cached[i] = malloc(40);
    pthread_t thread;
    ck_assert(pthread_create(&thread, NULL, fill_own_heap, blocks) == 0 && pthread_join(thread, NULL) == 0);
    ck_assert_int_gt(process_figure(getpid(), "RssAnon:"), before_kib + half_kib);
    /* These fill this thread's cache, so that the small blocks go to their heap. */
    for (size_t i = 0; i < sizeof cached / sizeof *cached; i++)
        free(*(char *volatile *)&cached[i]);
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    malloc_trim(0);
    ck_assert_int_lt(process_figure(getpid(), "RssAnon:"), before_kib + half_kib);
}
END_TEST

#endif

SUITE(abuse_exhaustion)
{
    suite_add(without_descriptors_lkd_turns_newcomers_away_with_the_reason, EACH_BACKEND);
    suite_add(where_lkd_cannot_even_turn_a_newcomer_away_it_sleeps_and_takes_it_later, ONCE);
    suite_add(with_too_many_descriptors_in_flight_a_message_goes_without_its_own, ONCE);
    suite_add(without_device_memory_requests_are_refused_and_plans_go_on, EACH_BACKEND);
    suite_add(the_labels_of_ended_plans_make_way_for_newer_ones, ONCE);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    suite_add(what_the_host_has_no_room_for_is_refused_and_all_else_goes_on, ONCE);
    suite_add(without_any_host_memory_lkd_lives_and_rings_go_on, ONCE);
    suite_add(lkd_starts_no_thread_that_it_cannot_do_without_once_it_serves, ONCE);
    suite_add(memory_that_a_client_has_freed_goes_back_to_the_system, ONCE);
    suite_add(a_threads_heap_goes_back_although_small_blocks_at_its_end_were_freed_last, ONCE);
#endif
}
