#include "client/lkctl/ga/settings.h"

#include <string.h>

#include "client/lkctl/option_table.h"
#include "protocol/genetics.h"

lk_ga_problem settings_wanted(const struct options *options)
{
    lk_ga_problem problem = options->ga;
    problem.precision = options->precision;
    if (options->given[OPTION_MINIMISE] || options->given[OPTION_MAXIMISE])
        problem.goal = options->given[OPTION_MINIMISE] ? LK_MINIMISE : LK_MAXIMISE;
    return problem;
}

/* The option's row says where its value lies in `options.ga`, and so in any other problem. */
static json_t *setting_of(const lk_ga_problem *problem, enum option_id id)
{
    const struct value_type *type = option_rows[id].type;
    const void *field = (const char *)problem + (option_rows[id].offset - offsetof(struct options, ga));
    if (type->names)
        return json_string(type->names[*(const int *)field]);
    if (type->integers.most) {
        int64_t integer = *(const int64_t *)field;
        return json_integer(integer == LK_NONE && type->integers.least >= 0 ? 0 : integer);
    }
    double real = *(const double *)field;
    return report_number(real == LK_NONE ? 0 : real);
}

static json_t *describe(const lk_ga_problem *problem, option_list list)
{
    json_t *settings = json_object();
    for (; *list != OPTION_COUNT; list++) {
        char key[32];
        snprintf(key, sizeof key, "%s", option_name(*list));
        for (char *dash; (dash = strchr(key, '-'));)
            *dash = '_';
        json_object_set_new(settings, key, setting_of(problem, *list));
    }
    return settings;
}

json_t *settings_describe(const lk_ga_problem *problem)
{
    json_t *settings = describe(problem, OPTIONS(PROBLEM_SETTINGS));
    json_object_set_new(settings, "goal", json_string(goal_names[problem->goal]));
    if (problem->genome == LK_GENOME_REALS)
        json_object_set_new(settings, "precision", json_string(precision_name(problem->precision)));
    json_object_set_new(settings, "operators", describe(problem, OPTIONS(OPERATOR_SETTINGS)));
    return settings;
}

static enum exit_status refuse(const struct options *options, enum option_id id, const char *saved)
{
    return FAIL_WITH(EXIT_USAGE, "%s was made with --%s %s, which a resumed run keeps: leave out --%s",
                     options->resume, option_name(id), saved, option_name(id));
}

static enum exit_status match(const struct options *options, const lk_ga_problem *saved, enum option_id id)
{
    json_t *ours = setting_of(&options->ga, id), *theirs = setting_of(saved, id),
           *text = report_as_text(theirs);
    bool any = json_is_string(ours) && strcmp(json_string_value(ours), "auto") == 0;
    enum exit_status status =
        any || json_equal(ours, theirs) ? EXIT_DONE : refuse(options, id, json_string_value(text));
    json_decref(text);
    json_decref(theirs);
    json_decref(ours);
    return status;
}

enum exit_status settings_match(const struct options *options, const lk_ga_problem *saved)
{
    for (option_list id = OPTIONS(PROBLEM_SETTINGS, OPERATOR_SETTINGS); *id != OPTION_COUNT; id++)
        if (options->given[*id] && match(options, saved, *id))
            return EXIT_USAGE;
    lk_ga_problem wanted = settings_wanted(options);
    if (wanted.goal && wanted.goal != saved->goal)
        return FAIL_WITH(EXIT_USAGE, "%s was made to %s, which a resumed run keeps: leave out --%s",
                         options->resume, goal_names[saved->goal], goal_names[wanted.goal]);
    if (options->given[OPTION_PRECISION] && saved->genome == LK_GENOME_REALS &&
        wanted.precision != saved->precision)
        return refuse(options, OPTION_PRECISION, precision_name(saved->precision));
    return EXIT_DONE;
}
