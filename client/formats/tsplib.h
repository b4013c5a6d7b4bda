/* What TSPLIB's problems and tours share: lines of "KEYWORD: value", and sections of numbers. */
#ifndef FORMATS_TSPLIB_H
#define FORMATS_TSPLIB_H

#include "client/formats/input.h"

struct tsplib {
    struct input *input;
    char *rest;          /* what is unread of the current line, or NULL */
    const char *keyword; /* the last one that was found in the table */
};

/* `read` gets the first word after the keyword. That of a section gets NULL, and takes the numbers itself. */
struct keyword {
    const char *name;
    bool (*read)(void *reader, char *value);
};

/* By a line near the start that only such a file has. */
bool tsplib_recognises(const struct input *input);

/*
 * Reads the whole file. Each of the `keywords`, which end with a NULL name, may come once. Other lines of
 * words are skipped, but any other section is refused, since it would change the problem.
 */
bool tsplib_read(struct tsplib *file, const struct keyword *keywords, void *reader);

/* The next field of a section, wherever lines break, or its next line. NULL: the section's end, or `failed`.
 */
char *tsplib_field(struct tsplib *file);
char *tsplib_line(struct tsplib *file);

#endif
