/* Breadth-first search through liblk. A level is thin, part of a stride, top-down or bottom-up, by its
 * frontier. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/kernels/shapes.h"

static lk_plan *plan_of(lk_client *client, lk_policy policy, const lk_bfs *bfs)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_bfs(client, policy, bfs, &plan));
    return plan;
}

static void check_once(lk_client *client, const lk_bfs *bfs, const struct levels *expected, const char *name)
{
    lk_plan *plan = plan_of(client, lk_policy_default(), bfs);
    search_check(client, plan, bfs, expected, name);
    lk_plan_free(plan);
}

static struct levels search_from(const struct arcs *arcs, int32_t source)
{
    return arcs_search(arcs, &source, 1, INT64_MAX);
}

/* With parents and without. */
static void check_source(lk_client *client, const struct arcs *arcs, lk_bfs bfs, int32_t source,
                         const char *graph_name)
{
    char name[128];
    snprintf(name, sizeof name, "%s %s from %d", arcs->undirected ? "undirected" : "directed", graph_name,
             source);
    struct levels expected = search_from(arcs, source);
    bfs.source = source;
    check_once(client, &bfs, &expected, name);
    bfs.parents = NULL;
    check_once(client, &bfs, &expected, name);
    levels_free(&expected);
}

CLIENT_TEST(depths_and_lowest_parents_match_the_plain_search, "")
{
    for (unsigned i = 0; i < shape_count; i++) {
        struct arcs arcs = {0};
        shapes[i].build(&arcs);
        for (unsigned way = 0; way < 2; way++) {
            arcs.undirected = way;
            lk_bfs bfs = search_prepare(client, &arcs, (lk_place)((i + way) % 2));
            check_source(client, &arcs, bfs, 0, shapes[i].name);
            check_source(client, &arcs, bfs, arcs.vertices / 2 + arcs.vertices / 601, shapes[i].name);
            search_free(&bfs);
        }
        arcs_free(&arcs);
    }
}

/* One hub leads out to a million vertices, and they all lead in to another. */
CLIENT_TEST(hub_of_a_million_arcs_in_the_middle_of_a_thin_search, "")
{
    struct arcs arcs = {0};
    int32_t width = 1;
    arcs_add_band(&arcs, 50, 1);
    add_level(&arcs, &width, 1000003);
    add_level(&arcs, &width, 1);
    int32_t second_hub = arcs.vertices - 1;
    arcs_join(&arcs, second_hub, arcs_add_band(&arcs, 50, 1));
    for (unsigned way = 0; way < 2; way++) {
        arcs.undirected = way;
        lk_bfs bfs = search_prepare(client, &arcs, LK_DEVICE);
        check_source(client, &arcs, bfs, way ? arcs.vertices - 1 : 0, "hubs");
        search_free(&bfs);
    }
    arcs_free(&arcs);
}

/* The rules ask for no second search, so this holds even if the plain one is wrong. */
static void validate_as_graph500(const struct arcs *arcs, int32_t root, const int32_t *depths,
                                 const int32_t *parents)
{
    bool *has_arc_to_parent = calloc((size_t)arcs->vertices, sizeof(bool));
    for (size_t i = 0; i < arcs->count; i++) {
        int32_t from = arcs->from[i], to = arcs->to[i];
        if ((depths[from] < 0) != (depths[to] < 0))
            ck_abort_msg("rule 4: the tree has only one of %d and %d", from, to);
        if (abs(depths[from] - depths[to]) > 1)
            ck_abort_msg("rule 3: the edge from %d to %d skips a level", from, to);
        has_arc_to_parent[from] |= parents[from] == to;
        has_arc_to_parent[to] |= parents[to] == from;
    }
    ck_assert(depths[root] == 0 && parents[root] == root);
    for (int32_t vertex = 0; vertex < arcs->vertices; vertex++) {
        if (vertex == root || (depths[vertex] == -1 && parents[vertex] == -1))
            continue;
        if (!has_arc_to_parent[vertex])
            ck_abort_msg("rule 5: no edge joins %d and its parent", vertex);
        if (depths[vertex] != depths[parents[vertex]] + 1)
            ck_abort_msg("rule 2: %d is not one level below its parent", vertex);
        int32_t ancestor = vertex;
        for (int32_t steps = depths[vertex]; steps > 0 && ancestor >= 0; steps--)
            ancestor = parents[ancestor];
        if (ancestor != root)
            ck_abort_msg("rule 1: the parents of %d do not lead to the root", vertex);
    }
    free(has_arc_to_parent);
}

/* Its source is input 1. */
static lk_plan *plan_with_input(lk_client *client, const lk_bfs *bfs)
{
    lk_step step = {STEP("bfs", lk_arg_graph("graph", bfs->graph), lk_arg_input("source", 1),
                         lk_arg_buffer("depths", bfs->depths), lk_arg_buffer("parents", bfs->parents))};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, lk_policy_default(), &step, 1, &plan));
    return plan;
}

CLIENT_TEST(random_graphs_pass_the_five_rules_of_graph500, "")
{
    for (unsigned short seed = 0; seed < 12; seed++) {
        struct arcs arcs = {.undirected = true, .random = {1, 2, seed}};
        if (seed % 2)
            arcs_add_kronecker(&arcs, 4 + seed, seed == 11 ? 8 : 16);
        else
            arcs_add_random(&arcs, 7 + 300 * seed * seed, 1 + seed / 2);
        lk_bfs bfs = search_prepare(client, &arcs, LK_SHARED);
        lk_plan *plan = plan_with_input(client, &bfs);
        for (size_t turn = 0; turn < 8; turn++) {
            int32_t root = arcs.from[arcs.count / 8 * turn];
            assert_ok(client, lk_plan_set_input(plan, 1, root));
            run_patiently(client, plan);
            validate_as_graph500(&arcs, root, lk_buffer_data(bfs.depths), lk_buffer_data(bfs.parents));
        }
        lk_plan_free(plan);
        search_free(&bfs);
        arcs_free(&arcs);
    }
}

TRANSPORT_TEST(source_is_an_input_and_one_that_is_no_vertex_reaches_nothing, "")
{
    static const struct {
        double input;
        int32_t source;
    } cases[] = {{0, 0},    {899, 899}, {900, -1},   {465, 465}, {-1, -1},
                 {2.5, -1}, {NAN, -1},  {1e300, -1}, {7, 7}};
    struct arcs arcs = {.undirected = true};
    arcs_add_grid(&arcs, 30, 80);
    lk_bfs bfs = search_prepare(client, &arcs, LK_SHARED);
    lk_plan *plan = plan_with_input(client, &bfs);
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct levels expected = search_from(&arcs, cases[i].source);
        assert_ok(client, lk_plan_set_input(plan, 1, cases[i].input));
        search_check(client, plan, &bfs, &expected, "source as an input");
        levels_free(&expected);
    }
    arcs_free(&arcs);
}

CLIENT_TEST(several_sources_are_read_afresh_and_may_repeat_or_be_no_vertex, "")
{
    static const size_t counts[] = {0, 1, 6, 3776, 4097, 50000};
    static int32_t sources[50000];
    struct arcs arcs = {0};
    clusters_on_a_string(&arcs);
    lk_bfs bfs = search_prepare(client, &arcs, LK_DEVICE);
    for (unsigned i = 0; i < sizeof counts / sizeof *counts; i++) {
        lk_buffer_free(bfs.sources);
        bfs.sources = buffer_new(client, (lk_place)(i % 2), LK_I32, counts[i], NULL);
        lk_plan *plan = plan_of(client, lk_policy_default(), &bfs);
        for (unsigned turn = 0; turn < 3; turn++) {
            const int32_t strays[] = {-1, arcs.vertices, INT32_MIN, INT32_MAX};
            for (size_t k = 0; k < counts[i]; k++)
                sources[k] = turn == 1 || k % 5 == 4 ? strays[k % 4]
                             : k % 5 == 2            ? sources[k - 2]
                                                     : (int32_t)(nrand48(arcs.random) % arcs.vertices);
            struct levels expected = arcs_search(&arcs, sources, counts[i], INT64_MAX);
            assert_ok(client, lk_buffer_write(bfs.sources, 0, sources, counts[i] * sizeof *sources));
            search_check(client, plan, &bfs, &expected, "several sources");
            levels_free(&expected);
        }
    }
    arcs_free(&arcs);
}

CLIENT_TEST(depth_limit_stops_a_search_in_each_mode, "")
{
    /* The search enters the first cluster at depth 79. */
    static const int64_t limits[] = {0, 1, 2, 40, 78, 79, 80, 81, 82, 83, 100, INT32_MAX, INT64_C(1) << 32};
    struct arcs arcs = {.undirected = true};
    clusters_on_a_string(&arcs);
    lk_bfs bfs = search_prepare(client, &arcs, LK_DEVICE);
    bfs.limited = true;
    for (unsigned i = 0; i < sizeof limits / sizeof *limits; i++) {
        char name[64];
        bfs.max_depth = limits[i];
        snprintf(name, sizeof name, "a limit of %ld", (long)limits[i]);
        struct levels expected = arcs_search(&arcs, &(int32_t){0}, 1, limits[i]);
        check_once(client, &bfs, &expected, name);
        levels_free(&expected);
    }
    arcs_free(&arcs);
}

/* A graph that takes every mode, ready to be searched from vertex 0. */
struct trial {
    lk_bfs bfs;
    struct levels expected;
};

static struct trial trial_begin(lk_client *client, bool undirected)
{
    struct arcs arcs = {.undirected = undirected};
    clusters_on_a_string(&arcs);
    struct trial trial = {search_prepare(client, &arcs, LK_DEVICE), search_from(&arcs, 0)};
    arcs_free(&arcs);
    return trial;
}

CLIENT_TEST(same_answer_on_1_8_and_all_sms, ONE_AND_EIGHT)
{
    static const char *const partitions[] = {"one", "eight", "shared"};
    for (unsigned way = 0; way < 2; way++) {
        struct trial trial = trial_begin(client, way);
        for (unsigned i = 0; i < sizeof partitions / sizeof *partitions; i++)
            search_check(client, plan_of(client, policy_on(partitions[i]), &trial.bfs), &trial.bfs,
                         &trial.expected, partitions[i]);
        levels_free(&trial.expected);
    }
}

/* On one SM a stride's tiles run one after another, so each corrects the last, or they stop short and are
 * rewound. Hubs stop them too, and the limits fall within a stride. */
CLIENT_TEST(strides_over_a_wide_grid_are_right_on_any_number_of_sms, "--partition one=1 --partition three=3")
{
    enum { SIDE = 700, CENTRE = SIDE / 2 * (SIDE + 1) };
    static const char *const partitions[] = {"one", "three", "shared"};
    static const int64_t limits[] = {INT64_MAX, 297, 298, 299, 302};
    for (unsigned way = 0; way < 3; way++) {
        struct arcs arcs = {.undirected = way > 0};
        arcs_add_grid(&arcs, SIDE, way == 1 ? 75 : 100);
        for (int32_t hub = 1; way == 2 && hub <= 3; hub++)
            for (int32_t leaf = arcs_add_isolated(&arcs, 700 * hub); leaf < arcs.vertices; leaf++)
                arcs_join(&arcs, CENTRE + 77 * hub * (SIDE + 1), leaf);
        lk_bfs bfs = search_prepare(client, &arcs, LK_DEVICE);
        bfs.source = way ? CENTRE : 0;
        bfs.limited = true;
        for (unsigned i = 0; i < sizeof limits / sizeof *limits; i++) {
            bfs.max_depth = limits[i];
            struct levels expected = arcs_search(&arcs, &(int32_t){(int32_t)bfs.source}, 1, limits[i]);
            ck_assert_int_gt(expected.max_depth, 296);
            for (unsigned k = 0; k < sizeof partitions / sizeof *partitions; k++) {
                lk_plan *plan = plan_of(client, policy_on(partitions[k]), &bfs);
                search_check(client, plan, &bfs, &expected, partitions[k]);
                lk_plan_free(plan);
            }
            levels_free(&expected);
        }
        search_free(&bfs);
        arcs_free(&arcs);
    }
}

/* Each search follows a fill that spoils its depths. */
static lk_plan *repeating_plan(lk_client *client, lk_policy policy, const lk_bfs *bfs, uint32_t repeat)
{
    lk_step steps[] = {
        lk_step_loop(repeat),
        {STEP("fill", lk_arg_buffer("y", bfs->depths), lk_arg_real("value", 3))},
        {STEP("bfs", lk_arg_graph("graph", bfs->graph), lk_arg_real("source", 0),
              lk_arg_buffer("depths", bfs->depths), lk_arg_buffer("parents", bfs->parents))},
        lk_step_end(),
    };
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, policy, steps, 4, &plan));
    return plan;
}

CLIENT_TEST(search_repeats_within_one_job, "")
{
    struct trial trial = trial_begin(client, false);
    search_check(client, repeating_plan(client, lk_policy_default(), &trial.bfs, 5), &trial.bfs,
                 &trial.expected, "the fifth search");
    levels_free(&trial.expected);
}

CLIENT_TEST(same_answer_while_resized_and_preempted, "--sms 5 --partition work=2")
{
    enum { DISTURBANCES = 150 };
    lk_client *other = client_connect("ring");
    lk_buffer *y = buffer_new(other, LK_DEVICE, LK_U8, 1 << 20, NULL);
    lk_plan *urgent = NULL;
    assert_ok(other, lk_plan_fill(other, policy_at("work", 9), y, 1, &urgent));
    struct trial trial = trial_begin(client, true);
    lk_plan *plan = plan_of(client, policy_on("work"), &trial.bfs);
    for (unsigned turn = 0; turn < DISTURBANCES;) {
        search_spoil(client, &trial.bfs);
        lk_job job = submit(client, plan);
        lk_completion completion;
        lk_status status;
        do {
            if (turn++ % 2)
                run_patiently(other, urgent);
            else
                assert_ok(other, lk_partition_resize(other, "work", 1 + turn / 2 * 3 % 4, NULL));
        } while ((status = lk_poll(client, job, &completion)) == LK_PENDING);
        assert_ok(client, status);
        search_compare(client, &trial.bfs, &completion, &trial.expected, "a disturbed search");
    }
    levels_free(&trial.expected);
    lk_disconnect(other);
}

CLIENT_TEST(plan_runs_again_after_a_cancelled_job, "")
{
    enum { MOMENTS = 20 };
    struct trial trial = trial_begin(client, true);
    lk_plan *plan = plan_of(client, lk_policy_default(), &trial.bfs);
    double whole_us = run_patiently(client, plan).run_us, began = seconds_now();
    for (unsigned turn = 0, cut_short = 0; cut_short < MOMENTS; turn++) {
        ck_assert_msg(seconds_now() - began < PATIENCE_US / 1e6, "only %u jobs were cut short", cut_short);
        lk_job job = submit(client, plan);
        lk_completion completion;
        lk_status status = lk_wait(client, job, whole_us * (turn % MOMENTS) / MOMENTS, &completion);
        if (status == LK_PENDING) {
            assert_ok(client, lk_cancel(client, job));
            status = lk_wait(client, job, PATIENCE_US, &completion);
        }
        if (status == LK_OK) {
            whole_us = fmin(whole_us, completion.run_us);
            continue;
        }
        assert_status(client, status, LK_CANCELLED);
        cut_short++;
        search_check(client, plan, &trial.bfs, &trial.expected, "the search after a cancelled one");
    }
    levels_free(&trial.expected);
}

CLIENT_TEST(one_call_form_searches_host_arrays, "")
{
    lk_arcs arcs = {5, 5, (int32_t[]){1, 1, 3, 2, 4}, .to = (int32_t[]){3, 2, 0, 0, 1}};
    int32_t depths[5], parents[5];
    assert_ok(client, lk_bfs_once(client, lk_policy_default(), &arcs, 1, depths, parents));
    ck_assert(memcmp(depths, (int32_t[]){2, 0, 1, 1, -1}, sizeof depths) == 0);
    ck_assert(memcmp(parents, (int32_t[]){2, 1, 1, 1, -1}, sizeof parents) == 0);
    arcs.undirected = true;
    assert_ok(client, lk_bfs_once(client, lk_policy_default(), &arcs, 0, depths, NULL));
    ck_assert(memcmp(depths, (int32_t[]){0, 2, 1, 1, 3}, sizeof depths) == 0);
    assert_refused(client, lk_bfs_once(client, lk_policy_default(), &arcs, 5, depths, NULL), LK_ERR_ARGUMENT,
                   "source is 5");
    await_empty(client);
}

CLIENT_TEST(bad_search_is_refused_with_the_cause, "")
{
    struct arcs arcs = {0};
    lk_bfs empty = search_prepare(client, &arcs, LK_DEVICE);
    arcs_add_band(&arcs, 4, 1);
    lk_bfs good = search_prepare(client, &arcs, LK_DEVICE);
    lk_buffer *three = buffer_new(client, LK_DEVICE, LK_I32, 3, NULL);
    lk_buffer *wide = buffer_new(client, LK_DEVICE, LK_I64, 4, NULL);
    const struct {
        lk_bfs bfs;
        const char *cause;
    } cases[] = {
        {empty, "no vertex"},
        {{.depths = good.depths}, "graph is missing"},
        {{.graph = good.graph}, "depths is missing"},
        {{good.graph, 4, .depths = good.depths}, "source is 4, outside 0..3"},
        {{good.graph, -1, .depths = good.depths}, "source is -1, outside 0..3"},
        {{good.graph, .sources = wide, .depths = good.depths}, "sources holds i64, but it needs i32"},
        {{good.graph, .depths = three}, "depths has 3 elements, but it needs 4"},
        {{good.graph, .depths = wide}, "depths holds i64"},
        {{good.graph, .depths = good.depths, .parents = three}, "parents has 3 elements, but it needs 4"},
        {{good.graph, .depths = good.depths, .parents = good.depths}, "one buffer"},
        {{good.graph, .sources = good.depths, .depths = good.depths}, "one buffer"},
        {{good.graph, .depths = good.depths, .limited = true, .max_depth = -1}, "max_depth is -1"},
    };
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_bfs(client, lk_policy_default(), &cases[i].bfs, &plan),
                       LK_ERR_ARGUMENT, cases[i].cause);
    }
    lk_arg halfway[] = {lk_arg_graph("graph", good.graph), lk_arg_buffer("depths", good.depths),
                        lk_arg_real("source", 1.5)};
    assert_refused(client, lk_plan_kernel(client, lk_policy_default(), "bfs", halfway, 3, &(lk_plan *){NULL}),
                   LK_ERR_ARGUMENT, "source is 1.5, not a whole number");
    arcs_free(&arcs);
}

SUITE(bfs)
{
    suite_add(depths_and_lowest_parents_match_the_plain_search, EACH_BACKEND);
    suite_add(hub_of_a_million_arcs_in_the_middle_of_a_thin_search, EACH_BACKEND);
    suite_add(random_graphs_pass_the_five_rules_of_graph500, EACH_BACKEND);
    suite_add(source_is_an_input_and_one_that_is_no_vertex_reaches_nothing, EACH_BACKEND);
    suite_add(several_sources_are_read_afresh_and_may_repeat_or_be_no_vertex, EACH_BACKEND);
    suite_add(depth_limit_stops_a_search_in_each_mode, EACH_BACKEND);
    suite_add(same_answer_on_1_8_and_all_sms, EACH_BACKEND);
    suite_add(strides_over_a_wide_grid_are_right_on_any_number_of_sms, GPU_ONLY);
    suite_add(search_repeats_within_one_job, EACH_BACKEND);
    suite_add(same_answer_while_resized_and_preempted, EACH_BACKEND);
    suite_add(plan_runs_again_after_a_cancelled_job, EACH_BACKEND);
    suite_add(one_call_form_searches_host_arrays, ONCE);
    suite_add(bad_search_is_refused_with_the_cause, ONCE);
}
