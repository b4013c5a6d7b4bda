/* All that the administrator has asked for: the defaults, then the file, then the command line. */
#ifndef DAEMON_CONFIGURATION_H
#define DAEMON_CONFIGURATION_H

#include "daemon/access/allow.h"
#include "daemon/access/quota.h"
#include "daemon/config/settings.h"
#include "daemon/hash.h"
#include "daemon/partitions.h"
#include "protocol/bounds.h"

/* What the command line says. A reload lays it over the file again. */
struct sources {
    const char *path;                       /* of the file, or NULL */
    const char *settings[SETTINGS];         /* by row, or NULL */
    const char *partitions[MAX_PARTITIONS]; /* as NAME=N[,TERM...] */
    unsigned partition_count;
    bool quiet; /* the log is mixed with a command's output */
};

struct wanted_partition {
    char name[LK_MAX_NAME + 1];
    struct terms terms;
    struct size size;
    struct allow allow;
    bool restricted; /* it has been given an `allow` */
    unsigned line;   /* of its section; 0 if its size is from the command line */
};

struct wanted_module {
    char name[LK_MAX_NAME + 1];
    char *path, *source;
    size_t length;
    unsigned line;
    uint64_t object_id; /* of the module that the server has for it */
};

struct limits {
    bool given[QUOTAS];
    uint64_t of[QUOTAS];
};

struct user_limits {
    uid_t user;
    struct limits limits;
    unsigned line;
    UT_hash_handle hh;
};

struct configuration {
    const char *path;
    struct settings settings;
    struct allow admins, module_loaders;
    struct limits limits; /* for users who do not own the daemon */
    struct user_limits *users;
    unsigned partition_count;
    struct wanted_partition partitions[MAX_PARTITIONS]; /* `shared` is the first, and has no size */
    unsigned module_count;
    struct wanted_module modules[MAX_MODULES];
};

/*
 * Reads and checks it all, which may be slow. A mistake's cause begins with its line or its option. Only
 * LK_ERR_SYSTEM and LK_ERR_MEMORY may pass by themselves.
 */
lk_status configuration_load(const struct sources *sources, struct configuration **loaded,
                             struct cause *cause);
void configuration_free(struct configuration *configuration);

uint64_t configuration_limit(const struct configuration *configuration, uid_t user, enum quota quota);

/* ---- For file.c and fit.c ---- */

lk_status configuration_read_file(struct configuration *configuration, struct cause *cause);

/* The partition's index, or partition_count if there is none of that name. */
unsigned configuration_find(const struct configuration *configuration, const char *name);

/* Finds or adds the partition. NULL and a cause if it cannot be had. */
struct wanted_partition *configuration_partition(struct configuration *configuration, const char *name,
                                                 struct cause *cause);

/* The flag among the terms that a word names, or NULL. */
bool *term_named(struct terms *terms, const char *word);

/* Puts the line in front of the cause. */
lk_status configuration_blame(const struct configuration *configuration, unsigned line, struct cause *cause);

#endif
