#include "tests/abuse/processes.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/clock.h"

lk_policy host_start(struct daemon *daemon, const struct options *options, unsigned cpu_sms, unsigned control)
{
    unsigned sms = options->sms ? (unsigned)options->sms : options->gpu ? 0 : cpu_sms;
    char option[32];
    snprintf(option, sizeof option, "--sms=%u", sms);
    return daemon_start_with(daemon, options->gpu, control, sms ? option : NULL);
}

int64_t status_integer(lk_client *client, const char *key)
{
    const lk_info *status = NULL;
    must(client, lk_query(client, "status", &status));
    if (!lk_info_get(status, key))
        die("lkd's status has no %s", key);
    return integer_at(status, key);
}

void *allocate_shared(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        die("out of memory");
    return memory;
}

/* Apart from random(), on which a parent draws as often as time allows. */
static unsigned children_seed;

void processes_seed(unsigned seed)
{
    srandom(seed);
    children_seed = (unsigned)random();
}

pid_t child_fork(void)
{
    unsigned seed = (unsigned)rand_r(&children_seed);
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        die("cannot start a process: %s", strerror(errno));
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    processes_seed(seed);
    return 0;
}

static void judge(int status)
{
    if (WIFSIGNALED(status))
        die("a client died: %s", strsignal(WTERMSIG(status)));
    if (status != 0)
        die("a client failed");
}

bool child_has_ended(pid_t child)
{
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == 0)
        return false;
    judge(status);
    return true;
}

void child_kill(pid_t child)
{
    int status = 0;
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL)
        judge(status);
}

bool keep_waiting(const struct options *options, uint64_t began_ns)
{
    usleep(1000);
    return clock_ns() - began_ns < ns_from_us(options->patience_us);
}
