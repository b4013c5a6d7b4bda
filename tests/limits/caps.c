#include "tests/limits/caps.h"

#include "tests/support/runner.h"

/*
 * RLIMIT_DATA leaves out shared buffers, which cost nothing until they are touched. A sanitizer maps
 * terabytes for itself, so there each allocation is capped instead.
 */
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define OPTIONS "allocator_may_return_null=1:max_allocation_size_mb=256"
#define CAPS \
    "env ASAN_OPTIONS=\"$ASAN_OPTIONS:" OPTIONS "\" TSAN_OPTIONS=\"$TSAN_OPTIONS:" OPTIONS "\" prlimit"
#define COMMAND_SECONDS "20"
#define DAEMON_SECONDS "80"
#else
#define CAPS "prlimit --data=536870912 --stack=1048576"
#define COMMAND_SECONDS "5"
#define DAEMON_SECONDS "20" /* the tables for BCR's longest side take more than 1 */
#endif

pid_t capped_daemon(const char *options)
{
    return daemon_start_as(CAPS " --cpu=" DAEMON_SECONDS " lkd", options);
}

struct outcome capped_shell(const char *command, long n)
{
    file_write_text("command.sh", command);
    return shell("N=%ld " CAPS " --cpu=" COMMAND_SECONDS " sh command.sh", n);
}
