#include "protocol/host_memory.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* SIZE_MAX if the file is missing, or says "max". */
static size_t limit_in(const char *path)
{
    char text[32] = "", *end = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    size_t bytes = strtoull(fgets(text, sizeof text, file) ? text : "", &end, 10);
    fclose(file);
    return bytes && *end == '\n' ? bytes : SIZE_MAX;
}

/* A container may see only its own group, as the root, so one that is missing does not end the way up. */
static size_t least_from(const char *mounts, const char *controller, char *group, const char *file)
{
    size_t least = SIZE_MAX;
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        char path[PATH_MAX];
        *cut = '\0';
        snprintf(path, sizeof path, "%s/%s%s/%s", mounts, controller, group, file);
        size_t limit = limit_in(path);
        least = MIN(least, limit);
    }
    return least;
}

size_t cgroup_memory_limit(const char *membership, const char *mounts)
{
    size_t least = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (!file)
        return least;
    /* Each is NUMBER:CONTROLLER:GROUP, where version 2 has no controller. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controller = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (!group || (*controller && strcmp(controller, "memory") != 0))
            continue;
        size_t limit =
            least_from(mounts, controller, group, *controller ? "memory.limit_in_bytes" : "memory.max");
        least = MIN(least, limit);
    }
    fclose(file);
    return least;
}

size_t host_memory_share(void)
{
    /* Readers ask each time that an array grows. */
    static _Atomic size_t share;
    if (!share) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = (size_t)sysconf(_SC_PHYS_PAGES);
        size_t allowed = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup") / page;
        share = MIN(pages, allowed) / 5 * 2 * page;
    }
    return share;
}
