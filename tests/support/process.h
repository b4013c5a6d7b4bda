/* Other processes in a test: shell commands, and a daemon of the test's own. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct outcome {
    int status; /* the exit status, or 128 and the signal */
    const char *out, *err;
};

/* Runs a command with sh. The texts are valid until the next call. */
struct outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs a command with its output discarded. Works outside a test too. */
bool shell_succeeds(const char *command);

/* Starts lkd on the test's back end with further options, waits until it listens, and sets $LK_SOCKET. */
pid_t daemon_start(const char *options);

/* Starts a command with sh, and returns at once. Its standard error goes to that file. */
pid_t shell_start(const char *command, const char *err);

/* As daemon_start(), but `command` is what stands before the options. */
pid_t daemon_start_as(const char *command, const char *options);

/* Stops it with SIGTERM, and fails the test unless it exits with 0, as it does not after a sanitizer's
 * finding. */
void daemon_stop(pid_t daemon);

/* Stops a child with SIGSTOP, and waits until it stands still. */
void process_freeze(pid_t child);

/* Waits for a child, and gives its status as struct outcome does. */
int child_wait(pid_t child);

/* How many of its descriptors lead to something with that text in its name, such as "socket:". */
int descriptors_of(pid_t process, const char *part);

void file_write(const char *path, const void *data, size_t bytes);
void file_write_text(const char *path, const char *text);

/* The whole file with a NUL after it, for the caller to free. `bytes` may be NULL. */
char *file_read(const char *path, size_t *bytes);

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "\"%s\" is not in \"%.900s\"", part, text)

#endif
