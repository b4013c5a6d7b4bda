/* Compiling and linking for a GPU, which needs none. */
#include "config.h"

#include "daemon/backend/jit.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/own/kernel.h"
#include "tests/kernels/steps.h"

static struct cause cause;

static lk_status compile(struct code *code, const char *source)
{
    char *text = code_wrap(code, source, strlen(source), &cause);
    lk_status status = jit_compile(BUILT_ARCHITECTURE, text, code, &cause);
    free(text);
    return status;
}

static void compile_samples(struct code *code)
{
    char *source = file_read(module_path("samples"), NULL);
    ck_assert_msg(compile(code, source) == LK_OK, "%s", cause.text);
    free(source);
    const char *end = code->image + code->bytes;
    for (const char *at = code->image; (at = kernel_find_record(at, end)); at++)
        code->names[code->count++] = at + offsetof(struct lk_record, name);
}

START_TEST(two_copies_of_a_module_link_into_the_kernel)
{
    struct code second = {2, .file = "samples.c"}, first = {1, "samples.c", .next = &second};
    compile_samples(&first);
    compile_samples(&second);
    ck_assert_uint_eq(first.count, 7);
    ck_assert(jit_place(NULL, &second) && jit_place(&second, &first));
    ck_assert(second.entries[6] == 6 && first.entries[0] == 7);
    void *image = NULL;
    ck_assert_msg(jit_link(BUILT_ARCHITECTURE, &first, &image, &cause) == LK_OK, "%s", cause.text);
    ck_assert_mem_eq(image, "\177ELF", 4);
    free(image);
    second.names[0] = "absent";
    ck_assert_int_eq(jit_link(BUILT_ARCHITECTURE, &first, &image, &cause), LK_ERR_ARGUMENT);
    assert_contains(cause.text, "lk_entry_2_absent");
    free(first.image), free(second.image);
}
END_TEST

START_TEST(recursion_is_refused)
{
    struct code code = {1, "mine.c", .count = 1, .names = {"k"}};
    ck_assert_int_eq(compile(&code, "double fib(double n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                                    "LK_SUM_KERNEL(k, (i), \"\", LK_REAL(n, \"\")) { return fib(n); }"),
                     LK_OK);
    void *image = NULL;
    ck_assert_int_eq(jit_link(BUILT_ARCHITECTURE, &code, &image, &cause), LK_ERR_ARGUMENT);
    assert_contains(cause.text, "mine.c: on a GPU no function may call itself");
    free(code.image);
}
END_TEST

START_TEST(every_module_of_the_tests_compiles_for_a_gpu)
{
    char pattern[PATH_MAX];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*/modules/*.c", getenv("LK_TEST_FILES"));
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct code code = {1, .file = "it"};
        char *source = file_read(found.gl_pathv[i], NULL);
        ck_assert_msg(compile(&code, source) == LK_OK, "%s: %s", found.gl_pathv[i], cause.text);
        free(source), free(code.image);
    }
    globfree(&found);
}
END_TEST

START_TEST(nvrtcs_errors_have_the_users_line)
{
    static const char *const cases[][2] = {
        {"\n\nLK_KERNEL(k, (i), \"\", LK_REAL(a, \"\")) {\n a = nothing; }",
         "mine.c:4: identifier \"nothing\""},
        {"LK_TILE_KERNEL(k, 1, \"\", LK_REAL(a, \"\")) {\n __shared__ float x[4]; }",
         "mine.c:2: static assertion"},
        {"\nLK_SUM_KERNEL(k, (i), \"\", LK_REAL(a, \"\")) {}", "mine.c:2: missing return"},
        {"LK_KERNEL(k, i, \"\", LK_REAL(a, \"\")) {}", "the form is LK_KERNEL(name, (i)"},
        {"#define R(n) LK_REAL(n, \"\")\n#define FOUR(n) R(n##0), R(n##1), R(n##2), R(n##3)\n"
         "LK_KERNEL(k, (i), \"\", FOUR(a), FOUR(b), FOUR(c), FOUR(d), R(e)) {}",
         "a kernel has at most 16 arguments"},
        {"\n#include \"absent.h\"", "mine.c:2: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ck_assert_int_eq(compile(&(struct code){1, .file = "mine.c"}, cases[i][0]), LK_ERR_ARGUMENT);
        assert_contains(cause.text, cases[i][1]);
    }
}
END_TEST

SUITE(jit)
{
    suite_add(two_copies_of_a_module_link_into_the_kernel, ONCE);
    suite_add(recursion_is_refused, ONCE);
    suite_add(every_module_of_the_tests_compiles_for_a_gpu, ONCE);
    suite_add(nvrtcs_errors_have_the_users_line, ONCE);
}
