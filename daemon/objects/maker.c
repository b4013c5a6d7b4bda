#include "daemon/objects/maker.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "daemon/chain/chain.h"
#include "kernels/buffer/buffer.h"

struct loan {
    struct block block;
    struct loan *next;
};

struct making {
    struct maker maker;
    struct object *object;
    struct chain *chain;
    struct loan *loans;
};

static const struct block *allocate(struct maker *maker, lk_place place, size_t bytes)
{
    return object_allocate(((struct making *)maker)->object, place, bytes, maker->cause);
}

static void *borrow(struct maker *maker, size_t bytes)
{
    struct making *making = (struct making *)maker;
    struct loan *loan = malloc(sizeof *loan);
    if (!loan) {
        out_of_memory(maker->cause);
        return NULL;
    }
    if (block_borrow(making->object->account, bytes, &loan->block, maker->cause) != LK_OK) {
        free(loan);
        return NULL;
    }
    LL_PREPEND(making->loans, loan);
    return loan->block.host;
}

static void end_loan(struct making *making, struct loan **link)
{
    struct loan *loan = *link;
    *link = loan->next;
    block_give_back(making->object->account, &loan->block);
    free(loan);
}

static void give_back(struct maker *maker, const void *borrowed)
{
    if (!borrowed)
        return;
    struct making *making = (struct making *)maker;
    struct loan **link = &making->loans;
    while (*link && (*link)->block.host != borrowed)
        link = &(*link)->next;
    assert(*link);
    end_loan(making, link);
}

static void end_loans(struct making *making)
{
    while (making->loans)
        end_loan(making, &making->loans);
}

static struct memory *memory_of(struct maker *maker)
{
    return ((struct making *)maker)->object->account->memory;
}

static lk_status upload(struct maker *maker, const struct block *to, size_t offset, const void *from,
                        size_t bytes)
{
    return block_write(memory_of(maker), to, offset, from, bytes, maker->cause);
}

static lk_status download(struct maker *maker, void *to, const struct block *from, size_t offset,
                          size_t bytes)
{
    return block_read(memory_of(maker), from, offset, to, bytes, maker->cause);
}

/* The buffer that a step writes through its i-th argument, or NULL. */
static const struct buffer *written(const struct recipe *recipe, unsigned i)
{
    const struct field *field = &recipe->kind->declaration.arguments[i];
    return field->type == FIELD_BUFFER && field->access & ACCESS_WRITE ? recipe->arguments[i].body : NULL;
}

static lk_status check_overlap(const struct recipe *recipe, struct cause *cause)
{
    const struct declaration *declaration = &recipe->kind->declaration;
    const struct field *fields = declaration->arguments;
    for (unsigned out = 0; out < declaration->argument_count && !recipe->kind->in_place; out++)
        for (unsigned i = 0; i < declaration->argument_count && written(recipe, out); i++)
            if (i != out && fields[i].type == FIELD_BUFFER &&
                recipe->arguments[i].body == written(recipe, out))
                return fail(cause, LK_ERR_ARGUMENT, "%s and %s are one buffer, and %s is written",
                            fields[i].name, fields[out].name, fields[out].name);
    return LK_OK;
}

static enum reach reach_of(const struct recipe *recipe, bool has_scratch)
{
    enum reach reach = has_scratch ? REACH_DEVICE : REACH_NOWHERE;
    for (unsigned i = 0; i < recipe->kind->declaration.argument_count; i++) {
        const struct buffer *buffer = written(recipe, i);
        /* Objects other than buffers lie in device memory. */
        bool writes =
            recipe->kind->declaration.arguments[i].access & ACCESS_WRITE && recipe->arguments[i].body;
        if (writes && reach != REACH_HOST)
            reach = buffer && buffer->block->remote ? REACH_HOST : REACH_DEVICE;
    }
    return reach;
}

static lk_status place_varying(const struct recipe *recipe, struct step *step, struct joint joint,
                               struct cause *cause)
{
    for (unsigned i = 0; i < recipe->kind->declaration.argument_count; i++) {
        const struct field *field = &recipe->kind->declaration.arguments[i];
        if (field->varies)
            memcpy(&step->params[joint.params + field->offset], &recipe->arguments[i].real, sizeof(double));
        if (!recipe->input[i])
            continue;
        if (step->head.binding_count == STEP_BINDINGS)
            return fail(cause, LK_ERR_LIMIT, "at most %d arguments can be inputs", STEP_BINDINGS);
        step->bindings[step->head.binding_count].input = recipe->input[i] - 1;
        step->bindings[step->head.binding_count++].offset = (uint8_t)(joint.params + field->offset);
    }
    return LK_OK;
}

/* Fills a zeroed step but for its place in the chain. */
static lk_status plan_step(struct making *making, const struct recipe *recipe, struct step *step,
                           uint32_t *tiles)
{
    const struct kind *kind = making->maker.kind = recipe->kind;
    struct cause *cause = making->maker.cause;
    const struct owned_block *before = making->object->blocks;
    uint64_t count = 0;
    while (kinds[step->head.kind] != (kind->runs_as ? kind->runs_as : kind))
        step->head.kind++;
    const struct step *last = making->chain->count ? &making->chain->steps[making->chain->count - 1] : NULL;
    making->maker.params_before = last && last->head.kind == step->head.kind ? last->params : NULL;
    making->maker.range = &recipe->range;
    if (check_overlap(recipe, cause) || kind->plan(&making->maker, recipe->arguments, step->params, &count))
        return cause->status;
    assert(count > 0);
    if (count > MAX_TILES)
        return fail(cause, LK_ERR_LIMIT, "it has %" PRIu64 " tiles, and a phase at most %d", count,
                    MAX_TILES);
    *tiles = (uint32_t)count;
    step->head.next_only_reads = kind->next_only_reads;
    step->head.reach = reach_of(recipe, making->object->blocks != before);
    step->head.inner_phases = kind->inner_phases ? kind->inner_phases(step->params) : 0;
    step->head.has_series = kind->has_series && kind->has_series(step->params);
    return LK_OK;
}

static lk_status add_step(struct making *making, const struct recipe *recipe, bool may_join,
                          struct berth *berth)
{
    struct chain *chain = making->chain;
    assert(chain->count < MAX_STEPS);
    struct step fresh = {0};
    uint32_t tiles = 0;
    if (plan_step(making, recipe, &fresh, &tiles) != LK_OK)
        return making->maker.cause->status;
    *berth = (struct berth){0};
    struct step *step = may_join ? &chain->steps[chain->count - 1] : NULL;
    if (step && making->maker.params_before && recipe->kind->join &&
        recipe->kind->join(step->params, fresh.params, &berth->joint)) {
        step->head.reach = (uint8_t)reach_widest(step->head.reach, fresh.head.reach);
    } else {
        chain->tiles[chain->count] = tiles;
        *(step = &chain->steps[chain->count++]) = fresh;
    }
    berth->step = (uint16_t)(chain->count - 1);
    step->head.has_results = recipe->kind->declaration.result_count > 0;
    return place_varying(recipe, step, berth->joint, making->maker.cause);
}

static lk_status set_up(struct maker *maker, const struct kind *kind, const union value *arguments)
{
    struct making *making = (struct making *)maker;
    struct recipe recipe = {.kind = kind};
    memcpy(recipe.arguments, arguments, kind->declaration.argument_count * sizeof *arguments);
    making->object->outcome = &kind->declaration;
    return add_step(making, &recipe, false, &(struct berth){0});
}

static lk_status begin(struct making *making, struct object *object, struct cause *cause)
{
    struct traits workers = object->account->memory->backend->traits;
    *making =
        (struct making){{cause, workers, allocate, borrow, give_back, upload, download, .set_up = set_up},
                        .object = object,
                        .chain = calloc(1, sizeof *making->chain)};
    return making->chain ? LK_OK : out_of_memory(cause);
}

/* Sends the steps, if there are any, to the device. */
static lk_status finish(struct making *making, lk_status status)
{
    const struct chain *chain = making->chain;
    if (status == LK_OK && chain->count) {
        struct program *program = &making->object->program;
        const struct step *steps = maker_table(&making->maker, chain->steps, chain->bytes);
        status = steps ? LK_OK : making->maker.cause->status;
        program->steps = steps ? steps + chain->first : NULL;
        program->tiles = chain->tiles[chain->first];
        program->traffic = object_traffic(making->object);
    }
    end_loans(making);
    free(making->chain);
    return status;
}

uint64_t object_effort(const struct object_type *type, const union value *arguments)
{
    return type->effort ? type->effort(arguments) : 0;
}

uint64_t plan_effort(const struct recipe *recipes, size_t count)
{
    uint64_t effort = 0;
    for (size_t i = 0; i < count; i++)
        effort +=
            recipes[i].kind && recipes[i].kind->effort ? recipes[i].kind->effort(recipes[i].arguments) : 0;
    return effort;
}

lk_status make_object(struct object *object, const union value *arguments, struct cause *cause)
{
    struct making making;
    lk_status status = begin(&making, object, cause);
    if (status == LK_OK)
        status = object->type->create(&making.maker, arguments, object->body, object->properties);
    if (status == LK_OK)
        chain_link(making.chain);
    return finish(&making, status);
}

lk_status make_plan(struct object *plan, const char *name, const struct recipe *recipes, size_t count,
                    struct cause *cause)
{
    struct outcome *outcome = plan->body = calloc(1, sizeof *outcome);
    if (!outcome)
        return out_of_memory(cause);
    snprintf(outcome->name, sizeof outcome->name, "%s", name ? name : "");
    plan->outcome = &outcome->declaration;

    struct making making;
    lk_status status = begin(&making, plan, cause);
    struct chain *chain = making.chain;
    for (size_t i = 0; status == LK_OK && i < count; i++) {
        if (recipes[i].kind &&
            add_step(&making, &recipes[i], chain_may_join(recipes, i, chain), &chain->berths[i]))
            status = blame_step(recipes, i, count, cause);
        end_loans(&making);
    }
    return finish(&making, status == LK_OK ? chain_write(chain, recipes, count, outcome, cause) : status);
}
