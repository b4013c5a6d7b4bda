/* The command line: its options, wherever they stand, and the words between them. */
#ifndef LKCTL_OPTIONS_H
#define LKCTL_OPTIONS_H

#include <stdint.h>

#include "client/lkctl/report.h"
#include "lk_codes.h"

enum option_id {
    OPTION_JSON,
    OPTION_SOCKET,
    OPTION_PARTITION,
    OPTION_DEADLINE,
    OPTION_PRECISION,
    OPTION_REPEAT,
    OPTION_OUTPUT,
    OPTION_X,
    OPTION_Y,
    OPTION_ALPHA,
    OPTION_BETA,
    OPTION_AS,
    OPTION_PERIOD,
    OPTION_DURATION,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

typedef uint64_t option_set;

#define OPTION(name) ((option_set)1 << OPTION_##name)

/* How a command or a job kind is written. */
struct syntax {
    const char *name, *operands;
    int operand_count;
    option_set options;
    const char *summary;
};

enum { MAX_WORDS = 16 };
enum object_type { OBJECT_MATRIX, OBJECT_ARRAY };

struct options {
    option_set given;
    const char *words[MAX_WORDS];
    int word_count;
    bool json;
    const char *socket, *partition, *output, *x, *y;
    double deadline_us, period_us, duration_us; /* the first two are 0 unless given */
    double alpha, beta;
    int64_t repeat;
    lk_element precision;
    enum object_type as;
};

enum exit_status options_parse(int argc, char **argv, struct options *options);

/* Refuses an option outside `allowed`, as one that `what` does not take. */
enum exit_status options_check(const struct options *options, option_set allowed, const char *what);

void options_print_help(void);

/* "single" or "double", as --precision spells it. */
const char *precision_name(lk_element precision);

#endif
