#include "daemon/server/running.h"

static const struct field fields[DETACH_FIELDS] = {
    [RUN_DEADLINE] = {"deadline_us", .type = FIELD_REAL, .optional = true},
    [RUN_INPUTS] = {"inputs", .optional = true},
    [DETACH_OUTPUTS] = {"outputs", .optional = true},
    [DETACH_NOTE] = {"note", .optional = true},
};

lk_status decode_span(const struct field *field, const msgpack_object *given, uint64_t *ns,
                      struct cause *cause)
{
    union value us;
    if (field_decode(field, given, &us, cause) != LK_OK)
        return cause->status;
    if (!(us.real >= 0))
        return fail(cause, LK_ERR_ARGUMENT, "%s cannot be %g", field->name, us.real);
    *ns = us.real > 0 && us.real < 0.001 ? 1 : ns_from_us(us.real);
    return LK_OK;
}

lk_status decode_run_options(const msgpack_object *options, unsigned count, const msgpack_object **given,
                             struct submission *submission, struct cause *cause)
{
    *submission = (struct submission){.submitted_ns = clock_ns()};
    if (declaration_match(&(struct declaration){.arguments = fields, .argument_count = count}, options, given,
                          cause))
        return fail(cause, cause->status, "options: %s", cause->text);
    const msgpack_object *inputs = given[RUN_INPUTS];
    bool valid = !inputs || (inputs->type == MSGPACK_OBJECT_ARRAY && inputs->via.array.size <= LK_MAX_INPUTS);
    for (uint32_t i = 0; valid && inputs && i < inputs->via.array.size; i++)
        valid = value_real(&inputs->via.array.ptr[i], &submission->inputs[i]);
    if (!valid)
        return fail(cause, LK_ERR_ARGUMENT, "inputs must be an array of at most %d numbers", LK_MAX_INPUTS);
    return decode_span(&fields[RUN_DEADLINE], given[RUN_DEADLINE], &submission->deadline_ns, cause);
}

void pack_completion(msgpack_packer *packer, const struct completion *completion,
                     const struct declaration *outcome, unsigned further)
{
    union value results[LK_MAX_RESULTS];
    memcpy(results, completion->results, sizeof results);
    msgpack_pack_map(packer, 5 + further);
    pack_integer_field(packer, "status", completion->status);
    pack_real_field(packer, "queue_us", (double)completion->queue_ns / 1000);
    pack_real_field(packer, "run_us", (double)completion->run_ns / 1000);
    pack_real_field(packer, "total_us", (double)completion->total_ns / 1000);
    pack_text(packer, "results");
    declaration_pack_results(packer, outcome, results);
}
