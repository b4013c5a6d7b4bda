/* lkabuse: reads the options, and runs a command. */
#include <argp.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tests/abuse/manners.h"
#include "tests/abuse/processes.h"

enum { BACKEND = 0x100, SEED, SMS, SECONDS, PATIENCE, JOBS, CLIENTS, KILLS, SABOTAGE, UNTIMED };
enum { WRONG_USAGE = 2, MOST_SECONDS = 1000000 };

static const struct argp_option table[] = {
    {"backend", BACKEND, "cpu|cuda", 0, "Of the private lkd (default cpu)", 0},
    {"seed", SEED, "N", 0, "Of every random choice (default 1)", 0},
    {"sms", SMS, "N", 0, "lkd's workers (default: all of a GPU; on the CPU 6 for soak, and 2 for rude)", 0},
    {"seconds", SECONDS, "T", 0,
     "soak: go on for this long, in place of --jobs. rude: time this long beside each client (default 2)", 0},
    {"patience", PATIENCE, "T", 0, "Seconds after which a job is lost, or lkd stuck (default 60)", 0},
    {.doc = "soak:"},
    {"jobs", JOBS, "N", 0, "Check at least so many answers (default 10000000)", 0},
    {"clients", CLIENTS, "N", 0, "Processes at a time (default 64)", 0},
    {"kills", KILLS, "N", 0, "Kill so many of them (default 1000)", 0},
    {"sabotage", SABOTAGE, "wrong|lost|doubled|leak", 0, "Commit that fault, which must fail the soak", 0},
    {.doc = "rude:"},
    {"untimed", UNTIMED, NULL, 0, "Fail only if an answer is wrong or lkd dies, and not for a slow p99", 0},
    {0}};

static bool (*command)(const struct options *options);

static uint64_t parse_count(const char *text, uint64_t least, uint64_t most, struct argp_state *state)
{
    char *end = NULL;
    uint64_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || count < least || count > most)
        argp_error(state, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, text, least, most);
    return count;
}

static double parse_seconds(const char *text, struct argp_state *state)
{
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= MOST_SECONDS))
        argp_error(state, "\"%s\" is not a number of seconds, above 0 and up to %d", text, MOST_SECONDS);
    return seconds;
}

/* `words` end with NULL. */
static unsigned parse_word(const char *text, const char *const *words, struct argp_state *state)
{
    char choices[128] = "";
    for (unsigned i = 0; words[i]; i++) {
        if (strcmp(text, words[i]) == 0)
            return i;
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), " %s", words[i]);
    }
    argp_error(state, "\"%s\" is not one of:%s", text, choices);
    return 0;
}

static void take_argument(struct options *options, const char *text, struct argp_state *state)
{
    static bool (*const commands[])(const struct options *options) = {soak, rude, kinds};
    const char *names[MANNERS + 1] = {0};
    for (unsigned m = 0; m < MANNERS; m++)
        names[m] = manners[m].name;
    if (!command)
        command = commands[parse_word(text, (const char *[]){"soak", "rude", "kinds", NULL}, state)];
    else if (command == rude)
        options->manners |= 1U << parse_word(text, names, state);
    else
        argp_error(state, "unexpected \"%s\"", text);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    static const char *const sabotages[] = {"wrong", "lost", "doubled", "leak", NULL};
    static bool is_for_private_daemon;
    struct options *options = state->input;
    is_for_private_daemon |= key >= BACKEND && key <= UNTIMED && key != SEED;
    if (key == BACKEND)
        options->gpu = parse_word(text, (const char *[]){"cpu", "cuda", NULL}, state);
    else if (key == SEED)
        options->seed = parse_count(text, 0, UINT32_MAX, state);
    else if (key == SMS)
        options->sms = parse_count(text, 2, 256, state);
    else if (key == SECONDS)
        options->seconds = parse_seconds(text, state);
    else if (key == PATIENCE)
        options->patience_us = parse_seconds(text, state) * 1e6;
    else if (key == JOBS)
        options->jobs = parse_count(text, 1, INT64_MAX, state);
    else if (key == CLIENTS)
        options->clients = parse_count(text, 1, 1024, state);
    else if (key == KILLS)
        options->kills = parse_count(text, 0, UINT32_MAX, state);
    else if (key == SABOTAGE)
        options->sabotage = WRONG_ANSWER + parse_word(text, sabotages, state);
    else if (key == UNTIMED)
        options->untimed = true;
    else if (key == ARGP_KEY_ARG)
        take_argument(options, text, state);
    else if (key == ARGP_KEY_NO_ARGS)
        argp_usage(state);
    else if (key == ARGP_KEY_END && command == kinds && is_for_private_daemon)
        argp_error(state, "kinds starts no lkd, and takes no option but --seed");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = table,
        .parser = parse_option,
        .args_doc = "soak\nrude [deaf|dribbling|chattering|scribbling|flooding|idle]...\nkinds",
        .doc = "Abuses a private lkd, and checks that its other clients do not suffer. "
               "kinds takes the lkd of $LK_SOCKET instead, and checks a job of every kind."};
    struct options options = {.seed = 1, .jobs = 10000000, .clients = 64, .kills = 1000, .patience_us = 60e6};
    argp_err_exit_status = WRONG_USAGE;
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    /* Nothing may wait in a buffer when a process forks or dies. */
    setlinebuf(stdout);
    processes_seed((unsigned)options.seed);
    return command(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
