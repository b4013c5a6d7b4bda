#include "client/lkctl/options.h"

#include <argp.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DURATION_US 1e6

/* argp takes a key that is no character as an option without a short form. */
enum { FIRST_LONG_KEY = 256 };

#define VALUE(placeholder, type, field) placeholder, &(type), offsetof(struct options, field)
#define NO_VALUE NULL, NULL, 0

static const struct option_row {
    const char *name;
    char letter;
    const char *placeholder;
    const struct value_type *type;
    size_t offset;
    const char *help;
} rows[OPTION_COUNT] = {
    [OPTION_JSON] = {"json", 0, NO_VALUE, "Print one JSON object instead of a table"},
    [OPTION_SOCKET] = {"socket", 0, VALUE("PATH", text_type, socket), "The daemon's socket ($LK_SOCKET)"},
    [OPTION_PARTITION] = {"partition", 0, VALUE("NAME", text_type, partition),
                          "Where jobs run ($LK_PARTITION, else shared)"},
    [OPTION_PRIORITY] = {"priority", 0, VALUE("N", priority_type, priority),
                         "A higher one runs first, and preempts (0)"},
    [OPTION_DEADLINE] = {"deadline", 0, VALUE("T", time_type, deadline_us),
                         "Exit with 4 if a job takes longer, as in 200us"},
    [OPTION_REFUSE_LATE] = {"refuse-late", 0, NO_VALUE, "Do not run a job that cannot meet its deadline"},
    [OPTION_TIME_LIMIT] = {"time-limit", 0, VALUE("T", time_type, time_limit_us),
                           "Stop a job that has run for so long"},
    [OPTION_PRECISION] = {"precision", 0, VALUE("single|double", precision_type, precision),
                          "Of matrices, vectors and grids (double)"},
    [OPTION_REPEAT] = {"repeat", 0, VALUE("N", count_type, repeat),
                       "submit: run N times, report median times"},
    [OPTION_OUTPUT] = {"output", 'o', VALUE("FILE", text_type, output),
                       "submit, wait: write y, B, the depths, or u"},
    [OPTION_DETACH] = {"detach", 0, NO_VALUE, "submit: print an id for `wait`, and return"},
    [OPTION_X] = {"x", 0, VALUE("VECTOR", source_type, x), "spmv: x (all ones)"},
    [OPTION_Y] = {"y", 0, VALUE("VECTOR", source_type, y), "spmv: the y that beta multiplies"},
    [OPTION_ALPHA] = {"alpha", 0, VALUE("A", scalar_type, alpha),
                      "spmv: the factor of A x, such as 1+2i (1)"},
    [OPTION_BETA] = {"beta", 0, VALUE("B", scalar_type, beta), "spmv: the factor of y (0)"},
    [OPTION_TRANSPOSE] = {"transpose", 0, NO_VALUE, "spmv: multiply by the transpose"},
    [OPTION_CONJUGATE] = {"conjugate", 0, NO_VALUE, "spmv: multiply by the conjugate transpose"},
    [OPTION_FORMAT] = {"format", 0, VALUE("auto|csr|coo", format_type, format),
                       "How a matrix is stored (auto)"},
    [OPTION_ORDER] = {"order", 0, VALUE("VECTOR", source_type, order),
                      "permute: each row's new number, from 0"},
    [OPTION_NAME] = {"name", 0, VALUE("NAME", text_type, name), "permute: keep B as @NAME"},
    [OPTION_SOURCE] = {"source", 0, VALUE("V[,V...]", vertices_type, sources),
                       "bfs: where to start, in the file's numbers"},
    [OPTION_UNDIRECTED] = {"undirected", 0, NO_VALUE, "bfs, load: let each arc lead both ways"},
    [OPTION_MAX_DEPTH] = {"max-depth", 0, VALUE("N", depth_type, max_depth),
                          "bfs: go no further than N arcs"},
    [OPTION_SHAPE] = {"shape", 0, VALUE("N0xN1[xN2]", shape_type, shape),
                      "poisson: the sides of flat data, slowest first"},
    [OPTION_BATCH] = {"batch", 0, NO_VALUE, "poisson: the first axis counts right-hand sides"},
    [OPTION_SPACING] = {"spacing", 0, VALUE("H[,H...]", spacing_type, spacing),
                        "poisson: the step, for all axes or for each (1)"},
    [OPTION_SHIFT] = {"shift", 0, VALUE("C", shift_type, shift), "poisson: c, from 0 up (0)"},
    [OPTION_BOUNDARY] =
        {"boundary", 0, VALUE("KIND[:KIND][,...]", boundary_type, boundary),
         "poisson: dirichlet, neumann or periodic, as LOW:HIGH and for each axis if need be (dirichlet)"},
    [OPTION_GRID] = {"grid", 0, VALUE("node|cell", grid_type, grid),
                     "poisson: a Dirichlet wall lies a step outside, or half a step (node)"},
    [OPTION_BOUNDARY_VALUES] =
        {"boundary-values", 0, VALUE("FILE", source_type, boundary_values),
         "poisson: values or slopes, as an array's rim, a constant for each wall, or wall after wall (0)"},
    [OPTION_METHOD] = {"method", 0, VALUE("auto|transform|bcr2|bcr4", method_type, method),
                       "poisson: how to solve (auto)"},
    [OPTION_TUNE] = {"tune", 0, VALUE("FILE", text_type, tune),
                     "poisson: find the fastest options, and save them"},
    [OPTION_OPTIONS] = {"options", 0, VALUE("FILE", source_type, tuned),
                        "poisson: use the options that --tune saved"},
    [OPTION_PHASES] = {"phases", 0, NO_VALUE, "submit poisson: report the time by phase"},
    [OPTION_AS] = {"as", 0, VALUE("matrix|graph|array", content_type, as),
                   "load: what the file is (by its extension)"},
    [OPTION_SMS] = {"sms", 0, VALUE("N", sms_type, sms), "partition: how many SMs"},
    [OPTION_WORKERS] = {"workers", 0, VALUE("LIST", workers_type, workers),
                        "partition: which SMs, as in 0-3,8"},
    [OPTION_GUARD] = {"guard", 0, NO_VALUE, "partition, --fit: hold back neighbours' traffic"},
    [OPTION_LEND] = {"lend", 0, NO_VALUE, "partition, --fit: lend idle SMs to shared"},
    [OPTION_MAY_IDLE] = {"may-idle", 0, NO_VALUE, "partition: let idle workers leave the GPU"},
    [OPTION_PERIOD] = {"period", 0, VALUE("T", time_type, period_us),
                       "latency: a job every T (back to back)"},
    [OPTION_DURATION] = {"duration", 0, VALUE("T", time_type, duration_us),
                         "latency: how long to measure (1s)"},
    [OPTION_CORE] = {"core", 0, VALUE("N", core_type, core), "latency: pin the measuring thread"},
    [OPTION_LOAD] = {"load", 0, NO_VALUE, "latency: add hostile neighbours on shared"},
    [OPTION_FIT] = {"fit", 0, VALUE("T", time_type, deadline_us),
                    "latency: find the fewest SMs for T at p99.9"},
    [OPTION_HELP] = {"help", 'h', NO_VALUE, "Print this help"},
    [OPTION_VERSION] = {"version", 'V', NO_VALUE, "Print the version"},
};

/* Where all of `given` are there and none of `unless`, the line is wrong. */
static const struct rule {
    option_set given, unless;
    const char *message;
} rules[] = {
    {OPTION(DETACH) | OPTION(OUTPUT), 0, "--detach writes no output: give -o to `lkctl wait ID` instead"},
    {OPTION(REFUSE_LATE), OPTION(DEADLINE) | OPTION(FIT),
     "--refuse-late has nothing to judge by: give --deadline T too"},
    {OPTION(TUNE) | OPTION(OPTIONS), 0, "--tune finds the options that --options would read: give only one"},
    {OPTION(SMS) | OPTION(WORKERS), 0, "--workers gives the size already: leave out --sms"},
    {OPTION(FIT) | OPTION(DEADLINE), 0, "--fit gives the deadline already: leave out --deadline"},
    {OPTION(FIT) | OPTION(PARTITION), 0, "--fit makes a partition of its own: leave out --partition"},
};

static int key_of(int id)
{
    return rows[id].letter ? rows[id].letter : FIRST_LONG_KEY + id;
}

struct parser {
    struct options *options;
    int next; /* the first argument that has not been understood */
    bool reported;
};

static enum exit_status take_option(struct options *options, int id, const char *text)
{
    const struct option_row *row = &rows[id];
    options->given |= (option_set)1 << id;
    if (!row->type || row->type->parse(text, (char *)options + row->offset))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "--%s takes %s, not \"%s\"", row->name, row->type->expected, text);
}

static enum exit_status take_word(struct options *options, const char *word)
{
    if (options->word_count == MAX_WORDS)
        return FAIL_WITH(EXIT_USAGE, "too many arguments (see `lkctl --help`)");
    options->words[options->word_count++] = word;
    return EXIT_DONE;
}

static error_t parse_key(int key, char *text, struct argp_state *state)
{
    struct parser *parser = state->input;
    int id = 0;
    while (id < OPTION_COUNT && key_of(id) != key)
        id++;
    if (id == OPTION_COUNT && key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    parser->next = state->next;
    parser->reported = (key == ARGP_KEY_ARG ? take_word(parser->options, text)
                                            : take_option(parser->options, id, text)) != EXIT_DONE;
    return parser->reported ? EINVAL : 0;
}

static struct argp describe(void)
{
    static struct argp_option list[OPTION_COUNT + 1];
    for (int id = 0; id < OPTION_COUNT; id++)
        list[id] = (struct argp_option){rows[id].name, key_of(id), rows[id].placeholder, 0, rows[id].help, 0};
    return (struct argp){.options = list, .parser = parse_key};
}

static enum exit_status refuse_argument(const char *argument)
{
    for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++) {
        bool named = argument[1] == '-' ? strcmp(argument + 2, row->name) == 0 : argument[1] == row->letter;
        if (named && row->type)
            return FAIL_WITH(EXIT_USAGE, "%s needs a value: %s", argument, row->type->expected);
    }
    return FAIL_WITH(EXIT_USAGE, "unknown option %s (see `lkctl --help`)", argument);
}

struct options options_default(void)
{
    return (struct options){.duration_us = DEFAULT_DURATION_US,
                            .alpha.real = 1,
                            .repeat = 1,
                            .precision = LK_F64,
                            .spacing = {1, {1}},
                            .boundary.count = 1};
}

enum exit_status options_parse(int argc, char **argv, struct options *options)
{
    *options = options_default();
    struct parser parser = {.options = options, .next = 1};
    struct argp argp = describe();
    /* argp's own messages take two lines, and would print an argument's control characters. */
    if (argp_parse(&argp, argc, argv, ARGP_SILENT | ARGP_IN_ORDER, NULL, &parser) != 0)
        return parser.reported || parser.next >= argc ? EXIT_USAGE : refuse_argument(argv[parser.next]);
    options->json = options->given & OPTION(JSON);
    return EXIT_DONE;
}

void options_free(struct options *options)
{
    free(options->sources.ids);
}

enum exit_status options_check(const struct options *options, option_set allowed, const char *what)
{
    for (int id = 0; id < OPTION_COUNT; id++)
        if ((options->given & ~allowed) >> id & 1)
            return FAIL_WITH(EXIT_USAGE, "--%s does not apply to `%s`: leave it out", rows[id].name, what);
    for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
        if ((options->given & (rule->given | rule->unless)) == rule->given)
            return FAIL_WITH(EXIT_USAGE, "%s", rule->message);
    return EXIT_DONE;
}

enum exit_status options_check_sources(const struct options *options)
{
    int count = 0;
    for (int i = 0; i < options->word_count; i++)
        count += strcmp(options->words[i], "-") == 0;
    for (int id = 0; id < OPTION_COUNT; id++)
        if (rows[id].type == &source_type && options->given >> id & 1)
            count += strcmp(*(const char *const *)((const char *)options + rows[id].offset), "-") == 0;
    return count > 1 ? FAIL_WITH(EXIT_USAGE, "only one input can be -: put the other in a file") : EXIT_DONE;
}

void options_print_help(void)
{
    struct argp argp = describe();
    argp_help(&argp, stdout, ARGP_HELP_LONG, "lkctl");
}
