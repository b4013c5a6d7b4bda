/* The command line: its options, wherever they stand, and the words between them. */
#ifndef LKCTL_OPTIONS_H
#define LKCTL_OPTIONS_H

#include <stdint.h>

#include "client/lkctl/report.h"
#include "client/lkctl/value_lists.h"

enum option_id {
    OPTION_JSON,
    OPTION_SOCKET,
    OPTION_GPU,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_PARTITION,
    OPTION_PRIORITY,
    OPTION_DEADLINE,
    OPTION_REFUSE_LATE,
    OPTION_TIME_LIMIT,
    OPTION_PRECISION,
    OPTION_REPEAT,
    OPTION_OUTPUT,
    OPTION_DETACH,
    OPTION_X,
    OPTION_Y,
    OPTION_ALPHA,
    OPTION_BETA,
    OPTION_TRANSPOSE,
    OPTION_CONJUGATE,
    OPTION_FORMAT,
    OPTION_ORDER,
    OPTION_NAME,
    OPTION_SOURCE,
    OPTION_UNDIRECTED,
    OPTION_MAX_DEPTH,
    OPTION_SHAPE,
    OPTION_BATCH,
    OPTION_SPACING,
    OPTION_SHIFT,
    OPTION_BOUNDARY,
    OPTION_GRID,
    OPTION_BOUNDARY_VALUES,
    OPTION_METHOD,
    OPTION_TUNE,
    OPTION_OPTIONS,
    OPTION_PHASES,
    OPTION_PROBLEM,
    OPTION_GENES,
    OPTION_GENOME,
    OPTION_BOUNDS,
    OPTION_MINIMISE,
    OPTION_MAXIMISE,
    OPTION_POPULATION,
    OPTION_SEED,
    OPTION_START,
    OPTION_GENERATIONS,
    OPTION_TARGET,
    OPTION_STALL,
    OPTION_BUDGET,
    OPTION_CHECKPOINT,
    OPTION_RESUME,
    OPTION_HISTORY,
    OPTION_TOURNAMENT,
    OPTION_ELITES,
    OPTION_CROSSOVER,
    OPTION_CROSSOVER_RATE,
    OPTION_CROSSOVER_ETA,
    OPTION_MUTATION,
    OPTION_MUTATION_RATE,
    OPTION_MUTATION_ETA,
    OPTION_SIGMA,
    OPTION_ISLANDS,
    OPTION_MIGRANTS,
    OPTION_MIGRATION_INTERVAL,
    OPTION_LOCAL_SEARCH,
    OPTION_B,
    OPTION_TOLERANCE,
    OPTION_MAX_ITERATIONS,
    OPTION_JACOBI,
    OPTION_DESCENDING,
    OPTION_TYPE,
    OPTION_VALUES,
    OPTION_SORTED_VALUES,
    OPTION_POSITIONS,
    OPTION_STEPS,
    OPTION_DT,
    OPTION_SOFTENING,
    OPTION_GRAVITY,
    OPTION_RANGE,
    OPTION_TILE,
    OPTION_AS,
    OPTION_SMS,
    OPTION_WORKERS,
    OPTION_GUARD,
    OPTION_LEND,
    OPTION_MAY_IDLE,
    OPTION_ALLOW,
    OPTION_CANCEL,
    OPTION_ALL,
    OPTION_PERIOD,
    OPTION_DURATION,
    OPTION_CORE,
    OPTION_LOAD,
    OPTION_FIT,
    OPTION_FRAMES,
    OPTION_COUNT
};

/* Those before it apply to every command. */
#define FIRST_PARTICULAR_OPTION OPTION_PARTITION

/* OPTION_COUNT ends a list, and NULL is an empty one. */
typedef const enum option_id *option_list;

#define OPTIONS(...) ((const enum option_id[]){__VA_ARGS__, OPTION_COUNT})

/* Beside -o, these name files for a job's outputs. */
#define FURTHER_FILE_OPTIONS OPTION_CHECKPOINT, OPTION_HISTORY, OPTION_SORTED_VALUES, OPTION_POSITIONS

bool option_is_in(option_list list, enum option_id id);

/* Without its dashes. */
const char *option_name(enum option_id id);

/* How a command or a job kind is written. */
struct syntax {
    const char *name, *operands;
    int operand_count; /* a lone one may be left out if `operands` has it in brackets, and "..." allows more
                        */
    option_list options;
    const char *summary;
};

enum { MAX_WORDS = 40 };

struct options {
    bool given[OPTION_COUNT];
    const char *words[MAX_WORDS + 1]; /* NULL ends them */
    int word_count;
    bool json;
    const char *socket, *partition, *x, *y, *b, *order, *name, *allow;
    struct text_list outputs;
    const char *output;                           /* the last of those */
    double deadline_us, time_limit_us, period_us; /* 0 unless given; --fit gives the deadline too */
    double duration_us;
    struct scalar alpha, beta;
    int64_t repeat, priority, sms, core, max_depth, gpu, frames;
    struct worker_list workers;
    struct id_list sources;
    lk_element precision;
    lk_format format;
    enum content as;
    struct shape shape;
    struct spacing_list spacing;
    double shift;
    struct boundary_list boundary;
    lk_grid grid;
    lk_method method;
    const char *boundary_values, *tune, *tuned; /* the last is --options */
    lk_ga_problem ga;                           /* without the goal, the precision and the bounds */
    const char *bounds, *start, *checkpoint, *resume, *history;
    int64_t generations, stall;
    double target, budget_us;
    double tolerance;
    int64_t max_iterations;
    lk_element type; /* LK_BYTES unless given */
    const char *values, *sorted_values, *positions;
    int64_t steps;
    double dt, softening, gravity;
    struct range range;
    struct shape tile;
};

struct options options_default(void);

/* The caller frees the options, whatever the outcome. */
enum exit_status options_parse(int argc, char **argv, struct options *options);
void options_free(struct options *options);

/* Refuses an option in neither list, as one that `what` does not take, and those that do not go together. */
enum exit_status options_check(const struct options *options, option_list of_command, option_list of_kind,
                               const char *what);

/* Refuses any of the list's, in the same words. */
enum exit_status options_refuse(const struct options *options, option_list refused, const char *what);

/* Standard input can be read only once. */
enum exit_status options_check_sources(const struct options *options);

void options_print_help(void);

#endif
