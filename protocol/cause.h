/* Why something failed: a status for programs and a line for people. */
#ifndef PROTOCOL_CAUSE_H
#define PROTOCOL_CAUSE_H

#include "protocol/lk_codes.h"

struct cause {
    lk_status status;
    char text[320];
};

/* Turns each byte of a control character, or of what is not UTF-8, into '?'. */
void text_make_plain(char *text);

/* Records a cause, as plain text. Its arguments may include the cause's present text. */
void cause_set(struct cause *cause, lk_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* cause_set() that yields the status, for `return fail(...)`. */
#define fail(cause, status, ...) (cause_set(cause, status, __VA_ARGS__), (lk_status)(status))

static inline lk_status out_of_memory(struct cause *cause)
{
    return fail(cause, LK_ERR_MEMORY, "the host is out of memory");
}

const char *status_name(lk_status status);

#define DECIMAL_COMMA_ADVICE "write a decimal comma as a point"

#endif
