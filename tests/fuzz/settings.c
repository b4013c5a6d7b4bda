/* Texts that people write: lkd.conf, a solver's options, and a chain's formulas. */
#include <string.h>
#include <strings.h>

#include "client/lkctl/tuning.h"
#include "daemon/chain/chain.h"
#include "daemon/config/fit.h"
#include "tests/fuzz/files.h"

enum { WORKERS = 64, MOST_STATEMENTS = 32 };

static bool judge(lk_status status, const struct cause *cause)
{
    require(status == LK_OK || (cause->status == status && *cause->text));
    return status == LK_OK;
}

/* Such a `load` could name any file of the machine. */
static bool may_leave_folder(struct span input)
{
    bool loads = false;
    for (size_t i = 0; i + strlen("load") <= input.size; i++)
        loads |= strncasecmp(input.at + i, "load", strlen("load")) == 0;
    return loads && memchr(input.at, '/', input.size);
}

bool try_configuration(struct span input, const char *file)
{
    if (may_leave_folder(input))
        return false;
    file_put(file, input);
    file_put("module.c", (struct span){"\n", 1});
    struct configuration *configuration = NULL;
    struct cause cause = {0};
    if (!judge(configuration_load(&(struct sources){.path = file}, &configuration, &cause), &cause))
        return false;
    struct partitions partitions;
    partitions_init(&partitions, WORKERS, WORKERS);
    bool fits = judge(fit_partitions(&partitions, configuration, &cause), &cause);
    configuration_free(configuration);
    return fits;
}

bool try_tuning(struct span input, const char *file)
{
    struct format_error error = {""};
    lk_solver_options options;
    file_put(file, input);
    bool taken = tuning_load(file, &options, &error);
    require(taken || *error.text);
    if (taken)
        json_decref(tuning_describe(&options));
    return taken;
}

/* A line is a statement: assignments, or a word below and its text. */
static struct recipe recipe_of(struct span line)
{
    static const char *const words[] = {[RECIPE_LOOP] = "loop",
                                        [RECIPE_UNTIL] = "until ",
                                        [RECIPE_END] = "end",
                                        [RECIPE_STOP] = "stop_if ",
                                        [RECIPE_RESULTS] = "results "};
    enum recipe_form form = RECIPE_SET;
    for (enum recipe_form each = RECIPE_LOOP; each <= RECIPE_RESULTS; each++)
        if (line.size >= strlen(words[each]) && memcmp(line.at, words[each], strlen(words[each])) == 0)
            form = each;
    /* A copy of its very size, so that a sanitizer sees a look past its end. */
    size_t skipped = words[form] ? strlen(words[form]) : 0, length = line.size - skipped;
    char *text = malloc(length ? length : 1);
    require(text);
    return (struct recipe){
        .form = form, .text = {memcpy(text, line.at + skipped, length), length}, .repeat = 3};
}

bool try_formula(struct span input, const char *file)
{
    (void)file;
    static struct recipe recipes[MOST_STATEMENTS];
    static struct chain chain;
    size_t count = 0;
    for (struct span line; count < MOST_STATEMENTS && span_line(&input, &line);)
        if (line.size <= MAX_FORMULA)
            recipes[count++] = recipe_of(line);
    struct cause cause = {0};
    chain.count = 0;
    bool taken = count && judge(chain_write(&chain, recipes, count, &(struct outcome){0}, &cause), &cause);
    require(!taken || chain.bytes <= sizeof chain.steps);
    while (count)
        free((char *)recipes[--count].text.at);
    return taken;
}
