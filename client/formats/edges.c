/* A list of edges, as SNAP and spreadsheets write it: two ids a line, and perhaps more cells that do not
 * count. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/formats/cells.h"
#include "client/formats/format.h"
#include "client/formats/ids.h"
#include "client/formats/labels.h"
#include "client/formats/number.h"

enum { MAX_DIGITS = 19, MAX_HEADER_BYTES = 1024, MAX_USUAL_CELLS = 6 };
enum end { FROM, TO };

/* How many cells a line has, and how many up to the last that is not empty. */
struct breadth {
    size_t cells, filled;
};

struct reader {
    struct input *input;
    struct ids ids;
    int64_t count;
    char header[MAX_HEADER_BYTES]; /* the last heading above the edges */
    int64_t header_line;
    char remark[MAX_HEADER_BYTES]; /* the last comment below that, without its mark */
    struct labels labels;

    /* The first edge sets these for all. */
    int64_t first_line;
    char separator;
    size_t columns[2];
    struct breadth shape;

    int64_t promised, promise_line; /* by SNAP's comment "# Nodes: 7115 Edges: 103689" */
    bool undirected;                /* then SNAP may count an edge once and list it both ways */
    bool negative, past_signed;
    uint64_t first[2], greatest_later;
};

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
    if (*end != '\0' && !number_parse_whole(cell, (int64_t *)id))
        return INPUT_FAIL(input, "vertex \"%.40s\" is not a whole number in plain digits%s", cell,
                          reader->count == 0 ? ": " CELLS_TITLE_ADVICE : "");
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

/* Whether the header's cell is the word, perhaps with an ending, as in "src", "Source ID" and "FromNodeId".
 */
static bool is_named(const char *cell, const char *word)
{
    static const char *const endings[] = {"", "id", "node", "nodeid", "node_id", "node id", "vertex"};
    size_t length = strlen(word);
    if (strncasecmp(cell, word, length) != 0)
        return false;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (strcasecmp(cell + length + strspn(cell + length, " _-"), endings[i]) == 0)
            return true;
    return false;
}

static bool is_named_any(const char *cell, const char *const *words)
{
    while (*words && !is_named(cell, *words))
        words++;
    return *words;
}

static bool names_end(const char *cell, enum end end)
{
    static const char *const words[][6] = {
        [FROM] = {"source", "src", "from"}, [TO] = {"target", "destination", "dest", "dst", "to"}};
    return is_named_any(cell, words[end]);
}

/* A column that holds something of the edge itself, and so is no vertex. */
static bool names_attribute(const char *cell)
{
    static const char *const words[] = {"edge",   "arc",  "link", "index",     "Unnamed: 0", "weight",
                                        "length", "cost", "time", "timestamp", NULL};
    return is_named_any(cell, words);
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

/* Any heading may have blanks in it, the first too. */
static char header_separator(const char *header)
{
    const char *mark = strpbrk(header, ",;|");
    if (mark)
        return *mark;
    return strchr(header, '\t') && !strstr(header, "\t\t") ? '\t' : ' ';
}

/* What the header says of the columns. */
struct headings {
    size_t count;
    size_t named[2]; /* SIZE_MAX where no heading names that end */
    size_t skipped;  /* the first ones, if they are empty, as over pandas' index, or name an attribute */
    size_t known;    /* the first ones, if they name an end or an attribute */
    bool then_id;    /* the next is "id", which may be a vertex's or the edge's */
};

static struct headings read_headings(const char header[MAX_HEADER_BYTES])
{
    struct headings headings = {.named = {SIZE_MAX, SIZE_MAX}};
    char copy[MAX_HEADER_BYTES], separator = header_separator(header);
    memcpy(copy, header, sizeof copy);
    for (char *rest = *copy ? copy : NULL; rest; headings.count++) {
        const char *cell = cells_next(&rest, separator);
        if (headings.skipped == headings.count) {
            headings.skipped += *cell == '\0' || names_attribute(cell);
            headings.then_id = strcasecmp(cell, "id") == 0;
        }
        if (headings.known == headings.count)
            headings.known += names_attribute(cell) || names_end(cell, FROM) || names_end(cell, TO);
        for (enum end end = FROM; end <= TO; end++)
            if (headings.named[end] == SIZE_MAX && names_end(cell, end))
                headings.named[end] = headings.count;
    }
    return headings;
}

static bool names_both_ends(const struct headings *headings)
{
    return headings->named[FROM] != SIZE_MAX && headings->named[TO] != SIZE_MAX;
}

/* numpy.savetxt() writes the header as a comment. But "source -> target" is none, even over three columns. */
static struct headings choose_headings(const struct reader *reader, size_t columns)
{
    struct headings header = read_headings(reader->header), remark = read_headings(reader->remark);
    bool prose = header_separator(reader->remark) == ' ' &&
                 (remark.named[FROM] >= remark.known || remark.named[TO] >= remark.known);
    return !names_both_ends(&header) && names_both_ends(&remark) && remark.count == columns && !prose
               ? remark
               : header;
}

/* The ends are the columns that the header names, or else the first two after any margin or pandas' index. */
static bool find_columns(struct reader *reader, const char *line)
{
    size_t margin = 0, cells = 0, filled = 0;
    for (const char *next = line; *next && strchr(PADDING "\"", *next); next++)
        margin += *next == reader->separator && !is_space(*next);
    char copy[MAX_HEADER_BYTES];
    snprintf(copy, sizeof copy, "%s", line);
    for (char *rest = copy; rest; cells++)
        if (!cells_are_blank(cells_next(&rest, reader->separator)))
            filled = cells + 1;
    struct headings headings = choose_headings(reader, filled);
    /* Words between blanks may be a title's, such as "Roads from A to B", or halves of "Source ID". */
    bool words = reader->separator == ' ' || header_separator(reader->header) != reader->separator;
    bool fits = (headings.count >= filled && headings.count <= cells) || !words;
    if (fits && names_both_ends(&headings)) {
        memcpy(reader->columns, headings.named, sizeof reader->columns);
        return true;
    }
    /* A title may start with such cells too, but has no heading for each end after them. */
    bool skips = fits && headings.skipped > margin && headings.skipped + 2 <= headings.count &&
                 headings.skipped + 2 <= cells;
    size_t first = skips ? headings.skipped : margin;
    reader->columns[FROM] = first;
    reader->columns[TO] = first + 1;
    bool doubtful = (headings.then_id && headings.count > first + 2) || (words && first > margin);
    for (enum end end = FROM; end <= TO; end++)
        doubtful =
            doubtful || (headings.named[end] != SIZE_MAX && headings.named[end] != reader->columns[end]);
    if (!fits || !doubtful)
        return true;
    reader->input->line = reader->header_line;
    return INPUT_FAIL(reader->input, "the header leaves open which columns hold the vertices: call them "
                                     "\"from\" and \"to\", or put # before a title");
}

static struct breadth split(const struct reader *reader, char *line, char *ends[2])
{
    /* A semicolon may end the line, whatever parts its cells. */
    char *mark = reader->separator == ';' ? NULL : strrchr(line, ';');
    if (mark && cells_are_blank(mark))
        *mark = '\0';
    struct breadth shape = {0};
    for (char *rest = line; rest;) {
        char *cell = cells_next(&rest, reader->separator);
        /* A comment may follow, or NetworkX's {'weight': 2}. */
        if (shape.cells >= 2 &&
            (*cell == '{' || ((*cell == '#' || *cell == '%') && cells_are_prose(cell, false))))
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
        reader->separator = separator == '\t' && header_separator(reader->header) != '\t' ? ' ' : separator;
        if (!find_columns(reader, line))
            return false;
    }
    labels_note_row(&reader->labels, line);
    char *ends[2] = {NULL, NULL};
    struct breadth shape = split(reader, line, ends);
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

/* Leaves out what only pads the line's end, which would pass for a separator or a heading. */
static void copy_trimmed(char copy[MAX_HEADER_BYTES], const char *line)
{
    snprintf(copy, MAX_HEADER_BYTES, "%s", line);
    for (size_t length = strlen(copy); length > 0 && strchr(PADDING, copy[length - 1]);)
        copy[--length] = '\0';
}

static void note_comment(struct reader *reader, const char *line)
{
    static const char mark[] = "Edges:";
    labels_note_comment(&reader->labels, line);
    copy_trimmed(reader->remark, line + strspn(line, "#%" PADDING));
    reader->undirected = reader->undirected || strcasestr(line, "undirected");
    const char *count = strcasestr(line, "Nodes:") ? strcasestr(line, mark) : NULL;
    char *end = NULL;
    int64_t promised =
        count ? strtoll(count + strlen(mark) + strspn(count + strlen(mark), PADDING), &end, 10) : 0;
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
    struct headings headings = read_headings(reader->header);
    return names_both_ends(&headings) && header_separator(reader->header) != ' ';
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
    if (cells_are_comment(line)) {
        note_comment(reader, line);
        return true;
    }
    if (looks_like_edge(line) || header_names_both_ends(reader))
        return read_edge(reader, line);
    copy_trimmed(reader->header, line);
    reader->header_line = reader->input->line;
    labels_note_header(&reader->labels, line, reader->header_line);
    *reader->remark = '\0';
    return true;
}

/* A square table, which has only zeros and ones for ids or is wider than any list of edges. */
static bool looks_like_adjacency(const struct reader *reader)
{
    size_t side = (size_t)reader->count;
    bool binary = (reader->first[FROM] | reader->first[TO] | reader->greatest_later) <= 1;
    return side > 2 && reader->shape.filled == reader->columns[FROM] + side &&
           (binary || side > MAX_USUAL_CELLS) && !header_names_both_ends(reader);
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
    if (looks_like_adjacency(reader)) {
        input->line = reader->first_line;
        input_blame(input,
                    "a square table, which may be an adjacency matrix: save that as .npy or Matrix Market, "
                    "or put the header \"from,to\" above a list of edges");
    }
    /* Two columns leave no room for labels. */
    return !input->failed &&
           (reader->shape.filled < 3 || labels_check(&reader->labels, input, reader->shape.filled));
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
