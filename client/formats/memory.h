/* Large arrays, which free() releases. */
#ifndef FORMATS_MEMORY_H
#define FORMATS_MEMORY_H

#include <stddef.h>

/* As calloc(), on huge pages where the system gives them: scattered writes then miss the TLB far less. */
void *allocate_large(size_t count, size_t item_bytes);

/* Gives back what lies past `bytes`. The result is never NULL unless `items` was. */
void *shrink(void *items, size_t bytes);

#endif
