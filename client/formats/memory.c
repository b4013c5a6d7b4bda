#include "client/formats/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *allocate_large(size_t count, size_t item_bytes)
{
    char *items = calloc(count, item_bytes);
    size_t bytes = count * item_bytes, lead = -(uintptr_t)items % HUGE_PAGE;
    if (items && bytes >= lead + HUGE_PAGE)
        madvise(items + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return items;
}

void *shrink(void *items, size_t bytes)
{
    void *smaller = items ? realloc(items, bytes + 1) : NULL;
    return smaller ? smaller : items;
}
