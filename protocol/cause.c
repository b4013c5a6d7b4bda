#include "protocol/cause.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_make_plain(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
}

void cause_set(struct cause *cause, lk_status status, const char *format, ...)
{
    char text[sizeof cause->text] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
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
