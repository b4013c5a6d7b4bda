#include "tests/client/formats/ways.h"

#include <ctype.h>
#include <stdio.h>

#include "tests/client/formats/expect.h"

static const struct edit {
    enum way way;
    char from;
    const char *to, *start;
    int (*map)(int);
} edits[] = {
    {TITLE, .start = "Run`7`of`the`survey\n"},
    {CENTRED_TITLE, .start = ";Survey;\n"},
    {FORTRAN, '~', .to = "D"},
    {DECIMAL_COMMA, '.', .to = ","},
    {UPPER_CASE, .map = toupper},
    {LOWER_CASE, .map = tolower},
    {TABS, ' ', .to = "\t"},
    {SEMICOLONS, ' ', .to = ";"},
    {COMMAS, ' ', .to = ","},
    {INDENTED, '\n', "\n  ", .start = "  "},
    {TRAILING_SPACES, '\n', .to = "  \n"},
    {TRAILING_TAB, '\n', .to = "\t\n"},
    {TRAILING_SEMICOLON, '\n', .to = ";\n"},
    {BLANK_LINES, '\n', "\n\n", .start = "\n"},
    {LINES_OF_BLANKS, '\n', .to = "\n \t\n"},
    {CRLF, '\n', .to = "\r\n"},
    {CR, '\n', .to = "\r"},
    {BOM, .start = "\xEF\xBB\xBF"},
};

/* Frees the old text. */
static char *apply(const struct edit *edit, char *text)
{
    char *edited = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&edited, &length);
    fputs(edit->start ? edit->start : "", stream);
    for (const char *next = text; *next; next++) {
        if (*next == edit->from)
            fputs(edit->to, stream);
        else
            putc(edit->map ? edit->map(*next) : *next, stream);
    }
    fclose(stream);
    free(text);
    return edited;
}

char *save_in_ways(const char *path, const char *clean, unsigned ways)
{
    if (*clean == '@')
        clean = (ways & HEADER ? clean : strchr(clean, '\n')) + 1;
    char *text = strdup(clean);
    for (size_t i = 0; i < COUNT(edits); i++)
        if (ways & edits[i].way)
            text = apply(&edits[i], text);
    text = apply(&(struct edit){.from = '~', .to = "e"}, text);
    text = apply(&(struct edit){.from = '`', .to = " "}, text);
    for (size_t end = strlen(text); ways & NO_FINAL_NEWLINE && strchr("\r\n", text[end - 1]);)
        text[--end] = '\0';
    file_write_text(path, text);
    return text;
}
