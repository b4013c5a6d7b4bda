/* DIMACS: comments after "c", the line "p sp VERTICES ARCS", and then "a FROM TO LENGTH" for each arc. */
#include <ctype.h>
#include <string.h>

#include "client/formats/fields.h"
#include "client/formats/format.h"
#include "client/formats/number.h"

enum { PROBLEM_FIELDS = 4, ARC_FIELDS = 3, WEIGHTED_FIELDS = 4 };

struct reader {
    struct input *input;
    struct entries arcs;
    int64_t promised, problem_line;
    char letter;   /* that starts the line of an arc, or of an undirected edge */
    bool weighted; /* as the first arc is */
};

static bool is_word(const char *field, char letter)
{
    return (field[0] | ' ') == letter && field[1] == '\0';
}

static bool read_problem(struct reader *reader, char *line)
{
    static const struct {
        const char *name;
        char letter;
    } problems[] = {{"sp", 'a'}, {"max", 'a'}, {"min", 'a'}, {"edge", 'e'}, {"edges", 'e'}, {"col", 'e'}};
    struct input *input = reader->input;
    char *fields[PROBLEM_FIELDS];
    if (!fields_expect(input, line, fields, PROBLEM_FIELDS, "\"p sp\" and the numbers of vertices and arcs"))
        return false;
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++)
        if (strcasecmp(fields[1], problems[i].name) == 0)
            reader->letter = problems[i].letter;
    if (!reader->letter)
        return INPUT_FAIL(input, "the problem is \"%.40s\", not one of sp, max, min, edge and col",
                          fields[1]);
    reader->problem_line = input->line;
    reader->arcs.symmetry = reader->letter == 'e' ? SYMMETRIC : GENERAL;
    if (!number_read_integer(input, fields[2], "the number of vertices", 0, CSR_MAX_SIDE, &reader->arcs.rows))
        return false;
    reader->arcs.cols = reader->arcs.rows;
    return number_read_integer(input, fields[3], "the number of arcs", 0, INT64_MAX, &reader->promised);
}

/* A title may stand above the problem. Arcs may not: they would be lost. */
static bool find_problem(struct reader *reader)
{
    for (char *line; (line = fields_line(reader->input, 'c'));) {
        char letter = (char)tolower((unsigned char)line[0]);
        if (letter == 'p' && is_gap(line[1]))
            return read_problem(reader, line);
        if (is_digit(letter) || ((letter == 'a' || letter == 'e') && is_digit(*skip_gaps(line + 1))))
            break;
    }
    return INPUT_FAIL(reader->input, "expected the DIMACS line \"p sp VERTICES ARCS\" before any arc");
}

static bool read_line(struct reader *reader, char *line)
{
    struct input *input = reader->input;
    char *fields[ARC_FIELDS];
    size_t count = fields_split(line, fields, ARC_FIELDS);
    /* An "n" line gives a vertex a supply or a weight. */
    if (count == 0 || is_word(fields[0], 'c') || is_word(fields[0], 'n'))
        return true;
    if (!is_word(fields[0], reader->letter) || count < ARC_FIELDS)
        return INPUT_FAIL(input, "expected \"%c\" and two vertices, or a comment after \"c\"",
                          reader->letter);
    if (reader->arcs.count == 0)
        reader->weighted = reader->letter == 'a' && count >= WEIGHTED_FIELDS;
    /* Lengths do not count, but without one the second vertex may have lost digits. */
    if (reader->weighted && count < WEIGHTED_FIELDS)
        return INPUT_FAIL(input, "this arc lacks the length that the first has: the line is cut short");
    if ((int64_t)reader->arcs.count == reader->promised) {
        input_blame_too_many(input, reader->promised, "arcs", reader->problem_line);
        return false;
    }
    int64_t from = 0, to = 0;
    return number_read_integer(input, fields[1], "vertex", 1, reader->arcs.rows, &from) &&
           number_read_integer(input, fields[2], "vertex", 1, reader->arcs.rows, &to) &&
           input_add_entry(input, &reader->arcs, from - 1, to - 1, NULL);
}

static bool read_graph(struct input *input, struct digraph *graph)
{
    struct reader reader = {.input = input};
    if (!find_problem(&reader))
        return false;
    for (char *line; (line = fields_line(input, 'c')) && read_line(&reader, line);)
        continue;
    if ((int64_t)reader.arcs.count < reader.promised)
        input_blame_too_few(input, (int64_t)reader.arcs.count, reader.promised, "arcs", reader.problem_line);
    if (!input->failed)
        return entries_to_graph(&reader.arcs, 1, graph, input->name, input->error);
    entries_free(&reader.arcs);
    return false;
}

/* By a problem line above the first line of numbers. */
static bool recognises(const struct input *input)
{
    for (char *line = skip_byte_order_mark(input->buffer); *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t;\r\n");
        if (is_digit(*line))
            return false;
        if ((*line | ' ') != 'p' || !is_gap(line[1]))
            continue;
        char *name = skip_gaps(line + 1);
        if (is_digit(*skip_gaps(name + strcspn(name, " \t;\r\n"))))
            return true;
    }
    return false;
}

const struct format format_dimacs = {
    .name = "a DIMACS file", .recognises = recognises, .read_graph = read_graph};
