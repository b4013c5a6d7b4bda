#include "daemon/chain/assembly.h"

#include <assert.h>

#include "protocol/name.h"

static_assert((int)MAX_SCALARS <= (int)AHEAD_CELLS, "workers keep all scalars near");

void assembly_begin(struct assembly *assembly, struct cause *cause)
{
    cause->status = LK_OK;
    assembly->cause = cause;
    static const double numbers[] = {
        [SCALAR_ZERO] = 0, [SCALAR_ONE] = 1, [SCALAR_MINUS_ONE] = -1, [SCALAR_MINUS_ZERO] = -0.0};
    for (unsigned i = 0; i < sizeof numbers / sizeof *numbers; i++)
        assembly->scalars[i] = (struct scalar){.value = numbers[i], .is_number = true};
    assembly->scalar_count = SCALAR_SINK + 1;
}

unsigned assembly_emit(struct assembly *assembly, struct instruction instruction)
{
    if (assembly->code_count == MAX_CODE) {
        assembly_fail(assembly, LK_ERR_LIMIT, "a chain has at most %d operations", MAX_CODE);
        return assembly->code_count - 1;
    }
    assembly->code[assembly->code_count] = instruction;
    return assembly->code_count++;
}

void assembly_set(struct assembly *assembly, uint8_t to, struct instruction instruction)
{
    instruction.to = to;
    instruction.operand = (int32_t)(to * sizeof(union cell));
    assembly_emit(assembly, instruction);
}

uint8_t assembly_new(struct assembly *assembly)
{
    if (assembly->scalar_count < MAX_SCALARS)
        return (uint8_t)assembly->scalar_count++;
    assembly_fail(assembly, LK_ERR_LIMIT,
                  "a chain has at most %d scalars, different numbers and nested parts", OWN_SCALARS);
    return MAX_SCALARS - 1;
}

uint8_t assembly_number(struct assembly *assembly, double number)
{
    for (unsigned i = 0; i < assembly->scalar_count; i++)
        if (assembly->scalars[i].is_number && assembly->scalars[i].value == number)
            return (uint8_t)i;
    uint8_t index = assembly_new(assembly);
    assembly->scalars[index] = (struct scalar){.value = number, .is_number = true};
    return index;
}

uint8_t assembly_find(const struct assembly *assembly, struct text name)
{
    for (unsigned i = 1; i < assembly->scalar_count; i++)
        if (name_equals(assembly->scalars[i].name, name.at, name.length))
            return (uint8_t)i;
    return SCALAR_ZERO;
}

uint8_t assembly_name(struct assembly *assembly, struct text name)
{
    assert(name.length >= 1 && name.length <= LK_MAX_NAME);
    uint8_t index = assembly_find(assembly, name);
    if (index == SCALAR_ZERO)
        memcpy(assembly->scalars[index = assembly_new(assembly)].name, name.at, name.length);
    return index;
}
