/* Loading, replacing and unloading modules. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/kernels/sample.h"
#include "tests/kernels/steps.h"

static lk_status load(lk_client *client, const char *name, const char *source)
{
    return lk_module_load_source(client, name, source, strlen(source), "mine.c", NULL);
}

/* A module whose kernel `constant` gives that number, from a function that is not static. */
static void load_constant(lk_client *client, int number)
{
    char source[256];
    snprintf(source, sizeof source,
             "#include <lk_module.h>\n"
             "double number(void) { return %d; }\n"
             "LK_SUM_KERNEL(constant, (i), \"a number\", LK_REAL_OR(times, 1, \"a factor\")) { return times "
             "* number(); }",
             number);
    assert_ok(client, load(client, "mine", source));
}

static lk_status plan_constant(lk_client *client, lk_plan **plan)
{
    return lk_plan_kernel(client, lk_with_range(lk_policy_default(), 1, NULL, &(int64_t){1}), "constant",
                          NULL, 0, plan);
}

static double constant_now(lk_client *client)
{
    lk_plan *plan = NULL;
    assert_ok(client, plan_constant(client, &plan));
    double sum = run_patiently(client, plan).results[0].real;
    lk_plan_free(plan);
    return sum;
}

TRANSPORT_TEST(plans_keep_their_module_alive, "")
{
    lk_plan *first = NULL, *second = NULL, *late = NULL;
    load_constant(client, 1);
    assert_ok(client, plan_constant(client, &first));
    load_constant(client, 2);
    assert_ok(client, plan_constant(client, &second));
    ck_assert_uint_eq(lk_info_count(answer_to(client, "modules")), 1);
    assert_ok(client, lk_module_unload(client, "mine"));
    assert_refused(client, plan_constant(client, &late), LK_ERR_NOT_FOUND, "no kind \"constant\"");
    assert_refused(client, lk_module_unload(client, "mine"), LK_ERR_NOT_FOUND, "no module \"mine\"");
    load_constant(client, 3);
    ck_assert_double_eq(run_patiently(client, first).results[0].real, 1);
    ck_assert_double_eq(run_patiently(client, second).results[0].real, 2);
    lk_plan_free(first);
    await_status(client, "objects", 2);
    load_constant(client, 4);
    ck_assert_double_eq(constant_now(client), 4);
    ck_assert_double_eq(run_patiently(client, second).results[0].real, 2);
    lk_plan_free(second);
    assert_ok(client, lk_module_unload(client, "mine"));
    await_empty(client);
}

#define HEAD "#include <lk_module.h>\n"
#define KERNEL(name, arguments) "LK_KERNEL(" name ", (i), \"a test\", " arguments ")\n"
#define Y "LK_WRITE(float, y, \"the output\")"

CLIENT_TEST(bad_module_is_refused_with_its_line_and_the_old_one_stays, "")
{
    static const struct {
        const char *source, *place, *words;
        lk_status status;
    } cases[] = {
        {HEAD KERNEL("constant", Y) "{\n y[i] = 1;\n y[i] = nothing;\n}", "mine.c:5: ", "nothing",
         LK_ERR_ARGUMENT},
        {HEAD "\r\n" KERNEL("constant", Y) "{ y[i] = = 1; }", "mine.c:4: ", "expected", LK_ERR_ARGUMENT},
        {HEAD KERNEL("k", "LK_READ(float, x, \"in\")") "{\n x[i] = 1; }", "mine.c:4: ", "", LK_ERR_ARGUMENT},
        {HEAD KERNEL("k", "LK_READ(flaot, x, \"in\")") "{}", "mine.c:2: ", "flaot", LK_ERR_ARGUMENT},
        {HEAD "#include \"absent.h\"\n", "mine.c:2: ", "absent.h", LK_ERR_ARGUMENT},
        {HEAD "float absent(void);\n" KERNEL("k", Y) "{ y[i] = absent(); }", "mine.c", "absent",
         LK_ERR_ARGUMENT},
        {HEAD "LK_SUM_KERNEL(k, (i), \"\", " Y ") { y[i] = 1; }", "mine.c:2: ", "return", LK_ERR_ARGUMENT},
        {HEAD KERNEL(
             "k", "LK_REAL(a_name_that_is_very_much_longer_than_the_sixty_three_bytes_allowed, \"\")") "{}",
         "mine.c:2: ", "", LK_ERR_ARGUMENT},
        {HEAD "LK_KERNEL(k, i, \"\", " Y ") {}", "mine.c:2: ", "the form is LK_KERNEL(name, (i)",
         LK_ERR_ARGUMENT},
        {HEAD, "mine.c", "has no kernel", LK_ERR_ARGUMENT},
        {HEAD KERNEL("k", "LK_READ(short, x, \"in\")") "{}", "mine.c: k: ", "x must hold", LK_ERR_ARGUMENT},
        {HEAD KERNEL("k", "LK_INTEGER_OR(n, 1, 5, 6, \"\")") "{}", "mine.c: k: ", "n cannot be 6",
         LK_ERR_ARGUMENT},
        {HEAD KERNEL("dot", Y) "{}", "mine.c: ", "dot is a built-in kind", LK_ERR_EXISTS},
        {HEAD KERNEL("blend", Y) "{}", "mine.c: ", "\"samples\" has a kernel blend", LK_ERR_EXISTS},
    };
    load_samples(client);
    load_constant(client, 7);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        lk_status status = load(client, "mine", cases[i].source);
        const char *cause = lk_last_error(client);
        ck_assert_msg(status == cases[i].status && strstr(cause, cases[i].place) == cause &&
                          strstr(cause, cases[i].words),
                      "case %zu: %s: %s", i, lk_status_name(status), cause);
    }
    static char huge[1 << 22];
    assert_refused(client, lk_module_load_source(client, "mine", huge, sizeof huge, NULL, NULL), LK_ERR_LIMIT,
                   "256 KiB");
    assert_refused(client, lk_module_load_source(client, "mine", "\xff\xfe#\0i\0", 6, NULL, NULL),
                   LK_ERR_ARGUMENT, "UTF-8");
    assert_refused(client, load(client, "my module", HEAD), LK_ERR_ARGUMENT, "the module's name");
    assert_refused(client, lk_module_load(client, "absent.c", NULL, NULL), LK_ERR_SYSTEM,
                   "cannot read absent.c");
    ck_assert_double_eq(constant_now(client), 7);
    await_status(client, "objects", 2);
}

CLIENT_TEST(file_loads_as_windows_saves_it_under_any_name, "")
{
    const char *path = "a \"b\\c\" \xc3\xa9.c";
    file_write_text(path,
                    "\xef\xbb\xbf#include <lk_module.h>\r\n#define TWO \\\r\n 2\r\n"
                    "LK_SUM_KERNEL(constant, (i), \"\", LK_REAL_OR(a, 1, \"\")) { return a * TWO; } // end");
    const lk_info *about = NULL;
    assert_ok(client, lk_module_load(client, path, "mine", &about));
    ck_assert_str_eq(text_at(about, "file"), "a _b_c_ \xc3\xa9.c");
    ck_assert_double_eq(constant_now(client), 2);
}

/* Some MessagePack libraries refuse an answer with text that is not UTF-8. */
CLIENT_TEST(summary_that_is_not_utf8_is_made_plain, "")
{
    assert_ok(client,
              load(client, "mine",
                   HEAD "LK_KERNEL(k, (i), \"x\\xb2 \\xc3\\xa9\\t\\xed\\xa0\\x80\\xe2\\x88\", " Y ") {}"));
    ck_assert_str_eq(text_at(info_named(lk_info_get(answer_to(client, "kinds"), "kinds"), "k"), "summary"),
                     "x? \xc3\xa9?\?\?\?\?\?");
}

CLIENT_TEST(tile_kernel_on_the_cpu_says_what_to_do, "")
{
    assert_refused(client,
                   load(client, "mine", HEAD "\nLK_TILE_KERNEL(k, 1, \"\", " Y ") { __syncthreads(); }"),
                   LK_ERR_ARGUMENT, "#ifdef LK_CUDA");
    assert_contains(lk_last_error(client), "mine.c:3: ");
}

CLIENT_TEST(module_that_does_not_fit_leaves_the_old_kernel_running, "")
{
    load_constant(client, 7);
    lk_client *other = client_connect("ring");
    lk_job running = start_running(other, endless_plan(other, lk_policy_default()));
    assert_refused(
        client,
        load(client, "mine",
             HEAD KERNEL("k", Y) "{ float deep[4000]; for (int n = 0; n < 4000; n++) deep[n] = y[n];"
                                 " y[i] = deep[(int)y[0]]; }"),
        LK_ERR_LIMIT, "bytes of stack");
    ck_assert_double_eq(constant_now(client), 7);
    cancel_and_collect(other, running);
    lk_disconnect(other);
    load_samples(client);
    ck_assert_double_eq(constant_now(client), 7);
}

/* The products feed each other, so a tile that is lost or run twice changes the end. */
static double run_products(lk_client *client, lk_matrix *a, const struct sample *sample, double *rounds,
                           lk_client *loader)
{
    size_t rows = (size_t)sample->csr.rows;
    lk_buffer *x = buffer_new(client, LK_DEVICE, LK_F64, rows, sample->x),
              *y = buffer_new(client, LK_DEVICE, LK_F64, rows, NULL);
    lk_buffer *flag = buffer_new(client, LK_SHARED, LK_F64, 1, NULL);
    lk_arg matrix = lk_arg_matrix("a", a), add = lk_arg_real("beta", 1);
    lk_plan *plan = chain_plan(
        client, lk_policy_default(),
        STEPS(
            lk_step_set("rounds = 0"), lk_step_loop(0),
            LK_STEP("spmv", matrix, BUFFER(x), BUFFER(y), lk_arg_real("alpha", 1e-6), add),
            LK_STEP("spmv", matrix, lk_arg_buffer("x", y), lk_arg_buffer("y", x), lk_arg_real("alpha", -1e-6),
                    add),
            LK_STEP("dot", lk_arg_buffer("x", flag), lk_arg_buffer("y", flag), lk_arg_result("dot", "flag")),
            lk_step_set("rounds = rounds + 1"), lk_step_until("flag || rounds == input0"), lk_step_end(),
            LK_STEP("dot", BUFFER(x), BUFFER(y), lk_arg_result("dot", "xy")), lk_step_results("xy, rounds")));
    assert_ok(client, lk_plan_set_input(plan, 0, *rounds));
    lk_job job = start_running(client, plan);
    for (int i = 0; loader && i < 3; i++)
        load_constant(loader, i);
    if (loader) {
        assert_status(client, lk_poll(client, job, NULL), LK_PENDING);
        assert_ok(client, lk_buffer_write(flag, 0, &(double){1}, sizeof(double)));
    }
    lk_completion done;
    assert_ok(client, lk_wait(client, job, PATIENCE_US, &done));
    *rounds = done.results[1].real;
    return done.results[0].real;
}

CLIENT_TEST(module_loaded_under_a_running_spmv_leaves_its_result_unchanged, "")
{
    struct sample sample = sample_make((struct shape){30000, 30000, 6, 9000, 7001, 0}, LK_F64, 5);
    lk_matrix *a = NULL;
    assert_ok(client, lk_matrix_from_csr(client, &sample.csr, &a));
    lk_client *loader = client_connect("ring");
    double rounds = 0, disturbed = run_products(client, a, &sample, &rounds, loader);
    ck_assert(disturbed != 0 && disturbed == disturbed && rounds > 1);
    ck_assert_double_eq(run_products(client, a, &sample, &rounds, NULL), disturbed);
    ck_assert_double_eq(constant_now(loader), 2);
    lk_disconnect(loader);
    sample_free(&sample);
}

CLIENT_TEST(module_loads_while_the_workers_are_away, "--idle 1ms")
{
    await_status(client, "resident", false);
    load_constant(client, 5);
    ck_assert_double_eq(constant_now(client), 5);
}

SUITE(modules)
{
    suite_add(plans_keep_their_module_alive, EACH_BACKEND);
    suite_add(bad_module_is_refused_with_its_line_and_the_old_one_stays, EACH_BACKEND);
    suite_add(file_loads_as_windows_saves_it_under_any_name, EACH_BACKEND);
    suite_add(summary_that_is_not_utf8_is_made_plain, ONCE);
    suite_add(tile_kernel_on_the_cpu_says_what_to_do, ONCE);
    suite_add(module_that_does_not_fit_leaves_the_old_kernel_running, GPU_ONLY);
    suite_add(module_loaded_under_a_running_spmv_leaves_its_result_unchanged, EACH_BACKEND);
    suite_add(module_loads_while_the_workers_are_away, EACH_BACKEND);
}
