#include "daemon/config/module_files.h"

#include <stdio.h>
#include <sys/stat.h>

#include "daemon/config/lines.h"
#include "protocol/name.h"

const struct wanted_module *module_files_find(const struct configuration *configuration, const char *name)
{
    for (unsigned i = 0; i < configuration->module_count; i++)
        if (strcmp(configuration->modules[i].name, name) == 0)
            return &configuration->modules[i];
    return NULL;
}

static const char *after_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static lk_status read_source(struct wanted_module *wanted, const char *written, struct cause *cause)
{
    struct stat about;
    bool exists = stat(wanted->path, &about) == 0;
    /* A pipe might never end. */
    if (exists && !S_ISREG(about.st_mode))
        return fail(cause, LK_ERR_ARGUMENT, "%s is not a file: name a module's source", wanted->path);
    if (read_whole(wanted->path, MAX_SOURCE, &wanted->source, &wanted->length, cause) == LK_OK)
        return LK_OK;
    if (!exists && strpbrk(written, ",; *~$\\"))
        return fail(cause, cause->status, "%s (each line has one path, taken as it stands)", cause->text);
    return cause->status;
}

lk_status module_files_add(struct configuration *configuration, const char *written, unsigned line,
                           struct cause *cause)
{
    if (!*written)
        return fail(cause, LK_ERR_ARGUMENT, "give the path of a module's source");
    if (configuration->module_count == MAX_MODULES)
        return fail(cause, LK_ERR_LIMIT, "lkd holds at most %d modules", MAX_MODULES);
    struct wanted_module *wanted = &configuration->modules[configuration->module_count++];
    int folder = *written == '/' ? 0 : (int)(after_folder(configuration->path) - configuration->path);
    char *path = NULL;
    if (asprintf(&path, "%.*s%s", folder, configuration->path, written) < 0)
        return out_of_memory(cause);
    wanted->path = path;
    wanted->line = line;
    if (read_source(wanted, written, cause) != LK_OK)
        return cause->status;

    const char *stem = after_folder(written), *dot = strrchr(stem, '.');
    if (name_copy(wanted->name, stem, dot ? (size_t)(dot - stem) : strlen(stem), cause) != LK_OK)
        return fail(cause, cause->status, "rename %s, which gives the module its name: %s", stem,
                    cause->text);
    const struct wanted_module *first = module_files_find(configuration, wanted->name);
    if (first != wanted)
        return fail(cause, LK_ERR_EXISTS, "line %u has a module \"%s\" already", first->line, first->name);
    return LK_OK;
}
