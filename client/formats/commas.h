/*
 * "1,5" is two values or one with a decimal comma. It counts as two, unless every row of the table could be
 * read the other way and something speaks for that.
 */
#ifndef FORMATS_COMMAS_H
#define FORMATS_COMMAS_H

#include <stdbool.h>

struct commas {
    bool separate; /* a row has shown that they do */
    bool suspect;
};

/* Takes every line, before its margins are cut. */
void commas_note_line(struct commas *commas, const char *line);

/* Takes each row of values, without its margins. */
void commas_note_row(struct commas *commas, const char *row);

#endif
