#include "daemon/objects/maker.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

#include "kernels/buffer/buffer.h"

static_assert(MAX_STEPS <= UINT8_MAX + 1, "a step counts back to the first of its span in a byte");

struct loan {
    struct block block;
    struct loan *next;
};

struct making {
    struct maker maker;
    struct object *object;
    struct step *steps; /* MAX_STEPS places */
    size_t count;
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

static void place_varying(const struct recipe *recipe, struct step *step)
{
    for (unsigned i = 0; i < recipe->kind->declaration.argument_count; i++) {
        const struct field *field = &recipe->kind->declaration.arguments[i];
        if (field->varies)
            memcpy(&step->params[field->offset], &recipe->arguments[i].real, sizeof(double));
        if (recipe->input[i]) {
            assert(field->varies && step->head.binding_count < STEP_BINDINGS);
            step->bindings[step->head.binding_count].input = recipe->input[i] - 1;
            step->bindings[step->head.binding_count++].offset = (uint8_t)field->offset;
        }
    }
}

static lk_status add_step(struct making *making, const struct recipe *recipe)
{
    assert(making->count < MAX_STEPS);
    struct step *step = &making->steps[making->count++];
    *step = (struct step){.head.has_results = recipe->kind->declaration.result_count > 0,
                          .head.next_only_reads = recipe->kind->next_only_reads};
    while (kinds[step->head.kind] != (recipe->kind->runs_as ? recipe->kind->runs_as : recipe->kind))
        step->head.kind++;

    struct cause *cause = making->maker.cause;
    const struct owned_block *before = making->object->blocks;
    uint64_t tiles = 0;
    if (check_overlap(recipe, cause) != LK_OK ||
        recipe->kind->plan(&making->maker, recipe->arguments, step->params, &tiles) != LK_OK)
        return cause->status;
    assert(tiles > 0);
    if (tiles > MAX_TILES)
        return fail(cause, LK_ERR_LIMIT, "it has %" PRIu64 " tiles, and a phase at most %d", tiles,
                    MAX_TILES);
    step->head.tiles = (uint32_t)tiles;
    step->head.reach = reach_of(recipe, making->object->blocks != before);
    step->head.inner_phases = recipe->kind->inner_phases ? recipe->kind->inner_phases(step->params) : 0;
    place_varying(recipe, step);
    making->object->last_kind = &recipe->kind->declaration;
    return LK_OK;
}

static lk_status set_up(struct maker *maker, const struct kind *kind, const union value *arguments)
{
    struct recipe recipe = {.kind = kind};
    memcpy(recipe.arguments, arguments, kind->declaration.argument_count * sizeof *arguments);
    return add_step((struct making *)maker, &recipe);
}

static lk_status begin(struct making *making, struct object *object, struct cause *cause)
{
    struct traits workers = object->account->memory->backend->traits;
    *making = (struct making){{cause, workers, allocate, borrow, give_back, upload, download, set_up},
                              .object = object,
                              .steps = malloc(MAX_STEPS * sizeof(struct step))};
    return making->steps ? LK_OK : out_of_memory(cause);
}

/* Sends the steps, if there are any, to the device. */
static lk_status finish(struct making *making, lk_status status)
{
    if (status == LK_OK && making->count) {
        struct maker *maker = &making->maker;
        making->steps[making->count - 1].head.last = true;
        const struct block *block = allocate(maker, LK_DEVICE, making->count * sizeof(struct step));
        status = block ? upload(maker, block, 0, making->steps, block->bytes) : maker->cause->status;
        making->object->program.steps = block ? block->address : NULL;
        making->object->program.tiles = making->steps[0].head.tiles;
        making->object->program.traffic = object_traffic(making->object);
    }
    end_loans(making);
    free(making->steps);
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
        effort += recipes[i].kind->effort ? recipes[i].kind->effort(recipes[i].arguments) : 0;
    return effort;
}

lk_status make_object(struct object *object, const union value *arguments, struct cause *cause)
{
    struct making making;
    lk_status status = begin(&making, object, cause);
    if (status == LK_OK)
        status = object->type->create(&making.maker, arguments, object->body, object->properties);
    return finish(&making, status);
}

lk_status blame_step(const struct recipe *recipes, size_t index, size_t count, struct cause *cause)
{
    const struct kind *kind = recipes[index].kind;
    if (kind)
        cause_set(cause, cause->status, "%s: %s", kind->declaration.name, cause->text);
    if (count > 1)
        cause_set(cause, cause->status, "step %zu: %s", index + 1, cause->text);
    return cause->status;
}

/* A recipe names a span at its first step, and workers need it at its last. */
static lk_status mark_spans(struct step *steps, const struct recipe *recipes, size_t count,
                            struct cause *cause)
{
    for (size_t i = 0, free_from = 0; i < count; i++) {
        size_t span = recipes[i].span ? recipes[i].span : 1;
        if (recipes[i].repeat <= 1 && span == 1)
            continue;
        if (i < free_from || span > count - i) {
            cause_set(cause, LK_ERR_ARGUMENT, "its span %s",
                      i < free_from ? "begins inside another" : "runs past the last step");
            return blame_step(recipes, i, count, cause);
        }
        free_from = i + span;
        steps[free_from - 1].head.repeat = recipes[i].repeat;
        steps[free_from - 1].head.back = (uint8_t)(span - 1);
    }
    return LK_OK;
}

lk_status make_plan(struct object *plan, const struct recipe *recipes, size_t count, struct cause *cause)
{
    struct making making;
    lk_status status = begin(&making, plan, cause);
    for (size_t i = 0; status == LK_OK && i < count; i++) {
        if (add_step(&making, &recipes[i]) != LK_OK)
            status = blame_step(recipes, i, count, cause);
        end_loans(&making);
    }
    if (status == LK_OK)
        status = mark_spans(making.steps, recipes, count, cause);
    return finish(&making, status);
}
