#include "client/lkctl/values.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/duration.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

static bool parse_real(const char *text, void *field)
{
    char *end = NULL;
    double value = *(double *)field = strtod(text, &end);
    return end > text && *end == '\0' && isfinite(value);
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

const char *precision_name(lk_element precision)
{
    return precision == LK_F32 ? "single" : "double";
}

static bool parse_precision(const char *text, void *field)
{
    lk_element precision = *(lk_element *)field = strcmp(text, precision_name(LK_F32)) == 0 ? LK_F32 : LK_F64;
    return strcmp(text, precision_name(precision)) == 0;
}

static bool parse_object_type(const char *text, void *field)
{
    bool array = strcmp(text, "array") == 0;
    *(enum object_type *)field = array ? OBJECT_ARRAY : OBJECT_MATRIX;
    return array || strcmp(text, "matrix") == 0;
}

const struct value_type text_type = {"a name", parse_text};
const struct value_type real_type = {"a finite number, such as -0.5", parse_real};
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
const struct value_type object_type = {"matrix or array", parse_object_type};
