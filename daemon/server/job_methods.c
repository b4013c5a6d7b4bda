/* The methods that prepare plans and run them. */
#include "daemon/objects/maker.h"
#include "daemon/server/arguments.h"
#include "daemon/server/handles.h"
#include "daemon/server/methods.h"

/* The maps here are matched against declarations too. Fields without a type are read by hand. */
enum { STEP_KIND, STEP_ARGS, STEP_REPEAT, STEP_SPAN };
static const struct field step_fields[] = {
    [STEP_KIND] = {.name = "kind"},
    [STEP_ARGS] = {"args", .optional = true},
    [STEP_REPEAT] = {"repeat", .type = FIELD_INTEGER, .optional = true, .min = 1, .max = UINT32_MAX},
    [STEP_SPAN] = {"span", .type = FIELD_INTEGER, .optional = true, .min = 1, .max = MAX_STEPS},
};

enum { DEADLINE, POLICY_PARTITION, RUN_INPUTS = POLICY_PARTITION };
static const struct field policy_fields[] = {
    [DEADLINE] = {"deadline_us", .type = FIELD_REAL, .optional = true},
    [POLICY_PARTITION] = {"partition", .optional = true},
};
static const struct field run_fields[] = {
    [DEADLINE] = {"deadline_us", .type = FIELD_REAL, .optional = true},
    [RUN_INPUTS] = {"inputs", .optional = true},
};

static lk_status decode_deadline(const msgpack_object *given, uint64_t *ns, struct cause *cause)
{
    union value us;
    if (field_decode(&policy_fields[DEADLINE], given, &us, cause) != LK_OK)
        return cause->status;
    if (!(us.real >= 0))
        return fail(cause, LK_ERR_ARGUMENT, "a deadline cannot be %g us", us.real);
    *ns = us.real > 0 && us.real < 0.001 ? 1 : ns_from_us(us.real);
    return LK_OK;
}

/* ---- plan ---- */

struct planning {
    unsigned partition;
    uint64_t deadline_ns;
    size_t count;
    struct recipe recipes[];
};

static lk_status decode_policy(struct request *request, struct planning *planning)
{
    const msgpack_object *given[POLICY_PARTITION + 1];
    struct cause *cause = &request->cause;
    if (declaration_match(&(struct declaration){DECLARE_ARGUMENTS(policy_fields)}, request_param(request, 1),
                          given, cause) != LK_OK)
        return fail(cause, cause->status, "policy: %s", cause->text);

    const msgpack_object *name = given[POLICY_PARTITION];
    int partition = name ? -1 : SHARED_PARTITION;
    if (name && value_is_text(name))
        partition = partitions_find(request->server->partitions, name->via.str.ptr, name->via.str.size);
    if (partition < 0)
        return fail(cause, LK_ERR_NOT_FOUND, "there is no partition %s (see `lkctl partition list`)",
                    quoted(name).text);
    planning->partition = (unsigned)partition;
    return decode_deadline(given[DEADLINE], &planning->deadline_ns, cause);
}

static lk_status decode_step(struct request *request, const msgpack_object *map, struct recipe *recipe)
{
    const msgpack_object *given[STEP_SPAN + 1];
    struct cause *cause = &request->cause;
    union value repeat, span;
    if (declaration_match(&(struct declaration){DECLARE_ARGUMENTS(step_fields)}, map, given, cause) !=
            LK_OK ||
        field_decode(&step_fields[STEP_REPEAT], given[STEP_REPEAT], &repeat, cause) != LK_OK ||
        field_decode(&step_fields[STEP_SPAN], given[STEP_SPAN], &span, cause) != LK_OK)
        return cause->status;
    recipe->repeat = (uint32_t)repeat.integer;
    recipe->span = (uint32_t)span.integer;

    const struct kind *const *kind = kinds;
    while (*kind && !value_equals(given[STEP_KIND], (*kind)->declaration.name))
        kind++;
    if (!*kind)
        return fail(cause, LK_ERR_NOT_FOUND, "there is no kind %s (see `lkctl kinds`)",
                    quoted(given[STEP_KIND]).text);
    recipe->kind = *kind;
    return arguments_decode(request, &(*kind)->declaration, given[STEP_ARGS], recipe->arguments,
                            recipe->input);
}

static lk_status make(struct request *request)
{
    const struct planning *planning = request->state;
    return make_plan(request->object, planning->recipes, planning->count, &request->cause);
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
    msgpack_pack_map(packer, 1);
    pack_integer_field(packer, "handle", (int64_t)handle->id);
    request_continue(request, LK_OK);
}

static lk_status add_plan(struct request *request)
{
    const struct planning *planning = request->state;
    struct handle *handle = handle_add(request, request->object);
    if (!handle)
        return request->cause.status;
    handle->plan = (struct session_plan){.program = &request->object->program,
                                         .partition = planning->partition,
                                         .deadline_ns = planning->deadline_ns};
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
    if (decode_policy(request, planning) != LK_OK)
        return request->cause.status;
    for (size_t i = 0; i < count; i++)
        if (decode_step(request, &steps->via.array.ptr[i], &planning->recipes[i]) != LK_OK)
            return blame_step(planning->recipes, i, count, &request->cause);
    return request_defer(request, make, add_plan);
}

/* ---- run ---- */

struct socket_job {
    struct job job;
    struct connection *connection;
    const struct declaration *last_kind;
    uint32_t request_id;
};

static lk_status decode_run_options(const msgpack_object *options, struct submission *submission,
                                    struct cause *cause)
{
    const msgpack_object *given[RUN_INPUTS + 1];
    if (declaration_match(&(struct declaration){DECLARE_ARGUMENTS(run_fields)}, options, given, cause) !=
        LK_OK)
        return fail(cause, cause->status, "options: %s", cause->text);
    const msgpack_object *inputs = given[RUN_INPUTS];
    bool valid = !inputs || (inputs->type == MSGPACK_OBJECT_ARRAY && inputs->via.array.size <= LK_MAX_INPUTS);
    for (uint32_t i = 0; valid && inputs && i < inputs->via.array.size; i++)
        valid = value_real(&inputs->via.array.ptr[i], &submission->inputs[i]);
    if (!valid)
        return fail(cause, LK_ERR_ARGUMENT, "inputs must be an array of at most %d numbers", LK_MAX_INPUTS);
    return decode_deadline(given[DEADLINE], &submission->deadline_ns, cause);
}

static void job_returned(struct errand *errand)
{
    struct socket_job *run = container_of(errand, struct socket_job, job.errand);
    struct connection *connection = run->connection;
    const struct completion *completion = &run->job.completion;
    union value results[LK_MAX_RESULTS];
    memcpy(results, completion->results, sizeof results);

    msgpack_packer *packer = &connection->stream.packer;
    pack_reply(packer, run->request_id);
    msgpack_pack_map(packer, 5);
    pack_integer_field(packer, "status", completion->status);
    pack_real_field(packer, "queue_us", (double)completion->queue_ns / 1000);
    pack_real_field(packer, "run_us", (double)completion->run_ns / 1000);
    pack_real_field(packer, "total_us", (double)completion->total_ns / 1000);
    pack_text(packer, "results");
    declaration_pack_results(packer, run->last_kind, results);
    free(run);
    connection->socket_jobs--;
    connection_pump(connection);
}

lk_status method_run(struct request *request)
{
    struct connection *connection = request->connection;
    struct submission submission = {.submitted_ns = clock_ns()};
    struct handle *handle = handle_find(request, request_param(request, 0), "plan", A_PLAN);
    if (!handle || decode_run_options(request_param(request, 1), &submission, &request->cause) != LK_OK)
        return request->cause.status;
    if (connection->socket_jobs == LK_MAX_JOBS)
        return fail(&request->cause, LK_ERR_FULL, "%d jobs are outstanding: wait for one", LK_MAX_JOBS);
    struct socket_job *run = malloc(sizeof *run);
    if (!run)
        return out_of_memory(&request->cause);

    *run = (struct socket_job){{.plan = &handle->plan, .submission = submission},
                               connection,
                               handle->object->last_kind,
                               request->id};
    connection->socket_jobs++;
    session_run(&connection->session, &run->job, job_returned);
    /* Answered in job_returned(), while the connection goes on. */
    return LK_OK;
}

/* ---- ring ---- */

lk_status method_ring(struct request *request)
{
    struct descriptors descriptors = {.count = 2};
    if (session_open_ring(&request->connection->session, &descriptors.fd[0], &descriptors.fd[1],
                          &request->cause))
        return request->cause.status;
    stream_attach(&request->connection->stream, descriptors);
    msgpack_pack_uint64(request_reply(request), sizeof(struct ring));
    return LK_OK;
}
