#include <stdio.h>

#include "tests/client/formats/expect.h"

#define PLANE(cities) "DIMENSION: " #cities "\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
#define LISTED(cities, layout)                                                        \
    "DIMENSION: " #cities "\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: " layout \
    "\nEDGE_WEIGHT_SECTION\n"

static struct tsp load_text(const char *text)
{
    file_write_text("a.tsp", text);
    return must_load_tsp("a.tsp");
}

/* Without `points`, the problem must have none. */
static void expect_problem(const char *text, int32_t cities, const int32_t *distances, const double *points)
{
    struct tsp tsp = load_text(text);
    ck_assert_int_eq(tsp.cities, cities);
    for (int32_t i = 0; i < cities * cities; i++)
        ck_assert_msg(tsp.distances[i] == distances[i], "entry %d is %d, not %d, in %s", i, tsp.distances[i],
                      distances[i], text);
    ck_assert(!tsp.points == !points);
    for (int32_t i = 0; tsp.points && points && i < 2 * cities; i++)
        ck_assert_double_eq_tol(tsp.points[i], points[i], 1e-9);
    tsp_free(&tsp);
}

static void expect_refused(const char *source, const char *message)
{
    struct tsp tsp;
    struct format_error error = {""};
    ck_assert_msg(!tsp_load(source, &tsp, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
    ck_assert(!tsp.distances && !tsp.points);
}

START_TEST(each_metric_rounds_by_its_rule)
{
    static const struct {
        const char *metric, *origin, *other;
        int32_t distance;
    } cases[] = {
        {"EUC_2D", "0 0", "1.5 2", 3},    {"EUC_2D", "0 0", "1 1", 1},
        {"EUC_3D", "0 0 0", "2 -3 6", 7}, {"CEIL_2D", "0 0", "1 1", 2},
        {"CEIL_2D", "0 0", "3 4", 5},     {"ATT", "0 0", "30 10", 10},
        {"ATT", "0 0", "30 11", 11},      {"MAN_2D", "0 0", "1.3 -1.3", 3},
        {"MAN_3D", "0 0 0", "1 -2 4", 7}, {"MAX_2D", "0 0", "1 -2.5", 3},
        {"MAX_3D", "0 0 0", "1 2 -4", 4}, {"GEO", "48.08 11.34", "48.08 11.34", 1},
        {"GEO", "90 0", "-90 0", 20039},  {"EUC_2D", "0 0", "2147483647.4 0", INT32_MAX},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "DIMENSION: 2\nEDGE_WEIGHT_TYPE: %s\nNODE_COORD_SECTION\n1 %s\n2 %s\n",
                 cases[i].metric, cases[i].origin, cases[i].other);
        struct tsp tsp = load_text(text);
        ck_assert_msg(tsp.distances[1] == cases[i].distance, "%d from %s", tsp.distances[1], text);
        tsp_free(&tsp);
    }
}
END_TEST

START_TEST(geo_cuts_degrees_towards_zero_and_is_drawn_as_a_map)
{
    struct tsp tsp = load_text("DIMENSION: 3\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n"
                               "1 10.55 20.55\n2 -5.50 21.10\n3 0.00 -3.58\nEOF\n");
    ck_assert_int_eq(tour_length(&tsp, NULL), 7743);
    ck_assert_double_eq_tol(tsp.points[2], 21 + 10 / 60.0, 1e-9);
    ck_assert_double_eq_tol(tsp.points[3], -5 - 50 / 60.0, 1e-9);
    tsp_free(&tsp);
}
END_TEST

START_TEST(line_breaks_are_not_rows)
{
    struct tsp tsp =
        load_text(LISTED(5, "LOWER_DIAG_ROW") "0 1 0 2\n4 0 8 16 32\n0 64 128 256 512\n0\nEOF\n");
    ck_assert_int_eq(tour_length(&tsp, NULL), 613);
    ck_assert_int_eq(tour_length(&tsp, (int32_t[]){0, 3, 2, 1, 4}), 236);
    tsp_free(&tsp);
}
END_TEST

START_TEST(all_nine_layouts_give_one_matrix)
{
    static const char *const texts[] = {
        LISTED(4, "FULL_MATRIX") "9 1 2 3  1 9 4 5  2 4 9 6  3 5 6 9",
        LISTED(4, "UPPER_ROW") "1 2 3  4 5  6",
        LISTED(4, "LOWER_ROW") "1  2 4  3 5 6",
        LISTED(4, "UPPER_DIAG_ROW") "9 1 2 3  9 4 5  9 6  9",
        LISTED(4, "LOWER_DIAG_ROW") "9  1 9  2 4 9  3 5 6 9",
        LISTED(4, "UPPER_COL") "1  2 4  3 5 6",
        LISTED(4, "LOWER_COL") "1 2 3  4 5  6",
        LISTED(4, "UPPER_DIAG_COL") "9  1 9  2 4 9  3 5 6 9",
        LISTED(4, "LOWER_DIAG_COL") "9 1 2 3  9 4 5  9 6  9",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_problem(texts[i], 4, (int32_t[]){0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0}, NULL);
}
END_TEST

START_TEST(a_full_matrix_keeps_its_directions_and_loses_any_diagonal)
{
    expect_problem(
        "TYPE: ATSP\n" LISTED(3, "FULL_MATRIX") "inf 1 -2\n3.0 99999999999999999999 4e1\n5 2147483647 0.5", 3,
        (int32_t[]){0, 1, -2, 3, 0, 40, 5, INT32_MAX, 0}, NULL);
}
END_TEST

START_TEST(one_city_is_a_problem)
{
    expect_problem(PLANE(1) "1 5 6", 1, (int32_t[]){0}, (double[]){5, 6});
    expect_problem(LISTED(1, "UPPER_ROW") "EOF", 1, (int32_t[]){0}, NULL);
}
END_TEST

START_TEST(files_are_read_as_people_write_them)
{
    static const char *const texts[] = {
        "NAME : a\nCOMMENT : DIMENSION: 7\nCOMMENT: 2 of them\nTYPE: TSP (M.~Hofmeister)\nDIMENSION:2 \n"
        "EDGE_WEIGHT_TYPE : EUC_2D\nEDGE_WEIGHT_FORMAT: FUNCTION \nNODE_COORD_TYPE : TWOD_COORDS\n"
        "DISPLAY_DATA_TYPE: COORD_DISPLAY\nNODE_COORD_SECTION \n 0002 4.0e+00 6\n\n0001\t1 2 \n EOF\n3 4 5\n",
        "DIMENSION 2\nEDGE_WEIGHT_TYPE = EUC_2D\nBEST_KNOWN: 10\nNODE_COORD_SECTION:\n1 1 2\n# b\n2 4 6",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_problem(texts[i], 2, (int32_t[]){0, 5, 5, 0}, (double[]){1, 2, 4, 6});
}
END_TEST

START_TEST(display_data_moves_the_points_and_not_the_distances)
{
    static const char *const texts[] = {
        LISTED(2, "UPPER_ROW") "5\nDISPLAY_DATA_SECTION\n2 30 40\n1 10 20\n",
        LISTED(2,
               "UPPER_ROW") "5\nNODE_COORD_TYPE: THREED_COORDS\nNODE_COORD_SECTION\n1 10 20 7\n2 30 40 7\n",
        PLANE(2) "1 0 0\n2 3 4\nDISPLAY_DATA_SECTION\n1 10 20\n2 30 40\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_problem(texts[i], 2, (int32_t[]){0, 5, 5, 0}, (double[]){10, 20, 30, 40});
}
END_TEST

START_TEST(a_gzipped_problem_is_read_and_checked_to_its_end)
{
    file_write_text("a.tsp", PLANE(2) "1 0 0\n2 3 4\nEOF\n");
    ck_assert(shell_succeeds("seq 50000 >>a.tsp && gzip a.tsp && head -c -4 a.tsp.gz >cut.gz"));
    struct tsp tsp = must_load_tsp("a.tsp.gz");
    ck_assert_int_eq(tour_length(&tsp, NULL), 10);
    tsp_free(&tsp);
    expect_refused("cut.gz", "the gzip data is cut short");
}
END_TEST

START_TEST(a_bad_header_is_refused_with_its_line)
{
    static const struct refusal cases[] = {
        {"", "a.tsp: expected a TSPLIB problem"},
        {"1 0 0\n2 3 4\n", "a.tsp:1: numbers outside a section"},
        {"NAME: a\nTYPE: CVRP\n", "a.tsp:2: TYPE is CVRP"},
        {"TYPE:\n", ":1: TYPE has no value"},
        {PLANE(0), ":1: DIMENSION 0 is outside 1..8192"},
        {PLANE(8193), ":1: DIMENSION 8193 is outside 1..8192"},
        {PLANE(4294967298), ":1: DIMENSION 4294967298 is outside"},
        {PLANE(1) "1 0 0\nDIMENSION: 2\n", ":5: a second DIMENSION"},
        {"EDGE_WEIGHT_TYPE: XRAY1\n", ":1: EDGE_WEIGHT_TYPE is XRAY1"},
        {LISTED(2, "BAND"), ":3: EDGE_WEIGHT_FORMAT is BAND"},
        {LISTED(2, "FUNCTION"), ":4: expected an EDGE_WEIGHT_FORMAT"},
        {"EDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n", ":2: expected DIMENSION above NODE_COORD_SECTION"},
        {"DIMENSION: 2\nNODE_COORD_SECTION\n", ":2: expected EDGE_WEIGHT_TYPE above"},
        {"DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\n", "without a NODE_COORD_SECTION"},
        {"DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\n", "without an EDGE_WEIGHT_SECTION"},
        {PLANE(1) "1 0 0\nEDGE_WEIGHT_SECTION\n", ":5: EDGE_WEIGHT_SECTION needs"},
        {PLANE(1) "1 0 0\nFIXED_EDGES_SECTION\n", ":5: FIXED_EDGES_SECTION is not supported"},
    };
    expect_refusals(expect_refused, "a.tsp", cases, COUNT(cases));
}
END_TEST

START_TEST(a_bad_section_is_refused_with_its_line)
{
    static const struct refusal cases[] = {
        {PLANE(2) "1 0 0\n2 nan 0\n", ":5: the coordinate nan is not finite"},
        {PLANE(2) "1 0 0\n1 1 1\n", ":5: city 1 is already on line 4"},
        {PLANE(2) "0 0 0\n1 1 1\n", ":4: city 0 is outside 1..2"},
        {PLANE(2) "1 0 0 0\n", ":4: expected a city's number and two coordinates, but found 4"},
        {PLANE(3) "3 0 0\n1 1 1\n", "after 2 of the 3 cities that line 1 promises: city 2 is missing"},
        {PLANE(1) "1 0 0\n2 1 1\n", ":5: more than the 1 cities that line 1 promises"},
        {PLANE(2) "2 0 0\n1 2147483647.5 0\n", ":4: city 2 is more than 2147483647 from city 1"},
        {PLANE(2) "1 -1e308 0\n2 1e308 0\n", ":5: city 2 is more than"},
        {LISTED(8192, "FULL_MATRIX") "0 1\nEOF\n",
         ":6: EDGE_WEIGHT_SECTION ends at \"EOF\", after 2 of the 67108864"},
        {LISTED(2, "UPPER_ROW") "0 1 0\n", ":5: more than the 1 UPPER_ROW distances"},
        {LISTED(2, "UPPER_ROW") "1.5\n", ":5: the distance 1.5 is not a whole number"},
        {LISTED(2, "UPPER_ROW") "2147483648\n", ":5: the distance 2147483648 is outside"},
        {LISTED(2, "UPPER_ROW") "nan\n", ":5: the distance nan is outside"},
    };
    expect_refusals(expect_refused, "a.tsp", cases, COUNT(cases));
}
END_TEST

START_TEST(generated_cities_fill_their_square_and_have_euclidean_distances)
{
    enum { CITIES = 203 };
    struct tsp tsp = must_load_tsp("cities:203"), fewer = must_load_tsp("cities:2");
    ck_assert_int_eq(tsp.cities, CITIES);
    ck_assert_mem_eq(tsp.points, fewer.points, 4 * sizeof *tsp.points);
    double sum = 0;
    for (int i = 0; i < CITIES * CITIES; i++) {
        const double *from = tsp.points + i / CITIES * 2, *to = tsp.points + i % CITIES * 2;
        if (tsp.distances[i] != lround(hypot(from[0] - to[0], from[1] - to[1])))
            ck_abort_msg("entry %d is %d", i, tsp.distances[i]);
        sum += tsp.distances[i];
    }
    /* Two points of the unit square are 0.5214 apart on average. */
    ck_assert_double_eq_tol(sum / CITIES / CITIES, 521400, 40000);
    tsp_free(&tsp);
    tsp_free(&fewer);
}
END_TEST

START_TEST(a_generator_of_the_wrong_kind_or_size_is_refused)
{
    expect_refused("cities:0", "expected cities:N, with numbers in 1..8192");
    expect_refused("cities:8193", "expected cities:N");
    expect_refused("grid:4x4", "this makes a matrix: for a tour, use cities:N");
    expect_matrix_refused("cities:4", "this makes cities");
    expect_graph_refused("cities:4", "this makes cities");
    expect_array_refused("cities:4", "this makes cities");
}
END_TEST

SUITE(tsp_files)
{
    suite_add(each_metric_rounds_by_its_rule, ONCE);
    suite_add(geo_cuts_degrees_towards_zero_and_is_drawn_as_a_map, ONCE);
    suite_add(line_breaks_are_not_rows, ONCE);
    suite_add(all_nine_layouts_give_one_matrix, ONCE);
    suite_add(a_full_matrix_keeps_its_directions_and_loses_any_diagonal, ONCE);
    suite_add(one_city_is_a_problem, ONCE);
    suite_add(files_are_read_as_people_write_them, ONCE);
    suite_add(display_data_moves_the_points_and_not_the_distances, ONCE);
    suite_add(a_gzipped_problem_is_read_and_checked_to_its_end, ONCE);
    suite_add(a_bad_header_is_refused_with_its_line, ONCE);
    suite_add(a_bad_section_is_refused_with_its_line, ONCE);
    suite_add(generated_cities_fill_their_square_and_have_euclidean_distances, ONCE);
    suite_add(a_generator_of_the_wrong_kind_or_size_is_refused, ONCE);
}
