#include "client/formats/labels.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/cells.h"
#include "client/formats/decimal.h"

#define MARKS ",;|"

static size_t count_cells(const char *line)
{
    size_t count = 1;
    for (bool quoted = false; *line; line++) {
        quoted ^= *line == '"';
        count += !quoted && strchr(MARKS, *line);
    }
    return count;
}

static size_t count_words(const char *line)
{
    size_t count = 0;
    for (bool quoted = false, within = false; *line; line++) {
        quoted ^= *line == '"';
        bool parts = !quoted && is_space(*line);
        count += !parts && !within;
        within = !parts;
    }
    return count;
}

void labels_note_header(struct labels *labels, const char *line, int64_t number)
{
    /* Among blanks, only a tab can show an empty cell. */
    bool has_empty_cell = *line == '\t' || strstr(line, "\t\t");
    *labels = (struct labels){has_empty_cell ? 0 : number, count_words(line), .cells = count_cells(line)};
    if (labels->cells == 1 && labels->words > 1)
        labels->cells = 0;
}

void labels_note_comment(struct labels *labels, const char *line)
{
    line += strspn(line, "#%" BLANKS);
    if (labels->rows == 0)
        labels->comment_names = count_cells(line) > 1 ? count_cells(line) : count_words(line);
}

void labels_note_row(struct labels *labels, const char *line)
{
    if (!labels->header_line || (labels->rows > 0 && !labels->counts))
        return;
    const char *cell = line + strspn(line, BLANKS), *digits = cell + (*cell == '"');
    char *end = NULL;
    long long label = strtoll(digits, &end, 10);
    if (labels->rows == 0) {
        labels->names = count_cells(line) > 1 ? labels->cells : labels->words;
        labels->first = label == 1;
        labels->quoted = *cell == '"' && strrchr(digits, '"') == end;
    }
    labels->counts =
        is_digit(*digits) && strchr(BLANKS MARKS "\"", *end) && label == labels->first + labels->rows;
    labels->rows++;
}

bool labels_check(const struct labels *labels, struct input *input, size_t cells)
{
    if (!labels->names || labels->names + 1 != cells ||
        !(labels->quoted || (labels->counts && labels->rows > 1 && labels->comment_names != cells)))
        return true;
    input->line = labels->header_line;
    return INPUT_FAIL(input, "the header is one name short, so the first column may only number the rows: "
                             "remove or name that column, or put # before a title");
}
