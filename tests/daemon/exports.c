/* Exported buffers: what a mapping shows, and what its lease keeps charged. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "tests/daemon/service/service.h"
#include "tests/kernels/steps.h"

/* BIG is whole pages on any back end, and the quota has room for one such buffer but not for two. */
enum { BIG = 8 << 20 };

static pid_t start_with_quota(const char *line)
{
    char configuration[128];
    snprintf(configuration, sizeof configuration, "[quota %u]\n%s\n", (unsigned)geteuid(), line);
    return service_start(configuration);
}

static pid_t start_with_room_for_one(void)
{
    return start_with_quota("device-memory = 12MiB");
}

static int64_t used_by(lk_client *client, const char *quota)
{
    return integer_at(lk_info_get(lk_info_at(answer_to(client, "quotas"), 0), "used"), quota);
}

static lk_buffer *exportable(lk_client *client, size_t bytes)
{
    return buffer_new(client, LK_EXPORTABLE, LK_U8, bytes, NULL);
}

static lk_export export_of(lk_client *client, lk_buffer *buffer)
{
    lk_export exported;
    assert_ok(client, lk_buffer_export(buffer, &exported));
    return exported;
}

static void export_close(lk_export exported)
{
    ck_assert(close(exported.memory) == 0 && close(exported.lease) == 0);
}

/* On the CPU back end. */
static void *map(lk_export exported)
{
    void *data = mmap(NULL, exported.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, exported.memory, 0);
    ck_assert(data != MAP_FAILED);
    return data;
}

static void unmap(lk_export exported, void *data)
{
    munmap(data, exported.bytes);
    export_close(exported);
}

static void assert_all(const unsigned char *data, size_t bytes, unsigned char wanted)
{
    for (size_t i = 0; i < bytes; i++)
        if (data[i] != wanted)
            ck_abort_msg("byte %zu of %zu is %#x, not %#x", i, bytes, data[i], wanted);
}

static void fill(lk_client *client, lk_buffer *y, double value)
{
    chain_run(client, lk_policy_default(), STEPS(LK_STEP("fill", BUFFER(y), lk_arg_real("value", value))));
}

static void assert_no_room(lk_client *client)
{
    assert_refused(client, lk_buffer_create(client, LK_DEVICE, BIG, &(lk_buffer *){NULL}), LK_ERR_QUOTA,
                   "\"device-memory\"");
}

static void assert_export_refused(lk_client *client, lk_buffer *buffer, lk_status status, const char *words)
{
    lk_export exported;
    assert_refused(client, lk_buffer_export(buffer, &exported), status, words);
    ck_assert(exported.memory == -1 && exported.lease == -1);
}

/* ---- What a mapping shows ---- */

TRANSPORT_TEST(a_mapping_and_jobs_see_the_same_bytes, "")
{
    enum { LENGTH = 100003 };
    lk_buffer *x = buffer_new(client, LK_EXPORTABLE, LK_F64, LENGTH, NULL);
    lk_buffer *y = buffer_new(client, LK_EXPORTABLE, LK_F64, LENGTH, NULL);
    lk_export of_x = export_of(client, x), of_y = export_of(client, y), again = export_of(client, y);
    double *xs = map(of_x), *ys = map(of_y), *ys_again = map(again);
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_axpy(client, lk_policy_default(), 3, x, 0, y, &plan));
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < LENGTH; i++)
            xs[i] = i + round;
        run_patiently(client, plan);
        for (int i = 0; i < LENGTH; i++)
            if (ys[i] != 3 * (i + round) || ys_again[i] != ys[i])
                ck_abort_msg("in round %d, y[%d] is %g and %g", round, i, ys[i], ys_again[i]);
    }

    double last = 0;
    assert_ok(client, lk_buffer_read(x, (LENGTH - 1) * sizeof last, &last, sizeof last));
    ck_assert_double_eq(last, LENGTH + 1);
    assert_ok(client, lk_buffer_write(y, sizeof last, &(double){-7}, sizeof last));
    ck_assert_double_eq(ys[1], -7);
    unmap(of_x, xs), unmap(of_y, ys), unmap(again, ys_again);
}

CLIENT_TEST(a_new_mapping_is_all_zeros_whatever_was_there_before_or_lies_beside_it, "")
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t sizes[] = {0, 1, 257, page, page + 1, 40 * page - 1}, pages[] = {1, 1, 1, 1, 2, 40};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        lk_buffer *dirty = exportable(client, sizes[i]);
        lk_export exported = export_of(client, dirty);
        unmap(exported, memset(map(exported), 0xff, exported.bytes));
        lk_buffer_free(dirty);

        lk_buffer *before = exportable(client, 100), *buffer = exportable(client, sizes[i]);
        lk_buffer *after = buffer_new(client, LK_DEVICE, LK_U8, 100, NULL);
        fill(client, before, 0xaa);
        fill(client, after, 0xaa);
        exported = export_of(client, buffer);
        ck_assert_uint_eq(exported.bytes, pages[i] * page);
        ck_assert_int_eq(lseek(exported.memory, 0, SEEK_END), exported.bytes);
        unsigned char *data = map(exported), neighbour[100];
        assert_all(data, exported.bytes, 0);

        unmap(exported, memset(data, 0xff, exported.bytes));
        for (int side = 0; side < 2; side++) {
            assert_ok(client, lk_buffer_read(side ? after : before, 0, neighbour, sizeof neighbour));
            assert_all(neighbour, sizeof neighbour, 0xaa);
        }
    }
}

CLIENT_TEST(a_mapping_that_is_kept_past_its_lease_shows_no_later_buffer, "")
{
    lk_buffer *buffer = exportable(client, 100);
    fill(client, buffer, 1);
    lk_export exported = export_of(client, buffer);
    unsigned char *data = map(exported);
    export_close(exported);
    lk_buffer_free(buffer);
    await_empty(client);
    fill(client, exportable(client, 100), 2);
    assert_all(data, 100, 1);
    munmap(data, exported.bytes);
}

CLIENT_TEST(exported_memory_cannot_be_resized_under_the_daemon, "")
{
    lk_buffer *buffer = exportable(client, BIG);
    lk_export exported = export_of(client, buffer);
    ck_assert(ftruncate(exported.memory, 0) != 0 && ftruncate(exported.memory, 2 * BIG) != 0);
    fill(client, buffer, 1);
    export_close(exported);
}

/* A GPU copies 16 bytes at a time. A shared buffer shows the rest of those as an export would. */
CLIENT_TEST(jobs_copy_nothing_that_others_left_into_a_buffers_padding, "")
{
    /* Those that stay keep the driver from taking the pool's pages back, and clearing them. */
    lk_buffer *dirty[256];
    for (int i = 0; i < 256; i++)
        fill(client, dirty[i] = buffer_new(client, LK_DEVICE, LK_U8, 256, NULL), 0xff);
    for (int i = 0; i < 256; i++)
        if (i % 16)
            lk_buffer_free(dirty[i]);

    const int32_t zero[] = {0};
    lk_graph *graphs[3] = {NULL};
    lk_arcs arcs = {1, 1, zero, zero, .first_id = 5};
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &graphs[0]));
    arcs = (lk_arcs){1, 1, zero, zero, .ids = (int64_t[]){5}};
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &graphs[1]));
    assert_ok(client, lk_graph_undirected(graphs[1], &graphs[2]));
    for (int i = 0; i < 3; i++) {
        lk_buffer *ids = buffer_new(client, LK_SHARED, LK_I64, 1, NULL);
        chain_run(client, lk_policy_default(),
                  STEPS(LK_STEP("vertex_ids", lk_arg_graph("graph", graphs[i]), BUFFER(ids))));
        ck_assert_mem_eq(lk_buffer_data(ids), ((int64_t[]){5, 0}), 16);
    }

    lk_matrix *a = NULL;
    lk_coo coo = {9, 9, 1, (int32_t[]){7}, (int32_t[]){8}, .values = (double[]){1}};
    assert_ok(client, lk_matrix_from_coo(client, &coo, &a));
    lk_buffer *row_indices = buffer_new(client, LK_SHARED, LK_I32, 1, NULL);
    lk_buffer *columns = buffer_new(client, LK_SHARED, LK_I32, 1, NULL);
    lk_buffer *values = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    chain_run(client, lk_policy_default(),
              STEPS(LK_STEP("entries", lk_arg_matrix("a", a), BUFFER(row_indices), BUFFER(columns),
                            BUFFER(values))));
    ck_assert_mem_eq(lk_buffer_data(row_indices), ((int32_t[]){7, 0, 0, 0}), 16);
    ck_assert_mem_eq(lk_buffer_data(columns), ((int32_t[]){8, 0, 0, 0}), 16);
}

/* ---- What may be exported ---- */

CLIENT_TEST(an_export_is_whole_pages_of_device_memory_and_says_whose, "")
{
    lk_buffer *buffer = exportable(client, 1);
    ck_assert_ptr_null(lk_buffer_data(buffer));
    lk_export exported = export_of(client, buffer);
    ck_assert(exported.bytes > 0 && exported.bytes % (size_t)sysconf(_SC_PAGESIZE) == 0);
    ck_assert_int_eq(used_by(client, "pinned-memory"), 0);
    /* Beside them lies the step that zeroed them. */
    ck_assert_int_eq(used_by(client, "device-memory") / 4096 * 4096, exported.bytes);
    ck_assert(fcntl(exported.memory, F_GETFD) == FD_CLOEXEC && fcntl(exported.lease, F_GETFD) == FD_CLOEXEC);
    ck_assert(exported.on_gpu == (strcmp(test_backend(), "cuda") == 0));
    export_close(exported);
}

CLIENT_TEST(only_an_exportable_buffer_is_exported_and_that_is_not_mapped_as_shared, "")
{
    for (lk_place place = LK_SHARED; place <= LK_DEVICE; place++)
        assert_export_refused(client, buffer_new(client, place, LK_U8, 1, NULL), LK_ERR_ARGUMENT,
                              "not made exportable");
    ck_assert_int_eq(used_by(client, "objects"), 2);

    struct wire *owner = wire_open(), *other = wire_open();
    long buffer = wire_handle(owner, "create", "['buffer', {'place': 'exportable', 'length': 1}]");
    wire_ask(owner, "map", "[%ld]", buffer);
    wire_expect_error(owner, LK_ERR_ARGUMENT, "only a shared buffer");
    wire_ask(owner, "export", "[%ld]", wire_handle(owner, "plan", "[[{'kind': 'noop'}]]"));
    wire_expect_error(owner, LK_ERR_ARGUMENT, "must be a buffer");
    wire_ask(other, "export", "[%ld]", buffer);
    wire_expect_error(other, LK_ERR_HANDLE, "has no handle");
    ck_assert(!owner->received.count && !other->received.count);
    wire_close(owner);
    wire_close(other);
}

CLIENT_TEST(a_named_buffer_is_exported_by_its_users_other_connection, "")
{
    lk_client *maker = client_connect("socket");
    lk_buffer *buffer = buffer_new(maker, LK_EXPORTABLE, LK_U8, 5, "kept");
    assert_ok(maker, lk_buffer_keep(buffer, "name"));
    lk_disconnect(maker);

    assert_ok(client, lk_buffer_open(client, "name", &buffer));
    lk_export exported = export_of(client, buffer);
    assert_ok(client, lk_drop(client, "name"));
    lk_buffer_free(buffer);
    await_that(used_by(client, "objects") == 2);
    char text[5] = "";
    ck_assert(exported.on_gpu || (pread(exported.memory, text, 5, 0) == 5 && strcmp(text, "kept") == 0));
    export_close(exported);
    await_empty(client);
}

/* ---- Leases ---- */

START_TEST(a_freed_buffer_stays_charged_until_its_last_lease_closes_and_no_longer)
{
    pid_t daemon = start_with_room_for_one();
    lk_client *client = client_connect("ring");
    for (int round = 0; round < 20; round++) {
        lk_buffer *buffer = exportable(client, BIG);
        lk_export first = export_of(client, buffer), second = export_of(client, buffer);
        int copy = dup(second.lease);
        lk_buffer_free(buffer);
        assert_no_room(client);
        export_close(first);
        assert_no_room(client);
        export_close(second);
        assert_no_room(client);
        close(copy);
    }
    await_empty(client);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

/* The daemon is stopped meanwhile, so it hears of the request before it hears of the lease. */
START_TEST(a_closed_lease_makes_room_for_a_request_that_overtakes_the_news)
{
    pid_t daemon = start_with_room_for_one();
    lk_client *client = client_connect("socket");
    struct wire *wire = wire_open();
    wire_call(wire, "version", "[]");
    lk_buffer *buffer = exportable(client, BIG);
    lk_export exported = export_of(client, buffer);
    lk_buffer_free(buffer);

    ck_assert(kill(daemon, SIGSTOP) == 0 && waitpid(daemon, NULL, WUNTRACED) == daemon);
    wire_ask(wire, "version", "[]");
    export_close(exported);
    wire_ask(wire, "create", "['buffer', {'length': %d}]", BIG);
    kill(daemon, SIGCONT);
    wire_result(wire);
    wire_result(wire);
    wire_close(wire);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_lease_outlasts_its_connection)
{
    pid_t daemon = start_with_room_for_one();
    lk_client *leaver = client_connect("ring"), *client = client_connect("ring");
    lk_export exported = export_of(leaver, exportable(leaver, BIG));
    lk_disconnect(leaver);
    await_status(client, "connections", 1);
    assert_no_room(client);
    export_close(exported);
    lk_buffer_free(exportable(client, BIG));
    await_empty(client);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_closed_lease_is_noticed_without_a_request)
{
    pid_t daemon = daemon_start("");
    lk_client *client = client_connect("socket");
    lk_buffer *buffer = exportable(client, 1);
    lk_export exported = export_of(client, buffer);
    lk_buffer_free(buffer);
    int before = descriptors_of(daemon, "");
    export_close(exported);
    /* The lease's and the buffer's. */
    await_that(descriptors_of(daemon, "") == before - 2);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_killed_clients_leases_end)
{
    pid_t daemon = start_with_room_for_one();
    int ready[2];
    ck_assert_int_eq(pipe(ready), 0);
    pid_t victim = fork();
    ck_assert_int_ge(victim, 0);
    if (victim == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        lk_client *own = client_connect("ring");
        lk_buffer *buffer = exportable(own, BIG);
        export_of(own, buffer);
        lk_buffer_free(buffer);
        if (write(ready[1], "", 1) == 1)
            pause();
        _exit(1);
    }
    close(ready[1]);
    ck_assert_int_eq(read(ready[0], &(char){0}, 1), 1);
    close(ready[0]);
    lk_client *client = client_connect("ring");
    assert_no_room(client);
    kill(victim, SIGKILL);
    ck_assert_int_eq(child_wait(victim), 128 + SIGKILL);
    lk_buffer_free(exportable(client, BIG));
    await_empty(client);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

CLIENT_TEST(an_export_that_its_client_never_reads_ends_with_the_connection, "")
{
    struct wire *wire = wire_open();
    long buffer = wire_handle(wire, "create", "['buffer', {'place': 'exportable', 'length': 1}]");
    for (int i = 0; i < 3; i++)
        wire_ask(wire, "export", "[%ld]", buffer);
    await_that(used_by(client, "objects") == 4);
    wire_close(wire);
    await_empty(client);
    ck_assert_int_eq(used_by(client, "objects"), 0);
}

CLIENT_TEST(a_client_with_room_for_only_one_descriptor_is_told_so_and_holds_no_lease, "")
{
    lk_buffer *buffer = exportable(client, 1);
    int lowest = dup(STDERR_FILENO);
    close(lowest);
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest + 1, usual.rlim_max}), 0);
    lk_export exported;
    lk_status status = lk_buffer_export(buffer, &exported);
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_refused(client, status, LK_ERR_SYSTEM, "too many files are open");
    ck_assert(exported.memory == -1 && exported.lease == -1);
    ck_assert_int_eq(used_by(client, "objects"), 1);
}

START_TEST(each_export_counts_as_an_object)
{
    pid_t daemon = start_with_quota("objects = 3");
    lk_client *client = client_connect("ring");
    lk_buffer *buffer = exportable(client, 1);
    lk_export first = export_of(client, buffer), second = export_of(client, buffer);
    for (int i = 0; i < 3; i++)
        assert_export_refused(client, buffer, LK_ERR_QUOTA, "\"objects\" is 3");
    ck_assert_int_eq(used_by(client, "objects"), 3);
    export_close(first);
    export_close(export_of(client, buffer));
    export_close(second);
    ck_assert_int_eq(used_by(client, "objects"), 1);
    lk_buffer_free(buffer);
    await_empty(client);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(exports_leave_descriptors_for_others_and_a_refused_one_leaks_none)
{
    enum { LEASES = 62 };
    pid_t daemon = daemon_start_as("prlimit --nofile=128 lkd", "--sms 1");
    lk_client *greedy = client_connect("ring");
    lk_buffer *buffer = exportable(greedy, 1), *spare = exportable(greedy, BIG);
    lk_export exports[LEASES];
    for (int i = 0; i < LEASES; i++)
        exports[i] = export_of(greedy, buffer);
    ck_assert_int_eq(used_by(greedy, "objects"), 2 + LEASES);
    int before = descriptors_of(daemon, "");
    for (int i = 0; i < 3; i++)
        assert_export_refused(greedy, buffer, LK_ERR_LIMIT, "at most 64 shared buffers");
    assert_status(greedy, lk_buffer_create(greedy, LK_SHARED, 1, &(lk_buffer *){NULL}), LK_ERR_LIMIT);
    assert_status(greedy, lk_buffer_create(greedy, LK_EXPORTABLE, 1, &(lk_buffer *){NULL}), LK_ERR_LIMIT);
    ck_assert_int_eq(descriptors_of(daemon, ""), before);
    ck_assert_int_eq(used_by(greedy, "objects"), 2 + LEASES);
    lk_client *other = client_connect("ring");
    assert_served(other);
    lk_disconnect(other);

    /* What was freed, and what was closed, makes room for the very next request. */
    for (int round = 0; round < 20; round++) {
        lk_buffer_free(spare);
        export_close(export_of(greedy, buffer));
        spare = exportable(greedy, BIG);
    }
    for (int i = 0; i < LEASES; i++)
        export_close(exports[i]);
    lk_buffer_free(spare);
    lk_buffer_free(buffer);
    await_empty(greedy);
    lk_disconnect(greedy);
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_daemon_stops_cleanly_under_open_leases_and_the_memory_stays)
{
    pid_t daemon = daemon_start("");
    lk_client *gone = client_connect("ring"), *client = client_connect("ring");
    lk_export orphan = export_of(gone, exportable(gone, 1));
    lk_disconnect(gone);
    lk_buffer *buffer = buffer_new(client, LK_EXPORTABLE, LK_U8, 5, "kept");
    lk_export exported = export_of(client, buffer);
    char *text = exported.on_gpu ? NULL : map(exported);
    daemon_stop(daemon);

    assert_export_refused(client, buffer, LK_ERR_DISCONNECTED, "");
    if (text) {
        ck_assert_str_eq(text, "kept");
        munmap(text, exported.bytes);
    }
    export_close(exported);
    export_close(orphan);
    lk_disconnect(client);
}
END_TEST

SUITE(daemon_exports)
{
    suite_add(a_mapping_and_jobs_see_the_same_bytes, ONCE);
    suite_add(a_new_mapping_is_all_zeros_whatever_was_there_before_or_lies_beside_it, ONCE);
    suite_add(a_mapping_that_is_kept_past_its_lease_shows_no_later_buffer, ONCE);
    suite_add(exported_memory_cannot_be_resized_under_the_daemon, ONCE);
    suite_add(jobs_copy_nothing_that_others_left_into_a_buffers_padding, EACH_BACKEND);
    suite_add(an_export_is_whole_pages_of_device_memory_and_says_whose, EACH_BACKEND);
    suite_add(only_an_exportable_buffer_is_exported_and_that_is_not_mapped_as_shared, EACH_BACKEND);
    suite_add(a_named_buffer_is_exported_by_its_users_other_connection, EACH_BACKEND);
    suite_add(a_freed_buffer_stays_charged_until_its_last_lease_closes_and_no_longer, EACH_BACKEND);
    suite_add(a_closed_lease_makes_room_for_a_request_that_overtakes_the_news, ONCE);
    suite_add(a_lease_outlasts_its_connection, EACH_BACKEND);
    suite_add(a_closed_lease_is_noticed_without_a_request, ONCE);
    suite_add(a_killed_clients_leases_end, EACH_BACKEND);
    suite_add(an_export_that_its_client_never_reads_ends_with_the_connection, EACH_BACKEND);
    suite_add(a_client_with_room_for_only_one_descriptor_is_told_so_and_holds_no_lease, ONCE);
    suite_add(each_export_counts_as_an_object, EACH_BACKEND);
    suite_add(exports_leave_descriptors_for_others_and_a_refused_one_leaks_none, ONCE);
    suite_add(the_daemon_stops_cleanly_under_open_leases_and_the_memory_stays, EACH_BACKEND);
}
