#include "protocol/host_memory.h"

#include <stdint.h>
#include <unistd.h>

#include "tests/client/formats/expect.h"

#define V1 "memory.limit_in_bytes"

START_TEST(the_least_limit_on_the_way_up_counts)
{
    static const struct {
        const char *membership, *files; /* the second is for the shell */
        size_t limit;
    } cases[] = {
        {"0::/a/b\n", "echo 5 >a/b/memory.max", 5},
        {"0::/a/b\n", "echo max >a/b/memory.max; echo 7 >a/memory.max; echo 9 >memory.max", 7},
        {"0::/a/b\n", "echo max >a/b/memory.max; echo >a/memory.max", SIZE_MAX},
        {"0::/a\n", "echo 5 >a/b/memory.max", SIZE_MAX},
        {"0::/\n", "echo 68719476736 >memory.max", 68719476736},
        {"5:cpu:/a/b\n4:memory:/a\n0::/\n", "echo 6 >memory/a/" V1 "; echo 5 >a/b/memory.max", 6},
        {"4:memory:/hidden/by/the/container\n", "echo 8 >memory/" V1, 8},
        {"nonsense\n\n1:\n", "echo 5 >memory.max", SIZE_MAX},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        file_write_text("membership", cases[i].membership);
        ck_assert_int_eq(shell("rm -rf m; mkdir -p m/a/b m/memory/a; cd m; %s", cases[i].files).status, 0);
        ck_assert_msg(cgroup_memory_limit("membership", "m") == cases[i].limit, "%s", cases[i].files);
    }
    ck_assert(cgroup_memory_limit("absent", "m") == SIZE_MAX);
}
END_TEST

START_TEST(a_share_is_two_fifths)
{
    double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double host = fmin(machine, (double)cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
    ck_assert_double_eq_tol((double)host_memory_share() / host, 0.4, 1e-3);
}
END_TEST

SUITE(host_memory)
{
    suite_add(the_least_limit_on_the_way_up_counts, ONCE);
    suite_add(a_share_is_two_fifths, ONCE);
}
