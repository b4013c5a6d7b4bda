/* METIS: the line "VERTICES EDGES [FMT [NCON]]", and then a line of neighbours for each vertex. */
#include <stdlib.h>
#include <string.h>

#include "client/formats/fields.h"
#include "client/formats/format.h"
#include "client/formats/mix.h"
#include "client/formats/number.h"

enum { HEADER_FIELDS = 4 };

struct reader {
    struct input *input;
    struct digraph *graph;
    int64_t vertices, edges, header_line;
    int64_t leading; /* how many sizes and weights of a vertex stand before its neighbours */
    bool edge_weights;
    bool skips_blanks; /* blank lines are known to be no vertices */
    int64_t arcs;
    size_t offsets_capacity, targets_capacity;
};

/* Above the header, that is a title or a comment. */
static bool is_prose(const char *line)
{
    return !is_digit(line[*line == '-' || *line == '+']);
}

/* The three digits of FMT say whether there are sizes of vertices, weights of vertices, and weights of edges.
 */
static bool read_header(struct reader *reader)
{
    struct input *input = reader->input;
    char *line = NULL, *fields[HEADER_FIELDS];
    while ((line = fields_line(input, '%')) && is_prose(line))
        continue;
    size_t count = line ? fields_split(line, fields, HEADER_FIELDS) : 0;
    if (count < 2 || count > HEADER_FIELDS)
        return INPUT_FAIL(input,
                          "expected the METIS header \"VERTICES EDGES [FMT [NCON]]\", or a comment after %%");
    reader->header_line = input->line;
    int64_t fmt = 0, weights = 0;
    if (!number_read_integer(input, fields[0], "the number of vertices", 0, CSR_MAX_SIDE,
                             &reader->vertices) ||
        !number_read_integer(input, fields[1], "the number of edges", 0, INT64_MAX / 2, &reader->edges) ||
        (count > 2 && !number_read_integer(input, fields[2], "fmt", 0, 111, &fmt)) ||
        (count > 3 && !number_read_integer(input, fields[3], "ncon", 0, INT32_MAX, &weights)))
        return false;
    if (fmt % 10 > 1 || fmt / 10 % 10 > 1)
        return INPUT_FAIL(input, "fmt %s has digits other than 0 and 1", fields[2]);
    bool vertex_weights = fmt / 10 % 10;
    if (weights > 0 && !vertex_weights)
        return INPUT_FAIL(input, "ncon is %s, but fmt %s gives the vertices no weights", fields[3],
                          fields[2]);
    reader->leading = fmt / 100 + (weights > 0 ? weights : vertex_weights);
    reader->skips_blanks = reader->leading > 0;
    reader->edge_weights = fmt % 10;
    return true;
}

static bool skip_weight(struct reader *reader, char **rest)
{
    char *field = fields_next(rest);
    double weight = 0;
    return field ? number_read_real(reader->input, field, &weight)
                 : INPUT_FAIL(reader->input, "a weight is missing, which the fmt of line %lld promises",
                              (long long)reader->header_line);
}

static bool add_arc(struct reader *reader, int32_t to)
{
    if (reader->arcs == 2 * reader->edges) {
        input_blame_too_many(reader->input, reader->edges, "edges", reader->header_line);
        return false;
    }
    int32_t *targets = input_grow(reader->input, reader->graph->targets, (size_t)reader->arcs,
                                  &reader->targets_capacity, sizeof *targets);
    if (!targets)
        return false;
    reader->graph->targets = targets;
    targets[reader->arcs++] = to;
    return true;
}

static bool set_offset(struct reader *reader, int64_t vertex)
{
    int64_t *offsets = input_grow(reader->input, reader->graph->offsets, (size_t)vertex,
                                  &reader->offsets_capacity, sizeof *offsets);
    if (!offsets)
        return false;
    reader->graph->offsets = offsets;
    offsets[vertex] = reader->arcs;
    return true;
}

static bool read_vertex(struct reader *reader, char *line)
{
    for (int64_t i = 0; i < reader->leading; i++)
        if (!skip_weight(reader, &line))
            return false;
    for (char *field; (field = fields_next(&line));) {
        int64_t neighbour = 0;
        if (!number_read_integer(reader->input, field, "vertex", 1, reader->vertices, &neighbour) ||
            (reader->edge_weights && !skip_weight(reader, &line)) || !add_arc(reader, (int32_t)neighbour - 1))
            return false;
    }
    return set_offset(reader, ++reader->graph->vertices);
}

/* With more lines than vertices, blank lines are stray ones. If not all of them are, too few lists remain. */
static void drop_blank_lines(struct reader *reader)
{
    struct digraph *graph = reader->graph;
    int64_t kept = 0;
    for (int64_t vertex = 1; vertex <= graph->vertices; vertex++)
        if (graph->offsets[vertex] > graph->offsets[kept])
            graph->offsets[++kept] = graph->offsets[vertex];
    graph->vertices = kept;
    reader->skips_blanks = true;
}

static bool read_line(struct reader *reader, char *line)
{
    const struct digraph *graph = reader->graph;
    if (*line == '%' || (*line == '\0' && (reader->skips_blanks || graph->vertices == reader->vertices)))
        return true;
    if (graph->vertices == reader->vertices && !reader->skips_blanks)
        drop_blank_lines(reader);
    if (graph->vertices < reader->vertices)
        return read_vertex(reader, line);
    input_blame_too_many(reader->input, reader->vertices, "vertices", reader->header_line);
    return false;
}

/* Whether each arc has its reverse, by a sum of hashes in which the two cancel. */
static bool is_undirected(const struct digraph *graph, int64_t *loops)
{
    uint64_t imbalance = 0;
    for (uint64_t from = 0; from < (uint64_t)graph->vertices; from++) {
        for (int64_t i = graph->offsets[from]; i < graph->offsets[from + 1]; i++) {
            uint64_t to = (uint64_t)graph->targets[i];
            *loops += from == to;
            imbalance += mix(from << 32 | to) - mix(to << 32 | from);
        }
    }
    return imbalance == 0;
}

static bool check_totals(struct reader *reader)
{
    struct input *input = reader->input;
    struct digraph *graph = reader->graph;
    int64_t loops = 0;
    bool undirected = is_undirected(graph, &loops);
    /* Writers differ on whether a loop stands in its list once or twice. */
    bool all_arcs = reader->arcs == 2 * reader->edges || reader->arcs + loops == 2 * reader->edges;
    /* An isolated last vertex leaves no trace in a file without a final newline. */
    if (all_arcs && graph->vertices + 1 == reader->vertices && !reader->skips_blanks &&
        !set_offset(reader, ++graph->vertices))
        return false;
    if (graph->vertices < reader->vertices && reader->skips_blanks && !reader->leading)
        input_blame_too_many(input, reader->vertices, "vertices (a blank line is one)", reader->header_line);
    if (graph->vertices < reader->vertices)
        input_blame_too_few(input, graph->vertices, reader->vertices, "vertices", reader->header_line);
    if (!all_arcs)
        input_blame(
            input, "the lists hold %lld neighbours, but line %lld promises %lld edges, each at both its ends",
            (long long)reader->arcs, (long long)reader->header_line, (long long)reader->edges);
    input->line = 0;
    if (!undirected)
        input_blame(input, "an edge is listed at only one of its ends (a blank line counts as a vertex)");
    return !input->failed;
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    struct reader reader = {.input = input, .graph = graph};
    graph->first_id = 1;
    graph->targets = input_grow(input, NULL, 0, &reader.targets_capacity, sizeof *graph->targets);
    if (!graph->targets || !read_header(&reader) || !set_offset(&reader, 0))
        return false;
    for (char *line; (line = input_line(input)) && read_line(&reader, skip_gaps(line));)
        continue;
    return !input->failed && check_totals(&reader);
}

/* The number of fields in a line of digits and blanks, or -1 for any other. */
static int count_numbers(const char *line, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++) {
        if (!is_digit(line[i]) && !is_gap(line[i]))
            return -1;
        count += is_digit(line[i]) && !is_digit(line[i + 1]);
    }
    return count;
}

bool metis_is_likely(const struct input *input)
{
    int64_t vertices = 0, lines = 0, filled = 0;
    int header_fields = 0, ragged = 0;
    for (const char *next = skip_byte_order_mark(input->buffer); *next;) {
        const char *line = next;
        size_t length = strcspn(line, "\r\n");
        if (line[length] == '\0' && !input->drained)
            break;
        next += length + (line[length] != '\0') + (line[length] == '\r' && line[length + 1] == '\n');
        int count = count_numbers(line, length);
        const char *first = line + strspn(line, " \t;");
        if (*first == '%' || (!header_fields && is_prose(first)))
            continue;
        if (count < 0)
            return false;
        if (!header_fields) {
            header_fields = count;
            vertices = strtoll(first, NULL, 10);
            continue;
        }
        lines++;
        filled += count > 0;
        ragged += count > 0 && count != header_fields;
    }
    /* One odd line is more likely a fault in a list of edges. */
    return header_fields >= 2 && header_fields <= HEADER_FIELDS && ragged > 1 && filled <= vertices &&
           (!input->drained || lines + 1 >= vertices);
}

const struct format format_metis = {.name = "a METIS file", .read_graph = read_graph};
