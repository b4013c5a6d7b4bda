/*
 * What clients hold: buffers, matrices and the like, and plans, which are objects without a type. An object
 * owns its memory and holds references to the objects that it was made from, for as long as it needs them.
 *
 * References are counted on one thread. Making and destroying are slow, and may happen on any.
 */
#ifndef DAEMON_OBJECT_H
#define DAEMON_OBJECT_H

#include "daemon/backend/workers.h"
#include "daemon/objects/memory.h"
#include "protocol/bounds.h"

struct object {
    const struct object_type *type;
    void *body;
    union value properties[MAX_PROPERTIES];
    struct program program; /* a plan's steps, or those that set an object up; else its `steps` are NULL */
    const struct declaration *outcome; /* the name of the program's jobs, and their results */
    struct lock lock;

    struct account *account;
    struct owned_block *blocks;
    size_t bytes;

    unsigned references;
    struct object **uses;
    size_t use_count;
    struct object *next_dead;
};

/* An object that is yet to be made, with one reference. A plan's `type` is NULL. Any other counts towards the
 * quota until its last reference goes: check that first. */
struct object *object_new(struct account *account, const struct object_type *type, uint64_t id);

const struct block *object_allocate(struct object *object, lk_place place, size_t bytes, struct cause *cause);

/* Judges a program's traffic by the memory of its object, and of those that this uses. */
enum traffic object_traffic(const struct object *object);

struct object *object_ref(struct object *object);

/* Makes `object` hold a reference to `used`. False for lack of memory. */
bool object_use(struct object *object, struct object *used);

/* Has the plan's jobs lock an object that it uses. False for lack of memory. */
bool object_hold(struct object *plan, struct object *used, bool writes);

/* These add the objects that lose their last reference to the list `dead`. */
void object_unref(struct object *object, struct object **dead);
void object_drop_uses(struct object *object, struct object **dead);

void objects_destroy(struct object *dead);

#endif
