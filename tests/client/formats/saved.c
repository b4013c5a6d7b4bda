/* Every reader of text, crossed with every way in which people save it. */
#include <stdio.h>

#include "daemon/config/configuration.h"
#include "tests/client/formats/expect.h"
#include "tests/client/formats/ways.h"

#define ADVICE "write a decimal comma as a point"

/* Each prints what it read, and leaves the cause of a failure in `error`. */
typedef bool describer(const char *path, FILE *out, struct format_error *error);

struct reader {
    const char *path, *clean, *values;
    describer *describe;
    const char *command; /* in its place: for the shell, with a daemon */
    unsigned foreign;    /* ways that do not apply to the format */
};

static void print_values(FILE *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%.17g", i ? " " : "", values[i]);
}

static bool matrix(const char *path, FILE *out, struct format_error *error)
{
    struct sparse read;
    if (!sparse_load(path, &read, error))
        return false;
    fprintf(out, "%dx%d", (int)read.rows, (int)read.cols);
    for (int row = 0; row < read.rows; row++)
        for (int64_t i = read.offsets[row]; i < read.offsets[row + 1]; i++)
            fprintf(out, " %d,%d:%.17g", row, read.columns[i], read.values[i]);
    sparse_free(&read);
    return true;
}

static bool vector(const char *path, FILE *out, struct format_error *error)
{
    struct array read;
    if (!array_load(path, &read, error))
        return false;
    print_values(out, read.values, read.length);
    array_free(&read);
    return true;
}

static bool grid(const char *path, FILE *out, struct format_error *error)
{
    struct grid read;
    if (!grid_load(path, &read, error))
        return false;
    fprintf(out, "%s ", shape_text(&read.shape).text);
    print_values(out, read.array.values, read.array.length);
    array_free(&read.array);
    return true;
}

static bool graph(const char *path, FILE *out, struct format_error *error)
{
    struct digraph read;
    if (!graph_load(path, &read, error))
        return false;
    print_arcs(out, &read);
    graph_free(&read);
    return true;
}

static bool cities(const char *path, FILE *out, struct format_error *error)
{
    struct tsp read;
    if (!tsp_load(path, &read, error))
        return false;
    for (int i = 0; i < read.cities * read.cities; i++)
        fprintf(out, "%s%d", i ? " " : "", read.distances[i]);
    tsp_free(&read);
    return true;
}

static bool tour(const char *path, FILE *out, struct format_error *error)
{
    int32_t *read = NULL;
    if (!tour_load(path, 3, &read, error))
        return false;
    fprintf(out, "%d %d %d", read[0], read[1], read[2]);
    free(read);
    return true;
}

static bool configuration(const char *path, FILE *out, struct format_error *error)
{
    struct configuration *read = NULL;
    struct cause cause;
    if (configuration_load(&(struct sources){.path = path}, &read, &cause) != LK_OK) {
        snprintf(error->text, sizeof error->text, "%s", cause.text);
        return false;
    }
    fprintf(out, "%llu ns, %llu bytes, %u SMs, guard %d", (unsigned long long)read->settings.drain_ns,
            (unsigned long long)configuration_limit(read, 1, QUOTA_DEVICE), read->partitions[1].size.workers,
            read->partitions[1].terms.guard);
    configuration_free(read);
    return true;
}

/* The header of these formats is their own, and commas part no fields. */
#define SPECIFIED (HEADER | COMMAS)
/* With one column, a title has nowhere else to stand. */
#define NARROW CENTRED_TITLE
#define NO_TABLE (SPECIFIED | TITLE | CENTRED_TITLE | SEMICOLONS | TRAILING_SEMICOLON | FORTRAN)

/* A name without an extension leaves it to the content, as a pipe does. */
static const struct reader library_readers[] = {
    {"sparse",
     "%%MatrixMarket matrix coordinate real symmetric\n% a note\n2 2 2\n1 1 0.15~+01\n20~-01 1 -20\n",
     "2x2 0,0:1.5 0,1:-20 1,0:-20", matrix, .foreign = SPECIFIED},
    {"array", "%%MatrixMarket matrix array real general\n% shape 2x1x2\n2 2\n0.15~+01\n3\n-20\n4\n",
     "2x1x2 1.5 -20 3 4", grid, .foreign = SPECIFIED},
    {"matrix.csv", "@a b c\n1.5 7 3\n4 0.25~+02 -6\n", "2x3 0,0:1.5 0,1:7 0,2:3 1,0:4 1,1:25 1,2:-6",
     .describe = matrix},
    {"column.csv", "@Depth\n0.15~+01\n-20\nInf\n", "1.5 -20 inf", vector, .foreign = NARROW},
    {"row.csv", "@a b c\n0.15~+01 -20 3\n", "1.5 -20 3", .describe = vector},
    {"grid.csv", "# shape 2x1x3\n0.15~+01 2 3\n4 5 6\n", "2x1x3 1.5 2 3 4 5 6", grid, .foreign = HEADER},
    {"edges.csv", "@Source Target Weight\n30 70~-01 0.5\n7 100 2\n30 100 1\n", "7:100 30:7,100 100:", graph,
     .foreign = DECIMAL_COMMA},
    {"named.csv", "Target Source\n7 30\n100 7\n", "7:100 30:7 100:", graph,
     .foreign = HEADER | DECIMAL_COMMA},
    {"snap", "# Nodes: 3 Edges: 2\n# ToNodeId FromNodeId\n7 30\n100 7\n", "7:100 30:7 100:", graph,
     .foreign = HEADER | DECIMAL_COMMA},
    {"dimacs", "c roads\np sp 3 2\na 1 30~-01 5\nc more\na 2 1 7\n", "1:3 2:1 3:", graph,
     .foreign = SPECIFIED | DECIMAL_COMMA},
    {"mesh.graph", "% a note\n3 2 1\n2 0.5\n1 0.5 30~-01 1\n2 1\n", "1:2 2:1,3 3:2", graph,
     .foreign = SPECIFIED},
    {"metis", "% a note\n4 3\n2\n1 3\n2 4\n3\n", "1:2 2:1,3 3:2,4 4:3", graph,
     .foreign = SPECIFIED | DECIMAL_COMMA},
    {"plane",
     "TYPE : TSP\nDIMENSION : 2\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 0.15~+02 0\n2 18 4\nEOF\n",
     "0 5 5 0", cities, .foreign = SPECIFIED},
    {"listed",
     "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 "
     "0.15~+02\n7 0\n",
     "0 15 7 0", cities, .foreign = SPECIFIED},
    {"tour", "TYPE: TOUR\nDIMENSION: 3\nTOUR_SECTION\n0.3~+01 1\n2\n-10~-01\nEOF\n", "2 0 1", tour,
     .foreign = SPECIFIED},
    {"tour.csv", "@City\n0.3~+01\n1\n2\n", "2 0 1", tour, .foreign = NARROW},
    {"lkd.conf",
     "[daemon]\ndrain = 2.5s\n[partition a]\nsms = 3 # of 8\nguard = Yes\n[quota]\ndevice-memory = 1.5KiB\n",
     "2500000000 ns, 1536 bytes, 3 SMs, guard 1", configuration, .foreign = NO_TABLE | CR},
};

#define SUBMIT(arguments) "lkctl submit " arguments " -o out.csv >/dev/null && "
#define ROUNDED "LC_ALL=C xargs printf '%.3f\\n' <out.csv"

static const struct reader lkctl_readers[] = {
    {"order.csv", "@Place\n0.1~+01\n2\n0\n", "1 1 5\n2 2 3\n3 3 4\n",
     .command = "printf '%%%%MatrixMarket matrix coordinate real general\\n3 3 3\\n1 1 3\\n2 2 4\\n3 3 5' | "
                "lkctl submit permute - --order order.csv -o b.mtx >/dev/null && tail -n 3 b.mtx",
     .foreign = NARROW},
    {"keys.csv", "@Key\n0.15~+02\n-12\n7\n", "-12\n7\n15\n", .command = SUBMIT("sort keys.csv") "cat out.csv",
     .foreign = NARROW},
    /* A lone body keeps its velocity. */
    {"bodies.csv", "@x y z vx vy vz mass\n0.15~+01 2 3 4 5 6 7\n", "5.5,7,9,4,5,6,7\n",
     .command = SUBMIT("nbody bodies.csv --steps 1 --dt 1") "tail -n 1 out.csv"},
    /* At one point, (2 + 8) u = 1 + (1.5 + 2.5) + 4 (6.75 - 3). */
    {"walls.csv", "@Low High\n0.15~+01 2.5\n-3 6.75\n", "2.000\n",
     .command = SUBMIT("poisson grid:1x1 --spacing 1,0.5 --boundary-values walls.csv") ROUNDED},
    /* No random genome comes so near the optimum. */
    {"genes.csv", "@a b c\n0.15~-01 0 -0.025\n", "0.015\n0.000\n-0.025\n",
     .command = SUBMIT("ga --problem sphere --genes 3 --generations 0 --start genes.csv") ROUNDED},
    {"tuned.json",
     "{\"format\": \"lkd`poisson`options\", \"version\": 1,\n\"method\": \"transform\",\n"
     "\"transform\": \"fft\", \"tile\": 512}\n",
     "fft\n512\n",
     .command = "lkctl submit poisson grid:31x31 --options tuned.json --method auto | "
                "sed -En 's/^(transform|tile) +//p'",
     .foreign = NO_TABLE | DECIMAL_COMMA},
    {"one.c",
     "#include <lk_module.h>\n// a note\nLK_SUM_KERNEL(one, (i), \"\", LK_REAL_OR(a, 2, \"\"))\n{ return a; "
     "} // end\n",
     "14\n",
     .command =
         "lkctl module load one.c >/dev/null && lkctl submit kernel one --range 7 | sed -n 's/^sum *//p' && "
         "lkctl module unload one >/dev/null",
     .foreign = NO_TABLE | DECIMAL_COMMA | UPPER_CASE | LOWER_CASE},
};

/* Gives what was read, or else the message, for the caller to free. */
static char *outcome_of(const struct reader *reader, bool *done)
{
    if (reader->command) {
        struct outcome outcome = shell("%s", reader->command);
        *done = outcome.status == 0;
        return strdup(*done ? outcome.out : outcome.err);
    }
    char values[200] = "";
    struct format_error error;
    FILE *out = fmemopen(values, sizeof values, "w");
    *done = reader->describe(reader->path, out, &error);
    fclose(out);
    return strdup(*done ? values : error.text);
}

static void expect_values(const struct reader *reader, unsigned ways)
{
    bool done = false;
    char *text = save_in_ways(reader->path, reader->clean, ways), *outcome = outcome_of(reader, &done);
    if (ways & DECIMAL_COMMA ? done || !strstr(outcome, ADVICE)
                             : !done || strcmp(outcome, reader->values) != 0)
        ck_abort_msg("%s, saved in the ways %#x, gives \"%.400s\":\n%s", reader->path, ways, outcome, text);
    free(outcome);
    free(text);
}

/* With commas both between values and within them, nothing tells one from the other. */
static bool go_together(unsigned ways)
{
    return (ways & (COMMAS | DECIMAL_COMMA)) != (COMMAS | DECIMAL_COMMA);
}

/* Adds up to `more` of the ways from `first` on. */
static void expect_with_more(const struct reader *reader, unsigned ways, unsigned first, int more)
{
    expect_values(reader, ways);
    for (unsigned way = first; more > 0 && way & ALL_WAYS; way <<= 1)
        if (!(way & reader->foreign) && go_together(ways | way))
            expect_with_more(reader, ways | way, way << 1, more - 1);
}

START_TEST(any_three_ways_give_the_clean_values_or_name_the_decimal_comma)
{
    for (size_t i = 0; i < COUNT(library_readers); i++)
        expect_with_more(&library_readers[i], 0, 1, 3);
}
END_TEST

START_TEST(each_way_gives_lkctl_the_clean_values_or_names_the_decimal_comma)
{
    pid_t daemon = daemon_start("");
    for (size_t i = 0; i < COUNT(lkctl_readers); i++)
        expect_with_more(&lkctl_readers[i], 0, 1, 1);
    daemon_stop(daemon);
}
END_TEST

/* At one point, (2 / 0.5^2 + 2 / 1^2 + 10) u = 1. */
START_TEST(options_take_any_case_and_fortrans_exponent)
{
    pid_t daemon = daemon_start("");
    ck_assert_int_eq(
        shell("lkctl submit poisson GRID:1X1 --spacing 5.0D-01,1d0 --shift 0.1D+02 --precision Double "
              "--boundary DIRICHLET --time-limit 1H -o u.csv")
            .status,
        0);
    expect_grid("u.csv", "1x1", (double[]){0.05}, 1e-15);
    ck_assert_int_eq(shell("lkctl submit spmv grid:1x1 --alpha 0.15D+01-2d0I -o y.csv").status, 0);
    expect_array("y.csv", (double[]){6, -8}, 2);
    daemon_stop(daemon);
}
END_TEST

SUITE(saved)
{
    suite_add(any_three_ways_give_the_clean_values_or_name_the_decimal_comma, ONCE);
    suite_add(each_way_gives_lkctl_the_clean_values_or_names_the_decimal_comma, ONCE);
    suite_add(options_take_any_case_and_fortrans_exponent, ONCE);
}
