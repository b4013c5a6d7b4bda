/* Vectors from the command line as buffers in the daemon, and back again. */
#ifndef LKCTL_VECTOR_H
#define LKCTL_VECTOR_H

#include "client/lkctl/session.h"

/* What a job needs a buffer to be. */
struct vector {
    lk_element element;
    size_t length;
    bool shared;               /* in host memory, however long it is */
    const char *one_value_for; /* explains the length, as in "each column of the matrix" */
};

lk_place vector_place(const struct vector *vector);

/* Makes the buffer, as zeros. */
enum exit_status vector_create(const struct session *session, const struct vector *vector,
                               lk_buffer **buffer);

/* The same, as a copy of the elements. */
enum exit_status vector_upload(const struct session *session, const struct vector *vector,
                               const void *elements, lk_buffer **buffer);

/* Each copies a whole buffer: as it is, or as doubles. The caller frees the copy, whatever the outcome. */
enum exit_status vector_read(const struct session *session, lk_buffer *buffer, void **elements);
enum exit_status vector_download(const struct session *session, lk_buffer *buffer, struct array *array);

/* The same for a buffer that a program may have left untyped. Then it holds `expected`, as in a plan. */
enum exit_status vector_download_loaded(const struct session *session, lk_buffer *buffer, lk_element expected,
                                        struct array *array);

/* That type. */
lk_element vector_element_in(const lk_buffer *buffer, lk_element expected);

/* Adds a job's output to its result, as "norm2", and writes it to -o. */
enum exit_status vector_report(const struct session *session, lk_buffer *buffer, json_t *result);

/* Makes zeros in lkctl's own memory. */
enum exit_status vector_allocate(struct array *array, size_t length, bool is_complex);

/* A source that has been read, or opened if it is loaded, before it is known what a job needs of it. */
struct operand {
    const char *source; /* NULL for all ones */
    lk_buffer *loaded;
    struct array array;
};

/* The caller frees the operand's array, whatever the outcome. */
enum exit_status operand_open(const struct session *session, const char *source, struct operand *operand);

bool operand_is_complex(const struct operand *operand);

/* Puts the values in the operand's array, if they are not there yet, and checks their number. */
enum exit_status operand_fetch(const struct session *session, struct operand *operand,
                               const struct vector *vector);

/* Takes the values as the vector's elements, which the caller frees. A complex operand needs complex ones. */
enum exit_status operand_take(const struct session *session, struct operand *operand,
                              const struct vector *vector, void **elements);

/* As that, into a buffer that is only to be read: it may be the loaded one itself. */
enum exit_status operand_upload(const struct session *session, struct operand *operand,
                                const struct vector *vector, lk_buffer **buffer);

#endif
