#include "client/formats/own_type.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/decimal.h"
#include "client/formats/fields.h"
#include "client/formats/integers.h"

/* Below this a double holds every whole number. */
#define EXACT_BELOW 0x1p53

void own_type_set(struct input *input, lk_element element)
{
    if (!input->own)
        return;
    input->own->element = element;
    input->integers = integer_type_of(element);
}

bool own_type_make_real(struct input *input, struct array *earlier)
{
    if (!input->own || !input->integers)
        return true;
    for (size_t i = 0; i < earlier->length; i++) {
        long double number = word_value(earlier->values[i], input->integers);
        earlier->values[i] = (double)number;
        if (earlier->values[i] != number && !input->own->may_round)
            return INPUT_FAIL(input, "no type holds both this value and the earlier %.0Lf exactly: %s",
                              number, OWN_TYPE_ADVICE);
    }
    own_type_set(input, LK_F64);
    return true;
}

enum notation { AS_INTEGER, WITH_ZERO_FRACTION, AS_REAL };

static enum notation notation_of(const char *text)
{
    for (text += *text == '-' || *text == '+'; is_digit(*text);)
        text++;
    bool has_point = *text == '.';
    if (has_point)
        text += 1 + strspn(text + 1, "0");
    return *text != '\0' && !is_gap(*text) ? AS_REAL : has_point ? WITH_ZERO_FRACTION : AS_INTEGER;
}

static bool has_negative(const struct array *words, const struct integer_type *type)
{
    for (size_t i = 0; i < words->length; i++)
        if (word_value(words->values[i], type) < 0)
            return true;
    return false;
}

bool own_type_take(struct input *input, const char *text, struct array *earlier, double *value)
{
    if (!input->own)
        return !input->integers || word_from_text(input, text, value);
    enum notation notation = notation_of(text);
    /* No integer has the sign of -0. */
    if (notation == AS_REAL || (*value == 0 && signbit(*value)))
        return own_type_make_real(input, earlier);
    long double number = fabs(*value) < EXACT_BELOW ? *value : strtold(text, NULL);
    if (notation == AS_INTEGER && input->integers) {
        if (input->own->element == LK_I64 && number > INT64_MAX && !has_negative(earlier, input->integers))
            own_type_set(input, LK_U64);
        if (number >= input->integers->least && number <= input->integers->most)
            return word_from_number(input, number, value);
    }
    /* Past 64 bits, `number` may have been rounded too. */
    bool rounds = *value != number || (notation == AS_INTEGER && fabsl(number) > UINT64_MAX);
    if (rounds && !input->own->may_round)
        return INPUT_FAIL(input,
                          notation == AS_INTEGER
                              ? "no type holds %.40s exactly along with the other values: %s"
                              : "no real holds %.40s exactly: write it without a point, or %s",
                          text, OWN_TYPE_ADVICE);
    return own_type_make_real(input, earlier);
}
