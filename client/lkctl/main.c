/* lkctl: finds the command that the words name, checks its arguments, connects, and runs it. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/lkctl/commands.h"
#include "client/lkctl/interrupt.h"
#include "client/lkctl/job.h"
#include "client/lkctl/progress.h"
#include "config.h"

#define POLICY OPTION_PARTITION, OPTION_PRIORITY, OPTION_DEADLINE, OPTION_REFUSE_LATE, OPTION_TIME_LIMIT
#define ANY_KIND POLICY, OPTION_PRECISION
#define SIZE OPTION_SMS, OPTION_WORKERS
#define ISOLATION OPTION_GUARD, OPTION_LEND
#define MEASURING OPTION_PERIOD, OPTION_DURATION, OPTION_CORE, OPTION_LOAD, OPTION_FIT

static const struct command {
    struct syntax syntax;
    enum exit_status (*run)(struct session *session);
    enum exit_status (*check)(struct session *session); /* before connecting; may be NULL */
    bool connects_itself;
    bool takes_kind;
    option_list refused; /* of the kind's options */
    const struct job_kind *default_kind;
} commands[] = {
    {{"status", "", 0, OPTIONS(OPTION_ALL), "The daemon, its device and its partitions"},
     .run = command_status,
     .connects_itself = true},
    {{"top", "", 0, OPTIONS(OPTION_PERIOD, OPTION_DURATION, OPTION_FRAMES),
      "A live map of the SMs, and each partition's times"},
     .run = command_top},
    {{"metrics", "", 0, OPTIONS(OPTION_OUTPUT), "Counters in Prometheus's text format"},
     .run = command_metrics,
     .check = check_metrics},
    {{"trace", "FILE", 1, OPTIONS(OPTION_PERIOD, OPTION_DURATION), "What ran on each SM, for Perfetto"},
     .run = command_trace,
     .check = check_trace},
    {{"quotas", "", 0, NULL, "What users hold, and their limits"}, .run = command_quotas},
    {{"reload", "", 0, NULL, "Have the daemon read its configuration again"}, .run = command_reload},
    {{"kinds", "", 0, NULL, "The daemon's job kinds and their arguments"}, .run = command_kinds},
    {{"partition list", "", 0, NULL, "The partitions and their workers"}, .run = command_partition_list},
    {{"partition create", "NAME", 1, OPTIONS(SIZE, ISOLATION, OPTION_MAY_IDLE, OPTION_ALLOW),
      "Reserve --sms N or --workers LIST"},
     .run = command_partition_create,
     .check = check_partition_size},
    {{"partition resize", "NAME", 1, OPTIONS(SIZE), "Change it to --sms N or --workers LIST"},
     .run = command_partition_resize,
     .check = check_partition_size},
    {{"partition delete", "NAME", 1, OPTIONS(OPTION_CANCEL), "Return its SMs to shared"},
     .run = command_partition_delete},
    {{"load", "NAME FILE", 2,
      OPTIONS(OPTION_AS, OPTION_PRECISION, OPTION_TYPE, OPTION_FORMAT, OPTION_UNDIRECTED),
      "Keep a matrix, a graph or an array, as @NAME"},
     .run = command_load,
     .check = check_load},
    {{"objects", "", 0, NULL, "What is loaded"}, .run = command_objects},
    {{"drop", "NAME", 1, NULL, "Free a loaded object"}, .run = command_drop},
    {{"module load", "FILE", 1, OPTIONS(OPTION_NAME), "Compile your own kernels, and make them kinds"},
     .run = command_module_load,
     .check = check_module_load},
    {{"module list", "", 0, NULL, "The modules' kernels, and their longest tiles"},
     .run = command_module_list},
    {{"module unload", "NAME", 1, NULL, "Take a module's kernels away"}, .run = command_module_unload},
    {{"submit", "KIND ARG...", 0, OPTIONS(ANY_KIND, OPTION_REPEAT, OPTION_DETACH), "Run a job"},
     .run = command_submit,
     .check = check_submit,
     .takes_kind = true},
    {{"jobs", "", 0, NULL, "Your outstanding and detached jobs"}, .run = command_jobs},
    {{"wait", "ID", 1, OPTIONS(OPTION_OUTPUT, FURTHER_FILE_OPTIONS), "Collect a detached job"},
     .run = command_wait,
     .check = session_take_id},
    {{"cancel", "ID", 1, NULL, "Stop a job"}, .run = command_cancel, .check = session_take_id},
    {{"latency", "[KIND ARG...]", 0, OPTIONS(ANY_KIND, MEASURING, ISOLATION),
      "Time many jobs, noop by default"},
     .run = command_latency,
     .check = check_latency,
     .takes_kind = true,
     .refused = OPTIONS(OPTION_OUTPUT, OPTION_NAME, OPTION_PHASES, FURTHER_FILE_OPTIONS, OPTION_TARGET,
                        OPTION_STALL),
     .default_kind = &job_noop},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands, HELP_COLUMN = 26 };

static void print_syntax(const struct syntax *syntax)
{
    printf("  %s %-*s%s\n", syntax->name, HELP_COLUMN - (int)strlen(syntax->name), syntax->operands,
           syntax->summary);
}

static void print_help(void)
{
    puts("Usage: lkctl [OPTION...] COMMAND [ARG...]\nRuns jobs on lkd, and shows its state.\n\nCommands:");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        print_syntax(&commands[i].syntax);
    puts("\nKinds:");
    for (size_t i = 0; job_kinds[i]; i++)
        print_syntax(&job_kinds[i]->syntax);
    puts("\nOptions, anywhere on the line (defaults in brackets):");
    options_print_help();
    puts("\nAn input is a file (perhaps gzipped), - for standard input, a loaded @NAME, or\n"
         "generated: grid:64x64, grid:16x16x16, fem:8x8x8, road:64x64, kronecker:16,\n"
         "random:1000, dense:100x200. As an RHS, grid:64x64 is all ones, and random:63x63\n"
         "is noise. As a TSPFILE, cities:100 is random cities. With -o FILE.png, poisson\n"
         "draws u, and ga the tour. A kernel's buffer may also be zeros:64x64. keys:1000\n"
         "is whole numbers to sort, and bodies:1024 a cluster for nbody.\n\n"
         "Exit status: 0 done; 1 the daemon refused or the job failed; 2 wrong usage or a\n"
         "bad file; 3 no daemon; 4 deadline missed.");
}

/* The words that remain to be understood. */
struct words {
    const char *const *next;
    int count;
};

/* Takes the name's words, of which there may be several, if they come next. */
static bool take_name(struct words *words, const char *name)
{
    struct words rest = *words;
    while (*name) {
        size_t length = strcspn(name, " ");
        if (rest.count == 0 || strlen(*rest.next) != length || strncmp(*rest.next, name, length) != 0)
            return false;
        rest = (struct words){rest.next + 1, rest.count - 1};
        name += length + (name[length] == ' ');
    }
    *words = rest;
    return true;
}

static const struct command *take_command(struct words *words)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (take_name(words, commands[i].syntax.name))
            return &commands[i];
    char sequels[128] = "";
    size_t length = words->count > 0 ? strlen(words->next[0]) : 0;
    for (size_t i = 0; length && i < COMMAND_COUNT; i++) {
        const char *name = commands[i].syntax.name;
        if (strncmp(name, words->next[0], length) == 0 && name[length] == ' ')
            snprintf(sequels + strlen(sequels), sizeof sequels - strlen(sequels), ",%s", name + length);
    }
    if (words->count == 0)
        report_error("a command is missing (see `lkctl --help`)");
    else if (*sequels)
        report_error("`lkctl %s` goes on with one of:%s", words->next[0], sequels + 1);
    else
        report_error("unknown command \"%s%s%s\" (see `lkctl --help`)", words->next[0],
                     words->count > 1 ? " " : "", words->count > 1 ? words->next[1] : "");
    return NULL;
}

static const struct job_kind *take_kind(struct words *words, const struct command *command)
{
    const struct job_kind *kind = words->count > 0 ? job_kind_named(*words->next) : NULL;
    if (kind && take_name(words, kind->syntax.name))
        return kind;
    if (words->count > 0)
        report_error("unknown kind \"%s\" (see `lkctl --help`)", *words->next);
    else if (!command->default_kind)
        report_error("a kind is missing, as in `lkctl %s spmv MATRIX`", command->syntax.name);
    return words->count > 0 ? NULL : command->default_kind;
}

static enum exit_status check_kind(const struct session *session)
{
    enum exit_status status = options_check_sources(&session->options);
    if (!status && session->kind->check)
        status = session->kind->check(session);
    return status ? status : job_check_output(session);
}

static enum exit_status take_arguments(struct session *session, const struct command *command,
                                       struct words words)
{
    const struct syntax *syntax = &command->syntax;
    char name[64];
    snprintf(name, sizeof name, "%s", syntax->name);
    if (command->takes_kind) {
        session->kind = take_kind(&words, command);
        if (!session->kind)
            return EXIT_USAGE;
        syntax = &session->kind->syntax;
        snprintf(name, sizeof name, "%s %s", command->syntax.name, syntax->name);
    }
    bool left_out = words.count == 0 && *syntax->operands == '[';
    bool further = words.count > syntax->operand_count && strstr(syntax->operands, "...");
    if (words.count != syntax->operand_count && !left_out && !further)
        return FAIL_WITH(EXIT_USAGE, "too %s arguments: use `lkctl %s%s%s`",
                         words.count < syntax->operand_count ? "few" : "many", name,
                         *syntax->operands ? " " : "", syntax->operands);
    session->operands = words.next;
    enum exit_status status = options_refuse(&session->options, command->refused, name);
    if (!status)
        status = options_check(&session->options, command->syntax.options, syntax->options, name);
    if (!status && command->check)
        status = command->check(session);
    return status || !session->kind ? status : check_kind(session);
}

static enum exit_status run(struct session *session)
{
    const struct options *options = &session->options;
    struct words words = {options->words, options->word_count};
    const struct command *command = take_command(&words);
    if (!command || take_arguments(session, command, words) != EXIT_DONE)
        return EXIT_USAGE;
    progress_enable();
    enum exit_status status =
        command->connects_itself ? EXIT_DONE : session_check(session, session_connect(session), NULL);
    if (!status)
        status = command->run(session);
    lk_disconnect(session->client);
    return status;
}

static enum exit_status obey(struct session *session)
{
    if (session->options.given[OPTION_HELP])
        print_help();
    else if (session->options.given[OPTION_VERSION])
        puts("lkctl " PACKAGE_VERSION);
    else
        return run(session);
    return EXIT_DONE;
}

/* Else the socket or a file would take the number of a closed stream, and get its text. Using one still
 * fails. */
static void plug_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
    plug_closed_streams();
    interrupt_end_tidily();
    /* An error goes out in one piece, even where several programs share a terminal. */
    setvbuf(stderr, NULL, _IOLBF, 0);
    struct session session = {0};
    enum exit_status status = options_parse(argc, argv, &session.options);
    if (!status)
        status = obey(&session);
    options_free(&session.options);
    return status;
}
