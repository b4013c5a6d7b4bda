/* What a file format supplies. A new one is a file and a row in the table of formats.c. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include <stdio.h>

#include "client/formats/grid.h"
#include "client/formats/input.h"
#include "client/formats/output.h"

/*
 * What a format cannot do is NULL. Readers get a zeroed result, which the caller frees if they fail. The
 * caller checks a writer's stream, and takes the cause of any other failure from errno.
 */
struct format {
    const char *name;
    bool (*recognises)(const struct input *input); /* by the start of the file */
    bool (*read_sparse)(struct input *input, struct sparse *matrix);
    bool (*read_graph)(struct input *input, struct digraph *graph);
    bool (*read_array)(struct input *input, struct array *array);
    bool (*read_grid)(struct input *input, struct grid *grid);
    /* A vector is a grid of one axis. */
    bool (*write_grid)(const struct output *output, const struct grid *grid, lk_element precision);
    bool (*write_sparse)(FILE *file, const struct sparse *matrix, lk_element precision);
};

extern const struct format format_dimacs, format_edges, format_heatmap, format_metis, format_mtx, format_npy,
    format_npz, format_tar, format_text;

/* As array_load(), from a file that is open. The caller frees the array, whatever the outcome. */
bool array_read(struct input *input, struct array *array);

/* By the extension, in any case. */
bool path_ends_in(const char *path, const char *extension);

/* Whether its extension is that of a matrix, a graph or an array. */
bool path_has_format(const char *path);
bool path_takes_array(const char *path);

/* METIS has no mark. This tells whether plain text starts like it, and unlike any list of edges. */
bool metis_is_likely(const struct input *input);

#endif
