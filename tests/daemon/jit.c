/* Compiling and linking for a GPU, which needs none. */
#include "config.h"

#include "daemon/backend/jit.h"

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
    char *source = file_read(samples_path(), NULL);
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

START_TEST(nvrtcs_errors_have_the_users_line)
{
    static const char *const cases[][2] = {
        {"\n\nLK_KERNEL(k, (i), \"\", LK_REAL(a, \"\")) {\n a = nothing; }",
         "mine.c:4: identifier \"nothing\""},
        {"LK_TILE_KERNEL(k, 1, \"\", LK_REAL(a, \"\")) {\n __shared__ float x[4]; }",
         "mine.c:2: static assertion"},
        {"\nLK_SUM_KERNEL(k, (i), \"\", LK_REAL(a, \"\")) {}", "mine.c:2: missing return"},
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
    suite_add(nvrtcs_errors_have_the_users_line, ONCE);
}
