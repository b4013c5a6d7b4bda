/* Checkpoints: resuming from them, refusing damaged ones, and how they reach the disk. */
#include <limits.h>
#include <math.h>
#include <msgpack.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "protocol/genetics.h"
#include "protocol/message.h"
#include "tests/client/census.h"

static const lk_ga_problem small = {LK_FITNESS_SPHERE, .genes = 2, .size = 4,
                                    .low = -1,         .high = 2,  .options.elites = LK_NONE};

static void save(lk_client *client, lk_population *population, const char *path)
{
    assert_ok(client, lk_population_save(population, lk_policy_default(), path));
}

static lk_population *load(lk_client *client, const char *path, const int32_t *distances)
{
    lk_population *population = NULL;
    assert_ok(client, lk_population_load(client, path, distances, distances ? CENSUS_GENES : 0, &population));
    return population;
}

/* Writes `small` at generation 2 to the file "good". */
static void save_small(lk_client *client)
{
    lk_population *population = census_create(client, small);
    census_advance(client, population, 2);
    save(client, population, "good");
    lk_population_free(population);
}

static void assert_no_load(lk_client *client, const char *path, lk_status status, const char *cause)
{
    lk_population *population = (lk_population *)client;
    assert_refused(client, lk_population_load(client, path, NULL, 0, &population), status, cause);
    ck_assert(!population && strstr(lk_last_error(client), path) == lk_last_error(client));
}

/* The run is broken off before its first generation, and then after each stretch. */
static void check_resuming(lk_client *client, lk_ga_problem problem)
{
    static const int64_t stretches[] = {0, 1, 4, 3};
    lk_population *unbroken = census_create(client, problem), *resumed = census_create(client, problem);
    for (size_t i = 0; i < COUNT(stretches); i++) {
        save(client, resumed, "run");
        lk_population_free(resumed);
        resumed = load(client, "run", problem.distances);
        census_assert_same(client, unbroken, resumed);
        census_advance(client, unbroken, stretches[i]);
        census_advance(client, resumed, stretches[i]);
    }
    census_assert_same(client, unbroken, resumed);
    lk_population_free(unbroken);
    lk_population_free(resumed);
}

CLIENT_TEST(resumed_run_equals_an_unbroken_one, "")
{
    static const double bounds[] = {-5, 5, 0, 100, 3, 3};
    const lk_ga_options islands = {
        .seed = 5, .islands = 3, .migrants = 2, .migration_interval = 2, .history = 3};
    const lk_ga_problem problems[] = {
        {LK_FITNESS_ONEMAX, .genes = 21, .size = 17},
        {LK_FITNESS_SPHERE, LK_GENOME_INTEGERS, .genes = 3, .size = 16, .bounds = bounds},
        {LK_FITNESS_ROSENBROCK, .genes = 5, .size = 16, .goal = LK_MAXIMISE, .options.elites = LK_NONE},
        {LK_FITNESS_RASTRIGIN, .genes = 5, .size = 48, .precision = LK_F32, .options = islands},
        {LK_FITNESS_TSP, .genes = CENSUS_GENES, .size = 8, .distances = census_distances()},
        {LK_FITNESS_OWN, .genes = 3, .size = 48, .bounds = bounds, .options = islands},
        {LK_FITNESS_OWN, LK_GENOME_PERMUTATION, .genes = 9, .size = 16},
    };
    for (size_t i = 0; i < COUNT(problems); i++)
        check_resuming(client, problems[i]);
    await_empty(client);
}

CLIENT_TEST(stall_counts_the_generations_before_the_checkpoint, "")
{
    lk_ga ga = {census_create(client, (lk_ga_problem){LK_FITNESS_ONEMAX, .genes = 12, .size = 16}),
                .has_target = true, .target = 12};
    int64_t found = census_run(client, ga).results[1].integer;
    census_advance(client, ga.population, 4);
    save(client, ga.population, "run");
    lk_completion done = census_run(client, (lk_ga){load(client, "run", NULL), .stall = 6});
    ck_assert_int_eq(done.results[1].integer, found + 6);
}

TRANSPORT_TEST(checkpoint_between_ask_and_tell_asks_the_same_again, "")
{
    lk_population *population = census_create(client, (lk_ga_problem){.genes = 1, .size = 4, .high = 1});
    lk_policy policy = lk_policy_default();
    double asked[4], again[4], unknown[4] = {NAN, NAN, NAN, NAN};
    /* No individual ever has a fitness, so neither is there a best. */
    for (int generation = 0; generation < 3; generation++) {
        assert_ok(client, lk_population_ask(population, policy, asked));
        save(client, population, "run");
        lk_population *resumed = load(client, "run", NULL);
        assert_status(client, lk_population_tell(resumed, policy, unknown), LK_ERR_ARGUMENT);
        assert_ok(client, lk_population_ask(resumed, policy, again));
        ck_assert_mem_eq(asked, again, sizeof asked);
        assert_ok(client, lk_population_tell(population, policy, unknown));
        assert_ok(client, lk_population_tell(resumed, policy, unknown));
        census_assert_same(client, population, resumed);
    }
}

CLIENT_TEST(individuals_that_were_put_in_are_saved, "")
{
    lk_population *population = census_create(client, small);
    for (int scored = 0; scored < 2; scored++) {
        assert_ok(client, lk_population_put(population, lk_policy_default(), 1, 1,
                                            (double[]){0, 0.5 - scored / 2.0}, NULL));
        save(client, population, "run");
        lk_population *resumed = load(client, "run", NULL);
        census_advance(client, population, 2);
        census_advance(client, resumed, 2);
        census_assert_same(client, population, resumed);
    }
}

CLIENT_TEST(tours_need_the_distances_that_they_were_made_with, "")
{
    int32_t distances[CENSUS_GENES * CENSUS_GENES];
    memcpy(distances, census_distances(), sizeof distances);
    save(client,
         census_create(client, (lk_ga_problem){LK_FITNESS_TSP, .genes = CENSUS_GENES, .size = 4,
                                               .distances = distances}),
         "tours");
    save_small(client);
    lk_population *population = NULL;
    assert_no_load(client, "tours", LK_ERR_ARGUMENT, "tours of 24 cities: give their distances");
    assert_refused(client, lk_population_load(client, "tours", distances, 1 << 20, &population),
                   LK_ERR_ARGUMENT, "tours: the checkpoint is of tours of 24 cities, not 1048576");
    assert_refused(client, lk_population_load(client, "good", distances, CENSUS_GENES, &population),
                   LK_ERR_ARGUMENT, "good: the checkpoint's fitness is sphere, so it takes no distances");
    distances[COUNT(distances) - 2]++;
    assert_refused(client, lk_population_load(client, "tours", distances, CENSUS_GENES, &population),
                   LK_ERR_ARGUMENT, "tours: the checkpoint was made with other distances");
}

static void assert_bytes_refused(lk_client *client, const void *file, size_t size, const char *cause)
{
    /* A file that is rewritten in place is flushed to the disk on some file systems. */
    unlink("bad");
    file_write("bad", file, size);
    assert_no_load(client, "bad", LK_ERR_ARGUMENT, cause);
}

CLIENT_TEST(every_cut_and_every_changed_byte_is_refused, "")
{
    save_small(client);
    size_t size = 0;
    unsigned char *file = (unsigned char *)file_read("good", &size);
    for (size_t length = 0; length < size; length++)
        assert_bytes_refused(client, file, length, length ? "cut short" : "empty");
    assert_bytes_refused(client, file, size + 1, "bytes after its end");

    /* Before the body lies what no checksum covers. There 0x1c turns an unsigned integer into a signed one,
     * and 0x1f a bin into a text. */
    static const unsigned char changes[] = {0xff, 1, 2, 4, 8, 16, 32, 64, 128, 0x1c, 0x1f};
    enum { HEAD_BYTES = 60 };
    for (size_t at = 0; at < size; at++) {
        for (size_t i = 0; i < (at < HEAD_BYTES ? COUNT(changes) : 1); i++) {
            file[at] ^= changes[i];
            assert_bytes_refused(client, file, size, at < HEAD_BYTES ? "checkpoint" : "checksum");
            file[at] ^= changes[i];
        }
    }
    free(file);
    lk_population_free(load(client, "good", NULL));
    await_empty(client);
}

CLIENT_TEST(other_files_are_refused_with_the_cause, "")
{
    ck_assert_int_eq(
        shell("mkdir folder && mkfifo pipe && echo 'NAME: berlin52' > text && truncate -s 8G zeros").status,
        0);
    assert_no_load(client, "absent", LK_ERR_SYSTEM, "cannot read: No such file");
    assert_no_load(client, "folder", LK_ERR_SYSTEM, "cannot read: Is a directory");
    assert_no_load(client, "pipe", LK_ERR_SYSTEM, "not a regular file");
    assert_no_load(client, "text", LK_ERR_ARGUMENT, "not a checkpoint");
    assert_no_load(client, "zeros", LK_ERR_ARGUMENT, "not a checkpoint");

    char long_path[1000] = "";
    for (size_t i = 0; i < sizeof long_path - 1; i++)
        long_path[i] = i % 2 ? '/' : 'a';
    lk_population *population = NULL;
    assert_refused(client, lk_population_load(client, long_path, NULL, 0, &population), LK_ERR_SYSTEM,
                   "a/a: cannot read");
    assert_refused(client, lk_population_load(client, NULL, NULL, 0, &population), LK_ERR_ARGUMENT, "NULL");
}

/* Writes the file "forged": "good" with `from` changed to `to` in its body, and the checksum of that. */
static void forge(int version, const char *from, const char *to)
{
    size_t size = 0;
    char *file = file_read("good", &size), *body = malloc(size + strlen(to));
    msgpack_unpacked outer = {0};
    ck_assert(msgpack_unpack_next(&outer, file, size, &(size_t){0}) == MSGPACK_UNPACK_SUCCESS);
    msgpack_object_bin old = value_get(&outer.data, "body")->via.bin;
    const char *found = memmem(old.ptr, old.size, from, strlen(from));
    ck_assert(found && body);
    const char *rest = found + strlen(from);
    char *end = stpcpy(mempcpy(body, old.ptr, (size_t)(found - old.ptr)), to);
    size = (size_t)((char *)mempcpy(end, rest, (size_t)(old.ptr + old.size - rest)) - body);

    msgpack_sbuffer forged = {0};
    msgpack_packer packer = {&forged, msgpack_sbuffer_write};
    msgpack_pack_map(&packer, 4);
    pack_text_field(&packer, "format", "lk-population");
    pack_integer_field(&packer, "version", version);
    pack_text(&packer, "checksum");
    msgpack_pack_uint64(&packer, genetics_checksum(body, size));
    pack_text(&packer, "body");
    msgpack_pack_bin_with_body(&packer, body, size);
    file_write("forged", forged.data, forged.size);
    msgpack_sbuffer_destroy(&forged);
    msgpack_unpacked_destroy(&outer);
    free(body);
    free(file);
}

CLIENT_TEST(sound_checksum_does_not_excuse_wrong_contents, "")
{
    static const char *const cases[][3] = {
        {"size\x04", "size\x05", "has 64 bytes of genomes, not 80"},
        {"genes\x02", "genes\x03", "has 32 bytes of bounds, not 48"},
        {"size\x04", "size\xce\x7f\xff\xff\xff", "size is 2147483647, outside"},
        {"size\x04", "size\xdd\xff\xff\xff\xff", "not the MessagePack of one"},
        {"statistics\xc4\x78", "statistics\xc4\x79!", "has 121 bytes of statistics, not 120"},
        {"scores", "scorez", "scores is missing"},
        {"best_fitness", "best_fitnezz", "best_fitness is missing"},
        {"sphere", "sphinx", "fitness is missing, or not one that this liblk knows"},
        {"\xa3"
         "f64",
         "\xa3"
         "c64",
         "element is missing"},
        {"\xaageneration\x02", "\xaageneration\xfe", "generation is missing"},
        {"islands\x01", "islands\xff", "islands is missing"},
        {"islands\x01", "islands\x7f", "islands"},
    };
    save_small(client);
    for (size_t i = 0; i < COUNT(cases); i++) {
        forge(1, cases[i][0], cases[i][1]);
        assert_no_load(client, "forged", LK_ERR_ARGUMENT, cases[i][2]);
    }
    forge(2, "", "");
    assert_no_load(client, "forged", LK_ERR_ARGUMENT, "of version 2, and this liblk reads up to 1");
    await_empty(client);
}

CLIENT_TEST(unknown_keys_are_skipped, "")
{
    save_small(client);
    forge(1, "\x89\xa7problem", "\x8a\xa4note\xa2hi\xa7problem");
    census_assert_same(client, load(client, "good", NULL), load(client, "forged", NULL));
}

/* Another back end rounds it differently. Children as long as these are bred in parts, and then evaluated. */
CLIENT_TEST(an_elite_keeps_the_fitness_that_was_saved, "")
{
    lk_population *population =
        census_create(client, (lk_ga_problem){LK_FITNESS_SPHERE, .genes = 16384, .size = 2});
    double fitness[2], tiny = 0x1.1111111111111p-14;
    lk_ga_reading reading = {.fitness = fitness};
    census_advance(client, population, 0);
    assert_ok(client, lk_population_read(population, lk_policy_default(), &reading));
    save(client, population, "good");
    char from[17] = "scores\xc4\x10", to[17] = "scores\xc4\x10";
    memcpy(from + 8, &fitness[0], 8);
    memcpy(to + 8, &tiny, 8);
    ck_assert_int_eq(strlen(from), 16);
    forge(1, from, to);
    population = load(client, "forged", NULL);
    census_advance(client, population, 1);
    assert_ok(client, lk_population_read(population, lk_policy_default(), &reading));
    ck_assert_double_eq(fitness[0], tiny);
}

/* The problem of version1.checkpoint. Its arithmetic is exact, so every back end makes the same run. */
static const double kept_bounds[] = {-90, 70, 5, 60};
static const lk_ga_problem kept_problem = {LK_FITNESS_SPHERE,
                                           LK_GENOME_INTEGERS,
                                           .genes = 2,
                                           .size = 8,
                                           .bounds = kept_bounds,
                                           .options = {.seed = 2015,
                                                       .tournament = 3,
                                                       .elites = 1,
                                                       .crossover = LK_CROSSOVER_UNIFORM,
                                                       .mutation = LK_MUTATION_RESET,
                                                       .crossover_rate = 0.75,
                                                       .mutation_rate = 0.5,
                                                       .crossover_eta = 9,
                                                       .mutation_eta = 11,
                                                       .sigma = 0.25,
                                                       .islands = 2,
                                                       .migrants = 1,
                                                       .migration_interval = 2,
                                                       .local_search = LK_LOCAL_SEARCH_OFF,
                                                       .history = 2}};

static lk_population *load_kept(lk_client *client)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/client/version1.checkpoint", getenv("LK_TEST_FILES"));
    return load(client, path, NULL);
}

/* The values are those that Python's msgpack finds in the file. */
CLIENT_TEST(checkpoint_of_version_1_opens_whole, "")
{
    static const int32_t genomes[] = {-3, 8, -3, 48, -5, 8, -3, 13, -3, 8, -3, 14, -3, 14, -3, 24};
    static const double fitness[] = {73, 2313, 89, 178, 73, 205, 205, 585};
    static const lk_ga_statistics history[] = {{4, 73, 1253.5, 1347081.75, .worst = 3625},
                                               {5, 73, 465.125, 511972.109375, .worst = 2313}};
    lk_population *population = load_kept(client);
    lk_ga_problem problem = lk_population_get_problem(population);
    ck_assert(problem.fitness == LK_FITNESS_SPHERE && problem.genome == LK_GENOME_INTEGERS);
    ck_assert(problem.goal == LK_MINIMISE && problem.genes == 2 && problem.size == 8);
    ck_assert_mem_eq(&problem.options, &kept_problem.options, sizeof problem.options);
    struct census census = census_take(client, population);
    ck_assert(census.generation == 5 && census.best_generation == 3 && census.best_fitness == 73);
    ck_assert_mem_eq(census.best_genome, genomes, 2 * sizeof *genomes);
    ck_assert_mem_eq(census.genomes, genomes, sizeof genomes);
    ck_assert_mem_eq(census.fitness, fitness, sizeof fitness);
    ck_assert_mem_eq(census.bounds, kept_bounds, sizeof kept_bounds);
    ck_assert_uint_eq(census.history_count, COUNT(history));
    ck_assert_mem_eq(census.history, history, sizeof history);
}

/* This fails if a seed comes to give other generations than it gave the release that wrote the file. */
CLIENT_TEST(checkpoint_of_version_1_goes_on_as_an_unbroken_run, "")
{
    lk_population *resumed = load_kept(client), *unbroken = census_create(client, kept_problem);
    census_advance(client, resumed, 2);
    census_advance(client, unbroken, 7);
    census_assert_same(client, resumed, unbroken);
}

CLIENT_TEST(python_reads_a_checkpoint_by_its_description, "")
{
    save_small(client);
    struct outcome python = shell("\"$PYTHON\" \"$LK_TEST_FILES/client/read_checkpoint.py\" good");
    ck_assert_msg(python.status == 0, "%.2000s", python.err);
    ck_assert_str_eq(python.out, "lk-population 1 sphere f64 0\n2 [0, 1, 2] (-1.0, 2.0, -1.0, 2.0)\n");
}

CLIENT_TEST(saving_follows_links_and_the_umask_and_keeps_permissions, "")
{
    lk_population *population = census_create(client, small);
    shell("mkdir out && cd out && echo earlier > real && chmod 664 real && ln -s real link");
    umask(027);
    save(client, population, "out/link");
    assert_status(client,
                  lk_population_save(population, lk_with_deadline_us(lk_policy_default(), 0.001), "out/new"),
                  LK_LATE);
    ck_assert_str_eq(shell("cd out && cmp real new && stat -c '%%n %%a' $(ls -A)").out,
                     "link 777\nnew 640\nreal 664\n");
}

CLIENT_TEST(failed_save_leaves_the_earlier_file_and_nothing_else, "")
{
    lk_population *population =
        census_create(client, (lk_ga_problem){LK_FITNESS_SPHERE, .genes = 128, .size = 128});
    lk_policy policy = lk_policy_default();
    shell("mkdir out && echo earlier > out/run");
    assert_refused(client, lk_population_save(population, policy, "absent/run"), LK_ERR_SYSTEM,
                   "absent/run: cannot write: No such file");
    assert_refused(client, lk_population_save(population, policy, "out"), LK_ERR_SYSTEM,
                   "out: cannot write: it is not a regular file");
    assert_status(client, lk_population_save(population, policy_on("absent"), "out/run"), LK_ERR_NOT_FOUND);

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, before.rlim_max});
    lk_status status = lk_population_save(population, policy, "out/run");
    setrlimit(RLIMIT_FSIZE, &before);
    assert_refused(client, status, LK_ERR_SYSTEM, "out/run: cannot write: File too large");
    ck_assert_str_eq(shell("ls -A out; cat out/run").out, "run\nearlier\n");
}

SUITE(client_checkpoint)
{
    suite_add(resumed_run_equals_an_unbroken_one, EACH_BACKEND);
    suite_add(stall_counts_the_generations_before_the_checkpoint, EACH_BACKEND);
    suite_add(checkpoint_between_ask_and_tell_asks_the_same_again, EACH_BACKEND);
    suite_add(individuals_that_were_put_in_are_saved, EACH_BACKEND);
    suite_add(tours_need_the_distances_that_they_were_made_with, ONCE);
    suite_add(every_cut_and_every_changed_byte_is_refused, ONCE);
    suite_add(other_files_are_refused_with_the_cause, ONCE);
    suite_add(sound_checksum_does_not_excuse_wrong_contents, ONCE);
    suite_add(an_elite_keeps_the_fitness_that_was_saved, EACH_BACKEND);
    suite_add(unknown_keys_are_skipped, ONCE);
    suite_add(checkpoint_of_version_1_opens_whole, EACH_BACKEND);
    suite_add(checkpoint_of_version_1_goes_on_as_an_unbroken_run, EACH_BACKEND);
    suite_add(python_reads_a_checkpoint_by_its_description, NEEDS_MSGPACK);
    suite_add(saving_follows_links_and_the_umask_and_keeps_permissions, ONCE);
    suite_add(failed_save_leaves_the_earlier_file_and_nothing_else, ONCE);
}
