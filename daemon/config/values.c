#include "daemon/config/values.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/access/quota.h"
#include "kernels/worker/board.h"
#include "protocol/clock.h"
#include "protocol/duration.h"

#define BLANKS " \t"

/* Beyond any machine, and exact in a double. */
#define MOST_LIMIT 0x1p52

bool is_keyword(const char *text, const char *keyword)
{
    for (; *keyword; text++, keyword++)
        if ((*text == '_' ? '-' : tolower((unsigned char)*text)) != *keyword)
            return false;
    return !*text;
}

lk_status parse_number(const char *text, const char *what, int least, int most, int *number,
                       struct cause *cause)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most)
        return fail(cause, LK_ERR_ARGUMENT, "\"%s\" is not %s from %d to %d", text, what, least, most);
    *number = (int)value;
    return LK_OK;
}

lk_status parse_sms(const char *text, unsigned *sms, struct cause *cause)
{
    int number = 0;
    lk_status status = parse_number(text, "a number of SMs", 1, MAX_WORKERS, &number, cause);
    *sms = (unsigned)number;
    return status;
}

lk_status parse_choice(const char *text, const char *const *choices, int *choice, struct cause *cause)
{
    for (*choice = 0; choices[*choice]; ++*choice)
        if (is_keyword(text, choices[*choice]))
            return LK_OK;
    cause_set(cause, LK_ERR_ARGUMENT, "\"%.60s\" is not %s", text, choices[0]);
    for (int i = 1; choices[i]; i++)
        cause_set(cause, LK_ERR_ARGUMENT, "%s%s%s", cause->text, choices[i + 1] ? ", " : " or ", choices[i]);
    return LK_ERR_ARGUMENT;
}

lk_status parse_flag(const char *text, bool *flag, struct cause *cause)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
    int choice = 0;
    if (parse_choice(text, words, &choice, cause) != LK_OK)
        return fail(cause, LK_ERR_ARGUMENT, "\"%s\" is not yes or no", text);
    *flag = choice % 2;
    return LK_OK;
}

/* The length of a plain decimal number at the start of the text. */
static size_t digits_of(const char *text)
{
    size_t whole = strspn(text, "0123456789");
    return whole && text[whole] == '.' ? whole + 1 + strspn(text + whole + 1, "0123456789") : whole;
}

static const char *advice_for(const char *text)
{
    return text[digits_of(text)] == ',' ? ": " DECIMAL_COMMA_ADVICE : "";
}

lk_status parse_time(const char *text, uint64_t *ns, struct cause *cause)
{
    size_t digits = digits_of(text);
    const char *unit = text + digits + strspn(text + digits, BLANKS);
    bool is_plain = digits && strpbrk(unit, "0123456789.") == NULL;
    bool zero = digits && strspn(text, "0.") >= digits;
    /* duration_parse() takes neither a blank nor a zero, but is still the judge of a zero's unit. */
    char joined[64];
    int length = snprintf(joined, sizeof joined, "%.*s%s", zero ? 1 : (int)digits, zero ? "1" : text,
                          zero && !*unit ? "s" : unit);
    double us = -1;
    if (!is_keyword(text, "never") &&
        (!is_plain || (size_t)length >= sizeof joined || !duration_parse(joined, &us)))
        return fail(cause, LK_ERR_ARGUMENT, "\"%s\" is not never, or " DURATION_EXPECTED "%s", text,
                    advice_for(text));
    *ns = zero ? 0 : ns_from_us(us);
    return LK_OK;
}

/* As systemd has it, a lone letter is a power of 1024. 0 for no unit of bytes. */
static double bytes_in(const char *unit)
{
    if (!*unit || is_keyword(unit, "b"))
        return 1;
    const char *letters = "kmgt", *letter = strchr(letters, tolower((unsigned char)*unit));
    double base = !unit[1] || is_keyword(unit + 1, "ib") ? 1024 : is_keyword(unit + 1, "b") ? 1000 : 0;
    double bytes = letter ? base : 0;
    for (; letter && letter > letters; letter--)
        bytes *= base;
    return bytes;
}

lk_status parse_limit(const char *text, bool of_bytes, uint64_t *limit, struct cause *cause)
{
    *limit = UNLIMITED;
    if (is_keyword(text, "unlimited"))
        return LK_OK;
    size_t digits = digits_of(text);
    const char *unit = text + digits + strspn(text + digits, BLANKS);
    double scale = of_bytes ? bytes_in(unit) : !*unit, value = strtod(text, NULL) * scale;
    /* Without a unit, 1.000 could be a thousand. */
    if (!digits || scale == 0 || value > MOST_LIMIT || (scale == 1 && memchr(text, '.', digits)))
        return fail(cause, LK_ERR_ARGUMENT, "\"%s\" is not unlimited, or %s%s", text,
                    of_bytes ? "a size such as 512MiB or 1.5GB" : "a whole number",
                    of_bytes ? advice_for(text) : "");
    *limit = (uint64_t)(value + 0.5);
    return LK_OK;
}
