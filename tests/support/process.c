#include "tests/support/process.h"

#include <check.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void redirect(int descriptor, const char *path, int flags)
{
    int file = open(path, flags, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        _exit(126);
    close(file);
}

static pid_t start(const char *command, const char *out, const char *err)
{
    pid_t child = fork();
    if (child < 0)
        abort();
    if (child > 0)
        return child;
    /* A failed test leaves no daemon behind. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

void process_freeze(pid_t child)
{
    ck_assert(kill(child, SIGSTOP) == 0 && waitpid(child, NULL, WUNTRACED) == child);
}

int child_wait(pid_t child)
{
    int status = 0;
    if (waitpid(child, &status, 0) != child)
        abort();
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool shell_succeeds(const char *command)
{
    return child_wait(start(command, "/dev/null", "/dev/null")) == 0;
}

struct outcome shell(const char *format, ...)
{
    static char *out, *err;
    char *command = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&command, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);

    int status = child_wait(start(command, ".out", ".err"));
    free(command);
    free(out);
    free(err);
    out = file_read(".out", NULL);
    err = file_read(".err", NULL);
    return (struct outcome){status, out, err};
}

pid_t shell_start(const char *command, const char *err)
{
    file_write_text(err, "");
    return start(command, "/dev/null", err);
}

pid_t daemon_start(const char *options)
{
    return daemon_start_as("lkd", options);
}

pid_t daemon_start_as(const char *command, const char *options)
{
    char directory[PATH_MAX], text[2 * PATH_MAX];
    ck_assert_ptr_nonnull(getcwd(directory, sizeof directory));
    snprintf(text, sizeof text, "%s/test.sock", directory);
    setenv("LK_SOCKET", text, 1);
    snprintf(text, sizeof text, "exec %s --backend \"$BACKEND\" --socket \"$LK_SOCKET\" %s", command,
             options);
    pid_t daemon = shell_start(text, "lkd.log");

    for (bool listens = false; !listens; usleep(2000)) {
        bool ended = waitpid(daemon, NULL, WNOHANG) != 0;
        char *log = file_read("lkd.log", NULL);
        ck_assert_msg(!ended, "lkd did not start: %.2000s", log);
        listens = strstr(log, "listening on") != NULL;
        free(log);
    }
    return daemon;
}

void daemon_stop(pid_t daemon)
{
    kill(daemon, SIGTERM);
    int status = child_wait(daemon);
    char *log = file_read("lkd.log", NULL);
    ck_assert_msg(status == 0, "lkd ended with %d: %.3500s", status, log);
    free(log);
}

int descriptors_of(pid_t process, const char *part)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", (int)process);
    DIR *directory = opendir(path);
    ck_assert_ptr_nonnull(directory);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        char target[256] = "";
        count += readlinkat(dirfd(directory), entry->d_name, target, sizeof target - 1) > 0 &&
                 strstr(target, part);
    }
    closedir(directory);
    return count;
}

void file_write(const char *path, const void *data, size_t bytes)
{
    FILE *file = fopen(path, "we");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert(fwrite(data, 1, bytes, file) == bytes);
    ck_assert_int_eq(fclose(file), 0);
}

void file_write_text(const char *path, const char *text)
{
    file_write(path, text, strlen(text));
}

char *file_read(const char *path, size_t *bytes)
{
    FILE *file = fopen(path, "re");
    ck_assert_msg(file, "cannot read %s", path);
    struct stat about;
    ck_assert_int_eq(fstat(fileno(file), &about), 0);
    char *data = malloc((size_t)about.st_size + 1);
    ck_assert_ptr_nonnull(data);
    size_t got = fread(data, 1, (size_t)about.st_size, file);
    data[got] = '\0';
    fclose(file);
    if (bytes)
        *bytes = got;
    return data;
}
