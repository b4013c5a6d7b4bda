#include "client/lkctl/options.h"

#include <argp.h>
#include <errno.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/duration.h"

#define DEFAULT_DURATION_US 1e6

/* argp takes a key that is no character as an option without a short form. */
enum { FIRST_LONG_KEY = 256 };

struct value_type {
    const char *expected;
    bool (*parse)(const char *text, void *field);
};

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

static bool parse_real(const char *text, void *field)
{
    char *end = NULL;
    double value = *(double *)field = strtod(text, &end);
    return end > text && *end == '\0' && isfinite(value);
}

static bool parse_count(const char *text, void *field)
{
    char *end = NULL;
    errno = 0;
    int64_t value = *(int64_t *)field = strtoll(text, &end, 10);
    return *end == '\0' && errno == 0 && value >= 1;
}

static bool parse_time(const char *text, void *field)
{
    return duration_parse(text, field);
}

const char *precision_name(lk_element precision)
{
    return precision == LK_F32 ? "single" : "double";
}

static bool parse_precision(const char *text, void *field)
{
    lk_element precision = *(lk_element *)field = strcmp(text, precision_name(LK_F32)) == 0 ? LK_F32 : LK_F64;
    return strcmp(text, precision_name(precision)) == 0;
}

static bool parse_object_type(const char *text, void *field)
{
    bool array = strcmp(text, "array") == 0;
    *(enum object_type *)field = array ? OBJECT_ARRAY : OBJECT_MATRIX;
    return array || strcmp(text, "matrix") == 0;
}

static const struct value_type text_type = {"a name", parse_text};
static const struct value_type real_type = {"a finite number, such as -0.5", parse_real};
static const struct value_type count_type = {"a whole number from 1 up", parse_count};
static const struct value_type time_type = {DURATION_EXPECTED, parse_time};
static const struct value_type precision_type = {"single or double", parse_precision};
static const struct value_type object_type = {"matrix or array", parse_object_type};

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
    [OPTION_DEADLINE] = {"deadline", 0, VALUE("T", time_type, deadline_us),
                         "Exit with 4 if a job takes longer, as in 200us"},
    [OPTION_PRECISION] = {"precision", 0, VALUE("single|double", precision_type, precision),
                          "Of matrices and vectors (double)"},
    [OPTION_REPEAT] = {"repeat", 0, VALUE("N", count_type, repeat),
                       "submit: run N times, report median times"},
    [OPTION_OUTPUT] = {"output", 'o', VALUE("FILE", text_type, output),
                       "submit: write .npy, .mtx, .csv or .txt"},
    [OPTION_X] = {"x", 0, VALUE("VECTOR", text_type, x), "spmv: x (all ones)"},
    [OPTION_Y] = {"y", 0, VALUE("VECTOR", text_type, y), "spmv: the y that beta multiplies"},
    [OPTION_ALPHA] = {"alpha", 0, VALUE("A", real_type, alpha), "spmv: the factor of A x (1)"},
    [OPTION_BETA] = {"beta", 0, VALUE("B", real_type, beta), "spmv: the factor of y (0)"},
    [OPTION_AS] = {"as", 0, VALUE("matrix|array", object_type, as),
                   "load: what the file is (by its extension)"},
    [OPTION_PERIOD] = {"period", 0, VALUE("T", time_type, period_us),
                       "latency: a job every T (back to back)"},
    [OPTION_DURATION] = {"duration", 0, VALUE("T", time_type, duration_us),
                         "latency: how long to measure (1s)"},
    [OPTION_HELP] = {"help", 'h', NO_VALUE, "Print this help"},
    [OPTION_VERSION] = {"version", 'V', NO_VALUE, "Print the version"},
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

enum exit_status options_parse(int argc, char **argv, struct options *options)
{
    *options =
        (struct options){.duration_us = DEFAULT_DURATION_US, .alpha = 1, .repeat = 1, .precision = LK_F64};
    struct parser parser = {.options = options, .next = 1};
    struct argp argp = describe();
    /* argp's own messages take two lines, and would print an argument's control characters. */
    if (argp_parse(&argp, argc, argv, ARGP_SILENT | ARGP_IN_ORDER, NULL, &parser) != 0)
        return parser.reported || parser.next >= argc ? EXIT_USAGE : refuse_argument(argv[parser.next]);
    options->json = options->given & OPTION(JSON);
    return EXIT_DONE;
}

enum exit_status options_check(const struct options *options, option_set allowed, const char *what)
{
    for (int id = 0; id < OPTION_COUNT; id++)
        if ((options->given & ~allowed) >> id & 1)
            return FAIL_WITH(EXIT_USAGE, "--%s does not apply to `%s`: leave it out", rows[id].name, what);
    return EXIT_DONE;
}

void options_print_help(void)
{
    struct argp argp = describe();
    argp_help(&argp, stdout, ARGP_HELP_LONG, "lkctl");
}
