#include "bench/module.h"

#include <string.h>

#include "bench/daemon.h"

#define CARRY(name)                                                                    \
    __asm__(".pushsection .rodata\n.global " #name "_source\n" #name "_source:\n"      \
            ".incbin \"" SRCDIR "/bench/modules/" #name ".c\"\n.byte 0\n.popsection"); \
    extern const char name##_source[]

CARRY(limiter);
CARRY(hungry);

const lk_info *module_load(lk_client *client, enum module module)
{
    static const struct {
        const char *name, *source;
    } modules[MODULES] = {[LIMITER] = {"limiter", limiter_source}, [HUNGRY] = {"hungry", hungry_source}};
    const char *source = modules[module].source;
    const lk_info *about = NULL;
    must(client, lk_module_load_source(client, modules[module].name, source, strlen(source), NULL, &about));
    return about;
}
