#include "client/lkctl/option_table.h"

#define VALUE(placeholder, type, field) placeholder, &(type), offsetof(struct options, field)
#define NO_VALUE NULL, NULL, 0

const char *const option_headings[OPTION_COUNT] = {
    [OPTION_JSON] = "For any command:",
    [OPTION_PARTITION] = "For any kind of job:",
    [OPTION_X] = "spmv:",
    [OPTION_ORDER] = "permute:",
    [OPTION_SOURCE] = "bfs:",
    [OPTION_SHAPE] = "poisson:",
    [OPTION_AS] = "load:",
    [OPTION_SMS] = "partition:",
    [OPTION_PERIOD] = "latency:",
};

const struct option_row option_rows[OPTION_COUNT] = {
    [OPTION_JSON] = {"json", NO_VALUE, .help = "Print one JSON object instead of a table"},
    [OPTION_SOCKET] = {"socket", VALUE("PATH", text_type, socket),
                       .help = "The daemon's socket ($LK_SOCKET)"},
    [OPTION_HELP] = {"help", NO_VALUE, .help = "Print this help", .letter = 'h'},
    [OPTION_VERSION] = {"version", NO_VALUE, .help = "Print the version", .letter = 'V'},

    [OPTION_PARTITION] = {"partition", VALUE("NAME", text_type, partition),
                          .help = "Where jobs run ($LK_PARTITION, else shared)"},
    [OPTION_PRIORITY] = {"priority", VALUE("N", priority_type, priority),
                         .help = "A higher one runs first, and preempts (0)"},
    [OPTION_DEADLINE] = {"deadline", VALUE("T", time_type, deadline_us),
                         .help = "Exit with 4 if a job takes longer, as in 200us"},
    [OPTION_REFUSE_LATE] = {"refuse-late", NO_VALUE,
                            .help = "Do not run a job that cannot meet its deadline"},
    [OPTION_TIME_LIMIT] = {"time-limit", VALUE("T", time_type, time_limit_us),
                           .help = "Stop a job that has run for so long"},
    [OPTION_PRECISION] = {"precision", VALUE("single|double", precision_type, precision),
                          .help = "Of matrices, vectors and grids (double)"},
    [OPTION_REPEAT] = {"repeat", VALUE("N", count_type, repeat),
                       .help = "submit: run N times, report median times"},
    [OPTION_OUTPUT] = {"output", VALUE("FILE", text_type, output),
                       .help = "submit, wait: write y, B, the depths, or u", .letter = 'o'},
    [OPTION_DETACH] = {"detach", NO_VALUE, .help = "submit: print an id for `wait`, and return"},

    [OPTION_X] = {"x", VALUE("VECTOR", source_type, x), .help = "x (all ones)"},
    [OPTION_Y] = {"y", VALUE("VECTOR", source_type, y), .help = "The y that beta multiplies"},
    [OPTION_ALPHA] = {"alpha", VALUE("A", scalar_type, alpha), .help = "The factor of A x, such as 1+2i (1)"},
    [OPTION_BETA] = {"beta", VALUE("B", scalar_type, beta), .help = "The factor of y (0)"},
    [OPTION_TRANSPOSE] = {"transpose", NO_VALUE, .help = "Multiply by the transpose"},
    [OPTION_CONJUGATE] = {"conjugate", NO_VALUE, .help = "Multiply by the conjugate transpose"},
    [OPTION_FORMAT] = {"format", VALUE("auto|csr|coo", format_type, format),
                       .help = "How a matrix is stored (auto)"},

    [OPTION_ORDER] = {"order", VALUE("VECTOR", source_type, order), .help = "Each row's new number, from 0"},
    [OPTION_NAME] = {"name", VALUE("NAME", text_type, name), .help = "Keep B as @NAME"},

    [OPTION_SOURCE] = {"source", VALUE("V[,V...]", vertices_type, sources),
                       .help = "Where to start, in the file's numbers"},
    [OPTION_UNDIRECTED] = {"undirected", NO_VALUE, .help = "Let each arc lead both ways; also for load"},
    [OPTION_MAX_DEPTH] = {"max-depth", VALUE("N", depth_type, max_depth),
                          .help = "Go no further than N arcs"},

    [OPTION_SHAPE] = {"shape", VALUE("N0xN1[xN2]", shape_type, shape),
                      .help = "The sides of flat data, slowest first"},
    [OPTION_BATCH] = {"batch", NO_VALUE, .help = "The first axis counts right-hand sides"},
    [OPTION_SPACING] = {"spacing", VALUE("H[,H...]", spacing_type, spacing),
                        .help = "The step, for all axes or for each (1)"},
    [OPTION_SHIFT] = {"shift", VALUE("C", nonnegative_type, shift), .help = "c, from 0 up (0)"},
    [OPTION_BOUNDARY] =
        {"boundary", VALUE("KIND[:KIND][,...]", boundary_type, boundary),
         .help = "dirichlet, neumann or periodic, as LOW:HIGH and for each axis if need be (dirichlet)"},
    [OPTION_GRID] = {"grid", VALUE("node|cell", grid_type, grid),
                     .help = "A Dirichlet wall lies a step outside, or half a step (node)"},
    [OPTION_BOUNDARY_VALUES] =
        {"boundary-values", VALUE("FILE", source_type, boundary_values),
         .help = "Values or slopes, as an array's rim, a constant for each wall, or wall after wall (0)"},
    [OPTION_METHOD] = {"method", VALUE("auto|transform|bcr2|bcr4", method_type, method),
                       .help = "How to solve (auto)"},
    [OPTION_TUNE] = {"tune", VALUE("FILE", text_type, tune),
                     .help = "Find the fastest options, and save them"},
    [OPTION_OPTIONS] = {"options", VALUE("FILE", source_type, tuned),
                        .help = "Use the options that --tune saved"},
    [OPTION_PHASES] = {"phases", NO_VALUE, .help = "submit: report the time by phase"},

    [OPTION_AS] = {"as", VALUE("matrix|graph|array", content_type, as),
                   .help = "What the file is (by its extension)"},

    [OPTION_SMS] = {"sms", VALUE("N", sms_type, sms), .help = "How many SMs"},
    [OPTION_WORKERS] = {"workers", VALUE("LIST", workers_type, workers), .help = "Which SMs, as in 0-3,8"},
    [OPTION_GUARD] = {"guard", NO_VALUE, .help = "Hold back neighbours' traffic; also for --fit"},
    [OPTION_LEND] = {"lend", NO_VALUE, .help = "Lend idle SMs to shared; also for --fit"},
    [OPTION_MAY_IDLE] = {"may-idle", NO_VALUE, .help = "Let idle workers leave the GPU"},

    [OPTION_PERIOD] = {"period", VALUE("T", time_type, period_us), .help = "A job every T (back to back)"},
    [OPTION_DURATION] = {"duration", VALUE("T", time_type, duration_us), .help = "How long to measure (1s)"},
    [OPTION_CORE] = {"core", VALUE("N", core_type, core), .help = "Pin the measuring thread"},
    [OPTION_LOAD] = {"load", NO_VALUE, .help = "Add hostile neighbours on shared"},
    [OPTION_FIT] = {"fit", VALUE("T", time_type, deadline_us), .help = "Find the fewest SMs for T at p99.9"},
};

const struct option_rule option_rules[] = {
    {OPTION_DETACH, OPTION_OUTPUT, "--detach writes no output: give -o to `lkctl wait ID` instead"},
    {OPTION_TUNE, OPTION_OPTIONS, "--tune finds the options that --options would read: give only one"},
    {OPTION_SMS, OPTION_WORKERS, "--workers gives the size already: leave out --sms"},
    {OPTION_FIT, OPTION_DEADLINE, "--fit gives the deadline already: leave out --deadline"},
    {OPTION_FIT, OPTION_PARTITION, "--fit makes a partition of its own: leave out --partition"},
    {.message = NULL},
};
