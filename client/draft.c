#include "client/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/clock.h"

/* A name is taken only if another draft was begun beside it in the same nanosecond. */
enum { MOST_NAMES = 100 };

/* As many as Linux follows. */
enum { MOST_LINKS = 40 };

/* With the last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

const char *draft_follow_links(const char *path, char target[PATH_MAX])
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return strerror(ENAMETOOLONG);
    for (int links = 0; links <= MOST_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(target, next, sizeof next);
        if (length < 0)
            return errno == ENOENT || errno == EINVAL ? NULL : strerror(errno);
        int folder = *next == '/' ? 0 : folder_length(target);
        if (folder + length >= PATH_MAX)
            return strerror(ENAMETOOLONG);
        memcpy(target + folder, next, (size_t)length);
        target[folder + length] = '\0';
    }
    return strerror(ELOOP);
}

/* As with writing in place, a link is followed. `earlier` is left alone if there is no such file. */
static const char *find_target(struct draft *draft, const char *path, struct stat *earlier)
{
    if (stat(path, earlier) != 0)
        return errno == ENOENT && *path ? draft_follow_links(path, draft->target) : strerror(errno);
    if (!S_ISREG(earlier->st_mode))
        return "it is not a regular file";
    return access(path, W_OK) == 0 && realpath(path, draft->target) ? NULL : strerror(errno);
}

/*
 * The draft lies beside the target because rename() cannot cross file systems. mkstemp() would ignore the
 * umask, and reading that means changing it under the program's other threads.
 */
static int create_beside(struct draft *draft, mode_t mode)
{
    int folder = folder_length(draft->target);
    for (int names = 1;; names++) {
        if (snprintf(draft->path, PATH_MAX, "%.*s.lk-%" PRIx64, folder, draft->target, clock_ns()) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(draft->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST || names == MOST_NAMES)
            return descriptor;
    }
}

const char *draft_open(struct draft *draft, const char *path)
{
    struct stat earlier = {0};
    const char *why = find_target(draft, path, &earlier);
    if (why)
        return why;
    bool replaces = S_ISREG(earlier.st_mode);
    mode_t mode = replaces ? earlier.st_mode & ACCESSPERMS : DEFFILEMODE;
    int descriptor = create_beside(draft, mode);
    if (descriptor < 0)
        return strerror(errno);
    /* Some file systems have no permissions to set, which is no reason to lose the result. */
    if (replaces)
        fchmod(descriptor, mode);
    draft->file = fdopen(descriptor, "w");
    if (draft->file)
        return NULL;
    why = strerror(errno);
    close(descriptor);
    unlink(draft->path);
    return why;
}

const char *draft_commit(struct draft *draft)
{
    if (fflush(draft->file) == 0 && !ferror(draft->file) && fsync(fileno(draft->file)) == 0 &&
        rename(draft->path, draft->target) == 0) {
        fclose(draft->file);
        return NULL;
    }
    const char *why = strerror(errno);
    draft_discard(draft);
    return why;
}

void draft_discard(struct draft *draft)
{
    fclose(draft->file);
    unlink(draft->path);
}
