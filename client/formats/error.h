/* Failures that every reader, writer and generator shares. */
#ifndef FORMATS_ERROR_H
#define FORMATS_ERROR_H

#include <stdarg.h>

#include "client/formats/formats.h"

/* Sets "name:line: message", or "name: message" where `line` is 0. */
void error_set_list(struct format_error *error, const char *name, int64_t line, const char *format,
                    va_list arguments) __attribute__((format(printf, 4, 0)));
void error_set(struct format_error *error, const char *name, int64_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* For `return FAIL(...)`. A macro, so that static analysis sees the false. */
#define FAIL(error, name, ...) (error_set(error, name, 0, __VA_ARGS__), false)

/* Refuses a need past host_memory_share(), which malloc() might grant only to have the process killed. */
bool memory_suffices(double bytes, const char *name, struct format_error *error);

#endif
