#include "tests/daemon/service/compiler.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

void module_write(const char *path, const char *kernel, const char *value)
{
    char source[256];
    snprintf(
        source, sizeof source,
        "#include <lk_module.h>\nLK_SUM_KERNEL(%s, (i), \"\", LK_REAL_OR(a, 1, \"\"))\n{ return a * %s; }\n",
        kernel, value);
    file_write_text(path, source);
}

lk_plan *kernel_planned(lk_client *client, const char *kernel)
{
    lk_plan *plan = NULL;
    lk_policy one_point = lk_with_range(lk_policy_default(), 1, NULL, &(int64_t){1});
    assert_ok(client, lk_plan_kernel(client, one_point, kernel, NULL, 0, &plan));
    return plan;
}

double kernel_value(lk_client *client, const char *kernel)
{
    lk_plan *plan = kernel_planned(client, kernel);
    double sum = run_patiently(client, plan).results[0].real;
    lk_plan_free(plan);
    return sum;
}

void compiler_wrap(void)
{
    char here[PATH_MAX], *path = NULL;
    ck_assert(getcwd(here, sizeof here) && mkdir("bin", 0700) == 0 && mkdir("tmp", 0700) == 0);
    /* Like the real one it works through a child, which here lasts until the file "held" is gone. */
    file_write_text("bin/cc", "#!/bin/bash\n"
                              "if grep -q 'held \\*/' ./*.c; then\n"
                              "    (echo $BASHPID >pid; mv pid ../../held\n"
                              "     while test -e ../../held; do sleep 0.01; done)\n"
                              "fi\n"
                              "PATH=${PATH#*:} exec cc \"$@\"\n");
    ck_assert(chmod("bin/cc", 0700) == 0 && asprintf(&path, "%s/bin:%s", here, getenv("PATH")) > 0);
    setenv("PATH", path, 1);
    setenv("TMPDIR", "tmp", 1);
    free(path);
}

pid_t compiler_await(void)
{
    await_that(access("held", F_OK) == 0);
    return (pid_t)strtol(shell("cat held").out, NULL, 10);
}

void compiler_release(void)
{
    ck_assert_int_eq(unlink("held"), 0);
}

void compiler_assert_stop(pid_t daemon, int status)
{
    pid_t compiler = compiler_await();
    double began = seconds_now();
    kill(daemon, SIGTERM);
    ck_assert_int_eq(child_wait(daemon), status);
    ck_assert_double_lt(seconds_now() - began, 3);
    ck_assert_int_eq(rmdir("tmp"), 0);
    /* An orphan may stay a zombie, which has no program. */
    await_that(shell("test -e /proc/%d/exe", compiler).status != 0);
}
