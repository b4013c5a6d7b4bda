#include "client/lkctl/health.h"

#include "client/lkctl/answer.h"

static json_t *warning_for(json_t *module, json_t *kernel)
{
    return json_sprintf(
        "the kernel %s of the module %s keeps other jobs waiting: %lld of its %lld tiles took "
        "over 100 us, and the longest %.0f us: give it a smaller tiling (--tile, or "
        "lk_with_tiling())",
        string_of(kernel, "name"), string_of(module, "name"), (long long)integer_of(kernel, "long_tiles"),
        (long long)integer_of(kernel, "tiles"), real_of(kernel, "longest_us"));
}

lk_status health_ask(const struct session *session, json_t **status)
{
    lk_status outcome = session_ask(session, "status", status);
    json_t *answer = NULL, *module = NULL, *kernel = NULL;
    /* The status is worth most when the device, which holds the kernels' times, does not answer. */
    if (outcome != LK_OK || session_ask(session, "modules", &answer) != LK_OK)
        return outcome;
    size_t i = 0, k = 0;
    json_array_foreach (json_object_get(answer, "modules"), i, module)
        json_array_foreach (json_object_get(module, "kernels"), k, kernel)
            if (json_is_true(json_object_get(kernel, "hurts")))
                json_array_append_new(json_object_get(*status, "warnings"), warning_for(module, kernel));
    json_decref(answer);
    return LK_OK;
}
