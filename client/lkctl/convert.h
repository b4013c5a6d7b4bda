/*
 * Between the doubles of a file and the elements of a buffer. Both ways work in place, so that a matrix's
 * values are never held twice.
 */
#ifndef LKCTL_CONVERT_H
#define LKCTL_CONVERT_H

#include "client/formats/formats.h"
#include "client/lkctl/report.h"
#include "protocol/element.h"

/* A precision is LK_F32 or LK_F64, for complex elements too. Integers count as LK_F64. */
lk_element element_for(lk_element precision, bool is_complex);
lk_element element_precision(lk_element element);

/* Refuses values that would become infinite in single precision. */
enum exit_status convert_check_single(const struct array *array, const char *source);

/*
 * Makes `element`s, which are complex if the array is, of the array's values. That leaves the array empty,
 * and the caller frees *elements instead. On failure the array stays the caller's.
 */
enum exit_status convert_to_elements(struct array *array, lk_element element, const char *source,
                                     void **elements);

/* The array's memory starts with `array->length` elements, and has room for them as doubles. */
void convert_from_elements(struct array *array, lk_element element);

#endif
