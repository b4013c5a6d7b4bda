#include "client/lkctl/value_lists.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/choices.h"

static bool parse_workers(const char *text, void *field)
{
    return worker_list_parse(text, field);
}

int id_compare(const void *left, const void *right)
{
    vertex_id a = *(const vertex_id *)left, b = *(const vertex_id *)right;
    return (a > b) - (a < b);
}

static bool take_id(const char **text, vertex_id *id)
{
    const char *start = *text + strspn(*text, " \t");
    if (!isdigit((unsigned char)start[*start == '-' || *start == '+']))
        return false;
    char *end = NULL;
    errno = 0;
    *id = *start == '-' ? (vertex_id)strtoll(start, &end, 10) : (vertex_id)strtoull(start, &end, 10);
    *text = end;
    return errno == 0;
}

static void sort_without_repeats(struct id_list *list)
{
    qsort(list->ids, list->count, sizeof *list->ids, id_compare);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || list->ids[i] != list->ids[kept - 1])
            list->ids[kept++] = list->ids[i];
    list->count = kept;
}

static bool parse_vertices(const char *text, void *field)
{
    struct id_list *list = field;
    /* Each id but the last takes at least a digit and a comma. */
    vertex_id *ids = reallocarray(list->ids, list->count + strlen(text) / 2 + 1, sizeof *ids);
    if (!ids)
        return false;
    list->ids = ids;
    for (vertex_id id; take_id(&text, &id); text++) {
        ids[list->count++] = id;
        if (*text != ',') {
            sort_without_repeats(list);
            return *text == '\0';
        }
    }
    return false;
}

static bool parse_shape(const char *text, void *field)
{
    struct shape *shape = field;
    return shape_parse(text, shape) && shape->axes > 1;
}

static bool parse_output(const char *text, void *field)
{
    struct text_list *list = field;
    return list->count < MAX_OUTPUTS && value_parse(&text_type, text, &list->texts[list->count++]);
}

/* Such as "64" or "1:63". */
static bool take_span(const char **text, int64_t *begin, int64_t *end)
{
    *begin = 0;
    bool taken = value_take_integer(text, end);
    if (taken && **text == ':') {
        ++*text;
        *begin = *end;
        taken = value_take_integer(text, end);
    }
    return taken && *begin < *end;
}

static bool parse_range(const char *text, void *field)
{
    struct range *range = field;
    for (int axis = 0; axis < LK_MAX_AXES && take_span(&text, &range->begin[axis], &range->end[axis]);
         text++) {
        range->axes = ++axis;
        if (*text != ',' && *text != 'x' && *text != 'X')
            return *text == '\0';
    }
    return false;
}

static bool parse_tile(const char *text, void *field)
{
    struct shape *shape = field;
    return shape_parse(text, shape) && shape->axes <= LK_MAX_AXES;
}

static bool parse_spacing(const char *text, void *field)
{
    struct spacing_list *list = field;
    list->count = 0;
    for (double step; list->count < MAX_GRID_AXES && value_take_real(&text, &step) && step > 0; text++) {
        list->steps[list->count++] = step;
        if (*text != ',')
            return *text == '\0';
    }
    return false;
}

static bool take_ends(const char **text, lk_boundary ends[2])
{
    int low = 0, high = 0;
    *text += strspn(*text, " ");
    bool known = value_take_choice(text, ":,", boundary_names, &low);
    high = low;
    if (known && **text == ':') {
        ++*text;
        known = value_take_choice(text, ",", boundary_names, &high);
    }
    ends[0] = (lk_boundary)low;
    ends[1] = (lk_boundary)high;
    return known && (low == LK_PERIODIC) == (high == LK_PERIODIC);
}

static bool parse_boundary(const char *text, void *field)
{
    struct boundary_list *list = field;
    for (list->count = 0; list->count < MAX_GRID_AXES && take_ends(&text, list->ends[list->count++]); text++)
        if (*text == '\0')
            return true;
    return false;
}

const struct value_type workers_type = {WORKER_LIST_EXPECTED, .parse = parse_workers};
const struct value_type vertices_type = {"vertices by their 64-bit numbers in the file, such as 1 or 3,17",
                                         .parse = parse_vertices};
const struct value_type shape_type = {"two to four sides from 1 up, such as 64x32", .parse = parse_shape};
const struct value_type outputs_type = {"a file's name, and at most 16 of them", .parse = parse_output};
_Static_assert(MAX_OUTPUTS == 16, "outputs_type spells the limit out");
const struct value_type range_type = {
    "one to three axes that each have a point, such as 4096, 64x64 or 1:63,1:63", .parse = parse_range};
const struct value_type tile_type = {"one to three sides from 1 up, such as 256 or 8x32",
                                     .parse = parse_tile};
const struct value_type spacing_type = {"a finite number above 0, or one for each axis as in 0.1,0.25",
                                        .parse = parse_spacing};
const struct value_type boundary_type = {
    "dirichlet, neumann, periodic, dirichlet:neumann or neumann:dirichlet, or one of those for each axis as "
    "in periodic,neumann",
    .parse = parse_boundary};
