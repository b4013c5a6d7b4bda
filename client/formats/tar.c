/* A tar archive as the SuiteSparse collection hands it out: NAME/NAME.mtx, among other files. */
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/members.h"

#define MAGIC "ustar"

enum { MAGIC_OFFSET = 257 };

struct reader {
    struct input *input;
    struct sparse *matrix; /* one of these two is wanted */
    struct digraph *graph;
    bool found;
    size_t others; /* Matrix Market files with other names */
};

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* macOS adds a hidden ._NAME.mtx for the attributes of each file. */
static bool is_mtx(const char *path)
{
    const char *name = last_part(path), *dot = strrchr(name, '.');
    return *name != '.' && dot && strcasecmp(dot, ".mtx") == 0;
}

static bool is_named_as_its_folder(const char *path)
{
    const char *name = last_part(path);
    size_t length = strlen(name) - strlen(".mtx");
    if ((size_t)(name - path) <= length)
        return false;
    const char *folder = name - 1 - length;
    return (folder == path || folder[-1] == '/') && strncmp(folder, name, length) == 0;
}

static bool read_member(struct reader *reader, struct members *members, const char *path)
{
    if (reader->found)
        return INPUT_FAIL(reader->input, "%.200s is a second matrix: unpack the archive, and give one", path);
    reader->found = true;
    struct input member;
    return members_begin(members, path, &member) &&
           members_end(members, &member,
                       reader->graph ? format_mtx.read_graph(&member, reader->graph)
                                     : format_mtx.read_sparse(&member, reader->matrix));
}

static bool search(struct reader *reader, bool any_name)
{
    struct members members;
    members_open(&members, reader->input, archive_read_support_format_tar);
    for (const char *path; (path = members_next(&members));) {
        if (!is_mtx(path))
            continue;
        if (any_name || is_named_as_its_folder(path))
            read_member(reader, &members, path);
        else
            reader->others++;
    }
    members_close(&members);
    return !reader->input->failed;
}

/* An archive that someone packed by hand may have one matrix under any name, which shows only at its end. */
static bool read_archive(struct reader *reader)
{
    if (!search(reader, false))
        return false;
    if (!reader->found && reader->others == 1 && input_rewind(reader->input) && !search(reader, true))
        return false;
    return reader->found ||
           INPUT_FAIL(reader->input,
                      "the archive has no NAME/NAME.mtx, and %zu other .mtx file%s: unpack it and give one "
                      "file, or fetch the Matrix Market form",
                      reader->others, reader->others == 1 ? "" : "s");
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    return read_archive(&(struct reader){.input = input, .matrix = matrix});
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    return read_archive(&(struct reader){.input = input, .graph = graph});
}

/* Text may say "ustar" too, but has no NUL before it. */
static bool recognises(const struct input *input)
{
    return input->end > MAGIC_OFFSET && strlen(input->buffer) < MAGIC_OFFSET &&
           strncmp(input->buffer + MAGIC_OFFSET, MAGIC, strlen(MAGIC)) == 0;
}

const struct format format_tar = {
    .name = "a tar archive", .recognises = recognises, .read_sparse = read_sparse, .read_graph = read_graph};
