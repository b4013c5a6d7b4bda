/* A client may rewrite an exportable buffer at any moment, and no kind may then leave its memory or hang. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "tests/daemon/exporting.h"
#include "tests/kernels/steps.h"

enum { SEED = 1, MOST_TARGETS = 8, MOST_BYTES = 4 << 20, JOBS = 8, SWEEPS = 12, CITIES = 32 };

/* On a GPU, where this process cannot map them, it writes the buffers through a connection of its own. */
struct scribbler {
    lk_client *client, *own;
    struct target {
        lk_buffer *buffer, *opened;
        lk_export exported;
        uint32_t *words;
    } targets[MOST_TARGETS];
    unsigned count;
    atomic_uint sweeps;
    atomic_bool stop;
};

static lk_buffer *target(struct scribbler *scribbler, lk_element element, size_t length)
{
    ck_assert_uint_lt(scribbler->count, MOST_TARGETS);
    char name[] = {(char)('a' + scribbler->count), '\0'};
    struct target *new = &scribbler->targets[scribbler->count++];
    *new = (struct target){.buffer = buffer_new(scribbler->client, LK_EXPORTABLE, element, length, NULL)};
    ck_assert_uint_le(lk_buffer_size(new->buffer), MOST_BYTES);
    assert_ok(scribbler->client, lk_buffer_keep(new->buffer, name));
    assert_ok(scribbler->own, lk_buffer_open(scribbler->own, name, &new->opened));
    new->exported = export_of(scribbler->own, new->opened);
    if (!new->exported.on_gpu)
        new->words = export_map(new->exported);
    return new->buffer;
}

/* Good indices and tours pass a check, and the next sweep's are far outside. As reals those are NaN or huge.
 */
static uint32_t word_of(unsigned sweep, size_t i, unsigned *seed)
{
    static const uint32_t extremes[] = {UINT32_MAX, INT32_MAX, 0x80000000, 0x7f7f7f7f, 0};
    if (sweep % 2 == 0)
        return (uint32_t)(i + sweep / 2) % CITIES;
    return sweep % 4 == 1 ? (uint32_t)rand_r(seed) * 2654435761U : extremes[sweep / 4 % 5];
}

static void *scribble(void *context)
{
    static uint32_t staged[MOST_BYTES / sizeof(uint32_t)];
    struct scribbler *scribbler = context;
    for (unsigned seed = SEED; !scribbler->stop; scribbler->sweeps++) {
        for (struct target *it = scribbler->targets; it < scribbler->targets + scribbler->count; it++) {
            size_t bytes = it->words ? it->exported.bytes : lk_buffer_size(it->opened);
            volatile uint32_t *words = it->words ? it->words : staged;
            for (size_t i = 0, sweep = scribbler->sweeps; i < bytes / sizeof *words; i++)
                words[i] = word_of((unsigned)sweep, i, &seed);
            if (!it->words)
                assert_ok(scribbler->own, lk_buffer_write(it->opened, 0, staged, bytes));
        }
    }
    return NULL;
}

/* Calls `act` again and again while the targets are scribbled over, and then lets go of them. */
static void under_scribbling(struct scribbler *scribbler, void (*act)(lk_client *, void *), void *context)
{
    pthread_t thread;
    scribbler->sweeps = 0;
    scribbler->stop = false;
    ck_assert_int_eq(pthread_create(&thread, NULL, scribble, scribbler), 0);
    for (unsigned acts = 0; acts < JOBS || scribbler->sweeps < SWEEPS; acts += scribbler->sweeps != 0)
        act(scribbler->client, context);
    scribbler->stop = true;
    pthread_join(thread, NULL);
    while (scribbler->count) {
        struct target *it = &scribbler->targets[--scribbler->count];
        if (it->words)
            munmap(it->words, it->exported.bytes);
        export_close(it->exported);
        lk_buffer_free(it->opened);
        assert_ok(scribbler->own, lk_drop(scribbler->own, (char[]){(char)('a' + scribbler->count), '\0'}));
    }
}

static void run_plan(lk_client *client, void *plan)
{
    lk_status status = lk_wait(client, submit(client, plan), PATIENCE_US, NULL);
    ck_assert_msg(status == LK_OK || status == LK_NOT_CONVERGED || status == LK_BREAKDOWN, "%s",
                  lk_last_error(client));
}

static lk_plan *scribble_under(struct scribbler *scribbler, const lk_step *steps, size_t count)
{
    lk_plan *plan = chain_plan(scribbler->client, USUAL, steps, count);
    under_scribbling(scribbler, run_plan, plan);
    return plan;
}

/* In a binary tree, vertex v is the parent of 2 v + 1 and 2 v + 2. */
static void search(struct scribbler *scribbler, lk_client *client)
{
    enum { VERTICES = (1 << 16) - 1 };
    static int32_t from[VERTICES - 1], to[VERTICES - 1];
    for (int i = 0; i < VERTICES - 1; i++)
        from[i] = i / 2, to[i] = i + 1;
    lk_graph *tree = NULL;
    assert_ok(client, lk_graph_from_arcs(
                          client, &(lk_arcs){VERTICES, VERTICES - 1, from, to, .undirected = true}, &tree));
    lk_buffer *sources = target(scribbler, LK_I32, 3000), *ids = target(scribbler, LK_I64, VERTICES);
    lk_buffer *depths = target(scribbler, LK_I32, VERTICES), *parents = target(scribbler, LK_I32, VERTICES);
    lk_arg graph = lk_arg_graph("graph", tree);
    lk_plan *plan = scribble_under(
        scribbler, STEPS(LK_STEP("vertex_ids", graph, BUFFER(ids)),
                         LK_STEP("bfs", graph, BUFFER(sources), BUFFER(depths), BUFFER(parents))));

    chain_run(client, USUAL, STEPS(LK_STEP("fill", lk_arg_buffer("y", sources))));
    lk_completion completion = run_patiently(client, plan);
    ck_assert(completion.results[0].integer == VERTICES && completion.results[1].integer == 15);
    int32_t *got = buffer_contents(client, parents);
    ck_assert(memcmp(got + 1, from, sizeof from) == 0);
    free(got);
}

/* The lengths take each of a GPU's three ways. */
static void sort(struct scribbler *scribbler, lk_client *client)
{
    static const size_t lengths[] = {1001, 30001, 300001};
    for (unsigned i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        lk_buffer *keys = target(scribbler, LK_U32, lengths[i]),
                  *sorted_keys = target(scribbler, LK_U32, lengths[i]);
        lk_buffer *sorted_values = buffer_new(client, LK_DEVICE, LK_U32, lengths[i], NULL);
        scribble_under(scribbler,
                       STEPS(LK_STEP("sort", BUFFER(keys), BUFFER(sorted_keys), BUFFER(sorted_values))));
        /* Positions that are a permutation show that each place was written once, so none outside. */
        uint32_t *positions = buffer_contents(client, sorted_values);
        bool *seen = calloc(lengths[i], sizeof *seen);
        for (size_t at = 0; at < lengths[i]; seen[positions[at++]] = true)
            if (positions[at] >= lengths[i] || seen[positions[at]])
                ck_abort_msg("position %u comes twice, or is not below %zu", positions[at], lengths[i]);
        free(seen), free(positions);
    }
    lk_buffer *keys = target(scribbler, LK_F64, 20001), *values = target(scribbler, LK_F32, 20001);
    scribble_under(scribbler, STEPS(LK_STEP("sort", BUFFER(keys), BUFFER(values))));
}

static void solve(struct scribbler *scribbler, lk_client *client)
{
    static const lk_poisson_problem problems[] = {
        {{63, 63}, .options.method = LK_METHOD_BCR4},
        {{9, 10, 101}, .count = 2},
        {{5000, 4}, .boundary = {{LK_NEUMANN, LK_NEUMANN}, {LK_PERIODIC, LK_PERIODIC}}},
    };
    for (const lk_poisson_problem *it = problems; it < problems + sizeof problems / sizeof *problems; it++) {
        lk_solver *solver = NULL;
        assert_ok(client, lk_solver_create(client, it, &solver));
        size_t count = it->count ? (size_t)it->count : 1;
        lk_buffer *f =
            target(scribbler, LK_F64, count * (size_t)(it->n[0] * it->n[1] * (it->n[2] ? it->n[2] : 1)));
        lk_buffer *boundary_values = target(scribbler, LK_F64, lk_solver_boundary_length(solver));
        lk_buffer *scratch = target(scribbler, LK_U8, lk_solver_scratch_size(solver));
        lk_buffer *times = target(scribbler, LK_I64, lk_solver_times_length(solver));
        lk_buffer *means = target(scribbler, LK_F64, count);
        scribble_under(scribbler, STEPS(LK_STEP("poisson", lk_arg_solver("solver", solver), BUFFER(f),
                                                BUFFER(boundary_values), BUFFER(scratch), BUFFER(times),
                                                BUFFER(means))));
    }
}

static void assert_tours(lk_client *client, lk_population *population, size_t size)
{
    int32_t *tours = calloc(size, CITIES * sizeof *tours);
    assert_ok(client, lk_population_read(population, USUAL, &(lk_ga_reading){.genomes = tours}));
    for (size_t tour = 0; tour < size; tour++) {
        uint64_t seen = 0;
        for (const int32_t *city = &tours[tour * CITIES]; city < &tours[(tour + 1) * CITIES]; city++)
            seen |= UINT64_C(1) << (*city >= 0 && *city < CITIES ? *city : CITIES);
        ck_assert_uint_eq(seen, (UINT64_C(1) << CITIES) - 1);
    }
    free(tours);
}

static void breed(struct scribbler *scribbler, lk_client *client)
{
    enum { SIZE = 128 };
    int32_t distances[CITIES * CITIES];
    for (int i = 0; i < CITIES * CITIES; i++)
        distances[i] = abs(i / CITIES - i % CITIES);
    lk_population *tours = NULL, *told = NULL;
    lk_ga_problem problem = {LK_FITNESS_TSP, .genes = CITIES, .size = SIZE, .distances = distances};
    assert_ok(client, lk_population_create(client, &problem, &tours));
    problem = (lk_ga_problem){LK_FITNESS_OWN, LK_GENOME_PERMUTATION, CITIES, .size = SIZE};
    assert_ok(client, lk_population_create(client, &problem, &told));

    lk_arg population = lk_arg_population("population", tours), own = lk_arg_population("population", told);
    lk_buffer *genomes = target(scribbler, LK_I32, SIZE * CITIES), *fitness = target(scribbler, LK_F64, SIZE);
    lk_buffer *asked = target(scribbler, LK_I32, SIZE * CITIES), *statistics = target(scribbler, LK_F64, 50);
    scribble_under(scribbler,
                   STEPS(LK_STEP("ga_put", population, BUFFER(genomes)),
                         LK_STEP("ga", population, lk_arg_real("generations", 1)),
                         LK_STEP("ga_put", own, BUFFER(genomes), BUFFER(fitness)),
                         LK_STEP("ga_ask", own, lk_arg_buffer("genomes", asked)),
                         LK_STEP("ga_tell", own, BUFFER(fitness)),
                         LK_STEP("ga_read", own, lk_arg_buffer("genomes", asked), BUFFER(statistics))));
    assert_tours(client, tours, SIZE);
    assert_tours(client, told, SIZE);
}

/* These only do arithmetic on what they read, though that decides when conjugate gradients stop. */
static void compute(struct scribbler *scribbler, lk_client *client)
{
    enum { SIDE = 70, ROWS = SIDE * SIDE };
    static int32_t indices[ROWS];
    static const double zeros[ROWS];
    for (int i = 0; i < ROWS; i++)
        indices[i] = i;
    lk_cg cg = {.max_iterations = 5, .jacobi = true, .from_x = true};
    assert_ok(client, lk_matrix_from_coo(
                          client, &(lk_coo){ROWS, ROWS, ROWS, indices, indices, .values = zeros}, &cg.a));
    lk_arg a = lk_arg_matrix("a", cg.a);
    lk_buffer *x = target(scribbler, LK_F64, ROWS), *y = target(scribbler, LK_F64, ROWS);
    lk_buffer *values = target(scribbler, LK_F64, ROWS), *columns = target(scribbler, LK_I32, ROWS);
    lk_buffer *bodies = target(scribbler, LK_F32, 100 * LK_BODY_LENGTH);
    scribble_under(scribbler,
                   STEPS(LK_STEP("set_values", a, BUFFER(values)), LK_STEP("spmv", a, BUFFER(x), BUFFER(y)),
                         LK_STEP("entries", a, BUFFER(values), BUFFER(columns)),
                         LK_STEP("diagonal", a, BUFFER(y)), LK_STEP("axpy", BUFFER(x), BUFFER(y)),
                         LK_STEP("copy", BUFFER(x), BUFFER(y)),
                         LK_STEP("dot", BUFFER(x), BUFFER(y), lk_arg_result("dot", "s")),
                         LK_STEP("fill", lk_arg_buffer("y", columns), lk_arg_formula("value", "s")),
                         LK_STEP("transpose", BUFFER(x), BUFFER(y), lk_arg_integer("rows", SIDE),
                                 lk_arg_integer("cols", SIDE)),
                         LK_STEP("nbody", BUFFER(bodies), lk_arg_real("dt", 1))));

    lk_plan *plan = NULL;
    cg.b = target(scribbler, LK_F64, ROWS);
    cg.x = target(scribbler, LK_F64, ROWS);
    assert_ok(client, lk_plan_cg(client, USUAL, &cg, &plan));
    under_scribbling(scribbler, run_plan, plan);
}

/* Each is made or refused, as the moment has it. liblk makes objects only from arrays. */
static void create_objects(lk_client *client, void *wire)
{
    (void)client;
    long first = wire_handle(wire, "open", "['a']"), second = wire_handle(wire, "open", "['b']");
    long values = wire_handle(wire, "open", "['c']");
    wire_ask(wire, "create", "['graph', {'vertices': %d, 'from': %ld, 'to': %ld}]", CITIES, first, second);
    wire_ask(wire, "create",
             "['matrix', {'rows': %d, 'cols': %d, 'row_indices': %ld, 'columns': %ld, 'values': %ld}]",
             CITIES, CITIES, first, second, values);
    wire_ask(wire, "create",
             "['population', {'genes': %d, 'size': %d, 'fitness': 'tsp', 'genomes': %ld, 'distances': %ld}]",
             CITIES, CITIES, first, second);
    for (int i = 0; i < 3; i++) {
        const msgpack_object *error = wire_next(wire).error;
        if (error->type != MSGPACK_OBJECT_NIL)
            ck_assert_uint_eq(error->via.array.ptr[0].via.u64, LK_ERR_ARGUMENT);
    }
}

static void create(struct scribbler *scribbler)
{
    target(scribbler, LK_I32, CITIES * CITIES);
    target(scribbler, LK_I32, CITIES * CITIES);
    target(scribbler, LK_F32, CITIES * CITIES);
    struct wire *wire = wire_open();
    under_scribbling(scribbler, create_objects, wire);
    wire_close(wire);
}

CLIENT_TEST(every_kind_bears_buffers_that_are_rewritten_under_its_jobs, "")
{
    struct scribbler scribbler = {client, .own = client_connect("socket")};
    search(&scribbler, client);
    sort(&scribbler, client);
    solve(&scribbler, client);
    breed(&scribbler, client);
    compute(&scribbler, client);
    create(&scribbler);
    lk_disconnect(scribbler.own);
}

SUITE(scribble)
{
    suite_add(every_kind_bears_buffers_that_are_rewritten_under_its_jobs, EACH_BACKEND);
}
