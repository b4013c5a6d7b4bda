#include "config.h"

#include "daemon/options.h"

#include <argp.h>
#include <stdlib.h>

#include "protocol/duration.h"

#ifdef HAVE_CUDA
#define BACKENDS "cuda, cpu"
#else
#define BACKENDS "cpu"
#endif

/* Waking costs the first job up to half a millisecond, and staying costs a core and the card. */
enum { DEFAULT_IDLE_NS = 1000000000, LEAST_LEASE_NS = 1000000 };

enum { BACKEND = 0x100, DEVICE, SMS, PARTITION, SOCKET, IDLE, RELAUNCH, CORE, PRIORITY };

static const struct argp_option table[] = {
    {"backend", BACKEND, "auto|cuda|cpu", 0,
     "Where jobs run. auto, the default, takes the CPU if there is no GPU", 0},
    {"device", DEVICE, "N|UUID", 0, "Which GPU (default: the first)", 0},
    {"sms", SMS, "N", 0, "How many SMs get a worker (default: all but the relay's; on the CPU, one a core)",
     0},
    {"partition", PARTITION, "NAME=N[,TERM...]", 0,
     "Reserve N SMs under a name. The terms are guard, lend and may-idle. May be given again", 0},
    {"idle", IDLE, "T|never", 0, "Leave the GPU after T without a job, unless SMs are reserved (default: 1s)",
     0},
    {"relaunch", RELAUNCH, "T", 0,
     "Restart the workers at least every T (default: 1s on a card with a time limit)", 0},
    {"dispatcher-core", CORE, "N", 0, "Pin the dispatcher to this core, and keep lkd's other threads off it",
     0},
    {"dispatcher-priority", PRIORITY, "N", 0, "Give the dispatcher this real-time priority, from 1 to 99", 0},
    {"socket", SOCKET, "PATH", 0, "Where to listen (default: $XDG_RUNTIME_DIR/lkd.sock)", 0},
    {0},
};

static int parse_number(struct argp_state *state, const char *option, const char *text, const char *what,
                        int least, int most)
{
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        argp_failure(state, EXIT_USAGE, 0, "%s: \"%s\" is not %s from %d to %d", option, text, what, least,
                     most);
    return (int)number;
}

static unsigned parse_sms(struct argp_state *state, const char *option, const char *text)
{
    return (unsigned)parse_number(state, option, text, "a number of SMs", 1, MAX_WORKERS);
}

static uint64_t parse_time(struct argp_state *state, const char *option, const char *text)
{
    double us = -1;
    if (strcmp(text, "never") != 0 && !duration_parse(text, &us))
        argp_failure(state, EXIT_USAGE, 0, "%s takes never, or " DURATION_EXPECTED ", not \"%s\"", option,
                     text);
    return ns_from_us(us);
}

static struct terms parse_terms(struct argp_state *state, char *words)
{
    struct terms terms = {0};
    for (const char *word; (word = strsep(&words, ","));) {
        bool *flag = strcmp(word, "guard") == 0      ? &terms.guard
                     : strcmp(word, "lend") == 0     ? &terms.lend
                     : strcmp(word, "may-idle") == 0 ? &terms.may_idle
                                                     : NULL;
        if (flag)
            *flag = true;
        else
            argp_failure(state, EXIT_USAGE, 0, "--partition: \"%s\" is not guard, lend or may-idle", word);
    }
    return terms;
}

static void parse_partition(struct argp_state *state, struct partitions *partitions, const char *text)
{
    /* A copy, so that `ps` goes on showing the whole option. */
    char copy[256], *rest = copy;
    snprintf(copy, sizeof copy, "%s", text);
    const char *name = strsep(&rest, "="), *sms = strsep(&rest, ",");
    if (!sms) {
        argp_failure(state, EXIT_USAGE, 0, "--partition takes NAME=N, such as control=8");
        return;
    }
    struct size size = {.workers = parse_sms(state, "--partition", sms)};
    struct cause cause;
    if (partitions_reserve(partitions, name, strlen(name), parse_terms(state, rest), &size, &(unsigned){0},
                           &cause))
        argp_failure(state, EXIT_USAGE, 0, "--partition: %s", cause.text);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    switch (key) {
    case BACKEND:
        if (strcmp(text, "auto") != 0 && strcmp(text, "cuda") != 0 && strcmp(text, "cpu") != 0)
            argp_failure(state, EXIT_USAGE, 0, "--backend is auto, cuda or cpu, not \"%s\"", text);
        options->backend = text;
        return 0;
    case DEVICE:
        options->device = text;
        return 0;
    case SMS:
        options->sms = parse_sms(state, "--sms", text);
        return 0;
    case PARTITION:
        parse_partition(state, &options->partitions, text);
        return 0;
    case SOCKET:
        options->socket = text;
        return 0;
    case IDLE:
        options->dispatcher.idle_ns = parse_time(state, "--idle", text);
        return 0;
    case RELAUNCH:
        if ((options->dispatcher.lease_ns = parse_time(state, "--relaunch", text)) < LEAST_LEASE_NS)
            argp_failure(state, EXIT_USAGE, 0, "--relaunch: %s leaves no time for jobs; give 1ms or more",
                         text);
        return 0;
    case CORE:
        options->dispatcher.realtime.core =
            parse_number(state, "--dispatcher-core", text, "a core", 0, CPU_SETSIZE - 1);
        return 0;
    case PRIORITY:
        options->dispatcher.realtime.priority =
            parse_number(state, "--dispatcher-priority", text, "a priority", 1, 99);
        return 0;
    case ARGP_KEY_ARG:
        if (!state->quoted)
            argp_failure(state, EXIT_USAGE, 0, "unexpected \"%s\": put -- before a command", text);
        options->command = &state->argv[state->next - 1];
        state->next = state->argc;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

void options_parse(struct options *options, int argc, char **argv)
{
    static const struct argp parser = {
        .options = table,
        .parser = parse_option,
        .args_doc = "[-- COMMAND...]",
        .doc = "Runs jobs on resident GPU workers, in reserved partitions of SMs.\v"
               "With a COMMAND, lkd listens on a private socket, runs the command with LK_SOCKET set, stops, "
               "and "
               "exits with the command's status.",
    };
    argp_program_version = "lkd " PACKAGE_VERSION " (back ends: " BACKENDS ")";
    argp_err_exit_status = EXIT_USAGE;
    *options = (struct options){.backend = "auto", .dispatcher = {DEFAULT_IDLE_NS, NEVER, {.core = NO_CORE}}};
    partitions_init(&options->partitions, 1, MAX_WORKERS);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, options);
}
