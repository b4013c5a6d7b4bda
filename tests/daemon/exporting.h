/* What the tests of exported buffers share. */
#ifndef TESTS_EXPORTING_H
#define TESTS_EXPORTING_H

#include "tests/daemon/scene.h"

lk_buffer *exportable(lk_client *client, size_t bytes);

lk_export export_of(lk_client *client, lk_buffer *buffer);
void export_close(lk_export exported);

/* On the CPU back end. */
void *export_map(lk_export exported);

void assert_export_refused(lk_client *client, lk_buffer *buffer, lk_status status, const char *words);

#endif
