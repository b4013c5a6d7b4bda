#include "tests/daemon/exporting.h"

#include <sys/mman.h>

lk_buffer *exportable(lk_client *client, size_t bytes)
{
    return buffer_new(client, LK_EXPORTABLE, LK_U8, bytes, NULL);
}

lk_export export_of(lk_client *client, lk_buffer *buffer)
{
    lk_export exported;
    assert_ok(client, lk_buffer_export(buffer, &exported));
    return exported;
}

void export_close(lk_export exported)
{
    ck_assert(close(exported.memory) == 0 && close(exported.lease) == 0);
}

void *export_map(lk_export exported)
{
    void *data = mmap(NULL, exported.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, exported.memory, 0);
    ck_assert(data != MAP_FAILED);
    return data;
}

void assert_export_refused(lk_client *client, lk_buffer *buffer, lk_status status, const char *words)
{
    lk_export exported;
    assert_refused(client, lk_buffer_export(buffer, &exported), status, words);
    ck_assert(exported.memory == -1 && exported.lease == -1);
}
