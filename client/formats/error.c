#include "client/formats/error.h"

#include <stdio.h>
#include <string.h>

#include "protocol/host_memory.h"

/* A longer path loses its start, so that the cause always fits after it. */
enum { MAX_NAME_SHOWN = 200 };

void error_set_list(struct format_error *error, const char *name, int64_t line, const char *format,
                    va_list arguments)
{
    size_t length = strlen(name);
    size_t cut = length > MAX_NAME_SHOWN ? length - MAX_NAME_SHOWN : 0;
    char place[24] = "";
    if (line > 0)
        snprintf(place, sizeof place, ":%lld", (long long)line);
    int used = snprintf(error->text, sizeof error->text, "%s%s%s: ", cut ? "..." : "", name + cut, place);
    vsnprintf(error->text + used, sizeof error->text - (size_t)used, format, arguments);
}

void error_set(struct format_error *error, const char *name, int64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, name, line, format, arguments);
    va_end(arguments);
}

bool memory_suffices(double bytes, const char *name, struct format_error *error)
{
    const double gib = 1 << 30;
    double memory = (double)host_memory_share();
    return bytes <= memory || FAIL(error, name, "needs %.1f GiB of memory, and may take %.1f GiB here",
                                   bytes / gib, memory / gib);
}
