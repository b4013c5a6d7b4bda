/* The loop that spmv.py compares with its own. It is given lk_run(), so it needs neither header nor library.
 */
#include <stdint.h>
#include <time.h>

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Gives the status of the first job that failed, or 0. */
int time_runs(int (*run)(void *plan, void *completion), void *plan, void *completion, int64_t *ns, int count)
{
    int status = 0;
    for (int i = 0; i < count && !status; i++) {
        int64_t began = now_ns();
        status = run(plan, completion);
        ns[i] = now_ns() - began;
    }
    return status;
}
