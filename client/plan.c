/* Plans of any steps. */
#include "client/client.h"
#include "protocol/clock.h"

/* The reply gives each result as a zero of its type. */
static void read_results(lk_plan *plan, const msgpack_object *results)
{
    uint32_t count = results && results->type == MSGPACK_OBJECT_MAP ? results->via.map.size : 0;
    for (uint32_t i = 0; i < count && i < LK_MAX_RESULTS; i++) {
        const msgpack_object_kv *result = &results->via.map.ptr[i];
        value_printable(&result->key, plan->results[i].name, sizeof plan->results[i].name);
        plan->results[i].is_integer = value_integer(&result->val, &(int64_t){0});
    }
}

lk_status lk_plan_create(lk_client *client, lk_policy policy, const lk_step *steps, size_t step_count,
                         lk_plan **plan)
{
    *plan = NULL;
    lk_status status = steps_check(client, &policy, steps, step_count);
    if (status != LK_OK)
        return status;
    msgpack_packer *packer = call_begin(client, "plan", 2);
    msgpack_pack_array(packer, step_count);
    for (size_t i = 0; i < step_count; i++)
        step_pack(packer, &steps[i]);
    policy.partition[sizeof policy.partition - 1] = '\0';
    policy.name[sizeof policy.name - 1] = '\0';
    msgpack_pack_map(packer, 6 + RANGE_KEYS);
    range_pack(packer, &policy);
    pack_text_field(packer, "name", *policy.name ? policy.name : NULL);
    pack_text_field(packer, "partition", *policy.partition ? policy.partition : NULL);
    pack_real_field(packer, "deadline_us", policy.deadline_us);
    pack_real_field(packer, "time_limit_us", policy.time_limit_us);
    pack_integer_field(packer, "priority", policy.priority);
    pack_text_field(packer, "if_late", policy.refuse_late ? "refuse" : "run");

    const msgpack_object *reply = NULL;
    void *held = NULL;
    if ((status = call_end(client, &reply)) || (status = held_adopt(client, reply, sizeof(lk_plan), &held)))
        return status;
    *plan = held;
    (*plan)->spin_ns = ns_from_us(policy.spin_us);
    read_results(*plan, value_get(reply, "results"));
    return LK_OK;
}

lk_status lk_plan_kernel(lk_client *client, lk_policy policy, const char *kernel, const lk_arg *args,
                         size_t arg_count, lk_plan **plan)
{
    return lk_plan_create(client, policy, &(lk_step){kernel, args, .arg_count = arg_count}, 1, plan);
}

lk_status lk_plan_set_input(lk_plan *plan, unsigned index, double value)
{
    if (index >= LK_MAX_INPUTS)
        return fail(&plan->held.client->cause, LK_ERR_ARGUMENT, "input %u is outside 0..%d", index,
                    LK_MAX_INPUTS - 1);
    plan->inputs[index] = value;
    return LK_OK;
}

const char *lk_plan_result(const lk_plan *plan, unsigned index, bool *is_integer)
{
    bool exists = index < LK_MAX_RESULTS && *plan->results[index].name;
    *is_integer = exists && plan->results[index].is_integer;
    return exists ? plan->results[index].name : NULL;
}

uint64_t lk_plan_id(const lk_plan *plan)
{
    return plan->held.handle;
}

void lk_plan_free(lk_plan *plan)
{
    if (plan)
        lk_buffer_free(plan->in_place);
    held_free((struct held *)plan);
}
