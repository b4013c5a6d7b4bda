/* A vector as text or CSV: one column or one row, perhaps under a title and a header. */
#include <ctype.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/number.h"

#define BLANKS " \t"
#define PADDING BLANKS ",;"

struct reader {
    struct input *input;
    struct array *array;
    size_t capacity, rows;
    bool saw_comma;
    int64_t doubtful_title; /* the last heading's line, if that may be a value */
};

/* What spreadsheets, R and pandas put in place of a value. It must not pass for a header or a comment. */
static bool is_missing_value(const char *word)
{
    static const char *const marks[] = {"",       "-",       "?",       "NA",    "N/A",
                                        "<NA>",   "null",    "None",    "#N/A",  "#NUM!",
                                        "#NAME?", "#DIV/0!", "#VALUE!", "#REF!", "#NULL!"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strcasecmp(word, marks[i]) == 0)
            return true;
    return false;
}

/* East Asian keyboards type the full-width digits, U+FF10 to U+FF19. */
static bool starts_with_digit(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return isdigit(bytes[0]) ||
           (bytes[0] == 0xEF && bytes[1] == 0xBC && bytes[2] >= 0x90 && bytes[2] <= 0x99);
}

/* A heading has a letter before any digit, so that a mistyped first value is refused and not skipped. */
static bool is_heading(const char *word)
{
    while (*word && !isalpha((unsigned char)*word) && !starts_with_digit(word))
        word++;
    return !starts_with_digit(word);
}

/* As "about 1.5" does, which may be the first value and no title. */
static bool ends_in_fraction(char *line)
{
    char *word = line + strlen(line);
    while (word > line && !strchr(PADDING, word[-1]))
        word--;
    return strchr(word, '.') && number_is_real(word);
}

static bool is_comment(const char *line)
{
    return *line == '#' || *line == '%';
}

/* Whether the line is a comment or, above the values, a title or a header. Its first word decides. */
static bool is_prose(char *line, bool above_values)
{
    if (!is_comment(line) && !above_values)
        return false;
    char *word = line + strspn(line, PADDING "\"");
    char *end = word + strcspn(word, PADDING "\""), after = *end;
    *end = '\0';
    bool prose = !is_missing_value(word) && (is_comment(line) || (is_heading(word) && !number_is_real(word)));
    *end = after;
    return prose;
}

/* A lone "" is not blank: it is how pandas writes a missing value. */
static bool is_blank(const char *line)
{
    return line[strspn(line, PADDING "\"")] == '\0' && strcmp(line, "\"\"") != 0;
}

static char *trim(char *text, const char *padding)
{
    text += strspn(text, padding);
    size_t length = strlen(text);
    while (length > 0 && strchr(padding, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

/* Takes the next field off *rest, without its quotes. *rest is NULL after the last. */
static char *next_field(char **rest, const char *separators)
{
    char *field = *rest + strspn(*rest, BLANKS);
    char *closing = *field == '"' ? strchr(field + 1, '"') : NULL;
    *rest = closing ? closing : field;
    strsep(rest, separators);
    return trim(field, closing ? BLANKS "\"" : BLANKS);
}

static bool read_values(struct reader *reader, char *line)
{
    struct input *input = reader->input;
    const char *separators = strchr(line, ';') ? ";" : strchr(line, ',') ? "," : BLANKS;
    reader->saw_comma = reader->saw_comma || number_may_have_comma(line);
    while (line) {
        char *field = next_field(&line, separators);
        double value = 0;
        if (*field == '\0')
            return INPUT_FAIL(input, "a value is missing: fill the empty field");
        if (*separators == ',' && strpbrk(field, BLANKS))
            return INPUT_FAIL(input, "both commas and spaces lie between the values: " NUMBER_COMMA_ADVICE);
        if (!number_read_real(input, field, &value) ||
            !input_append(input, reader->array, &reader->capacity, value))
            return false;
    }
    if (++reader->rows > 1 && reader->array->length > reader->rows)
        return INPUT_FAIL(input, "several rows and columns, but a vector is one column or one row%s",
                          reader->saw_comma ? "; " NUMBER_COMMA_ADVICE : "");
    return true;
}

static bool read_line(struct reader *reader, char *line)
{
    struct input *input = reader->input;
    bool first_cell_empty = strspn(line, PADDING) > strspn(line, BLANKS);
    /* Spreadsheets write the empty cells around a table too. */
    line = trim(line, PADDING);
    if (is_blank(line))
        return true;
    if (is_prose(line, reader->rows == 0)) {
        if (!is_comment(line))
            reader->doubtful_title = ends_in_fraction(line) ? input->line : 0;
        return true;
    }
    if (reader->doubtful_title) {
        input->line = reader->doubtful_title;
        return INPUT_FAIL(input, "either a title or a value with words before it: put # before a title");
    }
    if (!read_values(reader, line))
        return false;
    return !first_cell_empty || reader->array->length == reader->rows ||
           INPUT_FAIL(input, "the row's first value is missing: fill or remove the empty field");
}

static bool read_array(struct input *input, struct array *array)
{
    struct reader reader = {.input = input, .array = array};
    for (char *line; (line = input_line(input));)
        if (!read_line(&reader, line))
            return false;
    if (reader.rows == 0)
        return INPUT_FAIL(input,
                          "no line starts with a number: a vector is one column or one row of numbers");
    return !input->failed;
}

const struct format format_text = {NULL, NULL, read_array, number_write_lines};
