#include <sys/resource.h>

#include "tests/client/lkctl/lkctl.h"

/* A sanitizer's own memory would drown lkctl's. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

START_TEST(lkctl_takes_at_most_three_times_the_matrix)
{
    enum { ROWS = 600 * 600 };
    static const char *const commands[] = {"submit permute grid:600x600 --order order.txt -o b.mtx",
                                           "submit spmv b.mtx --x random:360000 -o y.npy",
                                           "submit spmv b.mtx --precision single --format coo"};
    pid_t daemon = daemon_start("");
    shell("seq %d -1 0 > order.txt", ROWS - 1);
    for (size_t i = 0; i < COUNT(commands); i++) {
        double bytes = 12 * number_in(lkctl_json("%s", commands[i]), "entries") + 8 * ROWS;
        /* The greatest of the children that have ended, which leaves out the daemon. */
        struct rusage usage;
        ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
        double peak = (double)usage.ru_maxrss * 1024;
        ck_assert_msg(peak > bytes && peak <= 3 * bytes, "%s took %.2f times the matrix", commands[i],
                      peak / bytes);
    }
    daemon_stop(daemon);
}
END_TEST

SUITE(lkctl_memory)
{
    suite_add(lkctl_takes_at_most_three_times_the_matrix, ONCE);
}

#endif
