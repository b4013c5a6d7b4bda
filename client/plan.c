/* Plans of any steps. */
#include "client/client.h"
#include "protocol/clock.h"

static lk_status check_steps(lk_client *client, const lk_step *steps, size_t count)
{
    if (count > MAX_STEPS)
        return fail(&client->cause, LK_ERR_LIMIT, "a plan has at most %d steps", MAX_STEPS);
    lk_status status = LK_OK;
    for (size_t i = 0; status == LK_OK && i < count; i++)
        status = args_check(client, steps[i].args, steps[i].arg_count);
    return status;
}

static void pack_step(msgpack_packer *packer, const lk_step *step)
{
    msgpack_pack_map(packer, 4);
    pack_text_field(packer, "kind", step->kind);
    pack_integer_field(packer, "repeat", step->repeat ? step->repeat : 1);
    pack_integer_field(packer, "span", step->span ? step->span : 1);
    pack_text(packer, "args");
    args_pack(packer, step->args, step->arg_count);
}

lk_status lk_plan_create(lk_client *client, lk_policy policy, const lk_step *steps, size_t step_count,
                         lk_plan **plan)
{
    *plan = NULL;
    lk_status status = check_steps(client, steps, step_count);
    if (status != LK_OK)
        return status;
    msgpack_packer *packer = call_begin(client, "plan", 2);
    msgpack_pack_array(packer, step_count);
    for (size_t i = 0; i < step_count; i++)
        pack_step(packer, &steps[i]);
    policy.partition[sizeof policy.partition - 1] = '\0';
    msgpack_pack_map(packer, 5);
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
    return LK_OK;
}

lk_status lk_plan_set_input(lk_plan *plan, unsigned index, double value)
{
    if (index >= LK_MAX_INPUTS)
        return fail(&plan->held.client->cause, LK_ERR_ARGUMENT, "input %u is outside 0..%d", index,
                    LK_MAX_INPUTS - 1);
    plan->inputs[index] = value;
    return LK_OK;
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
