/* The public graphs and their known answers. */
#include "tests/client/lkctl/lkctl.h"

/* The columns of graphs.tsv. */
enum { FILE_NAME, SOURCE = 2, REACHED, MAX_DEPTH, SUM_DEPTHS, VERTICES = 7 };

static void expect_known_counts(json_t *job, char *const *cells)
{
    ck_assert_double_eq(number_in(job, "vertices"), strtod(cells[VERTICES], NULL));
    ck_assert_double_eq(number_in(job, "reached"), strtod(cells[REACHED], NULL));
    ck_assert_double_eq(number_in(job, "max_depth"), strtod(cells[MAX_DEPTH], NULL));
}

/* Prints the rows, the sum of depths, the root, and how many other rows have no parent one level up. */
#define SUMMARISE_TREE                                                                       \
    "awk -F, 'NR > 1 { depth[$1] = $2; parent[$1] = $3; sum += $2 } END { for (v in depth) " \
    "if (depth[v] == 0) root = parent[v]; "                                                  \
    "else if (!(parent[v] in depth) || depth[parent[v]] != depth[v] - 1) bad++; "            \
    "printf \"%d %d %s %d\", NR - 1, sum, root, bad }' tree.csv"

static void check_graph(char *const *cells)
{
    const char *file = cells[FILE_NAME], *source = cells[SOURCE];
    expect_known_counts(lkctl_json("submit bfs \"$LK_TEST_DATA/%s\" --source %s", file, source), cells);

    lkctl_json("load g \"$LK_TEST_DATA/%s\" --as graph", file);
    expect_known_counts(lkctl_json("submit bfs @g --source %s -o tree.csv", source), cells);
    lkctl_json("drop g");
    char expected[128];
    snprintf(expected, sizeof expected, "%s %s %s 0", cells[REACHED], cells[SUM_DEPTHS], source);
    const char *found = shell("%s", SUMMARISE_TREE).out;
    ck_assert_msg(strcmp(found, expected) == 0, "%s from %s: %s, not %s", file, source, found, expected);
}

START_TEST(every_public_graph_gives_its_depths)
{
    pid_t daemon = daemon_start("");
    ck_assert_int_ge(for_each_row("graphs.tsv", check_graph), 16);
    daemon_stop(daemon);
}
END_TEST

START_TEST(every_small_case_gives_its_tree)
{
    pid_t daemon = daemon_start("");
    lkctl_json("submit bfs \"$LK_TEST_DATA/small/isolated-vertex.graph\" --source 1 -o tree.csv");
    expect_file("tree.csv", "vertex,depth,parent\n1,0,1\n3,1,1\n4,2,3\n");
    lkctl_json("submit bfs \"$LK_TEST_DATA/small/isolated-source.mtx\" --source 3 -o tree.csv");
    expect_file("tree.csv", "vertex,depth,parent\n3,0,3\n");
    expect_failure("submit bfs \"$LK_TEST_DATA/small/isolated-source.mtx\" --source 0", 2, "in 1..3");
    expect_failure("submit bfs \"$LK_TEST_DATA/small/isolated-source.mtx\" --source 4", 2, "in 1..3");
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_graphs)
{
    suite_add(every_public_graph_gives_its_depths, EACH_BACKEND | NEEDS_DATA);
    suite_add(every_small_case_gives_its_tree, EACH_BACKEND | NEEDS_DATA);
}
