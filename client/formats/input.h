/* A file being read, as lines or as bytes: plain, gzipped, or a member of an archive. */
#ifndef FORMATS_INPUT_H
#define FORMATS_INPUT_H

#include <zlib.h>

#include "client/formats/entries.h"

struct input {
    const char *name;
    int64_t line; /* the number of the last line given out */
    bool failed;
    struct format_error *error;
    const struct integer_type *integers; /* unless NULL, a grid is read as words: see integers.h */
    struct own_type *own;                /* unless NULL, the reader finds the type: see own_type.h */
    struct column_names *names;          /* unless NULL, it notes here what stands above the values */
    bool may_be_empty;                   /* a table may have no values */

    /* Gives up to `bytes` more. Fewer means the end, or `failed`. */
    size_t (*fetch)(struct input *input, char *data, size_t bytes);
    void *origin; /* for a `fetch` that is not the file's */
    gzFile file;
    uint64_t size, unreported;

    char *buffer; /* bytes [start, end) are unread, and a NUL follows them */
    size_t start, end, capacity;
    bool drained;
};

/* "-" is standard input. Once open, the start of the file lies in `buffer`, for telling formats apart. */
bool input_open(struct input *input, const char *path, struct format_error *error);

/* Opens an input of which only `name`, `error`, `fetch` and `origin` are set. */
bool input_start(struct input *input);

void input_close(struct input *input);

/* Refuses a file that is still compressed, which a reader would refuse for whatever its first bytes are. */
bool input_check_unpacked(struct input *input);

/* Goes back to the start of a file, which a pipe cannot. */
bool input_rewind(struct input *input);

/* The next line without its end (LF, CRLF or CR), to cut up until the next call. NULL: the end, or `failed`.
 */
char *input_line(struct input *input);

char *skip_byte_order_mark(char *text);

/* The next `bytes`, valid until the next call. Gives their number, where fewer means the end, or `failed`. */
size_t input_take(struct input *input, size_t bytes, const void **data);

/* The same, as a copy. */
size_t input_read(struct input *input, void *data, size_t bytes);

/* Blames the current line. The first failure stands: a read error is not hidden by "the file ends early". */
void input_blame(struct input *input, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define INPUT_FAIL(input, ...) (input_blame(input, __VA_ARGS__), false)

/* For a file that holds fewer or more `things` than it says on line `promise`. */
void input_blame_too_few(struct input *input, int64_t found, int64_t promised, const char *things,
                         int64_t promise);
void input_blame_too_many(struct input *input, int64_t promised, const char *things, int64_t promise);

/*
 * Gives `items` room for one more than `count`, or fails with NULL and leaves them as they were. Readers grow
 * their arrays with what they find, so that a header's claims cost nothing.
 */
void *input_grow(struct input *input, void *items, size_t count, size_t *capacity, size_t item_bytes);

/* These append in that way. `value` has as many numbers as an element or an entry. */
bool input_append(struct input *input, struct array *array, size_t *capacity, const double *value);
bool input_add_entry(struct input *input, struct entries *entries, int64_t row, int64_t column,
                     const double *value);

#endif
