/* Who may do what, with real second users. */
#include "tests/daemon/service/compiler.h"
#include "tests/daemon/service/service.h"

static struct {
    pid_t daemon;
    lk_client *root, *alice, *bob, *carol;
} all;

static void begin(const char *configuration)
{
    all.daemon = service_start_shared(configuration);
    all.root = client_connect("ring");
    all.alice = client_of(ALICE);
    all.bob = client_of(BOB);
    all.carol = client_of(CAROL);
}

static void end(void)
{
    lk_disconnect(all.root);
    lk_disconnect(all.alice);
    lk_disconnect(all.bob);
    lk_disconnect(all.carol);
    daemon_stop(all.daemon);
}

static lk_status try_job(lk_client *client, const char *partition, int priority)
{
    lk_plan *plan = NULL;
    lk_status status = lk_plan_noop(client, policy_at(partition, priority), &plan);
    return status != LK_OK ? status : lk_run(plan, NULL);
}

START_TEST(the_socket_is_for_one_group)
{
    begin("");
    assert_served(all.alice);
    assert_refused(NULL, connect_as(STRANGER, &(lk_client *){NULL}), LK_ERR_DENIED, "the socket's group");
    end();
}
END_TEST

START_TEST(a_partition_lists_its_users_and_groups_and_their_priorities)
{
    begin("[partition control]\nsms = 1\nallow = 61001:50, 61002:5\nallow = @62001:10\n"
          "[partition closed]\nsms = 1\nallow =\n"
          "[partition open]\nsms = 1\n"
          "[partition shared]\nallow = *:-1, @61003\n");
    assert_ok(all.alice, try_job(all.alice, "control", 50));
    assert_refused(all.alice, try_job(all.alice, "control", 51), LK_ERR_DENIED, "is at most 50, not 51");
    assert_ok(all.bob, try_job(all.bob, "control", 10));
    assert_refused(all.bob, try_job(all.bob, "control", 11), LK_ERR_DENIED, "is at most 10");
    assert_refused(all.carol, try_job(all.carol, "control", -99), LK_ERR_DENIED,
                   "may not submit to \"control\"");
    assert_status(all.alice, try_job(all.alice, "closed", 0), LK_ERR_DENIED);
    assert_ok(all.root, try_job(all.root, "closed", 99));
    assert_ok(all.alice, try_job(all.alice, "open", 99));
    assert_status(all.alice, try_job(all.alice, "shared", 0), LK_ERR_DENIED);
    assert_ok(all.alice, try_job(all.alice, "shared", -1));
    /* By her primary group. */
    assert_ok(all.carol, try_job(all.carol, "shared", 99));
    await_log("user 61003): you may not submit");
    end();
}
END_TEST

START_TEST(a_users_partition_is_open_to_those_that_she_names_and_only_she_changes_it)
{
    begin("[partition fixed]\nsms = 1\n[access]\nadmins = 61003\n");
    assert_ok(all.alice, lk_partition_create(all.alice, "hers", &(lk_partition){.sms = 1}));
    assert_ok(all.alice, try_job(all.alice, "hers", 99));
    assert_status(all.bob, try_job(all.bob, "hers", 0), LK_ERR_DENIED);
    ck_assert_int_eq(integer_at(partition_called(all.bob, "hers"), "owner"), ALICE);
    assert_refused(all.bob, lk_partition_resize(all.bob, "hers", 2, NULL), LK_ERR_DENIED, "not yours");
    assert_status(all.bob, lk_partition_delete(all.bob, "hers"), LK_ERR_DENIED);
    assert_status(all.alice, lk_partition_delete(all.alice, "fixed"), LK_ERR_DENIED);
    assert_refused(all.alice, lk_reload(all.alice), LK_ERR_DENIED, "administrator");
    assert_ok(all.alice, lk_partition_resize(all.alice, "hers", 2, NULL));
    assert_ok(all.carol, lk_partition_delete(all.carol, "hers"));
    assert_ok(all.carol, lk_reload(all.carol));

    lk_partition open = {.sms = 1, .allow = "nobody-of-this-name"};
    assert_refused(all.alice, lk_partition_create(all.alice, "hers", &open), LK_ERR_ARGUMENT,
                   "there is no user");
    open.allow = "*:\n5";
    assert_refused(all.alice, lk_partition_create(all.alice, "hers", &open), LK_ERR_ARGUMENT,
                   "needs a priority");
    open.allow = "root, @62001:3";
    assert_ok(all.alice, lk_partition_create(all.alice, "hers", &open));
    assert_ok(all.bob, try_job(all.bob, "hers", 3));
    assert_status(all.bob, try_job(all.bob, "hers", 4), LK_ERR_DENIED);
    /* The next partition in its place must not inherit the list. */
    assert_ok(all.alice, lk_partition_delete(all.alice, "hers"));
    assert_ok(all.alice, lk_partition_create(all.alice, "hers", &(lk_partition){.sms = 1}));
    assert_status(all.bob, try_job(all.bob, "hers", 0), LK_ERR_DENIED);
    end();
}
END_TEST

static int named_runs(lk_client *client, const lk_plan *plan)
{
    const lk_info *log = answer_to(client, "log");
    int named = 0;
    for (size_t i = 0; i < lk_info_count(log); i++)
        named += integer_at(lk_info_at(log, i), "plan") == (int64_t)lk_plan_id(plan) &&
                 lk_info_type_of(lk_info_get(lk_info_at(log, i), "pid")) != LK_INFO_NONE;
    return named;
}

START_TEST(only_administrators_see_and_cancel_others_jobs)
{
    begin("[access]\nadmins = @62001\n");
    lk_plan *plan = endless_plan(all.alice, lk_policy_default());
    lk_job job = start_running(all.alice, plan);
    uint64_t detached = detach_endless(all.alice, lk_policy_default());
    ck_assert_int_eq(lk_info_count(answer_to(all.carol, "jobs")), 0);
    ck_assert_int_eq(lk_info_count(answer_to(all.carol, "quotas")), 1);
    ck_assert_int_eq(lk_info_count(answer_to(all.bob, "quotas")), 4);
    ck_assert_int_eq(named_runs(all.carol, plan), 0);
    await_that(named_runs(all.bob, plan));

    const lk_info *jobs = answer_to(all.bob, "jobs");
    ck_assert_int_eq(lk_info_count(jobs), 2);
    ck_assert_int_eq(integer_at(lk_info_at(jobs, 0), "user"), ALICE);
    uint64_t id = (uint64_t)integer_at(lk_info_at(jobs, 0), "id");
    assert_status(all.carol, lk_cancel_id(all.carol, id), LK_ERR_NOT_FOUND);
    assert_status(all.carol, lk_cancel_id(all.carol, detached), LK_ERR_NOT_FOUND);
    assert_ok(all.carol, lk_partition_cancel(all.carol, "shared"));
    assert_status(all.alice, lk_wait(all.alice, job, 20000, NULL), LK_PENDING);
    assert_ok(all.bob, lk_cancel_id(all.bob, id));
    assert_status(all.alice, lk_wait(all.alice, job, PATIENCE_US, NULL), LK_CANCELLED);
    assert_ok(all.bob, lk_partition_cancel(all.bob, "shared"));
    assert_status(all.alice, lk_detached_wait(all.alice, detached, PATIENCE_US, NULL, NULL), LK_CANCELLED);
    /* Its outputs are still hers alone. */
    assert_status(all.bob, lk_detached_wait(all.bob, detached, 0, NULL, NULL), LK_ERR_NOT_FOUND);
    assert_status(all.carol, lk_cancel_id(all.carol, detached), LK_ERR_NOT_FOUND);
    assert_ok(all.bob, lk_cancel_id(all.bob, detached));
    ck_assert_int_eq(lk_info_count(answer_to(all.alice, "jobs")), 0);
    end();
}
END_TEST

START_TEST(cancelling_a_partitions_jobs_leaves_the_others)
{
    pid_t daemon = service_start("[partition a]\nsms = 1\n");
    lk_client *client = client_connect("ring");
    lk_job on_a = submit(client, endless_plan(client, policy_on("a")));
    lk_job on_shared = submit(client, endless_plan(client, policy_on("shared")));
    assert_status(client, lk_partition_cancel(client, "b"), LK_ERR_NOT_FOUND);
    assert_ok(client, lk_partition_cancel(client, "a"));
    assert_status(client, lk_wait(client, on_a, PATIENCE_US, NULL), LK_CANCELLED);
    assert_status(client, lk_wait(client, on_shared, 20000, NULL), LK_PENDING);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(deleting_ones_partition_does_not_carry_its_priority_to_shared)
{
    begin("[partition shared]\nallow = *:0\n");
    assert_ok(all.alice, lk_partition_create(all.alice, "hers", &(lk_partition){.sms = 1}));
    blockade_begin(all.alice, policy_at("hers", 99));
    assert_ok(all.alice, lk_partition_delete(all.alice, "hers"));
    assert_served(all.bob);
    end();
}
END_TEST

START_TEST(a_reload_takes_rights_from_plans_that_exist_and_gives_them_back)
{
    const char *generous = "[access]\nadmins = 61002\n[partition control]\nsms = 1\nallow = 61001:50\n";
    begin(generous);
    lk_plan *high = noop_plan(all.alice, policy_at("control", 50));
    lk_plan *low = noop_plan(all.alice, policy_at("control", 5));
    lk_plan *admins = noop_plan(all.bob, policy_on("control"));
    assert_ok(all.bob, service_reload(all.bob, "[partition control]\nsms = 1\nallow = 61001:5\n"));
    assert_refused(all.alice, lk_run(high, NULL), LK_ERR_DENIED, "no longer");
    assert_status(all.alice, lk_detach(high, NULL, 0, NULL, &(uint64_t){0}), LK_ERR_DENIED);
    run_patiently(all.alice, low);
    assert_status(all.bob, lk_run(admins, NULL), LK_ERR_DENIED);
    ck_assert(!status_integer(all.bob, "admin"));
    assert_ok(all.root, service_reload(all.root, generous));
    run_patiently(all.alice, high);
    run_patiently(all.bob, admins);
    end();
}
END_TEST

START_TEST(names_are_each_users_own)
{
    begin("");
    assert_ok(all.alice, lk_buffer_keep(buffer_new(all.alice, LK_DEVICE, LK_U8, 1, NULL), "x"));
    assert_status(all.bob, lk_buffer_open(all.bob, "x", &(lk_buffer *){NULL}), LK_ERR_NOT_FOUND);
    assert_status(all.bob, lk_drop(all.bob, "x"), LK_ERR_NOT_FOUND);
    assert_ok(all.bob, lk_buffer_keep(buffer_new(all.bob, LK_DEVICE, LK_U8, 1, NULL), "x"));
    end();
}
END_TEST

static lk_status load_as(lk_client *client)
{
    return lk_module_load(client, "a.c", NULL, NULL);
}

START_TEST(only_administrators_and_loaders_change_modules_and_everyone_uses_them)
{
    module_write("a.c", "first", "4");
    begin("[access]\nmodule-loaders = 61001\nmodule-loaders = @62001\n");
    assert_refused(all.carol, load_as(all.carol), LK_ERR_DENIED, "module-loaders");
    assert_ok(all.alice, load_as(all.alice));
    assert_status(all.alice, lk_reload(all.alice), LK_ERR_DENIED);
    assert_status(all.carol, lk_module_unload(all.carol, "a"), LK_ERR_DENIED);
    ck_assert_int_eq(integer_at(info_named(answer_to(all.carol, "modules"), "a"), "owner"), ALICE);
    ck_assert_double_eq(kernel_value(all.carol, "first"), 4);
    assert_ok(all.bob, lk_module_unload(all.bob, "a"));
    assert_ok(all.bob, load_as(all.bob));

    assert_ok(all.root, service_reload(all.root, "[access]\nadmins = 61003\n"));
    assert_status(all.alice, load_as(all.alice), LK_ERR_DENIED);
    assert_status(all.bob, lk_module_unload(all.bob, "a"), LK_ERR_DENIED);
    ck_assert_double_eq(kernel_value(all.bob, "first"), 4);
    assert_ok(all.carol, load_as(all.carol));
    end();
}
END_TEST

START_TEST(a_load_fails_if_the_right_goes_while_it_compiles)
{
    compiler_wrap();
    module_write("a.c", "first", "4" HELD);
    begin("[access]\nmodule-loaders = 61001\n");
    pid_t loader = fork();
    if (!loader)
        _exit(load_as(client_of(ALICE)));
    compiler_await();
    assert_ok(all.root, service_reload(all.root, ""));
    compiler_release();
    ck_assert_int_eq(child_wait(loader), LK_ERR_DENIED);
    ck_assert_uint_eq(lk_info_count(answer_to(all.root, "modules")), 0);
    end();
}
END_TEST

SUITE(service_access)
{
    suite_add(the_socket_is_for_one_group, NEEDS_ROOT);
    suite_add(a_partition_lists_its_users_and_groups_and_their_priorities, NEEDS_ROOT);
    suite_add(a_users_partition_is_open_to_those_that_she_names_and_only_she_changes_it, NEEDS_ROOT);
    suite_add(only_administrators_see_and_cancel_others_jobs, NEEDS_ROOT);
    suite_add(cancelling_a_partitions_jobs_leaves_the_others, ONCE);
    suite_add(deleting_ones_partition_does_not_carry_its_priority_to_shared, NEEDS_ROOT | EACH_BACKEND);
    suite_add(a_reload_takes_rights_from_plans_that_exist_and_gives_them_back, NEEDS_ROOT);
    suite_add(names_are_each_users_own, NEEDS_ROOT);
    suite_add(only_administrators_and_loaders_change_modules_and_everyone_uses_them, NEEDS_ROOT);
    suite_add(a_load_fails_if_the_right_goes_while_it_compiles, NEEDS_ROOT);
}
