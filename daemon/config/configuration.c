#include "daemon/config/configuration.h"

#include <stdio.h>
#include <stdlib.h>

#include "daemon/config/fit.h"
#include "daemon/config/values.h"
#include "daemon/log.h"
#include "protocol/name.h"

lk_status configuration_blame(const struct configuration *configuration, unsigned line, struct cause *cause)
{
    if (!line)
        return fail(cause, cause->status, "--partition: %s", cause->text);
    /* The end of a long path says more than its start, and must leave room for the rest. */
    enum { MOST_SHOWN = 100 };
    size_t length = strlen(configuration->path), cut = length > MOST_SHOWN ? length - MOST_SHOWN : 0;
    return fail(cause, cause->status, "%s%s:%u: %s", cut ? "..." : "", configuration->path + cut, line,
                cause->text);
}

unsigned configuration_find(const struct configuration *configuration, const char *name)
{
    unsigned i = 0;
    while (i < configuration->partition_count && strcmp(configuration->partitions[i].name, name) != 0)
        i++;
    return i;
}

struct wanted_partition *configuration_partition(struct configuration *configuration, const char *name,
                                                 struct cause *cause)
{
    unsigned index = configuration_find(configuration, name);
    struct wanted_partition *wanted = configuration->partitions + index;
    if (index < configuration->partition_count)
        return wanted;
    if (configuration->partition_count == MAX_PARTITIONS) {
        cause_set(cause, LK_ERR_LIMIT, "there can be at most %d partitions", MAX_PARTITIONS);
        return NULL;
    }
    if (name_copy(wanted->name, name, strlen(name), cause) != LK_OK)
        return NULL;
    configuration->partition_count++;
    return wanted;
}

bool *term_named(struct terms *terms, const char *word)
{
    return is_keyword(word, "guard")      ? &terms->guard
           : is_keyword(word, "lend")     ? &terms->lend
           : is_keyword(word, "may-idle") ? &terms->may_idle
                                          : NULL;
}

/* It replaces the size and the terms that the file gave, but not who may use the partition. */
static lk_status take_partition_option(struct configuration *configuration, const char *text,
                                       struct cause *cause)
{
    char copy[256], *rest = copy;
    snprintf(copy, sizeof copy, "%s", text);
    const char *name = strsep(&rest, "="), *sms = strsep(&rest, ",");
    if (!sms)
        return fail(cause, LK_ERR_ARGUMENT, "it takes NAME=N, such as control=8");
    struct wanted_partition *wanted = configuration_partition(configuration, name, cause);
    if (!wanted)
        return cause->status;
    if (wanted == configuration->partitions)
        return fail(cause, LK_ERR_EXISTS, "\"shared\" holds whatever is not reserved; pick another name");
    if (wanted->size.workers && !wanted->line)
        return fail(cause, LK_ERR_EXISTS, "there is already a partition \"%s\"", name);
    wanted->line = 0;
    wanted->terms = (struct terms){0};
    wanted->size = (struct size){0};
    for (const char *word; (word = strsep(&rest, ","));) {
        bool *flag = term_named(&wanted->terms, word);
        if (!flag)
            return fail(cause, LK_ERR_ARGUMENT, "\"%s\" is not guard, lend or may-idle", word);
        *flag = true;
    }
    return parse_sms(sms, &wanted->size.workers, cause);
}

static lk_status take_options(struct configuration *configuration, const struct sources *sources,
                              struct cause *cause)
{
    for (unsigned i = 0; i < SETTINGS; i++)
        if (sources->settings[i] &&
            settings_set(&configuration->settings, &setting_rows[i], sources->settings[i], cause) != LK_OK)
            return fail(cause, cause->status, "--%s: %s", setting_rows[i].name, cause->text);
    for (unsigned i = 0; i < sources->partition_count; i++)
        if (take_partition_option(configuration, sources->partitions[i], cause) != LK_OK)
            return configuration_blame(configuration, 0, cause);
    return LK_OK;
}

static lk_status fill(struct configuration *configuration, const struct sources *sources, struct cause *cause)
{
    configuration->path = sources->path;
    settings_init(&configuration->settings);
    if (sources->quiet)
        configuration->settings.log_level = LEVEL_WARNING;
    configuration_partition(configuration, "shared", cause);
    if ((sources->path && configuration_read_file(configuration, cause) != LK_OK) ||
        take_options(configuration, sources, cause) != LK_OK)
        return cause->status;
    for (unsigned i = 0; i < configuration->partition_count; i++) {
        struct wanted_partition *wanted = &configuration->partitions[i];
        if (!wanted->restricted && allow_add(&wanted->allow, "*", true, cause) != LK_OK)
            return cause->status;
    }
    /* As far as that can be told without the card. */
    struct partitions trial;
    unsigned sms = configuration->settings.fixed.sms;
    partitions_init(&trial, 1, sms ? sms : MAX_WORKERS);
    return fit_partitions(&trial, configuration, cause);
}

lk_status configuration_load(const struct sources *sources, struct configuration **loaded,
                             struct cause *cause)
{
    *loaded = calloc(1, sizeof **loaded);
    lk_status status = *loaded ? fill(*loaded, sources, cause) : out_of_memory(cause);
    if (status != LK_OK) {
        configuration_free(*loaded);
        *loaded = NULL;
    }
    return status;
}

void configuration_free(struct configuration *configuration)
{
    if (!configuration)
        return;
    allow_clear(&configuration->admins);
    allow_clear(&configuration->module_loaders);
    for (unsigned i = 0; i < configuration->partition_count; i++)
        allow_clear(&configuration->partitions[i].allow);
    for (unsigned i = 0; i < configuration->module_count; i++) {
        free(configuration->modules[i].path);
        free(configuration->modules[i].source);
    }
    struct user_limits *user = configuration->users;
    HASH_CLEAR(hh, configuration->users);
    for (struct user_limits *later; user; user = later) {
        later = user->hh.next;
        free(user);
    }
    free(configuration);
}

uint64_t configuration_limit(const struct configuration *configuration, uid_t user, enum quota quota)
{
    const struct user_limits *own = NULL;
    HASH_FIND(hh, configuration->users, &user, sizeof user, own);
    if (own && own->limits.given[quota])
        return own->limits.of[quota];
    return configuration->limits.given[quota] && !user_owns_daemon(user) ? configuration->limits.of[quota]
                                                                         : UNLIMITED;
}
