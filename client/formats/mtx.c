/* Matrix Market: a banner, comments, a line of sizes, and then one entry a line. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/dense.h"
#include "client/formats/fields.h"
#include "client/formats/format.h"
#include "client/formats/integers.h"
#include "client/formats/number.h"
#include "client/formats/own_type.h"
#include "client/formats/slices.h"

#define BANNER_MARK "%MatrixMarket"
#define BANNER_EXAMPLE "\"%%MatrixMarket matrix coordinate real general\""

/* What rounding in single precision may leave of an imaginary part, beside a real part of 1. */
#define ROUNDING_NOISE 1e-6

enum { BANNER_WORDS = 5, MAX_FIELDS = 4 };
enum layout { COORDINATE, ARRAY };

struct reader {
    struct input *input;
    bool for_graph;
    enum layout layout;
    enum width width;
    lk_element element; /* as the banner's field suggests */
    enum symmetry symmetry;
    int64_t rows, cols, promised, size_line;
    int64_t triangle_lines[2]; /* the last line with an entry below the diagonal, and above it */
    struct entries entries;    /* of the coordinate layout */
    struct array values;       /* of the array layout */
    size_t capacity;
    int64_t row, column; /* of the array's next value, if it has symmetry */
    struct slices slices;
};

/* The word's place among the choices, which NULL ends, or -1. */
static int choose(struct input *input, const char *word, const char *const *choices, const char *expected)
{
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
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
        if (is_digit(*skip_gaps(line)))
            break;
    }
    return NULL;
}

static bool read_banner(struct reader *reader)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const layouts[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"pattern",          "real", "complex", "integer", "double",
                                         "unsigned-integer", NULL};
    static const lk_element elements[] = {LK_F64, LK_F64, LK_F64, LK_I64, LK_F64, LK_U64};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};
    struct input *input = reader->input;
    char *line = find_banner(input), *words[BANNER_WORDS];
    if (!line || fields_split(line, words, BANNER_WORDS) != BANNER_WORDS)
        return INPUT_FAIL(input, "expected a Matrix Market banner, such as %s", BANNER_EXAMPLE);

    choose(input, words[1], objects, "matrix");
    reader->layout = choose(input, words[2], layouts, "coordinate or array");
    int field = choose(input, words[3], fields, "real, complex, integer or pattern");
    reader->width = field == PATTERN || field == COMPLEX ? (enum width)field : REAL;
    reader->element = field < 0 ? LK_F64 : elements[field];
    reader->symmetry = choose(input, words[4], symmetries, "general, symmetric, skew-symmetric or hermitian");
    if (reader->width == PATTERN && (reader->layout == ARRAY || reader->symmetry == SKEW))
        return INPUT_FAIL(input, "a pattern can be neither an array nor skew-symmetric");
    return !input->failed;
}

static char *find_sizes(struct reader *reader)
{
    char *line = NULL;
    while ((line = fields_line(reader->input, '\0')) && *line == '%') {
        slices_note(&reader->slices, line, 0);
        column_names_note(reader->input->names, line, reader->input->line);
    }
    return line;
}

static bool read_sizes(struct reader *reader)
{
    struct input *input = reader->input;
    char *line = find_sizes(reader), *fields[MAX_FIELDS];
    if (!line)
        return INPUT_FAIL(input, "the file ends before the line of sizes");
    reader->size_line = input->line;
    bool dense = reader->layout == ARRAY;
    if (!fields_expect(input, line, fields, dense ? 2 : 3,
                       dense ? "the numbers of rows and columns"
                             : "the numbers of rows, columns and entries") ||
        !number_read_integer(input, fields[0], "the number of rows", 0, CSR_MAX_SIDE, &reader->rows) ||
        !number_read_integer(input, fields[1], "the number of columns", 0, CSR_MAX_SIDE, &reader->cols))
        return false;
    int64_t rows = reader->rows, cols = reader->cols;
    if (reader->symmetry != GENERAL && rows != cols)
        return INPUT_FAIL(input, "a symmetric matrix is square, not %lld x %lld", (long long)rows,
                          (long long)cols);
    /* Entries may repeat, so rows x cols does not bound their number. */
    if (!dense)
        return number_read_integer(input, fields[2], "the number of entries", 0, INT64_MAX,
                                   &reader->promised);
    reader->promised =
        reader->symmetry == GENERAL ? rows * cols : rows * (rows + (reader->symmetry == SKEW ? -1 : 1)) / 2;
    return true;
}

static bool read_header(struct reader *reader)
{
    return read_banner(reader) && read_sizes(reader);
}

static bool read_value(struct reader *reader, char **fields, double value[2])
{
    return (reader->width < REAL || number_read_real(reader->input, fields[0], &value[0])) &&
           (reader->width < COMPLEX || number_read_real(reader->input, fields[1], &value[1]));
}

static bool check_diagonal(struct reader *reader, const double value[2])
{
    if (reader->symmetry == SKEW && (value[0] != 0 || value[1] != 0))
        return INPUT_FAIL(reader->input, "a skew-symmetric matrix has only zeros on its diagonal");
    if (reader->symmetry == HERMITIAN && fabs(value[1]) > ROUNDING_NOISE * fabs(value[0]))
        return INPUT_FAIL(reader->input, "a Hermitian matrix has only real numbers on its diagonal");
    return true;
}

/* Mirroring a file that already holds both triangles would double its entries. */
static bool check_triangle(struct reader *reader, bool above)
{
    reader->triangle_lines[above] = reader->input->line;
    return !reader->triangle_lines[!above] ||
           INPUT_FAIL(reader->input,
                      "this entry and that of line %lld lie on both sides of the diagonal: keep one "
                      "triangle, or write \"general\" in the banner",
                      (long long)reader->triangle_lines[!above]);
}

/* Gives the end of an index in 1..max, or NULL. */
static inline char *scan_index(char *text, int64_t max, int64_t *index)
{
    int64_t plain = 0;
    for (text = skip_gaps(text); is_digit(*text) && plain <= max; text++)
        plain = 10 * plain + (*text - '0');
    *index = plain;
    return plain >= 1 && plain <= max && (*text == '\0' || is_gap(*text)) ? text : NULL;
}

/* Takes a good line in one pass. Any other is left as it was, to be cut into fields and explained. */
static bool scan_entry(const struct reader *reader, char *line, int64_t *row, int64_t *column,
                       double value[2])
{
    if (reader->layout == COORDINATE &&
        (!(line = scan_index(line, reader->rows, row)) || !(line = scan_index(line, reader->cols, column))))
        return false;
    for (size_t part = 0; part < reader->width; part++) {
        char *start = skip_gaps(line);
        line = decimal_read(start, &value[part]);
        if (line == start || isinf(value[part]) || (*line != '\0' && !is_gap(*line)))
            return false;
    }
    return *skip_gaps(line) == '\0';
}

static bool read_coordinate_entry(struct reader *reader, char *line)
{
    static const char *const names[] = {
        [PATTERN] = "a row and a column, as the banner says \"pattern\"",
        [REAL] = "a row, a column and a value",
        [COMPLEX] = "a row, a column, a real and an imaginary part",
    };
    assert(reader->width <= COMPLEX);
    struct input *input = reader->input;
    char *fields[MAX_FIELDS];
    int64_t row = 0, column = 0;
    double value[2] = {0};
    if (!scan_entry(reader, line, &row, &column, value) &&
        (!fields_expect(input, line, fields, 2 + reader->width, names[reader->width]) ||
         !number_read_integer(input, fields[0], "row", 1, reader->rows, &row) ||
         !number_read_integer(input, fields[1], "column", 1, reader->cols, &column) ||
         !read_value(reader, fields + 2, value)))
        return false;
    if (reader->symmetry != GENERAL && !reader->for_graph &&
        !(row == column ? check_diagonal(reader, value) : check_triangle(reader, row < column)))
        return false;
    return input_add_entry(input, &reader->entries, row - 1, column - 1, value);
}

/* An array runs down each column in turn, and with symmetry only through the lower triangle. */
static bool read_array_entry(struct reader *reader, char *line)
{
    char *fields[MAX_FIELDS];
    double value[2] = {0};
    if (!scan_entry(reader, line, &reader->row, &reader->column, value) &&
        (!fields_expect(reader->input, line, fields, reader->width,
                        reader->width == REAL ? "one value a line" : "a real and an imaginary part") ||
         !read_value(reader, fields, value)))
        return false;
    if (reader->input->integers && reader->symmetry == GENERAL && reader->width == REAL &&
        !own_type_take(reader->input, skip_gaps(line), &reader->values, value))
        return false;
    if (reader->symmetry == HERMITIAN) {
        if (reader->row == reader->column && !check_diagonal(reader, value))
            return false;
        if (++reader->row == reader->rows)
            reader->row = ++reader->column;
    }
    return input_append(reader->input, &reader->values, &reader->capacity, value);
}

/* Leaves nothing to free if it fails. */
static bool read_entries(struct reader *reader)
{
    struct input *input = reader->input;
    reader->entries = (struct entries){.rows = reader->rows,
                                       .cols = reader->cols,
                                       .width = reader->for_graph ? PATTERN : reader->width,
                                       .symmetry = reader->symmetry};
    reader->values.is_complex = reader->width == COMPLEX;
    int64_t count = 0;
    for (char *line; !input->failed && (line = fields_line(input, '%')); count++) {
        if (count == reader->promised)
            input_blame_too_many(input, reader->promised, "entries", reader->size_line);
        else if (reader->layout == ARRAY)
            read_array_entry(reader, line);
        else
            read_coordinate_entry(reader, line);
    }
    if (count < reader->promised)
        input_blame_too_few(input, count, reader->promised, "entries", reader->size_line);
    if (!input->failed)
        return true;
    entries_free(&reader->entries);
    array_free(&reader->values);
    return false;
}

static bool read_body(struct reader *reader, struct sparse *matrix)
{
    struct input *input = reader->input;
    if (!read_entries(reader))
        return false;
    if (reader->layout == COORDINATE)
        return entries_to_sparse(&reader->entries, matrix, input->name, input->error);
    struct dense dense = {reader->rows, reader->cols, true, reader->symmetry, reader->values};
    return dense_to_sparse(input, &dense, matrix);
}

static bool read_sparse(struct input *input, struct sparse *matrix)
{
    struct reader reader = {.input = input};
    return read_header(&reader) && read_body(&reader, matrix);
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    struct reader reader = {.input = input, .for_graph = true};
    struct sparse matrix = {0};
    if (!read_header(&reader) || !check_square(input, reader.rows, reader.cols))
        return false;
    if (reader.layout == ARRAY)
        return read_body(&reader, &matrix) && graph_of_nonzeros(input, &matrix, 1, graph);
    return read_entries(&reader) && entries_to_graph(&reader.entries, 1, graph, input->name, input->error);
}

/* Gives every entry, row after row. */
static bool read_in_full(struct reader *reader, struct array *array)
{
    struct input *input = reader->input;
    size_t rows = (size_t)reader->rows, cols = (size_t)reader->cols,
           width = width_of(reader->width == COMPLEX);
    bool as_listed = reader->layout == ARRAY && reader->symmetry == GENERAL;
    /* Any other goes through a matrix of doubles. */
    own_type_set(input, !as_listed && input->own && input->own->may_round ? LK_F64 : reader->element);
    if (as_listed) {
        bool done = read_entries(reader);
        struct grid grid = {reader->values, .shape = {2, .sides = {rows, cols}}};
        done = done && dense_to_row_major(input, &grid);
        *array = grid.array;
        return done;
    }
    struct sparse matrix = {0};
    if (!memory_suffices((double)(rows * cols) * (double)width * sizeof(double), input->name, input->error) ||
        !read_body(reader, &matrix))
        return false;
    *array = (struct array){rows * cols, calloc(rows * cols + 1, width * sizeof(double)), matrix.is_complex};
    for (size_t row = 0; array->values && row < rows; row++)
        for (int64_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; i++)
            memcpy(array->values + (row * cols + matrix.columns[i]) * width, matrix.values + i * width,
                   width * sizeof(double));
    sparse_free(&matrix);
    if (!array->values)
        return INPUT_FAIL(input, "out of memory");
    return !input->integers || array->is_complex ||
           words_convert(array, LK_F64, input->integers, input->name, input->error);
}

static bool read_array(struct input *input, struct array *array)
{
    struct reader reader = {.input = input};
    if (!read_header(&reader))
        return false;
    if (reader.rows != 1 && reader.cols != 1)
        return INPUT_FAIL(input, "a %lld x %lld matrix, but a vector has one column or one row",
                          (long long)reader.rows, (long long)reader.cols);
    return read_in_full(&reader, array);
}

static bool read_grid(struct input *input, struct grid *grid)
{
    struct reader reader = {.input = input};
    return read_header(&reader) &&
           slices_shape(&reader.slices, input, (size_t)reader.rows, (size_t)reader.cols, grid) &&
           read_in_full(&reader, &grid->array);
}

static void write_banner(FILE *file, const char *layout, bool is_complex, lk_element precision)
{
    const char *field = precision == LK_U64          ? "unsigned-integer"
                        : integer_type_of(precision) ? "integer"
                                                     : "real";
    fprintf(file, "%%%s matrix %s %s general\n", BANNER_MARK, layout, is_complex ? "complex" : field);
}

static void write_value(FILE *file, const double *values, size_t index, bool is_complex, lk_element precision)
{
    size_t width = width_of(is_complex);
    for (size_t part = 0; part < width; part++) {
        number_write(file, values[index * width + part], precision);
        putc(part + 1 < width ? ' ' : '\n', file);
    }
}

static bool write_grid(const struct output *output, const struct grid *grid, lk_element precision)
{
    const struct array *array = &grid->array;
    size_t cols = shape_columns(&grid->shape), rows = cols ? array->length / cols : grid->shape.sides[0];
    write_banner(output->file, "array", array->is_complex, precision);
    shape_write_comment(output->file, '%', &grid->shape);
    fprintf(output->file, "%zu %zu\n", rows, cols);
    for (size_t column = 0; column < cols; column++)
        for (size_t row = 0; row < rows; row++)
            write_value(output->file, array->values, row * cols + column, array->is_complex, precision);
    return true;
}

static bool write_sparse(FILE *file, const struct sparse *matrix, lk_element precision)
{
    write_banner(file, "coordinate", matrix->is_complex, precision);
    fprintf(file, "%lld %lld %lld\n", (long long)matrix->rows, (long long)matrix->cols,
            (long long)matrix->offsets[matrix->rows]);
    for (int64_t row = 0; row < matrix->rows; row++) {
        for (int64_t i = matrix->offsets[row]; i < matrix->offsets[row + 1]; i++) {
            fprintf(file, "%lld %d ", (long long)row + 1, matrix->columns[i] + 1);
            write_value(file, matrix->values, (size_t)i, matrix->is_complex, precision);
        }
    }
    return true;
}

static bool recognises(const struct input *input)
{
    return strcasestr(input->buffer, BANNER_MARK) != NULL;
}

const struct format format_mtx = {.name = "a Matrix Market file",
                                  .recognises = recognises,
                                  .read_sparse = read_sparse,
                                  .read_graph = read_graph,
                                  .read_array = read_array,
                                  .read_grid = read_grid,
                                  .write_grid = write_grid,
                                  .write_sparse = write_sparse};
