/*
 * Runs the manual's examples on the CPU. An example runs only if a test here names its page and some words of
 * it, except that all of lkctl.md's do. Shell examples have nothing on their path but tests/manual/bin, so
 * none can reach sudo, systemctl or srun. tutorial.c and tests/client/python/test_manual.py have the other
 * pages.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tests/client/lkctl/lkctl.h"
#include "tests/manual/page.h"
#include "tests/manual/pkg_config.h"
#include "tests/support/client.h"

/* The manual's users and groups become ones that every machine has. */
#define WITH_REAL_USERS "sed -Ei 's/alice|robots/root/g' "

static const char *succeed(const char *what, struct outcome got)
{
    ck_assert_msg(got.status == 0, "%.1000s\nends with %d:\n%.2500s", what, got.status, got.err);
    return got.out;
}

/* Gives what the command prints. */
static const char *must(const char *command)
{
    return succeed(command, shell("%s", command));
}

static struct outcome try_typing(const char *commands)
{
    file_write_text("typed", commands);
    return shell(WITH_REAL_USERS
                 "typed && OUTER_PATH=$PATH PATH=$LK_TEST_FILES/manual/bin /bin/sh -e ./typed");
}

static const char *type_in(const char *commands)
{
    return succeed(commands, try_typing(commands));
}

static void save_example(const char *page, const char *words, const char *file)
{
    file_write_text(file, page_example(page, words));
}

/* Builds a program of frames/ around the fragments that have been saved, and runs it. */
static void run_frame(const char *name)
{
    stand_in_for_pkg_config();
    /* Fragments mix positional and named initializers, which -Wextra takes for an oversight. */
    succeed(name, shell("cc -x c \"$LK_TEST_FILES/manual/frames/%s.c.in\" -I. -o frame -lm "
                        "$(./pkg-config --cflags --libs lk) -Wno-missing-field-initializers && ./frame",
                        name));
}

/* A test with a daemon, which has those options. */
#define PAGE_TEST(name, options)              \
    static void follow_##name(void);          \
    START_TEST(name)                          \
    {                                         \
        pid_t daemon = daemon_start(options); \
        follow_##name();                      \
        daemon_stop(daemon);                  \
    }                                         \
    END_TEST                                  \
    static void follow_##name(void)

PAGE_TEST(a_shell_example_fails_with_any_command_and_finds_no_other_program, "")
{
    ck_assert_int_eq(try_typing("lkctl submit noop --no-such-option\nlkctl status\n").status, 2);
    ck_assert_int_eq(try_typing("lkctl latency --partition none\n").status, 1);
    ck_assert_int_eq(try_typing("lkctl submit noop --deadline 1ns\n").status, 4);
    ck_assert_int_eq(try_typing("lkctl latency --deadline 1ns\n").status, 0);
    ck_assert_int_eq(try_typing("uname\n").status, 127);
}

START_TEST(the_readme_multiplies_and_measures)
{
    const char *after_installing = strstr(page_example("README.md", "-- lkctl submit spmv"), "\nlkd ");
    ck_assert_ptr_nonnull(after_installing);
    type_in(after_installing);
    must("test -s y.npy");
    assert_contains(type_in(page_example("README.md", "-- lkctl latency")), "p99");
}
END_TEST

PAGE_TEST(the_readme_has_the_control_loop_and_a_module, "")
{
    stand_in_for_pkg_config();
    save_example("README.md", "int main", "control_loop.c");
    assert_contains(must("cc control_loop.c $(./pkg-config --cflags --libs lk) && ./a.out"),
                    "y = (1999, -998)");
    save_example("README.md", "LK_KERNEL(blend", "blend.c");
    must("lkctl module load blend.c && echo 8 >x.csv && "
         "lkctl submit kernel blend x=x.csv y=grid:1 a=0.25 -o y.csv");
    expect_file("y.csv", "2.75\n");
}

/* What an example of lkctl.md takes for granted beside its files, by some words of it. */
static const struct {
    const char *words, *before, *after;
} settings[] = {
    {"--tune", "lkctl partition create control --sms 8", "lkctl partition delete control"},
    {"@a --shape", "lkctl load a random:307200 --as array", "lkctl drop a"},
    {"saxpy", "cp x.npy y.npy", "true"},
    {"@mean", "lkctl load mean x.csv && lkctl submit transpose random:64x64 -o u.npy", "true"},
    /* This also leaves --fit only one size to try. */
    {"lkctl latency", "lkctl partition create control --sms 8", "lkctl partition delete control"},
};

static void type_in_its_setting(const char *example)
{
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (strstr(example, settings[i].words)) {
            must(settings[i].before);
            type_in(example);
            must(settings[i].after);
            return;
        }
    }
    type_in(example);
}

PAGE_TEST(every_command_on_lkctls_page_runs, "--sms 10")
{
    save_example("README.md", "LK_KERNEL(blend", "blend.c");
    save_example("docs/modules.md", "LK_KERNEL(smooth", "smooth.c");
    must("cat blend.c smooth.c >filters.c && \"$LK_TEST_FILES/manual/inputs\"");
    struct page page = page_read("docs/lkctl.md");
    int typed = 0;
    for (const struct example *each = page.examples; each < page.examples + page.example_count; each++) {
        if (strcmp(each->language, "sh") == 0) {
            type_in_its_setting(each->text);
            typed++;
        }
    }
    ck_assert_int_ge(typed, 15);
    page_free(&page);
}

PAGE_TEST(lkctl_writes_and_reads_the_json_on_its_page, "--partition control=8")
{
    json_t *shown = json_loads(page_example("docs/lkctl.md", "\"total_us\""), 0, NULL), *value = NULL;
    json_t *report = lkctl_json("submit spmv grid:64x64 --partition control");
    ck_assert_uint_eq(json_object_size(shown), json_object_size(report));
    const char *key = NULL;
    json_object_foreach (shown, key, value) {
        json_t *got = json_object_get(report, key);
        ck_assert_msg(strstr(key, "_us") ? json_is_number(got) : json_equal(got, value), "%s differs", key);
    }
    json_decref(shown);

    save_example("docs/lkctl.md", "lkd poisson options", "tuned.json");
    ck_assert_str_eq(text_in(lkctl_json("submit poisson grid:15x15 --options tuned.json"), "transform"),
                     "fft");
}

PAGE_TEST(lkctl_reads_the_files_on_the_page_on_formats, "")
{
    save_example("docs/formats.md", "-1,0,0,0,-1,0,4", "bodies.csv");
    ck_assert_double_eq(number_in(lkctl_json("submit nbody bodies.csv --steps 1 --dt 0.01"), "energy_before"),
                        -4);
    save_example("docs/formats.md", "# shape 2x2x3", "f.csv");
    assert_contains(must("lkctl submit poisson f.csv --json"), "\"shape\": [2, 2, 3]");
    save_example("docs/formats.md", "2 30 0", "three.tsp");
    ck_assert_double_eq(number_in(lkctl_json("submit ga three.tsp --generations 1"), "best_fitness"),
                        30 + 40 + 50);
}

PAGE_TEST(the_page_on_scheduling_reserves_and_measures, "--sms 10")
{
    assert_contains(type_in(page_example("docs/scheduling.md", "lkctl partition create")), "p99");
}

PAGE_TEST(the_page_on_monitoring_writes_traces, "")
{
    type_in(page_example("docs/monitoring.md", "lkctl trace"));
    must("grep traceEvents now.json && grep traceEvents second.json");
}

PAGE_TEST(the_page_on_sorts_gives_positions, "")
{
    save_example("docs/blocks.md", "lk_plan_sort", "sorting");
    run_frame("blocks");
}

PAGE_TEST(the_page_on_chains_finds_an_eigenvalue, "")
{
    save_example("docs/chains.md", "lk_step_loop", "power_iteration");
    run_frame("chains");
}

PAGE_TEST(the_page_on_genetic_algorithms_has_three_ways_to_a_fitness, "")
{
    file_write_text("head", "#include <lk_module.h>\n");
    save_example("docs/ga.md", "LK_KERNEL(distance", "kernel");
    must("cat head kernel | lkctl module load - --name fitness");
    save_example("docs/ga.md", "lk_plan_ga", "built_in");
    save_example("docs/ga.md", "lk_ga_once", "from_a_kernel");
    save_example("docs/ga.md", "lk_population_ask", "from_the_host");
    run_frame("ga");
}

PAGE_TEST(the_page_on_modules_smooths_the_interior, "--sms 2 --partition control=1")
{
    save_example("docs/modules.md", "LK_KERNEL(smooth", "smooth.c");
    must("lkctl module load smooth.c");
    save_example("docs/modules.md", "lk_with_tiling", "tiling");
    run_frame("modules");
}

PAGE_TEST(the_page_on_poisson_solves_gets_a_parabola, "")
{
    save_example("docs/poisson.md", "lk_solver_create", "solving");
    run_frame("poisson");
}

START_TEST(the_configurations_are_valid)
{
    static const char *const examples[][2] = {{"docs/configuration.md", "[modules]"},
                                              {"docs/operations.md", "[partition control]"},
                                              {"docs/systemd.md", "[daemon]"}};
    must("mkdir modules");
    save_example("README.md", "LK_KERNEL(blend", "modules/filters.c");
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        save_example(examples[i][0], examples[i][1], "lkd.conf");
        succeed(examples[i][0], shell(WITH_REAL_USERS "lkd.conf && lkd --check-config lkd.conf"));
    }
}
END_TEST

/* The CUDA tile is left out, since only nvcc reads it. */
START_TEST(the_kind_on_the_page_for_contributors_compiles)
{
    must("mkdir -p kernels/clamp");
    save_example("CONTRIBUTING.md", "/* kernels/clamp/step.h */", "kernels/clamp/step.h");
    save_example("CONTRIBUTING.md", "/* kernels/clamp/plan.c */", "plan.c");
    save_example("CONTRIBUTING.md", "/* tests/kernels/clamp.c */", "test.c");
    must("top=$LK_TEST_FILES/..; cc -std=c11 -D_GNU_SOURCE -fsyntax-only -Wall -Werror -I. -I\"$top\" "
         "-I\"$top/client\" -I\"$top/protocol\" $(pkg-config --cflags check msgpack-c 2>/dev/null || "
         "pkg-config --cflags check msgpack) plan.c test.c");
}
END_TEST

SUITE(manual)
{
    suite_add(a_shell_example_fails_with_any_command_and_finds_no_other_program, ONCE);
    suite_add(the_readme_multiplies_and_measures, ONCE);
    suite_add(the_readme_has_the_control_loop_and_a_module, ONCE);
    suite_add(every_command_on_lkctls_page_runs, ONCE);
    suite_add(lkctl_writes_and_reads_the_json_on_its_page, ONCE);
    suite_add(lkctl_reads_the_files_on_the_page_on_formats, ONCE);
    suite_add(the_page_on_scheduling_reserves_and_measures, ONCE);
    suite_add(the_page_on_monitoring_writes_traces, ONCE);
    suite_add(the_page_on_sorts_gives_positions, ONCE);
    suite_add(the_page_on_chains_finds_an_eigenvalue, ONCE);
    suite_add(the_page_on_genetic_algorithms_has_three_ways_to_a_fitness, ONCE);
    suite_add(the_page_on_modules_smooths_the_interior, ONCE);
    suite_add(the_page_on_poisson_solves_gets_a_parabola, ONCE);
    suite_add(the_configurations_are_valid, ONCE);
    suite_add(the_kind_on_the_page_for_contributors_compiles, NEEDS_SOURCE);
}
