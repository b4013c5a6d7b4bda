#include "client/formats/ndarray.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/decimal.h"
#include "client/formats/integers.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

enum {
    MAGIC_BYTES = sizeof NDARRAY_MAGIC - 1,
    MAX_HEADER_BYTES = 10000, /* NumPy's own limit for untrusted files */
    PIECE = 1024,             /* elements decoded at a time */
};

static uint64_t load_bits(const unsigned char *bytes, size_t count, bool big_endian)
{
    uint64_t bits = 0;
    if (!big_endian && !HOST_IS_BIG_ENDIAN && count == sizeof(uint64_t)) {
        memcpy(&bits, bytes, sizeof(uint64_t));
        return bits;
    }
    for (size_t i = 0; i < count; i++)
        bits = bits << 8 | bytes[big_endian ? i : count - 1 - i];
    return bits;
}

static int64_t load_integer(const struct ndarray *header, const unsigned char *bytes)
{
    uint64_t bits = load_bits(bytes, header->bytes, header->big_endian);
    uint64_t sign = header->kind == 'i' ? UINT64_C(1) << (8 * header->bytes - 1) % 64 : 0;
    return (int64_t)((bits ^ sign) - sign);
}

static double from_half(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static double load_real(const unsigned char *bytes, size_t count, bool big_endian)
{
    if (count > sizeof(double)) {
        long double value = 0;
        memcpy(&value, bytes, sizeof value);
        return (double)value;
    }
    uint64_t bits = load_bits(bytes, count, big_endian);
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return count == sizeof(double) ? wide.value : count == sizeof(float) ? narrow.value : from_half(bits);
}

static bool read_text(struct input *input, char text[MAX_HEADER_BYTES + 1])
{
    unsigned char start[MAGIC_BYTES + 2], size[4];
    if (input_read(input, start, sizeof start) != sizeof start ||
        memcmp(start, NDARRAY_MAGIC, MAGIC_BYTES) != 0)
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
    text[bytes] = '\0';
    return input_read(input, text, bytes) == bytes || INPUT_FAIL(input, "the file ends within its header");
}

/* Where the key's value starts in the header, or "". */
static const char *value_of(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " ") : "";
}

static bool parse_type(struct input *input, const char *text, struct ndarray *header)
{
    /* f16 and c32 are the long double of the machine that wrote them, which NumPy too takes for its own. */
    static const char *const types[] = {"f16", "f8", "f4", "f2", "c32", "c16", "c8", "i8", "i4",
                                        "i2",  "i1", "u8", "u4", "u2",  "u1",  "b1", "S3", "U3"};
    char order = '\0', type[8];
    if (sscanf(text, "%*1['\"]%c%7[^'\"]", &order, type) != 2 || !strchr("<>|", order))
        return INPUT_FAIL(input, "the header names no plain element type: save a plain array of numbers");
    header->kind = type[0];
    header->bytes = strtoul(type + 1, NULL, 10) * (type[0] == 'U' ? 4 : 1);
    header->big_endian = order == '>';
    bool is_long = strcmp(type, "f16") == 0 || strcmp(type, "c32") == 0;
    if (!is_long || (sizeof(long double) == 16 && header->big_endian == HOST_IS_BIG_ENDIAN))
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            if (strcmp(type, types[i]) == 0)
                return true;
    return INPUT_FAIL(input, "elements of type %s are not supported: save real, complex or whole numbers",
                      type);
}

static bool parse_shape(struct input *input, const char *text, struct ndarray *header)
{
    if (*text != '(')
        return INPUT_FAIL(input, "the header's shape is malformed");
    snprintf(header->shape_text, sizeof header->shape_text, "%.*s)", (int)strcspn(text, ")"), text);
    header->length = 1;
    /* Python 2 wrote 3L. */
    for (const char *next = text + 1; *(next += strspn(next, " ,L")) != ')';) {
        char *end = NULL;
        errno = 0;
        uint64_t side = strtoull(next, &end, 10);
        if (!is_digit(*next) || errno != 0 || header->axes == NDARRAY_MAX_AXES ||
            __builtin_mul_overflow(header->length, side, &header->length))
            return INPUT_FAIL(input, "the header's shape is malformed");
        header->shape[header->axes++] = side;
        next = end;
    }
    return true;
}

bool ndarray_read_header(struct input *input, struct ndarray *header)
{
    char text[MAX_HEADER_BYTES + 1];
    *header = (struct ndarray){0};
    if (!read_text(input, text))
        return false;
    header->by_columns = *value_of(text, "fortran_order") == 'T';
    return parse_type(input, value_of(text, "descr"), header) &&
           parse_shape(input, value_of(text, "shape"), header);
}

/* Converts one element of the file, or refuses it. */
typedef bool decoder(struct input *input, const struct ndarray *header, const unsigned char *bytes,
                     void *item);

/* Gives the decoded elements, or NULL. Without `decode` they are only counted. */
static void *read_elements(struct input *input, const struct ndarray *header, decoder *decode,
                           size_t item_bytes)
{
    size_t capacity = 0;
    char *items = input_grow(input, NULL, 0, &capacity, item_bytes);
    for (size_t count = 0; !input->failed && count < header->length;) {
        size_t wanted = header->length - count < PIECE ? header->length - count : PIECE;
        const void *piece = NULL;
        size_t got = input_take(input, wanted * header->bytes, &piece) / header->bytes;
        if (got < wanted)
            input_blame(input, "the file ends after %zu of the %llu values that its header promises",
                        count + got, (unsigned long long)header->length);
        char *grown =
            decode && !input->failed ? input_grow(input, items, count + got, &capacity, item_bytes) : NULL;
        items = grown ? grown : items;
        for (size_t i = 0; grown && i < got; i++)
            if (!decode(input, header, (const unsigned char *)piece + i * header->bytes,
                        items + (count + i) * item_bytes))
                break;
        count += got;
    }
    char more = 0;
    if (!input->failed && input_read(input, &more, 1) != 0)
        input_blame(input, "more than the %llu values that its header promises",
                    (unsigned long long)header->length);
    if (!input->failed)
        return items;
    free(items);
    return NULL;
}

static bool decode_value(struct input *input, const struct ndarray *header, const unsigned char *bytes,
                         void *item)
{
    double *value = item;
    size_t width = width_of(header->kind == 'c'), part_bytes = header->bytes / width;
    if (header->kind == 'f' || header->kind == 'c') {
        for (size_t part = 0; part < width; part++)
            value[part] = load_real(bytes + part * part_bytes, part_bytes, header->big_endian);
        return !input->integers || width == COMPLEX || word_from_number(input, *value, value);
    }
    if (header->kind == 'S' || header->kind == 'U')
        return INPUT_FAIL(input, "the elements are strings: save real, complex or whole numbers");
    int64_t integer = load_integer(header, bytes);
    if (input->integers)
        return word_from_number(
            input, header->kind == 'i' ? (long double)integer : (long double)(uint64_t)integer, value);
    *value = header->kind == 'i' ? (double)integer : (double)(uint64_t)integer;
    return true;
}

static bool decode_int64(struct input *input, const struct ndarray *header, const unsigned char *bytes,
                         void *item)
{
    if (header->kind != 'i' && header->kind != 'u')
        return INPUT_FAIL(input, "the elements are not whole numbers");
    *(int64_t *)item = load_integer(header, bytes);
    return header->kind == 'i' || *(int64_t *)item >= 0 || INPUT_FAIL(input, "an element is 2^63 or more");
}

static bool decode_index(struct input *input, const struct ndarray *header, const unsigned char *bytes,
                         void *item)
{
    int64_t index = 0;
    if (!decode_int64(input, header, bytes, &index))
        return false;
    *(int32_t *)item = (int32_t)index;
    return (index >= 0 && index < CSR_MAX_SIDE) ||
           INPUT_FAIL(input, "index %lld is outside 0..%d", (long long)index, CSR_MAX_SIDE - 1);
}

bool ndarray_read_values(struct input *input, const struct ndarray *header, struct array *array)
{
    bool is_complex = header->kind == 'c';
    double *values = read_elements(input, header, decode_value, width_of(is_complex) * sizeof(double));
    *array = (struct array){values ? header->length : 0, values, is_complex};
    return values;
}

bool ndarray_read_int64(struct input *input, const struct ndarray *header, int64_t **integers)
{
    *integers = read_elements(input, header, decode_int64, sizeof **integers);
    return *integers;
}

bool ndarray_read_indices(struct input *input, const struct ndarray *header, int32_t **indices)
{
    *indices = read_elements(input, header, decode_index, sizeof **indices);
    return *indices;
}

bool ndarray_skip(struct input *input, const struct ndarray *header)
{
    free(read_elements(input, header, NULL, 1));
    return !input->failed;
}

void ndarray_make_header(char header[NDARRAY_HEADER_BYTES], const char *type, const char *shape)
{
    enum { PREFIX = MAGIC_BYTES + 4, REST = NDARRAY_HEADER_BYTES - PREFIX };
    char order = *type == 'S' ? '|' : HOST_IS_BIG_ENDIAN ? '>' : '<';
    int used = snprintf(header, NDARRAY_HEADER_BYTES,
                        "%s%c%c%c%c{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }", NDARRAY_MAGIC,
                        1, 0, REST, 0, order, type, shape);
    memset(header + used, ' ', (size_t)(NDARRAY_HEADER_BYTES - used));
    header[NDARRAY_HEADER_BYTES - 1] = '\n';
}

const char *ndarray_type(lk_element precision, bool is_complex)
{
    static const char *const types[2][2] = {{"f8", "c16"}, {"f4", "c8"}};
    const struct integer_type *integers = integer_type_of(precision);
    return integers ? integers->numpy_name : types[precision == LK_F32][is_complex];
}
