/* What the built-in kinds call the choices in lk.h. Only names travel, so the daemon has its own numbers. */
#ifndef CLIENT_CHOICES_H
#define CLIENT_CHOICES_H

#include <stddef.h>

/* Indexed by lk_format and lk_transpose. Each ends with NULL. */
static const char *const format_names[] = {"auto", "csr", "coo", NULL};
static const char *const transpose_names[] = {"no", "yes", "conjugate", NULL};

/* Indexed by lk_method, lk_transform, lk_grid and lk_boundary. Each ends with NULL. */
static const char *const method_names[] = {"auto", "transform", "bcr2", "bcr4", NULL};
static const char *const transform_names[] = {"auto", "fft", "dense", NULL};
static const char *const grid_names[] = {"node", "cell", NULL};
static const char *const boundary_names[] = {"dirichlet", "neumann", "periodic", NULL};

/* The range of lk_solver_options's `tile`. */
enum { LEAST_TILE = 256, MOST_TILE = 32768 };

#endif
