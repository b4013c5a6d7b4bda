/* NumPy's array on disk, versions 1 to 3: a magic string, a header in Python's syntax, and the raw elements.
 */
#ifndef FORMATS_NDARRAY_H
#define FORMATS_NDARRAY_H

#include "client/formats/input.h"

#define NDARRAY_MAGIC "\223NUMPY"

enum { NDARRAY_MAX_AXES = 8, NDARRAY_HEADER_BYTES = 128 };

struct ndarray {
    char kind;    /* 'f', 'c', 'i', 'u' or 'b'; or 'S' or 'U' for a string */
    size_t bytes; /* of an element */
    bool big_endian, by_columns;
    int axes;
    uint64_t shape[NDARRAY_MAX_AXES], length;
    char shape_text[80];
};

bool ndarray_read_header(struct input *input, struct ndarray *header);

/* These read the elements, and refuse fewer or more. */
bool ndarray_read_values(struct input *input, const struct ndarray *header, struct array *array);
bool ndarray_read_int64(struct input *input, const struct ndarray *header, int64_t **integers);
bool ndarray_read_indices(struct input *input, const struct ndarray *header, int32_t **indices);

/* Reads them only to know that they are all there. */
bool ndarray_skip(struct input *input, const struct ndarray *header);

/* `type` is such as "f8", in this machine's byte order, and `shape` such as "(3,)". */
void ndarray_make_header(char header[NDARRAY_HEADER_BYTES], const char *type, const char *shape);

const char *ndarray_type(lk_element precision, bool is_complex);

#endif
