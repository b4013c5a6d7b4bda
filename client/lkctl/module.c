/* The `module` commands. */
#include <stdlib.h>
#include <string.h>

#include "client/formats/input.h"
#include "client/lkctl/commands.h"
#include "client/lkctl/users.h"
#include "protocol/bounds.h"
#include "protocol/name.h"

#define NAME_RULE "1 to " TEXT_OF(LK_MAX_NAME) " letters, digits, '.', '_' or '-'"

/* The file's name without its folder and extension. One that is too long stays so. */
static const char *stem_of(const char *path)
{
    static char stem[LK_MAX_NAME + 2];
    const char *base = basename(path);
    size_t length = strlen(base);
    if (length > strlen(".gz") && strcmp(base + length - strlen(".gz"), ".gz") == 0)
        length -= strlen(".gz");
    const char *dot = memrchr(base, '.', length);
    snprintf(stem, sizeof stem, "%.*s", (int)(dot ? (size_t)(dot - base) : length), base);
    return stem;
}

static bool is_name(const char *text)
{
    return name_copy((char[LK_MAX_NAME + 1]){0}, text, strlen(text), &(struct cause){0}) == LK_OK;
}

enum exit_status check_module_load(struct session *session)
{
    const char *path = session->operands[0], *name = session->options.name;
    if (name)
        return is_name(name) ? EXIT_DONE
                             : FAIL_WITH(EXIT_USAGE, "--name takes " NAME_RULE ", not \"%s\"", name);
    if (strcmp(path, "-") == 0)
        return FAIL_WITH(EXIT_USAGE, "a module from standard input has no name: give --name NAME");
    session->options.name = stem_of(path);
    if (is_name(session->options.name))
        return EXIT_DONE;
    return FAIL_WITH(EXIT_USAGE, "%s: \"%s\" cannot name a module: give --name with " NAME_RULE, path,
                     session->options.name);
}

static void print_loaded(json_t *module)
{
    json_t *names = json_array(), *kernel = NULL;
    size_t i = 0;
    json_array_foreach (json_object_get(module, "kernels"), i, kernel)
        json_array_append(names, json_object_get(kernel, "name"));
    json_object_set_new(module, "kernels", report_as_text(names));
    json_decref(names);
    json_object_del(module, "owner");
    report_fields(module);
}

static enum exit_status send_source(const struct session *session, const char *file, const char *source,
                                    size_t bytes)
{
    const lk_info *about = NULL;
    lk_status outcome =
        lk_module_load_source(session->client, session->options.name, source, bytes, file, &about);
    if (outcome == LK_ERR_ARGUMENT)
        return FAIL_WITH(EXIT_USAGE, "%s", lk_last_error(session->client));
    enum exit_status status = session_check(session, outcome, NULL);
    return status ? status : report(session_json(about), session->options.json, print_loaded);
}

enum exit_status command_module_load(struct session *session)
{
    static char source[MAX_SOURCE + 1];
    struct input input;
    struct format_error error;
    if (!input_open(&input, session->operands[0], &error))
        return FAIL_WITH(EXIT_USAGE, "%s", error.text);
    const char *file = input.name;
    size_t bytes = input_check_unpacked(&input) ? input_read(&input, source, sizeof source) : 0;
    if (bytes > MAX_SOURCE)
        input_blame(&input, "a module has at most %d KiB", MAX_SOURCE >> 10);
    bool failed = input.failed;
    input_close(&input);
    return failed ? FAIL_WITH(EXIT_USAGE, "%s", error.text) : send_source(session, file, source, bytes);
}

static void print_modules(json_t *answer)
{
    static const char *const keys[] = {"module",     "kernel", "tiles", "mean_us", "long_tiles",
                                       "longest_us", "hurts",  "owner", "file",    NULL};
    json_t *rows = json_array(), *module = NULL, *kernel = NULL;
    size_t i = 0, k = 0;
    json_array_foreach (json_object_get(answer, "modules"), i, module) {
        json_array_foreach (json_object_get(module, "kernels"), k, kernel) {
            json_object_set(kernel, "module", json_object_get(module, "name"));
            json_object_set(kernel, "kernel", json_object_get(kernel, "name"));
            json_object_set(kernel, "owner", json_object_get(module, "owner"));
            json_object_set(kernel, "file", json_object_get(module, "file"));
            json_array_append(rows, kernel);
        }
    }
    users_put_names(rows, "owner");
    report_table(rows, keys, 0);
    json_decref(rows);
}

enum exit_status command_module_list(struct session *session)
{
    return session_show(session, "modules", print_modules);
}

enum exit_status command_module_unload(struct session *session)
{
    const char *name = session->operands[0];
    enum exit_status status = session_check(session, lk_module_unload(session->client, name), NULL);
    return status ? status
                  : report(json_pack("{ss}", "unloaded", name), session->options.json, report_fields);
}
