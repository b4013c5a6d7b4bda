/* The names of partitions, objects and modules. They are plain enough to stand in any log, table or path. */
#ifndef PROTOCOL_NAME_H
#define PROTOCOL_NAME_H

#include <stdbool.h>
#include <string.h>

#include "protocol/cause.h"

/* Whether a counted text is that name. An empty one may be NULL. */
static inline bool name_equals(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && (!length || memcmp(name, text, length) == 0);
}

/* Copies a valid name, and refuses any other. */
static inline lk_status name_copy(char name[LK_MAX_NAME + 1], const char *text, size_t length,
                                  struct cause *cause)
{
    if (length >= 1 && length <= LK_MAX_NAME) {
        memcpy(name, text, length);
        name[length] = '\0';
        if (strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") == length)
            return LK_OK;
    }
    return fail(cause, LK_ERR_ARGUMENT, "a name is 1 to %d letters, digits, '.', '_' or '-'", LK_MAX_NAME);
}

#endif
