/* How each option is spelled, read and explained. A new one is an id and a field in options.h, and a row. */
#ifndef LKCTL_OPTION_TABLE_H
#define LKCTL_OPTION_TABLE_H

#include <stddef.h>

#include "client/lkctl/options.h"

struct option_row {
    const char *name;
    const char *placeholder;
    const struct value_type *type; /* NULL if it takes no value */
    size_t offset;                 /* of the value in struct options */
    const char *help;
    char letter;       /* its short form, or 0 */
    const char *alias; /* another spelling, or NULL */
};

extern const struct option_row option_rows[OPTION_COUNT];

/* In --help, each stands before its option and those that follow. */
extern const char *const option_headings[OPTION_COUNT];

/* Two options that do not go together. One without a message ends the table. */
struct option_rule {
    enum option_id one, other;
    const char *message;
};

extern const struct option_rule option_rules[];

#endif
