#include "client/formats/members.h"

#include <archive_entry.h>
#include <stdio.h>

enum { BLOCK_BYTES = 1 << 15 };

static la_ssize_t supply(struct archive *archive, void *origin, const void **data)
{
    (void)archive;
    struct input *input = origin;
    size_t got = input_take(input, BLOCK_BYTES, data);
    return input->failed ? ARCHIVE_FATAL : (la_ssize_t)got;
}

static bool blame_archive(struct members *members)
{
    const char *cause = archive_error_string(members->archive);
    return INPUT_FAIL(members->input, "the archive is cut short or damaged (%s): fetch or save it again",
                      cause ? cause : "it ends early");
}

bool members_open(struct members *members, struct input *input, int (*support)(struct archive *))
{
    members->input = input;
    members->archive = archive_read_new();
    if (!members->archive)
        return INPUT_FAIL(input, "out of memory");
    return (support(members->archive) == ARCHIVE_OK &&
            archive_read_open(members->archive, input, NULL, supply, NULL) == ARCHIVE_OK) ||
           blame_archive(members);
}

void members_close(struct members *members)
{
    archive_read_free(members->archive);
}

const char *members_next(struct members *members)
{
    while (!members->input->failed) {
        struct archive_entry *entry = NULL;
        int status = archive_read_next_header(members->archive, &entry);
        /* A warning is about a name that the locale cannot show. */
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
            if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_pathname(entry))
                return archive_entry_pathname(entry);
        } else if (status == ARCHIVE_EOF) {
            /* The checksum of gzip comes last. */
            for (const void *rest = NULL; input_take(members->input, BLOCK_BYTES, &rest) > 0;)
                continue;
            break;
        } else {
            blame_archive(members);
        }
    }
    return NULL;
}

static size_t fetch_from_archive(struct input *member, char *data, size_t bytes)
{
    struct members *members = member->origin;
    size_t got = 0;
    while (got < bytes) {
        la_ssize_t more = archive_read_data(members->archive, data + got, bytes - got);
        if (more < 0)
            member->failed = !blame_archive(members);
        if (more <= 0)
            break;
        got += (size_t)more;
    }
    return got;
}

bool members_begin(struct members *members, const char *path, struct input *member)
{
    snprintf(members->name, sizeof members->name, "%s(%s)", members->input->name, path);
    *member = (struct input){.name = members->name,
                             .error = members->input->error,
                             .fetch = fetch_from_archive,
                             .origin = members};
    if (input_start(member))
        return true;
    members->input->failed = true;
    return false;
}

bool members_end(struct members *members, struct input *member, bool good)
{
    input_close(member);
    members->input->failed = members->input->failed || !good;
    return good;
}
