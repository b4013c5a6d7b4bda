#include "tests/fuzz/notation.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "protocol/bounds.h"
#include "protocol/element.h"
#include "protocol/message.h"

/* The depth is past what lkd takes. The elements make several tiles for most kinds. */
enum { MOST_DEPTH = MAX_DEPTH + 4, MOST_ELEMENTS = 40000 };

struct reader {
    const char *at, *end;
    msgpack_zone *zone;
};

static void *allocate(struct reader *reader, size_t bytes)
{
    /* A zone aligns only to an int. */
    char *memory = msgpack_zone_malloc(reader->zone, bytes + sizeof(double));
    require(memory);
    return memory + -(uintptr_t)memory % sizeof(double);
}

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static msgpack_object text_of(const char *text, size_t length)
{
    return (msgpack_object){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)length, text}};
}

static msgpack_object read_quoted(struct reader *reader)
{
    char *text = allocate(reader, (size_t)(reader->end - reader->at));
    size_t length = 0;
    for (char c; reader->at < reader->end && (c = *reader->at++) != '"'; text[length++] = c)
        if (c == '\\' && reader->at < reader->end && (c = *reader->at++) == 'n')
            c = '\n';
    return text_of(text, length);
}

static msgpack_object read_word(struct reader *reader)
{
    const char *start = reader->at;
    while (reader->at < reader->end && !is_among(*reader->at, " \n\"[]{}<>()"))
        reader->at++;
    msgpack_object text = text_of(start, (size_t)(reader->at - start));
    char word[40] = "", *end = NULL;
    if (text.via.str.size >= sizeof word)
        return text;
    const char *word_end = mempcpy(word, start, text.via.str.size);
    errno = 0;
    uint64_t bits = *word == '-' ? (uint64_t)strtoll(word, &end, 10) : strtoull(word, &end, 10);
    if (end == word_end && !errno)
        return (msgpack_object){*word == '-' && bits ? MSGPACK_OBJECT_NEGATIVE_INTEGER
                                                     : MSGPACK_OBJECT_POSITIVE_INTEGER,
                                .via.u64 = bits};
    double real = strtod(word, &end);
    if (end == word_end)
        return (msgpack_object){MSGPACK_OBJECT_FLOAT64, .via.f64 = real};
    if (value_equals(&text, "true") || value_equals(&text, "false"))
        return (msgpack_object){MSGPACK_OBJECT_BOOLEAN, .via.boolean = *word == 't'};
    return value_equals(&text, "nil") ? (msgpack_object){.type = MSGPACK_OBJECT_NIL} : text;
}

/* Of a complex element, each part is one of these. */
struct number {
    uint64_t word;
    double real;
};

static size_t expand(msgpack_object_array values, struct number *numbers)
{
    size_t count = 0;
    for (size_t i = 1; i < values.size && count < MOST_ELEMENTS; i++) {
        bool repeats = value_equals(&values.ptr[i], "*"), ramps = value_equals(&values.ptr[i], "+");
        if (!repeats && !ramps) {
            numbers[count] = (struct number){word_at(values, i), 0};
            value_real(&values.ptr[i], &numbers[count++].real);
            continue;
        }
        size_t wanted = word_at(values, ++i) % (MOST_ELEMENTS + 1);
        for (size_t period = count; period > ramps && count < wanted; count++) {
            const struct number *last = &numbers[count - 1];
            numbers[count] =
                repeats ? numbers[count - period]
                        : (struct number){2 * last->word - last[-1].word, 2 * last->real - last[-1].real};
        }
    }
    return count;
}

static msgpack_object_ext pack_elements(struct reader *reader, msgpack_object_array values)
{
    static struct number numbers[MOST_ELEMENTS];
    int choice = value_choice(values.size ? values.ptr : NULL, element_names);
    lk_element element = choice < 0 ? LK_BYTES : (lk_element)choice;
    bool is_real = element == LK_F32 || element == LK_F64 || element_is_complex(element);
    size_t count = expand(values, numbers), size = element_size(element) >> element_is_complex(element);
    char *bytes = allocate(reader, count * size);
    for (size_t i = 0; i < count; i++) {
        float single = (float)numbers[i].real;
        const void *real = size == sizeof single ? (void *)&single : &numbers[i].real;
        memcpy(bytes + i * size, is_real ? real : &numbers[i].word, size);
    }
    return (msgpack_object_ext){(int8_t)element, (uint32_t)(count * size), bytes};
}

static msgpack_object enclose(struct reader *reader, char bracket, msgpack_object_array values)
{
    if (bracket == '[')
        return (msgpack_object){MSGPACK_OBJECT_ARRAY, .via.array = values};
    if (bracket == '{')
        return (msgpack_object){MSGPACK_OBJECT_MAP,
                                .via.map = {values.size / 2, (msgpack_object_kv *)values.ptr}};
    msgpack_object_ext elements = pack_elements(reader, values);
    return bracket == '(' ? (msgpack_object){MSGPACK_OBJECT_EXT, .via.ext = elements}
                          : (msgpack_object){MSGPACK_OBJECT_BIN, .via.bin = {elements.size, elements.ptr}};
}

static msgpack_object_array read_values(struct reader *reader, unsigned depth)
{
    msgpack_sbuffer values = {0};
    while (reader->at < reader->end) {
        char c = *reader->at++;
        if (depth && is_among(c, "]}>)"))
            break;
        msgpack_object value;
        if (is_among(c, "[{<(") && depth < MOST_DEPTH)
            value = enclose(reader, c, read_values(reader, depth + 1));
        else if (is_among(c, " \n[]{}<>()"))
            continue;
        else if (c == '"')
            value = read_quoted(reader);
        else
            reader->at--, value = read_word(reader);
        require(msgpack_sbuffer_write(&values, (char *)&value, sizeof value) == 0);
    }
    msgpack_object_array array = {values.size / sizeof *array.ptr, allocate(reader, values.size)};
    if (values.size)
        memcpy(array.ptr, values.data, values.size);
    msgpack_sbuffer_destroy(&values);
    return array;
}

msgpack_object_array notation_read(struct span text, msgpack_zone *zone)
{
    return read_values(&(struct reader){text.at, text.at + text.size, zone}, 0);
}

uint64_t word_at(msgpack_object_array values, size_t i)
{
    return i < values.size && value_real(&values.ptr[i], &(double){0}) ? values.ptr[i].via.u64 : 0;
}

struct span bytes_at(msgpack_object_array values, size_t i)
{
    if (i >= values.size || !value_is_text(&values.ptr[i]))
        return (struct span){"", 0};
    return (struct span){values.ptr[i].via.str.ptr, values.ptr[i].via.str.size};
}
