/* A file being read, plain or gzipped, as lines or as bytes. */
#ifndef FORMATS_INPUT_H
#define FORMATS_INPUT_H

#include <zlib.h>

#include "client/formats/error.h"

struct input {
    const char *name;
    int64_t line; /* the number of the last line given out */
    bool failed;
    struct format_error *error;
    gzFile file;
    char *buffer; /* bytes [start, end) are unread, and a NUL follows them */
    size_t start, end, capacity;
    bool drained;
};

/* "-" is standard input. Once open, the start of the file lies in `buffer`, for telling formats apart. */
bool input_open(struct input *input, const char *path, struct format_error *error);
void input_close(struct input *input);

/* The next line without its end (LF, CRLF or CR), to cut up until the next call. NULL: the end, or `failed`.
 */
char *input_line(struct input *input);

/* Reads up to `bytes`. Fewer means the end, or `failed`. */
size_t input_read(struct input *input, void *data, size_t bytes);

/* Blames the current line. The first failure stands: a read error is not hidden by "the file ends early". */
void input_blame(struct input *input, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define INPUT_FAIL(input, ...) (input_blame(input, __VA_ARGS__), false)

/*
 * Gives `items` room for one more than `count`, or fails with NULL and leaves them as they were. Readers grow
 * their arrays with what they find, so that a header's claims cost nothing.
 */
void *input_grow(struct input *input, void *items, size_t count, size_t *capacity, size_t item_bytes);

/* Appends to an array by way of input_grow(). */
bool input_append(struct input *input, struct array *array, size_t *capacity, double value);

#endif
