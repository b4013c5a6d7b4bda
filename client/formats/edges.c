/* A list of edges, as SNAP and spreadsheets write it: two ids a line, and perhaps more cells that do not
 * count. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/cells.h"
#include "client/formats/format.h"
#include "client/formats/ids.h"
#include "client/formats/number.h"

enum { MAX_DIGITS = 19, MAX_HEADER_BYTES = 1024 };
enum end { FROM, TO };

/* How many cells a line has, and how many up to the last that is not empty. */
struct shape {
    size_t cells, filled;
};

struct reader {
    struct input *input;
    struct ids ids;
    int64_t count;
    char header[MAX_HEADER_BYTES]; /* the last heading above the edges */

    /* The first edge sets these for all. */
    int64_t first_line;
    char separator;
    size_t columns[2];
    struct shape shape;

    int64_t promised, promise_line; /* by SNAP's comment "# Nodes: 7115 Edges: 103689" */
    bool undirected;                /* then SNAP may count an edge once and list it both ways */
    bool negative, past_signed;
    uint64_t first[2], greatest_later;
};

/* A spreadsheet's 1.23457E+11 has lost digits of the id, which numpy.savetxt()'s 1.200000e+01 has not. */
static bool parse_real_id(char *cell, uint64_t *id)
{
    double value = 0;
    const char *end = decimal_read(cell, &value);
    if (end == cell || *end != '\0' || !(fabs(value) < 0x1p53) || value != floor(value))
        return false;
    double limit = 1;
    for (const char *next = cell; *next && !isalpha((unsigned char)*next); next++)
        limit *= is_digit(*next) ? 10 : 1;
    *id = (uint64_t)(int64_t)value;
    /* 1.000 is how much of the world writes a thousand. */
    const char *point = strchr(cell, '.');
    return fabs(value) < limit && !(point && end - point == 4);
}

static bool read_unusual_id(struct reader *reader, char *cell, uint64_t *id)
{
    struct input *input = reader->input;
    char *end = NULL;
    errno = 0;
    *id = *cell == '-' ? (uint64_t)strtoll(cell, &end, 10) : strtoull(cell, &end, 10);
    if (*cell == '\0')
        return INPUT_FAIL(input, "a vertex is missing: fill the empty field");
    if (*end == '\0' && errno == ERANGE)
        return INPUT_FAIL(input, "vertex %.40s does not fit in 64 bits", cell);
    if (*end != '\0' && !parse_real_id(cell, id))
        return INPUT_FAIL(input, "vertex \"%.40s\" is not a whole number in plain digits", cell);
    if ((int64_t)*id < 0)
        *(*cell == '-' ? &reader->negative : &reader->past_signed) = true;
    return !(reader->negative && reader->past_signed) ||
           INPUT_FAIL(input, "with vertex %.40s the ids fit neither signed nor unsigned 64 bits", cell);
}

/* The end of the digits at `text`, or NULL if there are none, or they may not fit an int64_t. */
static char *scan_id(char *text, uint64_t *id)
{
    uint64_t plain = 0;
    char *end = text;
    for (; is_digit(*end); end++)
        plain = 10 * plain + (uint64_t)(*end - '0');
    *id = plain;
    return end > text && end - text <= MAX_DIGITS && plain <= INT64_MAX ? end : NULL;
}

static bool read_id(struct reader *reader, char *cell, uint64_t *id)
{
    bool negative = *cell == '-';
    const char *end = scan_id(cell + negative, id);
    if (!end || *end != '\0' || (negative && !reader->negative))
        return read_unusual_id(reader, cell, id);
    *id = negative ? -*id : *id;
    return true;
}

/* Whether the header's cell names that end of an arc, as "src", "Source ID" and "FromNodeId" do. */
static bool names_end(const char *cell, enum end end)
{
    static const char *const words[][5] = {
        [FROM] = {"source", "src", "from"}, [TO] = {"target", "destination", "dest", "dst", "to"}};
    static const char *const endings[] = {"", "id", "node", "nodeid", "node_id", "node id", "vertex"};
    for (size_t i = 0; i < sizeof *words / sizeof **words && words[end][i]; i++) {
        size_t length = strlen(words[end][i]);
        if (strncasecmp(cell, words[end][i], length) != 0)
            continue;
        for (size_t j = 0; j < sizeof endings / sizeof *endings; j++)
            if (strcasecmp(cell + length + strspn(cell + length, " _-"), endings[j]) == 0)
                return true;
    }
    return false;
}

/* What follows the first cell that holds something. */
static char find_separator(const char *line)
{
    const char *next = line + strspn(line, PADDING "\"");
    next += strcspn(next, PADDING "|");
    next += strspn(next, BLANKS);
    if (*next && strchr(",;|", *next))
        return *next;
    return strchr(line, '\t') && !strchr(line, ' ') && !strstr(line, "\t\t") ? '\t' : ' ';
}

/* The ends are the columns that the header names, or else the first two after any margin or pandas' index. */
static void find_columns(struct reader *reader, const char *line)
{
    size_t margin = 0;
    for (const char *next = line; *next && strchr(PADDING "\"", *next); next++)
        margin += *next == reader->separator && !is_space(*next);
    size_t named[2] = {SIZE_MAX, SIZE_MAX}, unnamed = 0, column = 0;
    char separator = find_separator(reader->header);
    for (char *rest = *reader->header ? reader->header : NULL; rest; column++) {
        const char *cell = cells_next(&rest, separator);
        unnamed += unnamed == column && *cell == '\0';
        for (enum end end = FROM; end <= TO; end++)
            if (named[end] == SIZE_MAX && names_end(cell, end))
                named[end] = column;
    }
    /* Words between blanks may be a title's, such as "Roads from A to B", or halves of "Source ID". */
    size_t cells = 0;
    char copy[MAX_HEADER_BYTES];
    snprintf(copy, sizeof copy, "%s", line);
    for (char *rest = copy; rest; cells++)
        cells_next(&rest, reader->separator);
    bool fits = column == cells || separator != ' ';
    bool by_name = fits && named[FROM] != SIZE_MAX && named[TO] != SIZE_MAX;
    size_t first = fits && unnamed > margin && unnamed + 2 <= cells ? unnamed : margin;
    reader->columns[FROM] = by_name ? named[FROM] : first;
    reader->columns[TO] = by_name ? named[TO] : first + 1;
}

static struct shape split(const struct reader *reader, char *line, char *ends[2])
{
    struct shape shape = {0};
    for (char *rest = line; rest;) {
        char *cell = cells_next(&rest, reader->separator);
        /* A comment may follow, or NetworkX's {'weight': 2}. */
        if (shape.cells >= 2 && (*cell == '#' || *cell == '%' || *cell == '{'))
            break;
        for (enum end end = FROM; end <= TO; end++)
            if (shape.cells == reader->columns[end])
                ends[end] = cell;
        shape.cells++;
        shape.filled = *cell ? shape.cells : shape.filled;
    }
    return shape;
}

/* Takes the usual line, two ids and nothing more, in one pass. */
static bool scan_pair(const struct reader *reader, char *line, uint64_t *from, uint64_t *to)
{
    if (reader->shape.cells != 2 || reader->columns[FROM] != 0)
        return false;
    char *end = scan_id(line, from);
    if (!end || !(*end == reader->separator || (*end == '\t' && reader->separator == ' ')))
        return false;
    end = scan_id(end + 1, to);
    return end && *end == '\0';
}

static bool add_edge(struct reader *reader, uint64_t from, uint64_t to)
{
    if (reader->promise_line && reader->count >> reader->undirected >= reader->promised) {
        input_blame_too_many(reader->input, reader->promised, "edges", reader->promise_line);
        return false;
    }
    uint64_t greater = from > to ? from : to;
    if (reader->count++ == 0) {
        reader->first[FROM] = from;
        reader->first[TO] = to;
    } else {
        reader->greatest_later = greater > reader->greatest_later ? greater : reader->greatest_later;
    }
    return ids_add_arc(reader->input, &reader->ids, from, to);
}

static bool read_edge(struct reader *reader, char *line)
{
    struct input *input = reader->input;
    if (reader->count == 0) {
        reader->first_line = input->line;
        char separator = find_separator(line);
        /* Tabs make cells only under such a header, as people who type mix them with spaces. */
        reader->separator = separator == '\t' && find_separator(reader->header) != '\t' ? ' ' : separator;
        find_columns(reader, line);
    }
    char *ends[2] = {NULL, NULL};
    struct shape shape = split(reader, line, ends);
    if (!ends[FROM] || !ends[TO])
        return INPUT_FAIL(input, "expected the two vertices of an edge, but found %zu field%s%s", shape.cells,
                          shape.cells == 1 ? "" : "s",
                          reader->count ? ": separate them as in the first edge" : "");
    uint64_t from = 0, to = 0;
    if (!read_id(reader, ends[FROM], &from) || !read_id(reader, ends[TO], &to))
        return false;
    if (reader->count == 0)
        reader->shape = shape;
    if (shape.cells != reader->shape.cells && shape.filled != reader->shape.filled)
        return INPUT_FAIL(input,
                          "%zu fields, but line %lld has %zu: give each edge a line with the same fields, or "
                          "name a METIS file .graph",
                          shape.filled, (long long)reader->first_line, reader->shape.filled);
    return add_edge(reader, from, to);
}

static void note_comment(struct reader *reader, const char *line)
{
    static const char mark[] = "Edges:";
    reader->undirected = reader->undirected || strcasestr(line, "undirected");
    const char *count = strcasestr(line, "Nodes:") ? strcasestr(line, mark) : NULL;
    char *end = NULL;
    int64_t promised = count ? strtoll(count + strlen(mark), &end, 10) : 0;
    if (promised > 0 && cells_are_blank(end)) {
        reader->promised = promised;
        reader->promise_line = reader->input->line;
    }
}

/* As "A,5" does, where a name stands for a vertex. Skipping that as a header would lose an edge. */
static bool looks_like_edge(const char *line)
{
    const char *second = line + strspn(line, PADDING "\"");
    second += strcspn(second, ",;\t");
    second += strspn(second, PADDING "\"");
    return is_digit(*second) && strchr(PADDING "\"", second[strspn(second, "0123456789")]);
}

/* Under such a header an edge may start with a word, in a column that does not count. */
static bool header_names_both_ends(const struct reader *reader)
{
    char copy[MAX_HEADER_BYTES], separator = find_separator(reader->header);
    memcpy(copy, reader->header, sizeof copy);
    bool from = false, to = false;
    for (char *rest = copy; rest;) {
        const char *cell = cells_next(&rest, separator);
        from = from || names_end(cell, FROM);
        to = to || names_end(cell, TO);
    }
    return from && to && separator != ' ';
}

static bool read_line(struct reader *reader, char *line)
{
    uint64_t from = 0, to = 0;
    if (scan_pair(reader, line, &from, &to))
        return add_edge(reader, from, to);
    if (is_digit(line[*line == '-']))
        return read_edge(reader, line);
    if (cells_are_blank(line))
        return true;
    if (!cells_are_prose(line, reader->count == 0))
        return read_edge(reader, line);
    if (reader->count > 0)
        return true;
    if (cells_are_comment(line))
        note_comment(reader, line);
    else if (looks_like_edge(line) || header_names_both_ends(reader))
        return read_edge(reader, line);
    else
        snprintf(reader->header, sizeof reader->header, "%s", line);
    return true;
}

static bool check_totals(struct reader *reader)
{
    struct input *input = reader->input;
    if (reader->count < reader->promised)
        input_blame_too_few(input, reader->count, reader->promised, "edges", reader->promise_line);
    if (reader->count == 0)
        input_blame(input, "no line starts with a number: a list of edges has two numbered vertices a line");
    uint64_t vertices = reader->first[FROM], edges = reader->first[TO], greatest = reader->greatest_later;
    if (!*reader->header && !reader->promise_line && edges == (uint64_t)reader->count - 1 &&
        edges > greatest && greatest > 1 && vertices - greatest <= 1) {
        input->line = reader->first_line;
        input_blame(input,
                    "either an edge or the numbers of vertices and edges: put # before numbers, or the "
                    "header \"from to\" above an edge");
    }
    return !input->failed;
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    struct reader reader = {.input = input};
    for (char *line; (line = input_line(input)) && read_line(&reader, line);)
        continue;
    bool done =
        !input->failed && check_totals(&reader) && ids_to_graph(input, &reader.ids, reader.negative, graph);
    ids_free(&reader.ids);
    return done;
}

const struct format format_edges = {.name = "a list of edges", .read_graph = read_graph};
