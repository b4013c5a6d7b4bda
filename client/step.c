/* The steps of a plan, and the statements between them. */
#include "client/client.h"

enum { KIND, SET, LOOP, UNTIL, END, STOP, RESULTS };

static const char *const keys[] = {[SET] = "set", [LOOP] = "loop",    [UNTIL] = "until",
                                   [END] = "end", [STOP] = "stop_if", [RESULTS] = "results"};

lk_step lk_step_set(const char *assignments)
{
    return (lk_step){.statement = SET, .text = assignments};
}

lk_step lk_step_loop(uint32_t times)
{
    return (lk_step){.statement = LOOP, .repeat = times};
}

lk_step lk_step_end(void)
{
    return (lk_step){.statement = END};
}

lk_step lk_step_until(const char *condition)
{
    return (lk_step){.statement = UNTIL, .text = condition};
}

lk_step lk_step_stop_if(const char *condition, lk_status status)
{
    return (lk_step){.statement = STOP, .status = status, .text = condition};
}

lk_step lk_step_results(const char *scalars)
{
    return (lk_step){.statement = RESULTS, .text = scalars};
}

static lk_status check_axes(lk_client *client, const lk_policy *policy)
{
    if (policy && (policy->axes > LK_MAX_AXES || policy->tiled_axes > LK_MAX_AXES))
        return fail(&client->cause, LK_ERR_ARGUMENT, "a range or a tiling has at most %d axes", LK_MAX_AXES);
    return LK_OK;
}

lk_status steps_check(lk_client *client, const lk_policy *policy, const lk_step *steps, size_t count)
{
    if (count > MAX_STEPS)
        return fail(&client->cause, LK_ERR_LIMIT, "a plan has at most %d steps", MAX_STEPS);
    for (size_t i = 0; i < count; i++) {
        if ((unsigned)steps[i].statement > RESULTS)
            return fail(&client->cause, LK_ERR_ARGUMENT, "step %zu is neither a kind nor a statement", i + 1);
        if (args_check(client, steps[i].args, steps[i].arg_count) || check_axes(client, steps[i].policy))
            return client->cause.status;
    }
    return check_axes(client, policy);
}

void range_pack(msgpack_packer *packer, const lk_policy *policy)
{
    unsigned axes = policy ? policy->axes : 0, tiled_axes = policy ? policy->tiled_axes : 0;
    axes ? pack_array_field(packer, "range", axes) : pack_text_field(packer, "range", NULL);
    for (unsigned axis = 0; axis < axes; axis++) {
        msgpack_pack_array(packer, 2);
        msgpack_pack_int64(packer, policy->begin[axis]);
        msgpack_pack_int64(packer, policy->end[axis]);
    }
    tiled_axes ? pack_array_field(packer, "tiling", tiled_axes) : pack_text_field(packer, "tiling", NULL);
    for (unsigned axis = 0; axis < tiled_axes; axis++)
        msgpack_pack_int64(packer, policy->tile[axis]);
}

static void pack_kind(msgpack_packer *packer, const lk_step *step)
{
    msgpack_pack_map(packer, 4 + RANGE_KEYS);
    pack_text_field(packer, "kind", step->kind);
    pack_integer_field(packer, "repeat", step->repeat ? step->repeat : 1);
    range_pack(packer, step->policy);
    pack_text(packer, "args");
    args_pack(packer, step->args, step->arg_count);
    pack_text(packer, "into");
    args_pack_results(packer, step->args, step->arg_count);
}

void step_pack(msgpack_packer *packer, const lk_step *step)
{
    if (step->statement == KIND) {
        pack_kind(packer, step);
        return;
    }
    msgpack_pack_map(packer, step->statement == STOP ? 2 : 1);
    if (step->statement == LOOP)
        pack_integer_field(packer, keys[LOOP], step->repeat);
    else if (step->statement == END)
        pack_boolean_field(packer, keys[END], true);
    else
        pack_formula_field(packer, keys[step->statement], step->text);
    if (step->statement == STOP)
        pack_text_field(packer, "status", status_name(step->status));
}
