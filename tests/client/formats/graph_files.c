#include <stdio.h>

#include "client/formats/mix.h"
#include "tests/client/formats/expect.h"

static void expect_all(const char *path, const char *const *cases, size_t count, const char *lists)
{
    for (size_t i = 0; i < count; i++) {
        file_write_text(path, cases[i]);
        expect_arcs(path, lists);
    }
}

START_TEST(edge_lists_as_people_save_them_read_like_the_clean_file)
{
    static const char *const cases[] = {
        "30 7\n7 100\n30 100\n",
        "30\t7\n% note\n 7 \t100 \n30 100",
        "Cost, by road\n30,7,1\n7,100,#DIV/0!\n30,100,2\n",
        "Roads to and from Rome\n30 7 0.5\n7 100 1\n30 100 2 # last\n",
        "\"from\";\"to\";\"km\"\n\"30\";\"7\";1,5\n7;100;\n30;100;2\n",
        "name,Target ID,Source ID\n\"a, b\",7,30\nc,100,7\nd,100,30\n",
        ",u,v\n0,30,7\n1,7,100\n2,30,100\n",
        "\tu\tv\n0\t30\t7\n1\t7\t100\n2\t30\t100\n",
        "edge_id,start_node,end_node\n1,30,7\n2,7,100\n3,30,100\n",
        "Unnamed: 0,weight,u,v\n0,9,30,7\n1,9,7,100\n2,9,30,100\n",
        "Target ID,Source ID\n7,30\n100,7\n100,30\n",
        "Target ID\tSource ID\n7\t30\n100\t7\n100\t30\n",
        "# source -> target\n30 7 1\n7 100 2\n30 100 3\n",
        "# Format: src dst\n30 7 1\n7 100 2\n30 100 3\n",
        "# Roads from A to B\n30 7 1 1 1\n7 100 2 2 2\n30 100 3 3 3\n",
        "# weight dst src\n1 7 30\n2 100 7\n3 100 30\n",
        "source,target,w\n# w,src,dst\n30,7,1\n7,100,2\n30,100,3\n",
        "from to\n30 7 1\n7 100 2\n30 100 3\n",
        "id,next\n30,7\n7,100\n30,100\n",
        "Trips to Rome\n30,7\n7,100\n30,100\n",
        "30 7 {}\n7 100 {'weight': 2}\n30 100 {}\n",
        "3.000000e+01 7.000000e+00\n7.0 100.0\n30 100\n",
    };
    expect_all("g.txt", cases, COUNT(cases), "7:100 30:7,100 100:");
    static const char *const numbered[] = {"from,to,\n0,1,5\n1,2,7\n", "from,,to\n0,9,1\n1,9,2\n",
                                           "Road network\n# from to weight\n0 1 5\n1 2 7\n"};
    expect_all("g.txt", numbered, COUNT(numbered), "0:1 1:2 2:");
}
END_TEST

START_TEST(ids_span_signed_or_unsigned_64_bits)
{
    file_write_text("g.csv", "1,2\n18446744073709551615,1\n");
    expect_arcs("g.csv", "1:2 2: 18446744073709551615:1");
    file_write_text("g.csv", "9223372036854775807,-9223372036854775808\n-1,-2\n");
    expect_arcs("g.csv", "-9223372036854775808: -2: -1:-2 9223372036854775807:-9223372036854775808");
    file_write_text("g.csv", "-1,0\n0,1\n");
    expect_arcs("g.csv", "-1:0 0:1 1:");
}
END_TEST

/* The ring's ids are small at first, so that the change to hashing falls within the file. */
static uint64_t ring_id(uint64_t place)
{
    return place < 5000 ? 3 * place : mix(place);
}

START_TEST(a_long_ring_of_scattered_ids_stays_a_ring)
{
    enum { LENGTH = 20000 };
    FILE *file = fopen("g.txt", "we");
    ck_assert_ptr_nonnull(file);
    for (uint64_t i = 0; i < LENGTH; i++)
        fprintf(file, "%llu %llu\n", (unsigned long long)ring_id(i),
                (unsigned long long)ring_id((i + 1) % LENGTH));
    fclose(file);
    struct digraph graph = must_load_graph("g.txt");
    ck_assert_int_eq(graph.vertices, LENGTH);
    int wrong = 0;
    for (int64_t i = 0, vertex = 0; i < LENGTH; i++, vertex = graph.targets[graph.offsets[vertex]])
        wrong += graph.ids[vertex] != ring_id(i) || (i > 0 && graph.ids[i - 1] >= graph.ids[i]);
    ck_assert_int_eq(wrong, 0);
    graph_free(&graph);
}
END_TEST

START_TEST(bad_or_ambiguous_edge_lists_are_refused)
{
    static const struct refusal cases[] = {
        {"from,to\n", "no line starts with a number"},
        {"1 2\n3\n", "g.txt:2: expected the two vertices of an edge"},
        {"1,2\n3,\n", "g.txt:2: a vertex is missing"},
        {"1,2\n#NV,3\n", "g.txt:2: vertex \"#NV\" is not"},
        {"\"from\" \"to\"\n\"4\" 10 20\n\"9\" 20 30\n", "g.txt:1: the header is one name short"},
        {"u,v\n1,10,20\n2,20,30\n", "g.txt:1: the header is one name short"},
        {"u v\n# note\n1 10 20\n2 20 30\n", "g.txt:1: the header is one name short"},
        {"1 2\n#N/A N/A\n3 4\n", "g.txt:2: vertex \"#N/A\" is not"},
        {"A,5\n1,2\n", "g.txt:1: vertex \"A\" is not a whole number"},
        {"1,1.23457E+11\n", "g.txt:1: vertex \"1.23457E+11\" is not"},
        {"1.000;2\n", "g.txt:1: vertex \"1.000\" is not"},
        {"1 18446744073709551616\n", "g.txt:1: vertex 18446744073709551616 does not fit"},
        {"-1 2\n9223372036854775808 2\n", "g.txt:2: with vertex 9223372036854775808 the ids fit neither"},
        {"1 2\n2 3 4 5\n", "g.txt:2: 4 fields, but line 1 has 2"},
        {"# Nodes: 3 Edges: 2\n1 2\n", "g.txt:2: the file ends after 1 of the 2 edges that line 1 promises"},
        {"# Nodes: 3 Edges: 1\n1 2\n2 3\n", "g.txt:3: more than the 1 edges"},
        {"3 4\n1 2\n2 3\n3 1\n1 3\n", "g.txt:1: either an edge or the numbers of vertices and edges"},
        {"id,u,v\n1,10,20\n", "g.txt:1: the header leaves open which columns"},
        {"Time of travel\n1 10 20\n", "g.txt:1: the header leaves open which columns"},
        {"km,source,sink\n1,10,20\n", "g.txt:1: the header leaves open which columns"},
        {"0,1,0\n0,0,1\n1,0,0\n", "g.txt:1: a square table, which may be an adjacency matrix"},
        {",a,b,c\n0,0,1,0\n1,0,0,1\n2,1,0,0\n", "g.txt:2: a square table"},
        {"BZh91AY", "bzip2 -dc"},
    };
    expect_refusals(expect_graph_refused, "g.txt", cases, COUNT(cases));
}
END_TEST

START_TEST(dimacs_is_known_by_its_problem_line)
{
    static const char *const cases[] = {"p edge 3 1\ne 1 2\n", "p max 3 2\nn 1 s\na 1 2 5\na 2 1 7\n"};
    expect_all("download", cases, COUNT(cases), "1:2 2:1 3:");
    static const struct refusal faults[] = {
        {"a 1 2 5\n", "g.gr:1: expected the DIMACS line"},
        {"p sp 2147483648 0\n", "g.gr:1: the number of vertices 2147483648 is outside"},
        {"p sp 2 4294967297\na 1 2 5\n", "g.gr:2: the file ends after 1 of the 4294967297 arcs"},
        {"p sp 2 1\na 1 2 5\na 2 1 5\n", "g.gr:3: more than the 1 arcs"},
        {"p sp 2 1\na 0 2 5\n", "g.gr:2: vertex 0 is outside 1..2"},
        {"p sp 20 2\na 1 2 5\na 2 1", "g.gr:3: this arc lacks the length"},
        {"p sp 2 1\na 1\n", "g.gr:2: expected \"a\" and two vertices"},
    };
    expect_refusals(expect_graph_refused, "g.gr", faults, COUNT(faults));
}
END_TEST

START_TEST(metis_skips_the_weights_that_fmt_announces)
{
    static const char *const cases[] = {
        "4 2\n3\n\n1 4\n3\n", "% x\r\n\r\n4 2 001\r\n3 9\r\n% y\r\n\r\n1 9 4 8\r\n3 8\r\n\r\n",
        "4 2 10\n7 3\n7\n7 1 4\n7 3", "4 2 111 2\n5 6 7 3 9\n5 6 7\n5 6 7 1 9 4 8\n5 6 7 3 8\n"};
    expect_all("g.graph", cases, COUNT(cases), "1:3 2: 3:1,4 4:3");
    expect_all("download", cases, 1, "1:3 2: 3:1,4 4:3");
    static const struct refusal faults[] = {
        {"2147483647 1\n2\n1\n", "g.graph:3: the file ends after 2 of the 2147483647 vertices"},
        {"2 1\n2\n1\n1\n", "g.graph:4: more than the 2 vertices"},
        {"3 1\n\n2\n\n1\n", "g.graph:5: more than the 3 vertices (a blank line is one)"},
        {"2 2\n2\n1\n", "g.graph:3: the lists hold 2 neighbours"},
        {"3 1\n2 3\n1\n", "g.graph:3: more than the 1 edges"},
        {"2 1\n3\n1\n", "g.graph:2: vertex 3 is outside 1..2"},
        {"2 1 1\n2\n1 5\n", "g.graph:2: a weight is missing"},
        {"2 1 2\n", "g.graph:1: fmt 2 has digits"},
        {"3 1\n2\n\n1\n", "g.graph: an edge is listed at only one of its ends"},
    };
    expect_refusals(expect_graph_refused, "g.graph", faults, COUNT(faults));
}
END_TEST

SUITE(graph_files)
{
    suite_add(edge_lists_as_people_save_them_read_like_the_clean_file, ONCE);
    suite_add(ids_span_signed_or_unsigned_64_bits, ONCE);
    suite_add(a_long_ring_of_scattered_ids_stays_a_ring, ONCE);
    suite_add(bad_or_ambiguous_edge_lists_are_refused, ONCE);
    suite_add(dimacs_is_known_by_its_problem_line, ONCE);
    suite_add(metis_skips_the_weights_that_fmt_announces, ONCE);
}
