/*
 * R's write.table() and pandas' to_string() put a label before each row, and no cell above the labels. Such
 * a header cannot be told from a title, so the file is refused if its first column looks like labels too.
 */
#ifndef FORMATS_LABELS_H
#define FORMATS_LABELS_H

#include "client/formats/input.h"

/* Starts as zeros. */
struct labels {
    int64_t header_line;
    size_t words, cells;  /* of the header, if blanks or if marks part it */
    size_t names;         /* the one of those that suits the rows */
    size_t comment_names; /* of the last comment below it, which may be the true header */
    long long rows, first;
    bool counts; /* so far the rows start with 0, 1, 2 or with 1, 2, 3 */
    bool quoted; /* the first row's first cell, and no other */
};

void labels_note_header(struct labels *labels, const char *line, int64_t number);
void labels_note_comment(struct labels *labels, const char *line);
void labels_note_row(struct labels *labels, const char *line);

/* After the last row, with the number of cells that each had. */
bool labels_check(const struct labels *labels, struct input *input, size_t cells);

#endif
