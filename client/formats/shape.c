#include "client/formats/shape.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/decimal.h"

struct shape_text shape_text(const struct shape *shape)
{
    struct shape_text result = {""};
    for (int axis = 0, used = 0; axis < shape->axes; axis++)
        used += snprintf(result.text + used, sizeof result.text - (size_t)used, "%s%zu", axis ? "x" : "",
                         shape->sides[axis]);
    return result;
}

bool shape_parse(const char *text, struct shape *shape)
{
    *shape = (struct shape){0};
    for (int64_t length = 1; shape->axes < SHAPE_MAX_AXES && is_digit(*text);) {
        char *end = NULL;
        errno = 0;
        int64_t side = strtoll(text, &end, 10);
        if (errno != 0 || side == 0 || __builtin_mul_overflow(length, side, &length))
            return false;
        shape->sides[shape->axes++] = (size_t)side;
        if (*end != 'x' && *end != 'X')
            return *end == '\0';
        text = end + 1;
    }
    return false;
}

size_t shape_length(const struct shape *shape)
{
    size_t length = 1;
    for (int axis = 0; axis < shape->axes; axis++)
        length *= shape->sides[axis];
    return length;
}

bool shape_divides(const struct shape *shape, const struct shape *found)
{
    size_t length = 1, wanted = 1;
    for (int axis = 0, next = 0; axis < found->axes; axis++) {
        wanted *= found->sides[axis];
        while (length < wanted && next < shape->axes)
            length *= shape->sides[next++];
        if (length != wanted)
            return false;
    }
    return shape_length(shape) == wanted;
}

void shape_write_comment(FILE *file, char mark, const struct shape *shape)
{
    if (shape->axes > 2)
        fprintf(file, "%c shape %s\n", mark, shape_text(shape).text);
}

void shape_read_comment(const char *line, struct shape *shape)
{
    static const char keyword[] = "shape";
    line += strspn(line, "\"#% \t;,");
    char text[sizeof(struct shape_text)];
    struct shape found;
    if (strncasecmp(line, keyword, strlen(keyword)) == 0 &&
        sscanf(line + strlen(keyword), "%*[ :=\t;,]%80[0-9xX]", text) == 1 && shape_parse(text, &found) &&
        found.axes > 2)
        *shape = found;
}
