/* Named arguments. */
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>

#include "client/client.h"

/* An object's type is ARG_OBJECT plus its client's serial, so the argument may outlive both. */
enum { ARG_NONE, ARG_INTEGER, ARG_REAL, ARG_TEXT, ARG_INPUT, ARG_FORMULA, ARG_RESULT, ARG_OBJECT };

int arg_next_serial(void)
{
    static atomic_uint clients;
    return (int)(clients++ % (INT_MAX - ARG_OBJECT));
}

lk_arg lk_arg_integer(const char *name, int64_t value)
{
    return (lk_arg){name, ARG_INTEGER, {.integer = value}};
}

lk_arg lk_arg_real(const char *name, double value)
{
    return (lk_arg){name, ARG_REAL, {.real = value}};
}

lk_arg lk_arg_text(const char *name, const char *value)
{
    return (lk_arg){name, value ? ARG_TEXT : ARG_NONE, {.text = value}};
}

lk_arg lk_arg_input(const char *name, unsigned index)
{
    return (lk_arg){name, ARG_INPUT, {.integer = index}};
}

lk_arg lk_arg_formula(const char *name, const char *formula)
{
    return (lk_arg){name, formula ? ARG_FORMULA : ARG_NONE, {.text = formula}};
}

lk_arg lk_arg_result(const char *name, const char *scalar)
{
    return (lk_arg){name, ARG_RESULT, {.text = scalar}};
}

static lk_arg arg_held(const char *name, const struct held *held)
{
    if (!held)
        return (lk_arg){name, ARG_NONE, {0}};
    return (lk_arg){name, ARG_OBJECT + held->client->serial, {.integer = (int64_t)held->handle}};
}

lk_arg lk_arg_buffer(const char *name, const lk_buffer *buffer)
{
    return arg_held(name, (const struct held *)buffer);
}

lk_arg lk_arg_matrix(const char *name, const lk_matrix *matrix)
{
    return arg_held(name, (const struct held *)matrix);
}

lk_arg lk_arg_graph(const char *name, const lk_graph *graph)
{
    return arg_held(name, (const struct held *)graph);
}

lk_arg lk_arg_solver(const char *name, const lk_solver *solver)
{
    return arg_held(name, (const struct held *)solver);
}

lk_arg lk_arg_population(const char *name, const lk_population *population)
{
    return arg_held(name, (const struct held *)population);
}

lk_status args_check(lk_client *client, const lk_arg *args, size_t count)
{
    if (count > MAX_ARGUMENTS)
        return fail(&client->cause, LK_ERR_LIMIT, "a step has at most %d arguments", MAX_ARGUMENTS);
    for (size_t i = 0; i < count; i++) {
        if (!args || !args[i].name)
            return fail(&client->cause, LK_ERR_ARGUMENT, "argument %zu has no name", i + 1);
        if (args[i].type >= ARG_OBJECT && args[i].type != ARG_OBJECT + client->serial)
            return held_refuse_foreign(client, args[i].name);
    }
    return LK_OK;
}

void pack_formula_field(msgpack_packer *packer, const char *key, const char *formula)
{
    pack_text(packer, key);
    msgpack_pack_str_with_body(packer, formula ? formula : "",
                               formula ? strnlen(formula, MAX_FORMULA + 1) : 0);
}

struct numeral formula_number(double number)
{
    /* In hexadecimal and without a point, which printf() would take from the program's locale. */
    enum { FRACTION_BITS = 52, BIAS = 1023 + FRACTION_BITS, SPECIAL = 0x7ff };
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t one = UINT64_C(1) << FRACTION_BITS, fraction = bits & (one - 1);
    int exponent = bits >> FRACTION_BITS & SPECIAL;
    const char *sign = bits >> 63 ? "-" : "";
    struct numeral numeral;
    if (exponent == SPECIAL)
        snprintf(numeral.text, sizeof numeral.text, "(%s%s)", sign, fraction ? "0 / 0" : "inf");
    else
        snprintf(numeral.text, sizeof numeral.text, "(%s0x%" PRIx64 "p%d)", sign,
                 exponent ? one | fraction : fraction, (exponent ? exponent : 1) - BIAS);
    return numeral;
}

static size_t count_results(const lk_arg *args, size_t count)
{
    size_t results = 0;
    for (size_t i = 0; i < count; i++)
        results += args[i].type == ARG_RESULT;
    return results;
}

void args_pack(msgpack_packer *packer, const lk_arg *args, size_t count)
{
    msgpack_pack_map(packer, count - count_results(args, count));
    for (size_t i = 0; i < count; i++) {
        const lk_arg *arg = &args[i];
        if (arg->type == ARG_INTEGER || arg->type >= ARG_OBJECT) {
            pack_integer_field(packer, arg->name, arg->value.integer);
        } else if (arg->type == ARG_REAL) {
            pack_real_field(packer, arg->name, arg->value.real);
        } else if (arg->type == ARG_INPUT) {
            pack_map_field(packer, arg->name, 1);
            pack_integer_field(packer, "input", arg->value.integer);
        } else if (arg->type == ARG_FORMULA) {
            pack_map_field(packer, arg->name, 1);
            pack_formula_field(packer, "formula", arg->value.text);
        } else if (arg->type != ARG_RESULT) {
            pack_text_field(packer, arg->name, arg->type == ARG_TEXT ? arg->value.text : NULL);
        }
    }
}

void args_pack_results(msgpack_packer *packer, const lk_arg *args, size_t count)
{
    msgpack_pack_map(packer, count_results(args, count));
    for (size_t i = 0; i < count; i++)
        if (args[i].type == ARG_RESULT)
            pack_formula_field(packer, args[i].name, args[i].value.text);
}
