/* Each quota stops its user, by name, and nobody else; and all that is taken comes back. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/daemon/service/service.h"

enum { MIB = 1 << 20 };

static lk_status allocate(lk_client *client, lk_place place, size_t bytes)
{
    return lk_buffer_create(client, place, bytes, &(lk_buffer *){NULL});
}

START_TEST(memory_counts_over_all_of_a_users_connections)
{
    pid_t daemon = service_start_shared("[quota]\ndevice-memory = 3MiB\npinned-memory = 2MiB\n"
                                        "[quota 61002]\ndevice-memory = unlimited\n");
    lk_client *first = client_of(ALICE), *second = client_of(ALICE), *bob = client_of(BOB);
    lk_client *root = client_connect("socket");
    lk_buffer *device = buffer_new(first, LK_DEVICE, LK_U8, 2 * MIB, NULL);
    assert_ok(first, allocate(first, LK_SHARED, 2 * MIB));
    assert_refused(second, allocate(second, LK_DEVICE, 2 * MIB), LK_ERR_QUOTA,
                   "\"device-memory\" is 3145728 bytes");
    assert_refused(second, allocate(second, LK_SHARED, 1), LK_ERR_QUOTA,
                   "\"pinned-memory\" is 2097152 bytes");
    assert_ok(bob, allocate(bob, LK_DEVICE, 8 * MIB));
    assert_status(bob, allocate(bob, LK_SHARED, 3 * MIB), LK_ERR_QUOTA);
    assert_ok(root, allocate(root, LK_SHARED, 3 * MIB));

    lk_buffer_free(device);
    assert_ok(second, allocate(second, LK_DEVICE, 2 * MIB));
    lk_disconnect(first);
    await_that(used_by(second, "pinned-memory") == 0);
    lk_disconnect(second);
    lk_disconnect(bob);
    lk_disconnect(root);
    daemon_stop(daemon);
}
END_TEST

START_TEST(sms_count_in_the_partitions_that_a_user_made)
{
    pid_t daemon = service_start_shared("[quota]\nsms = 2\n");
    lk_client *alice = client_of(ALICE), *root = client_connect("socket");
    assert_refused(alice, lk_partition_create(alice, "a", &(lk_partition){.sms = 3}), LK_ERR_QUOTA,
                   "\"sms\" is 2");
    assert_ok(alice, lk_partition_create(alice, "a", &(lk_partition){.sms = 1}));
    assert_ok(alice, lk_partition_create(alice, "b", &(lk_partition){.sms = 1, .stay = true}));
    assert_status(alice, lk_partition_resize(alice, "a", 2, NULL), LK_ERR_QUOTA);
    assert_ok(root, lk_partition_resize(root, "a", 2, NULL));
    ck_assert_int_eq(used_by(alice, "sms"), 3);
    assert_ok(alice, lk_partition_resize(alice, "a", 1, NULL));

    lk_disconnect(alice);
    alice = client_of(ALICE);
    await_that(used_by(alice, "sms") == 1);
    assert_ok(root, lk_partition_delete(root, "b"));
    assert_ok(alice, lk_partition_create(alice, "c", &(lk_partition){.sms = 2}));
    lk_disconnect(alice);
    lk_disconnect(root);
    daemon_stop(daemon);
}
END_TEST

START_TEST(one_connection_too_many_is_told_so_and_a_closed_one_makes_room_at_once)
{
    pid_t daemon = service_start_shared("[quota]\nconnections = 2\n");
    lk_client *first = client_of(ALICE), *second = client_of(ALICE), *bob = client_of(BOB);
    for (int i = 0; i < 50; i++) {
        assert_refused(NULL, connect_as(ALICE, &(lk_client *){NULL}), LK_ERR_QUOTA, "\"connections\" is 2");
        lk_disconnect(second);
        second = client_of(ALICE);
    }
    assert_served(first);
    lk_disconnect(first);
    lk_disconnect(second);
    lk_disconnect(bob);
    daemon_stop(daemon);
}
END_TEST

START_TEST(plans_names_and_detached_jobs_count_as_objects_and_so_does_what_they_keep_alive)
{
    pid_t daemon = service_start_shared("[quota]\nobjects = 3\n");
    lk_client *alice = client_of(ALICE), *bob = client_of(BOB);
    lk_buffer *buffer = buffer_new(alice, LK_DEVICE, LK_U8, 1, NULL);
    assert_ok(alice, lk_buffer_keep(buffer, "kept"));
    uint64_t id = detach_endless(alice, lk_policy_default());
    assert_refused(alice, allocate(alice, LK_DEVICE, 1), LK_ERR_QUOTA, "\"objects\" is 3");
    assert_status(alice, lk_plan_noop(alice, lk_policy_default(), &(lk_plan *){NULL}), LK_ERR_QUOTA);
    assert_status(alice, lk_buffer_keep(buffer, "again"), LK_ERR_QUOTA);
    assert_served(bob);

    assert_ok(alice, lk_detached_free(alice, id));
    for (int i = 0; i < 20; i++)
        assert_served(alice);
    assert_ok(alice, lk_drop(alice, "kept"));
    lk_plan *plan = NULL;
    assert_ok(alice, lk_plan_fill(alice, lk_policy_default(), buffer, 1, &plan));
    lk_buffer_free(buffer);
    ck_assert_int_eq(used_by(alice, "objects"), 2);
    lk_plan_free(plan);
    await_that(used_by(alice, "objects") == 0);
    lk_disconnect(alice);
    lk_disconnect(bob);
    daemon_stop(daemon);
}
END_TEST

START_TEST(jobs_count_through_the_ring_the_socket_and_detached)
{
    pid_t daemon = service_start_shared("[quota]\njobs = 3\n");
    lk_client *ring = client_of(ALICE), *bob = client_of(BOB);
    setenv("LK_TRANSPORT", "socket", 1);
    lk_client *socket = client_of(ALICE);
    lk_job job = submit(ring, endless_plan(ring, lk_policy_default()));
    submit(socket, endless_plan(socket, lk_policy_default()));
    detach_endless(ring, lk_policy_default());
    await_that(used_by(ring, "jobs") == 3);

    lk_plan *plan = noop_plan(ring, lk_policy_default());
    assert_refused(ring, lk_run(plan, NULL), LK_ERR_QUOTA, "quota \"jobs\"");
    assert_refused(socket, lk_run(noop_plan(socket, lk_policy_default()), NULL), LK_ERR_QUOTA,
                   "quota \"jobs\"");
    assert_refused(ring, lk_detach(plan, NULL, 0, NULL, &(uint64_t){0}), LK_ERR_QUOTA, "\"jobs\" is 3");
    /* Zeroing it is no job of hers. */
    assert_ok(ring, allocate(ring, LK_DEVICE, 1));
    assert_served(bob);

    cancel_and_collect(ring, job);
    for (int i = 0; i < 100; i++)
        run_patiently(ring, plan);
    lk_disconnect(socket);
    await_that(used_by(ring, "jobs") == 1);
    lk_disconnect(ring);
    lk_disconnect(bob);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_lowered_quota_takes_nothing_away_and_gives_no_more)
{
    char lowered[64];
    snprintf(lowered, sizeof lowered, "[quota %u]\ndevice-memory = 1K\n", (unsigned)geteuid());
    pid_t daemon = service_start("[quota]\ndevice-memory = 0\n");
    lk_client *client = client_connect("ring");
    lk_buffer *buffer = buffer_new(client, LK_DEVICE, LK_U8, MIB, NULL);
    assert_ok(client, service_reload(client, lowered));
    assert_refused(client, allocate(client, LK_DEVICE, 1), LK_ERR_QUOTA, "is 1024 bytes");
    assert_ok(client, lk_buffer_write(buffer, 0, "x", 1));
    lk_buffer_free(buffer);
    assert_ok(client, allocate(client, LK_DEVICE, 1));
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(without_quotas_shared_buffers_still_leave_descriptors_for_others_to_connect)
{
    pid_t daemon = daemon_start_as("prlimit --nofile=128 lkd", "--sms 1");
    lk_client *greedy = client_connect("ring");
    lk_buffer *first = buffer_new(greedy, LK_SHARED, LK_U8, 1, NULL);
    for (int i = 1; i < 64; i++)
        assert_ok(greedy, allocate(greedy, LK_SHARED, 1));
    assert_refused(greedy, allocate(greedy, LK_SHARED, 1), LK_ERR_LIMIT, "at most 64 shared buffers");
    lk_client *other = client_connect("ring");
    assert_served(other);
    lk_buffer_free(first);
    assert_ok(greedy, allocate(greedy, LK_SHARED, 1));
    lk_disconnect(other);
    lk_disconnect(greedy);
    daemon_stop(daemon);
}
END_TEST

SUITE(service_quotas)
{
    suite_add(memory_counts_over_all_of_a_users_connections, NEEDS_ROOT | EACH_BACKEND);
    suite_add(sms_count_in_the_partitions_that_a_user_made, NEEDS_ROOT);
    suite_add(one_connection_too_many_is_told_so_and_a_closed_one_makes_room_at_once, NEEDS_ROOT);
    suite_add(plans_names_and_detached_jobs_count_as_objects_and_so_does_what_they_keep_alive, NEEDS_ROOT);
    suite_add(jobs_count_through_the_ring_the_socket_and_detached, NEEDS_ROOT);
    suite_add(without_quotas_shared_buffers_still_leave_descriptors_for_others_to_connect, ONCE);
    suite_add(a_lowered_quota_takes_nothing_away_and_gives_no_more, ONCE);
}
