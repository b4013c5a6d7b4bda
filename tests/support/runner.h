/*
 * How a test file joins lktest. Each test runs in a process and an empty working directory of its own, with
 * the programs under test first on $PATH, and fails if it leaves a descriptor open.
 *
 *     START_TEST(beta_zero_ignores_nan_in_y) { ... } END_TEST
 *     SUITE(spmv) { suite_add(beta_zero_ignores_nan_in_y, EACH_BACKEND); }
 */
#ifndef TESTS_RUNNER_H
#define TESTS_RUNNER_H

#include <check.h>

/* A test whose needs are not met is skipped by name. */
enum test_needs {
    ONCE = 0,
    EACH_BACKEND = 1, /* runs once on the CPU and once on the GPU: see test_backend() */
    NEEDS_DATA = 2,   /* the public files: see test_data() */
    NEEDS_MSGPACK = 4,
    NEEDS_PYNVIM = 8,
    GPU_ONLY = 16,
    NEEDS_PROMTOOL = 32,
    NEEDS_ROOT = 64,        /* to become other users */
    NEEDS_SYSTEMD = 128,    /* its tools, and no running one */
    NEEDS_NO_SERVICE = 256, /* since it would find an installed lkd, and start it */
    NEEDS_SOURCE = 512,     /* more of the tree than a bundle has */
    NEEDS_NUMPY = 1024,
    NEEDS_OBJDUMP = 2048,
    NEEDS_ABIDIFF = 4096, /* and a liblk that it can compare */
    NEEDS_CUDA_H = 8192,
    NEEDS_MATPLOTLIB = 16384,
};

void suite_register(const char *name, void (*add_tests)(void));
void suite_add(const TTest *test, unsigned needs);

#define SUITE(name)                                                \
    static void add_##name##_tests(void);                          \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        suite_register(#name, add_##name##_tests);                 \
    }                                                              \
    static void add_##name##_tests(void)

/* "cpu" or "cuda". Shell commands find it in $BACKEND. */
const char *test_backend(void);

/* The path of a public data file, valid until the next call. Shell commands use $LK_TEST_DATA. */
const char *test_data(const char *relative);

#endif
