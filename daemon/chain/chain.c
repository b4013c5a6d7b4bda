#include "daemon/chain/chain.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "daemon/chain/formula.h"

struct loop {
    size_t recipe;
    unsigned top;
    uint8_t counter; /* it stays for later loops that are as deep */
    bool counts;
};

/*
 * Until the script is placed, an OP_RUN has its step's index and what sets a param has an offset from the
 * first step.
 */
struct writer {
    struct assembly assembly;
    struct chain *chain;
    const struct recipe *recipes;
    size_t count, last_kind, results_at; /* the last is `count` if no recipe names results */
    struct chain_results results;
    bool has_stop;
    unsigned code_after[MOST_CHAIN_STEPS];
    struct loop loops[MAX_STEPS + 1];
    unsigned depth;
    struct {
        unsigned at, depth;
    } exits[MAX_STEPS]; /* the jumps out of loops that are still open */
    unsigned exit_count;
};

lk_status blame_step(const struct recipe *recipes, size_t index, size_t count, struct cause *cause)
{
    const struct kind *kind = recipes[index].kind;
    if (kind)
        cause_set(cause, cause->status, "%s: %s", kind->declaration.name, cause->text);
    if (count > 1)
        cause_set(cause, cause->status, "step %zu: %s", index + 1, cause->text);
    return cause->status;
}

static bool has_any(const struct text *texts, unsigned count)
{
    while (count && !texts[count - 1].at)
        count--;
    return count;
}

bool chain_may_join(const struct recipe *recipes, size_t index, const struct chain *chain)
{
    if (index == 0 || !recipes[index - 1].kind || recipes[index - 1].repeat > 1 || recipes[index].repeat > 1)
        return false;
    /* A joined step's formulas all come before it, and its results after. */
    for (size_t i = index; i-- && recipes[i].kind && chain->berths[i].step == chain->berths[index - 1].step;)
        if (has_any(recipes[i].into, LK_MAX_RESULTS) && has_any(recipes[index].formulas, MAX_ARGUMENTS))
            return false;
    return true;
}

void chain_link(struct chain *chain)
{
    chain->bytes = chain->count * STEP_BYTES;
    for (size_t i = 0; i + 1 < chain->count; i++) {
        chain->steps[i].head.next_tiles = chain->tiles[i + 1];
        chain->steps[i].head.ahead = chain->tiles[i + 1] == 1;
        if (chain->steps[i].head.ahead)
            chain->bytes = MAX(chain->bytes, (i + 1) * STEP_BYTES + sizeof(union ahead));
    }
}

static unsigned emit(struct writer *writer, struct instruction instruction)
{
    return assembly_emit(&writer->assembly, instruction);
}

static void run(struct writer *writer, size_t step)
{
    writer->code_after[step] =
        emit(writer, (struct instruction){.operation = OP_RUN, .operand = (int32_t)step}) + 1;
}

static size_t add_empty_step(struct chain *chain)
{
    chain->steps[chain->count] = (struct step){0};
    chain->tiles[chain->count] = 1;
    return chain->count++;
}

static void open_loop(struct writer *writer, size_t recipe)
{
    struct loop *loop = &writer->loops[++writer->depth];
    uint32_t times = writer->recipes[recipe].repeat;
    if (times && !loop->counter)
        loop->counter = assembly_new(&writer->assembly);
    if (times)
        assembly_set(&writer->assembly, loop->counter, copy_of(assembly_number(&writer->assembly, times)));
    *loop = (struct loop){recipe, writer->assembly.code_count, loop->counter, .counts = times};
}

static void close_loop(struct writer *writer)
{
    struct assembly *assembly = &writer->assembly;
    const struct loop *loop = &writer->loops[writer->depth];
    if (loop->counts)
        assembly_set(assembly, loop->counter,
                     (struct instruction){.a = loop->counter, SCALAR_ONE, SCALAR_MINUS_ONE, OP_MULTIPLY_ADD});
    emit(writer, (struct instruction){.a = loop->counter,
                                      SCALAR_ZERO,
                                      loop->counts ? IS_MORE : IS_ANYHOW,
                                      OP_JUMP,
                                      (int32_t)loop->top - (int32_t)assembly->code_count - 1});
    while (writer->exit_count && writer->exits[writer->exit_count - 1].depth == writer->depth) {
        unsigned at = writer->exits[--writer->exit_count].at;
        assembly->code[at].operand = (int32_t)(assembly->code_count - at - 1);
    }
    writer->depth--;
}

static void put_formulas(struct writer *writer, size_t index)
{
    const struct recipe *recipe = &writer->recipes[index];
    const struct berth *berth = &writer->chain->berths[index];
    struct cause *cause = writer->assembly.cause;
    for (unsigned i = 0; i < MAX_ARGUMENTS && cause->status == LK_OK; i++) {
        if (!recipe->formulas[i].at)
            continue;
        const struct field *field = &recipe->kind->declaration.arguments[i];
        size_t offset =
            berth->step * sizeof(struct step) + offsetof(struct step, params) + berth->joint.params;
        formula_put(&writer->assembly, recipe->formulas[i], offset + field->offset);
        writer->chain->steps[berth->step].head.is_live = true;
        if (cause->status != LK_OK)
            cause_set(cause, cause->status, "%s: %s", field->name, cause->text);
    }
}

static void take_results(struct writer *writer, size_t index)
{
    const struct recipe *recipe = &writer->recipes[index];
    for (unsigned i = 0; i < recipe->kind->declaration.result_count; i++) {
        bool is_integer = recipe->kind->declaration.results[i].type == FIELD_INTEGER;
        struct instruction take =
            copy_of((uint8_t)(SCALAR_RESULTS + writer->chain->berths[index].joint.results + i));
        take.operation = is_integer ? OP_INTEGER : take.operation;
        if (recipe->into[i].at)
            assembly_set(&writer->assembly, formula_target(&writer->assembly, recipe->into[i]), take);
        if (index == writer->last_kind && writer->results_at == writer->count) {
            writer->results.scalars[writer->results.count++] = assembly_new(&writer->assembly);
            writer->results.is_integer[i] = is_integer;
            assembly_set(&writer->assembly, writer->results.scalars[i], take);
        }
    }
}

/* A joined step has several recipes. */
static bool shares_step(const struct writer *writer, size_t index, size_t other)
{
    return other < writer->count && writer->recipes[other].kind &&
           writer->chain->berths[other].step == writer->chain->berths[index].step;
}

/* Leaves `*index` at the step's last recipe, or at the one that failed. */
static void write_step(struct writer *writer, size_t *index)
{
    size_t first = *index;
    const struct cause *cause = writer->assembly.cause;
    bool repeats = writer->recipes[first].repeat > 1;
    if (repeats)
        open_loop(writer, first);
    for (size_t i = first; shares_step(writer, first, i) && cause->status == LK_OK; i++)
        put_formulas(writer, *index = i);
    run(writer, writer->chain->berths[first].step);
    for (size_t i = first; shares_step(writer, first, i) && cause->status == LK_OK; i++)
        take_results(writer, *index = i);
    if (repeats)
        close_loop(writer);
}

static void write_statement(struct writer *writer, size_t index)
{
    const struct recipe *recipe = &writer->recipes[index];
    struct assembly *assembly = &writer->assembly;
    if ((recipe->form == RECIPE_UNTIL || recipe->form == RECIPE_END) && !writer->depth) {
        assembly_fail(assembly, LK_ERR_ARGUMENT, "it is in no loop");
    } else if (recipe->form == RECIPE_SET) {
        formula_assignments(assembly, recipe->text);
    } else if (recipe->form == RECIPE_LOOP) {
        open_loop(writer, index);
    } else if (recipe->form == RECIPE_END) {
        close_loop(writer);
    } else if (recipe->form == RECIPE_UNTIL) {
        writer->exits[writer->exit_count].depth = writer->depth;
        writer->exits[writer->exit_count++].at = formula_jump(assembly, recipe->text, true);
    } else if (recipe->form == RECIPE_STOP) {
        writer->has_stop = true;
        assembly->code[formula_jump(assembly, recipe->text, false)].operand = 1;
        emit(writer, (struct instruction){.operation = OP_END, .operand = recipe->status});
    } else if (index != writer->results_at) {
        assembly_fail(assembly, LK_ERR_ARGUMENT, "step %zu names the results already",
                      writer->results_at + 1);
    }
}

static lk_status write_code(struct writer *writer, struct cause *cause)
{
    const struct recipe *recipes = writer->recipes;
    size_t count = writer->count;
    for (size_t i = 0; i < count; i++) {
        recipes[i].kind ? write_step(writer, &i) : write_statement(writer, i);
        if (cause->status != LK_OK)
            return blame_step(recipes, i, count, cause);
    }
    if (writer->depth) {
        cause_set(cause, LK_ERR_ARGUMENT, "the loop has no end");
        return blame_step(recipes, writer->loops[writer->depth].recipe, count, cause);
    }
    emit(writer, (struct instruction){.operation = OP_END, .operand = LK_OK});
    if (writer->results_at == count || cause->status != LK_OK)
        return cause->status;
    writer->results = formula_results(&writer->assembly, recipes[writer->results_at].text);
    return cause->status == LK_OK ? LK_OK : blame_step(recipes, writer->results_at, count, cause);
}

/* Whether the step's own head says all that follows it. */
static bool is_plain(const struct writer *writer, size_t step, size_t linked)
{
    const struct recipe *last = &writer->recipes[writer->count - 1];
    if (step + 1 == linked && last->kind)
        return last->repeat <= 1 && !(writer->has_stop && writer->results.count) &&
               writer->results_at == writer->count && !has_any(last->into, LK_MAX_RESULTS) &&
               !writer->chain->berths[writer->count - 1].joint.results;
    struct instruction next = writer->assembly.code[writer->code_after[step]];
    return step + 1 < linked && next.operation == OP_RUN && (size_t)next.operand == step + 1;
}

static struct instruction placed(const struct writer *writer, struct instruction instruction)
{
    const struct chain *chain = writer->chain;
    const struct chain_results *results = &writer->results;
    if (instruction.operation < OP_JUMP && instruction.to == SCALAR_SINK) {
        instruction.operand -= (int32_t)(chain->count * STEP_BYTES);
    } else if (instruction.operation == OP_RUN) {
        size_t step = (size_t)instruction.operand, back = chain->count - step;
        return (struct instruction){back % 256, back / 256, .operation = OP_RUN,
                                    .operand = (int32_t)chain->tiles[step]};
    } else if (instruction.operation == OP_END) {
        uint8_t integers = results->is_integer[0] | results->is_integer[1] << 1 | results->is_integer[2] << 2;
        return (struct instruction){integers, results->scalars[0], results->scalars[1], results->scalars[2],
                                    OP_END,   instruction.operand};
    }
    return instruction;
}

/* The first `linked` steps are those of the recipes. */
static void place_script(struct writer *writer, size_t linked)
{
    struct chain *chain = writer->chain;
    const struct assembly *assembly = &writer->assembly;
    /* A job begins with a tile. */
    chain->first =
        assembly->code[0].operation == OP_RUN ? (size_t)assembly->code[0].operand : add_empty_step(chain);
    bool is_needed = false;
    for (size_t i = 0; i < chain->count; i++)
        is_needed |= !is_plain(writer, i, linked);
    if (!is_needed)
        return;
    chain->steps[add_empty_step(chain)].head.is_live = true;
    for (size_t i = 0; i < chain->count; i++) {
        if (is_plain(writer, i, linked))
            continue;
        chain->steps[i].head.ahead = (uint16_t)(chain->count - i);
        chain->steps[i].head.code = (uint16_t)(assembly->scalar_count + writer->code_after[i]);
    }
    union cell *cells = (union cell *)&chain->steps[chain->count];
    for (unsigned i = 0; i < assembly->scalar_count; i++)
        cells[i].scalar = assembly->scalars[i].value;
    for (unsigned i = 0; i < assembly->code_count; i++)
        cells[assembly->scalar_count + i].instruction = instruction_pack(placed(writer, assembly->code[i]));
    size_t used = assembly->scalar_count + assembly->code_count;
    chain->bytes = chain->count * STEP_BYTES + MAX(used * sizeof *cells, sizeof(union ahead));
}

static void declare_outcome(const struct writer *writer, struct outcome *outcome)
{
    const struct kind *kind =
        writer->last_kind < writer->count ? writer->recipes[writer->last_kind].kind : NULL;
    if (!*outcome->name)
        snprintf(outcome->name, sizeof outcome->name, "%s", kind ? kind->declaration.name : "chain");
    outcome->declaration = (struct declaration){outcome->name, .results = outcome->fields,
                                                .result_count = writer->results.count};
    for (unsigned i = 0; i < writer->results.count; i++) {
        const char *name = writer->assembly.scalars[writer->results.scalars[i]].name;
        snprintf(outcome->names[i], sizeof outcome->names[i], "%s",
                 *name || !kind ? name : kind->declaration.results[i].name);
        outcome->fields[i] = (struct field){
            outcome->names[i], .type = writer->results.is_integer[i] ? FIELD_INTEGER : FIELD_REAL};
    }
}

lk_status chain_write(struct chain *chain, const struct recipe *recipes, size_t count,
                      struct outcome *outcome, struct cause *cause)
{
    struct writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return out_of_memory(cause);
    assembly_begin(&writer->assembly, cause);
    writer->chain = chain;
    writer->recipes = recipes;
    writer->count = writer->last_kind = writer->results_at = count;
    for (size_t i = 0; i < count; i++) {
        writer->last_kind = recipes[i].kind ? i : writer->last_kind;
        if (recipes[i].form == RECIPE_RESULTS && writer->results_at == count)
            writer->results_at = i;
    }
    size_t linked = chain->count;
    chain_link(chain);
    if (write_code(writer, cause) == LK_OK) {
        place_script(writer, linked);
        declare_outcome(writer, outcome);
    }
    free(writer);
    return cause->status;
}
