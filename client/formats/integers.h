/*
 * Grids of an integer type. A double has only 53 bits, so such a grid's array keeps each value's own 64 in
 * the place of one: as a word, which may be copied, and is otherwise only for the functions here.
 */
#ifndef FORMATS_INTEGERS_H
#define FORMATS_INTEGERS_H

#include "client/formats/input.h"

struct integer_type {
    const char *name, *numpy_name;
    size_t bytes;
    long double least, most;
};

/* NULL for an element that is no integer. */
const struct integer_type *integer_type_of(lk_element element);

long double word_value(double word, const struct integer_type *type);

/* Between a word and an element as a buffer holds it. */
void word_to_element(double word, const struct integer_type *type, void *element);
double word_from_element(const void *element, const struct integer_type *type);

/* Each makes a word of the input's type, or blames the line. `text` starts with the number that *word holds.
 */
bool word_from_number(struct input *input, long double number, double *word);
bool word_from_text(struct input *input, const char *text, double *word);

/*
 * Makes words of the type `to` from those of `from`, or from real numbers of that precision. It refuses a
 * real so large that it may have been rounded.
 */
bool words_convert(struct array *array, lk_element from, const struct integer_type *to, const char *name,
                   struct format_error *error);

#endif
