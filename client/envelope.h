/*
 * The file around a checkpoint's body, which says what it is and shows any damage: see docs/checkpoints.md.
 * Causes leave out the file's name, for the caller to put before them.
 */
#ifndef CLIENT_ENVELOPE_H
#define CLIENT_ENVELOPE_H

#include "protocol/message.h"

/* `pack` is called twice, and must pack the same one value each time. */
lk_status envelope_write(const char *path, void (*pack)(msgpack_packer *packer, const void *contents),
                         const void *contents, struct cause *cause);

struct envelope {
    char *file;
    msgpack_unpacked body; /* its texts and bins point into `file` */
};

/* Reads and checks the file, and unpacks its body. Close it even if that fails. */
lk_status envelope_open(struct envelope *envelope, const char *path, struct cause *cause);
void envelope_close(struct envelope *envelope);

#endif
