#include "client/lkctl/convert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

lk_element element_for(lk_element precision, bool is_complex)
{
    if (!is_complex)
        return precision;
    return precision == LK_F32 ? LK_C64 : LK_C128;
}

lk_element element_precision(lk_element element)
{
    return element == LK_F32 || element == LK_C64 ? LK_F32 : LK_F64;
}

static size_t numbers_in(const struct array *array)
{
    return array->is_complex ? 2 * array->length : array->length;
}

enum exit_status convert_check_single(const struct array *array, const char *source)
{
    for (size_t i = 0; i < numbers_in(array); i++)
        if (isfinite(array->values[i]) && isinf((float)array->values[i]))
            return FAIL_WITH(EXIT_USAGE, "%s: %g is too large for single precision: use double", source,
                             array->values[i]);
    return EXIT_DONE;
}

static void *make_single(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float value = (float)values[i];
        memcpy((char *)values + i * sizeof value, &value, sizeof value);
    }
    void *shrunk = reallocarray(values, count + 1, sizeof(float));
    return shrunk ? shrunk : values;
}

enum exit_status convert_to_elements(struct array *array, lk_element element, const char *source,
                                     void **elements)
{
    bool single = element_precision(element) == LK_F32;
    enum exit_status status = single ? convert_check_single(array, source) : EXIT_DONE;
    if (!status && element_is_complex(element) && !array->is_complex && !array_make_complex(array))
        status = FAIL_WITH(EXIT_REFUSED, "%s: out of memory", source);
    if (status)
        return status;
    *elements = single ? make_single(array->values, numbers_in(array)) : array->values;
    *array = (struct array){0};
    return EXIT_DONE;
}

/* Going from the end overwrites only what has been read. */
#define WIDENER(type)                                                        \
    static void widen_##type(double *values, size_t count)                   \
    {                                                                        \
        for (size_t i = count; i-- > 0;) {                                   \
            type value;                                                      \
            memcpy(&value, (char *)values + i * sizeof value, sizeof value); \
            values[i] = (double)value;                                       \
        }                                                                    \
    }

WIDENER(uint8_t)
WIDENER(int32_t)
WIDENER(uint32_t)
WIDENER(int64_t)
WIDENER(uint64_t)
WIDENER(float)

void convert_from_elements(struct array *array, lk_element element)
{
    static void (*const wideners[])(double *, size_t) = {
        [LK_U8] = widen_uint8_t,  [LK_I32] = widen_int32_t,  [LK_U32] = widen_uint32_t,
        [LK_I64] = widen_int64_t, [LK_U64] = widen_uint64_t, [LK_F32] = widen_float,
        [LK_C64] = widen_float,
    };
    if ((size_t)element < sizeof wideners / sizeof *wideners && wideners[element])
        wideners[element](array->values, numbers_in(array));
}
