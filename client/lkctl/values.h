/* The types of value on the command line, and how each is read. */
#ifndef LKCTL_VALUES_H
#define LKCTL_VALUES_H

#include <stdbool.h>

#include "client/formats/formats.h"
#include "client/formats/shape.h"
#include "client/lk.h"

struct value_type {
    const char *expected; /* completes "--option takes ..." */
    bool (*parse)(const char *text, void *field);
};

/* More than any card has. */
#define MAX_WORKERS 1024

struct worker_list {
    unsigned count, numbers[MAX_WORKERS];
};

struct scalar {
    double real, imag;
};

enum { MAX_GRID_AXES = 3 };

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
extern const struct value_type text_type, source_type; /* const char * */
extern const struct value_type time_type;              /* double, in microseconds */
extern const struct value_type scalar_type;            /* struct scalar */
extern const struct value_type count_type, id_type, priority_type, sms_type, core_type,
    depth_type;                                /* int64_t */
extern const struct value_type workers_type;   /* struct worker_list */
extern const struct value_type vertices_type;  /* struct id_list */
extern const struct value_type precision_type; /* lk_element */
extern const struct value_type format_type;    /* lk_format */
extern const struct value_type content_type;   /* enum content */
extern const struct value_type shape_type;     /* struct shape */
extern const struct value_type spacing_type;   /* struct spacing_list */
extern const struct value_type shift_type;     /* double */
extern const struct value_type boundary_type;  /* struct boundary_list */
extern const struct value_type grid_type;      /* lk_grid */
extern const struct value_type method_type;    /* lk_method */
extern const struct value_type transform_type; /* lk_transform */

/* As --as spells them, indexed by enum content. NULL ends it. */
extern const char *const content_names[];

/* "single" or "double", as --precision spells it. */
const char *precision_name(lk_element precision);

#endif
