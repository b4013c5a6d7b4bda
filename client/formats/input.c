#include "client/formats/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/host_memory.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Large enough that reading costs few system calls, small enough to stay in the cache. */
enum { BUFFER_BYTES = 1 << 16, FIRST_ITEMS = 256 };

/* Some hundred reports a second. */
enum { REPORT_BYTES = 1 << 18 };

static void (*watcher)(const char *name, uint64_t done, uint64_t size, bool finished);

void formats_watch(void (*report)(const char *name, uint64_t done, uint64_t size, bool finished))
{
    watcher = report;
}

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

void input_blame_too_few(struct input *input, int64_t found, int64_t promised, const char *things,
                         int64_t promise)
{
    input_blame(input, "the file ends after %lld of the %lld %s that line %lld promises", (long long)found,
                (long long)promised, things, (long long)promise);
}

void input_blame_too_many(struct input *input, int64_t promised, const char *things, int64_t promise)
{
    input_blame(input, "more than the %lld %s that line %lld promises", (long long)promised, things,
                (long long)promise);
}

/*
 * Growing by half keeps the room that is asked for near what is used. Large blocks move without a copy. It
 * asks for more than may be had only if the next item needs that.
 */
static size_t grown_from(size_t count, size_t item_bytes)
{
    size_t wanted = count < FIRST_ITEMS ? FIRST_ITEMS : count + count / 2,
           most = host_memory_share() / item_bytes;
    return MAX(count + 1, MIN(wanted, most));
}

void *input_grow(struct input *input, void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    size_t wanted = grown_from(count, item_bytes);
    if (!memory_suffices((double)wanted * (double)item_bytes, input->name, input->error)) {
        input->failed = true;
        return NULL;
    }
    void *grown = reallocarray(items, wanted, item_bytes);
    if (grown)
        *capacity = wanted;
    else
        input_blame(input, "out of memory");
    return grown;
}

bool input_append(struct input *input, struct array *array, size_t *capacity, const double *value)
{
    size_t width = width_of(array->is_complex);
    if (array->length >= *capacity) {
        double *values = input_grow(input, array->values, array->length, capacity, width * sizeof *values);
        if (!values)
            return false;
        array->values = values;
    }
    double *place = array->values + array->length++ * width;
    place[0] = value[0];
    place[width - 1] = value[width - 1];
    return true;
}

bool input_add_entry(struct input *input, struct entries *entries, int64_t row, int64_t column,
                     const double *value)
{
    if (entries->count == entries->capacity &&
        !entries_reserve(entries, grown_from(entries->count, entries_item_bytes(entries)), input->name,
                         input->error)) {
        input->failed = true;
        return false;
    }
    entries_put(entries, row, column, value);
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

/* Counts a gzipped file in its own bytes, as its size does. A pipe has no offset, and counts what it gave. */
static void report_progress(const struct input *input, bool finished)
{
    z_off_t done = input->size ? gzoffset(input->file) : gztell(input->file);
    if (watcher)
        watcher(input->name, done < 0 ? 0 : (uint64_t)done, input->size, finished);
}

static size_t fetch_from_file(struct input *input, char *data, size_t bytes)
{
    size_t got = gzfread(data, 1, bytes, input->file);
    check_stream(input);
    input->unreported += got;
    if (input->unreported >= REPORT_BYTES) {
        input->unreported = 0;
        report_progress(input, false);
    }
    return got;
}

/* Reads on after the unread bytes. The buffer grows when they fill it, so a huge line takes linear time. */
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
    size_t got = input->fetch(input, buffer + input->end, room);
    input->end += got;
    buffer[input->end] = '\0';
    input->drained = got < room;
    return !input->failed;
}

bool input_start(struct input *input)
{
    input->buffer = malloc(BUFFER_BYTES);
    input->capacity = BUFFER_BYTES;
    if (input->buffer ? refill(input) : INPUT_FAIL(input, "out of memory"))
        return true;
    input_close(input);
    return false;
}

bool input_open(struct input *input, const char *path, struct format_error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *input =
        (struct input){.name = standard ? "standard input" : path, .error = error, .fetch = fetch_from_file};
    int descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return INPUT_FAIL(input, "cannot open: %s", strerror(errno));
    struct stat about;
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode))
        input->size = (uint64_t)about.st_size;
    input->file = gzdopen(descriptor, "rb");
    if (input->file)
        return input_start(input);
    close(descriptor);
    return INPUT_FAIL(input, "out of memory");
}

void input_close(struct input *input)
{
    if (input->file) {
        report_progress(input, true);
        gzclose(input->file);
    }
    free(input->buffer);
}

bool input_check_unpacked(struct input *input)
{
    if (strncmp(input->buffer, "\37\213", 2) == 0)
        return INPUT_FAIL(input, "the file is gzipped twice: pipe it through `gzip -dc`, and give -");
    static const char *const marks[][2] = {{"BZh", "bzip2"}, {"\3757zXZ", "xz"}, {"(\265/\375", "zstd"}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strncmp(input->buffer, marks[i][0], strlen(marks[i][0])) == 0)
            return INPUT_FAIL(input, "only gzip is unpacked here: pipe the file through `%s -dc`, and give -",
                              marks[i][1]);
    return true;
}

bool input_rewind(struct input *input)
{
    if (!input->size || gzrewind(input->file) != 0)
        return false;
    input->start = input->end = 0;
    return refill(input);
}

char *skip_byte_order_mark(char *text)
{
    return strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? text + strlen(BYTE_ORDER_MARK)
                                                                        : text;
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
    return line[0] == BYTE_ORDER_MARK[0] ? skip_byte_order_mark(line) : line;
}

size_t input_take(struct input *input, size_t bytes, const void **data)
{
    bool good = true;
    while (good && input->end - input->start < bytes && !input->drained)
        good = refill(input);
    size_t left = good ? input->end - input->start : 0, got = left < bytes ? left : bytes;
    *data = input->buffer + input->start;
    input->start += got;
    return got;
}

size_t input_read(struct input *input, void *data, size_t bytes)
{
    const void *taken = NULL;
    size_t got = input_take(input, bytes, &taken);
    memcpy(data, taken, got);
    return got;
}
