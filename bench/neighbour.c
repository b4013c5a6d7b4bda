#include "bench/neighbour.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/control.h"

/* Enough jobs that the workers do not run dry when the neighbour loses its core for a few milliseconds. */
enum { JOBS_AHEAD = 8, LIGHT_JOBS_AHEAD = 64, SHORT_UPLOAD_BYTES = 16 << 20 };

/* Submits each task in turn. */
static void run_jobs(struct neighbour *neighbour, struct task *tasks, unsigned count, unsigned ahead)
{
    for (unsigned i = 0; i < count; i++)
        neighbour->plans[i] = lk_plan_id(tasks[i].plan);
    for (unsigned queued = 0, next = 0;; queued--) {
        for (; queued < ahead && !neighbour->stop; queued++, next = next + 1 < count ? next + 1 : 0)
            task_submit(&tasks[next]);
        if (!queued)
            return;
        must(tasks->client, lk_wait(tasks->client, LK_ANY_JOB, PATIENCE_US, NULL));
        tally_count(&neighbour->tally);
    }
}

static void repeat(struct neighbour *neighbour, lk_client *client, const struct stage *stage,
                   const struct workload *workload)
{
    struct task tasks[MOST_PROBLEMS] = {0};
    for (unsigned i = 0; i < workload->count; i++)
        tasks[i] = task_plan(&workload->problems[i], client, stage->policy);
    neighbour->tally.worth = 1;
    run_jobs(neighbour, tasks, workload->count,
             stage->gpu && workload->light ? LIGHT_JOBS_AHEAD : JOBS_AHEAD);
}

static void upload(struct neighbour *neighbour, lk_client *client, const struct stage *stage, enum load load)
{
    size_t bytes = stage->gpu && load == COPY_JOBS ? UPLOAD_BYTES : SHORT_UPLOAD_BYTES;
    lk_buffer *source = NULL, *target = NULL;
    must(client, lk_buffer_create(client, LK_SHARED, bytes, &source));
    must(client, lk_buffer_create(client, LK_DEVICE, bytes, &target));
    memset(lk_buffer_data(source), UPLOAD_FILLER, bytes);
    neighbour->tally.worth = (double)bytes / 1e9;
    if (load == COPY_JOBS) {
        struct task copy = {.client = client};
        must(client, lk_plan_copy(client, stage->policy, source, target, &copy.plan));
        run_jobs(neighbour, &copy, 1, JOBS_AHEAD);
        task_free(&copy);
    }
    while (!neighbour->stop) {
        must(client, lk_buffer_write(target, 0, lk_buffer_data(source), bytes));
        tally_count(&neighbour->tally);
    }
    /* Unpinning takes time, which must not fall into the next measurement. */
    lk_buffer_free(source);
    lk_buffer_free(target);
}

/* CUDA does not survive the fork, so this uses liblk alone. */
static void be_neighbour(struct neighbour *neighbour, const struct stage *stage, enum load load,
                         const struct workload *workload, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    lk_client *client = daemon_connect(&stage->daemon, "ring");
    if (load == WORKLOAD_JOBS)
        repeat(neighbour, client, stage, workload);
    else
        upload(neighbour, client, stage, load);
    _exit(EXIT_SUCCESS);
}

struct neighbour *neighbour_start(struct stage *stage, enum load load, const struct workload *workload)
{
    if (load == NO_LOAD)
        return NULL;
    if (load == WORKLOAD_JOBS)
        workload_load(workload, stage->client, stage->policy);
    struct neighbour *neighbour =
        mmap(NULL, sizeof *neighbour, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t parent = getpid(), pid = neighbour == MAP_FAILED ? -1 : fork();
    if (pid < 0)
        die("cannot start the neighbour");
    if (pid == 0)
        be_neighbour(neighbour, stage, load, workload, parent);
    neighbour->pid = pid;
    for (uint64_t began = clock_ns(); !tally_mark(&neighbour->tally); usleep(1000))
        if (waitpid(pid, NULL, WNOHANG) != 0 || clock_ns() - began > ns_from_us(PATIENCE_US))
            die("the neighbour did not get to work");
    return neighbour;
}

void neighbour_stop(struct neighbour *neighbour)
{
    if (!neighbour)
        return;
    int status = 0;
    neighbour->stop = true;
    if (waitpid(neighbour->pid, &status, 0) < 0 || status != 0)
        die("the neighbour failed");
    munmap(neighbour, sizeof *neighbour);
}
