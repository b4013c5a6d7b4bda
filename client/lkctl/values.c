#include "client/lkctl/values.h"

#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "client/choices.h"
#include "client/formats/decimal.h"
#include "protocol/address.h"
#include "protocol/cause.h"
#include "protocol/duration.h"
#include "protocol/element.h"

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

bool value_take_real(const char **text, double *value)
{
    char *copy = strndupa(*text, strcspn(*text, ",:")), *end = decimal_read(copy, value);
    *text += end - copy;
    return end > copy && isfinite(*value);
}

static bool is_imaginary_unit(const char *text)
{
    return strcasecmp(text, "i") == 0 || strcasecmp(text, "j") == 0;
}

/* Such as "-2i", or "+j". */
static bool parse_imaginary(const char *text, double *value)
{
    *value = *text == '-' ? -1 : 1;
    return is_imaginary_unit(text + (*text == '-' || *text == '+')) ||
           (value_take_real(&text, value) && is_imaginary_unit(text));
}

static bool parse_scalar(const char *text, void *field)
{
    struct scalar *scalar = field;
    scalar->real = 0;
    if (parse_imaginary(text, &scalar->imag))
        return true;
    scalar->imag = 0;
    if (!value_take_real(&text, &scalar->real))
        return false;
    return *text == '\0' || ((*text == '+' || *text == '-') && parse_imaginary(text, &scalar->imag));
}

static bool parse_time(const char *text, void *field)
{
    return duration_parse(text, field);
}

bool value_take_integer(const char **text, int64_t *value)
{
    const char *start = *text;
    char *end = NULL;
    errno = 0;
    *value = strtoll(start, &end, 10);
    *text = end;
    return end > start && errno == 0;
}

static bool parse_integer(const struct value_type *type, const char *text, int64_t *value)
{
    int64_t number = 0;
    bool taken = value_take_integer(&text, &number);
    *value = number == 0 && type->zero_is_none ? LK_NONE : number;
    return taken && *text == '\0' && number >= type->integers.least && number <= type->integers.most;
}

static bool parse_real(const struct value_type *type, const char *text, double *value)
{
    double number = 0;
    bool taken = value_take_real(&text, &number);
    *value = number == 0 && type->zero_is_none ? LK_NONE : number;
    return taken && *text == '\0' && number >= type->reals.least && number <= type->reals.most;
}

const char *precision_name(lk_element precision)
{
    return precision == LK_F32 ? "single" : "double";
}

static bool parse_precision(const char *text, void *field)
{
    lk_element precision = *(lk_element *)field =
        strcasecmp(text, precision_name(LK_F32)) == 0 ? LK_F32 : LK_F64;
    return strcasecmp(text, precision_name(precision)) == 0;
}

bool value_take_choice(const char **text, const char *ends, const char *const *names, int *choice)
{
    const char *word = *text;
    size_t length = strcspn(word, ends);
    *text += length;
    for (*choice = 0; names[*choice]; ++*choice)
        if (strlen(names[*choice]) == length && strncasecmp(word, names[*choice], length) == 0)
            return true;
    return false;
}

static bool parse_element(const char *text, void *field)
{
    int element = 0;
    bool known = value_take_choice(&text, "", element_names, &element);
    *(lk_element *)field = (lk_element)element;
    return known && element >= LK_I32 && element <= LK_F64;
}

const char *const content_names[] = {
    [CONTENT_MATRIX] = "matrix", [CONTENT_GRAPH] = "graph", [CONTENT_ARRAY] = "array", NULL};

_Static_assert(sizeof(lk_format) == sizeof(int), "a choice is stored as an int, whatever its enum");

bool value_parse(const struct value_type *type, const char *text, void *field)
{
    if (type->parse)
        return type->parse(text, field);
    if (type->names)
        return value_take_choice(&text, "", type->names, field);
    return type->integers.most ? parse_integer(type, text, field) : parse_real(type, text, field);
}

const char *value_advice(const struct value_type *type, const char *text, void *field)
{
    char *pointed = strdupa(text);
    for (char *comma = pointed; (comma = strchr(comma, ',')); comma++)
        if (is_digit(comma[1]))
            *comma = '.';
    return value_parse(type, pointed, field) ? ": " DECIMAL_COMMA_ADVICE : "";
}

const struct value_type text_type = {"a name", .parse = parse_text};
const struct value_type source_type = {"a file, -, a loaded @NAME or a generator", .parse = parse_text};
const struct value_type allow_type = {"users and groups, such as alice:50,@robots", .parse = parse_text};
const struct value_type scalar_type = {"a finite number, such as -0.5 or 1+2i", .parse = parse_scalar};
const struct value_type time_type = {DURATION_EXPECTED, .parse = parse_time};
const struct value_type precision_type = {"single or double", .parse = parse_precision};
const struct value_type element_type = {"i32, u32, i64, u64, f32 or f64", .parse = parse_element};

const struct value_type count_type = {"a whole number from 1 up", .integers = {1, INT64_MAX}};
const struct value_type id_type = {"a number that `lkctl jobs` shows", .integers = {1, INT64_MAX}};
const struct value_type priority_type = {
    "a whole number from -" TEXT_OF(LK_MAX_PRIORITY) " to " TEXT_OF(LK_MAX_PRIORITY),
    .integers = {-LK_MAX_PRIORITY, LK_MAX_PRIORITY}};
/* The daemon knows how many there are, and its refusal says so. */
const struct value_type sms_type = {"a number of SMs, from 1 up", .integers = {1, INT_MAX}};
const struct value_type core_type = {"the number of a core, counted from 0",
                                     .integers = {0, CPU_SETSIZE - 1}};
const struct value_type gpu_type = {"the number of a GPU, from 0 to 63", .integers = {0, MAX_GPUS - 1}};
_Static_assert(MAX_GPUS == 64, "gpu_type spells the limit out");
const struct value_type depth_type = {"a whole number from 0 to 2147483647", .integers = {0, INT32_MAX}};
const struct value_type steps_type = {"a whole number from 1 to 2147483647", .integers = {1, INT32_MAX}};

const struct value_type real_type = {"a finite number without a unit, such as 0.01",
                                     .reals = {-DBL_MAX, DBL_MAX}};
const struct value_type nonnegative_type = {"a finite number from 0 up", .reals = {0, DBL_MAX}};
const struct value_type positive_type = {"a finite number above 0, such as 1e-8",
                                         .reals = {DBL_MIN, DBL_MAX}};

const struct value_type format_type = {"auto, csr or coo", .names = format_names};
const struct value_type content_type = {"matrix, graph or array", .names = content_names};
const struct value_type grid_type = {"node or cell", .names = grid_names};
const struct value_type method_type = {"auto, transform, bcr2 or bcr4", .names = method_names};
const struct value_type transform_type = {"auto, fft or dense", .names = transform_names};
