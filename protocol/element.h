/* The names and sizes of element types, and the names of the choices that no one kind owns. */
#ifndef PROTOCOL_ELEMENT_H
#define PROTOCOL_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>

#include "protocol/lk_codes.h"

/* Indexed by lk_element and lk_place. Each ends with NULL. */
extern const char *const element_names[];
extern const char *const place_names[];

/* Indexed by a bool. */
extern const char *const no_yes_names[];

/* 0 for a value that is no element type. */
size_t element_size(lk_element element);

bool element_is_complex(lk_element element);

#endif
