/* The method that prepares plans. */
#include "daemon/objects/maker.h"
#include "daemon/server/handles.h"
#include "daemon/server/methods.h"
#include "daemon/server/rights.h"
#include "daemon/server/running.h"
#include "daemon/server/steps.h"
#include "protocol/name.h"

/* The policy is matched against a declaration too. Fields without a type are read by hand. */
enum { PARTITION, PRIORITY, DEADLINE, IF_LATE, TIME_LIMIT, RANGE, TILING, NAME, POLICY_FIELDS };
enum { LATE_RUN, LATE_REFUSE };
static const char *const if_late_choices[] = {[LATE_RUN] = "run", [LATE_REFUSE] = "refuse", NULL};
static const struct field policy_fields[] = {
    [PARTITION] = {"partition", .optional = true},
    [PRIORITY] = {"priority", .type = FIELD_INTEGER, .optional = true, .min = -LK_MAX_PRIORITY,
                  .max = LK_MAX_PRIORITY},
    [DEADLINE] = {"deadline_us", .type = FIELD_REAL, .optional = true},
    [IF_LATE] = {"if_late", .type = FIELD_CHOICE, .optional = true, .choices = if_late_choices},
    [TIME_LIMIT] = {"time_limit_us", .type = FIELD_REAL, .optional = true},
    [RANGE] = {"range", .optional = true},
    [TILING] = {"tiling", .optional = true},
    [NAME] = {"name", .optional = true},
};

struct planning {
    struct policy policy;
    char partition[LK_MAX_NAME + 1], name[LK_MAX_NAME + 1];
    struct range range;
    size_t count;
    struct recipe recipes[];
};

static lk_status decode_policy(struct request *request, struct planning *planning)
{
    struct policy *policy = &planning->policy;
    const msgpack_object *given[POLICY_FIELDS];
    struct cause *cause = &request->cause;
    union value priority, if_late;
    if (declaration_match(&(struct declaration){DECLARE_ARGUMENTS(policy_fields)}, request_param(request, 1),
                          given, cause) ||
        field_decode(&policy_fields[PRIORITY], given[PRIORITY], &priority, cause) ||
        field_decode(&policy_fields[IF_LATE], given[IF_LATE], &if_late, cause) ||
        decode_span(&policy_fields[DEADLINE], given[DEADLINE], &policy->deadline_ns, cause) ||
        decode_span(&policy_fields[TIME_LIMIT], given[TIME_LIMIT], &policy->time_limit_ns, cause) ||
        range_decode(given[RANGE], given[TILING], &planning->range, cause) ||
        (given[NAME] &&
         name_copy(planning->name, given[NAME]->via.str.ptr, value_text_length(given[NAME]), cause)))
        return fail(cause, cause->status, "policy: %s", cause->text);
    policy->priority = (int)priority.integer;
    policy->refuse_late = if_late.integer == LATE_REFUSE;
    policy->partition = SHARED_PARTITION;
    if (given[PARTITION] && find_partition(request, given[PARTITION], &policy->partition) != LK_OK)
        return cause->status;
    policy->serial = request->server->partitions.layout.terms[policy->partition].serial;
    return rights_check_policy(request, policy);
}

static lk_status make(struct request *request)
{
    const struct planning *planning = request->state;
    return make_plan(request->object, planning->name, planning->recipes, planning->count, &request->cause);
}

static void plan_added(struct errand *adding)
{
    struct handle *handle = container_of(adding, struct handle, plan.adding);
    struct request *request = &container_of(handle->plan.session, struct connection, session)->request;
    if (!handle->plan.added) {
        handle_remove(request->connection, handle);
        request_continue(request, out_of_memory(&request->cause));
        return;
    }
    msgpack_packer *packer = request_reply(request);
    msgpack_pack_map(packer, 2);
    pack_integer_field(packer, "handle", (int64_t)handle->id);
    pack_text(packer, "results");
    declaration_pack_results(packer, handle->object->outcome, (union value[LK_MAX_RESULTS]){0});
    request_continue(request, LK_OK);
}

static lk_status add_plan(struct request *request)
{
    const struct planning *planning = request->state;
    struct handle *handle = handle_add_plan(request, request->object, &planning->policy);
    if (!handle)
        return request->cause.status;
    struct server *server = request->server;
    struct label *label =
        labels_add(&server->labels, handle->id, planning->partition, &request->connection->session.client);
    for (size_t i = 0; i < planning->count && !*planning->name; i++)
        if (planning->recipes[i].kind)
            label_add_kind(label, planning->recipes[i].kind->declaration.name);
    label_add_kind(label, request->object->outcome->name);
    session_add_plan(&request->connection->session, &handle->plan, plan_added);
    return LK_PENDING;
}

lk_status method_plan(struct request *request)
{
    const msgpack_object *steps = request_param(request, 0);
    size_t count = steps->type == MSGPACK_OBJECT_ARRAY ? steps->via.array.size : 0;
    if (count == 0 || count > MAX_STEPS)
        return fail(&request->cause, count ? LK_ERR_LIMIT : LK_ERR_ARGUMENT,
                    "a plan is an array of 1 to %d steps", MAX_STEPS);
    struct planning *planning = request->state =
        calloc(1, sizeof *planning + count * sizeof *planning->recipes);
    request->object = object_new(request->connection->account, NULL, ++request->server->last_id);
    if (!planning || !request->object)
        return out_of_memory(&request->cause);
    planning->count = count;
    if (decode_policy(request, planning) != LK_OK || handle_check_room(request) != LK_OK)
        return request->cause.status;
    memcpy(planning->partition, request->server->partitions.list[planning->policy.partition].name,
           sizeof planning->partition);
    for (size_t i = 0; i < count; i++) {
        planning->recipes[i].range = planning->range;
        if (step_decode(request, &steps->via.array.ptr[i], &planning->recipes[i]) != LK_OK)
            return blame_step(planning->recipes, i, count, &request->cause);
    }
    request->effort = plan_effort(planning->recipes, count);
    return request_defer(request, make, add_plan);
}
