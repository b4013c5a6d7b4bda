#include "bench/options.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

enum { NO_PEERS = 0x100, NO_CPU, NEIGHBOUR, SECONDS, MOST_SECONDS = 3600, WRONG_USAGE = 2 };

static error_t list_cases(bool only_neighbours)
{
    for (unsigned i = 0; i < CASES; i++)
        if (!only_neighbours || cases[i].may_neighbour)
            fprintf(stderr, " %s", cases[i].name);
    fputc('\n', stderr);
    return EINVAL;
}

static error_t choose_cases(struct options *options, const char *prefix)
{
    bool found = false;
    for (unsigned i = 0; i < CASES; i++)
        if (strncmp(cases[i].name, prefix, strlen(prefix)) == 0)
            found = options->chosen[i] = true;
    if (found)
        return 0;
    fprintf(stderr, "lkbench: no case starts with \"%s\"; there are:", prefix);
    return list_cases(false);
}

static error_t choose_neighbours(struct options *options, const char *name)
{
    bool found = false;
    for (unsigned i = 0; i < CASES; i++)
        if (cases[i].may_neighbour && (strcmp(name, "all") == 0 || strcmp(name, cases[i].name) == 0))
            found = options->neighbours[i] = true;
    if (found)
        return 0;
    fprintf(stderr, "lkbench: \"%s\" is no neighbour; there are: all", name);
    return list_cases(true);
}

static error_t set_seconds(struct options *options, const char *text)
{
    char *end = NULL;
    options->seconds = strtod(text, &end);
    if (!*end && options->seconds > 0 && options->seconds <= MOST_SECONDS)
        return 0;
    fprintf(stderr, "lkbench: --seconds takes a number above 0 and up to %d, not \"%s\"\n", MOST_SECONDS,
            text);
    return EINVAL;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    switch (key) {
    case 'j':
        options->json = true;
        return 0;
    case NO_PEERS:
        options->no_peers = true;
        return 0;
    case NO_CPU:
        options->no_cpu = true;
        return 0;
    case NEIGHBOUR:
        return choose_neighbours(options, text);
    case SECONDS:
        return set_seconds(options, text);
    case ARGP_KEY_ARG:
        return choose_cases(options, text);
    case ARGP_KEY_NO_ARGS:
        return choose_cases(options, "");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

struct options options_parse(int argc, char **argv)
{
    static const struct argp_option table[] = {
        {"json", 'j', NULL, 0, "Print a line of JSON for each case", 0},
        {"no-peers", NO_PEERS, NULL, 0, "Time lkd alone", 0},
        {"no-cpu", NO_CPU, NULL, 0, "With a GPU, do not time the CPU back end as well", 0},
        {"neighbour", NEIGHBOUR, "CASE", 0,
         "Run the isolation/ and preempt/ cases beside this case's work (default spmv/stencil). May repeat, "
         "or "
         "be \"all\"",
         0},
        {"seconds", SECONDS, "T", 0,
         "Time each way for T seconds (default 1), and scale the other spans alike", 0},
        {0}};
    static const struct argp parser = {.options = table,
                                       .parser = parse_option,
                                       .args_doc = "[CASE-PREFIX...]",
                                       .doc = "Times lkd beside its peers, on the GPU if there is one."};
    struct options options = {.seconds = 1};
    argp_err_exit_status = WRONG_USAGE;
    if (argp_parse(&parser, argc, argv, 0, NULL, &options) != 0)
        exit(WRONG_USAGE);
    if (!memchr(options.neighbours, true, sizeof options.neighbours))
        choose_neighbours(&options, "spmv/stencil");
    return options;
}
