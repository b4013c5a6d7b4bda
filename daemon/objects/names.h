/* Named objects, which outlive their connections. Each user has names of their own. One thread only. */
#ifndef DAEMON_NAMES_H
#define DAEMON_NAMES_H

#include "daemon/hash.h"
#include "daemon/objects/object.h"

struct name_key {
    uid_t user;
    char text[LK_MAX_NAME + 1]; /* zeros after its end */
};

/* The table is a pointer to one of these, at first NULL. Each holds a reference. */
struct named {
    struct name_key key;
    struct object *object;
    UT_hash_handle hh;
};

lk_status names_add(struct named **names, const struct name_key *key, struct object *object,
                    struct cause *cause);
struct named *names_find(struct named *names, const struct name_key *key, struct cause *cause);
void names_remove(struct named **names, struct named *named, struct object **dead);

#endif
