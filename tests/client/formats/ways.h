/* The ways in which people save a file. */
#ifndef TESTS_FORMATS_WAYS_H
#define TESTS_FORMATS_WAYS_H

/* Each is a bit, and they are applied in this order. */
enum way {
    HEADER = 1 << 0,
    TITLE = 1 << 1,
    CENTRED_TITLE = 1 << 2,
    FORTRAN = 1 << 3,
    DECIMAL_COMMA = 1 << 4,
    UPPER_CASE = 1 << 5,
    LOWER_CASE = 1 << 6,
    TABS = 1 << 7,
    SEMICOLONS = 1 << 8,
    COMMAS = 1 << 9,
    INDENTED = 1 << 10,
    TRAILING_SPACES = 1 << 11,
    TRAILING_TAB = 1 << 12,
    TRAILING_SEMICOLON = 1 << 13,
    BLANK_LINES = 1 << 14,
    LINES_OF_BLANKS = 1 << 15,
    NO_FINAL_NEWLINE = 1 << 16,
    CRLF = 1 << 17,
    CR = 1 << 18,
    BOM = 1 << 19,
    ALL_WAYS = (1 << 20) - 1
};

/*
 * Writes a file in those ways, and gives its text for the caller to free. In `clean`, a space parts fields,
 * '`' is a space that stays, '~' is the letter of an exponent, and a first line that starts with '@' is the
 * header, which is optional.
 */
char *save_in_ways(const char *path, const char *clean, unsigned ways);

#endif
