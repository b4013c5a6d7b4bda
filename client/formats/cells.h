/* Lines of CSV and of tables that people type: cells, perhaps quoted, under titles and headers. */
#ifndef FORMATS_CELLS_H
#define FORMATS_CELLS_H

#include <stdbool.h>

#define BLANKS " \t"
#define PADDING BLANKS ",;"

/* For what is no number in the first row. A title that starts with a digit is taken for that row. */
#define CELLS_TITLE_ADVICE "if the line is a title, put # before it"

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

/*
 * Cuts the next cell off *rest, without the blanks and quotes around it. *rest is NULL after the last. The
 * separator ' ' stands for any run of blanks.
 */
char *cells_next(char **rest, char separator);

/* Whether every cell is empty. A lone "" is not: it is how pandas writes a missing value. */
bool cells_are_blank(const char *line);

/* Whether the line is a comment or, above the values, a title or a header. Its first word decides. */
bool cells_are_prose(char *line, bool above_values);

bool cells_are_comment(const char *line);

#endif
