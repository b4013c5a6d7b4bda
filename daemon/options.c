#include "config.h"

#include "daemon/options.h"

#include <argp.h>
#include <stdlib.h>

#ifdef HAVE_CUDA
#define BACKENDS "cuda, cpu"
#else
#define BACKENDS "cpu"
#endif

enum { BACKEND = 0x100, DEVICE, SMS, PARTITION, SOCKET };

static const struct argp_option table[] = {
    {"backend", BACKEND, "auto|cuda|cpu", 0,
     "Where jobs run. auto, the default, takes the CPU if there is no GPU", 0},
    {"device", DEVICE, "N|UUID", 0, "Which GPU (default: the first)", 0},
    {"sms", SMS, "N", 0, "How many SMs get a worker (default: all but the relay's; on the CPU, one a core)",
     0},
    {"partition", PARTITION, "NAME=N", 0, "Reserve N SMs under a name. May be given again", 0},
    {"socket", SOCKET, "PATH", 0, "Where to listen (default: $XDG_RUNTIME_DIR/lkd.sock)", 0},
    {0},
};

static unsigned parse_sms(struct argp_state *state, const char *option, const char *text)
{
    char *end = NULL;
    long sms = strtol(text, &end, 10);
    if (*end || sms < 1 || sms > MAX_WORKERS)
        argp_failure(state, EXIT_USAGE, 0, "%s: \"%s\" is not a number of SMs from 1 to %d", option, text,
                     MAX_WORKERS);
    return (unsigned)sms;
}

static void parse_partition(struct argp_state *state, struct partitions *partitions, const char *text)
{
    const char *equals = strchr(text, '=');
    struct cause cause;
    if (!equals)
        argp_failure(state, EXIT_USAGE, 0, "--partition takes NAME=N, such as control=8");
    else if (partitions_reserve(partitions, text, equals - text, parse_sms(state, "--partition", equals + 1),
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
    *options = (struct options){.backend = "auto"};
    partitions_init(&options->partitions);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, options);
}
