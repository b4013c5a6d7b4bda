/* What lkd refuses of populations and their steps, and the reasons that it gives. */
#include <math.h>
#include <stdio.h>

#include "protocol/genetics.h"
#include "tests/client/census.h"

#define SPHERE LK_FITNESS_SPHERE, .genes = 2, .size = 8

static void assert_no_population(lk_client *client, lk_ga_problem problem, lk_status status,
                                 const char *cause)
{
    lk_population *population = NULL;
    assert_refused(client, lk_population_create(client, &problem, &population), status, cause);
}

CLIENT_TEST(bad_problem_is_refused_with_the_cause, "")
{
    static const int32_t distances[4];
    const struct {
        lk_ga_problem problem;
        const char *cause;
    } cases[] = {
        {{LK_FITNESS_SPHERE, .genes = 2}, "size is 0, outside 2..1048576"},
        {{LK_FITNESS_SPHERE, .genes = 2, .size = 1}, "size is 1, outside"},
        {{LK_FITNESS_SPHERE, .genes = 2, .size = (1 << 20) + 1}, "size is 1048577, outside"},
        {{LK_FITNESS_SPHERE, .genes = 16385, .size = 2}, "genes is 16385, outside 1..16384"},

        {{SPHERE, .low = 2, .high = 1}, "the bounds are reversed: low is 2, above high, which is 1"},
        {{SPHERE, .bounds = (double[]){0, 1, 3, -3}}, "gene 1: the bounds are reversed"},
        {{SPHERE, .bounds = (double[]){0, 1, NAN, 1}}, "gene 1: low is nan"},
        {{SPHERE, .high = NAN}, "high nan"},
        {{SPHERE, .high = INFINITY}, "high inf"},
        {{SPHERE, .high = 1e39, .precision = LK_F32}, "from -1e+38 to 1e+38"},
        {{SPHERE, .high = 0x1p31, .genome = LK_GENOME_INTEGERS}, "from -2147483648 to 2147483647"},
        {{SPHERE, .low = 0.25, .high = 0.75, .genome = LK_GENOME_INTEGERS}, "no integer lies within"},
        {{SPHERE, .low = 0.1, .high = 0.1, .precision = LK_F32}, "no f32 lies within"},
        {{SPHERE, .high = 1, .bounds = (double[]){0, 1, 0, 1}}, "not both"},
        {{.genes = 2, .size = 8}, "reals with an own fitness need bounds"},
        {{SPHERE, .genome = LK_GENOME_BITS, .high = 1}, "but the genome is bits"},
        {{.genome = LK_GENOME_PERMUTATION, .genes = 2, .size = 8, .high = 1},
         "but the genome is permutation"},

        {{SPHERE, .genome = LK_GENOME_PERMUTATION},
         "the fitness sphere does not suit the genome permutation"},
        {{LK_FITNESS_TSP, LK_GENOME_REALS, 2, 8, .distances = distances}, "it needs a permutation"},
        {{SPHERE, .distances = distances}, "distances are for the fitness tsp, not sphere"},
        {{SPHERE, .precision = LK_C64}, "precision"},
        {{SPHERE, .options.local_search = LK_LOCAL_SEARCH_ON}, "it needs the fitness tsp"},
        {{LK_FITNESS_TSP, .genes = 2, .size = 8, .goal = LK_MAXIMISE, .distances = distances,
          .options.local_search = LK_LOCAL_SEARCH_ON},
         "minimised"},

        {{SPHERE, .options.tournament = 17}, "tournament is 17, outside 1..16"},
        {{SPHERE, .options.elites = 33}, "elites is 33, outside 0..32"},
        {{SPHERE, .options.migrants = 33}, "migrants is 33, outside 0..32"},
        {{SPHERE, .options.migration_interval = LK_NONE}, "migration_interval is 0"},
        {{SPHERE, .options.crossover_rate = 1.5}, "crossover_rate is 1.5, and must be from 0 to 1"},
        {{SPHERE, .options.mutation_rate = 2}, "mutation_rate is 2"},
        {{SPHERE, .options.crossover_eta = INFINITY}, "crossover_eta is inf"},
        {{SPHERE, .options.mutation_eta = NAN}, "mutation_eta is nan"},
        {{SPHERE, .options.sigma = 3}, "sigma is 3"},
        {{SPHERE, .options.history = (1 << 22) + 1}, "history is 4194305"},
        {{SPHERE, .options.islands = 5}, "islands is 5, but each needs from 2 to 65536 of the 8"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 65537, .options.islands = 1},
         "islands is 1, but each needs"},
        {{LK_FITNESS_SPHERE, .genes = 1, .size = 9999, .options.islands = 1025}, "outside 1..1024"},
        {{SPHERE, .options = {.islands = 1, .elites = 8}}, "no room for a child among the 8 individuals"},
        {{SPHERE, .options = {.islands = 3, .elites = 1, .migrants = 1}},
         "among the 2 individuals of an island"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_no_population(client, cases[i].problem, LK_ERR_ARGUMENT, cases[i].cause);
    await_empty(client);
}

/* Unless the operator suits, the cause names it and the genome. */
static void check_operator(lk_client *client, lk_genome genome, lk_ga_options options, const char *suitable)
{
    const char *name =
        options.crossover ? crossover_names[options.crossover] : mutation_names[options.mutation];
    bool is_bounded = genome == LK_GENOME_INTEGERS || genome == LK_GENOME_REALS;
    lk_ga_problem problem = {.genome = genome, .genes = 4, .size = 8, .high = is_bounded, .options = options};
    char cause[160];
    snprintf(cause, sizeof cause, "the %s %s does not suit the genome %s: use %s",
             options.crossover ? "crossover" : "mutation", name, genome_names[genome], suitable);
    if (strstr(suitable, name))
        lk_population_free(census_create(client, problem));
    else
        assert_no_population(client, problem, LK_ERR_ARGUMENT, cause);
}

CLIENT_TEST(unsuitable_operator_is_refused_with_those_that_suit, "")
{
    static const char *const suitable[][2] = {
        [LK_GENOME_BITS] = {"one-point, two-point or uniform", "flip or reset"},
        [LK_GENOME_INTEGERS] = {"one-point, two-point, uniform or sbx", "reset, gaussian or polynomial"},
        [LK_GENOME_REALS] = {"one-point, two-point, uniform or sbx", "reset, gaussian or polynomial"},
        [LK_GENOME_PERMUTATION] = {"order", "swap or inversion"},
    };
    for (lk_genome genome = LK_GENOME_BITS; genome <= LK_GENOME_PERMUTATION; genome++) {
        for (lk_crossover crossover = LK_CROSSOVER_ONE_POINT; crossover <= LK_CROSSOVER_ORDER; crossover++)
            check_operator(client, genome, (lk_ga_options){.crossover = crossover}, suitable[genome][0]);
        for (lk_mutation mutation = LK_MUTATION_FLIP; mutation <= LK_MUTATION_INVERSION; mutation++)
            check_operator(client, genome, (lk_ga_options){.mutation = mutation}, suitable[genome][1]);
    }
}

CLIENT_TEST(bad_step_is_refused_with_the_cause, "")
{
    lk_arg own = lk_arg_population("population",
                                   census_create(client, (lk_ga_problem){.genes = 2, .size = 8, .high = 1}));
    lk_arg sphere = lk_arg_population("population", census_create(client, (lk_ga_problem){SPHERE}));
#define REALS(name, length) lk_arg_buffer(name, buffer_new(client, LK_DEVICE, LK_F64, length, NULL))
    lk_buffer *integers = buffer_new(client, LK_DEVICE, LK_I32, 16, NULL);
    lk_buffer *four = buffer_new(client, LK_DEVICE, LK_F64, 4, NULL);
    const struct {
        lk_step step;
        const char *cause;
    } cases[] = {
        {{STEP("ga", own)}, "advance it by ask and tell"},
        {{STEP("ga", sphere, lk_arg_real("generations", -1))}, "generations is -1"},
        {{STEP("ga", sphere, lk_arg_real("budget_us", NAN))}, "budget_us is nan"},
        {{STEP("ga", sphere, lk_arg_integer("stall", 0))}, "stall is 0"},
        {{STEP("ga_ask", sphere, REALS("genomes", 16))}, "sphere, which lkd works out itself"},
        {{STEP("ga_ask", own, REALS("genomes", 15))}, "genomes has 15 elements, but it needs 16"},
        {{STEP("ga_ask", own, lk_arg_buffer("genomes", integers))}, "genomes holds i32, but it needs f64"},
        {{STEP("ga_tell", sphere, REALS("fitness", 8))}, "sphere, which lkd works out itself"},
        {{STEP("ga_tell", own, REALS("fitness", 9))}, "fitness has 9 elements, but it needs 8"},
        {{STEP("ga_tell", own, lk_arg_buffer("fitness", integers))}, "fitness holds i32"},
        {{STEP("ga_put", own, REALS("genomes", 0))}, "genomes has 0 elements"},
        {{STEP("ga_put", own, REALS("genomes", 3))}, "it needs 2 for each"},
        {{STEP("ga_put", own, REALS("genomes", 18))}, "9 genomes from 0 on do not fit"},
        {{STEP("ga_put", own, REALS("genomes", 4), lk_arg_integer("first", 7))},
         "2 genomes from 7 on do not fit"},
        {{STEP("ga_put", own, lk_arg_buffer("genomes", integers))}, "genomes holds i32"},
        {{STEP("ga_put", own, REALS("genomes", 4), REALS("fitness", 1))}, "fitness has 1 element"},
        {{STEP("ga_put", sphere, REALS("genomes", 4), REALS("fitness", 2))}, "lkd works out itself"},
        {{STEP("ga_read", own, REALS("genomes", 8))}, "genomes has 8 elements, but it needs 16"},
        {{STEP("ga_read", own, REALS("fitness", 7))}, "fitness has 7 elements, but it needs 8"},
        {{STEP("ga_read", own, REALS("best_genome", 3))}, "best_genome has 3 elements, but it needs 2"},
        {{STEP("ga_read", own, REALS("bounds", 2))}, "bounds has 2 elements, but it needs 4"},
        {{STEP("ga_read", own, REALS("statistics", 7))}, "rows of 5"},
        {{STEP("ga_read", own, lk_arg_buffer("bounds", four), lk_arg_buffer("statistics", four))},
         "one buffer"},
    };
#undef REALS
    for (size_t i = 0; i < COUNT(cases); i++) {
        lk_plan *plan = NULL;
        assert_refused(client, lk_plan_create(client, lk_policy_default(), &cases[i].step, 1, &plan),
                       LK_ERR_ARGUMENT, cases[i].cause);
    }
}

/* A buffer of zeros. */
static long zeros(struct wire *wire, const char *element, int length)
{
    return wire_handle(wire, "create", "['buffer', {'element': '%s', 'length': %d}]", element, length);
}

#define assert_no_creation(wire, status, cause, arguments, ...)                   \
    do {                                                                          \
        wire_ask(wire, "create", "['population', {" arguments "}]", __VA_ARGS__); \
        wire_expect_error(wire, status, cause);                                   \
    } while (0)

/* liblk refuses these itself, or cannot say them. */
START_TEST(what_only_the_protocol_can_ask_is_refused)
{
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    assert_no_creation(wire, LK_ERR_ARGUMENT, "genes is 0", "'genes': %d, 'size': 8", 0);
    assert_no_creation(wire, LK_ERR_ARGUMENT, "size is 0", "'genes': 8, 'size': %d", 0);
    assert_no_creation(wire, LK_ERR_LIMIT, "a permutation may have 8192",
                       "'genes': %d, 'size': 2, 'genome': 'permutation'", 8193);
    assert_no_creation(wire, LK_ERR_LIMIT, "may have 268435456 genes", "'genes': 257, 'size': %d", 1 << 20);
    assert_no_creation(wire, LK_ERR_ARGUMENT, "give both low and high", "'genes': 2, 'size': 2, 'low': %d",
                       1);
    assert_no_creation(wire, LK_ERR_ARGUMENT, "not f32 or f64", "'genes': 2, 'size': 2, 'precision': '%s'",
                       "i32");
    assert_no_creation(wire, LK_ERR_ARGUMENT, "tsp needs distances", "'genes': 2, 'size': 2, 'fitness': '%s'",
                       "tsp");
    long three = zeros(wire, "f64", 3), integers = zeros(wire, "i32", 4);
    assert_no_creation(wire, LK_ERR_ARGUMENT, "bounds has 3 elements, but it needs 4",
                       "'genes': 2, 'size': 2, 'bounds': %ld", three);
    assert_no_creation(wire, LK_ERR_ARGUMENT, "distances has 4 elements, but it needs 9",
                       "'genes': 3, 'size': 2, 'fitness': 'tsp', 'distances': %ld", integers);
    assert_no_creation(wire, LK_ERR_ARGUMENT, "genome 0: gene 1 repeats 0",
                       "'genes': 2, 'size': 2, 'genome': 'permutation', 'genomes': %ld", integers);
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

START_TEST(past_that_does_not_add_up_is_refused)
{
    /* The lengths are those of buffers of zeros, and 0 leaves one out. */
    static const char *const names[] = {"genomes", "scores", "best_genome", "statistics"};
    static const struct {
        int lengths[COUNT(names)];
        const char *more, *cause;
    } cases[] = {
        {{6, 3, 2, 5}, "'generation': 0, 'best_generation': 0, 'best_fitness': 0", NULL},
        {{6, 3, 2}, "'generation': -1", "need a generation from 0 on"},
        {{6}, "'best_fitness': 1", "need a generation from 0 on"},
        {{0, 3, 2}, "'generation': 0", "a generation needs genomes, scores and best_genome"},
        {{6, 0, 2}, "'generation': 0", "a generation needs"},
        {{6, 3, 0}, "'generation': 0", "a generation needs"},
        {{6, 3, 2}, "'generation': 4, 'best_generation': 5", "best_generation is 5, after the generation, 4"},
        {{5, 3, 2}, "'generation': 0", "genomes has 5 elements, but it needs 6"},
        {{6, 4, 2}, "'generation': 0", "scores has 4 elements, but it needs 3"},
        {{6, 3, 3}, "'generation': 0", "best_genome has 3 elements, but it needs 2"},
        {{6, 3, 2, 6}, "'generation': 9", "statistics has 6 elements"},
        {{6, 3, 2, 10}, "'generation': 0", "statistics covers 2 generations"},
        {{6, 3, 2, 5}, "'generation': 9", "statistics has generation 0 where 9 belongs"},
        {{6}, "'low': 1, 'high': 2", "genomes: genome 0: gene 0 is 0, outside its bounds 1..2"},
    };
    pid_t daemon = daemon_start("");
    struct wire *wire = wire_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        char buffers[160] = "", *end = buffers;
        for (size_t part = 0; part < COUNT(names); part++)
            if (cases[i].lengths[part])
                end += sprintf(end, "'%s': %ld, ", names[part], zeros(wire, "f64", cases[i].lengths[part]));
        wire_ask(wire, "create",
                 "['population', {'fitness': 'sphere', 'genes': 2, 'size': 3, 'history': 8, %s%s}]", buffers,
                 cases[i].more);
        if (cases[i].cause)
            wire_expect_error(wire, LK_ERR_ARGUMENT, cases[i].cause);
        else
            wire_result(wire);
    }
    wire_close(wire);
    daemon_stop(daemon);
}
END_TEST

SUITE(ga_refusals)
{
    suite_add(bad_problem_is_refused_with_the_cause, EACH_BACKEND);
    suite_add(unsuitable_operator_is_refused_with_those_that_suit, ONCE);
    suite_add(bad_step_is_refused_with_the_cause, ONCE);
    suite_add(what_only_the_protocol_can_ask_is_refused, ONCE);
    suite_add(past_that_does_not_add_up_is_refused, ONCE);
}
