/* `module load`, `list` and `unload`, and what `kinds` and `status` say of kernels. */
#include "tests/client/lkctl/lkctl.h"

#define ONE                                                                                                \
    "#include <lk_module.h>\nLK_SUM_KERNEL(one, (i), \"counts\", LK_REAL_OR(a, 1, \"a step\"))\n{ return " \
    "a; }\n"

START_TEST(a_module_is_loaded_listed_and_unloaded)
{
    pid_t daemon = daemon_start("");
    file_write_text("mine.c", ONE);
    json_t *module = lkctl_json("module load mine.c");
    ck_assert_str_eq(text_in(module, "name"), "mine");
    ck_assert_ptr_nonnull(named(module, "kernels", "one"));
    ck_assert_double_gt(number_in(module, "build_us"), 0);
    assert_contains(shell("lkctl module load mine.c").out, "kernels        one\n");
    lkctl_json("submit kernel one --range 30 --tile 10");
    module = named(lkctl_json("module list"), "modules", "mine");
    ck_assert_double_eq(number_in(named(module, "kernels", "one"), "tiles"), 3);
    assert_contains(shell("lkctl module list").out, "\nmine    one     3  ");
    ck_assert_str_eq(text_in(lkctl_json("module unload mine"), "unloaded"), "mine");
    expect_failure("module unload mine", 1, "there is no module \"mine\"");
    expect_failure("submit kernel one --range 1", 2, "there is no kernel \"one\"");
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_module_may_come_from_a_pipe_or_gzipped_and_take_another_name)
{
    static const char *const sources[] = {"- --name mine <mine.c", "'my kernels.c' --name mine", "mine.c.gz"};
    pid_t daemon = daemon_start("");
    file_write_text("mine.c", ONE);
    shell("gzip -k mine.c; cp mine.c 'my kernels.c'");
    for (size_t i = 0; i < COUNT(sources); i++) {
        lkctl_json("module load %s", sources[i]);
        ck_assert_double_eq(number_in(lkctl_json("submit kernel one --range 7"), "sum"), 7);
        lkctl_json("module unload mine");
    }
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_bad_module_is_one_line_with_its_place)
{
    pid_t daemon = daemon_start("");
    file_write_text("bad.c", ONE "int broken = ;\n");
    file_write_text("mine.c", ONE);
    shell("mkdir folder.c; : >empty.c; head -c 300000 /dev/zero >large.c");
    expect_failure("module load bad.c", 2, "bad.c:4: ");
    expect_failure("module load - --name bad <bad.c", 2, "standard input:4: ");
    expect_failure("module load absent.c", 2, "absent.c: cannot open");
    expect_failure("module load folder.c", 2, "folder.c: cannot read");
    expect_failure("module load empty.c", 2, "empty.c has no kernel");
    expect_failure("module load large.c", 2, "large.c: a module has at most 256 KiB");
    lkctl_json("module load mine.c");
    expect_failure("module load mine.c --name twin", 1, "has a kernel one already");
    daemon_stop(daemon);
}
END_TEST

START_TEST(kinds_shows_a_kernels_axes_and_elements)
{
    pid_t daemon = daemon_with_samples();
    const char *kinds = shell("lkctl kinds").out;
    assert_contains(kinds, "\nblend (1 axis): ");
    assert_contains(kinds, "\nvisit3 (3 axes): ");
    assert_contains(kinds, "f32 per point, read-write");
    assert_contains(kinds, "i64 array, read");
    daemon_stop(daemon);
}
END_TEST

START_TEST(status_warns_of_a_kernel_with_long_tiles)
{
    static const char *const commands[] = {"status", "status --json", "status --all --json"};
    pid_t daemon = daemon_with_samples();
    ck_assert_ptr_null(strstr(shell("lkctl status").out, "the kernel"));
    lkctl_json("submit kernel dawdle y=zeros:1 rounds=200000");
    for (size_t i = 0; i < COUNT(commands); i++) {
        const char *status = shell("lkctl %s", commands[i]).out;
        assert_contains(status,
                        "the kernel dawdle of the module samples keeps other jobs waiting: 1 of its 1 ");
        assert_contains(status, "smaller tiling");
        ck_assert_ptr_null(strstr(status, "blend"));
    }
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_module)
{
    suite_add(a_module_is_loaded_listed_and_unloaded, EACH_BACKEND);
    suite_add(a_module_may_come_from_a_pipe_or_gzipped_and_take_another_name, EACH_BACKEND);
    suite_add(a_bad_module_is_one_line_with_its_place, EACH_BACKEND);
    suite_add(kinds_shows_a_kernels_axes_and_elements, ONCE);
    suite_add(status_warns_of_a_kernel_with_long_tiles, EACH_BACKEND);
}
