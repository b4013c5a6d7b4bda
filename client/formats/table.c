#include "client/formats/table.h"

#include <stdlib.h>
#include <string.h>

#include "client/formats/cells.h"
#include "client/formats/commas.h"
#include "client/formats/labels.h"
#include "client/formats/number.h"
#include "client/formats/own_type.h"

struct reader {
    struct input *input;
    enum table_use use;
    struct array *array;
    size_t capacity, rows, cols;
    int64_t first_line;
    size_t margin; /* the empty cells left of the first row */
    struct slices slices;
    struct commas commas;
    struct labels labels;
    int64_t gap_line; /* of a row of empty cells below the last row of values */
    bool saw_comma;
    bool tabbed; /* tabs make cells, and so may leave one empty */

    /* Of the last heading above the values. */
    int64_t header_line;
    size_t header_margin, header_cells, header_numbers;
    size_t header_span;               /* its cells, with the empty ones after them */
    size_t header_names, names_above; /* its count_parted(), and that of a heading in the line before it */
    int64_t empty_line;               /* of a lone "" below it */
    bool doubtful;                    /* it may be a value */
    bool names_indices;               /* the table is a list of entries or of edges */
};

/* As "about 1.5" does, which may be the first value and no title. */
static bool ends_in_fraction(char *line)
{
    char *word = line + strlen(line);
    while (word > line && !strchr(PADDING, word[-1]))
        word--;
    double value[2];
    return strchr(word, '.') && number_parse(word, value);
}

/* How many numbers end the line. */
static size_t count_last_numbers(char *line)
{
    size_t count = 0;
    for (char *word = line; *(word += strspn(word, PADDING "\""));) {
        char *end = word + strcspn(word, PADDING "\"");
        double value = 0;
        count = decimal_read(word, &value) == end ? count + 1 : 0;
        word = end;
    }
    return count;
}

static bool starts_with_word(const char **text, const char *word)
{
    const char *start = *text + strspn(*text, PADDING "\"");
    *text = start + strcspn(start, PADDING "\"");
    return (size_t)(*text - start) == strlen(word) && strncasecmp(start, word, strlen(word)) == 0;
}

static bool names_indices(const char *line)
{
    static const char *const pairs[][2] = {
        {"row", "col"}, {"row", "column"},         {"i", "j"}, {"source", "target"}, {"src", "dst"},
        {"from", "to"}, {"FromNodeId", "ToNodeId"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        const char *rest = line;
        if (starts_with_word(&rest, pairs[i][0]) && starts_with_word(&rest, pairs[i][1]))
            return true;
    }
    return false;
}

/* As pandas names the columns by default: 0, 1, 2 and so on. */
static bool counts_from_zero(const char *line)
{
    for (long expected = 0;; expected++) {
        char *end = NULL;
        if (!is_digit(*line) || strtol(line, &end, 10) != expected)
            return false;
        if (*end != ',' && *end != ';')
            return *end == '\0';
        line = end + 1;
    }
}

/* Cuts off the empty cells that spreadsheets write around a table, and counts those on the left. */
static char *cut_margins(char *line, size_t *margin)
{
    for (*margin = 0; !is_digit(*line); line++) {
        if (line[0] == '"' && line[1] == '"' && (line[2] == ',' || line[2] == ';'))
            line += 2;
        if (*line == ',' || *line == ';')
            ++*margin;
        else if (!is_space(*line))
            break;
    }
    char *end = line + strlen(line);
    while (end > line && (is_space(end[-1]) || end[-1] == ',' || end[-1] == ';'))
        end--;
    *end = '\0';
    return line;
}

static size_t count_cells(const char *line)
{
    size_t count = 1;
    char separator = strchr(line, ';') ? ';' : ',';
    for (bool quoted = false; *line; line++) {
        quoted ^= *line == '"';
        count += *line == separator && !quoted;
    }
    return count;
}

/* As count_cells(), but 0 where only blanks part the line: a heading like that is likelier a title. */
static size_t count_parted(const char *line)
{
    return strpbrk(line, ",;") ? count_cells(line) : !strpbrk(line, BLANKS);
}

static bool make_complex(struct reader *reader)
{
    if (!own_type_make_real(reader->input, reader->array))
        return false;
    if (!array_make_complex(reader->array))
        return INPUT_FAIL(reader->input, "out of memory");
    reader->capacity = reader->array->length + 1;
    return true;
}

static bool read_value(struct reader *reader, char *cell, char separator)
{
    struct input *input = reader->input;
    double value[2];
    enum width width = number_parse(cell, value);
    if (width == REAL && (input->integers || input->own) && !own_type_take(input, cell, reader->array, value))
        return false;
    if (width)
        return (width == REAL || reader->array->is_complex || make_complex(reader)) &&
               input_append(input, reader->array, &reader->capacity, value);
    if (*cell == '\0')
        return INPUT_FAIL(input, "a value is missing: fill the empty field");
    if (separator == ',' && strpbrk(cell, BLANKS) && is_digit(cell[strlen(cell) - 1]))
        return INPUT_FAIL(input, "both commas and spaces lie between the values: " NUMBER_COMMA_ADVICE);
    number_blame(input, cell, reader->rows == 0 ? CELLS_TITLE_ADVICE : NULL);
    return false;
}

static bool check_shape(struct reader *reader, size_t cols)
{
    const char *advice = reader->saw_comma ? "; " NUMBER_COMMA_ADVICE : "";
    if (reader->use == TABLE_VECTOR && reader->rows > 1 && reader->array->length > reader->rows)
        return INPUT_FAIL(reader->input, "several rows and columns, but a vector is one column or one row%s",
                          advice);
    if (cols != reader->cols)
        return INPUT_FAIL(reader->input, "%zu value%s, but line %lld has %zu%s", cols, cols == 1 ? "" : "s",
                          (long long)reader->first_line, reader->cols, advice);
    return reader->use == TABLE_VECTOR || (cols <= CSR_MAX_SIDE && reader->rows <= CSR_MAX_SIDE) ||
           INPUT_FAIL(reader->input, "a matrix has at most %d rows and columns", CSR_MAX_SIDE);
}

/* The cells left of where the header starts are labels of the rows, as pandas and R write them. */
static bool read_row(struct reader *reader, char *line, size_t margin)
{
    if (reader->gap_line) {
        reader->input->line = reader->gap_line;
        return INPUT_FAIL(reader->input, "the row's values are missing: fill or remove the empty fields");
    }
    labels_note_row(&reader->labels, line);
    const char *mark = strpbrk(line, ",;");
    char separator = !mark ? ' ' : strchr(mark, ';') ? ';' : ',';
    reader->saw_comma = reader->saw_comma || (mark && number_may_have_comma(line));
    commas_note_row(&reader->commas, line);
    size_t before = reader->array->length;
    for (size_t column = margin; line; column++) {
        char *cell = cells_next(&line, separator);
        if (column >= reader->header_margin && !read_value(reader, cell, separator))
            return false;
    }
    size_t cols = reader->array->length - before;
    if (cols == 0)
        return INPUT_FAIL(reader->input, "a value is missing: fill the empty field");
    if (reader->rows++ == 0) {
        reader->first_line = reader->input->line;
        reader->cols = cols;
        reader->margin = margin;
    }
    /* A margin is the same in all rows. In a lone row it may as well be a missing value. */
    if (cols > 1 && margin != reader->margin)
        return INPUT_FAIL(reader->input,
                          "this row and line %lld start in different columns: fill the empty field",
                          (long long)reader->first_line);
    return check_shape(reader, cols);
}

static bool check_header(struct reader *reader)
{
    if (!reader->doubtful && (reader->use == TABLE_VECTOR || !reader->names_indices))
        return true;
    reader->input->line = reader->header_line;
    if (reader->doubtful)
        return INPUT_FAIL(reader->input,
                          "either a title or a value with words before it: put # before a title");
    return INPUT_FAIL(reader->input, "a list of entries or edges, but a table is read as a full %s",
                      reader->use == TABLE_GRID
                          ? "grid: save it with a line for each row, or as Matrix Market"
                          : "matrix: save it as Matrix Market, or use it as a graph");
}

static size_t count_tabs(const char *line)
{
    size_t count = 0;
    for (; *line && *line != '\r' && *line != '\n'; line++)
        count += *line == '\t';
    return count;
}

/* Whether a tab that starts the line, or ends the next, stands beside an empty cell and is no mere blank. */
static bool shows_empty_cell(const struct input *input, const char *line)
{
    const char *next = input->buffer + input->start;
    size_t length = strcspn(next, "\r\n");
    if (length == 0 || cells_are_blank(line) || cells_are_comment(line) ||
        count_tabs(next) != count_tabs(line))
        return false;
    return (*line == '\t' && !is_space(*next)) ||
           (next[length - 1] == '\t' && line[strlen(line) - 1] != '\t');
}

/* SNAP and numpy.savetxt() write the header as a comment. */
static void note_comment(struct reader *reader, const char *line)
{
    if (reader->rows > 0 || reader->use == TABLE_VECTOR || !names_indices(line + strspn(line, "#%")))
        return;
    reader->header_line = reader->input->line;
    reader->names_indices = true;
}

static void note_heading(struct reader *reader, char *line, size_t margin, size_t cells)
{
    int64_t here = reader->input->line;
    reader->names_above = reader->header_line == here - 1 ? reader->header_names : 0;
    reader->header_names = count_parted(line);
    reader->header_line = here;
    reader->header_margin = margin;
    reader->header_cells = margin + count_cells(line);
    reader->header_span = cells;
    reader->header_numbers = margin == 0 ? count_last_numbers(line) : 0;
    reader->empty_line = 0;
    reader->doubtful = ends_in_fraction(line);
    reader->names_indices = names_indices(line);
    reader->labels = (struct labels){0};
    if (cells == count_cells(line))
        labels_note_header(&reader->labels, line, here);
    column_names_note(reader->input->names, line, here);
}

/* `cells` counts the empty ones around the row too. */
static bool read_first_row(struct reader *reader, char *line, size_t margin, size_t cells)
{
    if (reader->empty_line) {
        reader->input->line = reader->empty_line;
        return INPUT_FAIL(reader->input, "a value is missing: fill the empty field");
    }
    size_t filled = count_parted(line);
    if (filled && reader->header_cells <= cells && reader->header_cells > margin + filled)
        return INPUT_FAIL(reader->input, "a value is missing under the header: fill the empty field");
    if (!check_header(reader) || !read_row(reader, line, margin))
        return false;
    /* The heading may as well be a row, with a word before its first value or in its place. One number is
     * enough for that doubt if the line before it is a header already. */
    size_t numbers = reader->header_numbers;
    reader->doubtful = (numbers > 1 || (numbers == 1 && reader->names_above == reader->cols)) &&
                       (numbers == reader->cols || numbers + 1 == reader->cols);
    return check_header(reader);
}

static bool read_above_values(struct reader *reader, char *line, size_t margin, size_t cells)
{
    /* In a single column, that is an empty row if a heading follows, and else a missing value. */
    if (strcmp(line, "\"\"") == 0) {
        reader->empty_line = reader->input->line;
        return true;
    }
    /* One cell that is not over the last column is a title, and has no labels left of it. */
    bool over_last = reader->header_cells == margin + count_cells(line) ||
                     (reader->header_cells == cells && reader->header_span == cells);
    if (reader->header_cells == reader->header_margin + 1 && !over_last)
        reader->header_margin = 0;
    bool labelled = reader->header_margin > margin;
    if (labelled ||
        !(cells_are_prose(line, true) || (margin == 1 && !reader->header_line && counts_from_zero(line))))
        return read_first_row(reader, line, margin, cells);
    note_heading(reader, line, margin, cells);
    return true;
}

/* pandas writes a row of NaN so, and a spreadsheet the gap between slices. A stated shape tells which. */
static bool is_empty_row(const struct reader *reader, const char *line)
{
    return reader->cols > 1 && reader->slices.stated.axes == 0 && cells_are_blank(line) &&
           count_cells(line) >= reader->cols;
}

static bool starts_with_cell(const char *line, const char *cell)
{
    return strcspn(line, ",;\t") == strlen(cell) && strncmp(line, cell, strlen(cell)) == 0;
}

/* pandas' name for the empty cell over its labels. If the next is unnamed too, there was no header. */
static char *skip_unnamed(char *line)
{
    if (!starts_with_cell(line, "Unnamed: 0"))
        return line;
    char *rest = line + strcspn(line, ",;\t");
    return *rest && !starts_with_cell(rest + 1, "Unnamed: 1") ? rest : line;
}

static bool read_line(struct reader *reader, char *line)
{
    bool above_values = reader->rows == 0;
    if (above_values)
        line = skip_unnamed(line);
    if (above_values && shows_empty_cell(reader->input, line))
        reader->tabbed = true;
    for (char *tab = line; reader->tabbed && (tab = strchr(tab, '\t'));)
        *tab = ';';
    commas_note_line(&reader->commas, line);
    if (!above_values && !is_digit(*line) && is_empty_row(reader, line))
        reader->gap_line = reader->input->line;
    size_t margin = 0, cells = above_values ? count_cells(line) : 0;
    line = cut_margins(line, &margin);
    if (is_digit(line[*line == '-']) || !(cells_are_blank(line) || cells_are_prose(line, false)))
        return above_values ? read_above_values(reader, line, margin, cells) : read_row(reader, line, margin);
    note_comment(reader, line);
    if (above_values && cells_are_comment(line))
        labels_note_comment(&reader->labels, line);
    if (above_values)
        column_names_note(reader->input->names, line, reader->input->line);
    slices_note(&reader->slices, line, reader->rows);
    return true;
}

/* A header settles it, with a name for each column or with too few. */
static bool check_commas(struct reader *reader)
{
    if (reader->rows == 0 || reader->commas.separate || reader->header_margin > reader->margin ||
        reader->header_names == reader->cols || (!reader->commas.suspect && reader->header_names != 1))
        return true;
    reader->input->line = reader->first_line;
    return INPUT_FAIL(reader->input, "a comma may lie between two values or within one: " NUMBER_COMMA_ADVICE
                                     ", or put a header above with a name for each column");
}

static bool read_table(struct reader *reader)
{
    static const char *const expected[] = {[TABLE_VECTOR] = "a vector is one column or one row of numbers",
                                           [TABLE_MATRIX] =
                                               "expected a table of numbers, or a Matrix Market banner",
                                           [TABLE_GRID] = "a grid has a line of numbers for each row"};
    struct input *input = reader->input;
    own_type_set(input, LK_I64);
    for (char *line; (line = input_line(input));)
        if (!read_line(reader, line))
            return false;
    if (reader->rows == 0 && (reader->header_line || reader->empty_line || !input->may_be_empty))
        return INPUT_FAIL(
            input, "no line starts with a number: %s%s", expected[reader->use],
            reader->header_cells > 1 ? ". If names come first, empty the first cell of the header" : "");
    if (reader->rows == 1 && reader->cols > 1 && reader->margin > reader->header_margin) {
        input->line = reader->first_line;
        return INPUT_FAIL(input, "the row's first value is missing: fill or remove the empty field");
    }
    return !input->failed && check_commas(reader) && labels_check(&reader->labels, input, reader->cols);
}

bool table_read(struct input *input, enum table_use use, struct array *array, struct table *table)
{
    struct reader reader = {.input = input, .use = use, .array = array};
    bool done = read_table(&reader);
    *table = (struct table){reader.rows, reader.cols, reader.first_line, reader.header_line, reader.slices};
    return done;
}
