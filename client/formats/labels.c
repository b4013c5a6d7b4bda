#include "client/formats/labels.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/cells.h"
#include "client/formats/decimal.h"

#define MARKS ",;|"

/* Those that hold something. */
static size_t count_cells(const char *line, const char *separators)
{
    size_t count = 0;
    for (bool quoted = false, within = false; *line; line++) {
        quoted ^= *line == '"';
        bool parts = !quoted && strchr(separators, *line);
        count += !parts && !within;
        within = !parts;
    }
    return count;
}

void labels_note_header(struct labels *labels, const char *line, int64_t number)
{
    bool has_empty_first_cell = *line == '\t' || strspn(line + strspn(line, BLANKS), MARKS);
    *labels = (struct labels){has_empty_first_cell ? 0 : number, count_cells(line, BLANKS),
                              .cells = count_cells(line, MARKS)};
    if (labels->cells == 1 && labels->words > 1)
        labels->cells = 0;
}

void labels_note_row(struct labels *labels, const char *line)
{
    if (!labels->header_line || (labels->rows > 0 && !labels->counts))
        return;
    const char *cell = line + strspn(line, BLANKS), *digits = cell + (*cell == '"');
    char *end = NULL;
    long long label = strtoll(digits, &end, 10);
    if (labels->rows == 0) {
        labels->names = count_cells(line, MARKS) > 1 ? labels->cells : labels->words;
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
        !(labels->quoted || (labels->counts && labels->rows > 1)))
        return true;
    input->line = labels->header_line;
    return INPUT_FAIL(input, "the header is one name short, so the first column may only number the rows: "
                             "remove or name that column, or put # before a title");
}
