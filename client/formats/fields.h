/* Lines of the formats whose fields lie between blanks. Spreadsheets save those with semicolons too. */
#ifndef FORMATS_FIELDS_H
#define FORMATS_FIELDS_H

#include "client/formats/input.h"

static inline bool is_gap(char c)
{
    return c == ' ' || c == '\t' || c == ';';
}

static inline char *skip_gaps(char *text)
{
    while (is_gap(*text))
        text++;
    return text;
}

/* Cuts the next field off *rest, or gives NULL. */
static inline char *fields_next(char **rest)
{
    char *field = skip_gaps(*rest), *end = field;
    while (((unsigned char)*end > ' ' && *end != ';') || (*end != '\0' && !is_gap(*end)))
        end++;
    *rest = end + (*end != '\0');
    *end = '\0';
    return end > field ? field : NULL;
}

/* Cuts the line into fields, keeps the first `room`, and counts them all. */
size_t fields_split(char *line, char **fields, size_t room);

/* Refuses a line of more or fewer than `count` fields. `names` says what they are. */
bool fields_expect(struct input *input, char *line, char **fields, size_t count, const char *names);

/* The next line that is not blank and does not start with `comment`, from its first field on. */
char *fields_line(struct input *input, char comment);

#endif
