/* Matrices from the command line as objects in the daemon, and back to a file. */
#ifndef LKCTL_MATRIX_H
#define LKCTL_MATRIX_H

#include "client/lkctl/session.h"

/*
 * A loaded matrix stays as it is. Any other follows --precision and --format, and with `make_complex` is
 * complex even if its file is real.
 */
enum exit_status matrix_upload(const struct session *session, const char *source, bool make_complex,
                               lk_matrix **matrix);

/* {"rows", "cols", "entries", "layout"} */
json_t *matrix_shape(const lk_matrix *matrix);

/* The caller frees the copy, unless this fails. */
enum exit_status matrix_read_back(const struct session *session, lk_matrix *matrix, struct sparse *sparse);

enum exit_status matrix_save(const struct session *session, lk_matrix *matrix, const char *path);

#endif
