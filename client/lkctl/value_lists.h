/* The types of value on the command line that have several parts. */
#ifndef LKCTL_VALUE_LISTS_H
#define LKCTL_VALUE_LISTS_H

#include "client/formats/shape.h"
#include "client/lkctl/values.h"
#include "protocol/worker_list.h"

enum { MAX_GRID_AXES = 3, MAX_OUTPUTS = 16 };

/* Each parse adds to it. */
struct text_list {
    int count;
    const char *texts[MAX_OUTPUTS];
};

/* Along each axis, from `begin` up to but without `end`. */
struct range {
    int axes;
    int64_t begin[LK_MAX_AXES], end[LK_MAX_AXES];
};

/* Each has one item for all axes, or one for each. */
struct spacing_list {
    int count;
    double steps[MAX_GRID_AXES];
};

struct boundary_list {
    int count;
    lk_boundary ends[MAX_GRID_AXES][2];
};

/* What a file calls a vertex. It is wide enough for any 64-bit number, signed or not. */
__extension__ typedef __int128 vertex_id;

/* Rising, and without repeats. Each parse adds to it, and the owner frees `ids`. */
struct id_list {
    size_t count;
    vertex_id *ids;
};

/* For qsort() and bsearch(). */
int id_compare(const void *left, const void *right);

/* Each line's comment gives the type of the field. */
extern const struct value_type workers_type;  /* struct worker_list */
extern const struct value_type vertices_type; /* struct id_list */
extern const struct value_type outputs_type;  /* struct text_list */
extern const struct value_type range_type;    /* struct range */
extern const struct value_type tile_type;     /* struct shape */
extern const struct value_type shape_type;    /* struct shape */
extern const struct value_type spacing_type;  /* struct spacing_list */
extern const struct value_type boundary_type; /* struct boundary_list */

#endif
