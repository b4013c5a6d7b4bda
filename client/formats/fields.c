#include "client/formats/fields.h"

#include <string.h>

size_t fields_split(char *line, char **fields, size_t room)
{
    size_t count = 0;
    for (char *field; (field = fields_next(&line)); count++)
        if (count < room)
            fields[count] = field;
    return count;
}

bool fields_expect(struct input *input, char *line, char **fields, size_t count, const char *names)
{
    size_t found = fields_split(line, fields, count);
    if (found == count)
        return true;
    bool comma = found > 0 && found < count && strchr(fields[0], ',');
    return INPUT_FAIL(input, "expected %s, but found %zu field%s%s", names, found, found == 1 ? "" : "s",
                      comma ? ": separate them with spaces" : "");
}

char *fields_line(struct input *input, char comment)
{
    for (char *line; (line = input_line(input));) {
        line = skip_gaps(line);
        if (*line != '\0' && *line != comment)
            return line;
    }
    return NULL;
}
