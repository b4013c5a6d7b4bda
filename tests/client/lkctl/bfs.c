#include "tests/client/lkctl/lkctl.h"
#include "tests/support/client.h"

#define HEADER "vertex,depth,parent\n"

/* A diamond from 10 to 40, which leads on to 50. Nothing leads to 60. */
static void write_graph(void)
{
    file_write_text("g.txt", "10 30\n10 20\n30 40\n20 40\n40 50\n60 50\n");
}

/* The search must give that file both at once and through `wait`. */
static void expect_tree(const char *arguments, const char *csv)
{
    lkctl_json("submit bfs %s -o tree.csv", arguments);
    expect_file("tree.csv", csv);
    lkctl_json("wait $(lkctl submit bfs %s --detach) -o waited.csv", arguments);
    expect_file("waited.csv", csv);
}

START_TEST(the_tree_follows_sources_direction_and_depth_limit)
{
    pid_t daemon = daemon_start("");
    write_graph();
    json_t *job = lkctl_json("submit bfs - --source 10 --repeat 3 < g.txt");
    ck_assert_double_eq(number_in(job, "vertices"), 6);
    ck_assert_double_eq(number_in(job, "reached"), 5);
    ck_assert_double_eq(number_in(job, "max_depth"), 3);
    expect_tree("g.txt --source 10", HEADER "10,0,10\n20,1,10\n30,1,10\n40,2,20\n50,3,40\n");
    expect_tree("g.txt --source 10 --max-depth 1", HEADER "10,0,10\n20,1,10\n30,1,10\n");
    expect_tree("g.txt --source 10 --max-depth 0", HEADER "10,0,10\n");
    expect_tree("g.txt --source 60,30,60 --source 20",
                HEADER "20,0,20\n30,0,30\n40,1,20\n50,1,60\n60,0,60\n");
    expect_tree("g.txt --source 50 --undirected --max-depth 1", HEADER "40,1,50\n50,0,50\n60,1,50\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(vertices_keep_any_64_bit_number)
{
    static const char *const cases[][3] = {
        {"18446744073709551615 0\n0 9223372036854775808\n", "18446744073709551615",
         HEADER "0,1,18446744073709551615\n9223372036854775808,2,0\n"
                "18446744073709551615,0,18446744073709551615\n"},
        {"-9223372036854775808 9223372036854775807\n9223372036854775807 -1\n", "-9223372036854775808",
         HEADER "-9223372036854775808,0,-9223372036854775808\n-1,2,9223372036854775807\n"
                "9223372036854775807,1,-9223372036854775808\n"},
        {"-1 0\n0 -2\n", "-1", HEADER "-2,2,0\n-1,0,-1\n0,1,-1\n"},
        {"9223372036854775807 9223372036854775808\n", "9223372036854775808",
         HEADER "9223372036854775808,0,9223372036854775808\n"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("g.txt", cases[i][0]);
        lkctl_json("load g g.txt --as graph");
        char arguments[64];
        snprintf(arguments, sizeof arguments, "@g --source %s", cases[i][1]);
        expect_tree(arguments, cases[i][2]);
        lkctl_json("drop g");
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_source_that_is_no_vertex_is_refused_with_the_range)
{
    static const char *const cases[][3] = {
        {"10 30\n30 60\n", "10,20",
         "g.txt has no vertex 20: give a --source among its 3, which lie in 10..60"},
        {"1 2\n2 3\n", "4294967297", "no vertex 4294967297: give a --source in 1..3"},
        {"18446744073709551615 0\n", "-1",
         "no vertex -1: give a --source among its 2, which lie in 0..18446744073709551615"},
        {"-1 0\n", "18446744073709551615", "give a --source in -1..0"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("g.txt", cases[i][0]);
        char arguments[96];
        snprintf(arguments, sizeof arguments, "submit bfs g.txt --source %s -o tree.csv", cases[i][1]);
        expect_failure(arguments, 2, cases[i][2]);
    }
    ck_assert_int_ne(shell("test -e tree.csv").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(undirected_leaves_a_loaded_graph_as_it_was)
{
    pid_t daemon = daemon_start("");
    write_graph();
    expect_failure("load g g.txt", 2, "give --as matrix or --as graph");
    json_t *loaded = lkctl_json("load g g.txt --as graph");
    ck_assert_double_eq(number_in(loaded, "arcs"), 6);
    ck_assert(json_is_true(json_object_get(loaded, "directed")));
    expect_tree("@g --source 50 --undirected --max-depth 1", HEADER "40,1,50\n50,0,50\n60,1,50\n");
    expect_tree("@g --source 50", HEADER "50,0,50\n");

    ck_assert_double_eq(number_in(lkctl_json("load both g.txt --undirected"), "arcs"), 12);
    ck_assert_double_eq(number_in(lkctl_json("submit bfs @both --source 50"), "reached"), 6);
    assert_contains(shell("lkctl objects").out, "vertices=6 arcs=12");

    shell("lkctl submit bfs @g --source 60 --detach > id; lkctl drop g");
    lkctl_json("wait $(cat id) -o tree.csv");
    expect_file("tree.csv", HEADER "50,1,60\n60,0,60\n");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_matrix_is_no_graph_and_a_graph_no_matrix)
{
    pid_t daemon = daemon_start("");
    file_write_text("g.gr", "p sp 2 1\na 1 2 5\n");
    ck_assert_str_eq(text_in(lkctl_json("load g g.gr"), "as"), "graph");
    lkctl_json("load a grid:2x2");
    expect_failure("submit bfs @a --source 1", 2,
                   "@a is a matrix, but a graph is needed: make one with `lkctl load NAME FILE --as graph`");
    expect_failure("submit spmv @g", 2, "@g is a graph, but a matrix is needed");
    expect_failure("submit spmv @a --x @g", 2, "@g is a graph, but an array is needed");
    daemon_stop(daemon);
}
END_TEST

START_TEST(another_programs_ids_need_not_rise)
{
    pid_t daemon = daemon_start("");
    lk_client *client = client_connect("ring");
    lk_arcs arcs = {3, 2, (int32_t[]){2, 0}, (int32_t[]){0, 1}, .ids = (int64_t[]){7, 9, -3}};
    lk_graph *graph = NULL;
    assert_ok(client, lk_graph_from_arcs(client, &arcs, &graph));
    assert_ok(client, lk_graph_keep(graph, "g"));
    lk_disconnect(client);
    expect_tree("@g --source -3", HEADER "7,1,-3\n9,2,7\n-3,0,-3\n");
    expect_failure("submit bfs @g --source 8", 2, "-3..9");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_large_tree_comes_back_from_the_device)
{
    pid_t daemon = daemon_start("");
    /* A binary heap: 3v is the parent of 6v and 6v + 3. */
    shell("awk 'BEGIN { for (v = 2; v <= 300000; v++) print 3 * int(v / 2), 3 * v }' > g.txt; "
          "awk 'BEGIN { print \"vertex,depth,parent\"; print \"3,0,3\"; for (v = 2; v <= 300000; v++) "
          "print 3 * v \",\" (d[v] = d[int(v / 2)] + 1) \",\" 3 * int(v / 2) }' > expected.csv");
    ck_assert_double_eq(number_in(lkctl_json("submit bfs g.txt --source 3 -o tree.csv"), "max_depth"), 18);
    ck_assert_int_eq(shell("cmp tree.csv expected.csv").status, 0);
    daemon_stop(daemon);
}
END_TEST

START_TEST(only_a_search_with_a_valid_output_writes_its_tree)
{
    pid_t daemon = daemon_start("");
    write_graph();
    json_t *job = expect_report(
        4, "a job was refused",
        "lkctl --json submit bfs g.txt --source 40 --deadline 1ns --refuse-late --repeat 100 -o tree.csv");
    ck_assert_ptr_null(json_object_get(json_object_get(job, "result"), "reached"));
    ck_assert_int_ne(shell("test -e tree.csv").status, 0);
    expect_report(4, "missed", "lkctl --json submit bfs g.txt --source 40 --deadline 1ns -o tree.csv");
    expect_file("tree.csv", HEADER "40,0,40\n50,1,40\n");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_bfs)
{
    suite_add(the_tree_follows_sources_direction_and_depth_limit, EACH_BACKEND);
    suite_add(vertices_keep_any_64_bit_number, EACH_BACKEND);
    suite_add(a_source_that_is_no_vertex_is_refused_with_the_range, ONCE);
    suite_add(undirected_leaves_a_loaded_graph_as_it_was, EACH_BACKEND);
    suite_add(a_matrix_is_no_graph_and_a_graph_no_matrix, ONCE);
    suite_add(another_programs_ids_need_not_rise, ONCE);
    suite_add(a_large_tree_comes_back_from_the_device, EACH_BACKEND);
    suite_add(only_a_search_with_a_valid_output_writes_its_tree, EACH_BACKEND);
}
