/* What the configuration's sections and keys mean. lkd.conf(5) describes them. */
#include <stdlib.h>

#include "daemon/config/configuration.h"
#include "daemon/config/lines.h"
#include "daemon/config/module_files.h"
#include "daemon/config/values.h"
#include "protocol/worker_list.h"

/* Each may cost a question to the user database. */
enum { MAX_USER_SECTIONS = 4096 };

enum section { DAEMON, ACCESS, PARTITION, QUOTA, MODULES, SECTIONS };
static const char *const section_names[] = {"daemon", "access", "partition", "quota", "modules", NULL};

enum { SMS, WORKERS, GUARD, LEND, MAY_IDLE, ALLOW };
static const char *const partition_keys[] = {"sms", "workers", "guard", "lend", "may-idle", "allow", NULL};

enum { ADMINS, MODULE_LOADERS };
static const char *const access_keys[] = {"admins", "module-loaders", NULL};
static const char *const module_keys[] = {"load", NULL};

struct reading {
    struct ini_listener listener;
    struct configuration *configuration;
    /* Where each key was given. Sections without a name may go on further down, so theirs last. */
    unsigned unnamed_lines[SECTIONS][SETTINGS], named_lines[SETTINGS];

    enum section section; /* SECTIONS before the first */
    unsigned *key_lines;
    struct wanted_partition *partition;
    struct limits *limits;
};

/* `line` remembers where something was first given. */
static lk_status only_once(struct reading *reading, unsigned *line, const char *what, struct cause *cause)
{
    if (*line)
        return fail(cause, LK_ERR_ARGUMENT, "%s has been given already, on line %u", what, *line);
    *line = reading->listener.line;
    return LK_OK;
}

static lk_status begin_user(struct reading *reading, const char *name, struct cause *cause)
{
    uid_t user = 0;
    if (*name == '@')
        return fail(cause, LK_ERR_ARGUMENT, "quotas are for users, and %s is a group", name);
    if (user_find(name, &user, cause) != LK_OK)
        return cause->status;
    if (HASH_COUNT(reading->configuration->users) == MAX_USER_SECTIONS)
        return fail(cause, LK_ERR_LIMIT, "at most %d users can have quotas of their own", MAX_USER_SECTIONS);
    struct user_limits *own = NULL;
    HASH_FIND(hh, reading->configuration->users, &user, sizeof user, own);
    if (!own) {
        if (!(own = calloc(1, sizeof *own)))
            return out_of_memory(cause);
        own->user = user;
        HASH_ADD(hh, reading->configuration->users, user, sizeof user, own);
        if (!HASH_ADDED(own)) {
            free(own);
            return out_of_memory(cause);
        }
    }
    reading->limits = &own->limits;
    return only_once(reading, &own->line, "this user's section", cause);
}

static lk_status begin_section(void *context, const char *type, const char *name, struct cause *cause)
{
    struct reading *reading = context;
    int section = 0;
    if (parse_choice(type, section_names, &section, cause) != LK_OK)
        return fail(cause, cause->status, "unknown section: %s", cause->text);
    reading->section = (enum section)section;
    reading->key_lines = *name ? memset(reading->named_lines, 0, sizeof reading->named_lines)
                               : reading->unnamed_lines[section];
    reading->limits = &reading->configuration->limits;
    if (section == PARTITION && !*name)
        return fail(cause, LK_ERR_ARGUMENT, "a partition needs a name, as in [partition control]");
    if (section == PARTITION)
        return (reading->partition = configuration_partition(reading->configuration, name, cause))
                   ? only_once(reading, &reading->partition->line, "this partition", cause)
                   : cause->status;
    if (!*name)
        return LK_OK;
    return section == QUOTA ? begin_user(reading, name, cause)
                            : fail(cause, LK_ERR_ARGUMENT, "[%s] takes no name", section_names[section]);
}

static lk_status parse_workers(const char *text, struct size *size, struct cause *cause)
{
    struct worker_list list;
    if (!worker_list_parse(text, &list))
        return fail(cause, LK_ERR_ARGUMENT, "\"%s\" is not " WORKER_LIST_EXPECTED, text);
    *size = (struct size){list.count, .listed = true};
    for (unsigned i = 0; i < list.count; i++) {
        if (list.numbers[i] >= MAX_WORKERS)
            return fail(cause, LK_ERR_ARGUMENT, "there is no worker %u", list.numbers[i]);
        size->list[list.numbers[i]] = true;
    }
    return LK_OK;
}

static lk_status set_partition(struct reading *reading, int key, const char *value, struct cause *cause)
{
    struct wanted_partition *wanted = reading->partition;
    if (key == ALLOW) {
        wanted->restricted = true;
        return allow_add(&wanted->allow, value, true, cause);
    }
    if (wanted == reading->configuration->partitions)
        return fail(cause, LK_ERR_ARGUMENT,
                    "\"shared\" holds whatever is not reserved, and takes only allow");
    if (key > WORKERS)
        return parse_flag(value, term_named(&wanted->terms, partition_keys[key]), cause);
    if (wanted->size.workers)
        return fail(cause, LK_ERR_ARGUMENT, "give sms or workers, not both");
    return key == SMS ? parse_sms(value, &wanted->size.workers, cause)
                      : parse_workers(value, &wanted->size, cause);
}

static lk_status set(struct reading *reading, int key, const char *value, struct cause *cause)
{
    struct configuration *configuration = reading->configuration;
    switch (reading->section) {
    case DAEMON:
        return settings_set(&configuration->settings, &setting_rows[key], value, cause);
    case ACCESS:
        return allow_add(key == ADMINS ? &configuration->admins : &configuration->module_loaders, value,
                         false, cause);
    case MODULES:
        return module_files_add(configuration, value, reading->listener.line, cause);
    case PARTITION:
        return set_partition(reading, key, value, cause);
    default:
        reading->limits->given[key] = true;
        return parse_limit(value, quota_counts_bytes((enum quota)key), &reading->limits->of[key], cause);
    }
}

static lk_status take_key(void *context, const char *name, const char *value, struct cause *cause)
{
    struct reading *reading = context;
    if (reading->section == SECTIONS)
        return fail(cause, LK_ERR_ARGUMENT, "\"%s\" comes before any section, such as [daemon]", name);
    const char *daemon_keys[SETTINGS + 1] = {NULL};
    for (unsigned i = 0; i < SETTINGS; i++)
        daemon_keys[i] = setting_rows[i].name;
    const char *const *keys_of[SECTIONS] = {daemon_keys, access_keys, partition_keys, quota_names,
                                            module_keys};
    const char *const *keys = keys_of[reading->section];

    int key = 0;
    if (parse_choice(name, keys, &key, cause) != LK_OK)
        return fail(cause, cause->status, "unknown key: %s", cause->text);
    bool is_list = reading->section == ACCESS || reading->section == MODULES ||
                   (reading->section == PARTITION && key == ALLOW);
    if (!is_list && only_once(reading, &reading->key_lines[key], keys[key], cause) != LK_OK)
        return cause->status;
    return set(reading, key, value, cause) == LK_OK
               ? LK_OK
               : fail(cause, cause->status, "%s: %s", keys[key], cause->text);
}

lk_status configuration_read_file(struct configuration *configuration, struct cause *cause)
{
    struct reading reading = {{&reading, begin_section, take_key, 0}, configuration, .section = SECTIONS};
    if (ini_walk(configuration->path, &reading.listener, cause) != LK_OK)
        return reading.listener.line ? configuration_blame(configuration, reading.listener.line, cause)
                                     : cause->status;
    for (unsigned i = 1; i < configuration->partition_count; i++) {
        const struct wanted_partition *wanted = &configuration->partitions[i];
        if (wanted->size.workers)
            continue;
        cause_set(cause, LK_ERR_ARGUMENT, "partition \"%s\" needs sms or workers", wanted->name);
        return configuration_blame(configuration, wanted->line, cause);
    }
    return LK_OK;
}
