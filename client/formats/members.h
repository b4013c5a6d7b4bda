/* The members of a tar or zip archive, in the order in which they come, so that a pipe serves too. */
#ifndef FORMATS_MEMBERS_H
#define FORMATS_MEMBERS_H

#include <archive.h>
#include <limits.h>

#include "client/formats/input.h"

struct members {
    struct input *input;
    struct archive *archive;
    char name[2 * PATH_MAX]; /* of the open member, as "archive(member)" */
};

/* `support` is one of libarchive's archive_read_support_format_*(). Close them also if this fails. */
bool members_open(struct members *members, struct input *input, int (*support)(struct archive *));
void members_close(struct members *members);

/* The path of the next regular file, valid until the next call. NULL: the end, or the input has `failed`. */
const char *members_next(struct members *members);

/* Opens the member that members_next() gave. End it with members_end(), which passes on whether it was good.
 */
bool members_begin(struct members *members, const char *path, struct input *member);
bool members_end(struct members *members, struct input *member, bool good);

#endif
