#ifndef FORMATS_SORT_H
#define FORMATS_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Into rising order, in place and in linear time. Several times as fast as qsort(), which may also copy. */
void sort_keys(uint64_t *keys, size_t count);

#endif
