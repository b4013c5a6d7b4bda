#include "client/lkctl/phases.h"

#include "client/lkctl/answer.h"

#include <stdlib.h>

enum exit_status phases_add(const struct session *session, lk_buffer *times, json_t *result)
{
    size_t count = 0;
    enum exit_status status = session_check(session, lk_poisson_times(times, NULL, 0, &count), NULL);
    if (status)
        return status;
    lk_phase_time *phases = calloc(count + 1, sizeof *phases);
    if (!phases)
        return FAIL_WITH(EXIT_REFUSED, "out of memory");
    status = session_check(session, lk_poisson_times(times, phases, count, &(size_t){0}), NULL);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{ss sI sf}", "name", phases[i].name, "tiles",
                                              (json_int_t)phases[i].tiles, "us", phases[i].us));
    json_object_set_new(result, "phases", list);
    free(phases);
    return status;
}

static void add_to(json_t *sum, const char *key, double amount)
{
    json_object_set_new(sum, key, json_real(real_of(sum, key) + amount));
}

void phases_print(json_t *phases)
{
    json_t *by_name = json_object(), *sums = json_array(), *phase = NULL;
    size_t i = 0;
    json_array_foreach (phases, i, phase) {
        const char *name = json_string_value(json_object_get(phase, "name"));
        if (!json_object_get(by_name, name)) {
            json_object_set_new(by_name, name, json_pack("{ss}", "phase", name));
            json_array_append(sums, json_object_get(by_name, name));
        }
        json_t *sum = json_object_get(by_name, name);
        add_to(sum, "count", 1);
        add_to(sum, "tiles", real_of(phase, "tiles"));
        add_to(sum, "us", real_of(phase, "us"));
    }
    report_table(sums, (const char *const[]){"phase", "count", "tiles", "us", NULL}, 0);
    json_decref(sums);
    json_decref(by_name);
}
