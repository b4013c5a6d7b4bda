#include "client/formats/output.h"

#include <errno.h>
#include <libgen.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/formats/error.h"

/* No other file takes a draft's name, so it does no harm here after the draft has gone. */
static char last_draft[PATH_MAX];
static atomic_bool has_last_draft;

/* `why` is NULL for success. */
static bool succeeded(const struct output *output, const char *why, struct format_error *error)
{
    return !why || FAIL(error, output->name, "cannot write: %s", why);
}

bool output_open(struct output *output, const char *path, struct format_error *error)
{
    *output = (struct output){.name = path};
    const char *why = draft_open(&output->draft, path);
    output->file = output->draft.file;
    if (!why) {
        has_last_draft = false;
        memcpy(last_draft, output->draft.path, sizeof last_draft);
        has_last_draft = true;
    }
    return succeeded(output, why, error);
}

void output_abandon(void)
{
    if (has_last_draft)
        unlink(last_draft);
}

bool output_commit(struct output *output, struct format_error *error)
{
    return succeeded(output, draft_commit(&output->draft), error);
}

void output_discard(struct output *output)
{
    draft_discard(&output->draft);
}

bool output_end(struct output *output, bool written, struct format_error *error)
{
    if (written)
        return output_commit(output, error);
    succeeded(output, strerror(errno), error);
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

/* The file need not exist yet. */
static bool resolve(const char *path, char resolved[PATH_MAX])
{
    if (realpath(path, resolved))
        return true;
    char target[PATH_MAX], copy[PATH_MAX], folder[PATH_MAX];
    if (draft_follow_links(path, target))
        return false;
    const char *slash = strrchr(target, '/');
    snprintf(copy, sizeof copy, "%s", target);
    return realpath(dirname(copy), folder) &&
           snprintf(resolved, PATH_MAX, "%s/%s", folder, slash ? slash + 1 : target) < PATH_MAX;
}

bool output_is_same(const char *path, const char *other)
{
    char ours[PATH_MAX], theirs[PATH_MAX];
    return resolve(path, ours) && resolve(other, theirs) && strcmp(ours, theirs) == 0;
}
