/* Arrays that a job only moves, and that so keep their source's type from the input to the output. */
#ifndef LKCTL_TYPED_H
#define LKCTL_TYPED_H

#include "client/formats/grid.h"
#include "client/lkctl/session.h"

struct typed {
    const char *source;
    lk_element element; /* of its buffer */
    struct grid grid;   /* without values if it is loaded */
    lk_buffer *loaded;
};

/*
 * Reads a source, or opens it if it is loaded. Where the request leaves the type to the source, a --precision
 * that is given holds for reals. The caller frees the grid's array, whatever the outcome.
 */
enum exit_status typed_open(const struct session *session, const char *source, struct grid_request request,
                            struct typed *typed);

/* Uses up the values. The buffer is only to be read: it may be the loaded one itself. */
enum exit_status typed_upload(const struct session *session, struct typed *typed, bool shared,
                              lk_buffer **buffer);

/* Adds the type to a result, as PREFIXtype and perhaps PREFIXdtype. */
void typed_describe(const struct typed *typed, const char *prefix, json_t *result);

/* Writes a buffer in the type that the result describes. */
enum exit_status typed_save(const struct session *session, lk_buffer *buffer, struct shape shape,
                            const char *prefix, json_t *result, const char *path);

#endif
