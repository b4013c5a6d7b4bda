#include "client/formats/commas.h"

#include <string.h>

#include "client/formats/cells.h"

#define DIGITS "0123456789"

/* Spreadsheets part cells with semicolons where the comma is taken. */
void commas_note_line(struct commas *commas, const char *line)
{
    if (!commas->separate && strchr(line, ';') && !cells_are_comment(line))
        commas->suspect = true;
}

/* Gives the end of a number such as -1.234,5e-3, or NULL. */
static const char *skip_number(struct commas *commas, const char *text)
{
    text += *text == '-' || *text == '+';
    size_t digits = strspn(text, DIGITS);
    for (text += digits; *text == '.' && strspn(text + 1, DIGITS) == 3;)
        text += strlen(".000");
    size_t fraction = digits && *text == ',' ? strspn(++text, DIGITS) : 0;
    if (fraction == 0)
        return NULL;
    /* A value of its own would not start with a zero, as in 1,05 and 1,000. */
    commas->suspect |= fraction > 1 && *text == '0';
    text += fraction;
    return *text && strchr("eEdD", *text) ? text + 1 + strspn(text + 1, "+-" DIGITS) : text;
}

void commas_note_row(struct commas *commas, const char *row)
{
    if (commas->separate)
        return;
    /* As in "1,5, 2,5". */
    while ((row = skip_number(commas, row)) && row[0] == ',' && is_space(row[1])) {
        commas->suspect = true;
        row += 1 + strspn(row + 1, BLANKS);
    }
    commas->separate = !row || *row != '\0';
}
