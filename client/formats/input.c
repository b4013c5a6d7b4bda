#include "client/formats/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Large enough that reading costs few system calls, small enough to stay in the cache. */
enum { BUFFER_BYTES = 1 << 16, FIRST_ITEMS = 256 };

void input_blame(struct input *input, const char *format, ...)
{
    if (input->failed)
        return;
    input->failed = true;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(input->error, input->name, input->line, format, arguments);
    va_end(arguments);
}

void *input_grow(struct input *input, void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    size_t wanted = count < FIRST_ITEMS ? FIRST_ITEMS : 2 * count;
    void *grown = reallocarray(items, wanted, item_bytes);
    if (grown)
        *capacity = wanted;
    else
        input_blame(input, "out of memory");
    return grown;
}

bool input_append(struct input *input, struct array *array, size_t *capacity, double value)
{
    double *values = input_grow(input, array->values, array->length, capacity, sizeof *values);
    if (!values)
        return false;
    values[array->length++] = value;
    array->values = values;
    return true;
}

static bool check_stream(struct input *input)
{
    int code = Z_OK;
    gzerror(input->file, &code);
    if (code == Z_OK)
        return true;
    if (code == Z_ERRNO)
        return INPUT_FAIL(input, "cannot read: %s", strerror(errno));
    return INPUT_FAIL(input, "the gzip data is %s: fetch or compress the file again",
                      code == Z_BUF_ERROR ? "cut short" : "damaged");
}

/* Reads on after the unread bytes. The buffer doubles when they fill it, so a huge line takes linear time. */
static bool refill(struct input *input)
{
    input->end -= input->start;
    memmove(input->buffer, input->buffer + input->start, input->end);
    input->start = 0;
    char *buffer = input_grow(input, input->buffer, input->end + 1, &input->capacity, 1);
    if (!buffer)
        return false;
    input->buffer = buffer;
    size_t room = input->capacity - 1 - input->end;
    size_t got = gzfread(buffer + input->end, 1, room, input->file);
    input->end += got;
    buffer[input->end] = '\0';
    input->drained = got < room;
    return check_stream(input);
}

bool input_open(struct input *input, const char *path, struct format_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *input = (struct input){.name = standard ? "standard input" : path, .error = error};
    int descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return INPUT_FAIL(input, "cannot open: %s", strerror(errno));
    input->file = gzdopen(descriptor, "rb");
    if (!input->file)
        close(descriptor);
    input->buffer = malloc(BUFFER_BYTES);
    input->capacity = BUFFER_BYTES;
    if (input->file && input->buffer ? refill(input) : INPUT_FAIL(input, "out of memory"))
        return true;
    input_close(input);
    return false;
}

void input_close(struct input *input)
{
    gzclose(input->file);
    free(input->buffer);
}

char *input_line(struct input *input)
{
    size_t length = strcspn(input->buffer + input->start, "\r\n");
    /* One byte past the line's end must be in sight, to tell CR from CRLF. */
    while (input->start + length + 1 >= input->end && !input->drained) {
        if (!refill(input))
            return NULL;
        length = strcspn(input->buffer, "\r\n");
    }
    if (input->start == input->end)
        return NULL;

    char *line = input->buffer + input->start;
    input->line++;
    input->start += length;
    if (input->start < input->end && line[length] == '\0') {
        input_blame(input, "a NUL byte: the file is binary or UTF-16; save it as UTF-8 text");
        return NULL;
    }
    if (input->start < input->end)
        input->start += line[length] == '\r' && line[length + 1] == '\n' ? 2 : 1;
    line[length] = '\0';
    return strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? line + 3 : line;
}

size_t input_read(struct input *input, void *data, size_t bytes)
{
    while (input->end - input->start < bytes && !input->drained)
        if (!refill(input))
            return 0;
    size_t got = input->end - input->start < bytes ? input->end - input->start : bytes;
    memcpy(data, input->buffer + input->start, got);
    input->start += got;
    return got;
}
