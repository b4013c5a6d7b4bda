/* lkfuzz --target=NAME [libFuzzer's arguments]: what libFuzzer calls. */
#include <stdint.h>
#include <string.h>

#include "tests/fuzz/mutate.h"

#define OPTION "--target="

#pragma GCC visibility push(default)
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned chance);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
#pragma GCC visibility pop

static const struct target *target;
static struct seeds seeds;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    if (*argc < 2 || strncmp((*argv)[1], OPTION, strlen(OPTION)) != 0)
        errx(2, "the first argument is " OPTION "NAME (see `lkreplay --list`)");
    target = target_named((*argv)[1] + strlen(OPTION));
    seeds = seeds_read(target);
    patience_ms = PATIENCE_FOR_MUTANTS_MS;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target->try((struct span){(const char *)data, size}, target->file);
    return 0;
}

/* One mutant in three is libFuzzer's own. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned chance)
{
    return chance % 3 ? mutate((char *)data, size, room, &seeds, chance) : LLVMFuzzerMutate(data, size, room);
}
