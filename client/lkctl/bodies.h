/* Tables of bodies, with a row for each. */
#ifndef LKCTL_BODIES_H
#define LKCTL_BODIES_H

#include "client/formats/grid.h"
#include "client/lkctl/session.h"

/* Where a row has each. */
enum { BODY_POSITION = 0, BODY_VELOCITY = 3, BODY_MASS = 6 };

extern const struct column body_columns[LK_BODY_LENGTH + 1];

/*
 * Gives bodies whose values are finite, and rounded to --precision. The caller frees the grid's array,
 * whatever the outcome.
 */
enum exit_status bodies_read(const struct session *session, const char *source, struct grid *bodies);

/* The index of the first value that is not finite, or the array's length. */
size_t bodies_find_not_finite(const struct array *bodies);

/* Kinetic and potential, with Plummer's softening. It takes a step for each pair of bodies. */
double bodies_energy(const struct array *bodies, double gravity, double softening);

#endif
