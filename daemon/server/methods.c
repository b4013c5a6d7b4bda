#include "daemon/server/methods.h"

static const struct method {
    const char *name, *params;
    unsigned least, most;
    request_fn *call;
} methods[] = {
    {"run", "plan, options?", 1, 2, method_run},
    {"plan", "steps, policy?", 1, 2, method_plan},
    {"ring", "", 0, 0, method_ring},
    {"cancel", "which", 1, 1, method_cancel},
    {"detach", "plan, options?", 1, 2, method_detach},
    {"wait", "id, timeout_us?", 1, 2, method_wait},
    {"forget", "id", 1, 1, method_forget},
    {"reserve", "name, options", 2, 2, method_reserve},
    {"resize", "name, options", 2, 2, method_resize},
    {"release", "name", 1, 1, method_release},
    {"create", "type, arguments", 2, 2, method_create},
    {"free", "handle", 1, 1, method_free},
    {"keep", "handle, name", 2, 2, method_keep},
    {"open", "name, id?", 1, 2, method_open},
    {"drop", "name", 1, 1, method_drop},
    {"write", "buffer, offset, data", 3, 3, method_write},
    {"read", "buffer, offset, size", 3, 3, method_read},
    {"map", "buffer", 1, 1, method_map},
    {"export", "buffer", 1, 1, method_export},
    {"load", "name, source, file?", 2, 3, method_load},
    {"unload", "name", 1, 1, method_unload},
    {"modules", "", 0, 0, method_modules},
    {"version", "", 0, 0, method_version},
    {"status", "", 0, 0, method_status},
    {"kinds", "", 0, 0, method_kinds},
    {"partitions", "", 0, 0, method_partitions},
    {"jobs", "", 0, 0, method_jobs},
    {"objects", "", 0, 0, method_objects},
    {"log", "", 0, 0, method_log},
    {"quotas", "", 0, 0, method_quotas},
    {"metrics", "", 0, 0, method_metrics},
    {"reload", "", 0, 0, method_reload},
};

lk_status method_call(struct request *request, const msgpack_object *name)
{
    for (const struct method *method = methods; method < methods + sizeof methods / sizeof *methods;
         method++) {
        if (!value_equals(name, method->name))
            continue;
        if (request->params.size < method->least || request->params.size > method->most)
            return fail(&request->cause, LK_ERR_ARGUMENT, "%s(%s) was given %u params", method->name,
                        method->params, request->params.size);
        /* Some languages can leave an optional param out only by giving nil. */
        while (request->params.size > method->least &&
               request->params.ptr[request->params.size - 1].type == MSGPACK_OBJECT_NIL)
            request->params.size--;
        return method->call(request);
    }
    return fail(&request->cause, LK_ERR_NOT_FOUND, "there is no method %s", quoted(name).text);
}
