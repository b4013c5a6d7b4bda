/* The NAME=VALUE words of `submit kernel`, matched to the kind's declaration. */
#ifndef LKCTL_KERNEL_CALL_H
#define LKCTL_KERNEL_CALL_H

#include "client/lkctl/job.h"
#include "protocol/bounds.h"

struct argument {
    json_t *declared;
    const char *name;
    const char *text; /* NULL if it is left out */
    lk_arg value;     /* without a name until it is known */

    /* Of a buffer. */
    bool is_read, is_written, per_point;
    lk_element element;
    struct shape shape; /* without axes until it is known */
    void *elements;     /* NULL for zeros, and with `loaded` */
    lk_buffer *loaded;  /* one that serves as it is */
};

struct call {
    json_t *kinds, *kind; /* the daemon's answer, and a part of it */
    const char *name;
    int axes; /* 0 for a kind without a range */
    size_t count;
    struct argument arguments[MAX_ARGUMENTS];
};

/* Gives all but buffers their values. The caller frees the call, whatever the outcome. */
enum exit_status call_match(const struct session *session, struct call *call);
void call_free(struct call *call);

/* A buffer of zeros is given as this and its shape. */
#define ZEROS "zeros:"

#endif
