#include "tests/limits/page.h"

#include <check.h>
#include <stdio.h>
#include <string.h>

#include "protocol/embed.h"

#define HEADING "| What | At most | Past it |\n|---|---|---|"

EMBED(limits_page, SRCDIR "/docs/limits.md");
extern const char limits_page[];

static bool take(const char **text, const char *start)
{
    bool found = strncmp(*text, start, strlen(start)) == 0;
    *text += found ? strlen(start) : 0;
    return found;
}

static int64_t take_number(const char **text, const char *const digits[10])
{
    int64_t number = 0;
    for (int digit = 0; digit < 10;) {
        take(text, ",");
        if (take(text, digits[digit])) {
            number = 10 * number + digit;
            digit = 0;
        } else {
            digit++;
        }
    }
    return number;
}

/* Such as "1,024", "2³¹ − 1" or "256 KiB". */
static int64_t number_of(const char *cell)
{
    static const char *const plain[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    const char *rest = cell;
    int64_t base = take_number(&rest, plain), number = base;
    for (int64_t power = take_number(&rest, raised); power > 1; power--)
        number *= base;
    number -= take(&rest, " − 1");
    number <<= take(&rest, " KiB") ? 10 : take(&rest, " MiB") ? 20 : 0;
    ck_assert_msg(number > 0 && !*rest, "\"%s\" is not a number", cell);
    return number;
}

static void trim(char *cell)
{
    cell[strlen(cell) - 1] = '\0';
}

bool page_next(const char **place, struct limit *limit)
{
    if (!*place || strncmp(*place, "\n|", 2) != 0) {
        *place = strstr(*place ? *place : limits_page, HEADING);
        if (!*place)
            return false;
        *place += strlen(HEADING);
    }
    char most[32];
    int length = 0;
    sscanf(*place, "\n| %127[^|]| %31[^|]| %63[^|]|%n", limit->what, most, limit->past, &length);
    ck_assert_msg(length, "not a row of three cells: %.100s", *place);
    *place += length;
    trim(limit->what);
    trim(most);
    trim(limit->past);
    limit->most = number_of(most);
    return true;
}

struct limit page_find(const char *words)
{
    struct limit limit, found = {0};
    int count = 0;
    for (const char *place = NULL; page_next(&place, &limit);) {
        if (strcmp(limit.what, words) == 0)
            return limit;
        if (strncmp(limit.what, words, strlen(words)) == 0) {
            found = limit;
            count++;
        }
    }
    ck_assert_msg(count == 1, "%d rows of docs/limits.md start with \"%s\"", count, words);
    return found;
}
