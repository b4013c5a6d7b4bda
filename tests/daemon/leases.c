/* What the lease of an export keeps charged, and for how long. */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "tests/daemon/exporting.h"
#include "tests/daemon/service/service.h"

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

static void assert_no_room(lk_client *client)
{
    assert_refused(client, lk_buffer_create(client, LK_DEVICE, BIG, &(lk_buffer *){NULL}), LK_ERR_QUOTA,
                   "\"device-memory\"");
}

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

    process_freeze(daemon);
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
    char *text = exported.on_gpu ? NULL : export_map(exported);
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

SUITE(daemon_leases)
{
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
