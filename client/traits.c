#include "client/traits.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "protocol/element.h"
#include "protocol/genetics.h"

/* In an option, the user's 0 asks for the default, and LK_NONE is the daemon's 0. */
enum setting_type { NUMBER, CHOICE, INTEGER_OPTION, REAL_OPTION };

#define OF_PROBLEM(field) .name = #field, .offset = offsetof(lk_ga_problem, field)
#define OF_OPTIONS(field) .name = #field, .offset = offsetof(lk_ga_problem, options.field)

static const struct setting {
    const char *name;
    size_t offset;
    enum setting_type type;
    const char *const *choices;
} settings[] = {
    {OF_PROBLEM(genes), .type = NUMBER},
    {OF_PROBLEM(size), .type = NUMBER},
    {OF_PROBLEM(fitness), .type = CHOICE, .choices = fitness_names},
    {OF_PROBLEM(genome), .type = CHOICE, .choices = genome_names},
    {OF_PROBLEM(goal), .type = CHOICE, .choices = goal_names},
    {OF_OPTIONS(seed), .type = NUMBER},
    {OF_OPTIONS(tournament), .type = INTEGER_OPTION},
    {OF_OPTIONS(elites), .type = INTEGER_OPTION},
    {OF_OPTIONS(crossover), .type = CHOICE, .choices = crossover_names},
    {OF_OPTIONS(mutation), .type = CHOICE, .choices = mutation_names},
    {OF_OPTIONS(crossover_rate), .type = REAL_OPTION},
    {OF_OPTIONS(mutation_rate), .type = REAL_OPTION},
    {OF_OPTIONS(crossover_eta), .type = REAL_OPTION},
    {OF_OPTIONS(mutation_eta), .type = REAL_OPTION},
    {OF_OPTIONS(sigma), .type = REAL_OPTION},
    {OF_OPTIONS(islands), .type = INTEGER_OPTION},
    {OF_OPTIONS(migrants), .type = INTEGER_OPTION},
    {OF_OPTIONS(migration_interval), .type = INTEGER_OPTION},
    {OF_OPTIONS(local_search), .type = CHOICE, .choices = local_search_names},
    {OF_OPTIONS(history), .type = INTEGER_OPTION},
};

static_assert(sizeof settings / sizeof *settings == SETTINGS, "SETTINGS counts the table");
static_assert(sizeof(lk_fitness) == sizeof(int), "a choice is stored as an int");

union setting_value {
    int choice;
    int64_t integer;
    double real;
};

static size_t bytes_of(const struct setting *setting)
{
    return setting->type == CHOICE ? sizeof(int) : sizeof(union setting_value);
}

static union setting_value value_in(const lk_ga_problem *problem, const struct setting *setting)
{
    union setting_value value = {.integer = 0};
    memcpy(&value, (const char *)problem + setting->offset, bytes_of(setting));
    return value;
}

static lk_status check_choice(struct cause *cause, const struct setting *setting, int choice)
{
    for (int i = 0; setting->choices[i]; i++)
        if (i == choice)
            return LK_OK;
    return fail(cause, LK_ERR_ARGUMENT, "%s is %d, which is no lk_%s", setting->name, choice, setting->name);
}

static lk_status check_size(struct cause *cause, const char *name, int64_t size, int least, int most)
{
    if (size >= least && size <= most)
        return LK_OK;
    return fail(cause, LK_ERR_ARGUMENT, "%s is %" PRId64 ", outside %d..%d", name, size, least, most);
}

lk_status settings_check(struct cause *cause, const lk_ga_problem *problem)
{
    for (const struct setting *setting = settings; setting < settings + SETTINGS; setting++)
        if (setting->type == CHOICE && check_choice(cause, setting, value_in(problem, setting).choice))
            return LK_ERR_ARGUMENT;
    if (check_size(cause, "genes", problem->genes, 1, problem->distances ? GA_MOST_CITIES : GA_MOST_GENES))
        return LK_ERR_ARGUMENT;
    return check_size(cause, "size", problem->size, 2, GA_MOST_SIZE);
}

static lk_arg to_arg(const struct setting *setting, union setting_value value)
{
    if (setting->type == NUMBER)
        return lk_arg_integer(setting->name, value.integer);
    if (setting->type == CHOICE)
        return lk_arg_text(setting->name, setting->choices[value.choice]);
    if (setting->type == INTEGER_OPTION && value.integer != 0)
        return lk_arg_integer(setting->name, value.integer == LK_NONE ? 0 : value.integer);
    if (setting->type == REAL_OPTION && value.real != 0)
        return lk_arg_real(setting->name, value.real == LK_NONE ? 0 : value.real);
    return lk_arg_text(setting->name, NULL);
}

void settings_to_args(const lk_ga_problem *problem, lk_arg args[SETTINGS])
{
    for (unsigned i = 0; i < SETTINGS; i++)
        args[i] = to_arg(&settings[i], value_in(problem, &settings[i]));
}

void traits_pack(msgpack_packer *packer, const struct traits *traits)
{
    lk_arg args[SETTINGS + 2];
    settings_to_args(&traits->problem, args);
    args[SETTINGS] = lk_arg_text("element", element_names[traits->element]);
    args[SETTINGS + 1] = lk_arg_integer("distances_checksum", traits->distances_checksum);
    args_pack(packer, args, sizeof args / sizeof *args);
}

/* No option in force is negative, so none can pass for LK_NONE. */
static bool from_property(const struct setting *setting, const msgpack_object *given,
                          union setting_value *value)
{
    if (setting->type == NUMBER)
        return value_integer(given, &value->integer);
    if (setting->type == CHOICE) {
        value->choice = value_choice(given, setting->choices);
        return value->choice >= 0;
    }
    if (setting->type == INTEGER_OPTION) {
        if (!value_integer(given, &value->integer) || value->integer < 0)
            return false;
        value->integer = value->integer == 0 ? LK_NONE : value->integer;
        return true;
    }
    if (!value_real(given, &value->real) || value->real < 0)
        return false;
    value->real = value->real == 0 ? LK_NONE : value->real;
    return true;
}

const char *traits_read(const msgpack_object *map, struct traits *traits)
{
    *traits = (struct traits){0};
    for (const struct setting *setting = settings; setting < settings + SETTINGS; setting++) {
        union setting_value value = {.integer = 0};
        if (!from_property(setting, value_get(map, setting->name), &value))
            return setting->name;
        memcpy((char *)&traits->problem + setting->offset, &value, bytes_of(setting));
    }
    int element = value_choice(value_get(map, "element"), element_names);
    if (element != LK_U8 && element != LK_I32 && element != LK_F32 && element != LK_F64)
        return "element";
    traits->element = (lk_element)element;
    if (traits->problem.genome == LK_GENOME_REALS)
        traits->problem.precision = traits->element;
    if (!value_integer(value_get(map, "distances_checksum"), &traits->distances_checksum))
        return "distances_checksum";
    return NULL;
}
