/* Inputs made from a few characters, such as "grid:64x64". The same text gives the same bits everywhere. */
#ifndef FORMATS_GENERATE_H
#define FORMATS_GENERATE_H

#include "client/formats/grid.h"

/* Whether the source starts with a generator's name and a colon. The others need that. */
bool generate_knows(const char *source);

bool generate_has_matrix(const char *source);
bool generate_sparse(const char *source, struct sparse *matrix, struct format_error *error);
bool generate_graph(const char *source, struct digraph *graph, struct format_error *error);
bool generate_array(const char *source, struct array *array, struct format_error *error);
bool generate_grid(const char *source, struct grid *grid, struct format_error *error);

/* x and y for each city. */
bool generate_cities(const char *source, struct array *points, struct format_error *error);

#endif
