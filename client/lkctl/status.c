#include <stdio.h>

#include "client/lkctl/answer.h"
#include "client/lkctl/commands.h"
#include "client/lkctl/daemons.h"
#include "client/lkctl/health.h"

static void replace(json_t *answer, const char *old_key, const char *key, json_t *value)
{
    json_object_del(answer, old_key);
    json_object_set_new(answer, key, value);
}

static json_t *dispatcher_in_words(json_t *answer)
{
    json_t *core = json_object_get(answer, "dispatcher_core");
    json_int_t priority = integer_of(answer, "dispatcher_priority");
    char place[48] = "not pinned";
    if (json_is_integer(core))
        snprintf(place, sizeof place, "pinned to core %lld", (long long)json_integer_value(core));
    return priority ? json_sprintf("%s, real-time priority %lld", place, (long long)priority)
                    : json_string(place);
}

static void print_status(json_t *answer)
{
    bool resident = json_is_true(json_object_get(answer, "resident"));
    replace(answer, "resident", "workers", json_string(resident ? "resident" : "idle"));
    replace(answer, "dispatcher_core", "dispatcher", dispatcher_in_words(answer));
    json_object_del(answer, "dispatcher_priority");
    report_fields(answer);
    putchar('\n');
    partitions_print(answer);

    size_t i = 0;
    json_t *warning = NULL;
    json_array_foreach (json_object_get(answer, "warnings"), i, warning) {
        fputs(i == 0 ? "\nwarning: " : "warning: ", stdout);
        report_value(warning, 0);
        putchar('\n');
    }
}

enum exit_status command_status(struct session *session)
{
    if (session->options.given[OPTION_ALL])
        return daemons_show(session->options.json);
    enum exit_status status = session_check(session, session_connect(session), NULL);
    json_t *answer = NULL;
    if (!status)
        status = session_check(session, health_ask(session, &answer), NULL);
    return status ? status : report(answer, session->options.json, print_status);
}
