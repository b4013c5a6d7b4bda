/* Arrays of any type, between files and buffers. Integers keep all their bits. */
#ifndef LKCTL_ELEMENTS_H
#define LKCTL_ELEMENTS_H

#include "client/formats/grid.h"
#include "client/lkctl/session.h"

/* Each gives *elements, which the caller frees, and refuses a value that `element` cannot hold. */
enum exit_status elements_load(const char *source, lk_element element, struct shape *shape, void **elements);
enum exit_status elements_download(const struct session *session, const char *source, lk_buffer *loaded,
                                   lk_element element, void **elements);

/* The same from an array, which holds words if `element` is an integer. It is used up. */
enum exit_status elements_pack(struct array *array, lk_element element, const char *source, void **elements);

/* How many a loaded buffer has. One that a program has left untyped holds `element`, as in a plan. */
size_t elements_count(const lk_buffer *loaded, lk_element element);

/* Writes a buffer in its own type. Without a shape it is a vector. */
enum exit_status elements_save(const struct session *session, lk_buffer *buffer, const struct shape *shape,
                               const char *path);

/* The same with the shape, the dtype and the header of a grid that has no values. */
enum exit_status elements_save_like(const struct session *session, lk_buffer *buffer, struct grid grid,
                                    const char *path);

#endif
