/* Reading the daemon's answers, once they are JSON. */
#ifndef LKCTL_ANSWER_H
#define LKCTL_ANSWER_H

#include <jansson.h>
#include <stdint.h>

/* What an object, or NULL, has under `key`, or else 0. */
static inline int64_t integer_of(json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline double real_of(json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* The same, or else "". */
static inline const char *string_of(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

#endif
