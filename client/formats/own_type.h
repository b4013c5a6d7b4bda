/*
 * The type that holds a file's values without loss. A .npy states it. Text is read as i64 while its values
 * are written as whole numbers, then as u64 if that helps, and otherwise as f64.
 */
#ifndef FORMATS_OWN_TYPE_H
#define FORMATS_OWN_TYPE_H

#include "client/formats/grid.h"
#include "client/formats/input.h"

struct own_type {
    lk_element element;
    struct dtype dtype; /* of a .npy whose type is narrower than that */
    bool may_round;
};

#define OWN_TYPE_ADVICE "give --precision double to round it"

/* Has the input read as this type from here on. It does nothing unless the input's own type is sought. */
void own_type_set(struct input *input, lk_element element);

/*
 * Takes a number that has been read from `text` as a real, and makes it a word if the input is read as
 * integers. If the type must change for it, so do the `earlier` values.
 */
bool own_type_take(struct input *input, const char *text, struct array *earlier, double *value);

/* Changes the type to f64, unless that would round a value. */
bool own_type_make_real(struct input *input, struct array *earlier);

#endif
