/* lktest [SUITE...]: runs the suites named, or all. $LK_TEST_BACKEND keeps it to one back end. */
#include "tests/support/runner.h"

#include <ftw.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/process.h"

enum { MAX_SUITES = 256, TEST_SECONDS = 120 };

static struct {
    const char *name;
    void (*add_tests)(void);
} suites[MAX_SUITES];
static int suite_count;

/* What suite_add() is adding to. */
static const char *current_suite;
static TCase *cpu_case, *cuda_case;
static int skipped;

static char scratch[] = "/tmp/lktest-XXXXXX";
static const char *backend_in_use;
static int descriptors_before;

void suite_register(const char *name, void (*add_tests)(void))
{
    if (suite_count == MAX_SUITES)
        abort();
    suites[suite_count].name = name;
    suites[suite_count++].add_tests = add_tests;
}

const char *test_backend(void)
{
    return backend_in_use;
}

const char *test_data(const char *relative)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("LK_TEST_DATA"), relative);
    return path;
}

/* The first of `needs` that this machine lacks, or NULL. EACH_BACKEND stands for the GPU. */
static const char *missing(unsigned needs)
{
    static struct {
        unsigned need;
        const char *name, *probe;
        bool probed, met;
    } probes[] = {
        /* The driver's own tool decides, so that an lkd that cannot start fails instead of being skipped. */
        {EACH_BACKEND, "a GPU", "nvidia-smi -L && lkd --version | grep cuda", false, false},
        {NEEDS_DATA, "the public data", "test -r \"$LK_TEST_DATA/matrices.tsv\"", false, false},
        {NEEDS_MSGPACK, "Python's msgpack", "\"$PYTHON\" -c 'import msgpack'", false, false},
        {NEEDS_PYNVIM, "pynvim", "\"$PYTHON\" -c 'import pynvim'", false, false},
        {NEEDS_PROMTOOL, "promtool", "command -v promtool", false, false},
        {NEEDS_NO_SERVICE, "a machine without the service", "test ! -e /run/lkd", false, false},
        {NEEDS_ROOT, "root", "test \"$(id -u)\" = 0", false, false},
        {NEEDS_SYSTEMD, "systemd", "command -v systemd-socket-activate", false, false},
        {NEEDS_SOURCE, "the source tree", "test -e \"$LK_TEST_FILES/../configure.ac\"", false, false},
        {NEEDS_NUMPY, "NumPy", "\"$PYTHON\" -c 'import numpy'", false, false},
        {NEEDS_MATPLOTLIB, "Matplotlib", "\"$PYTHON\" -c 'import matplotlib'", false, false},
        {NEEDS_OBJDUMP, "objdump", "command -v objdump", false, false},
        {NEEDS_ABIDIFF, "abidiff", "command -v abidiff && command -v abidw", false, false},
        {NEEDS_ABIDIFF, "x86-64, on which the ABI was recorded", "test \"$(uname -m)\" = x86_64", false,
         false},
        {NEEDS_ABIDIFF, "liblk with debug information",
         "objdump -h \"$LK_TEST_LIBRARY\" | grep -F .debug_info", false, false},
        {NEEDS_CUDA_H, "cuda.h", "test -r \"${CUDA_HOME:-/usr/local/cuda}/include/cuda.h\"", false, false},
    };
    for (size_t i = 0; i < sizeof probes / sizeof *probes; i++) {
        if (!(needs & probes[i].need))
            continue;
        if (!probes[i].probed)
            probes[i].met = shell_succeeds(probes[i].probe);
        probes[i].probed = true;
        if (!probes[i].met)
            return probes[i].name;
    }
    return NULL;
}

static void add_or_skip(TCase *tcase, const char *backend, const TTest *test, unsigned needs)
{
    const char *only = getenv("LK_TEST_BACKEND");
    if (only && strcmp(only, backend) != 0)
        return;
    const char *lacking = missing(needs);
    if (lacking) {
        printf("skipped %s:%s:%s: needs %s\n", current_suite, backend, test->name, lacking);
        skipped++;
    } else {
        tcase_add_test(tcase, test);
    }
}

void suite_add(const TTest *test, unsigned needs)
{
    if (!(needs & GPU_ONLY))
        add_or_skip(cpu_case, "cpu", test, needs & ~(unsigned)EACH_BACKEND);
    if (needs & (EACH_BACKEND | GPU_ONLY))
        add_or_skip(cuda_case, "cuda", test, needs | EACH_BACKEND);
}

static void before_test(const char *backend)
{
    backend_in_use = backend;
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%s/XXXXXX", scratch);
    ck_assert(mkdtemp(directory) && chdir(directory) == 0);
    setenv("BACKEND", test_backend(), 1);
    setenv("XDG_RUNTIME_DIR", directory, 1);
    descriptors_before = descriptors_of(getpid(), "");
}

static void before_cpu_test(void)
{
    before_test("cpu");
}

static void before_cuda_test(void)
{
    before_test("cuda");
}

static void after_test(void)
{
    /* The CUDA driver keeps descriptors of its own in a test that loads it. */
    if (strcmp(test_backend(), "cpu") == 0)
        ck_assert_msg(descriptors_of(getpid(), "") == descriptors_before, "the test left a descriptor open");
}

static TCase *add_case(Suite *suite, const char *backend, void (*before)(void))
{
    TCase *tcase = tcase_create(backend);
    tcase_set_timeout(tcase, TEST_SECONDS);
    tcase_add_checked_fixture(tcase, before, after_test);
    suite_add_tcase(suite, tcase);
    return tcase;
}

/* Tests change directory, so the folders that they are given become absolute. */
static void set_folder(const char *variable, const char *fallback)
{
    const char *given = getenv(variable);
    char path[PATH_MAX];
    setenv(variable, realpath(given ? given : fallback, path) ? path : "/nonexistent", 1);
}

static void set_environment(void)
{
    set_folder("LK_TEST_BIN", ".");
    set_folder("LK_TEST_FILES", "tests");
    set_folder("LK_TEST_DATA", "../shared/data");
    char *path = NULL;
    if (asprintf(&path, "%s:%s", getenv("LK_TEST_BIN"), getenv("PATH")) < 0)
        abort();
    setenv("PATH", path, 1);
    free(path);
    setenv("PYTHON", "python3", 0);
    /* ThreadSanitizer would hold a process that exits with threads running for a second. */
    setenv("TSAN_OPTIONS", "atexit_sleep_ms=0", 0);
    unsetenv("LK_SOCKET");
    unsetenv("LK_GPU");
    unsetenv("NOTIFY_SOCKET");
    unsetenv("LK_PARTITION");
    unsetenv("LK_TRANSPORT");
}

static int remove_entry(const char *path, const struct stat *stat, int type, struct FTW *walk)
{
    (void)stat, (void)type, (void)walk;
    return remove(path);
}

static bool add_suites(SRunner *runner, const char *name)
{
    bool found = false;
    for (int i = 0; i < suite_count; i++) {
        if (name && strcmp(name, suites[i].name) != 0)
            continue;
        Suite *suite = suite_create(suites[i].name);
        current_suite = suites[i].name;
        cpu_case = add_case(suite, "cpu", before_cpu_test);
        cuda_case = add_case(suite, "cuda", before_cuda_test);
        suites[i].add_tests();
        srunner_add_suite(runner, suite);
        found = true;
    }
    return found;
}

int main(int argc, char **argv)
{
    set_environment();
    SRunner *runner = srunner_create(NULL);
    if (argc == 1)
        add_suites(runner, NULL);
    for (int i = 1; i < argc; i++) {
        if (add_suites(runner, argv[i]))
            continue;
        fprintf(stderr, "lktest: no suite is called %s; there are:", argv[i]);
        for (int s = 0; s < suite_count; s++)
            fprintf(stderr, " %s", suites[s].name);
        fputc('\n', stderr);
        srunner_free(runner);
        return 2;
    }
    if (!mkdtemp(scratch))
        abort();
    fflush(stdout);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed, %d skipped\n", srunner_ntests_run(runner) - failed, failed, skipped);
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed != 0;
}
