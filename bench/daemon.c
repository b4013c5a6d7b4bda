#include "bench/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void must(lk_client *client, lk_status status)
{
    if (status != LK_OK)
        die("%s", lk_last_error(client));
}

int64_t integer_at(const lk_info *map, const char *key)
{
    return lk_info_integer(lk_info_get(map, key));
}

/* The lkd beside this program, else the one on the path. */
static void become_lkd(char **arguments)
{
    char self[PATH_MAX] = "", beside[PATH_MAX + 8];
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        snprintf(beside, sizeof beside, "%s/lkd", dirname(self));
        execv(beside, arguments);
    }
    execvp("lkd", arguments);
    die("cannot run lkd: %s", strerror(errno));
}

lk_policy daemon_start(struct daemon *daemon, bool gpu, unsigned control)
{
    return daemon_start_with(daemon, gpu, control, NULL);
}

lk_policy daemon_start_with(struct daemon *daemon, bool gpu, unsigned control, const char *option)
{
    char partition[32];
    snprintf(partition, sizeof partition, "--partition=control=%u", control);
    char *arguments[9] = {"lkd", gpu ? "--backend=cuda" : "--backend=cpu"}, **next = &arguments[2];
    if (control)
        *next++ = partition;
    if (option)
        *next++ = (char *)option;
    char *command[] = {"--", "sh", "-c", "echo \"$LK_SOCKET\"; read -r line; exit 0", NULL};
    memcpy(next, command, sizeof command);

    int in[2], out[2];
    if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0 || (daemon->pid = fork()) < 0)
        die("cannot start a process");
    if (daemon->pid == 0) {
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        become_lkd(arguments);
    }
    close(in[0]);
    close(out[1]);
    daemon->lifeline = in[1];
    ssize_t length = read(out[0], daemon->socket, sizeof daemon->socket);
    close(out[0]);
    if (length <= 0)
        die("lkd did not start");
    daemon->socket[length - 1] = '\0';
    return lk_with_spin_us(lk_on_partition(lk_policy_default(), control ? "control" : "shared"),
                           gpu ? LK_FOREVER : lk_policy_default().spin_us);
}

void daemon_stop(struct daemon *daemon)
{
    int status = 0;
    close(daemon->lifeline);
    if (waitpid(daemon->pid, &status, 0) < 0 || status != 0)
        die("lkd did not stop cleanly");
}

lk_client *daemon_connect(const struct daemon *daemon, const char *transport)
{
    lk_client *client = NULL;
    setenv("LK_TRANSPORT", transport, 1);
    must(NULL, lk_connect(daemon->socket, &client));
    return client;
}

void runner_run(void *context)
{
    struct runner *runner = context;
    must(runner->client, lk_run(runner->plan, NULL));
}
