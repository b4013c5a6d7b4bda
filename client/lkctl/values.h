/* The types of value on the command line, and how each is read. */
#ifndef LKCTL_VALUES_H
#define LKCTL_VALUES_H

#include <stdbool.h>

#include "lk_codes.h"

struct value_type {
    const char *expected; /* completes "--option takes ..." */
    bool (*parse)(const char *text, void *field);
};

/* More than any card has. */
#define MAX_WORKERS 1024

struct worker_list {
    unsigned count, numbers[MAX_WORKERS];
};

enum object_type { OBJECT_MATRIX, OBJECT_ARRAY };

/* Each line's comment gives the type of the field. */
extern const struct value_type text_type;            /* const char * */
extern const struct value_type real_type, time_type; /* double; a time is in microseconds */
extern const struct value_type count_type, id_type, priority_type, sms_type, core_type; /* int64_t */
extern const struct value_type workers_type;   /* struct worker_list */
extern const struct value_type precision_type; /* lk_element */
extern const struct value_type object_type;    /* enum object_type */

/* "single" or "double", as --precision spells it. */
const char *precision_name(lk_element precision);

#endif
