/* NumPy's .npy, versions 1 to 3: a magic string, a header in Python's syntax, and the raw elements. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/format.h"

#define MAGIC "\223NUMPY"

enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    MAX_HEADER_BYTES = 10000, /* NumPy's own limit for untrusted files */
    HEADER_ALIGNMENT = 64,
};

struct layout {
    char kind; /* 'f', 'i', 'u' or 'b' */
    size_t width;
    bool big_endian;
    uint64_t length;
};

static uint64_t load_bits(const unsigned char *bytes, size_t width, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < width; i++)
        bits = bits << 8 | bytes[big_endian ? i : width - 1 - i];
    return bits;
}

static void write_little_endian(FILE *file, uint64_t bits, size_t width)
{
    for (size_t i = 0; i < width; i++)
        putc_unlocked((int)(bits >> 8 * i & 0xFF), file);
}

union single_bits {
    uint32_t bits;
    float value;
};

union double_bits {
    uint64_t bits;
    double value;
};

static double decode(const struct layout *layout, const unsigned char *bytes)
{
    uint64_t bits = load_bits(bytes, layout->width, layout->big_endian);
    if (layout->kind == 'f')
        return layout->width == sizeof(float) ? (union single_bits){.bits = (uint32_t)bits}.value
                                              : (union double_bits){.bits = bits}.value;
    uint64_t sign = UINT64_C(1) << (8 * layout->width - 1);
    return layout->kind == 'i' ? (double)(int64_t)((bits ^ sign) - sign) : (double)bits;
}

static bool read_header(struct input *input, char header[MAX_HEADER_BYTES + 1])
{
    unsigned char start[MAGIC_BYTES + 2], size[4];
    if (input_read(input, start, sizeof start) != sizeof start || memcmp(start, MAGIC, MAGIC_BYTES) != 0)
        return INPUT_FAIL(input, "not a NumPy file: write it with numpy.save()");
    int version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return INPUT_FAIL(input, ".npy version %d is not one of 1 to 3", version);
    size_t width = version == 1 ? 2 : 4;
    if (input_read(input, size, width) != width)
        return INPUT_FAIL(input, "the file ends within its header");
    uint64_t bytes = load_bits(size, width, false);
    if (bytes > MAX_HEADER_BYTES)
        return INPUT_FAIL(input, "the header is longer than %d bytes", MAX_HEADER_BYTES);
    header[bytes] = '\0';
    return input_read(input, header, bytes) == bytes || INPUT_FAIL(input, "the file ends within its header");
}

/* Where the key's value starts in the header, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " ") : "";
}

static bool parse_type(struct input *input, const char *text, struct layout *layout)
{
    static const char *const types[] = {"f8", "f4", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1", "b1"};
    char order = '\0', type[8];
    if (sscanf(text, "%*1['\"]%c%7[^'\"]", &order, type) != 2 || !strchr("<>|", order))
        return INPUT_FAIL(input, "the header names no plain element type: save a plain array of numbers");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(type, types[i]) != 0)
            continue;
        *layout =
            (struct layout){.kind = type[0], .width = (size_t)(type[1] - '0'), .big_endian = order == '>'};
        return true;
    }
    return INPUT_FAIL(input, "elements of type %s are not supported: save float64, float32 or integers",
                      type);
}

/* With one axis longer than 1, C order and Fortran order are the same. */
static bool parse_shape(struct input *input, const char *text, uint64_t *length)
{
    if (*text != '(')
        return INPUT_FAIL(input, "the header has no shape");
    *length = 1;
    /* Python 2 wrote an L after each number. */
    for (const char *next = text + 1; *(next += strspn(next, ", L")) != ')';) {
        char *end = NULL;
        errno = 0;
        uint64_t side = strtoull(next, &end, 10);
        if (!isdigit((unsigned char)*next) || errno != 0)
            return INPUT_FAIL(input, "the header's shape is malformed");
        if (side != 1 && *length != 1)
            return INPUT_FAIL(input, "the shape is %.*s), but a vector has one column or one row",
                              (int)strcspn(text, ")"), text);
        *length *= side;
        next = end;
    }
    return true;
}

static bool read_array(struct input *input, struct array *array)
{
    char header[MAX_HEADER_BYTES + 1];
    struct layout layout;
    if (!read_header(input, header) || !parse_type(input, value_of(header, "descr"), &layout) ||
        !parse_shape(input, value_of(header, "shape"), &layout.length))
        return false;
    unsigned char bytes[sizeof(double)];
    for (size_t capacity = 0; array->length < layout.length;) {
        if (input_read(input, bytes, layout.width) != layout.width)
            return INPUT_FAIL(input, "the file ends after %zu of the %llu values that its header promises",
                              array->length, (unsigned long long)layout.length);
        if (!input_append(input, array, &capacity, decode(&layout, bytes)))
            return false;
    }
    if (input_read(input, bytes, 1) != 0)
        return INPUT_FAIL(input, "more than the %zu values that its header promises", array->length);
    return !input->failed;
}

static void write_array(FILE *file, const struct array *array, lk_element precision)
{
    size_t width = precision == LK_F32 ? sizeof(float) : sizeof(double);
    char header[2 * HEADER_ALIGNMENT];
    snprintf(header, sizeof header, "{'descr': '<f%zu', 'fortran_order': False, 'shape': (%zu,), }", width,
             array->length);
    int padded = 2 * HEADER_ALIGNMENT - MAGIC_BYTES - 4;
    fprintf(file, "%s%c%c", MAGIC, 1, 0);
    write_little_endian(file, (uint64_t)padded, 2);
    fprintf(file, "%-*s\n", padded - 1, header);
    for (size_t i = 0; i < array->length; i++) {
        double value = array->values[i];
        write_little_endian(file,
                            precision == LK_F32 ? (union single_bits){.value = (float)value}.bits
                                                : (union double_bits){.value = value}.bits,
                            width);
    }
}

static bool recognises(const char *start)
{
    return strncmp(start, MAGIC, MAGIC_BYTES) == 0;
}

const struct format format_npy = {recognises, NULL, read_array, write_array};
