#include "client/formats/integers.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/error.h"

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

#define MISFIT "%.*Lg does not fit %s, whose values are the whole numbers %.0Lf..%.0Lf"

union word {
    double word;
    uint64_t bits;
};

const struct integer_type *integer_type_of(lk_element element)
{
    static const struct integer_type types[] = {
        [LK_U8] = {"u8", "u1", 1, 0, UINT8_MAX},    [LK_I32] = {"i32", "i4", 4, INT32_MIN, INT32_MAX},
        [LK_U32] = {"u32", "u4", 4, 0, UINT32_MAX}, [LK_I64] = {"i64", "i8", 8, INT64_MIN, INT64_MAX},
        [LK_U64] = {"u64", "u8", 8, 0, UINT64_MAX},
    };
    return element >= LK_U8 && element <= LK_U64 ? &types[element] : NULL;
}

long double word_value(double word, const struct integer_type *type)
{
    uint64_t bits = (union word){word}.bits;
    return type->least < 0 ? (long double)(int64_t)bits : (long double)bits;
}

/* Where a narrower element's bytes lie within a word. */
static size_t offset_of(const struct integer_type *type)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(double) - type->bytes : 0;
}

void word_to_element(double word, const struct integer_type *type, void *element)
{
    memcpy(element, (const char *)&word + offset_of(type), type->bytes);
}

double word_from_element(const void *element, const struct integer_type *type)
{
    uint64_t bits = 0, sign = (uint64_t)-type->least;
    memcpy((char *)&bits + offset_of(type), element, type->bytes);
    return (union word){.bits = (bits ^ sign) - sign}.word;
}

static bool make_word(long double number, const struct integer_type *type, double *word)
{
    if (!(number >= type->least && number <= type->most) || number != floorl(number))
        return false;
    *word = (union word){.bits = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number}.word;
    return true;
}

/* Enough for any integer, and too few to show how a small number was rounded. */
static int digits_for(long double number)
{
    return fabsl(number) < 1e9 ? DBL_DIG + 1 : 20;
}

bool word_from_number(struct input *input, long double number, double *word)
{
    const struct integer_type *type = input->integers;
    return make_word(number, type, word) ||
           INPUT_FAIL(input, MISFIT, digits_for(number), number, type->name, type->least, type->most);
}

/* strtold() stops at Fortran's exponent, whose numbers were doubles anyway. */
bool word_from_text(struct input *input, const char *text, double *word)
{
    char *end = NULL;
    long double number = strtold(text, &end);
    return word_from_number(input, (*end | ' ') == 'd' ? *word : number, word);
}

bool words_convert(struct array *array, lk_element from, const struct integer_type *to, const char *name,
                   struct format_error *error)
{
    const struct integer_type *type = integer_type_of(from);
    long double exact = ldexpl(1, from == LK_F32 ? FLT_MANT_DIG : DBL_MANT_DIG);
    for (size_t i = 0; i < array->length; i++) {
        long double number = type ? word_value(array->values[i], type) : array->values[i];
        if (!make_word(number, to, &array->values[i]))
            return FAIL(error, name, MISFIT, digits_for(number), number, to->name, to->least, to->most);
        if (!type && fabsl(number) >= exact)
            return FAIL(error, name,
                        "%.0Lf was held as a real number, and may have been rounded: give it in a .npy, .csv "
                        "or .txt file",
                        number);
    }
    return true;
}
