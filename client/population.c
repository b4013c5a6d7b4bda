/* Making, naming and freeing populations. */
#include "client/population.h"

#include "protocol/element.h"
#include "protocol/genetics.h"

struct host_array part_array(const struct traits *traits, enum part part, size_t rows)
{
    size_t genes = (size_t)traits->problem.genes, size = (size_t)traits->problem.size;
    const struct host_array parts[PARTS] = {
        [PART_BOUNDS] = {"bounds", LK_F64, 2 * genes, NULL},
        [PART_GENOMES] = {"genomes", traits->element, size * genes, NULL},
        [PART_SCORES] = {"scores", LK_F64, size, NULL},
        [PART_BEST_GENOME] = {"best_genome", traits->element, genes, NULL},
        [PART_STATISTICS] = {"statistics", LK_F64, rows * GA_COLUMNS, NULL},
    };
    return parts[part];
}

static lk_status adopt(lk_client *client, const msgpack_object *reply, lk_population **population)
{
    void *held = NULL;
    lk_status status = held_adopt(client, reply, sizeof(lk_population), &held);
    if (status != LK_OK)
        return status;
    lk_population *made = held;
    const char *wrong = traits_read(value_get(reply, "properties"), &made->traits);
    if (wrong) {
        lk_population_free(made);
        return fail(&client->cause, LK_ERR_PROTOCOL,
                    "this liblk does not know the population's %s: update it", wrong);
    }
    *population = made;
    return LK_OK;
}

static void describe(const lk_ga_problem *problem, const struct state *state, struct object_source *source)
{
    settings_to_args(problem, source->args);
    lk_arg *arg = source->args + SETTINGS;
    if (problem->precision)
        *arg++ = lk_arg_text("precision", element_names[problem->precision]);
    if (problem->low != 0 || problem->high != 0) {
        *arg++ = lk_arg_real("low", problem->low);
        *arg++ = lk_arg_real("high", problem->high);
    }
    if (state->scored) {
        *arg++ = lk_arg_integer("generation", state->generation);
        *arg++ = lk_arg_integer("best_generation", state->best_generation);
        *arg = lk_arg_real("best_fitness", state->best_fitness);
    }

    size_t genes = (size_t)problem->genes;
    for (unsigned part = 0; part < PARTS; part++)
        source->arrays[part] = state->parts[part];
    if (problem->bounds)
        source->arrays[PART_BOUNDS] = (struct host_array){"bounds", LK_F64, 2 * genes, problem->bounds};
    if (problem->distances)
        source->arrays[PARTS] = (struct host_array){"distances", LK_I32, genes * genes, problem->distances};
}

lk_status population_create(lk_client *client, const lk_ga_problem *problem, const struct state *state,
                            lk_population **population)
{
    *population = NULL;
    if (problem->precision && problem->precision != LK_F32 && problem->precision != LK_F64)
        return fail(&client->cause, LK_ERR_ARGUMENT, "precision must be LK_F32 or LK_F64");
    lk_status status = settings_check(&client->cause, problem);
    if (status != LK_OK)
        return status;
    struct object_source source = {0};
    const msgpack_object *reply = NULL;
    describe(problem, state, &source);
    if ((status = source_create(client, "population", &source, &reply)) == LK_OK)
        status = adopt(client, reply, population);
    source_release(&source);
    return status;
}

lk_status lk_population_create(lk_client *client, const lk_ga_problem *problem, lk_population **population)
{
    return population_create(client, problem, &(struct state){0}, population);
}

lk_status lk_detached_population(lk_client *client, uint64_t id, const char *name, lk_population **population)
{
    *population = NULL;
    const msgpack_object *reply = NULL;
    lk_status status = object_open(client, "population", name, id, &reply);
    return status != LK_OK ? status : adopt(client, reply, population);
}

lk_status lk_population_open(lk_client *client, const char *name, lk_population **population)
{
    return lk_detached_population(client, 0, name, population);
}

lk_status lk_population_keep(lk_population *population, const char *name)
{
    return object_keep(&population->held, name);
}

void lk_population_free(lk_population *population)
{
    if (!population)
        return;
    errand_end(&population->ask);
    errand_end(&population->tell);
    errand_end(&population->read);
    held_free(&population->held);
}

lk_ga_problem lk_population_get_problem(const lk_population *population)
{
    return population->traits.problem;
}

lk_element lk_population_element(const lk_population *population)
{
    return population->traits.element;
}
