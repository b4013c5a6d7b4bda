/* Inputs from the command line as objects in the daemon, and vectors back again. */
#ifndef LKCTL_UPLOAD_H
#define LKCTL_UPLOAD_H

#include "client/formats/formats.h"
#include "client/lkctl/session.h"

/* Whether the source is "@NAME". */
bool is_loaded(const char *source);

/* NAME, given "NAME" or "@NAME". */
const char *object_name(const char *word);

/* A loaded matrix keeps its precision. Any other takes that of --precision. */
enum exit_status upload_matrix(struct session *session, const char *source, lk_matrix **matrix);

/* {"rows", "cols", "entries"} */
json_t *matrix_shape(const lk_matrix *matrix);

#define ANY_LENGTH SIZE_MAX

/* The caller fills in what it needs, and gets the buffer. */
struct vector {
    lk_element precision;
    size_t length;
    const char *one_value_for; /* explains the length, as in "each column of the matrix" */
    bool shared;               /* in host memory, however long it is */
    lk_buffer *buffer;
};

/* Makes the buffer, as zeros. */
enum exit_status vector_create(const struct session *session, struct vector *vector);

/* Reads a source that must suit the vector. The caller frees the array, whatever the outcome. */
enum exit_status vector_read_source(struct session *session, const char *source, const struct vector *vector,
                                    struct array *array);

/* For a vector that is only read: the buffer may be the loaded one itself. A NULL source is all ones. */
enum exit_status upload_vector(struct session *session, const char *source, struct vector *vector);

enum exit_status vector_write(const struct session *session, const struct vector *vector,
                              const struct array *array);

/* The caller frees the array, whatever the outcome. */
enum exit_status vector_download(const struct session *session, const struct vector *vector,
                                 struct array *array);

#endif
