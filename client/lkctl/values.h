/* The types of value on the command line, and how each is read. value_lists.h has more. */
#ifndef LKCTL_VALUES_H
#define LKCTL_VALUES_H

#include <stdbool.h>

#include "client/formats/formats.h"
#include "client/lk.h"

/* A type has `parse`, or `names`, or else a range. */
struct value_type {
    const char *expected; /* completes "--option takes ..." */
    bool (*parse)(const char *text, void *field);
    const char *const *names; /* of an enum's values; NULL ends them */
    struct {
        int64_t least, most;
    } integers; /* for an int64_t, unless `most` is 0 */
    struct {
        double least, most;
    } reals;           /* for a double */
    bool zero_is_none; /* 0 is stored as LK_NONE, for a field in which liblk takes 0 as its default */
};

bool value_parse(const struct value_type *type, const char *text, void *field);

/* Ends the refusal of a text, and is empty unless decimal commas are to blame. It spoils the field. */
const char *value_advice(const struct value_type *type, const char *text, void *field);

struct scalar {
    double real, imag;
};

/* Each comment gives the type of the field. */
extern const struct value_type text_type, source_type, allow_type;                      /* const char * */
extern const struct value_type time_type;                                               /* double, in us */
extern const struct value_type scalar_type;                                             /* struct scalar */
extern const struct value_type count_type, id_type, priority_type, sms_type, core_type; /* int64_t */
extern const struct value_type depth_type, gpu_type, steps_type;                        /* int64_t */
extern const struct value_type real_type, nonnegative_type, positive_type;              /* double */
extern const struct value_type precision_type, element_type;                            /* lk_element */
/* The enum of that name. */
extern const struct value_type format_type, content_type, grid_type, method_type, transform_type;

/* As --as spells them, indexed by enum content. NULL ends it, in the place of a population. */
extern const char *const content_names[];

/* "single" or "double", as --precision spells it. */
const char *precision_name(lk_element precision);

/* Pieces for a `parse`, which move *text on. A name is followed by one of the characters `ends`, or nothing.
 */
bool value_take_integer(const char **text, int64_t *value);
bool value_take_real(const char **text, double *value);
bool value_take_choice(const char **text, const char *ends, const char *const *names, int *choice);

/* A macro's value, for `expected`. */
#define TEXT_OF(macro) QUOTE(macro)
#define QUOTE(text) #text

#endif
