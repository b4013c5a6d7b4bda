#include <stdio.h>

#include "client/lkctl/commands.h"

/* Puts what a user must know to give the argument in place of the bare name of its type. */
static void spell_out_type(json_t *argument)
{
    json_t *object = json_object_get(argument, "object"), *choices = json_object_get(argument, "choices");
    const char *access = json_string_value(json_object_get(argument, "access"));
    if (object || choices)
        json_object_set(argument, "type", object ? object : choices);
    const char *element = json_string_value(json_object_get(argument, "element"));
    if (element)
        json_object_set_new(
            argument, "type",
            json_sprintf(json_is_true(json_object_get(argument, "per_point")) ? "%s per point" : "%s array",
                         element));
    const char *type = json_string_value(json_object_get(argument, "type"));
    if (type && access)
        json_object_set_new(argument, "type", json_sprintf("%s, %s", type, access));
}

static void print_part(json_t *kind, const char *part, const char *const *keys)
{
    json_t *list = json_object_get(kind, part);
    if (json_array_size(list) == 0)
        return;
    for (size_t i = 0; i < json_array_size(list); i++)
        spell_out_type(json_array_get(list, i));
    printf("  %s\n", part);
    report_table(list, keys, 4);
}

static void print_kinds(json_t *answer)
{
    static const char *const argument_keys[] = {"name", "type", "required", "default", "summary", NULL};
    static const char *const result_keys[] = {"name", "type", "summary", NULL};
    json_t *kinds = json_object_get(answer, "kinds");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        json_t *kind = json_array_get(kinds, i);
        if (i > 0)
            putchar('\n');
        report_value(json_object_get(kind, "name"), 0);
        long long axes = integer_of(kind, "axes");
        if (axes)
            printf(" (%lld %s)", axes, axes == 1 ? "axis" : "axes");
        fputs(": ", stdout);
        report_value(json_object_get(kind, "summary"), 0);
        putchar('\n');
        print_part(kind, "arguments", argument_keys);
        print_part(kind, "results", result_keys);
    }
}

enum exit_status command_kinds(struct session *session)
{
    return session_show(session, "kinds", print_kinds);
}
