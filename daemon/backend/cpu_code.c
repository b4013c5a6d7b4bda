#include "daemon/backend/cpu_code.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernels/own/kernel.h"
#include "protocol/clock.h"

enum { COMPILER_SECONDS = 60, LOG_BYTES = 16384 };

/* The folder is the compiler's own, so that it finds no header but lkd's and the system's. */
static char *const command[] = {"cc",
                                "-std=gnu11",
                                "-O3",
                                "-march=native",
                                "-fno-math-errno",
                                "-fno-strict-aliasing",
                                "-fPIC",
                                "-shared",
                                "-pipe",
                                "-fvisibility=hidden",
                                "-Werror=implicit-function-declaration",
                                "-Werror=return-type",
                                "-Werror=int-conversion",
                                "-Werror=incompatible-pointer-types",
                                "-Werror=trampolines", /* they need a stack that the sandbox forbids */
                                "-Wl,-z,defs",
                                "-I.",
                                "-o",
                                "module.so",
                                "lk-wrapped.c",
                                "-lm",
                                NULL};

static lk_status system_failure(const char *doing, struct cause *cause)
{
    return fail(cause, LK_ERR_SYSTEM, "cannot %s: %s", doing, strerror(errno));
}

static bool write_file(int folder, const char *name, const char *text)
{
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool written = fd >= 0 && dprintf(fd, "%s", text) >= 0;
    return (fd < 0 || close(fd) == 0) && written;
}

static lk_status read_image(int folder, struct code *code, struct cause *cause)
{
    struct stat about;
    int fd = openat(folder, "module.so", O_RDONLY | O_CLOEXEC);
    bool whole = fd >= 0 && fstat(fd, &about) == 0 &&
                 (code->image = malloc(code->bytes = (size_t)about.st_size)) &&
                 read(fd, code->image, code->bytes) == about.st_size;
    lk_status status = whole ? LK_OK : system_failure("read the compiled module", cause);
    if (fd >= 0)
        close(fd);
    return status;
}

/* In a process group of its own, which a terminal's Ctrl-C misses and a kill reaches whole. */
static int spawn_compiler(int folder, int output, pid_t *pid)
{
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "PATH=%s", getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin");
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addfchdir_np(&actions, folder);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    /* Not all are marked to close: some are the driver's, or came from whoever started lkd. */
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    /* Without a locale its messages are the ones that code_blame() reads. */
    int error =
        posix_spawnp(pid, command[0], &actions, &attributes, command, (char *[]){path, "TMPDIR=.", NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Keeps the start of what it says. False if it has to be killed. */
static bool follow_compiler(const struct backend *backend, const struct code *code, int output, char *log)
{
    enum { LOOK_MS = 20 };
    uint64_t give_up = clock_ns() + COMPILER_SECONDS * UINT64_C(1000000000);
    for (size_t kept = 0; clock_ns() < give_up && !backend->closing && !code->abandoned;) {
        if (poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, LOOK_MS) <= 0)
            continue;
        char rest[4096];
        bool keeps = kept < LOG_BYTES;
        ssize_t got = read(output, keeps ? log + kept : rest, keeps ? LOG_BYTES - kept : sizeof rest);
        if (got == 0)
            return true;
        kept += keeps && got > 0 ? (size_t)got : 0;
    }
    return false;
}

/* For lack of room, of a part of the compiler, or of the C library's headers. The source may be good. */
static bool blames_machine(const char *log)
{
    static const char *const signs[] = {"No space left on device",   "memory exhausted",
                                        "signal terminated program", "cannot execute",
                                        " math.h: No such file",     " stdint.h: No such file"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strstr(log, signs[i]))
            return true;
    return false;
}

static lk_status run_compiler(const struct backend *backend, int folder, const struct code *code,
                              struct cause *cause)
{
    int ends[2], outcome = 0;
    pid_t pid = 0;
    char log[LOG_BYTES + 1] = "";
    if (pipe2(ends, O_CLOEXEC) != 0)
        return system_failure("make a pipe", cause);
    int error = spawn_compiler(folder, ends[1], &pid);
    close(ends[1]);
    bool ended = error || follow_compiler(backend, code, ends[0], log);
    close(ends[0]);
    if (error)
        return fail(cause, LK_ERR_SYSTEM,
                    "cannot run cc, which modules need on the CPU (Debian: gcc and libc6-dev): %s",
                    strerror(error));
    if (!ended)
        kill(-pid, SIGKILL);
    while (waitpid(pid, &outcome, 0) < 0 && errno == EINTR)
        ;
    if (backend->closing)
        return fail(cause, LK_ERR_DISCONNECTED, "lkd is stopping");
    if (!ended)
        return fail(cause, LK_ERR_LIMIT, "%s: the compiler has at most %d s", code->file, COMPILER_SECONDS);
    if (outcome == 0)
        return LK_OK;
    if (WIFSIGNALED(outcome))
        return fail(cause, LK_ERR_SYSTEM, "%s: cc was ended by signal %d", code->file, WTERMSIG(outcome));
    code_blame(code, *log ? log : "the compiler failed without a word", cause);
    return blames_machine(log) ? cause->status = LK_ERR_SYSTEM : cause->status;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk)
{
    (void)about, (void)type, (void)walk;
    return remove(path);
}

lk_status cpu_compile(struct backend *backend, const char *text, struct code *code, struct cause *cause)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lkd-module-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    if (!mkdtemp(path))
        return system_failure("make a folder for the compiler", cause);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool written = folder >= 0 && write_file(folder, "lk_module.h", module_header) &&
                   write_file(folder, "lk-wrapped.c", text);
    lk_status status = written ? run_compiler(backend, folder, code, cause)
                               : system_failure("write the compiler's files", cause);
    if (status == LK_OK)
        status = read_image(folder, code, cause);
    if (folder >= 0)
        close(folder);
    nftw(path, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    return status;
}

/* From memory, since /tmp may forbid code. The descriptor stays open: dlopen() knows a library by its path.
 */
lk_status cpu_install(struct backend *backend, struct code *code, struct cause *cause)
{
    char path[64];
    code->fd = memfd_create("lkd-module", MFD_CLOEXEC);
    snprintf(path, sizeof path, "/proc/self/fd/%d", code->fd);
    if (code->fd < 0)
        return system_failure("make room for the module", cause);
    lk_status status = LK_OK;
    if (write(code->fd, code->image, code->bytes) != (ssize_t)code->bytes)
        status = system_failure("copy the module", cause);
    else if (!(code->library = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        status = fail(cause, LK_ERR_ARGUMENT, "%s does not load: %s", code->file, dlerror());
    for (unsigned i = 0; status == LK_OK && i < code->count; i++)
        if (!(code->entries[i] = (uintptr_t)dlsym(code->library, code_symbol(code, i).text)))
            status = fail(cause, LK_ERR_ARGUMENT, "%s has no code for %s", code->file, code->names[i]);
    if (status != LK_OK)
        cpu_uninstall(backend, code);
    return status;
}

void cpu_uninstall(struct backend *backend, struct code *code)
{
    (void)backend;
    if (code->library)
        dlclose(code->library);
    close(code->fd);
}
