#include "client/formats/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/formats/error.h"

static bool fail_with_errno(const struct output *output, struct format_error *error)
{
    return FAIL(error, output->name, "cannot write: %s", strerror(errno));
}

/* As with writing in place, a link is followed and an earlier file keeps its permissions. */
static bool find_target(struct output *output, mode_t *mode, struct format_error *error)
{
    struct stat about;
    if (stat(output->name, &about) != 0) {
        if (errno != ENOENT)
            return fail_with_errno(output, error);
        mode_t mask = umask(0);
        umask(mask);
        *mode = DEFFILEMODE & ~mask;
        snprintf(output->target, sizeof output->target, "%s", output->name);
        return true;
    }
    if (!S_ISREG(about.st_mode))
        return FAIL(error, output->name, "cannot write: it is not a regular file");
    *mode = about.st_mode & ACCESSPERMS;
    return (access(output->name, W_OK) == 0 && realpath(output->name, output->target)) ||
           fail_with_errno(output, error);
}

bool output_open(struct output *output, const char *path, struct format_error *error)
{
    *output = (struct output){.name = path};
    mode_t mode = 0;
    if (!find_target(output, &mode, error))
        return false;
    /* The draft lies beside the target because rename() cannot cross file systems. */
    const char *slash = strrchr(output->target, '/');
    int folder = slash ? (int)(slash + 1 - output->target) : 0;
    if (snprintf(output->draft, PATH_MAX, "%.*s.lk-XXXXXX", folder, output->target) >= PATH_MAX)
        return FAIL(error, path, "cannot write: %s", strerror(ENAMETOOLONG));
    int descriptor = mkostemp(output->draft, O_CLOEXEC);
    if (descriptor < 0)
        return fail_with_errno(output, error);
    /* Some file systems have no permissions to set, which is no reason to lose the result. */
    fchmod(descriptor, mode);
    output->file = fdopen(descriptor, "w");
    if (output->file)
        return true;
    fail_with_errno(output, error);
    close(descriptor);
    unlink(output->draft);
    return false;
}

bool output_commit(struct output *output, struct format_error *error)
{
    if (fflush(output->file) == 0 && !ferror(output->file) && fsync(fileno(output->file)) == 0 &&
        rename(output->draft, output->target) == 0) {
        fclose(output->file);
        return true;
    }
    fail_with_errno(output, error);
    output_discard(output);
    return false;
}

void output_discard(struct output *output)
{
    fclose(output->file);
    unlink(output->draft);
}

bool output_end(struct output *output, bool written, struct format_error *error)
{
    if (written)
        return output_commit(output, error);
    fail_with_errno(output, error);
    output_discard(output);
    return false;
}

bool output_check(const char *path, struct format_error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}
