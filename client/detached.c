/* Jobs that are known by the daemon's id: detached ones, and those of other clients. */
#include <string.h>

#include "client/client.h"
#include "protocol/clock.h"

lk_status lk_cancel_id(lk_client *client, uint64_t id)
{
    msgpack_packer *packer = call_begin(client, "cancel", 1);
    msgpack_pack_map(packer, 1);
    pack_text(packer, "id");
    msgpack_pack_uint64(packer, id);
    return call_end(client, NULL);
}

lk_status lk_detach(lk_plan *plan, const lk_arg *outputs, size_t output_count, const char *note, uint64_t *id)
{
    lk_client *client = plan->held.client;
    *id = 0;
    if (output_count > MAX_ARGUMENTS)
        return fail(&client->cause, LK_ERR_LIMIT, "a detached job has at most %d outputs", MAX_ARGUMENTS);
    lk_status status = args_check(client, outputs, output_count);
    if (status != LK_OK)
        return status;
    msgpack_packer *packer = call_begin(client, "detach", 2);
    msgpack_pack_uint64(packer, plan->held.handle);
    msgpack_pack_map(packer, 3);
    pack_inputs(packer, plan);
    pack_text(packer, "note");
    msgpack_pack_str_with_body(packer, note, note ? strnlen(note, MAX_NOTE + 1) : 0);
    pack_text(packer, "outputs");
    args_pack(packer, outputs, output_count);

    const msgpack_object *reply = NULL;
    int64_t given = 0;
    if ((status = call_end(client, &reply)) == LK_OK && !value_integer(value_get(reply, "id"), &given))
        return fail(&client->cause, LK_ERR_PROTOCOL, "the daemon's reply has no id");
    *id = (uint64_t)given;
    return status;
}

lk_status lk_detached_wait(lk_client *client, uint64_t id, double timeout_us, lk_completion *completion,
                           const lk_info **about)
{
    if (about)
        *about = NULL;
    bool limited = ns_from_us(timeout_us) != NEVER;
    msgpack_packer *packer = call_begin(client, "wait", 1 + limited);
    msgpack_pack_uint64(packer, id);
    if (limited)
        msgpack_pack_double(packer, timeout_us);
    const msgpack_object *reply = NULL;
    lk_status status = call_end(client, &reply);
    if (status != LK_OK || (about && (status = info_keep(client, reply, about)) != LK_OK))
        return status;
    struct completion got = completion_from_reply(reply);
    return completion_hand_over(client, &got, id, completion);
}

lk_status lk_detached_free(lk_client *client, uint64_t id)
{
    msgpack_pack_uint64(call_begin(client, "forget", 1), id);
    return call_end(client, NULL);
}
