/* What the built-in kinds call the choices in lk.h. Only names travel, so the daemon has its own numbers. */
#ifndef CLIENT_CHOICES_H
#define CLIENT_CHOICES_H

#include <stddef.h>

/* Indexed by lk_format and lk_transpose. Each ends with NULL. */
static const char *const format_names[] = {"auto", "csr", "coo", NULL};
static const char *const transpose_names[] = {"no", "yes", "conjugate", NULL};

#endif
