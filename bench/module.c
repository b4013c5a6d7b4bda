#include "bench/module.h"

#include <string.h>

#include "bench/daemon.h"
#include "protocol/embed.h"

EMBED(limiter_source, SRCDIR "/bench/modules/limiter.c");
EMBED(hungry_source, SRCDIR "/bench/modules/hungry.c");
extern const char limiter_source[], hungry_source[];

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
