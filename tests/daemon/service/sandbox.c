/* What building and running a module takes from lkd's process, and what it leaves behind. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "tests/daemon/service/compiler.h"
#include "tests/daemon/service/service.h"

/* Refuses the call if its third argument has all those bits. */
static void refuse_protection(unsigned call, unsigned bits)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof steps / sizeof *steps, steps};
    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

/* Both of systemd's ways: PR_SET_MDWE, which came with Linux 6.3, and a filter. Children inherit them. */
static void deny_write_execute(void)
{
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
    ck_assert(prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) == 0 || errno == EINVAL);
    refuse_protection(SYS_mmap, PROT_WRITE | PROT_EXEC);
    refuse_protection(SYS_mprotect, PROT_EXEC);
    ck_assert(mmap(NULL, 1, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED);
}

START_TEST(a_module_runs_where_no_memory_may_become_executable)
{
    deny_write_execute();
    module_write("a.c", "first", "exp2(a + 2)");
    pid_t daemon = service_start("[modules]\nload = a.c\n");
    lk_client *client = client_connect("ring");
    ck_assert_double_eq(kernel_value(client, "first"), 8);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(the_compiler_inherits_no_descriptor_and_no_treatment_of_signals)
{
    compiler_wrap();
    module_write("a.c", "first", "1" HELD);
    file_write_text("lkd.conf", "");
    pid_t daemon = daemon_start_as("env --ignore-signal=INT,CHLD --block-signal=USR1 lkd",
                                   "--sms 2 --config lkd.conf 7<lkd.conf");
    lk_client *client = client_connect("ring");
    buffer_new(client, LK_SHARED, LK_U8, 1, NULL);
    file_write_text("bin/cc", "#!/bin/bash\n"
                              "ls /proc/self/fd >../../descriptors\n"
                              "exec grep -E '^Sig(Blk|Ign)' /proc/self/status absent >../../signals\n");
    assert_refused(client, lk_module_load(client, "a.c", NULL, NULL), LK_ERR_ARGUMENT, "absent");
    /* The fourth is the folder that ls reads. */
    ck_assert_str_eq(shell("cat descriptors").out, "0\n1\n2\n3\n");
    /* Above 31 are the C library's own. */
    ck_assert_str_eq(shell("grep -c '[08]0000000$' signals").out, "2\n");
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_stop_does_not_wait_for_a_clients_compiler)
{
    compiler_wrap();
    module_write("a.c", "first", "1" HELD);
    pid_t daemon = service_start("");
    pid_t loader = fork();
    if (!loader)
        _exit(lk_module_load(client_connect("socket"), "a.c", NULL, NULL));
    compiler_assert_stop(daemon, 0);
    ck_assert_int_eq(child_wait(loader), LK_ERR_DISCONNECTED);
}
END_TEST

START_TEST(slow_loads_hold_up_no_matrix_and_end_with_their_clients)
{
    compiler_wrap();
    module_write("a.c", "first", "1" HELD);
    pid_t daemon = service_start(""), loaders[2];
    for (size_t i = 0; i < 2; i++)
        if (!(loaders[i] = fork()))
            _exit(lk_module_load(client_connect("socket"), "a.c", NULL, NULL));
    pid_t compiler = compiler_await();
    lk_client *client = client_connect("ring");
    await_status(client, "objects", 2);
    struct wire *wire = wire_open();
    ask_for_tall_matrix(wire, 2000000);
    wire_result(wire);
    wire_close(wire);
    ck_assert_int_eq(kill(compiler, 0), 0);
    for (size_t i = 0; i < 2; i++) {
        kill(loaders[i], SIGKILL);
        child_wait(loaders[i]);
    }
    await_empty(client);
    ck_assert_int_eq(rmdir("tmp"), 0);
    lk_disconnect(client);
    daemon_stop(daemon);
}
END_TEST

START_TEST(a_command_that_ends_during_a_compile_gives_lkd_its_status)
{
    compiler_wrap();
    module_write("a.c", "first", "1");
    module_write("b.c", "second", "2" HELD);
    file_write_text("lkd.conf", "[modules]\n");
    struct outcome run =
        shell("lkd --backend cpu --sms 2 --config lkd.conf -- sh -ec '"
              "echo load = a.c >>lkd.conf; lkctl reload; echo load = b.c >>lkd.conf; kill -HUP $PPID;"
              "until test -e held; do sleep 0.01; done; exit 7'");
    ck_assert_msg(run.status == 7, "%d: %s", run.status, run.err);
    ck_assert_int_eq(rmdir("tmp"), 0);
}
END_TEST

SUITE(service_sandbox)
{
    suite_add(a_module_runs_where_no_memory_may_become_executable, EACH_BACKEND);
    suite_add(the_compiler_inherits_no_descriptor_and_no_treatment_of_signals, ONCE);
    suite_add(a_stop_does_not_wait_for_a_clients_compiler, ONCE);
    suite_add(slow_loads_hold_up_no_matrix_and_end_with_their_clients, ONCE);
    suite_add(a_command_that_ends_during_a_compile_gives_lkd_its_status, ONCE);
}
