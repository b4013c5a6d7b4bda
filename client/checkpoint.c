/* Saving a population and loading it again. docs/checkpoints.md gives the format. */
#include <inttypes.h>
#include <string.h>

#include "client/envelope.h"
#include "client/population.h"
#include "protocol/element.h"
#include "protocol/genetics.h"

/* A longer path loses its start in a message, which leaves room for the cause. */
enum { MOST_SHOWN = 120 };

struct checkpoint {
    struct traits traits;
    struct state state;
};

static lk_status name_file(struct cause *cause, lk_status status, const char *path)
{
    size_t length = strlen(path), cut = length > MOST_SHOWN ? length - MOST_SHOWN : 0;
    return fail(cause, status, "%s%s: %s", cut ? "..." : "", path + cut, cause->text);
}

static bool holds(const struct traits *traits, bool scored, enum part part)
{
    lk_genome genome = traits->problem.genome;
    if (part == PART_BOUNDS)
        return genome == LK_GENOME_INTEGERS || genome == LK_GENOME_REALS;
    return scored || part == PART_GENOMES;
}

static void pack_body(msgpack_packer *packer, const void *contents)
{
    const struct checkpoint *checkpoint = contents;
    const struct traits *traits = &checkpoint->traits;
    const struct state *state = &checkpoint->state;
    size_t keys = state->scored ? 4 : 2;
    for (enum part part = 0; part < PARTS; part++)
        keys += holds(traits, state->scored, part);

    msgpack_pack_map(packer, keys);
    pack_text(packer, "problem");
    traits_pack(packer, traits);
    pack_integer_field(packer, "generation", state->generation);
    if (state->scored) {
        pack_integer_field(packer, "best_generation", state->best_generation);
        pack_real_field(packer, "best_fitness", state->best_fitness);
    }
    for (enum part part = 0; part < PARTS; part++) {
        if (!holds(traits, state->scored, part))
            continue;
        const struct host_array *array = &state->parts[part];
        pack_text(packer, part_array(traits, part, 0).name);
        msgpack_pack_bin_with_body(packer, array->data, array->length * element_size(array->element));
    }
}

lk_status lk_population_save(lk_population *population, lk_policy policy, const char *path)
{
    struct cause *cause = &population->held.client->cause;
    if (!path)
        return fail(cause, LK_ERR_ARGUMENT, "path is NULL");
    struct checkpoint checkpoint = {.traits = population->traits};
    bool wanted[PARTS];
    for (enum part part = 0; part < PARTS; part++)
        wanted[part] = holds(&checkpoint.traits, true, part);
    struct errand errand = {0};
    lk_status status = state_read(population, &errand, policy, wanted, SIZE_MAX, &checkpoint.state);
    lk_status writing = status <= LK_LATE ? envelope_write(path, pack_body, &checkpoint, cause) : LK_OK;
    errand_end(&errand);
    return writing != LK_OK ? name_file(cause, writing, path) : status;
}

static lk_status refuse_key(struct cause *cause, const char *key)
{
    return fail(cause, LK_ERR_ARGUMENT, "the checkpoint's %s is missing, or not one that this liblk knows",
                key);
}

static lk_status read_part(const msgpack_object *body, enum part part, struct checkpoint *checkpoint,
                           struct cause *cause)
{
    const char *name = part_array(&checkpoint->traits, part, 0).name;
    const msgpack_object *given = value_get(body, name);
    if (!given || given->type != MSGPACK_OBJECT_BIN)
        return refuse_key(cause, name);
    size_t bytes = given->via.bin.size;
    struct host_array array = part_array(&checkpoint->traits, part, bytes / (GA_COLUMNS * sizeof(double)));
    size_t needed = array.length * element_size(array.element);
    if (bytes != needed)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint has %zu bytes of %s, not %zu", bytes, name,
                    needed);
    array.data = given->via.bin.ptr;
    if (array.length)
        checkpoint->state.parts[part] = array;
    return LK_OK;
}

/* The arrays stay in the body. The daemon checks what they hold. */
static lk_status read_body(const msgpack_object *body, struct checkpoint *checkpoint, struct cause *cause)
{
    struct state *state = &checkpoint->state;
    const char *wrong = traits_read(value_get(body, "problem"), &checkpoint->traits);
    if (wrong)
        return refuse_key(cause, wrong);
    if (!value_integer(value_get(body, "generation"), &state->generation) || state->generation < -1)
        return refuse_key(cause, "generation");
    state->scored = state->generation >= 0;
    if (state->scored && !value_integer(value_get(body, "best_generation"), &state->best_generation))
        return refuse_key(cause, "best_generation");
    if (state->scored && !value_real(value_get(body, "best_fitness"), &state->best_fitness))
        return refuse_key(cause, "best_fitness");
    lk_status status = settings_check(cause, &checkpoint->traits.problem);
    for (enum part part = 0; status == LK_OK && part < PARTS; part++)
        if (holds(&checkpoint->traits, state->scored, part))
            status = read_part(body, part, checkpoint, cause);
    return status;
}

static lk_status check_distances(const struct traits *traits, const int32_t *distances, int64_t cities,
                                 struct cause *cause)
{
    const lk_ga_problem *problem = &traits->problem;
    if (problem->fitness != LK_FITNESS_TSP) {
        if (!distances && !cities)
            return LK_OK;
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint's fitness is %s, so it takes no distances",
                    fitness_names[problem->fitness]);
    }
    if (!distances)
        return fail(cause, LK_ERR_ARGUMENT,
                    "the checkpoint is of tours of %" PRId64 " cities: give their distances", problem->genes);
    if (cities != problem->genes)
        return fail(cause, LK_ERR_ARGUMENT, "the checkpoint is of tours of %" PRId64 " cities, not %" PRId64,
                    problem->genes, cities);
    size_t bytes = (size_t)(cities * cities) * sizeof *distances;
    if (genetics_checksum(distances, bytes) != (uint64_t)traits->distances_checksum)
        return fail(cause, LK_ERR_ARGUMENT,
                    "the checkpoint was made with other distances: give the same ones");
    return LK_OK;
}

lk_status lk_population_load(lk_client *client, const char *path, const int32_t *distances, int64_t cities,
                             lk_population **population)
{
    struct cause *cause = &client->cause;
    *population = NULL;
    if (!path)
        return fail(cause, LK_ERR_ARGUMENT, "path is NULL");
    struct envelope envelope;
    struct checkpoint checkpoint = {0};
    lk_status status;
    if ((status = envelope_open(&envelope, path, cause)) ||
        (status = read_body(&envelope.body.data, &checkpoint, cause)) ||
        (status = check_distances(&checkpoint.traits, distances, cities, cause)))
        goto done;
    checkpoint.traits.problem.distances = distances;
    status = population_create(client, &checkpoint.traits.problem, &checkpoint.state, population);
done:
    envelope_close(&envelope);
    return status != LK_OK ? name_file(cause, status, path) : LK_OK;
}
