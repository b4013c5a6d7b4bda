#include "daemon/modules/catalogue.h"

#include "protocol/name.h"

const struct kind *catalogue_next_kind(const struct catalogue *catalogue, struct kind_walk *walk)
{
    while (kinds[walk->built_in])
        if (kinds[walk->built_in++]->declaration.name)
            return kinds[walk->built_in - 1];
    for (; walk->modules < catalogue->count; walk->modules++, walk->kernels = 0) {
        const struct module *module = module_of(walk->module = catalogue->modules[walk->modules]);
        if (walk->kernels < module->code.count)
            return &module->kernels[walk->kernels++].kind;
    }
    walk->module = NULL;
    return NULL;
}

const struct kind *catalogue_find_kind(const struct catalogue *catalogue, const char *name, size_t length,
                                       struct object **module)
{
    struct kind_walk walk = {0};
    const struct kind *kind;
    while ((kind = catalogue_next_kind(catalogue, &walk)) &&
           !name_equals(kind->declaration.name, name, length))
        ;
    *module = walk.module;
    return kind;
}

struct object *catalogue_find(const struct catalogue *catalogue, const char *name, size_t length)
{
    for (unsigned i = 0; i < catalogue->count; i++)
        if (name_equals(module_of(catalogue->modules[i])->name, name, length))
            return catalogue->modules[i];
    return NULL;
}

static struct object *namesake(const struct catalogue *catalogue, const struct object *module)
{
    return catalogue_find(catalogue, module_of(module)->name, strlen(module_of(module)->name));
}

lk_status catalogue_check(const struct catalogue *catalogue, const struct object *module, struct cause *cause)
{
    const struct code *code = &module_of(module)->code;
    struct object *replaced = namesake(catalogue, module), *other = NULL;
    if (!replaced && catalogue->count == MAX_MODULES)
        return fail(cause, LK_ERR_LIMIT, "lkd holds at most %d modules: unload one", MAX_MODULES);
    for (unsigned i = 0; i < code->count; i++) {
        const char *name = code->names[i];
        if (!catalogue_find_kind(catalogue, name, strlen(name), &other) || (other && other == replaced))
            continue;
        if (other)
            return fail(cause, LK_ERR_EXISTS, "%s: the module \"%s\" has a kernel %s already", code->file,
                        module_of(other)->name, name);
        return fail(cause, LK_ERR_EXISTS, "%s: %s is a built-in kind, so give the kernel another name",
                    code->file, name);
    }
    return LK_OK;
}

void catalogue_add(struct catalogue *catalogue, struct object *module, struct object **dead)
{
    struct object *replaced = namesake(catalogue, module);
    if (replaced)
        catalogue_remove(catalogue, replaced, dead);
    catalogue->modules[catalogue->count++] = object_ref(module);
}

void catalogue_remove(struct catalogue *catalogue, struct object *module, struct object **dead)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < catalogue->count; i++)
        if (catalogue->modules[i] != module)
            catalogue->modules[kept++] = catalogue->modules[i];
    catalogue->count = kept;
    object_unref(module, dead);
}

void catalogue_clear(struct catalogue *catalogue, struct object **dead)
{
    while (catalogue->count)
        object_unref(catalogue->modules[--catalogue->count], dead);
}
