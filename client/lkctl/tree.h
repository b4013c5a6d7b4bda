/* The tree of a breadth-first search as CSV: a row "vertex,depth,parent" for each vertex that it reached. */
#ifndef LKCTL_TREE_H
#define LKCTL_TREE_H

#include "client/lkctl/numbering.h"

bool tree_check_path(const char *path, struct format_error *error);

/* The file appears whole or not at all. */
bool tree_save(const char *path, const struct numbering *numbering, const int32_t *depths,
               const int32_t *parents, struct format_error *error);

#endif
