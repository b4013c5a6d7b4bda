/* `submit nbody`. */
#include <unistd.h>

#include "tests/client/lkctl/lkctl.h"

START_TEST(a_circular_pair_swaps_places_in_half_a_period_however_it_is_run)
{
    /* Masses of 4 that lie 2 apart circle at a speed of 1, so half a turn takes pi. The energy is 4 - 8. */
    static const char *const forms[][2] = {
        {"submit nbody pair.txt", ""},
        {"submit nbody - --precision single --repeat 2", "< pair.txt"},
        {"submit nbody @pair --repeat 2", ""},
        {"wait $(lkctl submit nbody @pair --repeat 2", "--detach)"},
    };
    pid_t daemon = daemon_start("");
    file_write_text("pair.txt", "1 0 0 0 1 0 4\n-1 0 0 0 -1 0 4\n");
    lkctl_json("load pair pair.txt --as array");
    ck_assert_double_gt(number_in(lkctl_json("latency --duration 20ms nbody @pair --steps 1 --dt 1"), "jobs"),
                        0);
    for (size_t i = 0; i < COUNT(forms); i++) {
        unlink("out.npy");
        json_t *job =
            lkctl_json("%s --steps 200 --dt %.17g %s -o out.npy", forms[i][0], M_PI / 200, forms[i][1]);
        ck_assert_double_eq(number_in(job, "bodies"), 2);
        ck_assert_double_eq(number_in(job, "steps"), 200);
        ck_assert_double_eq_tol(number_in(job, "time"), M_PI, 1e-12);
        ck_assert_double_eq(number_in(job, "energy_before"), -4);
        ck_assert_double_eq_tol(number_in(job, "energy_after"), -4, 1e-4);
        expect_grid("out.npy", "2x7", (double[]){-1, 0, 0, 0, -1, 0, 4, 1, 0, 0, 0, 1, 0, 4}, 1e-3);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(softening_and_gravity_set_the_force_and_the_energy)
{
    /* The softened distance is 5, so each body gains 250 * 3 / 125 of speed and moves by half of that. */
    pid_t daemon = daemon_start("");
    file_write_text("pair.txt", "0 0 0 0 0 0 1\n3 0 0 0 0 0 1\n");
    json_t *job = lkctl_json("submit nbody pair.txt --steps 1 --dt 1 --softening 4 --gravity 250 -o out.mtx");
    ck_assert_double_eq(number_in(job, "energy_before"), -50);
    ck_assert_double_eq_tol(number_in(job, "energy_after"), 36 - 50, 1e-9);
    expect_grid("out.mtx", "2x7", (double[]){3, 0, 0, 6, 0, 0, 1, 0, 0, 0, -6, 0, 0, 1}, 1e-12);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_generated_cluster_is_in_balance_and_its_output_can_be_fed_back)
{
    pid_t daemon = daemon_start("");
    json_t *job = lkctl_json("submit nbody bodies:500 --steps 4 --dt 0.01 --softening 0.01 -o whole.csv");
    ck_assert_double_eq_tol(number_in(job, "energy_before"), 0.3 - 0.6, 0.03);
    lkctl_json("submit nbody bodies:500 --steps 1 --dt 0.01 --softening 0.01 -o parts.csv");
    lkctl_json("submit nbody parts.csv --steps 3 --dt 0.01 --softening 0.01 -o parts.csv");
    ck_assert_int_eq(shell("cmp whole.csv parts.csv").status, 0);
    daemon_stop(daemon);
}
END_TEST

#define HEADER "x,y,z,vx,vy,vz,mass\n"
#define MOVED "5,7,9,4,5,6,7\n"

START_TEST(a_header_gives_the_order_of_the_columns)
{
    static const char *const cases[][2] = {
        {"1 2 3 4 5 6 7\n", MOVED},
        {HEADER "1,2,3,4,5,6,7\n", HEADER MOVED},
        {"x,y,z,u,v,w,m\n1,2,3,4,5,6,7\n", HEADER MOVED},
        {"One body of unit mass in flight\n# x y z vx vy vz m\n1 2 3 4 5 6 7\n", MOVED},
        {"# m, x\xC2\xA0y z, vx vy vz\n7 1 2 3 4 5 6\n", HEADER MOVED},
        {"mass,x,y,z,vx,vy,vz\n7,1,2,3,4,5,6\n", HEADER MOVED},
        {",\"X\",\"V_x\",\"Y\",\"V_y\",\"Z\",\"V_z\",\"M\"\n0,1,4,2,5,3,6,7\n", HEADER MOVED},
        {"# columns: m [kg] x [m] y [m] z [m] vx vy vz\n7 1 2 3 4 5 6\n", HEADER MOVED},
        {"mass_kg;x_vel;y_vel;z_vel;x_m;y_m;z_m\nkg;m/s;m/s;m/s;m;m;m\n7;4;5;6;1;2;3\n", HEADER MOVED},
        {"# x y z vx vy vz mass\nvx\tvy\tvz\tpos x\tpos y\tpos z\tmass\n4\t5\t6\t1\t2\t3\t7\n", HEADER MOVED},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("body", cases[i][0]);
        lkctl_json("wait $(lkctl submit nbody body --steps 1 --dt 1 --detach) -o out.csv");
        expect_file("out.csv", cases[i][1]);
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(bodies_that_would_be_misread_are_refused)
{
    static const char *const cases[][2] = {
        {"1 2 3 4 5 6\n", "b: 6 columns, but 7 are needed: x,y,z,vx,vy,vz,mass"},
        {"id," HEADER "0,1,2,3,4,5,6,7\n", "8 columns, but 7 are needed"},
        {"# shape 2x1x7\n" MOVED MOVED, "the shape is 2x1x7"},
        {"m,a,b,c,d,e,f\n" MOVED, "b:1: mass seems to be column 1"},
        {"x,y,z,vx,vy,vz,radius\n" MOVED, "b:1: no column is named mass"},
        {"name," HEADER "Sun," MOVED, "If names come first, empty the first cell of the header"},
        {"id,x,y,z,vx,vy,vz\n" MOVED, "b:1: x seems to be column 2"},
        {"# x y z in m and vx vy vz\n" MOVED, "b:1: vx seems to be column 7"},
        {HEADER MOVED "1,2,3,4,nan,6,7\n", "b: vy in row 2, counted from 1, is nan"},
        {"1 2 3 4 5 6 1e39\n", "mass in row 1, counted from 1, is 1e+39, too large for single"},
        {"1 2 3 4 5 6 7j\n", "complex"},
        {"%%MatrixMarket matrix array real general\n0 7\n", "0 bodies"},
    };
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("b", cases[i][0]);
        expect_failure("submit nbody b --steps 1 --dt 1 --precision single", 2, cases[i][1]);
    }
    lkctl_json("load a random:8 --as array");
    expect_failure("submit nbody @a --steps 1 --dt 1", 2, "@a: 8 values, but each body needs 7");
    daemon_stop(daemon);
}
END_TEST

START_TEST(bodies_that_meet_break_down_and_write_nothing)
{
    static const char *const commands[] = {
        "lkctl --json submit nbody b.csv --steps 1 --dt 1 -o out.csv",
        "lkctl --json wait $(lkctl submit nbody b.csv --steps 1 --dt 1 --detach) -o out.csv"};
    pid_t daemon = daemon_start("");
    file_write_text("b.csv", MOVED MOVED);
    for (size_t i = 0; i < COUNT(commands); i++) {
        ck_assert_str_eq(text_in(expect_report(1, "give --softening", commands[i]), "status"), "breakdown");
        ck_assert_int_ne(access("out.csv", F_OK), 0);
    }
    ck_assert_uint_eq(json_array_size(json_object_get(lkctl_json("jobs"), "jobs")), 0);
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_nbody)
{
    suite_add(a_circular_pair_swaps_places_in_half_a_period_however_it_is_run, EACH_BACKEND);
    suite_add(softening_and_gravity_set_the_force_and_the_energy, EACH_BACKEND);
    suite_add(a_generated_cluster_is_in_balance_and_its_output_can_be_fed_back, EACH_BACKEND);
    suite_add(a_header_gives_the_order_of_the_columns, ONCE);
    suite_add(bodies_that_would_be_misread_are_refused, ONCE);
    suite_add(bodies_that_meet_break_down_and_write_nothing, EACH_BACKEND);
}
