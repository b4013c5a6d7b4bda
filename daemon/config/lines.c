/*
 * inih splits keys from values. It tells neither lines nor empty sections, cuts long names and lines short in
 * silence, and takes an indented key for more of the value before. So it gets its lines from here.
 */
#include "daemon/config/lines.h"

#include <errno.h>
#include <ini.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define NO_BREAK_SPACE "\xC2\xA0"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct walk {
    struct ini_listener *listener;
    struct cause *cause;
    char *next, *end;
    bool awaits_key; /* inih has a line, and has not yet called back */
};

static char *trimmed(char *text)
{
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS "\r", end[-1]);)
        *--end = '\0';
    return text;
}

static char *unquoted(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static char *without_comment(char *line)
{
    for (char *c = line; *c; c++) {
        if (strchr("#;", *c) && (c == line || strchr(BLANKS "]", c[-1]))) {
            *c = '\0';
            break;
        }
    }
    return trimmed(line);
}

static bool has_control_character(const char *line)
{
    while (*line == '\t' || (unsigned char)*line >= ' ')
        line++;
    return *line;
}

/* NULL at the end, and after a failure. */
static char *take_line(struct walk *walk)
{
    if (walk->cause->status != LK_OK || walk->next >= walk->end)
        return NULL;
    char *line = walk->next, *end = memchr(line, '\n', (size_t)(walk->end - line));
    end = end ? end : walk->end;
    *end = '\0';
    walk->next = end + 1;
    walk->listener->line++;
    if (line + strlen(line) < end)
        cause_set(walk->cause, LK_ERR_ARGUMENT, "this is not plain text: save the file as UTF-8");
    else if (strchr(trimmed(line), '\r'))
        cause_set(walk->cause, LK_ERR_ARGUMENT, "a lone CR ends no line: save the file with LF or CRLF");
    else if (strstr(line = without_comment(line), NO_BREAK_SPACE))
        cause_set(walk->cause, LK_ERR_ARGUMENT, "one of the blanks is a no-break space: type it again");
    else if (has_control_character(line))
        cause_set(walk->cause, LK_ERR_ARGUMENT, "this line has a control character in it");
    return walk->cause->status == LK_OK ? line : NULL;
}

static lk_status take_section(struct walk *walk, char *line)
{
    char *end = strchr(line, ']');
    if (!end || end[1])
        return fail(walk->cause, LK_ERR_ARGUMENT, "a section's line is [TYPE] or [TYPE NAME], and no more");
    *end = '\0';
    char *name = trimmed(line + 1);
    const char *type = strsep(&name, BLANKS);
    return walk->listener->section(walk->listener->context, type, name ? unquoted(trimmed(name)) : "",
                                   walk->cause);
}

static char *feed(char *room, int bytes, void *context)
{
    struct walk *walk = context;
    if (walk->awaits_key) {
        cause_set(walk->cause, LK_ERR_ARGUMENT, "this is neither [SECTION] nor KEY = VALUE");
        return NULL;
    }
    char *line;
    while ((line = take_line(walk)) && (!*line || *line == '['))
        if (*line)
            walk->cause->status = take_section(walk, line);
    if (line && strlen(line) + 2 >= (size_t)bytes) {
        cause_set(walk->cause, LK_ERR_LIMIT,
                  "a line has at most %d bytes before its comment: a list may go on "
                  "under the same key in the next",
                  bytes - 3);
        return NULL;
    }
    walk->awaits_key = line;
    return line ? memcpy(room, line, strlen(line) + 1) : NULL;
}

static int take_key(void *context, const char *section, const char *key, const char *value)
{
    (void)section;
    struct walk *walk = context;
    char *copy = strdup(value);
    walk->awaits_key = false;
    walk->cause->status = copy
                              ? walk->listener->key(walk->listener->context, key, unquoted(copy), walk->cause)
                              : out_of_memory(walk->cause);
    free(copy);
    return true;
}

lk_status read_whole(const char *path, size_t most, char **text, size_t *length, struct cause *cause)
{
    if (!(*text = calloc(most + 1, 1)))
        return out_of_memory(cause);
    FILE *file = fopen(path, "re");
    *length = file ? fread(*text, 1, most + 1, file) : 0;
    int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return fail(cause, LK_ERR_ARGUMENT, "cannot read %s: %s", path, strerror(error));
    if (*length > most)
        return fail(cause, LK_ERR_LIMIT, "%s is too long: it may have %zu KiB", path, most >> 10);
    return LK_OK;
}

lk_status ini_walk(const char *path, struct ini_listener *listener, struct cause *cause)
{
    size_t length = 0;
    char *text = NULL;
    listener->line = 0;
    cause->status = read_whole(path, MAX_CONFIGURATION_BYTES, &text, &length, cause);
    if (cause->status == LK_OK) {
        size_t mark = strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
        struct walk walk = {listener, cause, text + mark, text + length, false};
        if (ini_parse_stream(feed, &walk, take_key, &walk) < 0)
            out_of_memory(cause);
    }
    free(text);
    return cause->status;
}
