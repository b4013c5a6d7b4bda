#include "protocol/cause.h"

#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The bytes of the UTF-8 character that begins here, or 0 if it is none or a control character. */
static size_t plain_length(const unsigned char *at)
{
    if (*at < 0xc2 || *at > 0xf4)
        return *at >= ' ' && *at < 0x7f;
    size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    /* U+0080 to U+009F, too long a form, a surrogate, or past U+10FFFF. */
    bool bad = (*at == 0xc2 && at[1] < 0xa0) || (*at == 0xe0 && at[1] < 0xa0) ||
               (*at == 0xf0 && at[1] < 0x90) || (*at == 0xed && at[1] >= 0xa0) ||
               (*at == 0xf4 && at[1] >= 0x90);
    return bad ? 0 : length;
}

void text_make_plain(char *text)
{
    for (size_t length; *text; text += length ? length : 1)
        if (!(length = plain_length((const unsigned char *)text)))
            *text = '?';
}

void cause_set(struct cause *cause, lk_status status, const char *format, ...)
{
    char text[sizeof cause->text] = "";
    va_list arguments;
    va_start(arguments, format);
    /* liblk's messages have a decimal point, whatever locale the program has set. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    vsnprintf(text, sizeof text, format, arguments);
    uselocale(before);
    if (plain)
        freelocale(plain);
    va_end(arguments);
    text_make_plain(text);
    memcpy(cause->text, text, sizeof text);
    cause->status = status;
}

const char *status_name(lk_status status)
{
    static const char *const names[] = {
        [LK_OK] = "done",
        [LK_LATE] = "late",
        [LK_PENDING] = "pending",
        [LK_CANCELLED] = "cancelled",
        [LK_ERR_ARGUMENT] = "bad argument",
        [LK_ERR_HANDLE] = "bad handle",
        [LK_ERR_NOT_FOUND] = "not found",
        [LK_ERR_EXISTS] = "name taken",
        [LK_ERR_LIMIT] = "past a limit",
        [LK_ERR_MEMORY] = "out of memory",
        [LK_ERR_FULL] = "queue full",
        [LK_ERR_PROTOCOL] = "protocol error",
        [LK_ERR_NO_DAEMON] = "no daemon",
        [LK_ERR_DISCONNECTED] = "disconnected",
        [LK_ERR_DEVICE] = "device error",
        [LK_ERR_SYSTEM] = "system error",
        [LK_REFUSED] = "refused",
        [LK_TIMED_OUT] = "timed out",
        [LK_ERR_DENIED] = "denied",
        [LK_ERR_QUOTA] = "over a quota",
        [LK_ERR_FAULT] = "device fault",
        [LK_NOT_CONVERGED] = "not converged",
        [LK_BREAKDOWN] = "breakdown",
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
