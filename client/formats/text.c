/* A vector as text or CSV: one column or one row, perhaps under a title and a header. */
#include <ctype.h>
#include <string.h>

#include "client/formats/format.h"
#include "client/formats/number.h"

#define BLANKS " \t"
#define PADDING BLANKS ",;"

/* What spreadsheets, R and pandas put in place of a value. It must not pass for a header or a comment. */
static bool is_missing_value(const char *word)
{
    static const char *const marks[] = {"NA",    "N/A",    "<NA>",    "null",    "None",  "#N/A",
                                        "#NUM!", "#NAME?", "#DIV/0!", "#VALUE!", "#REF!", "#NULL!"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strcasecmp(word, marks[i]) == 0)
            return true;
    return false;
}

/* A heading has a letter before any digit, so that a mistyped first value is refused and not skipped. */
static bool is_heading(const char *word)
{
    while (*word && !isalnum((unsigned char)*word))
        word++;
    return !isdigit((unsigned char)*word);
}

/* Whether the line is a comment or, above the values, a title or a header. Its first word decides. */
static bool is_prose(char *line, bool above_values)
{
    bool comment = *line == '#' || *line == '%';
    if (!comment && !above_values)
        return false;
    char *word = line + strspn(line, PADDING "\"");
    char *end = word + strcspn(word, PADDING "\""), after = *end;
    *end = '\0';
    bool prose = !is_missing_value(word) && (comment || (is_heading(word) && !number_is_real(word)));
    *end = after;
    return prose;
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

static bool read_line(struct input *input, char *line, struct array *array, size_t *capacity)
{
    const char *separators = strchr(line, ';') ? ";" : strchr(line, ',') ? "," : BLANKS;
    while (line) {
        char *field = next_field(&line, separators);
        double value = 0;
        if (*field == '\0')
            return INPUT_FAIL(input, "a value is missing: fill the empty field");
        if (*separators == ',' && strpbrk(field, BLANKS))
            return INPUT_FAIL(input, "both commas and spaces lie between the values: " NUMBER_COMMA_ADVICE);
        if (!number_read_real(input, field, &value) || !input_append(input, array, capacity, value))
            return false;
    }
    return true;
}

static bool read_array(struct input *input, struct array *array)
{
    size_t capacity = 0, lines = 0;
    bool comma = false;
    for (char *line; (line = input_line(input));) {
        /* Spreadsheets write the empty cells around a table too. */
        line = trim(line, PADDING);
        if (line[strspn(line, PADDING "\"")] == '\0' || is_prose(line, lines == 0))
            continue;
        comma = comma || number_may_have_comma(line);
        if (!read_line(input, line, array, &capacity))
            return false;
        if (++lines > 1 && array->length > lines)
            return INPUT_FAIL(input, "several rows and columns, but a vector is one column or one row%s",
                              comma ? "; " NUMBER_COMMA_ADVICE : "");
    }
    if (lines == 0)
        return INPUT_FAIL(input,
                          "no line starts with a number: a vector is one column or one row of numbers");
    return !input->failed;
}

const struct format format_text = {NULL, NULL, read_array, number_write_lines};
