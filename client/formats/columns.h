/* Tables whose columns each have a meaning, and which a header may name in any order. */
#ifndef FORMATS_COLUMNS_H
#define FORMATS_COLUMNS_H

#include <stdio.h>

#include "client/formats/formats.h"

enum { MAX_NAMED_COLUMNS = 8 };

/* One without a name ends a list. */
struct column {
    const char *name;
    const char *aliases; /* in lower case and without punctuation, each between blanks */
};

/* The line above a table's values that names the most columns. All but `columns` starts zeroed. */
struct column_names {
    const struct column *columns;
    int64_t line;
    bool is_comment;
    size_t named;
    size_t
        places[MAX_NAMED_COLUMNS]; /* of each column among the line's cells, from 1; 0 if it is not named */
};

/* Takes a title, a header or a comment. */
void column_names_note(struct column_names *best, const char *text, int64_t line);

/* Refuses a grid without just those columns, and puts them in order. `name` is the source's. */
struct grid;
bool column_names_apply(const struct column_names *best, const char *name, struct grid *grid,
                        struct format_error *error);

void columns_write_header(FILE *file, const struct column *columns, char separator);

#endif
