#include <unistd.h>

#include "tests/client/formats/expect.h"

static const int32_t order[] = {2, 0, 3, 1};

static void expect_order(const char *source)
{
    int32_t *tour = must_load_tour(source, COUNT(order));
    ck_assert_mem_eq(tour, order, sizeof order);
    free(tour);
}

static void expect_refused(const char *source, const char *message)
{
    int32_t *tour = NULL;
    struct format_error error = {""};
    ck_assert_msg(!tour_load(source, COUNT(order), &tour, &error), "accepted, instead of: %s", message);
    assert_contains(error.text, message);
    ck_assert_ptr_null(tour);
}

START_TEST(a_tour_is_a_tsplib_file_or_a_list_whatever_its_name)
{
    static const char *const texts[] = {
        "NAME : a\nTYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n3\n1\n4\n2\n-1\nEOF\n",
        "TOUR_SECTION\n 3 1 4\n 2 -1\n-1\n",
        "TOUR_SECTION 3 1 4 2",
        "3 1 4 2\n",
        "city\n3\n1\n4\n2\n",
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        file_write_text("a.tour", texts[i]);
        expect_order("a.tour");
    }
}
END_TEST

START_TEST(what_is_no_permutation_is_refused)
{
    static const struct refusal cases[] = {
        {"TOUR_SECTION\n1\n2\n1\n", "a:4: city 1 comes twice"},
        {"TOUR_SECTION\n1 2 4\n-1\n", "a:3: the tour has 3 of the 4 cities: city 3 is missing"},
        {"TOUR_SECTION\n1 2 3 4 5\n", "a:2: city 5 is outside 1..4"},
        {"TOUR_SECTION\n1 2 3 4 -1\n4 3 2 1 -1\n", "a:3: a second tour"},
        {"DIMENSION: 5\n", "a:1: the tour has 5 cities, and the problem 4"},
        {"DIMENSION: 4\n", "without a TOUR_SECTION"},
        {"TYPE: TSP\nDIMENSION: 4\n", "a:1: TYPE is TSP, not TOUR"},
        {"0 1 2 3\n", "a: city 0 is outside 1..4"},
        {"1 2 3 4 1\n", "a: city 1 comes twice: leave out the return to the start"},
        {"1 2 3\n", "city 4 is missing"},
        {"1 2.5 3 4\n", "city 2.5 is not a whole number"},
        {"1 nan 3 4\n", "city nan is not a whole number"},
        {"1 2j 3 4\n", "complex"},
    };
    expect_refusals(expect_refused, "a", cases, COUNT(cases));
}
END_TEST

START_TEST(a_saved_tour_comes_back)
{
    static const char *const paths[] = {"a.tour", "a.TOUR", "a.txt", "a.csv", "a.npy", "a.mtx"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        struct format_error error = {""};
        ck_assert(tour_check_path(paths[i], &error) && !tour_is_picture(paths[i]));
        ck_assert_msg(tour_save(paths[i], COUNT(order), order, NULL, 12345678901, &error), "%s", error.text);
        expect_order(paths[i]);
    }
    expect_array("a.npy", (double[]){3, 1, 4, 2}, 4);
    ck_assert_str_eq(shell("cat a.tour").out, "NAME : a.tour\nCOMMENT : Length 12345678901\nTYPE : TOUR\n"
                                              "DIMENSION : 4\nTOUR_SECTION\n3\n1\n4\n2\n-1\nEOF\n");
}
END_TEST

START_TEST(a_path_that_cannot_take_a_tour_is_refused)
{
    struct format_error error = {""};
    ck_assert(!tour_check_path("a.npz", &error));
    assert_contains(error.text, "ends in .tour, .npy, .mtx, .csv or .txt, or .png");
    ck_assert(!tour_check_path("absent/a.png", &error));
    ck_assert(!tour_save("a.svg", COUNT(order), order, NULL, 0, &error));
    ck_assert_int_ne(access("a.svg", F_OK), 0);
}
END_TEST

SUITE(tour_files)
{
    suite_add(a_tour_is_a_tsplib_file_or_a_list_whatever_its_name, ONCE);
    suite_add(what_is_no_permutation_is_refused, ONCE);
    suite_add(a_saved_tour_comes_back, ONCE);
    suite_add(a_path_that_cannot_take_a_tour_is_refused, ONCE);
}
