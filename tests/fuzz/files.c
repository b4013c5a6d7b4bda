#include "tests/fuzz/files.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void file_put(const char *path, struct span bytes)
{
    /* ext4 writes a file out at once if it was truncated. */
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || (bytes.size && write(fd, bytes.at, bytes.size) != (ssize_t)bytes.size) || close(fd) != 0)
        err(2, "cannot write %s", path);
}

struct span file_get(const char *path)
{
    struct stat about;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    char *bytes = fd >= 0 && fstat(fd, &about) == 0 ? malloc(about.st_size + 1) : NULL;
    if (!bytes || read(fd, bytes, about.st_size) != about.st_size)
        err(2, "cannot read %s", path);
    close(fd);
    return (struct span){bytes, about.st_size};
}

struct seeds seeds_read(const struct target *target)
{
    const char *files = getenv("LK_TEST_FILES");
    char *pattern = NULL;
    glob_t found;
    require(asprintf(&pattern, "%s/fuzz/inputs/%s/*", files ? files : "tests", target->name) > 0);
    if (glob(pattern, 0, NULL, &found) != 0)
        errx(2, "nothing matches %s: set LK_TEST_FILES to the folder tests/", pattern);
    struct seeds seeds = {found.gl_pathc, calloc(found.gl_pathc, sizeof *seeds.list)};
    require(seeds.list);
    for (size_t i = 0; i < seeds.count; i++)
        seeds.list[i] = (struct seed){strdup(found.gl_pathv[i]), file_get(found.gl_pathv[i])};
    globfree(&found);
    free(pattern);
    return seeds;
}

void seeds_free(struct seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++) {
        free(seeds->list[i].path);
        free((char *)seeds->list[i].bytes.at);
    }
    free(seeds->list);
}
