/* Grids from the command line. */
#ifndef LKCTL_GRID_H
#define LKCTL_GRID_H

#include "client/formats/grid.h"
#include "client/lkctl/session.h"

/*
 * Reads a source of real values, as it is: a loaded one has one axis. The caller frees the grid's array,
 * whatever the outcome.
 */
enum exit_status grid_read(const struct session *session, const char *source, struct grid *grid);

/* As that, for a grid that follows --shape and --batch, and whose values are all good. */
enum exit_status grid_take(const struct session *session, const char *source, struct grid *grid);

/* Applies --shape and --batch. Without the first, it refuses a source that leaves its shape in doubt. */
enum exit_status grid_settle_shape(const struct options *options, const char *source, struct grid *grid);

/* Refuses a value that is not finite in --precision, and names its place. */
enum exit_status grid_check_value(const struct options *options, const char *source, const struct grid *grid,
                                  size_t index);

/* The sides as a list, and back. */
json_t *grid_shape(const struct shape *shape);
struct shape grid_shape_from(json_t *sides);

#endif
