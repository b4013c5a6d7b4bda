/* The names and sizes of element types, and the names of the other choices in lk_codes.h. */
#ifndef PROTOCOL_ELEMENT_H
#define PROTOCOL_ELEMENT_H

#include <stddef.h>

#include "protocol/lk_codes.h"

/* Indexed by lk_element, lk_place, lk_format and lk_transpose. Each ends with NULL. */
extern const char *const element_names[];
extern const char *const place_names[];
extern const char *const format_names[];
extern const char *const transpose_names[];

/* Indexed by a bool. */
extern const char *const no_yes_names[];

/* 0 for a value that is no element type. */
size_t element_size(lk_element element);

#endif
