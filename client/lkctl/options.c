#include "client/lkctl/options.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/lkctl/option_table.h"

#define DEFAULT_DURATION_US 1e6

enum { DEFAULT_POPULATION = 256, DEFAULT_GENERATIONS = 1000 };

/* argp takes a key that is no character as an option without a short form. */
enum { FIRST_LONG_KEY = 256 };

static int key_of(int id)
{
    return option_rows[id].letter ? option_rows[id].letter : FIRST_LONG_KEY + id;
}

struct parser {
    struct options *options;
    int next; /* the first argument that has not been understood */
    bool reported;
};

static enum exit_status take_option(struct options *options, int id, const char *text)
{
    const struct option_row *row = &option_rows[id];
    options->given[id] = true;
    void *field = (char *)options + row->offset;
    if (!row->type || value_parse(row->type, text, field))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "--%s takes %s, not \"%s\"%s", row->name, row->type->expected, text,
                     value_advice(row->type, text, field));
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
    static struct argp_option list[3 * OPTION_COUNT + 1]; /* each with its heading and its alias */
    struct argp_option *next = list;
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *row = &option_rows[id];
        if (option_headings[id])
            *next++ = (struct argp_option){.doc = option_headings[id]};
        *next++ = (struct argp_option){row->name, key_of(id), row->placeholder, .doc = row->help};
        if (row->alias)
            *next++ = (struct argp_option){row->alias, key_of(id), .flags = OPTION_ALIAS | OPTION_HIDDEN};
    }
    return (struct argp){.options = list, .parser = parse_key};
}

static enum exit_status refuse_argument(const char *argument)
{
    size_t length = argument[1] == '-' ? strcspn(argument + 2, "=") : 0, starts = 0;
    for (const struct option_row *row = option_rows; row < option_rows + OPTION_COUNT; row++) {
        bool named = argument[1] == '-' ? strcmp(argument + 2, row->name) == 0 : argument[1] == row->letter;
        if (named && row->type)
            return FAIL_WITH(EXIT_USAGE, "%s needs a value: %s", argument, row->type->expected);
        if (!length || strncmp(argument + 2, row->name, length) != 0)
            continue;
        if (!row->name[length] && !row->type)
            return FAIL_WITH(EXIT_USAGE, "--%s takes no value", row->name);
        starts++;
    }
    if (starts > 1)
        return FAIL_WITH(EXIT_USAGE, "several options start with --%.*s: write it out", (int)length,
                         argument + 2);
    return FAIL_WITH(EXIT_USAGE, "unknown option %s (see `lkctl --help`)", argument);
}

struct options options_default(void)
{
    return (struct options){.duration_us = DEFAULT_DURATION_US,
                            .alpha.real = 1,
                            .repeat = 1,
                            .precision = LK_F64,
                            .spacing = {1, {1}},
                            .boundary.count = 1,
                            .gravity = 1,
                            .ga.size = DEFAULT_POPULATION,
                            .generations = DEFAULT_GENERATIONS};
}

enum exit_status options_parse(int argc, char **argv, struct options *options)
{
    *options = options_default();
    struct parser parser = {.options = options, .next = 1};
    struct argp argp = describe();
    /* argp's own messages take two lines, and would print an argument's control characters. */
    if (argp_parse(&argp, argc, argv, ARGP_SILENT | ARGP_IN_ORDER, NULL, &parser) != 0)
        return parser.reported || parser.next >= argc ? EXIT_USAGE : refuse_argument(argv[parser.next]);
    if (options->outputs.count > 0)
        options->output = options->outputs.texts[options->outputs.count - 1];
    options->json = options->given[OPTION_JSON];
    return EXIT_DONE;
}

void options_free(struct options *options)
{
    free(options->sources.ids);
}

const char *option_name(enum option_id id)
{
    return option_rows[id].name;
}

bool option_is_in(option_list list, enum option_id id)
{
    while (list && *list != OPTION_COUNT)
        if (*list++ == id)
            return true;
    return false;
}

static enum exit_status refuse_option(enum option_id id, const char *what)
{
    return FAIL_WITH(EXIT_USAGE, "--%s does not apply to `%s`: leave it out", option_name(id), what);
}

enum exit_status options_refuse(const struct options *options, option_list refused, const char *what)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (options->given[id] && option_is_in(refused, id))
            return refuse_option(id, what);
    return EXIT_DONE;
}

enum exit_status options_check(const struct options *options, option_list of_command, option_list of_kind,
                               const char *what)
{
    const bool *given = options->given;
    for (enum option_id id = FIRST_PARTICULAR_OPTION; id < OPTION_COUNT; id++)
        if (given[id] && !option_is_in(of_command, id) && !option_is_in(of_kind, id))
            return refuse_option(id, what);
    for (const struct option_rule *rule = option_rules; rule->message; rule++)
        if (given[rule->one] && given[rule->other])
            return FAIL_WITH(EXIT_USAGE, "%s", rule->message);
    if (given[OPTION_TYPE] && given[OPTION_PRECISION] && !given[OPTION_VALUES])
        return FAIL_WITH(EXIT_USAGE, "--type gives the precision already: leave out --precision");
    if (given[OPTION_REFUSE_LATE] && !given[OPTION_DEADLINE] && !given[OPTION_FIT])
        return FAIL_WITH(EXIT_USAGE, "--refuse-late has nothing to judge by: give --deadline T too");
    return EXIT_DONE;
}

enum exit_status options_check_sources(const struct options *options)
{
    int count = 0;
    for (int i = 0; i < options->word_count; i++) {
        const char *equals = strchr(options->words[i], '=');
        count += strcmp(equals ? equals + 1 : options->words[i], "-") == 0;
    }
    for (int id = 0; id < OPTION_COUNT; id++)
        if (option_rows[id].type == &source_type && options->given[id])
            count += strcmp(*(const char *const *)((const char *)options + option_rows[id].offset), "-") == 0;
    return count > 1 ? FAIL_WITH(EXIT_USAGE, "only one input can be -: put the other in a file") : EXIT_DONE;
}

void options_print_help(void)
{
    struct argp argp = describe();
    argp_help(&argp, stdout, ARGP_HELP_LONG, "lkctl");
}
