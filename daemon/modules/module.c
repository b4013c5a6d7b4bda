#include "daemon/modules/module.h"

#include <stdlib.h>

#include "protocol/clock.h"
#include "protocol/name.h"

/* Any tile can seem long, when its thread or the card was taken away meanwhile. */
enum { TILES_TO_A_LONG_ONE = 100 };

static void destroy(void *body)
{
    struct module *module = body;
    if (module->installed)
        module->backend->ops->uninstall(module->backend, &module->code);
    free(module->code.image);
    free(module->kernels);
}

static const struct object_type module_type = {
    .declaration = {.name = "module"}, .body_size = sizeof(struct module), .destroy = destroy};

/* Keeps the end of a long path, and only what can stand in a C string as it is. */
static void name_file(struct code *code, struct text file)
{
    size_t from = file.length < sizeof code->file ? 0 : file.length - (sizeof code->file - 1);
    while (from && from < file.length && (file.at[from] & 0xc0) == 0x80)
        from++;
    memcpy(code->file, file.at + from, file.length - from);
    text_make_plain(code->file);
    for (char *at = code->file; (at = strpbrk(at, "\"\\?"));)
        *at = '_';
}

struct object *module_new(struct account *account, uint64_t id, struct text name, struct text file,
                          struct cause *cause)
{
    static uint32_t modules_ever;
    char valid[LK_MAX_NAME + 1];
    if (name_copy(valid, name.at, name.length, cause) != LK_OK)
        return cause_set(cause, cause->status, "the module's name: %s", cause->text), NULL;
    struct object *object = object_new(account, &module_type, id);
    if (!object)
        return out_of_memory(cause), NULL;
    struct module *module = module_of(object);
    memcpy(module->name, valid, name.length + 1);
    module->backend = account->memory->backend;
    module->code.id = ++modules_ever;
    name_file(&module->code, file.length ? file : name);
    return object;
}

static int by_name(const void *left, const void *right)
{
    size_t at = offsetof(struct lk_record, name);
    return strncmp(*(const char *const *)left + at, *(const char *const *)right + at, LK_MAX_NAME);
}

static lk_status declare_kernels(struct module *module, struct cause *cause)
{
    struct code *code = &module->code;
    const char *records[MAX_KERNELS], *end = code->image + code->bytes;
    for (const char *at = code->image; (at = kernel_find_record(at, end)); at += sizeof(struct lk_record)) {
        if (code->count == MAX_KERNELS)
            return fail(cause, LK_ERR_LIMIT, "%s: a module has at most %d kernels", code->file, MAX_KERNELS);
        records[code->count++] = at;
    }
    if (!code->count)
        return fail(cause, LK_ERR_ARGUMENT, "%s has no kernel for this back end: define one with LK_KERNEL",
                    code->file);
    if (!(module->kernels = calloc(code->count, sizeof *module->kernels)))
        return out_of_memory(cause);
    /* Compilers put them in any order. */
    qsort(records, code->count, sizeof *records, by_name);
    for (unsigned i = 0; i < code->count; i++) {
        char name[LK_MAX_NAME + 1];
        struct kernel *kernel = &module->kernels[i];
        code->names[i] = kernel->record.name;
        if (kernel_declare(kernel, records[i], cause) ||
            name_copy(name, code->names[i], strlen(code->names[i]), cause))
            return fail(cause, cause->status, "%s: %s", code->file, cause->text);
    }
    return LK_OK;
}

lk_status module_compile(struct object *object, struct text source, struct cause *cause)
{
    struct module *module = module_of(object);
    if (source.length > MAX_SOURCE)
        return fail(cause, LK_ERR_LIMIT, "%s: a module has at most %d KiB", module->code.file,
                    MAX_SOURCE >> 10);
    uint64_t began = clock_ns();
    char *text = code_wrap(&module->code, source.at, source.length, cause);
    lk_status status =
        text ? module->backend->ops->compile(module->backend, text, &module->code, cause) : cause->status;
    free(text);
    module->build_ns = clock_ns() - began;
    return status == LK_OK ? declare_kernels(module, cause) : status;
}

lk_status module_install(struct object *object, struct cause *cause)
{
    static const struct own_watch zeros[MAX_KERNELS];
    struct module *module = module_of(object);
    size_t bytes = module->code.count * sizeof *zeros;
    uint64_t began = clock_ns();
    if (!(module->watches = object_allocate(object, LK_DEVICE, bytes, cause)) ||
        block_write(object->account->memory, module->watches, 0, zeros, bytes, cause) ||
        module->backend->ops->install(module->backend, &module->code, cause))
        return cause->status;
    module->installed = true;
    module->build_ns += clock_ns() - began;
    for (unsigned i = 0; i < module->code.count; i++) {
        module->kernels[i].entry = module->code.entries[i];
        module->kernels[i].watch = (struct own_watch *)module->watches->address + i;
    }
    return LK_OK;
}

lk_status module_read_watches(const struct object *object, struct own_watch *watches, struct cause *cause)
{
    const struct module *module = module_of(object);
    const struct own_watch *live = module->watches->host;
    if (!live)
        return block_read(object->account->memory, module->watches, 0, watches, module->watches->bytes,
                          cause);
    for (unsigned i = 0; i < module->code.count; i++)
        watches[i] = (struct own_watch){word_load(&live[i].tiles), word_load(&live[i].total_ns),
                                        word_load(&live[i].long_tiles), word_load(&live[i].longest_ns)};
    return LK_OK;
}

bool watch_shows_harm(struct own_watch watch)
{
    return watch.long_tiles * TILES_TO_A_LONG_ONE > watch.tiles;
}
