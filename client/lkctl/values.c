#include "client/lkctl/values.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "client/choices.h"
#include "protocol/duration.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

static bool take_real(const char **text, double *value)
{
    char *end = NULL;
    *value = strtod(*text, &end);
    bool taken = end > *text;
    *text = end;
    return taken && isfinite(*value);
}

static bool is_imaginary_unit(const char *text)
{
    return strcmp(text, "i") == 0 || strcmp(text, "j") == 0;
}

/* Such as "-2i", or "+j". */
static bool parse_imaginary(const char *text, double *value)
{
    *value = *text == '-' ? -1 : 1;
    return is_imaginary_unit(text + (*text == '-' || *text == '+')) ||
           (take_real(&text, value) && is_imaginary_unit(text));
}

static bool parse_scalar(const char *text, void *field)
{
    struct scalar *scalar = field;
    scalar->real = 0;
    if (parse_imaginary(text, &scalar->imag))
        return true;
    scalar->imag = 0;
    if (!take_real(&text, &scalar->real))
        return false;
    return *text == '\0' || ((*text == '+' || *text == '-') && parse_imaginary(text, &scalar->imag));
}

static bool parse_time(const char *text, void *field)
{
    return duration_parse(text, field);
}

static bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end > text && *end == '\0' && errno == 0 && *value >= least && *value <= most;
}

static bool parse_count(const char *text, void *field)
{
    return parse_integer(text, 1, INT64_MAX, field);
}

static bool parse_priority(const char *text, void *field)
{
    return parse_integer(text, -LK_MAX_PRIORITY, LK_MAX_PRIORITY, field);
}

/* The daemon knows how many there are, and its refusal says so. */
static bool parse_sms(const char *text, void *field)
{
    return parse_integer(text, 1, INT_MAX, field);
}

static bool parse_core(const char *text, void *field)
{
    return parse_integer(text, 0, CPU_SETSIZE - 1, field);
}

static bool parse_depth(const char *text, void *field)
{
    return parse_integer(text, 0, INT32_MAX, field);
}

static bool take_worker(const char **text, unsigned long *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end = NULL;
    *number = strtoul(*text, &end, 10);
    *text = end;
    return *number < MAX_WORKERS;
}

static bool take_range(const char **text, unsigned long *first, unsigned long *last)
{
    if (!take_worker(text, first))
        return false;
    *last = *first;
    if (**text != '-')
        return true;
    ++*text;
    return take_worker(text, last) && *last >= *first;
}

static bool parse_workers(const char *text, void *field)
{
    struct worker_list *list = field;
    bool listed[MAX_WORKERS] = {0};
    list->count = 0;
    for (unsigned long first, last; take_range(&text, &first, &last); text++) {
        for (unsigned long worker = first; worker <= last; worker++) {
            if (listed[worker])
                return false;
            listed[worker] = true;
            list->numbers[list->count++] = (unsigned)worker;
        }
        if (*text != ',')
            return *text == '\0';
    }
    return false;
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

const char *precision_name(lk_element precision)
{
    return precision == LK_F32 ? "single" : "double";
}

static bool parse_precision(const char *text, void *field)
{
    lk_element precision = *(lk_element *)field = strcmp(text, precision_name(LK_F32)) == 0 ? LK_F32 : LK_F64;
    return strcmp(text, precision_name(precision)) == 0;
}

/* Takes a name that one of the characters `ends` follows, or the end of the text. */
static bool take_choice(const char **text, const char *ends, const char *const *names, int *choice)
{
    const char *word = *text;
    size_t length = strcspn(word, ends);
    *text += length;
    for (*choice = 0; names[*choice]; ++*choice)
        if (strlen(names[*choice]) == length && strncmp(word, names[*choice], length) == 0)
            return true;
    return false;
}

const char *const content_names[] = {
    [CONTENT_MATRIX] = "matrix", [CONTENT_GRAPH] = "graph", [CONTENT_ARRAY] = "array", NULL};

#define CHOICE_PARSER(name, type)                                   \
    static bool parse_##name(const char *text, void *field)         \
    {                                                               \
        int choice = 0;                                             \
        bool known = take_choice(&text, "", name##_names, &choice); \
        *(type *)field = (type)choice;                              \
        return known;                                               \
    }

CHOICE_PARSER(format, lk_format)
CHOICE_PARSER(content, enum content)
CHOICE_PARSER(grid, lk_grid)
CHOICE_PARSER(method, lk_method)
CHOICE_PARSER(transform, lk_transform)

static bool parse_shape(const char *text, void *field)
{
    struct shape *shape = field;
    return shape_parse(text, shape) && shape->axes > 1;
}

static bool parse_shift(const char *text, void *field)
{
    double *shift = field;
    return take_real(&text, shift) && *text == '\0' && *shift >= 0;
}

static bool parse_spacing(const char *text, void *field)
{
    struct spacing_list *list = field;
    list->count = 0;
    for (double step; list->count < MAX_GRID_AXES && take_real(&text, &step) && step > 0; text++) {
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
    bool known = take_choice(text, ":,", boundary_names, &low);
    high = low;
    if (known && **text == ':') {
        ++*text;
        known = take_choice(text, ",", boundary_names, &high);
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

const struct value_type text_type = {"a name", parse_text};
const struct value_type source_type = {"a file, -, a loaded @NAME or a generator", parse_text};
const struct value_type scalar_type = {"a finite number, such as -0.5 or 1+2i", parse_scalar};
const struct value_type time_type = {DURATION_EXPECTED, parse_time};
const struct value_type count_type = {"a whole number from 1 up", parse_count};
const struct value_type id_type = {"a number that `lkctl jobs` shows", parse_count};
const struct value_type priority_type = {
    "a whole number from -" TEXT_OF(LK_MAX_PRIORITY) " to " TEXT_OF(LK_MAX_PRIORITY), parse_priority};
const struct value_type sms_type = {"a number of SMs, from 1 up", parse_sms};
const struct value_type core_type = {"the number of a core, counted from 0", parse_core};
const struct value_type workers_type = {
    "different numbers below " TEXT_OF(MAX_WORKERS) " or rising ranges of them, such as 0-3,8",
    parse_workers};
const struct value_type precision_type = {"single or double", parse_precision};
const struct value_type format_type = {"auto, csr or coo", parse_format};
const struct value_type content_type = {"matrix, graph or array", parse_content};
const struct value_type depth_type = {"a whole number from 0 to 2147483647", parse_depth};
const struct value_type vertices_type = {"vertices by their 64-bit numbers in the file, such as 1 or 3,17",
                                         parse_vertices};
const struct value_type shape_type = {"two to four sides from 1 up, such as 64x32", parse_shape};
const struct value_type spacing_type = {"a finite number above 0, or one for each axis as in 0.1,0.25",
                                        parse_spacing};
const struct value_type shift_type = {"a finite number from 0 up", parse_shift};
const struct value_type boundary_type = {
    "dirichlet, neumann, periodic, dirichlet:neumann or neumann:dirichlet, or one of those for each axis as "
    "in periodic,neumann",
    parse_boundary};
const struct value_type grid_type = {"node or cell", parse_grid};
const struct value_type method_type = {"auto, transform, bcr2 or bcr4", parse_method};
const struct value_type transform_type = {"auto, fft or dense", parse_transform};
