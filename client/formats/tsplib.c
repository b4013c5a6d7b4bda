#include "client/formats/tsplib.h"

#include <ctype.h>
#include <string.h>

#include "client/formats/decimal.h"
#include "client/formats/fields.h"

#define SECTION "_SECTION"

static size_t word_length(const char *text)
{
    return strcspn(text, " \t;:=\r\n");
}

static bool starts_with_word(const char *text, const char *word)
{
    return word_length(text) == strlen(word) && strncasecmp(text, word, strlen(word)) == 0;
}

static bool starts_section(const char *text)
{
    size_t length = word_length(text);
    return length > strlen(SECTION) && starts_with_word(text + length - strlen(SECTION), SECTION);
}

bool tsplib_recognises(const struct input *input)
{
    for (char *line = skip_byte_order_mark(input->buffer); *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t;\r\n");
        if (starts_section(line) || starts_with_word(line, "DIMENSION"))
            return true;
    }
    return false;
}

/* Moves on to the next field, and tells whether there is one. */
static bool advance(struct tsplib *file)
{
    if (file->rest)
        file->rest = skip_gaps(file->rest);
    if (!file->rest || *file->rest == '\0')
        file->rest = file->input->failed ? NULL : fields_line(file->input, '#');
    return file->rest;
}

/* "inf" and "nan" are numbers. */
static bool starts_with_prose(char *text)
{
    double value = 0;
    return isalpha((unsigned char)*text) && decimal_read(text, &value) != text + word_length(text);
}

static bool at_numbers(struct tsplib *file)
{
    return advance(file) && !starts_with_prose(file->rest);
}

char *tsplib_field(struct tsplib *file)
{
    return at_numbers(file) ? fields_next(&file->rest) : NULL;
}

char *tsplib_line(struct tsplib *file)
{
    return at_numbers(file) ? strsep(&file->rest, "") : NULL;
}

static bool read_keyword(struct tsplib *file, const struct keyword *keyword, char *line, void *reader)
{
    char *rest = line + word_length(line);
    rest += strspn(rest, " \t;:=");
    file->keyword = keyword->name;
    if (starts_section(keyword->name)) {
        file->rest = rest;
        return keyword->read(reader, NULL);
    }
    char *value = fields_next(&rest);
    return value ? keyword->read(reader, value) : INPUT_FAIL(file->input, "%s has no value", keyword->name);
}

static bool skip_line(struct input *input, char *line)
{
    double value = 0;
    if (starts_section(line))
        return INPUT_FAIL(input, "%.*s is not supported: delete that section to do without it",
                          (int)word_length(line), line);
    if (!starts_with_prose(line) && decimal_read(line, &value) != line)
        return INPUT_FAIL(input, "numbers outside a section: a TSPLIB file has DIMENSION and a line such as "
                                 "NODE_COORD_SECTION above them");
    return true;
}

bool tsplib_read(struct tsplib *file, const struct keyword *keywords, void *reader)
{
    struct input *input = file->input;
    uint32_t seen = 0;
    while (!input->failed && advance(file) && !starts_with_word(file->rest, "EOF")) {
        char *line = strsep(&file->rest, "");
        int index = 0;
        while (keywords[index].name && !starts_with_word(line, keywords[index].name))
            index++;
        if (!keywords[index].name)
            skip_line(input, line);
        else if (seen >> index & 1)
            input_blame(input, "a second %s", keywords[index].name);
        else if (read_keyword(file, &keywords[index], line, reader))
            seen |= 1U << index;
    }
    /* The checksum of a gzipped file is at its very end. */
    for (const void *unused; !input->failed && input_take(input, input->capacity / 2, &unused);)
        continue;
    return !input->failed;
}
