/* Copying into host memory that a GPU is about to read. */
#ifndef CLIENT_UNCACHED_H
#define CLIENT_UNCACHED_H

#include <stddef.h>

/*
 * As memmove(), but where it can it leaves nothing in this core's cache. A read across PCIe has to fetch such
 * lines from the core, and an SpMV with 32 KiB of them takes 3 us longer.
 */
void copy_uncached(void *to, const void *from, size_t bytes);

#endif
