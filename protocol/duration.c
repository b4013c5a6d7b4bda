#include "protocol/duration.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_US 1e-3
#define MOST_US 1e12

bool duration_parse(const char *text, double *us)
{
    static const struct {
        const char *name;
        double us;
    } units[] = {{"ns", 1e-3}, {"us", 1},     {"\u00B5s", 1}, {"ms", 1e3},
                 {"s", 1e6},   {"min", 60e6}, {"h", 3600e6}};
    char *unit = NULL;
    double value = strtod(text, &unit);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcasecmp(unit, units[i].name) != 0)
            continue;
        *us = value * units[i].us;
        return *us >= LEAST_US && *us <= MOST_US;
    }
    return false;
}
