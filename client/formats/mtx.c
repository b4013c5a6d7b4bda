/* Matrix Market: a banner, comments, a line of sizes, and then one entry a line. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/csr.h"
#include "client/formats/format.h"
#include "client/formats/number.h"

#define SEPARATORS " \t;"
#define BANNER_MARK "%MatrixMarket"
#define BANNER_EXAMPLE "\"%%MatrixMarket matrix coordinate real general\""

enum { BANNER_WORDS = 5, MAX_FIELDS = 3 };
enum layout { COORDINATE, ARRAY };
enum field { REAL, PATTERN };
enum symmetry { GENERAL, SYMMETRIC, SKEW };

struct reader {
    struct input *input;
    enum layout layout;
    enum field field;
    enum symmetry symmetry;
    int64_t promised, size_line;
    int64_t triangle_lines[2]; /* the last line with an entry below the diagonal, and above it */
    struct entries entries;
};

/* Cuts the line into fields, keeps the first `room`, and counts them all. */
static size_t split(char *line, char **fields, size_t room)
{
    size_t count = 0;
    char *rest = NULL;
    for (char *field = strtok_r(line, SEPARATORS, &rest); field; field = strtok_r(NULL, SEPARATORS, &rest))
        if (count++ < room)
            fields[count - 1] = field;
    return count;
}

/* The next line that is neither blank nor a comment. */
static char *next_line(struct input *input)
{
    for (char *line; (line = input_line(input));) {
        line += strspn(line, SEPARATORS);
        if (*line != '\0' && *line != '%')
            return line;
    }
    return NULL;
}

static bool split_exactly(struct input *input, char *line, char **fields, size_t count, const char *names)
{
    bool comma = strchr(line, ',') != NULL;
    size_t found = split(line, fields, count);
    return found == count || INPUT_FAIL(input, "expected %s, but found %zu field%s%s", names, found,
                                        found == 1 ? "" : "s", comma ? ": separate them with spaces" : "");
}

/* The word's place among the choices, which NULL ends, or -1. */
static int choose(struct input *input, const char *word, const char *const *choices, const char *expected)
{
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
    if (strcasecmp(word, "complex") == 0 || strcasecmp(word, "hermitian") == 0)
        input_blame(input, "the matrix is %s, and only real matrices are supported", word);
    else
        input_blame(input, "the banner says \"%.40s\" where %s belongs", word, expected);
    return -1;
}

/* A title may stand above the banner. Numbers may not: they would be lost. */
static char *find_banner(struct input *input)
{
    for (char *line; (line = input_line(input));) {
        char *mark = strcasestr(line, BANNER_MARK);
        if (mark)
            return mark;
        if (isdigit((unsigned char)line[strspn(line, SEPARATORS)]))
            break;
    }
    return NULL;
}

static bool read_banner(struct reader *reader)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const layouts[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"real", "pattern", "integer", "double", "unsigned-integer", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", NULL};
    struct input *input = reader->input;
    char *line = find_banner(input), *words[BANNER_WORDS];
    if (!line || split(line, words, BANNER_WORDS) != BANNER_WORDS)
        return INPUT_FAIL(input, "expected a Matrix Market banner, such as %s", BANNER_EXAMPLE);

    choose(input, words[1], objects, "matrix");
    reader->layout = choose(input, words[2], layouts, "coordinate or array");
    /* Integers are read as reals. */
    reader->field = choose(input, words[3], fields, "real, integer or pattern") == PATTERN ? PATTERN : REAL;
    reader->symmetry = choose(input, words[4], symmetries, "general, symmetric or skew-symmetric");
    if (reader->field == PATTERN && (reader->layout == ARRAY || reader->symmetry == SKEW))
        return INPUT_FAIL(input, "a pattern can be neither an array nor skew-symmetric");
    return !input->failed;
}

static bool read_sizes(struct reader *reader)
{
    struct input *input = reader->input;
    char *line = next_line(input), *fields[MAX_FIELDS];
    if (!line)
        return INPUT_FAIL(input, "the file ends before the line of sizes");
    reader->size_line = input->line;
    bool dense = reader->layout == ARRAY;
    int64_t rows = 0, cols = 0;
    if (!split_exactly(input, line, fields, dense ? 2 : 3,
                       dense ? "the numbers of rows and columns"
                             : "the numbers of rows, columns and entries") ||
        !number_read_integer(input, fields[0], "the number of rows", 0, CSR_MAX_SIDE, &rows) ||
        !number_read_integer(input, fields[1], "the number of columns", 0, CSR_MAX_SIDE, &cols))
        return false;
    if (reader->symmetry != GENERAL && rows != cols)
        return INPUT_FAIL(input, "a symmetric matrix is square, not %lld x %lld", (long long)rows,
                          (long long)cols);
    reader->entries = (struct entries){.rows = rows, .cols = cols};
    /* Entries may repeat, so rows x cols does not bound their number. */
    if (!dense)
        return number_read_integer(input, fields[2], "the number of entries", 0, INT64_MAX,
                                   &reader->promised);
    const int64_t stored[] = {
        [GENERAL] = rows * cols, [SYMMETRIC] = rows * (rows + 1) / 2, [SKEW] = rows * (rows - 1) / 2};
    reader->promised = stored[reader->symmetry];
    return true;
}

static bool append(struct reader *reader, struct entry entry)
{
    struct entries *entries = &reader->entries;
    struct entry *items =
        input_grow(reader->input, entries->items, entries->count, &entries->capacity, sizeof *items);
    if (!items)
        return false;
    items[entries->count++] = entry;
    entries->items = items;
    return true;
}

static bool add_entry(struct reader *reader, struct entry entry)
{
    struct input *input = reader->input;
    if (reader->symmetry == SKEW && entry.row == entry.column && entry.value != 0)
        return INPUT_FAIL(input, "a skew-symmetric matrix has only zeros on its diagonal");
    if (reader->symmetry == GENERAL || entry.row == entry.column)
        return append(reader, entry);

    /* Mirroring a file that already holds both triangles would double its entries. */
    bool above = entry.row < entry.column;
    if (reader->triangle_lines[!above])
        return INPUT_FAIL(input,
                          "this entry and that of line %lld lie on both sides of the diagonal: keep one "
                          "triangle, or write \"general\" in the banner",
                          (long long)reader->triangle_lines[!above]);
    reader->triangle_lines[above] = input->line;
    double mirrored = reader->symmetry == SKEW ? -entry.value : entry.value;
    return append(reader, entry) && append(reader, (struct entry){entry.column, entry.row, mirrored});
}

static bool read_coordinate_entry(struct reader *reader, char *line)
{
    struct input *input = reader->input;
    bool pattern = reader->field == PATTERN;
    char *fields[MAX_FIELDS];
    int64_t row = 0, column = 0;
    double value = 1;
    return split_exactly(input, line, fields, pattern ? 2 : 3,
                         pattern ? "a row and a column, as the banner says \"pattern\""
                                 : "a row, a column and a value") &&
           number_read_integer(input, fields[0], "row", 1, reader->entries.rows, &row) &&
           number_read_integer(input, fields[1], "column", 1, reader->entries.cols, &column) &&
           (pattern || number_read_real(input, fields[2], &value)) &&
           add_entry(reader, (struct entry){(int32_t)(row - 1), (int32_t)(column - 1), value});
}

/* An array runs down each column in turn, and with symmetry only through the lower triangle. */
static struct entry top_of_column(const struct reader *reader, int32_t column)
{
    return (struct entry){reader->symmetry == GENERAL ? 0 : column + (reader->symmetry == SKEW), column, 0};
}

static bool read_array_entry(struct reader *reader, char *line, struct entry *next)
{
    if (next->row == reader->entries.rows)
        *next = top_of_column(reader, next->column + 1);
    char *field = NULL;
    if (!split_exactly(reader->input, line, &field, 1, "one value a line") ||
        !number_read_real(reader->input, field, &next->value) || !add_entry(reader, *next))
        return false;
    next->row++;
    return true;
}

static bool read_entries(struct reader *reader)
{
    struct input *input = reader->input;
    struct entry next = top_of_column(reader, 0);
    for (int64_t count = 0; count < reader->promised; count++) {
        char *line = next_line(input);
        if (!line)
            return INPUT_FAIL(input, "the file ends after %lld of the %lld entries that line %lld promises",
                              (long long)count, (long long)reader->promised, (long long)reader->size_line);
        if (reader->layout == ARRAY ? !read_array_entry(reader, line, &next)
                                    : !read_coordinate_entry(reader, line))
            return false;
    }
    if (next_line(input))
        return INPUT_FAIL(input, "more than the %lld entries that line %lld promises",
                          (long long)reader->promised, (long long)reader->size_line);
    return !input->failed;
}

static bool read_body(struct reader *reader, struct sparse *matrix)
{
    struct input *input = reader->input;
    bool done = read_entries(reader) && csr_from_entries(matrix, &reader->entries, input->name, input->error);
    free(reader->entries.items);
    return done;
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    struct reader reader = {.input = input};
    return read_banner(&reader) && read_sizes(&reader) && read_body(&reader, matrix);
}

static bool read_array(struct input *input, struct array *array)
{
    struct reader reader = {.input = input};
    if (!read_banner(&reader) || !read_sizes(&reader))
        return false;
    int64_t rows = reader.entries.rows, cols = reader.entries.cols;
    if (rows != 1 && cols != 1)
        return INPUT_FAIL(input, "a %lld x %lld matrix, but a vector has one column or one row",
                          (long long)rows, (long long)cols);
    struct sparse matrix = {0};
    if (!read_body(&reader, &matrix))
        return false;
    array->length = (size_t)(rows * cols);
    array->values = calloc(array->length + 1, sizeof(double));
    for (int64_t row = 0; array->values && row < rows; row++)
        for (int64_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; i++)
            array->values[row + matrix.columns[i]] = matrix.values[i];
    sparse_free(&matrix);
    return array->values || INPUT_FAIL(input, "out of memory");
}

static void write_array(FILE *file, const struct array *array, lk_element precision)
{
    fprintf(file, "%%%%MatrixMarket matrix array real general\n%zu 1\n", array->length);
    number_write_lines(file, array, precision);
}

static bool recognises(const char *start)
{
    return strcasestr(start, BANNER_MARK) != NULL;
}

const struct format format_mtx = {recognises, read_sparse, read_array, write_array};
