#include "client/formats/cells.h"

#include <ctype.h>
#include <string.h>

#include "client/formats/number.h"

/* A doubled quote does not close. */
static char *closing_quote(char *opening)
{
    char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote;
}

char *cells_next(char **rest, char separator)
{
    char *cell = *rest;
    while (is_space(*cell) && (*cell != '\t' || separator != '\t'))
        cell++;
    char *closing = *cell == '"' ? closing_quote(cell) : NULL, *end = closing ? closing : cell;
    char other = separator == ' ' ? '\t' : separator;
    while (*end != '\0' && *end != separator && *end != other)
        end++;
    char *after = end;
    while (separator == ' ' && is_space(*after))
        after++;
    *rest = *after == '\0' ? NULL : after + (separator != ' ');
    while (end > cell && is_space(end[-1]))
        end--;
    if (closing && closing + 1 == end) {
        for (cell++, end--; is_space(*cell);)
            cell++;
        while (end > cell && is_space(end[-1]))
            end--;
    }
    *end = '\0';
    return cell;
}

bool cells_are_blank(const char *line)
{
    return line[strspn(line, PADDING "\"")] == '\0' && strcmp(line, "\"\"") != 0;
}

/* As #DIV/0! and #NAME? are. Each language and version of a spreadsheet has others. */
static bool is_formula_error(const char *word)
{
    if (strcmp(word, "#NV") == 0 || strcmp(word, "#N/B") == 0 || strcmp(word, "#N/D") == 0)
        return true;
    return word[0] == '#' && strchr("!?", word[strlen(word) - 1]) &&
           strpbrk(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") && !strpbrk(word, "abcdefghijklmnopqrstuvwxyz");
}

/* What spreadsheets, R and pandas put in place of a value. It must not pass for a header or a comment. */
static bool is_missing_value(const char *word)
{
    static const char *const marks[] = {"", "-", "?", "NA", "N/A", "<NA>", "null", "None", "#N/A"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strcasecmp(word, marks[i]) == 0)
            return true;
    return is_formula_error(word);
}

/* East Asian keyboards type the full-width digits, U+FF10 to U+FF19. */
static bool starts_with_digit(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return isdigit(bytes[0]) ||
           (bytes[0] == 0xEF && bytes[1] == 0xBC && bytes[2] >= 0x90 && bytes[2] <= 0x99);
}

/*
 * In UTF-8, most signs, such as the minus, wide spaces and those of currencies, start with C2, E2, E3 80 or
 * EF. The rest lie among letters, so no character outside ASCII counts as a letter just before a number.
 */
static bool starts_with_letter(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text, *next = bytes + 1;
    if (bytes[0] <= 0xC2)
        return isalpha(bytes[0]);
    while ((*next & 0xC0) == 0x80)
        next++;
    return bytes[0] != 0xE2 && bytes[0] != 0xEF && !(bytes[0] == 0xE3 && bytes[1] == 0x80) &&
           !isdigit(next[strspn((const char *)next, "+-.")]);
}

/* A heading has a letter before any digit, so that a mistyped first value is refused and not skipped. */
static bool is_heading(char *word)
{
    double value[2];
    if (number_parse(word, value))
        return false;
    while (*word && !starts_with_letter(word) && !starts_with_digit(word))
        word++;
    return !starts_with_digit(word);
}

bool cells_are_comment(const char *line)
{
    line += strspn(line, PADDING "\"");
    return *line == '#' || *line == '%';
}

bool cells_are_prose(char *line, bool above_values)
{
    bool comment = cells_are_comment(line);
    if (!comment && !above_values)
        return false;
    char *word = line + strspn(line, PADDING "\"");
    char *end = word + strcspn(word, PADDING "\""), after = *end;
    *end = '\0';
    bool prose = !is_missing_value(word) && (comment || is_heading(word));
    *end = after;
    return prose;
}
