/* A buffer that a job reads and overwrites, and what it must hold before each run. */
#ifndef LKCTL_PRESET_H
#define LKCTL_PRESET_H

#include "client/lkctl/session.h"

struct preset {
    lk_buffer *buffer; /* NULL if this preset is unused */
    void *elements;
    lk_buffer *copy; /* of the elements, if preset_copy() has made one */
    lk_plan *rewind; /* from that copy, for a buffer on the device */
};

/* Gives it its `copy`, unless it has one. */
enum exit_status preset_copy(const struct session *session, struct preset *preset);

/* These put the elements in the buffer: for the first run, and for each later one. */
enum exit_status preset_fill(const struct session *session, struct preset *preset, bool runs_again);
enum exit_status preset_rewind(const struct session *session, const struct preset *preset);

#endif
