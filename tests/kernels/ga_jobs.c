/* A seed gives the same generations however jobs divide the run, wherever they run, and whatever stops them.
 */
#include <math.h>
#include <stdlib.h>

#include "tests/kernels/ga_herd.h"

enum { CITIES = 150, PROBLEMS = 5, SEARCHED = 0 };

/* Each has several tiles in a generation. The first has local search, and the last breeds each child in
 * parts. */
static lk_ga_problem problem_number(int number)
{
    static int32_t *distances;
    distances = distances ? distances : random_distances(CITIES, 1, 100000, true);
    lk_ga_problem problems[PROBLEMS] = {
        {LK_FITNESS_TSP, .genes = CITIES, .size = 50, .distances = distances,
         .options.local_search = LK_LOCAL_SEARCH_ON},
        {LK_FITNESS_TSP, .genes = CITIES, .size = 101, .distances = distances,
         .options.local_search = LK_LOCAL_SEARCH_OFF},
        {LK_FITNESS_ACKLEY, .genes = 133, .size = 131, .precision = LK_F32},
        {LK_FITNESS_ROSENBROCK, .genes = 7, .size = 1100},
        {LK_FITNESS_ROSENBROCK, .genes = 4099, .size = 13, .options.mutation_rate = 1},
    };
    lk_ga_problem problem = problems[number];
    problem.options.seed = 11;
    problem.options.islands = 3;
    problem.options.elites = number == 2 ? LK_NONE : 1;
    problem.options.migrants = 2;
    problem.options.migration_interval = 2;
    problem.options.history = HERD_ROWS;
    return problem;
}

static lk_plan *plan_of(lk_client *client, lk_policy policy, lk_ga ga)
{
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_ga(client, policy, &ga, &plan));
    return plan;
}

/* Reads the herd, which must be as one job makes it from the start. */
static void assert_as_unbroken(struct herd *herd)
{
    herd_read(herd);
    struct herd *unbroken = herd_create(herd->client, herd->problem);
    herd_advance(unbroken, herd->generation);
    herd_assert_same(herd, unbroken);
    herd_free(unbroken);
}

CLIENT_TEST(same_generations_on_1_8_and_all_sms, ONE_AND_EIGHT)
{
    static const char *const partitions[] = {"one", "eight"};
    for (int number = 0; number < PROBLEMS; number++)
        for (size_t i = 0; i < COUNT(partitions); i++) {
            struct herd *herd = herd_create(client, problem_number(number));
            run_patiently(client, plan_of(client, policy_on(partitions[i]),
                                          (lk_ga){herd->population, .generations = 5}));
            assert_as_unbroken(herd);
            ck_assert_int_eq(herd->generation, 5);
            herd_free(herd);
        }
}

CLIENT_TEST(same_generations_in_many_jobs_with_readings_between, "")
{
    static const int64_t stretches[] = {0, 0, 1, 3, 0, 2, 1};
    for (int number = 0; number < PROBLEMS; number++) {
        struct herd *herd = herd_create(client, problem_number(number));
        for (size_t i = 0; i < COUNT(stretches); i++)
            herd_advance(herd, stretches[i]);
        assert_as_unbroken(herd);
        ck_assert_int_eq(herd->generation, 7);
        herd_free(herd);
    }
}

CLIENT_TEST(same_generations_while_resized_and_preempted, "--sms 5 --partition work=2")
{
    enum { DISTURBANCES = 40 };
    lk_client *other = client_connect("ring");
    lk_plan *urgent = NULL;
    assert_ok(other, lk_plan_fill(other, policy_at("work", 9),
                                  buffer_new(other, LK_DEVICE, LK_U8, 1 << 18, NULL), 1, &urgent));
    for (int number = 0; number < PROBLEMS; number++) {
        struct herd *herd = herd_create(client, problem_number(number));
        lk_plan *plan = plan_of(client, policy_on("work"), (lk_ga){herd->population, .generations = 3});
        for (unsigned turn = 0; turn < DISTURBANCES;) {
            lk_job job = submit(client, plan);
            lk_status status;
            do {
                if (++turn % 8)
                    run_patiently(other, urgent);
                else
                    assert_ok(other, lk_partition_resize(other, "work", 1 + turn / 8 * 3 % 4, NULL));
            } while ((status = lk_poll(client, job, NULL)) == LK_PENDING);
            assert_ok(client, status);
        }
        assert_as_unbroken(herd);
        herd_free(herd);
    }
    lk_disconnect(other);
}

/* Reads the herd, and brings `twin`, whose jobs all end by their number of generations, level with it. */
static void assert_as_twin(struct herd *herd, struct herd *twin)
{
    herd_read(herd);
    if (herd->generation < 0)
        herd_read(twin);
    else
        herd_advance(twin, herd->generation - (twin->generation < 0 ? 0 : twin->generation));
    herd_assert_same(herd, twin);
}

/* A reading would make up for what a job left undone, so only some jobs are followed by one. */
CLIENT_TEST(cancelled_job_leaves_a_whole_generation_and_the_run_as_it_was, "")
{
    enum { MOMENTS = 15 };
    for (int number = 0; number < PROBLEMS; number++) {
        struct herd *herd = herd_create(client, problem_number(number)),
                    *twin = herd_create(client, herd->problem);
        struct herd *timed = herd_create(client, herd->problem);
        double whole_us = census_run(client, (lk_ga){timed->population, .generations = 1}).run_us;
        lk_plan *plan =
            plan_of(client, lk_policy_default(), (lk_ga){herd->population, .generations = INT32_MAX});
        for (int moment = 0; moment < MOMENTS; moment++) {
            lk_job job = submit(client, plan);
            assert_status(client, lk_wait(client, job, fmin(whole_us, 3000) * moment / MOMENTS, NULL),
                          LK_PENDING);
            cancel_and_collect(client, job);
            if (moment % 3 == 1)
                assert_as_twin(herd, twin);
        }
        herd_advance(herd, 1);
        assert_as_twin(herd, twin);
        herd_free(herd);
        herd_free(twin);
        herd_free(timed);
    }
}

CLIENT_TEST(budgets_end_jobs_and_leave_the_run_as_it_was, "")
{
    for (int number = 0; number < PROBLEMS; number++) {
        struct herd *herd = herd_create(client, problem_number(number));
        lk_ga ga = {herd->population, .budget_us = 0.001};
        /* Generation 0 is made whatever the budget, and then nothing fits. */
        for (int job = 0; job < 2; job++)
            ck_assert_int_eq(census_run(client, ga).results[1].integer, 0);
        for (int64_t generation = 0; generation < 4;) {
            ga.budget_us = 1.15 * ga.budget_us + 2;
            lk_completion done = census_run(client, ga);
            ck_assert_int_eq(done.results[2].integer, LK_STOP_BUDGET);
            generation = done.results[1].integer;
        }
        assert_as_unbroken(herd);
        herd_free(herd);
    }
}

/* Each tour is so short that one phase would see them all through. */
CLIENT_TEST(budget_breaks_off_a_phase_of_local_search, "--sms 2")
{
    lk_ga_problem problem = {LK_FITNESS_TSP, .genes = 12, .size = 8192,
                             .distances = random_distances(12, 1, 1000, true)};
    double whole_us = INFINITY;
    for (int trial = 0; trial < 3; trial++) {
        struct herd *timed = herd_create(client, problem);
        herd_advance(timed, 0);
        whole_us = fmin(whole_us, census_run(client, (lk_ga){timed->population, .generations = 1}).run_us);
        herd_free(timed);
    }
    struct herd *herd = herd_create(client, problem);
    herd_advance(herd, 0);
    lk_ga ga = {herd->population, .generations = 1, .budget_us = whole_us / 30};
    int jobs = 1;
    for (; census_run(client, ga).results[1].integer == 0; jobs++)
        ga.budget_us *= 1.1;
    ck_assert_int_gt(jobs, 3);
    assert_as_unbroken(herd);
    herd_free(herd);
    free((void *)problem.distances);
}

/* The budget is too small to pass over all tours that are finished. */
CLIENT_TEST(jobs_with_one_small_budget_finish_a_search, "--sms 1")
{
    lk_ga_problem problem = {LK_FITNESS_TSP, .genes = 8, .size = 16384,
                             .distances = random_distances(8, 1, 1000, true)};
    struct herd *herd = herd_create(client, problem);
    herd_advance(herd, 0);
    lk_completion done = {0};
    /* The budget follows the machine, which other work may slow down meanwhile. */
    for (int round = 0; round < 40 && !done.results[1].integer; round++) {
        double idle_us = INFINITY;
        for (int trial = 0; trial < 5; trial++)
            idle_us = fmin(idle_us, census_run(client, (lk_ga){herd->population, .budget_us = 0.001}).run_us);
        lk_plan *plan = plan_of(client, lk_policy_default(),
                                (lk_ga){herd->population, .generations = 1, .budget_us = 3 * idle_us});
        for (int job = 0; job < 100 && !done.results[1].integer; job++)
            assert_ok(client, lk_run(plan, &done));
    }
    ck_assert_int_eq(done.results[1].integer, 1);
    assert_as_unbroken(herd);
    herd_free(herd);
    free((void *)problem.distances);
}

CLIENT_TEST(target_and_stall_stop_at_the_first_generation_that_meets_them, "")
{
    enum { LAST = 12, STALL = 2 };
    for (int number = 0; number < PROBLEMS; number++) {
        struct herd *scout = herd_create(client, problem_number(number)),
                    *herd = herd_create(client, scout->problem);
        herd_advance(scout, LAST);
        const lk_ga_statistics *rows = scout->history;
        int64_t found = 0, generation = 0;
        for (int64_t i = 1; i <= 3; i++)
            found = rows[i].best < rows[found].best ? i : found;
        lk_completion done = census_run(client, (lk_ga){herd->population, .generations = LAST,
                                                        .has_target = true, .target = rows[found].best});
        ck_assert(done.results[1].integer == found && done.results[2].integer == LK_STOP_TARGET);

        int64_t left = LAST - found;
        for (generation = found; generation < LAST && generation - found < STALL;)
            if (rows[++generation].best < rows[found].best)
                found = generation;
        done = census_run(client, (lk_ga){herd->population, .generations = left, .stall = STALL});
        ck_assert(done.results[0].real == rows[found].best && done.results[1].integer == generation);
        ck_assert_int_eq(done.results[2].integer,
                         generation - found < STALL ? LK_STOP_GENERATIONS : LK_STOP_STALL);

        herd_advance(herd, LAST - generation);
        herd_assert_same(herd, scout);
        herd_free(herd);
        herd_free(scout);
    }
}

CLIENT_TEST(jobs_of_two_clients_on_one_population_take_turns, "--sms 4 --partition work=2")
{
    enum { JOBS = 6, STRETCH = 2 };
    lk_client *clients[] = {client, client_connect("socket")};
    struct herd *herd = herd_create(client, problem_number(2));
    lk_population *opened = NULL;
    assert_ok(client, lk_population_keep(herd->population, "common"));
    assert_ok(clients[1], lk_population_open(clients[1], "common", &opened));
    lk_plan *plans[] = {
        plan_of(client, lk_policy_default(), (lk_ga){herd->population, .generations = STRETCH}),
        plan_of(clients[1], policy_at("work", 5), (lk_ga){opened, .generations = STRETCH})};
    for (int i = 0; i < 2 * JOBS; i++)
        submit(clients[i % 2], plans[i % 2]);
    bool has_ended[2 * JOBS * STRETCH + 1] = {0};
    for (int i = 0; i < 2 * JOBS; i++) {
        lk_completion done;
        assert_ok(clients[i % 2], lk_wait(clients[i % 2], LK_ANY_JOB, PATIENCE_US, &done));
        size_t generation = (size_t)done.results[1].integer;
        ck_assert(generation % STRETCH == 0 && generation < COUNT(has_ended) && !has_ended[generation]);
        has_ended[generation] = true;
    }
    assert_as_unbroken(herd);
    ck_assert_int_eq(herd->generation, 2 * JOBS * STRETCH);
    herd_free(herd);
    lk_disconnect(clients[1]);
}

/* The kernel is a product with the genomes, which gives each its first gene less its last. */
CLIENT_TEST(ask_kernel_and_tell_repeat_in_one_job, "")
{
    enum { GENES = 5, SIZE = 2100, REPEAT = 6 };
    static int64_t offsets[SIZE + 1];
    static int32_t columns[2 * SIZE];
    static float values[2 * SIZE];
    for (int i = 0; i < 2 * SIZE; i++) {
        offsets[i / 2 + 1] = i + 1;
        columns[i] = i / 2 * GENES + i % 2 * (GENES - 1);
        values[i] = i % 2 ? -1 : 1;
    }
    lk_matrix *matrix = NULL;
    assert_ok(client,
              lk_matrix_from_csr(client,
                                 &(lk_csr){SIZE, SIZE * GENES, offsets, columns, values, .precision = LK_F32},
                                 &matrix));
    const lk_ga_problem problem = {.genes = GENES, .size = SIZE, .precision = LK_F32, .high = 1};
    struct herd *herd = herd_create(client, problem), *by_host = herd_create(client, problem);
    lk_buffer *genomes = buffer_new(client, LK_DEVICE, LK_F32, SIZE * GENES, NULL);
    lk_buffer *fitness = buffer_new(client, LK_DEVICE, LK_F32, SIZE, NULL);
    lk_arg population = lk_arg_population("population", herd->population);
    const lk_step steps[] = {
        lk_step_loop(REPEAT),
        {STEP("ga_ask", population, lk_arg_buffer("genomes", genomes))},
        {STEP("spmv", lk_arg_matrix("a", matrix), lk_arg_buffer("x", genomes), lk_arg_buffer("y", fitness))},
        {STEP("ga_tell", population, lk_arg_buffer("fitness", fitness))},
        lk_step_end(),
    };
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, lk_policy_default(), steps, COUNT(steps), &plan));
    lk_completion done = run_patiently(client, plan);
    for (int generation = 0; generation < REPEAT; generation++) {
        herd_ask(by_host);
        for (size_t i = 0; i < SIZE; i++)
            by_host->fitness[i] =
                (float)herd_genome(by_host, i)[0] - (float)herd_genome(by_host, i)[GENES - 1];
        herd_tell(by_host);
    }
    herd_read(herd);
    herd_read(by_host);
    herd_assert_same(herd, by_host);
    ck_assert(done.results[0].real == by_host->best_fitness && done.results[1].integer == REPEAT - 1);
    herd_free(herd);
    herd_free(by_host);
}

CLIENT_TEST(stops_may_be_inputs_that_vary_from_job_to_job, "")
{
    static const struct {
        double inputs[LK_MAX_INPUTS];
        int64_t generation;
        lk_ga_stop stop;
    } jobs[] = {
        {{3, -1, INFINITY}, 3, LK_STOP_GENERATIONS},
        {{2, NAN, 1e9}, 5, LK_STOP_GENERATIONS},
        {{INFINITY, 1e9, INFINITY}, 5, LK_STOP_TARGET},
        {{INFINITY, -1, 0}, 5, LK_STOP_BUDGET},
        /* What a plan would be refused for ends a job at once. */
        {{-4, -1, INFINITY}, 5, LK_STOP_GENERATIONS},
        {{NAN, -1, INFINITY}, 5, LK_STOP_GENERATIONS},
        {{9, -1, NAN}, 5, LK_STOP_BUDGET},
        {{1, -1, INFINITY}, 6, LK_STOP_GENERATIONS},
    };
    struct herd *herd = herd_create(client, problem_number(3));
    lk_step step = {STEP("ga", lk_arg_population("population", herd->population),
                         lk_arg_input("generations", 0), lk_arg_input("target", 1),
                         lk_arg_input("budget_us", 2))};
    lk_plan *plan = NULL;
    assert_ok(client, lk_plan_create(client, lk_policy_default(), &step, 1, &plan));
    for (size_t i = 0; i < COUNT(jobs); i++) {
        for (unsigned input = 0; input < LK_MAX_INPUTS; input++)
            assert_ok(client, lk_plan_set_input(plan, input, jobs[i].inputs[input]));
        lk_completion done = run_patiently(client, plan);
        ck_assert_int_eq(done.results[1].integer, jobs[i].generation);
        ck_assert_int_eq(done.results[2].integer, jobs[i].stop);
    }
    assert_as_unbroken(herd);
    herd_free(herd);
}

/* What had been bred from the earlier individuals, and was still being searched, must not survive. */
CLIENT_TEST(put_after_a_cancelled_search_starts_the_next_generation_afresh, "")
{
    struct herd *herd = herd_create(client, problem_number(SEARCHED)),
                *twin = herd_create(client, herd->problem);
    lk_plan *plan = plan_of(client, lk_policy_default(), (lk_ga){herd->population, .generations = INT32_MAX});
    herd_advance(herd, 0);
    for (size_t round = 1; round <= 4; round++) {
        cancel_and_collect(client, start_running(client, plan));
        assert_as_twin(herd, twin);
        for (size_t i = 0; i < herd->size * CITIES; i++)
            herd->genomes[i] = twin->genomes[i] = (double)((i + round * (i / CITIES)) * 7 % CITIES);
        herd_put(herd);
        herd_put(twin);
        herd_advance(herd, 1);
        assert_as_twin(herd, twin);
    }
    herd_free(herd);
    herd_free(twin);
}

/* It has used the room of the genomes that were asked for. */
CLIENT_TEST(refused_put_leaves_nothing_to_tell_and_the_same_to_ask, "")
{
    const lk_ga_problem problem = {.genes = 1, .size = 16, .high = 1, .options.mutation_rate = 1};
    struct herd *herd = herd_create(client, problem), *twin = herd_create(client, problem);
    herd_breed(herd);
    herd_breed(twin);
    assert_status(client, lk_population_put(herd->population, lk_policy_default(), 3, 1, (double[]){2}, NULL),
                  LK_ERR_ARGUMENT);
    assert_refused(client, lk_population_tell(herd->population, lk_policy_default(), herd->fitness),
                   LK_ERR_ARGUMENT, "ask before each tell");
    herd_ask(herd);
    herd_assert_same(herd, twin);
    herd_free(herd);
    herd_free(twin);
}

SUITE(ga_jobs)
{
    suite_add(same_generations_on_1_8_and_all_sms, EACH_BACKEND);
    suite_add(same_generations_in_many_jobs_with_readings_between, EACH_BACKEND);
    suite_add(same_generations_while_resized_and_preempted, EACH_BACKEND);
    suite_add(cancelled_job_leaves_a_whole_generation_and_the_run_as_it_was, EACH_BACKEND);
    suite_add(budgets_end_jobs_and_leave_the_run_as_it_was, EACH_BACKEND);
    suite_add(budget_breaks_off_a_phase_of_local_search, EACH_BACKEND);
    suite_add(jobs_with_one_small_budget_finish_a_search, EACH_BACKEND);
    suite_add(target_and_stall_stop_at_the_first_generation_that_meets_them, EACH_BACKEND);
    suite_add(jobs_of_two_clients_on_one_population_take_turns, EACH_BACKEND);
    suite_add(ask_kernel_and_tell_repeat_in_one_job, EACH_BACKEND);
    suite_add(stops_may_be_inputs_that_vary_from_job_to_job, EACH_BACKEND);
    suite_add(put_after_a_cancelled_search_starts_the_next_generation_afresh, EACH_BACKEND);
    suite_add(refused_put_leaves_nothing_to_tell_and_the_same_to_ask, EACH_BACKEND);
}
